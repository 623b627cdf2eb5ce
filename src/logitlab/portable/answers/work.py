"""Decide which definition is a student's answer to each exercise, and which file to run for it."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple

from ..reading.model import Broken, Cell, SourceFile, Submission
from ..reading.names import is_draft, is_final, words_of
from ..text import printable
from .script import Script
from .statements import IMPORTS, Statement, takes

DYNAMIC = {"exec", "eval", "globals", "vars", "locals", "setattr", "run_path", "run_module"}  # these can set any name


class Signature(NamedTuple):
    """What the course says of an exercise."""

    unit: str
    parameters: list[str]


class Strength(IntEnum):
    ASSIGNED = 0  # `sigmoid = something`, which may turn out to be a scratch value
    BROKEN = 1
    DEFINED = 2


@dataclass(frozen=True)
class Answer:
    name: str
    home: int  # the file that defines it
    file: int  # the file to run: that one, or one that imports the answer
    end: int  # how many of that file's statements there are up to the end of the answer's cell
    strength: Strength
    statements: list[Statement]  # the def or, for want of one, the assignments
    fits: bool = True  # it can be called with the exercise's arguments
    broken: tuple[Cell, Broken] | None = None


class Merits(NamedTuple):
    """What decides between files, in this order. Their rank breaks a tie."""

    is_attempt: bool
    is_no_draft: bool
    fits: bool
    strength: Strength
    belongs: bool
    is_outermost: bool


class Work:
    """All that a student handed in. `exercises` names every exercise of the course."""

    def __init__(self, submission: Submission, exercises: Mapping[str, Signature]) -> None:
        self.exercises = exercises
        self.scripts: list[Script] = []
        self._cells: dict[str, tuple[int, Cell]] = {}
        self._modules: dict[int, list[Script]] = {}
        for source in submission.files:
            self.add(source)
        self._names_files = len(self.scripts) > 1
        self.attempts = {name: self._attempts(name) for name in exercises}
        self.answers = {name: max(found, key=self.merits) for name, found in self.attempts.items() if found}

    def add(self, source: SourceFile) -> Script:
        self.scripts.append(script := Script(len(self.scripts), source))
        self._cells |= {filename: (script.number, cell) for filename, cell in script.cells.items()}
        return script

    def merits(self, answer: Answer) -> Merits:
        source, attempts = self.scripts[answer.file].source, self.attempts[answer.name]
        words = words_of(source.path.rpartition("/")[2])
        units = {each.unit for each in self.exercises.values() if words_of(each.unit) <= words}
        # A copy that was pasted into another unit's file is not the answer.
        belongs = self.exercises[answer.name].unit in units or not units and is_final(source.path)
        imported = any(source.module in self.scripts[a.file].imported for a in attempts if a.file != answer.file)
        real = answer.strength > Strength.ASSIGNED
        return Merits(real, not is_draft(source.path), answer.fits, answer.strength, belongs, not imported)

    def modules_of(self, script: Script) -> list[Script]:
        """Return the student's other files that a script may import or run."""
        if script.number not in self._modules:
            others = (other for other in self.scripts if other is not script)
            self._modules[script.number] = [other for other in others if other.source.module in script.words]
        return self._modules[script.number]

    def place(self, file: int, cell: Cell, line: int, quote: bool = True) -> str:
        """Say where a line is, as the student would look for it."""
        path = [self.scripts[file].path] if self._names_files or file else []
        where = ", ".join([*path, *([f"cell {cell.number}"] if cell.number else []), f"line {line}"])
        text = cell.lines(line, line).strip() if quote else ""
        return printable(f"{where}: {text}" if text else where, 240)

    def place_of(self, statement: Statement, quote: bool = True) -> str:
        return self.place(statement.file, statement.cell, statement.node.lineno, quote)

    def locate(self, filename: str, line: int) -> str | None:
        """Turn a line of a traceback into the student's own, if it is."""
        return self.place(*self._cells[filename], line or 1) if filename in self._cells else None

    def _attempts(self, name: str) -> list[Answer]:
        attempts = {script.number: found for script in self.scripts if (found := self._attempt(name, script))}
        # A file that imports the answer may also set it up.
        pending = [answer for answer in attempts.values() if answer.strength == Strength.DEFINED]
        for answer in pending if len(self.scripts) > 1 else ():
            module = self.scripts[answer.file].source.module
            for script in (script for script in self.scripts if module in script.imported):
                own = attempts.get(script.number)
                if not (own and own.strength > Strength.ASSIGNED) and (statement := script.import_of(name, module)):
                    end = script.end_of_cell(statement, name)
                    attempts[script.number] = replace(answer, file=script.number, end=end)
                    pending.append(attempts[script.number])
        return [attempts[file] for file in sorted(attempts)]

    def _attempt(self, name: str, script: Script) -> Answer | None:
        """The answer is the last def or lambda: if possible, one that fits and is no aside."""
        file, arity = script.number, len(self.exercises[name].parameters)
        if defs := script.definitions(name):
            last = max(defs, key=lambda s: (takes(s.functions[name], arity), not _is_aside(s), s.index))
            fits = takes(last.functions[name], arity)
            return Answer(name, file, file, script.end_of_cell(last, name), Strength.DEFINED, [last], fits)
        if name in script.broken:
            return Answer(name, file, file, 0, Strength.BROKEN, [], broken=script.broken[name])
        setters = [
            s for s in script.binders.get(name, []) if name not in s.functions and not _imports_as_it_is(s, name)
        ]
        if setters or not DYNAMIC.isdisjoint(script.mentions) and _is_spelt_out(name, script):
            end = script.end_of_cell(setters[-1], name) if setters else len(script.statements)
            return Answer(name, file, file, end, Strength.ASSIGNED, setters, fits=False)
        return None


def _is_aside(statement: Statement) -> bool:
    return statement.as_main is not None or isinstance(statement.node, (ast.For, ast.While))


def _imports_as_it_is(statement: Statement, name: str) -> bool:
    return isinstance(statement.node, IMPORTS) and statement.imports[0][1].rpartition(".")[2] == name


def _is_spelt_out(name: str, script: Script) -> bool:
    """Tell `globals()["sigmoid"] = f`, `globals().update(sigmoid=f)` and `exec("def sigmoid...")`."""
    running = (statement.node for statement in script.statements if not statement.is_inert)
    texts = (getattr(part, "arg", getattr(part, "value", None)) for node in running for part in ast.walk(node))
    return any(text == name or f"def {name}(" in text for text in texts if isinstance(text, str))
