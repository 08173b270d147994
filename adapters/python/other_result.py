"""For discovery: puts a result that is no text and no bytes into words."""

from typing import Any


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
    return f"\0basediff {kind} {value!a:.300}"
