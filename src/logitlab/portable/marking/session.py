"""The marking side's handle on one of a student's processes."""

import hashlib
import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from tempfile import TemporaryDirectory
from typing import IO, Any, TypeVar

from ..checking.calling import CRASH, TIMEOUT, Failure, Outcome
from ..checking.plain import unpack
from ..running.protocol import LARGEST_REPLY, Calls, Step, dumps, receive, send
from .allowance import Allowance, MachineFault
from .pace import Pace

T = TypeVar("T")
Helper = Callable[[str, tuple[Any, ...], Allowance], Outcome]

LARGEST_REPLY_KEPT = 2**16
ENDED = Failure(CRASH, "ended the Python process, or crashed it")
TOO_LARGE = Failure(CRASH, f"returned more than the limit of {LARGEST_REPLY // 2**20} MB")
ENDLESS_FILE = Failure(TIMEOUT, "was not reached, since the rest of its file takes too long")


class Stopped(Exception):
    """The process has ended, or was ended for passing a limit."""

    def __init__(self, failure: Failure) -> None:
        self.failure = failure


class Session:
    def __init__(self, process: Any, requests: IO[bytes], replies: IO[bytes], folder: TemporaryDirectory[str]) -> None:
        self.process, self.scratch = process, folder.name
        self.warm: frozenset[str] | None = None  # the libraries that it started with, where that saves time
        self.copied = 0, 0
        self.pace = Pace(0)
        self.helper: Helper | None = None
        self.stand_ins: tuple[str, ...] = ()  # what it may ask the helper for
        self.alive = True
        self.lost_reply = False  # it ended in the middle of a request
        self.step: Step | None = None  # the top-level statement that is running
        self.step_seconds = 0.0
        self.shortcuts: tuple[str, ...] = ()
        self.transcript = hashlib.sha256()  # of the replies since it was last renewed
        self._requests, self._replies, self._folder = requests, replies, folder

    def has(self, libraries: Iterable[str]) -> bool:
        return self.warm is None or self.warm.issuperset(libraries)

    def call(self, calls: Calls, allowance: Allowance) -> list[Outcome]:
        """Call the loaded answer on each tuple of arguments. Only a stop cuts the list short."""

        def read(body: bytes) -> list[Outcome]:
            is_small = len(body) <= LARGEST_REPLY_KEPT
            self.shortcuts, outcomes = (_read_outcomes if is_small else _read_outcomes.__wrapped__)(body, calls.count)
            return list(outcomes)

        try:
            outcomes = self.ask(("call", calls.pickled), allowance, read)
        except Stopped as stop:
            return [Outcome(failure=stop.failure)]
        if exceeded := allowance.exceeded:
            last = outcomes[-1]
            where = last.failure.where if last.failure and exceeded.kind == TIMEOUT else ""
            outcomes[-1] = Outcome(failure=replace(exceeded, where=where), printed=last.printed)
        elif len(outcomes) < calls.count and not outcomes[-1].stops:
            outcomes[-1] = Outcome(failure=ENDED)
        if outcomes[-1].stops:
            self.close()
        return outcomes

    def ask(self, request: tuple[Any, ...], allowance: Allowance, read: Callable[[bytes], T]) -> T:
        failure = ENDED
        try:
            allowance.awaited = self
            send(self._requests, dumps(request))
            while True:
                kind, _, body = receive(self._replies, LARGEST_REPLY).partition(b" ")
                allowance.replies += 1
                if kind == b"done":
                    self.transcript.update(body)
                    return read(body)
                if kind == b"step":
                    send(self._requests, dumps(self._grant(json.loads(body), allowance)))
                elif kind == b"helper" and self.helper:
                    name, args = json.loads(body)
                    if name not in self.stand_ins:
                        break
                    outcome = self.helper(str(name), tuple(unpack(args)), allowance)
                    if outcome.stops:
                        break
                    allowance.awaited = self
                    send(self._requests, dumps(outcome))
                else:
                    failure = TOO_LARGE
                    break
        except Stopped as stop:
            failure = stop.failure
        except (OSError, EOFError, ValueError, TypeError, LookupError, ArithmeticError, AttributeError, RecursionError):
            pass  # the process is gone, or its reply is not what the protocol allows
        finally:
            allowance.awaited = None
            allowance.begin_step(None)
        self.lost_reply = True
        self.close()
        if allowance.fault:
            raise MachineFault(allowance.fault)
        failure = allowance.exceeded or failure
        if self.step and failure is not ENDLESS_FILE:
            self.pace.dropped[self.step.key] = failure
        raise Stopped(failure)

    def close(self) -> None:
        if self.alive:
            self.alive = False
            self.pace.used_before += self.step_seconds
            with suppress(Exception):  # it may have ended already
                self.process.kill()
            for pipe in (self._requests, self._replies):
                with suppress(OSError):
                    pipe.close()
            with suppress(RecursionError):
                self._folder.cleanup()

    def _grant(self, step: list[str] | None, allowance: Allowance) -> float | Failure | None:
        if self.pace.is_hopeless(self.step_seconds):
            raise Stopped(ENDLESS_FILE)
        last, self.step = self.step, Step(*map(str, step)) if step else None  # type: ignore[arg-type]
        grant = self.pace.grant(self.step, self.step_seconds) if self.step else None
        if allowance.begin_step(grant if isinstance(grant, float) else None) and last:
            self.pace.slow.add(last.key)
        return grant


@lru_cache(maxsize=256)  # students who write the same formula get the very same bytes
def _read_outcomes(reply: bytes, most: int) -> tuple[tuple[str, ...], tuple[Outcome, ...]]:
    body = json.loads(reply)
    if not 0 < len(body["outcomes"]) <= most:
        raise ValueError("a forged reply")
    return tuple(map(str, body["shortcuts"][:8])), tuple(map(Outcome.from_json, body["outcomes"]))
