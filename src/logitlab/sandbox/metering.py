"""Measure what a process really uses, so that the machine's load changes no mark."""

import os
import sys

import psutil

from logitlab.portable.checking.calling import CRASH, OUT_OF_MEMORY, Failure
from logitlab.portable.marking.allowance import TICK, Allowance, Watched
from logitlab.portable.running.protocol import Limits

WALL_FACTOR = 60  # the backstop, in time limits
MOST_THREADS = 64
MOST_SCRATCH_FILES = 2_000
MOST_SCRATCH_BYTES = 256 * 2**20


class MeteredAllowance(Allowance):
    """The time that code uses is its CPU time plus the time it sleeps. Waiting for a busy processor is neither."""

    def __init__(self, limits: Limits) -> None:
        super().__init__(limits)
        self._cpu: dict[Watched, float] = {}
        self._memory_at_start: dict[Watched, int] = {}
        self._replies_seen, self._uncounted = 0, 0.0

    def spent(self, guest: Watched) -> float:
        process: psutil.Process = guest.process
        with process.oneshot():
            cpu, memory = sum(process.cpu_times()[:2]), process.memory_info().rss
            running, threads = process.status() == psutil.STATUS_RUNNING, process.num_threads()
        seconds, self._cpu[guest] = cpu - self._cpu.get(guest, cpu), cpu
        stalled, self._replies_seen = seconds < TICK / 2 and self.replies == self._replies_seen, self.replies
        seconds += TICK * (stalled and not running and process.status() != psutil.STATUS_DISK_SLEEP)
        self.exceeded = self.exceeded or self._excess(guest, memory, threads)

        self._uncounted += max(0.0, TICK - seconds)
        if self._uncounted < WALL_FACTOR * max(self.limits.seconds, Limits().seconds):
            return seconds
        if sys.platform == "linux":  # elsewhere, a process that sleeps cannot be told from one that is starved
            self.fault = "the machine gave this answer next to no time"
            process.kill()
        return TICK

    def _excess(self, guest: Watched, memory: int, threads: int) -> Failure | None:
        if memory - self._memory_at_start.setdefault(guest, memory) > self.limits.memory_mb * 2**20:
            return Failure(OUT_OF_MEMORY, f"needs more than the limit of {self.limits.memory_mb} MB")
        if threads > MOST_THREADS:
            return Failure(CRASH, f"was stopped for starting more than {MOST_THREADS} threads")
        if _overfull(guest.scratch, *guest.copied):
            return Failure(CRASH, "was stopped for writing too many files, or too large ones")
        return None


def _overfull(folder: str, copied_files: int, copied_bytes: int) -> bool:
    pending, files, size = [folder], -copied_files, -copied_bytes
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
