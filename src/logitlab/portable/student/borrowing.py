"""For a running notebook: the student's other answers, from the files saved beside it."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ..answers import remarks
from ..answers.statements import Statement
from ..answers.uses import Uses
from ..answers.work import Work
from ..checking.calling import Failure, quiet
from ..feedback import Feedback, as_text
from ..marking.pace import Pace
from ..reading.parsing import parse
from ..reading.tree import DiskFile, PackedFolder, disk_node
from ..running.loader import Loader
from ..running.protocol import Step
from ..running.run import Run
from ..running.scratch import Scratch
from .library import Library
from .public import check_here
from .saved_work import read_texts
from .timing import time_limit


class Saved:
    """The files directly in a folder: below it may lie a whole drive. `stamp` changes whenever one of them does."""

    def __init__(self, folder: Path, library: Library) -> None:
        self.stamp, self._folder, self._library = stamp_of(folder), folder, library
        self._functions: dict[str, Callable[..., Any]] = {}
        self._runs: dict[tuple[int, int | None], Run] = {}
        self._copies: list[TemporaryDirectory[str]] = []  # each is removed with this object

    @cached_property
    def work(self) -> Work:
        files = tuple(
            node for path in self._folder.iterdir() if isinstance(node := disk_node(path, self._folder), DiskFile)
        )
        self._texts = read_texts(PackedFolder("", files))
        return Work(parse(self._texts), self._library.signatures)

    def lack(self, name: str) -> Feedback | None:
        """Say what to do about a function that no file gives."""
        unit = self._library.exercises[name].unit
        if answer := self.work.answers.get(name):
            return Feedback(causes=(remarks.why_unreadable(self.work, answer),)) if answer.broken else None
        if any(name in script.functions for script in self.work.scripts):
            return Feedback.saying(f"{name} is not written yet. Write it in {unit}.ipynb or {unit}.py, and save.")
        advice = f"Paste your `def {name}` here, or put your {unit}.ipynb beside it."
        return Feedback.saying(f"{name} is in no file of this folder. {advice}")

    def file_of(self, name: str) -> str:
        return self.work.scripts[self.work.answers[name].home].path

    def function(self, name: str) -> Callable[..., Any]:
        """As in the grader, work further down its file does not break an answer that was right in its own cell."""
        if name not in self._functions:
            if lack := self.lack(name):
                raise NameError(as_text(lack))
            views = Uses(self.work, self.work.answers[name]).views
            functions = (self.run(view.file, view.end).lent(name) for view in views)
            right = next((function for function in functions if self._passes(name, function)), None)
            if not (function := right or self.run(views[0].file).lent(name)):
                raise NameError(f"the definition of {name} in {self.file_of(name)} fails. Check it there first.")
            self._functions[name] = function
        return self._functions[name]

    def run(self, file: int, end: int | None = None) -> Run:
        """Run a file in a scratch copy, and leave this process as it was."""
        if (file, end) not in self._runs:
            self._copies.append(copy := TemporaryDirectory(ignore_cleanup_errors=True))
            with quiet(), _undisturbed(self._folder):
                work, timer = self.work, _Timer(self._library.statement_seconds)
                with Loader(work, Scratch(self._texts, Path(copy.name, "submission")), timer, {}) as loader:
                    run = loader.run(file, end)
                    loader.run_links()
            self._runs[file, end] = run
        return self._runs[file, end]

    def _passes(self, name: str, function: Any) -> bool:
        exercise = self._library.exercises[name]
        with quiet():
            return callable(function) and (
                not exercise.has_cases or check_here(exercise, function, (), self.work.locate).fine
            )


def stamp_of(folder: Path) -> object:
    with suppress(OSError), os.scandir(folder) as entries:
        return folder, {(each.name, each.stat().st_mtime_ns, each.stat().st_size) for each in entries if each.is_file()}
    return folder


class _Timer:
    """Paces the statements by the clock, and lets the stop button through."""

    def __init__(self, seconds: float) -> None:
        self._pace, self._used = Pace(seconds), 0.0

    @contextmanager
    def __call__(self, statement: Statement) -> Iterator[float | Failure]:
        grant = self._pace.grant(Step.of(statement, is_needed=False), self._used)
        if isinstance(grant, Failure):
            yield grant
            return
        with time_limit(grant) as limit:
            yield grant
        self._used += grant * limit.expired
        if limit.was_stopped:
            raise KeyboardInterrupt


@contextmanager
def unseen() -> Iterator[None]:
    """Keep the figures and displays of code that is being checked out of the notebook."""

    def figures() -> set[int]:
        return set(pyplot.get_fignums()) if (pyplot := sys.modules.get("matplotlib.pyplot")) else set()

    before, capture = figures(), sys.modules.get("IPython.utils.capture")
    try:
        with capture.capture_output(stdout=False, stderr=False) if capture else nullcontext():
            yield
    finally:
        for number in figures() - before:
            sys.modules["matplotlib.pyplot"].close(number)


@contextmanager
def _undisturbed(folder: Path) -> Iterator[None]:
    """Another file's scratch work must not move this notebook's random numbers."""
    with ExitStack() as undo, unseen():
        undo.callback(np.random.set_state, np.random.get_state())
        undo.callback(vars(sys).update, path=sys.path)
        sys.path = [*sys.path, str(folder)]  # for the student's packages
        yield
