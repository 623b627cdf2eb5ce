"""Decide which statements are a student's answer to each exercise."""

import ast
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from logitlab.answers.statements import Statement, bare_arguments, changed_names, is_stub, split
from logitlab.checking.text import printable
from logitlab.intake import Broken, Cell, SourceFile, Submission
from logitlab.sandbox.protocol import STUDENT_FILE


class Strength(IntEnum):
    ASSIGNED = 0  # `sigmoid = something`, which may turn out to be a scratch value
    BROKEN = 1
    DEFINED = 2


@dataclass(frozen=True)
class Answer:
    name: str
    file: int
    strength: Strength
    statements: list[Statement]
    broken: tuple[Cell, Broken] | None = None


class Script:
    """One file's statements, indexed by the names that they set or alter."""

    def __init__(self, source: SourceFile, statements: list[Statement], exercises: Collection[str]) -> None:
        self.source, self.statements, self._exercises = source, statements, exercises
        self.binders: dict[str, list[Statement]] = defaultdict(list)
        for statement in statements:
            for name in statement.binds:
                self.binders[name].append(statement)
        self.functions = {name: node for s in statements for name, node in s.functions.items()}
        self.broken = {b.defines: (cell, b) for cell in source.cells for b in cell.broken if b.defines}

    @cached_property
    def changers(self) -> dict[str, list[Statement]]:
        """The statements that fill in a name's object, themselves or through a set-up function."""
        libraries = {name for statement in self.statements for name in statement.imports}
        effects: dict[str, set[str]] = {}
        changers = defaultdict(list)
        for statement in self.statements:
            names = set(statement.changes)
            for callee, arguments in statement.calls:
                if callee in self.functions and callee not in self._exercises:
                    function = self.functions[callee]
                    if callee not in effects:
                        effects[callee] = changed_names(ast.walk(function))
                    own = set(parameters(function))
                    names |= effects[callee] - own | (arguments if effects[callee] & own else set())
            for name in names - libraries:
                changers[name].append(statement)
        return changers

    def attempt(self, name: str, file: int) -> Answer | None:
        """The last def or lambda is the answer. Only a wrapper or alias of an own function comes after it."""
        binders = self.binders.get(name, [])
        defs = [s for s in binders if name in s.functions and not is_stub(s.functions[name])]
        if defs:
            later = [s for s in binders if s.id > defs[-1].id and self._wraps_own_function(s)]
            return Answer(name, file, Strength.DEFINED, [defs[-1], *later])
        if name in self.broken:
            return Answer(name, file, Strength.BROKEN, [], self.broken[name])
        assigned = [s for s in binders if _may_give_function(s, name)]
        return Answer(name, file, Strength.ASSIGNED, assigned) if assigned else None

    def _wraps_own_function(self, statement: Statement) -> bool:
        match statement.node:
            case ast.Assign(targets=[ast.Name()], value=ast.Name(id=other)):
                return other in self.functions
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Call() as call):
                return _may_give_function(statement, name) and bool(bare_arguments(call) & self.functions.keys())
        return False


class Work:
    """All that a student handed in. `exercises` names every exercise of the course."""

    def __init__(self, submission: Submission, exercises: Collection[str]) -> None:
        self.submission, self.exercises = submission, exercises
        self.statements: list[Statement] = []
        self.scripts: list[Script] = []
        self._cells: dict[str, tuple[int, Cell]] = {}
        for file, source in enumerate(submission.files):
            first = len(self.statements)
            for position, cell in enumerate(source.cells):
                filename = f"{STUDENT_FILE}{file}:{position}"
                self._cells[filename] = file, cell
                for node, guarded in split(cell.statements):
                    self.statements.append(Statement(len(self.statements), file, cell, filename, node, guarded))
            self.scripts.append(Script(source, self.statements[first:], exercises))
        self.attempts = {
            name: [answer for file, script in enumerate(self.scripts) if (answer := script.attempt(name, file))]
            for name in exercises
        }

    def answer(self, name: str, file: int | None = None) -> Answer | None:
        """Return the attempt that is graded or, given `file`, the attempt that this file's code calls."""
        return max(self.attempts[name], key=lambda answer: (answer.strength, answer.file == file), default=None)

    def place(self, file: int, cell: Cell, line: int, quote: bool = True) -> str:
        """Say where a line is, as the student would look for it."""
        path = [self.scripts[file].source.path] if len(self.scripts) > 1 else []
        where = ", ".join([*path, *([f"cell {cell.number}"] if cell.number else []), f"line {line}"])
        text = "".join(cell.text.split("\n", line)[line - 1 : line]).strip() if quote else ""
        return printable(f"{where}: {text}" if text else where, 240)

    def locate(self, where: str) -> str:
        """Turn the sandbox's `file name:line` into the student's own line."""
        filename, _, line = where.rpartition(":")
        valid = filename in self._cells and line.isdecimal() and len(line) < 9
        return self.place(*self._cells[filename], int(line)) if valid else ""


def parameters(function: ast.AST) -> list[str]:
    arguments: ast.arguments = function.args  # type: ignore[attr-defined]
    return [argument.arg for argument in (*arguments.posonlyargs, *arguments.args)]


def _may_give_function(statement: Statement, name: str) -> bool:
    match statement.node:
        case ast.Assign(value=ast.Call(func=ast.Name(id=callee))) if callee == name:
            return False  # gradient = gradient(X, y, ...)
        case ast.Assign(value=ast.Call() | ast.Name() | ast.Attribute()):
            return True
        case ast.ImportFrom(names=[ast.alias(name=original, asname=alias)]):
            return alias == name != original
    return False
