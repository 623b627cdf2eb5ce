"""Right helpers, to stand in for a student's wrong ones.

The solutions run in a sandboxed process of their own. So they never enter the student's process, the student's
arguments never run in the grader's, and their time counts against the student's limit.
"""

from collections.abc import Collection
from functools import cached_property
from typing import Any

from logitlab.answers import Slice, Work
from logitlab.course import Assignment
from logitlab.errors import KitFault
from logitlab.grading.running import libraries_for
from logitlab.intake import read_submission, single_entry
from logitlab.portable.checking.calling import Outcome
from logitlab.sandbox.host import Sandbox
from logitlab.sandbox.protocol import Calls, Limits
from logitlab.sandbox.session import Helper, Session, Stopped
from logitlab.sandbox.watchdog import Allowance


class Reference:
    def __init__(self, assignment: Assignment, sandbox: Sandbox) -> None:
        self._assignment, self._sandbox = assignment, sandbox
        self._sessions: dict[str, Session] = {}

    def standing_in_for(self, names: Collection[str]) -> Helper:
        def stand_in(name: str, args: tuple[Any, ...], allowance: Allowance) -> Outcome:
            if name not in names:
                raise ValueError("a forged request")
            if name not in self._sessions:
                self._sessions[name] = self._start(name, allowance)
            return self._sessions[name].call(Calls.of([args]), allowance)[0]

        return stand_in

    def close(self) -> None:
        while self._sessions:
            self._sessions.popitem()[1].close()

    @cached_property
    def _solutions(self) -> Work:
        folder = self._assignment.course.root / "solutions"
        return Work(read_submission(single_entry(folder)), self._assignment.catalogue)

    def _start(self, name: str, allowance: Allowance) -> Session:
        if not (answer := self._solutions.answer(name)):
            raise KitFault(f"the course has no solution for {name}")
        piece = Slice(self._solutions, answer)
        allowance.awaited = None  # the student's clock stands still meanwhile
        session = self._sandbox.start(allowance.limits.memory_mb, libraries_for(piece))
        try:
            session.load(piece.program((), {}), Allowance(Limits()))
        except Stopped as stop:
            raise KitFault(f"the solution for {name} {stop.failure.summary}") from stop
        return session
