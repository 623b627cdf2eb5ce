"""Stop code of this process that does not end, and say so."""

import _thread
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ..checking.calling import TIMEOUT, Failure

BY_THE_USER = "was still running when you stopped it"


@dataclass
class Limit:
    seconds: float
    expired: bool = False
    was_stopped: bool = False  # by the user

    def explain(self, failure: Failure) -> Failure:
        """Reword an interruption, keeping the line that was running."""
        if failure.kind != KeyboardInterrupt.__name__:
            return failure
        message = f"was still running after {self.seconds:g} seconds" if self.expired else BY_THE_USER
        return Failure(TIMEOUT, message, failure.where)


@contextmanager
def time_limit(seconds: float) -> Iterator[Limit]:
    """Interrupt the block as Ctrl-C would, which works on every system."""
    limit = Limit(seconds)

    def expire() -> None:
        limit.expired = True
        _thread.interrupt_main()

    def interrupt(*_: object) -> None:
        limit.was_stopped = not limit.expired
        raise KeyboardInterrupt

    is_main = threading.current_thread() is threading.main_thread()
    before = signal.signal(signal.SIGINT, interrupt) if is_main else None
    timer = threading.Timer(seconds, expire)
    timer.start()
    try:
        yield limit
    finally:
        timer.cancel()
        if before is not None:
            signal.signal(signal.SIGINT, before)
