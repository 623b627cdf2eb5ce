"""One file's statements, in the order in which they run."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from .. import versions
from ..reading.model import Broken, Cell, SourceFile
from ..reading.names import module_name
from .statements import ASSIGNMENTS, LAZY_ANNOTATIONS, Statement, is_stub, split

LIBRARIES = {"numpy", "scipy", "sklearn", "pandas", "matplotlib"}  # no file of a student's takes their place
HANDOUT_NAMES = {"_Checks", "_start", "_notebook", "_fail_validation"}  # which only a set-up cell has
HANDOUT_CELL = re.compile(r'check\(\w*\)|plot\("\w+"\)')
CELL_BORDER = re.compile(r"^# ?(%%|In ?\[)", re.MULTILINE)  # as editors and exports mark it in a script


class Script:
    def __init__(self, number: int, source: SourceFile) -> None:
        self.number, self.source, self.path = number, source, source.path
        self.statements: list[Statement] = []
        self.cells: dict[str, Cell] = {}  # by their names in tracebacks
        flags = 0
        for position, cell in enumerate(source.cells):
            filename = f"{self.path} [{number}.{position}]"
            self.cells[filename] = cell
            if source.is_notebook and HANDOUT_CELL.fullmatch(cell.text):
                continue
            for node, as_main in split(_students_own(cell.statements)):
                self.statements.append(Statement(number, len(self.statements), cell, filename, node, as_main, flags))
                if isinstance(node, ast.ImportFrom) and (node.module, node.names[0].name) == (
                    "__future__",
                    "annotations",
                ):
                    flags = LAZY_ANNOTATIONS
        self.binders: dict[str, list[Statement]] = defaultdict(list)
        for statement in self.statements:
            for name in statement.binds:
                self.binders[name].append(statement)
        self.functions = {name: node for s in self.statements for name, node in s.functions.items()}
        self.broken: dict[str, tuple[Cell, Broken]] = {
            broken.defines: (cell, broken) for cell in source.cells for broken in cell.broken if broken.defines
        }

    def definitions(self, name: str) -> list[Statement]:
        """Return the defs and lambdas of a name that are more than a stub."""
        return [s for s in self.binders.get(name, []) if name in s.functions and not is_stub(s.functions[name])]

    def import_of(self, name: str, module: str) -> Statement | None:
        """Return the last statement that takes `name` from `module`."""
        wanted = ([module, name], [module, "*"])
        for statement in reversed(self.statements):
            if any(bound in (name, "*") and _own_parts(origin)[-2:] in wanted for bound, origin in statement.imports):
                return statement
        return None

    def end_of_cell(self, statement: Statement, name: str) -> int:
        """Count the statements up to the end of this one's cell, or up to another definition of `name` there.

        In a script, the cell is the statement and the assignments straight after it.
        """
        last = statement
        for later in self.statements[statement.index + 1 :]:
            if later.cell is not statement.cell or name in later.functions:
                break
            if not self.source.is_notebook:
                between = later.cell.lines((last.node.end_lineno or 0) + 1, later.node.lineno)
                if (
                    not isinstance(later.node, ASSIGNMENTS)
                    or later.as_main != last.as_main
                    or CELL_BORDER.search(between)
                ):
                    break
            last = later
        return last.index + 1

    @cached_property
    def mentions(self) -> frozenset[str]:
        return frozenset().union(*(statement.mentions for statement in self.statements))

    @cached_property
    def imported(self) -> set[str]:
        """Each part of the names in its top-level imports, but for those of libraries."""
        return {part for statement in self.statements for _, origin in statement.imports for part in _own_parts(origin)}

    @cached_property
    def words(self) -> frozenset[str]:
        """What it mentions, and what its short strings may name, as in `import_module("util")`."""
        short = (text for statement in self.statements for text in statement.strings if len(text) < 200)
        named = (module_name(word) for text in short for word in re.findall(r"[\w.-]+", text))
        return self.mentions.union(*(name.split(".") for name in named))


def _own_parts(origin: str) -> list[str]:
    """`sklearn.metrics` is not the student's `metrics.py`."""
    parts = origin.split(".")
    return [] if parts[0] in LIBRARIES or parts[0] in versions.PACKAGES else parts


def _students_own(nodes: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Leave out the handout's set-up, and strings that stand alone but for a docstring."""
    has_set_up = any(isinstance(node, ast.ClassDef) and node.name in HANDOUT_NAMES for node in nodes)
    for position, node in enumerate(nodes):
        match node:
            case ast.Expr(ast.Constant()) if position:
                continue
            case ast.ImportFrom(module=str(module)) if module.startswith("_checks"):
                continue
        names = (getattr(part, "id", getattr(part, "name", None)) for part in ast.walk(node))
        if not has_set_up or HANDOUT_NAMES.isdisjoint(names):
            yield node
