"""Enforce one exercise's limits from outside the student's process."""

import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Protocol

import psutil

from logitlab.portable.checking.calling import CRASH, OUT_OF_MEMORY, TIMEOUT, Failure
from logitlab.sandbox.protocol import Limits

TICK = 0.05
GRACE_TICKS = 10  # between the interrupt, which finds the student's line, and the kill
WALL_FACTOR = 60  # the backstop where a sleeping process cannot be told from a starved one
MOST_THREADS = 64
MOST_SCRATCH_FILES = 2_000
MOST_SCRATCH_BYTES = 256 * 2**20


class Watched(Protocol):
    process: psutil.Process
    scratch: str


@dataclass
class _Usage:
    cpu_at_start: float
    memory_at_start: int
    cpu: float = 0.0


class Allowance:
    """The time that an answer uses is its CPU time plus the time it sleeps.

    Time spent waiting for a busy processor is neither, so the machine's load changes no mark.
    """

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.exceeded: Failure | None = None
        self.awaited: Watched | None = None  # the process whose reply the grader is waiting for
        self.replies = 0
        self.renew()

    def renew(self) -> None:
        """Start the clock again."""
        self._usage: dict[Watched, _Usage] = {}
        self._asleep = self._ticks = self._ticks_over = self._replies_seen = 0

    def tick(self) -> None:
        if not (guest := self.awaited):
            return
        with suppress(psutil.Error, OSError):
            self.exceeded = self.exceeded or self._excess(guest)
            if not self.exceeded:
                return
            self._ticks_over += 1
            if self.exceeded.kind != TIMEOUT or self._ticks_over > GRACE_TICKS or os.name != "posix":
                guest.process.kill()
            elif self._ticks_over == 1:
                guest.process.send_signal(signal.SIGINT)

    def _excess(self, guest: Watched) -> Failure | None:
        process, limits = guest.process, self.limits
        with process.oneshot():
            cpu, memory = sum(process.cpu_times()[:2]), process.memory_info().rss
            running, threads = process.status() == psutil.STATUS_RUNNING, process.num_threads()
        usage = self._usage.setdefault(guest, _Usage(cpu, memory))
        stalled = cpu - usage.cpu_at_start - usage.cpu < TICK / 2 and self.replies == self._replies_seen
        usage.cpu, self._replies_seen = cpu - usage.cpu_at_start, self.replies
        self._asleep += stalled and not running and process.status() != psutil.STATUS_DISK_SLEEP
        self._ticks += 1

        used = sum(each.cpu for each in self._usage.values()) + self._asleep * TICK
        if used > limits.seconds or self._ticks * TICK > limits.seconds * WALL_FACTOR:
            return Failure(TIMEOUT, f"was still running at the limit of {limits.seconds:g} s")
        if memory - usage.memory_at_start > limits.memory_mb * 2**20:
            return Failure(OUT_OF_MEMORY, f"needs more than the limit of {limits.memory_mb} MB")
        if threads > MOST_THREADS:
            return Failure(CRASH, f"was stopped for starting more than {MOST_THREADS} threads")
        if _overfull(guest.scratch):
            return Failure(CRASH, "was stopped for writing too many files, or too large ones")
        return None


def _overfull(folder: str) -> bool:
    pending, files, size = [folder], 0, 0
    while pending:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    files, size = files + 1, size + entry.stat(follow_symlinks=False).st_size
                    if files > MOST_SCRATCH_FILES or size > MOST_SCRATCH_BYTES:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:  # closed to us, or nested past the longest path: it could hide anything
            return True
    return False


class Watchdog:
    def __init__(self) -> None:
        self._allowance: Allowance | None = None
        self._closed = False
        threading.Thread(target=self._run, daemon=True).start()

    @contextmanager
    def allow(self, limits: Limits) -> Iterator[Allowance]:
        self._allowance = Allowance(limits)
        try:
            yield self._allowance
        finally:
            self._allowance = None

    def close(self) -> None:
        self._closed = True

    def _run(self) -> None:
        while not self._closed:
            time.sleep(TICK)
            if allowance := self._allowance:
                allowance.tick()
