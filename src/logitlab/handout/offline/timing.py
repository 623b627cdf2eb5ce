"""Stop a student's code that does not end, and say so."""

import _thread
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ...portable.checking.calling import TIMEOUT, Failure

BY_THE_USER = "was still running when you stopped it"


@dataclass
class Limit:
    seconds: float
    expired: bool = False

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

    # A shell's background job starts with Ctrl-C ignored, and then so is the timer.
    ignored = (
        signal.getsignal(signal.SIGINT) == signal.SIG_IGN and threading.current_thread() is threading.main_thread()
    )
    if ignored:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(seconds, expire)
    timer.start()
    try:
        yield limit
    finally:
        timer.cancel()
        if ignored:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
