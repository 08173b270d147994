#!/usr/bin/env python3
"""The target for atheris. It makes the calls and writes the records of `c/basediff_engine.c`."""

from __future__ import annotations

import binascii
import inspect
import os
import sys
import time
import zlib
from typing import Any

import adapter
import atheris  # type: ignore[import-not-found,import-untyped,unused-ignore]

records = os.fdopen(3, "wb", buffering=1 << 14)
data_step = int(adapter.setting("DATA_STEP"))
rejects = [name for name in adapter.setting("REJECTS").split(",") if name]


def load_instrumented() -> dict[str, adapter.Call]:
    """Loads the codec. The import hook misses helpers, and modules that were loaded before it."""
    del sys.modules["adapter"]
    sys.path[:1] = [] if adapter.setting("IS_STANDARD") else [""]
    loaded = set(sys.modules)
    with atheris.instrument_imports(enable_loader_override=False):
        calls = adapter.load()
    scope: dict[str, Any] = next(iter(calls.values())).__globals__
    holders = [it for it in scope.values() if inspect.ismodule(it) or inspect.isclass(it)]
    values = [*scope.values(), *(it for holder in holders for it in vars(holder).values())]
    for function in {it for it in values if inspect.isfunction(it)} | set(calls.values()):
        if function.__module__ in loaded or function.__module__ == "codec":
            atheris.instrument_func(function)
    return calls


calls = load_instrumented()


def record(op: str, chunks: list[bytes]) -> bytes:
    """Makes a call, records it, and returns the reply."""
    if op in calls and len(chunks) == 1:
        try:
            argument = chunks[0].decode() if op in adapter.TAKE_STRINGS else chunks[0]
        except UnicodeDecodeError:
            return b"skip"
        reply = adapter.answer(calls[op], argument, op, rejects)
    elif op + "_chunks" in calls:
        reply = adapter.answer(calls[op + "_chunks"], chunks, op, rejects)
    else:
        return b"skip"
    payload = b",".join([binascii.hexlify(chunk) or b"-" for chunk in chunks])
    records.write(b"%b %b\t%b\n" % (op.encode(), payload, reply))
    return reply


def record_whole_and_split(op: str, given: bytes) -> bytes:
    reply = record(op, [given])
    if op + "_chunks" in calls and len(given) > 1:
        split = 1 + zlib.crc32(given) % (len(given) - 1)
        record(op, [given[:split], given[split:]])
    return reply


flushed_at = 0.0


def explore(given: bytes) -> None:
    global flushed_at
    reply = record_whole_and_split("encode", given[: len(given) // data_step * data_step])
    if reply.startswith(b"ok "):
        record_whole_and_split("decode", adapter.unhex(reply[3:]))
    record_whole_and_split("decode", given)
    records.write(b"\n")
    # The engine ends by being killed, so records must not wait long.
    if time.monotonic() - flushed_at > 0.02:
        flushed_at = time.monotonic()
        records.flush()


atheris.Setup(sys.argv, explore)
atheris.Fuzz()
