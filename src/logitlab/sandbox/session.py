"""The grader's handle on one sandboxed process."""

import hashlib
import json
import pickle
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from tempfile import TemporaryDirectory
from typing import IO, Any, Literal, TypeVar

import psutil

from logitlab.portable.checking.calling import CRASH, TIMEOUT, Failure, Outcome
from logitlab.portable.checking.plain import unpack
from logitlab.sandbox.proof import Targets
from logitlab.sandbox.protocol import LARGEST_REPLY, Calls, Program, receive, send
from logitlab.sandbox.watchdog import Allowance

T = TypeVar("T")
Helper = Callable[[str, tuple[Any, ...], Allowance], Outcome]

LARGEST_REPLY_KEPT = 2**16
ENDED = Failure(CRASH, "ended the Python process, or crashed it")
TOO_LARGE = Failure(CRASH, f"returned more than the limit of {LARGEST_REPLY // 2**20} MB")


class Stopped(Exception):
    """The process has ended, or was ended for passing a limit."""

    def __init__(self, failure: Failure) -> None:
        self.failure = failure


@dataclass(frozen=True)
class Loaded:
    callable: bool
    failures: dict[int, Failure]  # by step


class Session:
    def __init__(self, pid: int, requests: IO[bytes], replies: IO[bytes], folder: TemporaryDirectory[str]) -> None:
        self.process = psutil.Process(pid)
        self.scratch = folder.name
        self.alive = True
        self.lost_reply = False  # it ended in the middle of a request
        self.step: int | None = None  # the last top-level statement that was started
        self.shortcuts: tuple[str, ...] = ()
        self.transcript = hashlib.sha256()  # of the replies since the last load
        self._requests, self._replies, self._folder = requests, replies, folder

    def start_error(self) -> str | None:
        """Wait until the process is ready, and return why it could not be confined, if so."""
        error: str | None = json.loads(receive(self._replies).removeprefix(b"done "))
        return error

    def breaches(self, targets: Targets, allowance: Allowance) -> list[str]:
        return list(self._ask(("breaches", targets), allowance, json.loads))

    def load(self, program: Program, allowance: Allowance, helper: Helper | None = None) -> Loaded | None:
        """Return None if an earlier answer has left the process unfit for this one."""
        self.step, self.shortcuts, self.transcript = None, (), hashlib.sha256()
        return self._ask(("load", program), allowance, _read_loaded, helper)

    def call(self, calls: Calls, allowance: Allowance, helper: Helper | None = None) -> list[Outcome]:
        """Call the loaded answer on each tuple of arguments. Only a stop cuts the list short."""

        def read(body: bytes) -> list[Outcome]:
            is_small = len(body) <= LARGEST_REPLY_KEPT
            self.shortcuts, outcomes = (_read_outcomes if is_small else _read_outcomes.__wrapped__)(body, calls.count)
            return list(outcomes)

        try:
            outcomes = self._ask(("call", calls.pickled), allowance, read, helper)
        except Stopped as stop:
            return [Outcome(failure=stop.failure)]
        if exceeded := allowance.exceeded:
            where = outcomes[-1].failure.where if outcomes[-1].failure and exceeded.kind == TIMEOUT else ""
            outcomes[-1] = Outcome(failure=replace(exceeded, where=where))
        elif len(outcomes) < calls.count and not outcomes[-1].stops:
            outcomes[-1] = Outcome(failure=ENDED)
        if outcomes[-1].stops:
            self.close()
        return outcomes

    def cannot_rule_out(self, question: Literal["patched", "drew_lots"], allowance: Allowance) -> bool:
        try:
            return bool(self._ask((question,), allowance, json.loads))
        except Stopped:
            return True

    def close(self) -> None:
        if self.alive:
            self.alive = False
            with suppress(psutil.Error):
                self.process.kill()
            for pipe in (self._requests, self._replies):
                with suppress(OSError):
                    pipe.close()
            with suppress(RecursionError):
                self._folder.cleanup()

    def _ask(self, request: Any, allowance: Allowance, read: Callable[[bytes], T], helper: Helper | None = None) -> T:
        failure = ENDED
        try:
            allowance.awaited = self
            send(self._requests, pickle.dumps(request))
            while True:
                kind, _, body = receive(self._replies, LARGEST_REPLY).partition(b" ")
                allowance.replies += 1
                if kind == b"done":
                    self.transcript.update(body)
                    return read(body)
                if kind == b"step":
                    self.step = int(body)
                elif kind == b"helper" and helper:
                    name, args = json.loads(body)
                    outcome = helper(str(name), tuple(unpack(args)), allowance)
                    if outcome.stops:
                        break
                    allowance.awaited = self
                    send(self._requests, pickle.dumps(outcome))
                else:
                    failure = TOO_LARGE
                    break
        except (OSError, EOFError, ValueError, TypeError, LookupError, ArithmeticError, RecursionError):
            pass  # the process is gone, or its reply is not what the protocol allows
        finally:
            allowance.awaited = None
        self.lost_reply = True
        self.close()
        raise Stopped(allowance.exceeded or failure)


def _read_loaded(reply: bytes) -> Loaded | None:
    if (body := json.loads(reply)) is None:
        return None
    failures = {int(step): Failure.from_json(failure) for step, *failure in body["failures"]}
    return Loaded(bool(body["callable"]), failures)


@lru_cache(maxsize=256)  # students who write the same formula get the very same bytes
def _read_outcomes(reply: bytes, most: int) -> tuple[tuple[str, ...], tuple[Outcome, ...]]:
    body = json.loads(reply)
    if not 0 < len(body["outcomes"]) <= most:
        raise ValueError("a forged reply")
    return tuple(map(str, body["shortcuts"][:8])), tuple(map(Outcome.from_json, body["outcomes"]))
