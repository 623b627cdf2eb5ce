"""The student's saved files. The grader's own code finds each answer in them, and runs what it needs."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ...answers import Answer, Slice, Work, remarks
from ...portable.checking.calling import Failure, quiet
from ...portable.checking.feedback import describe_failure
from ...portable.reading.model import Submission
from ...portable.reading.names import finality, is_code_name, is_litter
from ...sandbox.loader import Loader
from ...sandbox.protocol import Program
from ...sandbox.shortcuts import ShortcutWatch
from .library import Entry
from .public import check_function
from .report import Report
from .source import read_source
from .timing import time_limit


class Folder:
    """Reads the modules and notebooks that lie directly in `path`, once."""

    def __init__(self, path: Path, exercises: Mapping[str, Entry]) -> None:
        self._exercises = exercises
        self._reports: dict[str, Report] = {}
        self.notes: list[str] = []
        sources = []
        names = (file.name for file in path.iterdir() if file.is_file())
        for name in sorted((n for n in names if is_code_name(n) and not is_litter(n, folder=False)), key=finality):
            try:
                with quiet():
                    sources.append(read_source(path / name))
            except (OSError, ValueError, LookupError, TypeError) as error:
                self.notes.append(f"{name} cannot be read ({error}). Open it and save it again.")
        self._work = Work(Submission(sources), exercises)

    def check(self, name: str) -> Report:
        report, work = self._check_alone(name), self._work
        if (answer := work.answer(name)) is None or answer.broken:
            return report
        used = Slice(work, answer).helpers
        report = report.blaming(self._check_alone(helper) for helper in self._exercises if helper in used)
        return report.adding(*remarks.earlier_version(work, answer), *remarks.rival_attempts(work, name))

    def function(self, name: str) -> Any:
        """Return the student's function, as it is once its whole file has run."""
        if (answer := self._work.answer(name)) and not answer.broken:
            with quiet():
                function = _loader(Slice(self._work, answer, literally=True).program((), {})).answer()
            if callable(function):
                return function
        raise NameError(self.lack(name) or f"the definition of {name} fails. Check it first.")

    def lack(self, name: str) -> str | None:
        """Say what to do about a function that no file gives."""
        unit = self._exercises[name].unit
        if answer := self._work.answer(name):
            return remarks.why_unreadable(self._work, answer) if answer.broken else None
        if any(name in script.functions for script in self._work.scripts):
            return f"{name} is not written yet. Write it in {unit}.ipynb or {unit}.py, and save."
        return f"{name} is in no file of this folder. Paste your `def {name}` here, or put your {unit}.ipynb beside it."

    def locate(self, file: str, line: int) -> str:
        return self._work.locate(f"{file}:{line}")

    def _check_alone(self, name: str) -> Report:
        if name not in self._reports:
            self._reports[name] = self._judge(name)
        return self._reports[name]

    def _judge(self, name: str) -> Report:
        """As in the grader, an answer passes if either reading of its file does."""
        if (answer := self._work.answer(name)) is None:
            return self._missing(name)
        if answer.broken:
            return Report(name, "failed", remarks.why_unreadable(self._work, answer))
        reports = []
        for piece in Slice.readings(self._work, answer):
            reports.append(report := self._run(piece))
            if report.fine or report.stop:
                return report
        return reports[0]

    def _run(self, piece: Slice) -> Report:
        work, answer = self._work, piece.answer
        entry = self._exercises[answer.name]
        loader = _loader(program := piece.program(entry.banned, {}))
        with quiet(), ShortcutWatch(program.banned) as watch:
            with time_limit(entry.seconds) as limit:
                try:
                    function = loader.answer()
                except KeyboardInterrupt as error:
                    stop = limit.explain(Failure.of(error, self.locate))
                    return Report(entry.name, "failed", f"A line that it needs\n{describe_failure(stop)}", stop)
            failed_steps = {step: Failure(*failure) for step, *failure in loader.failures}
            if not callable(function):
                return self._without_function(answer, failed_steps)
            watch.calls.clear()  # scratch work is no part of the answer
            report = check_function(entry, function, watch.calls, self.locate)
        causes = remarks.why_failing(work, report.failure, failed_steps) if report.failure else []
        return report if report.fine else report.adding(*remarks.parameter_order(answer, entry.parameters), *causes)

    def _without_function(self, answer: Answer, failed_steps: Mapping[int, Failure]) -> Report:
        cause = remarks.why_not_loaded(self._work, answer, failed_steps)
        return Report(answer.name, "failed", cause) if cause else self._missing(answer.name)

    def _missing(self, name: str) -> Report:
        unit = self._exercises[name].unit
        advice = f"Write it in {unit}.ipynb or {unit}.py, and save."
        return Report(name, "missing", f"{remarks.why_missing(self._work, name)}\n{advice}")


def _loader(program: Program) -> Loader:
    def no_stand_ins(name: str, args: tuple[Any, ...]) -> Any:
        raise LookupError(f"a handout has no right {name}")

    return Loader(program, on_step=lambda step: None, call_helper=no_stand_ins)
