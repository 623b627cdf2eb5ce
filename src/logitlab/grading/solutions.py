"""The course's solutions, to stand in for a student's wrong helpers.

They run in a sandboxed process of their own. So they never enter the student's process, the student's arguments never
run in the grader's, and their time counts against the student's limit.
"""

from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import cached_property
from pathlib import Path
from typing import Any

from logitlab.assignments import Assignment
from logitlab.errors import KitFault
from logitlab.intake import decode, fetch, single_entry
from logitlab.portable.answers.outline import Found
from logitlab.portable.answers.uses import View
from logitlab.portable.answers.work import Work
from logitlab.portable.checking.calling import Outcome
from logitlab.portable.marking.allowance import Allowance
from logitlab.portable.marking.runner import Runner
from logitlab.portable.marking.session import Session, Stopped
from logitlab.portable.reading.parsing import parse
from logitlab.portable.running.protocol import Brief, Calls, Reading
from logitlab.sandbox.host import Sandbox


def read_work(assignment: Assignment, path: Path) -> Work:
    """Parse the course's own code, or one's own, in this process."""
    return Work(parse(decode(fetch(single_entry(path)))), assignment.signatures)


class RightHelpers(ExitStack):
    """Close it after each student. `sandbox` gives one in the kit's own environment."""

    def __init__(self, assignment: Assignment, sandbox: Callable[[], Sandbox]) -> None:
        super().__init__()
        self._assignment, self._sandbox = assignment, sandbox
        self._found: dict[str, Found] = {}
        self._sessions: dict[str, Session] = {}

    def call(self, name: str, args: tuple[Any, ...], allowance: Allowance) -> Outcome:
        if not (name in self._sessions and self._sessions[name].alive):
            allowance.awaited = None  # the student's clock stands still meanwhile
            self._sessions[name] = self._start(name)
        return self._sessions[name].call(Calls.of([args]), allowance)[0]

    @cached_property
    def _brief(self) -> Brief:
        folder = self._assignment.course.root / "solutions"
        return Brief(decode(fetch(single_entry(folder))), self._assignment.signatures)

    def _start(self, name: str) -> Session:
        limits = self._assignment.limits
        runner = self.enter_context(closing(Runner(self._sandbox(), self._brief, limits)))
        if name not in self._found:
            self._found[name] = runner.outline([name]).answers[name]
        if self._found[name].state != "written":
            raise KitFault(f"the course has no solution for {name}")
        found = self._found[name]
        try:
            with runner.load(Reading(name, View(found.views[-1].file, None)), found, limits, ()) as loaded:
                if loaded.problem:
                    raise KitFault(f"the solution for {name} cannot be loaded: {loaded.problem[1]}")
                return loaded.session
        except Stopped as stop:
            raise KitFault(f"the solution for {name} {stop.failure.summary}") from stop
