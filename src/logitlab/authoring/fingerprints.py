"""Tell whether a course's code has changed in more than its comments, docstrings, layout and wording."""

import ast
import dis
import gc
import hashlib
import re
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import is_dataclass
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeGuard

import numpy as np

WORDING_ARGUMENTS = {"check": slice(0, 1), "mistake": slice(1, 3), "false": slice(2, 4)}
SENTENCE = 6  # words; a shorter text may have a meaning in the code too
PLAIN = (bool, int, float, str, tuple, list, dict, np.ndarray)
ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+|graders(\.\w+)*\.")
COMPUTED = re.compile(r"(?<![\w.])(?=[\d.]{17})\d+\.\d+(e[-+]\d+)?")  # its last digits may differ between machines


def behaviour(files: Sequence[Path], wording: Collection[str]) -> str:
    """Sum up these modules and data files, but for the texts in `wording`."""
    digest = hashlib.sha256()
    for path in files:
        content = path.read_bytes() if path.is_file() else b""
        with suppress(SyntaxError, ValueError):  # it is no longer imported
            content = _shape(_unworded(ast.parse(content), wording)).encode() if path.suffix == ".py" else content
        digest.update(hashlib.sha256(content).digest())
    return digest.hexdigest()


def fingerprint(value: Any, root: Path, ignored: type) -> str:
    """Sum up a strategy without drawing from it, since the draws differ between versions of Hypothesis.

    It covers the strategy's arguments, and the graders' code and values that it reaches, in whichever file. It leaves
    out the solutions, whose change renews only the expected values, and where the course's `root` lies.
    """
    texts, seen, pending = {_shown(value)}, set(), [value]
    while pending:
        if id(each := pending.pop()) in seen or isinstance(each, (ModuleType, ignored)):
            continue
        seen.add(id(each))
        if isinstance(each, FunctionType) and _is_graders(each) and each.__code__.co_filename.endswith(".py"):
            used = [other for other in _used_by(each) if not isinstance(other, ignored)]
            texts.add(_source(each.__code__) + _shown(used))
            pending += used
        elif isinstance(each, FunctionType):  # a library's wrapper may hold one of the graders'
            pending += [*(each.__closure__ or ()), *vars(each).values()]
        elif isinstance(each, type) and _is_graders(each):
            texts.add(_shown([attribute for name, attribute in vars(each).items() if not name.startswith("_")]))
            pending += vars(each).values()
        elif not isinstance(each, type):
            texts.update([_shown(each)] if _is_graders(type(each)) else ())
            pending += gc.get_referents(each)
    placeless = sorted(text.replace(root.as_posix(), "") for text in texts)
    return hashlib.sha256("\0".join(placeless).encode()).hexdigest()[:16]


def _is_graders(definition: Any) -> bool:
    module = definition.__globals__.get("__name__") if isinstance(definition, FunctionType) else definition.__module__
    return str(module).partition(".")[0] == "graders"


def _used_by(function: FunctionType) -> Iterator[Any]:
    """Yield its defaults, what it closes over, and the globals that it names, also through a module of the graders."""
    yield from (*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values())
    yield from (cell.cell_contents for cell in function.__closure__ or ())
    loads = sorted(load for load in set(_loads(function.__code__)) if not load[0].startswith("__"))
    namespaces = [function.__globals__]
    for namespace in namespaces:
        names = (name for name, is_global in loads if is_global == (namespace is function.__globals__))
        for value in (namespace[name] for name in names if name in namespace):
            if not isinstance(value, ModuleType):
                yield value
            elif value.__name__.partition(".")[0] == "graders" and all(vars(value) is not n for n in namespaces):
                namespaces.append(vars(value))


def _loads(code: CodeType) -> Iterator[tuple[str, bool]]:
    """Yield each global and each attribute that the code names, and whether it is a global."""
    named = (each for each in dis.Bytecode(code) if each.opcode in dis.hasname)
    yield from ((each.argval, each.opname == "LOAD_GLOBAL") for each in named)
    for inner in code.co_consts:
        yield from _loads(inner) if isinstance(inner, CodeType) else ()


def _shown(value: Any) -> str:
    """Return a value as text that is the same in every process."""
    if isinstance(value, (set, frozenset)):
        return str(sorted(map(_shown, value)))
    if isinstance(value, (list, tuple, dict)):
        return str(list(map(_shown, value.items() if isinstance(value, dict) else value)))
    if isinstance(value, (ModuleType, FunctionType, type)):
        return value.__name__
    if is_dataclass(value) or repr(value) == object.__repr__(value):
        attributes = getattr(value, "__dict__", {}).items()
        return _shown({name: each for name, each in attributes if isinstance(each, (*PLAIN, set, frozenset))})
    with np.printoptions(threshold=sys.maxsize, precision=12):
        text = COMPUTED.sub(lambda number: f"{float(number[0]):.14g}", ADDRESS.sub("", repr(value)))
    return _as_called(text) if type(value).__module__.startswith("hypothesis") else text


def _as_called(strategy: str) -> str:
    """Hypothesis's versions differ in how they show nested choices, and a lambda, whose code is read anyway."""
    with suppress(SyntaxError):
        tree = ast.parse(re.sub(r"<[\w .]+>", "_", strategy))
        for node in reversed(list(ast.walk(tree))):
            if isinstance(node, ast.Lambda):
                node.body = ast.Constant(None)
            elif _is_choice(node):
                node.args = [each for arg in node.args for each in (arg.args if _is_choice(arg) else [arg])]
        return _shape(tree)
    return strategy


def _is_choice(node: ast.AST) -> TypeGuard[ast.Call]:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == "one_of"


def _source(code: CodeType) -> str:
    return "".join(_definitions(Path(code.co_filename).read_bytes()).get(code.co_firstlineno, ()))


@cache
def _definitions(source: bytes) -> dict[int, list[str]]:
    """Return each function's shape, by its first line."""
    found: dict[int, list[str]] = {}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, (ast.FunctionDef, ast.Lambda)):
            first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
            found.setdefault(first, []).append(_shape(node))
    return found


def _shape(node: Any) -> str:
    """Like `ast.dump`, but without docstrings and annotations, and the same in every version of Python."""
    if isinstance(node, ast.Constant):
        return repr(node.value)
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return ""
    if isinstance(node, ast.AST):
        parts = (part for part in ast.iter_fields(node) if part[0] not in ("annotation", "returns"))
        fields = (f"{name}={text}" for name, value in parts if (text := _shape(value)))
        return f"{type(node).__name__}({','.join(fields)})"
    if isinstance(node, list):
        return ",".join(filter(None, (_shape(each) if each else "None" for each in node)))
    return "" if node is None else str(node)


def _unworded(tree: ast.Module, wording: Collection[str]) -> ast.Module:
    """Blank a text where it is given as wording, and a whole sentence wherever it stands."""
    given: list[ast.AST] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            given += node.args[WORDING_ARGUMENTS.get(getattr(node.func, "attr", ""), slice(0))]
            given += [each for keyword in node.keywords if keyword.arg == "hints" for each in ast.walk(keyword.value)]
        elif isinstance(node, ast.Constant) and isinstance(text := node.value, str) and text in wording:
            node.value = "" if node in given or len(text.split()) >= SENTENCE else text
    return tree
