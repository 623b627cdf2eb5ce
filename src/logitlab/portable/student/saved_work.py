"""Check the student's saved files as the grader does, but unconfined, and on the public cases."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack, closing
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from .. import versions
from ..checking.calling import TIMEOUT, Failure
from ..checking.scheme import Scheme
from ..checking.verdict import Verdict
from ..feedback import Feedback, Remark
from ..marking.allowance import MachineFault, Watchdog
from ..marking.marker import Marker
from ..marking.runner import Batches, Loaded, Runner
from ..marking.session import Session
from ..reading.decoding import decode_upload
from ..reading.fetching import Walk
from ..reading.limits import TooLarge
from ..reading.model import Texts
from ..reading.tree import Node, as_submission, disk_node
from ..running.protocol import LAUNCHER, VARIABLES, Brief, Limits
from .library import ROOT, Library
from .notices import Notice, blaming
from .public import NO_CASES, calls_of, notice_of, verdict_of
from .timing import BY_THE_USER

STOP = Failure(TIMEOUT, BY_THE_USER)


def read_texts(node: Node) -> Texts:
    try:
        (walk := Walk()).visit(node)
        return decode_upload(walk.read())
    except TooLarge as refusal:
        return Texts([], notes=[refusal.note])


class Interrupted(Exception):
    """The user pressed Ctrl-C. The argument, if any, is the notice on where the code had got to."""


class SavedWork(ExitStack):
    """Reads the folder once. It is both the `Processes` of its runner and the `Cases` of its marker."""

    def __init__(self, path: Path, library: Library) -> None:
        super().__init__()
        self._library, self._interrupted = library, False
        self._schemes, self._check_alone = cache(lambda name: library.exercises[name].scheme()), cache(self._mark)
        self._noticed: dict[str, dict[str, str]] = {}
        self.watchdog = self.enter_context(closing(Watchdog()))
        self.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, self._interrupt))
        banned = tuple(
            {name for exercise in library.exercises.values() if exercise.has_cases for name in exercise.banned}
        )
        brief = Brief(read_texts(as_submission(disk_node(path))), library.signatures, banned, public=True)
        self._children = self.enter_context(ExitStack())
        runner = self.enter_context(closing(Runner(self, brief, Limits(library.statement_seconds))))
        self._outline = runner.outline(list(library.exercises))
        self._marker = Marker(runner, self._outline, self, has_stand_ins=False)

    @property
    def notes(self) -> list[str]:
        return self._marker.notes

    def check(self, name: str) -> Notice:
        found = self._outline.answers[name]
        try:
            notice = blaming(name, found.helpers, self._check_alone)
        except (Interrupted, MachineFault) as error:
            if not self._interrupted:
                return Notice.saying(name, "failed", f"It could not be checked: {error}.")
            return next(
                (each for each in error.args if isinstance(each, Notice)),
                Notice(name, "failed", Feedback.saying(STOP.message), STOP),
            )
        requirements = versions.used_by(found.code, found.imports) | self._noticed.get(name, {})
        return notice.warning(self._library.warnings(requirements)) if notice.fine else notice

    def start(self, memory_mb: int, warm: Sequence[str] | None) -> Session:
        if self._interrupted:
            raise Interrupted
        folder, package = TemporaryDirectory(ignore_cleanup_errors=True), str(Path(__file__).parents[1])
        pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        command = [sys.executable, "-c", LAUNCHER, package, f"{ROOT}.running.guest"]
        process = subprocess.Popen(command, cwd=folder.name, env=os.environ | VARIABLES, **pipes)
        self._children.callback(process.wait)
        assert process.stdin and process.stdout
        return Session(process, process.stdin, process.stdout, folder)

    def scheme(self, name: str) -> Scheme:
        return self._schemes(name)

    def judge(self, name: str, loaded: Loaded) -> Verdict:
        scheme = self.scheme(name)
        verdict = verdict_of(scheme, loaded.call_checks(Batches.of(calls_of(scheme))), loaded.session.shortcuts)
        if self._interrupted:
            raise Interrupted(Notice(name, "failed", verdict.feedback, STOP))
        self._noticed[name] = loaded.ask("noticed") or {}
        return verdict

    def _mark(self, name: str) -> Notice:
        exercise, found = self._library.exercises[name], self._outline.answers[name]
        if found.state == "missing":
            advice = f"Write it in {exercise.unit}.ipynb or {exercise.unit}.py, and save."
            return Notice(name, "missing", Feedback(causes=(*found.doubts, Remark(advice))))
        if found.state == "broken":
            return Notice(name, "failed", Feedback(causes=tuple(found.doubts)))
        if not exercise.has_cases or not calls_of(self.scheme(name)):
            return Notice.saying(name, "unchecked", NO_CASES)
        marked = self._marker.mark(name, Limits(exercise.seconds), exercise.banned)
        return notice_of(self.scheme(name), marked.verdict, marked.failures)

    def _interrupt(self, *_: object) -> None:
        self._interrupted = True
        if allowance := self.watchdog.allowance:
            allowance.exceeded = STOP
