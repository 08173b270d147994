"""Says where this Python lives, so that confinement can let it be read."""

import glob
import json
import site
import sys
import sysconfig
import urllib.parse


def editable_projects(folders: "list[str]") -> "list[str]":
    """The projects that are installed as links to their source."""
    projects = []
    for folder in folders:
        for path in glob.glob(glob.escape(folder) + "/*.dist-info/direct_url.json"):
            with open(path, encoding="utf-8") as file:
                origin = json.load(file)
            if origin.get("dir_info", {}).get("editable"):
                projects.append(urllib.parse.unquote(urllib.parse.urlparse(origin["url"]).path))
    return projects


libraries = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
libraries.append(site.getusersitepackages())
settings = [sys.prefix + "/pyvenv.cfg"]
if "sitecustomize" in sys.modules:
    settings.append(sys.modules["sitecustomize"].__file__ or "")
answer = {
    "executable": sys.executable,
    "prefixes": [sys.prefix, sys.base_prefix],
    "own": libraries + settings,
    "user_base": site.getuserbase(),
    "user_code": sys.path + editable_projects(libraries),
}
print("\n" + json.dumps(answer))
