"""Runs pip, also in a virtual environment that was made without it."""

import glob
import importlib.util
import os
import runpy
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from typing import Any


def other_copies() -> list[str]:
    """Where pip may be imported from: the Python behind this environment, or its bundled wheel."""
    look = "import os, pip; print(os.path.dirname(os.path.dirname(pip.__file__)))"
    base = getattr(sys, "_base_executable", sys.executable)
    found = subprocess.run([base, "-I", "-c", look], capture_output=True, text=True, check=False)
    bundled = os.path.join(sysconfig.get_path("stdlib"), "ensurepip", "_bundled")
    folders = [sysconfig.get_config_var("WHEEL_PKG_DIR") or bundled, bundled]
    wheels = [wheel for folder in folders for wheel in glob.glob(f"{folder}/pip-*.whl")]
    return wheels + found.stdout.splitlines()


def stop_at_build(event: str, arguments: "tuple[Any, ...]") -> None:
    """pip builds in other processes. This hands the source to basediff, which builds it confined."""
    if event != "subprocess.Popen":
        return
    program, _, folder, _ = arguments
    if os.path.basename(program).startswith(("git", "keyring", "ld-musl")):
        return
    is_unpacked = folder and os.path.realpath(folder).startswith(downloads + os.sep)
    if program != sys.executable or not is_unpacked:
        raise PermissionError(f"basediff lets pip start no other program, and so not {program}")
    shutil.copytree(folder, os.environ["BASEDIFF_UNBUILT"], symlinks=True)
    shutil.rmtree(downloads, ignore_errors=True)
    os._exit(1)


if importlib.util.find_spec("pip") is None:
    sys.path.extend(other_copies()[:1])
    importlib.invalidate_caches()
if importlib.util.find_spec("pip") is None:
    sys.exit("python3 has no pip; install it, as with `python3 -m ensurepip`")
# These would forbid an install into a folder of basediff's own.
os.environ.update(PIP_USER="0", PIP_REQUIRE_VIRTUALENV="0", PIP_DISABLE_PIP_VERSION_CHECK="1")
os.environ.update(PIP_REQUIRE_HASHES="0")
# basediff reads what pip says.
os.environ.update(PIP_QUIET="0")
with tempfile.TemporaryDirectory() as temporary:
    tempfile.tempdir = downloads = os.path.realpath(temporary)
    if "BASEDIFF_UNBUILT" in os.environ:
        sys.addaudithook(stop_at_build)
    runpy.run_module("pip", run_name="__main__", alter_sys=True)
