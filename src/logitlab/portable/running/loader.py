"""Run a student's file as Python does: top to bottom, in a scratch copy of their folder."""

import ast
import os
import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

import numpy as np

from ..answers.script import Script
from ..answers.statements import ASSIGNMENTS, FUNCTIONS, IMPORTS
from ..answers.work import Strength, Work
from ..reading import formats
from ..reading.decoding import script as script_document
from ..reading.model import Texts
from ..reading.names import module_name
from ..reading.parsing import parse
from .causes import Causes
from .importing import Importer
from .links import Link
from .run import Function, Namespace, Run, StandIns, Timer
from .scratch import Scratch

SETTERS = (*ASSIGNMENTS, *FUNCTIONS, *IMPORTS, ast.ClassDef, ast.Return)


class Loader(ExitStack):
    """What the entry file sets up, such as the working folder, lasts until this is closed."""

    def __init__(self, work: Work, scratch: Scratch, timer: Timer, stand_ins: StandIns) -> None:
        super().__init__()
        self.work, self.timer, self.stand_ins = work, timer, stand_ins
        self.causes = Causes(work)
        self.runs: list[Run] = []
        self._scratch = scratch
        self._mains: dict[int, Run] = {}  # by file
        self._importers: list[Importer] = []

    def run(self, file: int, end: int | None = None) -> Run:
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

    def run_file(self, caller: Run, name: str, arguments: list[str], options: list[str]) -> None:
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

    def _linked(self, name: str) -> Function:
        file = self.work.answers[name].home
        if file not in self._mains:
            with self._as_main(self.work.scripts[file]):
                self._mains[file].advance()
        if not (function := self._mains[file].lent(name)):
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
            run = self._mains[script.number] = self._start(script, vars(main))
            yield
            run.set_up.fix()

    def _package(self, folder: Path) -> str:
        is_inner = folder != self._scratch.root and (folder.parent / "__init__.py").is_file()
        return f"{self._package(folder.parent)}.{folder.name}" if is_inner else folder.name

    def _import(self, script: Script, namespace: Namespace) -> None:
        run = self._start(script, namespace)
        run.advance()
        for name, signature in self.work.exercises.items():  # `odds.sigmoid`, which was answered in odds.ipynb
            if signature.unit == script.source.module and name not in namespace and (link := self.link(name)):
                namespace[name] = link
        if run.import_error and self._has_fallback():
            raise run.import_error

    def _has_fallback(self) -> bool:
        """Say whether the import in hand stands in a `try` whose handler defines something in its place."""
        places = {(frame.f_code.co_filename, line) for frame, line in traceback.walk_stack(sys._getframe())}
        return any(
            (statement.filename, line) in places
            for run in self.runs
            for statement in run.script.statements
            for node in ast.walk(statement.node)
            if isinstance(node, ast.Try) and any(isinstance(part, SETTERS) for h in node.handlers for part in h.body)
            for line in range(node.lineno, node.handlers[0].lineno)
        )

    def _start(self, script: Script, namespace: Namespace) -> Run:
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
