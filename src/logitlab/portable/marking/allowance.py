"""Enforce one exercise's limits from outside the student's process."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Protocol

from ..checking.calling import TIMEOUT, Failure
from ..running.protocol import Limits

TICK = 0.05
GRACE_TICKS = 10  # between the first interrupt, which finds the student's line, and the kill


class MachineFault(Exception):
    """The machine let an answer down, so no mark may be given."""


class Watched(Protocol):
    process: Any  # has `kill` and `send_signal`
    scratch: str
    copied: tuple[int, int]  # the files and bytes of the submission that lie there
    step_seconds: float  # that its top-level statements have used


class Allowance:
    """Counts time by the clock. A top-level statement has its own, and is interrupted without ending the exercise."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.exceeded: Failure | None = None
        self.fault: str | None = None  # of the machine
        self.awaited: Watched | None = None  # the process whose reply is being waited for
        self.replies = 0
        self._lock = threading.Lock()
        self._step: float | None = None  # the seconds that the running statement has left
        self._granted = 0.0
        self.renew()

    def renew(self) -> None:
        """Start the exercise's clock again."""
        self._used, self._ticks_over = 0.0, 0

    def begin_step(self, seconds: float | None) -> bool:
        """Time a statement or, given None, the exercise again. Return whether the last statement ran out of time."""
        with self._lock:
            overran = self._step is not None and self._step < 0
            self._step, self._granted, self._ticks_over = (
                seconds,
                seconds or 0.0,
                self._ticks_over if self.exceeded else 0,
            )
        return overran

    def tick(self) -> None:
        with self._lock, suppress(Exception):  # the process may end at any moment
            if guest := self.awaited:
                self._charge(guest, self.spent(guest))
                self._enforce(guest)

    def spent(self, guest: Watched) -> float:
        """Return the seconds that the process has used since the last tick."""
        return TICK

    def _charge(self, guest: Watched, seconds: float) -> None:
        if self._step is not None:
            self._step -= seconds
            guest.step_seconds += seconds
        elif (used := self._used + seconds) > self.limits.seconds:
            self.exceeded = self.exceeded or _timeout(self.limits.seconds)
        else:
            self._used = used

    def _enforce(self, guest: Watched) -> None:
        if not self.exceeded and (self._step is None or self._step >= 0):
            return
        self._ticks_over += 1
        if self.exceeded and self.exceeded.kind != TIMEOUT or self._ticks_over > GRACE_TICKS or os.name != "posix":
            self.exceeded = self.exceeded or _timeout(self._granted)
            guest.process.kill()
        else:
            guest.process.send_signal(signal.SIGINT)


def _timeout(seconds: float) -> Failure:
    return Failure(TIMEOUT, f"was still running at the limit of {seconds:g} s")


class Watchdog:
    def __init__(self, kind: Callable[[Limits], Allowance] = Allowance) -> None:
        self.allowance: Allowance | None = None
        self._kind, self._closed = kind, False
        threading.Thread(target=self._run, daemon=True).start()

    @contextmanager
    def allow(self, limits: Limits) -> Iterator[Allowance]:
        outer, self.allowance = self.allowance, self._kind(limits)
        try:
            yield self.allowance
        finally:
            self.allowance = outer

    def close(self) -> None:
        self._closed = True

    def _run(self) -> None:
        while not self._closed:
            time.sleep(TICK)
            if allowance := self.allowance:
                allowance.tick()
