"""Run a student's file as Python does: top to bottom, in a scratch copy of their folder.

A statement that fails, exits or takes too long is left where it stopped, and the next one runs.
"""

import ast
import linecache
import os
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import partial
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from ..answers.script import Script
from ..answers.statements import LAZY_ANNOTATIONS, Statement, is_stub
from ..answers.work import Strength, Work
from ..checking.calling import TIMEOUT, Failure
from ..reading import formats
from ..reading.decoding import script as script_document
from ..reading.magics import SHELL
from ..reading.model import Texts
from ..reading.names import module_name
from ..reading.parsing import parse
from .causes import Causes
from .importing import Importer
from .scratch import Scratch
from .shell import Shell

Function = Callable[..., Any]
Namespace = dict[str, Any]
# Lets a statement run for the seconds that it gives, and then interrupts it. Or it gives why it may not run.
Timer = Callable[[Statement], AbstractContextManager[float | Failure]]


def nothing(*args: Any, **kwargs: Any) -> None:
    """Takes the place of a notebook's `display`, and of the handout's `check` and `plot`."""


class Link:
    """An exercise that another of the student's files answers. That file runs when it is first called."""

    def __init__(self, name: str, find: Callable[[str], Any]) -> None:
        self.__name__, self._find = name, find
        self.__doc__ = f"Your {name}, from the files saved beside this one."

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._find(self.__name__)(*args, **kwargs)


class Loader(ExitStack):
    """What the entry file sets up, such as the working folder, lasts until this is closed.

    `stand_ins` are given a student's helper, and return what takes its place.
    """

    def __init__(
        self, work: Work, scratch: Scratch, timer: Timer, stand_ins: Mapping[str, Callable[[Any], Function]] = {}
    ) -> None:
        super().__init__()
        self.work, self.timer, self.stand_ins = work, timer, stand_ins
        self.causes = Causes(work)
        self.runs: list[Run] = []
        self._scratch = scratch
        self._mains: dict[int, Run] = {}  # by file
        self._importers: list[Importer] = []

    def run(self, file: int, end: int | None = None) -> "Run":
        """Run the entry file, or go on with it, up to `end` statements."""
        if file not in self._mains:
            self.enter_context(self._as_main(self.work.scripts[file]))
        self._mains[file].advance(end)
        return self._mains[file]

    def run_links(self) -> None:
        """Run now the files that links would run later, for functions that outlive this loader."""
        for run in self.runs:
            for link in [value for value in run.namespace.values() if isinstance(value, Link)]:
                with suppress(NameError):
                    self._linked(link.__name__)

    def link(self, name: str) -> Link | None:
        answer = self.work.answers.get(name)
        return Link(name, self._linked) if answer and answer.strength != Strength.BROKEN else None

    def run_file(self, caller: "Run", name: str, arguments: list[str], options: list[str]) -> None:
        """Do what `%run` does."""
        paths = (Path(name).resolve(), Path(f"{name}.py").resolve())
        found = (self._script_at(path) for path in paths if path.is_file() and path.is_relative_to(self._scratch.root))
        if not (script := next(found, None) or self._importers[-1].named(module_name(name))):
            raise FileNotFoundError(f"there is no file {name}")
        if any(run.script is script and run.is_running for run in self.runs):
            return
        own = {"__name__": script.source.module if "-n" in options else "__main__"}
        namespace = caller.namespace if "-i" in options or script.source.is_notebook else own
        argv, sys.argv = sys.argv, [name, *arguments]
        sys.path.insert(0, folder := str(self._scratch.folder_of(script.path)))
        try:
            (run := self._start(script, namespace)).advance()
        finally:
            sys.argv, sys.path[:] = argv, [*sys.path[: sys.path.index(folder)], *sys.path[sys.path.index(folder) + 1 :]]
        caller.namespace.update(run.own_names())

    def _linked(self, name: str) -> Any:
        file = self.work.answers[name].home
        if file not in self._mains:
            with self._as_main(self.work.scripts[file]):
                self._mains[file].advance()
        if not callable(function := self._mains[file].function(name)) or isinstance(function, Link):
            raise NameError(f"name '{name}' is not defined")
        return function

    @contextmanager
    def _as_main(self, script: Script) -> Iterator[None]:
        folder, main = self._scratch.folder_of(script.path), ModuleType("__main__")
        self._scratch.bring_data(folder, "".join(cell.text for cell in script.source.cells))
        importer = Importer(self.work, self._scratch.root, script, self._script_at, self._import)
        with ExitStack() as undo, warnings.catch_warnings(), np.errstate(), importer:
            undo.callback(os.chdir, Path.cwd())
            undo.callback(sys.modules.__setitem__, "__main__", sys.modules["__main__"])
            undo.callback(vars(sys).update, path=sys.path, argv=sys.argv)
            undo.callback(self._importers.pop)
            self._importers.append(importer)
            os.chdir(folder)
            libraries = [entry for entry in sys.path if entry and not Path(entry).is_relative_to(self._scratch.root)]
            sys.path = [*[""] * script.source.is_notebook, str(folder), *libraries]
            sys.argv, sys.modules["__main__"] = [Path(script.path).name], main
            if any(getattr(statement.node, "level", 0) for statement in script.statements):  # as under `python -m`
                main.__package__ = self._package(folder)
                main.__spec__ = ModuleSpec(f"{main.__package__}.{script.source.module}", None)
            self._mains[script.number] = self._start(script, vars(main))
            yield

    def _package(self, folder: Path) -> str:
        is_inner = folder != self._scratch.root and (folder.parent / "__init__.py").is_file()
        return f"{self._package(folder.parent)}.{folder.name}" if is_inner else folder.name

    def _import(self, script: Script, namespace: Namespace) -> None:
        run = self._start(script, namespace)
        run.advance()
        for name, signature in self.work.exercises.items():  # `odds.sigmoid`, which was answered in odds.ipynb
            if signature.unit == script.source.module and name not in namespace and (link := self.link(name)):
                namespace[name] = link
        if run.import_error and self._is_tried():
            raise run.import_error

    def _is_tried(self) -> bool:
        """Say whether the student's own `try` is ready for the import in hand to fail."""
        places = {(frame.f_code.co_filename, line) for frame, line in traceback.walk_stack(sys._getframe())}
        return any(
            (statement.filename, line) in places
            for run in self.runs
            for statement in run.script.statements
            for node in ast.walk(statement.node)
            if isinstance(node, ast.Try) and node.handlers
            for line in range(node.lineno, node.handlers[0].lineno)
        )

    def _start(self, script: Script, namespace: Namespace) -> "Run":
        if not script.source.is_notebook:
            namespace.setdefault("__file__", str(self._scratch.root / script.path))
        self.runs.append(run := Run(self, script, namespace))
        return run

    def _script_at(self, file: Path) -> Script:
        """Return a file as it is on disk now, since the student's code may have written it."""
        path = file.relative_to(self._scratch.root).as_posix()
        if self._scratch.is_as_handed_in(path) and (known := [s for s in self.work.scripts if s.path == path]):
            return known[0]
        written = parse(Texts([script_document(path, formats.decode(file.read_bytes()))]))
        if not written.files:
            raise ImportError(f"{path} is too large")
        return self.work.add(written.files[0])


class Run:
    """One file, running in one namespace."""

    def __init__(self, loader: Loader, script: Script, namespace: Namespace) -> None:
        self.script, self.namespace = script, namespace
        self.position, self.is_running = 0, False
        self.import_error: ImportError | None = None  # the first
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

    def own_names(self) -> Namespace:
        items = self.namespace.items()
        return {name: value for name, value in items if self._given.get(name, self) is not value and name[:2] != "__"}

    def advance(self, end: int | None = None) -> None:
        is_main, self.is_running = self.namespace.get("__name__") == "__main__", True
        for statement in self.script.statements[self.position : end]:
            self.position += 1
            if statement.as_main in (None, is_main):
                self._execute(statement)
        # Cells that were moved about may use a name before the line that sets it.
        for _ in range(2):
            failed, self._failed = self._failed, []
            for statement in (each for each in failed if each.binds - self.own_names().keys()):
                self._execute(statement)
        # `gradient = gradient(X, ...)` is scratch work, and no definition.
        self.namespace.update({name: self.function(name) for name in self._functions})
        self.is_running = False

    def _gifts(self) -> Namespace:
        """Return what the file may use without defining it. Every stub imports NumPy, so losing that costs nothing."""
        script, loader = self.script, self._loader
        shell = Shell(self.namespace, partial(loader.run_file, self), self._reset)
        gifts: Namespace = {"np": np, SHELL: shell} | (
            {"get_ipython": lambda: shell} if script.source.is_notebook else {}
        )
        gifts |= {name: nothing for name in ("display", "check", "plot") if name not in script.binders}
        for name in script.mentions.intersection(self._work.exercises):
            if name in loader.stand_ins and not loader.link(name):
                gifts[name] = loader.stand_ins[name](None)
            elif self._is_answered_elsewhere(name):
                gifts[name] = loader.link(name)
        return {name: value for name, value in gifts.items() if name in script.mentions}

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
