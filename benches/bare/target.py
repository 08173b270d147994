"""The calls that `basediff fuzz` makes for each input, with no harness."""

import base64
import sys

import atheris  # type: ignore[import-not-found,import-untyped,unused-ignore]

for function in (base64._b32encode, base64._b32decode):  # type: ignore[attr-defined]
    atheris.instrument_func(function)


def explore(given: bytes) -> None:
    base64.b32decode(base64.b32encode(given))
    try:
        base64.b32decode(given)
    except ValueError:
        pass


atheris.Setup(sys.argv, explore)
atheris.Fuzz()
