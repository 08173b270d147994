"""For discovery: a result, behind a letter for its type. `Returned` in trial.rs reads it."""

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
    if value is None or isinstance(value, (bool, Exception)):
        return None
    if isinstance(value, str):
        return "s" + value
    if isinstance(value, int):
        return f"n{value:#x}" if value >> 64 else f"n{value}"
    if hasattr(value, "__await__"):
        return "iawaitable"
    if hasattr(value, "__iter__") and not isinstance(value, dict):
        items = list(value)
        if all(isinstance(item, int) for item in items):
            return b"b" + bytes(items)
    kind = "o" if type(value).__module__ == "builtins" else "i"
    parts = [f"\0None if (it := CALL) is None else it{part}" for part in basediff_parts(value)]
    return f"{kind}{value!a:.300}" + "".join(parts)
