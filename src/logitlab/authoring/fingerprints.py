"""Tell whether a course's code has changed in more than its comments, docstrings, layout and wording."""

import ast
import dis
import gc
import hashlib
import re
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+|graders(\.\w+)*\.")
LONG_NUMBER = re.compile(r"(?<![\w.])\d+\.\d{10,}(e[-+]\d+)?")  # whose last digits may differ between machines
SPELLING = re.compile(r"[\s'\"]")  # which differs between versions of Python


def behaviour(files: Sequence[Path], wording: Collection[str]) -> str:
    """Sum up these modules and data files, but for the strings in `wording`."""
    digest = hashlib.sha256()
    for path in files:
        content = path.read_bytes() if path.is_file() else b""
        with suppress(SyntaxError, ValueError):  # it is no longer imported
            content = ast.unparse(_bare(content, wording)).encode() if path.suffix == ".py" else content
        digest.update(hashlib.sha256(content).digest())
    return digest.hexdigest()


def fingerprint(value: Any, ignored: type) -> str:
    """Sum up a strategy without drawing from it, since the draws differ between versions of Hypothesis.

    It covers the strategy's arguments, and the graders' code and values that it reaches, in whichever file. It leaves
    out the solutions, whose change renews only the expected values.
    """
    texts, seen, pending = {_shown(value)}, set(), [value]
    while pending:
        if id(each := pending.pop()) in seen or isinstance(each, (ModuleType, ignored)):
            continue
        seen.add(id(each))
        if isinstance(each, FunctionType) and _is_graders(each) and each.__code__.co_filename.endswith(".py"):
            used = [other for other in _used_by(each) if not isinstance(other, ignored)]
            texts.add(_source(each.__code__) + "".join(map(_shown, used)))
            pending += used
        elif isinstance(each, FunctionType):  # a library's wrapper may hold one of the graders'
            pending += [*(each.__closure__ or ()), *vars(each).values()]
        elif isinstance(each, type) and _is_graders(each):
            texts.add(_shown([attribute for name, attribute in vars(each).items() if not name.startswith("_")]))
            pending += vars(each).values()
        elif not isinstance(each, type):
            pending += gc.get_referents(each)
    return hashlib.sha256("\0".join(sorted(SPELLING.sub("", text) for text in texts)).encode()).hexdigest()[:16]


def _is_graders(definition: Any) -> bool:
    module = definition.__globals__.get("__name__") if isinstance(definition, FunctionType) else definition.__module__
    return str(module).partition(".")[0] == "graders"


def _used_by(function: FunctionType) -> Iterator[Any]:
    """Yield its defaults, what it closes over, and the globals that it names, also through a module of the graders."""
    yield from (*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values())
    yield from (cell.cell_contents for cell in function.__closure__ or ())
    loads = sorted(set(_loads(function.__code__)))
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
    yield from (
        (each.argval, each.opname == "LOAD_GLOBAL") for each in dis.Bytecode(code) if each.opcode in dis.hasname
    )
    for inner in code.co_consts:
        yield from _loads(inner) if isinstance(inner, CodeType) else ()


def _shown(value: Any) -> str:
    if isinstance(value, (set, frozenset)):
        return str(sorted(map(_shown, value)))
    if isinstance(value, (list, tuple, dict)):
        return str(list(map(_shown, value.items() if isinstance(value, dict) else value)))
    if isinstance(value, (ModuleType, FunctionType, type, Path)):
        return ""
    with np.printoptions(threshold=sys.maxsize, precision=8):
        text = ADDRESS.sub("", repr(value))
    return LONG_NUMBER.sub(lambda number: f"{float(number[0]):.9g}", text)


def _source(code: CodeType) -> str:
    return "".join(_definitions(Path(code.co_filename).read_bytes()).get(code.co_firstlineno, ()))


@cache
def _definitions(source: bytes) -> dict[int, list[str]]:
    """Return each function's bare code, by its first line."""
    found: dict[int, list[str]] = {}
    for node in ast.walk(_bare(source)):
        if isinstance(node, (ast.FunctionDef, ast.Lambda)):
            first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
            found.setdefault(first, []).append(ast.unparse(node))
    return found


def _bare(source: bytes, wording: Collection[str] = ()) -> ast.Module:
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, (ast.Module, ast.ClassDef, ast.FunctionDef)) and ast.get_docstring(node) is not None:
            node.body = node.body[1:]
        elif isinstance(node, ast.Constant) and node.value in wording:
            node.value = ""
    return tree
