"""Keep a student's processes, and load each reading of an answer in one that suits it."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Protocol

from ..answers.outline import Found, Outline
from ..checking.calling import CRASH, OUT_OF_MEMORY, Failure, Outcome
from ..checking.verdict import Status
from ..feedback import Remark
from ..feedback.record import LONGEST_REMARK
from ..running.protocol import Brief, Calls, Limits, Reading
from ..running.scratch import Scratch
from ..text import printable
from .allowance import Allowance, MachineFault, Watchdog
from .pace import Pace
from .session import ENDLESS_FILE, Helper, Session, Stopped

READING = Limits(seconds=120)  # for parsing, which the limits on a submission's size keep far below it
MOST_NOTES = 8


class Processes(Protocol):
    watchdog: Watchdog

    def start(self, memory_mb: int, warm: Sequence[str] | None) -> Session:
        """Start one with just these libraries imported or, given None, with any."""


@dataclass(frozen=True)
class Batches:
    """An exercise's calls, for one request and for one a check."""

    together: Calls
    by_check: list[Calls]

    @staticmethod
    def of(checks: Sequence[Sequence[tuple[Any, ...]]]) -> "Batches":
        return Batches(Calls.of([args for check in checks for args in check]), list(map(Calls.of, checks)))


@dataclass
class Loaded:
    """One reading of an answer, ready to be called."""

    session: Session
    allowance: Allowance
    found: Found
    is_last_try: bool
    problem: tuple[Status, list[Remark]] | None  # why there is no function
    remarks: list[Remark]  # on which definition this is
    notes: list[str]  # on the statements that were skipped
    skipped: list[Failure]  # those that the answer may need
    needs: list[str]  # the requirements for want of which they were
    outcomes: list[list[Outcome]] = field(default_factory=list)  # by check

    @property
    def failures(self) -> list[Failure]:
        return [outcome.failure for of_check in self.outcomes for outcome in of_check if outcome.failure]

    @property
    def has_crashed(self) -> bool:
        return self.session.lost_reply or any(failure.kind in (CRASH, OUT_OF_MEMORY) for failure in self.failures)

    def call(self, calls: Calls) -> list[Outcome]:
        """Return the outcomes, which end early, or are none, once the process has been stopped."""
        return self.session.call(calls, self.allowance) if self.session.alive else []

    def call_checks(self, batches: Batches) -> list[list[Outcome]]:
        """One request is quickest. With no second try to come, a crash must spare the earlier checks."""
        if self.is_last_try:
            self.outcomes = [self.call(calls) for calls in batches.by_check]
        else:
            outcomes = iter(self.call(batches.together))
            self.outcomes = [list(islice(outcomes, calls.count)) for calls in batches.by_check]
        return self.outcomes

    def ask(self, *request: Any) -> Any:
        """Return None if the process cannot answer."""
        with suppress(Stopped):
            return self.session.ask(request, self.allowance, json.loads) if self.session.alive else None
        return None

    def silent_needs(self) -> list[str]:
        reply = self.ask("lacking")
        return list(map(str, reply)) if isinstance(reply, list) else []

    def explanations(self) -> list[Remark]:
        reply = self.ask("explain", next(iter(self.failures), None))
        with suppress(TypeError, LookupError):  # there is no reply, or it is forged
            return _remarks(reply)
        return []


class Runner:
    """Each file runs once for all its answers, and again only after a stop, or a change that an answer made."""

    def __init__(self, processes: Processes, brief: Brief, limits: Limits, helper: Helper | None = None) -> None:
        """`limits` are those of a top-level statement."""
        self._processes, self._brief, self._limits, self._helper = processes, brief, limits, helper
        self._pace = Pace(limits.seconds)
        self._copied = Scratch.most_room_for(brief.texts)
        self._endless: set[int] = set()  # files
        self._unused: Session | None = None
        self._in_use: dict[tuple[bool, bool], tuple[object, Session]] = {}  # by the kind of reading, with its use

    def outline(self, names: Sequence[str]) -> Outline:
        self._unused = session = self._start(self._limits.memory_mb, None)
        return Outline.from_json(self._ask_ahead(session, "outline", names))

    @contextmanager
    def load(
        self, reading: Reading, found: Found, limits: Limits, banned: Sequence[str], is_last_try: bool = False
    ) -> Iterator[Loaded]:
        """A statement that has to be ended by force is left out, and the file runs again."""
        while reading.view.file not in self._endless:
            session, is_new = self._session(reading, found, limits.memory_mb)
            with self._processes.watchdog.allow(limits) as allowance:
                try:
                    reply = session.ask(("load", reading, banned), allowance, _read_loaded)
                except Stopped as stop:
                    self._endless.update([reading.view.file] if stop.failure is ENDLESS_FILE else [])
                    if is_new and not session.step:
                        raise
                    continue
                if reply:
                    session.shortcuts, session.transcript = (), hashlib.sha256()
                    allowance.renew()
                    yield Loaded(session, allowance, found, is_last_try, **reply)
                    return
            session.close()
            if is_new:
                raise Stopped(Failure(CRASH, "left its process unusable"))
        raise Stopped(ENDLESS_FILE)

    def close(self) -> None:
        for session in filter(None, [self._unused, *(session for _, session in self._in_use.values())]):
            session.close()

    def _session(self, reading: Reading, found: Found, memory_mb: int) -> tuple[Session, bool]:
        kind, use = (
            (reading.view.end is None, bool(reading.stand_ins)),
            (reading.view.file, reading.stand_ins, memory_mb),
        )
        last_use, session = self._in_use.get(kind, (None, None))
        is_new = last_use != use or not (session and session.alive and session.has(found.libraries))
        if is_new:
            unused, self._unused = self._unused, None
            fits = unused and unused.warm in (None, set(found.libraries)) and memory_mb == self._limits.memory_mb
            for spent in filter(None, [session, None if fits else unused]):
                spent.close()
            session = unused if fits else self._start(memory_mb, found.libraries)
        assert session
        self._in_use[kind], session.stand_ins = (use, session), reading.stand_ins
        return session, is_new

    def _start(self, memory_mb: int, libraries: Sequence[str] | None) -> Session:
        session = self._processes.start(memory_mb, libraries)
        session.pace, session.helper, session.copied = self._pace, self._helper, self._copied
        if fault := self._ask_ahead(session, "read", self._brief):
            session.close()
            raise MachineFault(fault)
        return session

    def _ask_ahead(self, session: Session, *request: Any) -> Any:
        """No code of the student's has run, so the reply can be trusted, and a stop is not their fault."""
        with self._processes.watchdog.allow(READING) as allowance:
            try:
                return session.ask(request, allowance, json.loads)
            except Stopped as stop:
                raise MachineFault(f"reading the submission {stop.failure.summary}") from stop


def _read_loaded(reply: bytes) -> dict[str, Any] | None:
    if (body := json.loads(reply)) is None:
        return None
    problem: tuple[Status, list[Remark]] | None = None
    if body["problem"]:
        problem = "missing" if body["problem"][0] == "missing" else "error", _remarks(body["problem"][1])
    notes = [printable(str(note), LONGEST_REMARK) for note in body["notes"][:MOST_NOTES]]
    if (more := len(body["notes"]) - MOST_NOTES) > 0:
        notes.append(f"{more} more statements were skipped")
    return {
        "problem": problem,
        "remarks": _remarks(body["remarks"]),
        "notes": notes,
        "skipped": list(map(Failure.from_json, body["skipped"][:MOST_NOTES])),
        "needs": list(map(str, body["needs"])),
    }


def _remarks(data: Any) -> list[Remark]:
    return list(map(Remark.from_json, data[:MOST_NOTES]))
