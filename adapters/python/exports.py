"""Lists the functions that a package exports, and calls none of them. It runs as an adapter's import."""

from __future__ import annotations

import ast
import builtins
import enum
import functools
import importlib
import inspect
import json
import os
import pkgutil
import re
import sys
from typing import Any

DEEPEST = 4
NOT_LIBRARY = re.compile(
    r"_.*|setup|conftest|noxfile|tests?|test_.*|.*_test|docs?|examples?|bench.*"
)
NOT_NAMESPACE = re.compile(r"src|build|dist|bin|venv|env|scripts|tools|node_modules|target|vendor")


def needs_at_most(function: Any, count: int) -> bool:
    """Whether it can be called with this many arguments. Compiled code may not tell, or tell wrongly."""
    if inspect.isbuiltin(function):
        return True
    try:
        inspect.signature(function).bind(*[None] * count)
    except TypeError:
        return False
    except ValueError:
        pass
    return True


def has_signature(function: Any) -> bool:
    try:
        return bool(inspect.signature(function)) and not inspect.isbuiltin(function)
    except (TypeError, ValueError):
        return False


def is_standard(value: Any) -> bool:
    if isinstance(value, functools.partial):
        return False
    origin = getattr(value, "__module__", None) or ""
    if origin == "builtins" and (inspect.isbuiltin(value) or inspect.isclass(value)):
        # An extension that names no module for its functions and classes gets this one.
        return hasattr(builtins, value.__name__)
    return origin.split(".")[0] in getattr(sys, "stdlib_module_names", ())


def defined_names(path: str) -> list[str]:
    """The functions and classes at the top of a file, which is not run."""
    try:
        with open(path, "rb") as source:
            tree = ast.parse(source.read())
    except (OSError, SyntaxError, ValueError):
        return []
    kinds = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
    return [it.name for it in tree.body if isinstance(it, kinds)]


def entries(folder: str) -> list[tuple[str, bool]]:
    """The modules of a folder, and its namespace packages, which are no modules to import."""
    modules = [it.name for it in pkgutil.iter_modules([folder])]
    others = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
    namespaces = [
        name
        for name in others
        if name.isidentifier() and name not in modules and not NOT_NAMESPACE.fullmatch(name)
    ]
    return [(name, True) for name in modules] + [(name, False) for name in namespaces]


def modules_in(
    folder: str, prefix: str, pattern: str, only: set[str] | None = None
) -> dict[str, list[str]]:
    """The packages at the top, and the modules that suggest a codec, with what each defines.

    A script whose names suggest none is never imported.
    """
    found = {}
    for name, is_module in entries(folder):
        path = os.path.join(folder, name)
        if NOT_LIBRARY.fullmatch(name) or prefix.count(".") >= DEEPEST:
            continue
        if only is not None and name not in only:
            continue
        names = defined_names(path + ".py") + defined_names(os.path.join(path, "__init__.py"))
        is_package = os.path.isdir(path)
        is_wanted = any(re.search(pattern, it) for it in [name, *names])
        if is_module and (is_wanted or (is_package and not prefix)):
            found[prefix + name] = names
        if is_package:
            found.update(modules_in(path, f"{prefix}{name}.", pattern))
    return found


def installed_names(folder: str, package: str) -> set[str]:
    """The top-level names of one distribution, apart from those of its dependencies."""
    from importlib import metadata

    files = [
        file
        for it in metadata.distributions(name=package, path=[folder])
        for file in it.files or []
    ]
    names = {file.parts[0].split(".")[0] for file in files}
    for it in metadata.distributions(name=package, path=[folder]):
        names.update((it.read_text("top_level.txt") or "").split())
    return names


def members(owner: Any) -> list[tuple[str, Any]]:
    names = [name for name in dir(owner) if not name.startswith("_")]
    return [(name, inspect.getattr_static(owner, name, None)) for name in names]


def values_of(parameter: inspect.Parameter, function: Any, module: str) -> list[str]:
    """What a parameter beside the input may be. `$WORD` stands for each string that may select an encoding."""
    default, hint = parameter.default, str(parameter.annotation)
    scope = vars(sys.modules[module])
    known = {**getattr(function, "__globals__", {}), **scope}
    kinds = [type(default), parameter.annotation, *map(known.get, re.findall(r"\w+", hint))]
    for kind in kinds:
        if isinstance(kind, enum.EnumMeta):
            is_here = scope.get(kind.__name__) is kind
            path = f"{module if is_here else kind.__module__}.{kind.__qualname__}"
            return [f"{path}.{name}" for name in kind.__members__]
    if isinstance(default, bool) or hint in ("bool", str(bool)):
        return [str(flag) for flag in (True, False) if flag is not default]
    if "Literal[" in hint:
        return re.findall(r"'[\w-]+'", hint)
    if isinstance(default, (str, bytes)) and len(default) >= 16:
        # The package's other alphabets.
        alike = [it for it in scope if isinstance(scope[it], type(default)) and it[0] != "_"]
        return [f"{module}.{it}" for it in alike if len(scope[it]) == len(default)]
    return (
        ["$WORD"]
        if default is parameter.empty or default is None or isinstance(default, str)
        else []
    )


def argument_lists(function: Any, module: str, skipped: int, inputs: int) -> list[tuple[str, str]]:
    """Each way to give it one argument beside its `inputs`, with that argument. `skipped` counts `self`."""
    try:
        parameters = list(inspect.signature(function).parameters.values())[skipped:]
    except (TypeError, ValueError):
        return []
    named = [it for it in parameters if it.kind not in (it.VAR_POSITIONAL, it.VAR_KEYWORD)]
    needed = [it for it in named if it.default is it.empty]
    lists = []
    for at, parameter in enumerate(named):
        if len(needed) - (parameter in needed) > inputs or (len(needed) <= inputs and at < inputs):
            continue
        for value in values_of(parameter, function, module):
            is_keyword = parameter not in needed or parameter.kind == parameter.KEYWORD_ONLY
            arguments = ["{}"] * inputs
            arguments.insert(at, f"{parameter.name}={value}" if is_keyword else value)
            lists.append((", ".join(arguments), value))
    return lists


def path_and_import(module: str) -> tuple[str, str]:
    """A package may have a function in the place of its module, which a dotted path would reach instead."""
    loaded = importlib.import_module(module)
    first, *rest = module.split(".")
    reached: Any = sys.modules[first]
    for name in rest:
        reached = getattr(reached, name, None)
    if not rest or reached is loaded:
        return module, f"import {module}"
    return rest[-1], f'import importlib; {rest[-1]} = importlib.import_module("{module}")'


def exports_of(full_name: str, seen: dict[int, str]) -> list[dict[str, Any]]:
    found: list[dict[str, Any]] = []
    module, own_import = path_and_import(full_name)

    def guess(owner: str, name: str, call: str) -> None:
        keys = {"import": own_import, "module": module, "owner": owner, "name": name}
        found.append({**keys, "call": call, "route": "guess"})

    def add(owner: str, name: str, function: Any, is_callable: bool, skipped: int = 0) -> str:
        call = f"{owner}.{name}({{}})" if is_callable else ""
        statement = own_import
        if call and inspect.iscoroutinefunction(function):
            statement, call = f"import asyncio; {own_import}", f"asyncio.run({call})"
        found.append(
            {
                "import": statement,
                "call": call,
                "owner": owner,
                "module": module,
                "name": name,
                "may_need_more": not has_signature(function),
                "same_as": seen.get(id(function)) if owner == module else None,
            }
        )
        if owner != module or id(function) not in seen:
            for arguments, value in argument_lists(function, full_name, skipped, 1):
                guess(f"{owner} {value}", name, f"{owner}.{name}({arguments})")
        return call

    for name, value in members(sys.modules[full_name]):
        if inspect.ismodule(value) or is_standard(value):
            continue
        path, is_class, is_new = f"{module}.{name}", inspect.isclass(value), id(value) not in seen
        is_function = not is_class and callable(value)
        call = add(module, name, value, needs_at_most(value, 1)) if is_function else ""
        seen.setdefault(id(value), call)
        if not is_new or inspect.isroutine(value) or (not is_class and is_standard(type(value))):
            continue
        for method, member in members(value):
            is_static = isinstance(member, (staticmethod, classmethod))
            is_inherited = is_standard(getattr(member, "__objclass__", None)) or (
                inspect.isfunction(member) and is_standard(member)
            )
            if not (is_static or callable(member)) or is_inherited:
                continue
            function = getattr(value, method, member)
            if is_static or not is_class:
                add(path, method, function, needs_at_most(function, 1))
            else:
                is_callable = needs_at_most(value, 0) and needs_at_most(function, 2)
                add(path + "()", method, function, is_callable, 1)
                for arguments, _ in argument_lists(value, full_name, 0, 0):
                    instance = f"{path}({arguments})"
                    guess(instance, method, f"{instance}.{method}({{}})")
    return found


def words_in(module: str, pattern: str) -> list[str]:
    """The strings of a module that may select an encoding."""
    try:
        strings = re.findall(r"""["']([\w-]{2,24})["']""", inspect.getsource(sys.modules[module]))
    except (OSError, TypeError, KeyError):
        return []
    return [it for it in strings if re.search(pattern, it)]


def list_exports(request: bytes) -> str:
    """The request is JSON: the package's name or null, any modules that are to be searched alone,
    and the patterns of a codec's names and strings.
    """
    package, chosen, pattern, selector = json.loads(request)
    folder = os.environ.get("BASEDIFF_PACKAGES") or os.environ["BASEDIFF_FOLDER"]
    modules: dict[str, list[str]] = {name: [] for name in chosen}
    if package and not chosen:
        own = installed_names(folder, package)
        modules = modules_in(folder, "", pattern, own)
        modules.update({it: [] for it in own - set(modules) if os.path.isfile(f"{folder}/{it}.py")})
    elif not chosen:
        modules = modules_in(os.path.join(folder, "src"), "", pattern)
        modules.update(modules_in(folder, "", pattern))
    found: list[dict[str, Any]] = []
    failures: list[dict[str, Any]] = []
    seen: dict[int, str] = {}
    for module in sorted(modules, key=lambda name: (name.count("."), name)):
        try:
            found += exports_of(module, seen)
        except (Exception, SystemExit) as error:
            why = f"{type(error).__name__}: {error}"
            failures.append({"module": module, "why": why, "names": modules[module]})
    words = [word for module in modules for word in words_in(module, selector)]
    return json.dumps({"exports": found, "failures": failures, "words": words})
