"""One file, running in one namespace, a statement at a time.

A statement that fails, exits or takes too long is left where it stopped, and the next one runs.
"""

import ast
import linecache
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, Protocol

import numpy as np

from ..answers.script import Script
from ..answers.statements import LAZY_ANNOTATIONS, Statement, is_stub
from ..answers.work import Work
from ..checking.calling import TIMEOUT, Failure
from ..reading.magics import SHELL
from .causes import Causes
from .links import Link, SetUp
from .shell import Shell

Function = Callable[..., Any]
Namespace = dict[str, Any]
# Lets a statement run for the seconds that it gives, and then interrupts it. Or it gives why it may not run.
Timer = Callable[[Statement], AbstractContextManager[float | Failure]]
StandIns = Mapping[str, Callable[[Any], Function]]  # each is given a student's helper, and returns what takes its place


class Surroundings(Protocol):
    """What the loader gives each run."""

    work: Work
    timer: Timer
    stand_ins: StandIns
    causes: Causes

    def link(self, name: str) -> Link | None: ...
    def run_file(self, caller: "Run", name: str, arguments: list[str], options: list[str]) -> None: ...


def nothing(*args: Any, **kwargs: Any) -> None:
    """Takes the place of a notebook's `display`, and of the handout's `check` and `plot`."""


class Run:
    def __init__(self, loader: Surroundings, script: Script, namespace: Namespace) -> None:
        self.script, self.namespace = script, namespace
        self.position, self.is_running = 0, False
        self.import_error: ImportError | None = None  # the first
        self.set_up = SetUp()
        self.restored: set[str] = set()  # the exercises whose names had ceased to hold a function
        self._loader, self._work = loader, loader.work
        self._functions: dict[str, Function] = {}  # the last that each exercise's name has held
        self._failed: list[Statement] = []  # for want of a name
        self._given = {name: value for name, value in self._gifts().items() if name not in namespace}
        namespace.update(self._given)
        for filename, cell in script.cells.items():
            linecache.cache[filename] = len(cell.text), None, [f"{line}\n" for line in cell.split], filename

    def function(self, name: str) -> Any:
        value = self.namespace.get(name)
        return self._functions.get(name, value) if isinstance(value, Link) or not callable(value) else value

    def lent(self, name: str) -> Function | None:
        """Return the function, to be called from another file."""
        function = self.function(name)
        return self.set_up.around(function) if callable(function) and not isinstance(function, Link) else None

    def own_names(self) -> Namespace:
        return {name: value for name, value in self.namespace.items() if self._is_own(name) and name[:2] != "__"}

    def advance(self, end: int | None = None) -> None:
        is_main, self.is_running = self.namespace.get("__name__") == "__main__", True
        for statement in self.script.statements[self.position : end]:
            self.position += 1
            if statement.as_main in (None, is_main):
                self._execute(statement)
        # Cells that were moved about may use a name before the line that sets it.
        for _ in range(2):
            failed, self._failed = self._failed, []
            for statement in (each for each in failed if not all(map(self._is_own, each.binds))):
                self._execute(statement)
        # `gradient = gradient(X, ...)` is scratch work, and no definition.
        self.restored |= {name for name in self._functions if not callable(self.namespace.get(name))}
        self.namespace.update({name: self.function(name) for name in self._functions})
        self.is_running = False

    def _is_own(self, name: str) -> bool:
        return name in self.namespace and self.namespace[name] is not self._given.get(name, self)

    def _gifts(self) -> Namespace:
        """Return what the file may use without defining it. Every stub imports NumPy, so losing that costs nothing."""
        script, loader = self.script, self._loader
        shell = Shell(self.namespace, partial(loader.run_file, self), self._reset)
        gifts: Namespace = {"np": np, SHELL: shell} | (
            {"get_ipython": lambda: shell} if script.source.is_notebook else {}
        )
        gifts |= {name: nothing for name in ("display", "check", "plot") if name not in script.binders}
        wanted = script.mentions.union(script.broken)
        for name in wanted.intersection(self._work.exercises):
            if name in loader.stand_ins and not loader.link(name):
                gifts[name] = loader.stand_ins[name](None)
            elif self._is_answered_elsewhere(name):
                gifts[name] = loader.link(name)
        return {name: value for name, value in gifts.items() if name in wanted}

    def _reset(self) -> None:
        for name in self.own_names():
            del self.namespace[name]
        self.namespace.update(self._given)

    def _is_answered_elsewhere(self, name: str) -> bool:
        linkable = self._loader.link(name) and self._work.answers[name].home != self.script.number
        return bool(linkable) and not self.script.definitions(name)

    def _execute(self, statement: Statement) -> None:
        if not self._is_idle_stub(statement):
            with self._loader.timer(statement) as seconds:
                failure = seconds if isinstance(seconds, Failure) else self._attempt(statement, seconds)
            self._loader.causes.note(statement, failure)
            self._failed += [statement] if failure and failure.kind == "NameError" else []
        names = self.namespace if "*" in statement.binds else () if is_stub(statement.node) else statement.binds
        for name in self._work.exercises.keys() & names:
            self._keep(name)

    def _attempt(self, statement: Statement, seconds: float, flags: int = 0) -> Failure | None:
        try:
            if self._shows_its_value(statement):
                expression = ast.Expression(statement.node.value)  # type: ignore[attr-defined]
                value = eval(compile(expression, statement.filename, "eval", dont_inherit=True), self.namespace)
                self.namespace.update({} if value is None else {"_": value})
            else:
                exec(statement.compiled(flags) if flags else statement.code, self.namespace)
        except KeyboardInterrupt as error:
            return Failure(
                TIMEOUT, f"was still running after {seconds:g} s", Failure.of(error, self._work.locate).where
            )
        except BaseException as error:
            if isinstance(error, NameError) and statement.is_definition and not flags:
                return self._attempt(statement, seconds, LAZY_ANNOTATIONS)  # a type that was not imported costs nothing
            if isinstance(error, ImportError):
                self.import_error = self.import_error or error
            is_plain_exit = isinstance(error, SystemExit) and not error.code
            return None if is_plain_exit else self._loader.causes.describe(error)
        return None

    def _shows_its_value(self, statement: Statement) -> bool:
        """IPython keeps the value of a cell's last line in `_`."""
        is_last = isinstance(statement.node, ast.Expr) and statement.node is statement.cell.statements[-1]
        return is_last and self.script.source.is_notebook and "_" in self.script.mentions

    def _is_idle_stub(self, statement: Statement) -> bool:
        """A stub never replaces an attempt."""
        name = getattr(statement.node, "name", "")
        return is_stub(statement.node) and (name in self._functions or name in self._given)

    def _keep(self, name: str) -> None:
        value = self.namespace.get(name)
        if not callable(value) and name in self._loader.stand_ins and name in self.script.functions:
            value = self._functions.get(name) or nothing  # its def failed
        if callable(value) and not isinstance(value, Link) and value is not self._functions.get(name):
            if name in self._loader.stand_ins:
                value = self.namespace[name] = self._loader.stand_ins[name](None if value is nothing else value)
            self._functions[name] = value
