"""For discovery: puts a result that is no text and no bytes into words."""

from typing import Any


def basediff_parts(value: Any) -> Any:
    if isinstance(value, (tuple, list)):
        return [f"[{at}]" for at in range(min(len(value), 3))]
    if isinstance(value, dict):
        return [f"[{key!a}]" for key in value if isinstance(key, str)]
    names = [name for name in dir(value) if name.isidentifier() and not name.startswith("_")]
    methods = [name for name in names if callable(getattr(type(value), name, None))]
    conversions = [name for name in methods if name.startswith(("to", "as", "bytes", "getvalue"))]
    return [f".{name}" for name in names if name not in methods] + [
        f".{it}()" for it in conversions
    ]


def basediff_result(value: Any) -> Any:
    if value is None or isinstance(value, (bool, str, bytes, bytearray, memoryview, Exception)):
        return value
    if isinstance(value, int):
        return f"\0basediff number {value:x}"
    if hasattr(value, "__iter__") and not isinstance(value, dict):
        items = list(value)
        if all(isinstance(item, int) for item in items):
            return items
    kind = "object" if type(value).__module__ == "builtins" else "instance"
    parts = [f"\0None if (it := CALL) is None else it{part}" for part in basediff_parts(value)]
    return f"\0basediff {kind} {value!a:.300}" + "".join(parts)
