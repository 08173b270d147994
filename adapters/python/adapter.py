"""The adapter for Python codecs. It reads the description from the environment."""

from __future__ import annotations

import binascii
import os
import sys
from typing import Any, Callable

# The part below is shared with exported tests
ACCIDENTS = (LookupError, AttributeError, NameError, RecursionError, MemoryError)
MORE_ACCIDENTS = (ZeroDivisionError, SystemError, ImportError)
# The operations whose input is a string. Where data is one, so is a decoder's result.
TAKE_STRINGS: set[str] = set()


class NotBytes(BaseException):
    """The codec returned something that is not bytes."""


class MemoryFault(BaseException):
    """The codec changed what is no longer its own."""


def is_rejection(error: Exception, rejects: list[str]) -> bool:
    """Tells a deliberate exception from an accident."""
    if rejects:
        names = {kind.__name__ for kind in type(error).__mro__}
        return any(name.split(".")[-1] in names for name in rejects)
    if isinstance(error, TypeError):
        import dis

        trace = error.__traceback__
        while trace and trace.tb_next:
            trace = trace.tb_next
        if trace is None or trace.tb_frame.f_code.co_filename.endswith(".pyx"):
            return trace is not None
        instruction = trace.tb_frame.f_code.co_code[trace.tb_lasti :][:1]
        return instruction == bytes([dis.opmap["RAISE_VARARGS"]])
    return not isinstance(error, ACCIDENTS + MORE_ACCIDENTS)


def as_bytes(value: Any, op: str) -> bytes | None:
    """The bytes that a result stands for, or None for a rejection."""
    if isinstance(value, bytes):
        return value
    if value is None or value is False or isinstance(value, Exception):
        return None
    if not isinstance(value, str) and hasattr(value, "__iter__"):
        value = list(value)
    try:
        if isinstance(value, str):
            is_utf8 = op == "encode" or "encode" in TAKE_STRINGS
            return value.encode("utf-8" if is_utf8 else "latin-1", "surrogatepass")
        return bytes(iter(value))
    except (TypeError, ValueError):
        raise NotBytes(f"the result is not bytes: {value!r:.100}") from None


def call_again(call: Any, op: str, given: Any) -> bytes | None:
    """The first result, which a second call with other input must not change."""
    value = call(given)
    first = as_bytes(value, op)
    if first is not None and isinstance(value, (bytearray, memoryview, list)):
        try:
            call(given[1:2] + given[:1] + given[2:])
        except Exception:
            return first
        if as_bytes(value, op) != first:
            raise MemoryFault("changes a result that it returned earlier")
    return first


# end of the shared part

Call = Callable[..., Any]


def setting(name: str) -> str:
    return os.environ.get("BASEDIFF_" + name, "")


def imports() -> str:
    """A long text comes in a file, as the environment has no room for it."""
    if not setting("IMPORT_FILE"):
        return setting("IMPORT")
    with open(setting("IMPORT_FILE"), encoding="utf-8") as file:
        return file.read()


def keep_semaphores_in_memory() -> None:
    """glibc keeps those of multiprocessing in /dev/shm, which confinement closes."""
    try:
        module: Any = __import__("_multiprocessing")
        real = module.SemLock
    except (ImportError, AttributeError):
        return
    blocks = []

    def make(kind: int, value: int, highest: int, *_: Any) -> Any:
        import ctypes
        import mmap

        blocks.append(ctypes.c_char.from_buffer(mmap.mmap(-1, mmap.PAGESIZE)))
        ctypes.CDLL(None).sem_init(ctypes.byref(blocks[-1]), 1, value)
        return real._rebuild(ctypes.addressof(blocks[-1]), kind, highest, None)

    vars(make)["SEM_VALUE_MAX"] = real.SEM_VALUE_MAX
    module.SemLock = make


def load() -> dict[str, Call]:
    """Runs the imports, and compiles each expression to a function."""
    if setting("CONFINED") and sys.platform == "linux":
        keep_semaphores_in_memory()
    if setting("PACKAGES"):
        sys.path.insert(0, setting("PACKAGES"))
    elif not sys.flags.isolated:
        # A project may keep its packages in `src`. Both come before any copy that is installed.
        sys.path[:0] = [setting("FOLDER"), os.path.join(setting("FOLDER"), "src")]
    types = {"encode": setting("DATA_AS"), "decode": setting("TEXT_AS")}
    TAKE_STRINGS.update(op for op, kind in types.items() if kind == "str")
    scope: dict[str, Any] = {"__name__": "codec"}
    calls: dict[str, Call] = {}
    parameters = {"encode": "data", "decode": "text", "trial": "data, n"}
    flag = "--import"
    try:
        exec(compile(imports(), flag, "exec"), scope)
        for name in ("encode", "decode", "encode_chunks", "decode_chunks", "trial"):
            flag, code = "--" + name.replace("_", "-"), setting(name.upper()).strip()
            if code:
                compile(f"({code}\n)", flag, "eval")
                function = f"lambda {parameters.get(name, 'chunks')}: ({code}\n)"
                calls[name] = eval(compile(function, flag, "eval"), scope)
    except Exception as error:
        sys.exit(f"{flag}: {type(error).__name__}: {error}")
    return calls


def version(imported: set[str]) -> str:
    """The greeting's words for the installed package that was imported, or else for Python."""
    outside = sorted(
        name
        for name in imported
        if "." not in name and "-packages" in (getattr(sys.modules[name], "__file__", "") or "")
    )
    code = " ".join(setting(name) for name in ("DECODE", "ENCODE", "IMPORT"))
    words = "".join(c if c.isalnum() or c == "_" else " " for c in code).split()
    named = [word for word in words if word in outside]
    if named and not setting("PACKAGES") and sys.version_info >= (3, 10):
        from importlib import metadata

        for package in metadata.packages_distributions().get(named[0], []):
            return f"version={metadata.version(package)}"
    return f"runtime version={sys.version.split()[0]}"


def is_misspelt(error: BaseException) -> bool:
    """Whether the expression itself names something that does not exist."""
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    where = trace.tb_frame.f_code.co_filename if trace else ""
    unknown = isinstance(error, NameError) or str(error).startswith("module ")
    return unknown and where.startswith(("--encode", "--decode"))


def answer(call: Call, argument: Any, op: str, rejects: list[str], again: bool = False) -> bytes:
    try:
        result = call_again(call, op, argument) if again else as_bytes(call(argument), op)
    except MemoryFault as fault:
        return f"memory {fault}".encode()
    except BaseException as error:
        if isinstance(error, Exception) and is_rejection(error, rejects):
            verb = "reject"
        else:
            verb = "setup-error" if is_misspelt(error) else "crash"
        message = f"{verb} {type(error).__name__}: {error!s:.300}".replace("\n", " ")
        return message.encode(errors="replace")
    return b"reject" if result is None else b"ok " + (binascii.hexlify(result) or b"-")


def unhex(word: bytes) -> bytes:
    return b"" if word == b"-" else binascii.unhexlify(word)


def main() -> None:
    replies = os.fdopen(3, "wb")
    before = set(sys.modules)
    calls = load()
    rejects = [name for name in setting("REJECTS").split(",") if name]
    greeting = f"basediff 1 {setting('OFFERS')} {version(set(sys.modules) - before)}\n"
    replies.write(greeting.encode())
    replies.flush()
    ops = {b"encode": "encode", b"decode": "decode"}
    for line in open(0, "rb", buffering=1 << 20):
        words = line.rstrip().split(b" ")
        op, reply = ops.get(words[1]) if len(words) > 2 else None, b"skip"
        if op and op in calls and b"," not in words[2]:
            try:
                given = unhex(words[2])
                argument = given.decode() if op in TAKE_STRINGS else given
                reply = answer(calls[op], argument, op, rejects, words[3:] == [b"again"])
            except UnicodeDecodeError:
                pass
        elif op and op + "_chunks" in calls:
            chunks = [unhex(word) for word in words[2].split(b",")]
            reply = answer(calls[op + "_chunks"], chunks, op, rejects)
        elif words[1:2] == [b"trial"]:
            trial = (unhex(words[2]), int(words[3][2:]))
            reply = answer(lambda it: calls["trial"](*it), trial, "encode", rejects)
        replies.write(b"%b %b\n" % (words[0], reply))
        replies.flush()


if __name__ == "__main__":
    main()
