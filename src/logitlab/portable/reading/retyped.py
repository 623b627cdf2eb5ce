"""Answers in cells that are not code cells, as after a slip of the M or R key."""

import ast
import re
from collections.abc import Iterable
from dataclasses import replace

from .model import Cell

_LOOKS_LIKE_CODE = re.compile(r"^(def \w+ *\(|class \w+ *[(:]|import \w|from [\w.]+ import |\w+ *= *lambda\b)", re.M)
_FENCED = re.compile(r"^ *(```|~~~).*?(^ *\1|\Z)", re.MULTILINE | re.DOTALL)


def code_in(text: str) -> str | None:
    """Return a text cell's code, if it has any. A fenced block is an illustration, and is blanked."""
    code = _FENCED.sub(lambda block: "\n" * block[0].count("\n"), text)
    return code if _LOOKS_LIKE_CODE.search(code) else None


def defined_names(cells: Iterable[Cell], *, stubs: bool) -> set[str]:
    """Return the names that cells define, or try to."""
    names: set[str] = set()
    for cell in cells:
        names.update(broken.defines for broken in cell.broken if broken.defines)
        for statement in cell.statements:
            if stubs or _is_attempt(statement):
                names.update(_defines(statement))
    return names


def missing_from(cell: Cell, known: set[str], assigned: set[str]) -> Cell | None:
    """Keep of a cell only the definitions and imports that are not among the known names."""
    statements = [s for s in cell.statements if _defines(s) - known or _binds(s) - known - assigned]
    lines = cell.text.split("\n")
    broken = [b for b in cell.broken if b.defines not in known and lines[b.first_line - 1].startswith("def ")]
    only_values = not any(map(_defines, statements))
    return None if only_values and not broken else replace(cell, statements=statements, broken=broken)


def assigned_names(cells: Iterable[Cell]) -> set[str]:
    return {name for cell in cells for s in cell.statements for name in _binds(s) - _defines(s)}


def _defines(statement: ast.stmt) -> set[str]:
    match statement:
        case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)], ast.Lambda()):
            return {name}
        case ast.Import(names) | ast.ImportFrom(_, names):
            return {alias.asname or alias.name for alias in names}
        case ast.If() | ast.Try() | ast.With():
            inner = (node for node in ast.walk(statement) if isinstance(node, ast.FunctionDef))
            return {function.name for function in inner}
    return set()


def _binds(statement: ast.stmt) -> set[str]:
    match statement:
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name), _, ast.expr()):
            return {name}
    return _defines(statement)


def _is_attempt(statement: ast.stmt) -> bool:
    """An import in another file says nothing of this one, and a stub there is no answer."""
    if isinstance(statement, ast.FunctionDef):
        return not isinstance(statement.body[-1], ast.Raise | ast.Pass)
    return not isinstance(statement, ast.Import | ast.ImportFrom)
