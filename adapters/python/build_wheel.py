"""Calls a source package's build backend, as PEP 517 has it. This runs confined."""

import functools
import importlib
import json
import os
import sys

step, tools, out, backend_name, *backend_path = sys.argv[1:]
sys.path[:0] = [*map(os.path.abspath, backend_path), tools]
os.environ["PYTHONPATH"] = tools
os.environ["PATH"] = f"{tools}/bin:{os.environ['PATH']}"
module, _, inner = backend_name.partition(":")
backend = functools.reduce(getattr, filter(None, inner.split(".")), importlib.import_module(module))
answer: "list[str]"
if step == "requirements":
    answer = getattr(backend, "get_requires_for_build_wheel", list)()
else:
    answer = [backend.build_wheel(out)]
with open(os.path.join(out, "answer.json"), "w", encoding="utf-8") as file:
    json.dump(answer, file)
