"""Decide which statements are a student's answer to each exercise."""

import ast
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Protocol

from logitlab.answers.statements import Statement, changed_names, is_stub, split
from logitlab.intake import Broken, Cell, SourceFile, Submission
from logitlab.portable.checking.text import printable
from logitlab.sandbox.protocol import STUDENT_FILE

DEEPEST_SET_UP = 8  # calls within calls


class Listed(Protocol):
    """What the course says of an exercise."""

    @property
    def unit(self) -> str: ...
    @property
    def parameters(self) -> list[str]: ...


class Strength(IntEnum):
    ASSIGNED = 0  # `sigmoid = something`, which may turn out to be a scratch value
    BROKEN = 1
    DEFINED = 2


@dataclass(frozen=True)
class Answer:
    name: str
    file: int
    strength: Strength
    statements: list[Statement]  # the def or, for want of one, the assignments
    rebindings: list[Statement]  # these, and all others that may set the name to a function
    fits: bool = True  # it can be called with the exercise's arguments
    broken: tuple[Cell, Broken] | None = None


class Script:
    """One file's statements, indexed by the names that they set or alter."""

    def __init__(self, source: SourceFile, statements: list[Statement], exercises: Mapping[str, Listed]) -> None:
        self.source, self.statements, self._exercises = source, statements, exercises
        self.binders: dict[str, list[Statement]] = defaultdict(list)
        for statement in statements:
            for name in statement.binds:
                self.binders[name].append(statement)
        self.functions = {name: node for s in statements for name, node in s.functions.items()}
        self.broken = {b.defines: (cell, b) for cell in source.cells for b in cell.broken if b.defines}
        self._effects: dict[str, set[str]] = {}

    @cached_property
    def changers(self) -> dict[str, list[Statement]]:
        """The statements that fill in a name's object, themselves or through a set-up function."""
        libraries = {name for statement in self.statements for name in statement.imports}
        changers = defaultdict(list)
        for statement in self.statements:
            names = set(statement.changes)
            for callee, arguments in statement.calls:
                if effects := self._effects_of(callee):
                    own = set(parameters(self.functions[callee]))
                    names |= effects - own | (arguments if effects & own else set())
            if names and not isinstance(statement.node, ast.Assign):  # `plt.show()`, unlike `config.limit = 5`
                names -= libraries
            for name in names:
                changers[name].append(statement)
        return changers

    def attempt(self, name: str, file: int) -> Answer | None:
        """The answer is the last def or lambda: if possible, one that fits and is no aside."""
        binders, arity = self.binders.get(name, []), len(self._exercises[name].parameters)
        defs = [s for s in binders if name in s.functions and not is_stub(s.functions[name])]
        assigned = [s for s in binders if name in s.assigned or _imports_as(s, name)]
        if defs:
            last = max(defs, key=lambda s: (_takes(s.functions[name], arity), not _is_aside(s), s.id))
            rebindings = [s for s in binders if s in defs or name in s.assigned]
            return Answer(name, file, Strength.DEFINED, [last], rebindings, _takes(last.functions[name], arity))
        if name in self.broken:
            return Answer(name, file, Strength.BROKEN, [], [], broken=self.broken[name])
        return Answer(name, file, Strength.ASSIGNED, assigned, assigned, fits=False) if assigned else None

    def _effects_of(self, name: str, depth: int = 0) -> set[str]:
        """Return the names that a call of the student's own helper may alter."""
        if name not in self._effects and name in self.functions and name not in self._exercises:
            nodes = list(ast.walk(self.functions[name]))
            self._effects[name] = changed_names(nodes)
            callees = {n.func.id for n in nodes if isinstance(n, ast.Call) and isinstance(n.func, ast.Name)}
            for callee in callees - {name} if depth < DEEPEST_SET_UP else ():
                self._effects[name] |= self._effects_of(callee, depth + 1)
        return self._effects.get(name, set())


class Work:
    """All that a student handed in. `exercises` names every exercise of the course."""

    def __init__(self, submission: Submission, exercises: Mapping[str, Listed]) -> None:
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
        self.attempts: dict[str, list[Answer]] = {name: [] for name in exercises}
        for file, script in enumerate(self.scripts):
            for name in exercises.keys() & {*script.binders, *script.broken}:
                if answer := script.attempt(name, file):
                    self.attempts[name].append(answer)

    def answer(self, name: str, file: int | None = None) -> Answer | None:
        """Return the attempt that is graded or, given `file`, the attempt that this file's code calls."""
        if file is not None:
            return max(self.attempts[name], key=lambda a: (a.strength, a.file == file, self.merits(a)), default=None)
        return max(self.attempts[name], key=self.merits, default=None)

    def merits(self, answer: Answer) -> tuple[bool, Strength, bool]:
        """What decides between files, before their rank. A copy pasted into another unit's file is not the answer."""
        source = self.scripts[answer.file].source
        at_home = source.module.lower() == self.exercises[answer.name].unit.lower() and not source.superseded
        return answer.fits, answer.strength, at_home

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


def _is_aside(statement: Statement) -> bool:
    return statement.guarded or isinstance(statement.node, (ast.For, ast.While))


def _takes(function: ast.AST, count: int) -> bool:
    arguments: ast.arguments = function.args  # type: ignore[attr-defined]
    named = len(parameters(function))
    return named - len(arguments.defaults) <= count and (count <= named or arguments.vararg is not None)


def _imports_as(statement: Statement, name: str) -> bool:
    match statement.node:
        case ast.ImportFrom(names=[ast.alias(name=original, asname=alias)]):
            return alias == name != original
    return False
