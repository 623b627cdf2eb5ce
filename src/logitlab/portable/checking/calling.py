"""Call a function on one case, and record all that it did."""

import io
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import astuple, dataclass
from typing import Any

import numpy as np

from .. import versions
from ..text import printable
from .plain import Formula, pack, unpack

# Kinds of failure that come from outside the function. No further case is tried after one.
TIMEOUT, CRASH, OUT_OF_MEMORY = "Timeout", "Crash", "MemoryError"
STOPS = (TIMEOUT, CRASH, OUT_OF_MEMORY)
MESSAGE_LENGTH = 300
PRINTED_LENGTH = 600
UNSEEN = " "  # stands for output that was not kept

Locator = Callable[[str, int], str | None]  # (file name, line) to a label, for the student's own code only
Describe = Callable[[BaseException], "Failure"]


def _nowhere(file: str, line: int) -> None:
    return None


@dataclass(frozen=True)
class Failure:
    kind: str
    message: str
    where: str = ""  # the student's own line
    needs: str = ""  # the requirement, out of `versions`, for want of which it failed

    @property
    def summary(self) -> str:
        text = self.message if self.kind in (TIMEOUT, CRASH) else f"raised {self.kind}: {self.message}"
        return printable(text.removesuffix(": "))

    @staticmethod
    def of(error: BaseException, locate: Locator) -> "Failure":
        frames = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        where = next(filter(None, (locate(*frame) for frame in reversed(frames))), "")
        kind = OUT_OF_MEMORY if isinstance(error, MemoryError) else type(error).__name__
        return Failure(kind, str(error)[:MESSAGE_LENGTH], where, versions.raised_for(error))

    @staticmethod
    def from_json(data: Any) -> "Failure":
        return Failure(*(str(text)[:MESSAGE_LENGTH] for text in data))


@dataclass(slots=True)
class Outcome:
    value: Any = None
    failure: Failure | None = None
    changed: tuple[int, ...] = ()  # positions of the arguments that it changed
    printed: str = ""  # the start of its output
    may_be_random: bool = True  # for a probe: False where the answer is known to draw no random numbers

    @property
    def stops(self) -> bool:
        return self.failure is not None and self.failure.kind in STOPS

    @staticmethod
    def from_json(data: Any) -> "Outcome":
        value, failure, changed, printed = data
        failure = Failure.from_json(failure) if failure else None
        return Outcome(unpack(value), failure, tuple(map(int, changed)), str(printed)[:PRINTED_LENGTH])


class _Sink(io.TextIOBase):
    """Swallows any amount of output, and remembers how it began."""

    encoding = "utf-8"
    start = ""

    def write(self, text: str) -> int:
        if len(self.start) < PRINTED_LENGTH:
            self.start += str(text[:PRINTED_LENGTH])
        return len(text)

    @property
    def buffer(self) -> "_Sink":
        return self

    def reconfigure(self, **settings: Any) -> None:
        pass


@contextmanager
def quiet() -> Iterator[None]:
    """Run a student's code with no output, no input and no warnings."""
    streams = sys.stdin, sys.stdout, sys.stderr
    sys.stdin, sys.stdout, sys.stderr = io.StringIO(), _Sink(), _Sink()
    try:
        with warnings.catch_warnings(), np.errstate(all="warn", under="ignore"):
            warnings.simplefilter("ignore")
            yield
    finally:
        sys.stdin, sys.stdout, sys.stderr = streams


def record(function: Callable[..., Any], args: Sequence[Any], describe: Describe, public: bool = False) -> list[Any]:
    """Call `function` on a copy of `args`, inside `quiet`, and return what `Outcome.from_json` reads.

    Its output is kept only for a `public` case, since it could spell out hidden ones.
    """
    copies = [arg if type(arg) is float else fresh(arg) for arg in args]
    sink = sys.stdout = _Sink()
    try:
        value, failure = pack(_tabulated(function(*copies))), None
    except BaseException as error:
        value, failure = None, astuple(describe(error))
    changed = [] if failure else [i for i, arg in enumerate(args) if arg is not copies[i] and _changed(arg, copies[i])]
    return [value, failure, changed, sink.start if public else sink.start and UNSEEN]


def call_all(function: Callable[..., Any], calls: Sequence[Sequence[Any]], locate: Locator = _nowhere) -> list[Outcome]:
    """Call `function` in this process, for code that is trusted."""
    outcomes = []
    with quiet():
        for args in calls:
            outcomes.append(Outcome.from_json(record(function, args, lambda error: Failure.of(error, locate))))
            if (failure := outcomes[-1].failure) and failure.kind == "KeyboardInterrupt":
                raise KeyboardInterrupt
    return outcomes


def fresh(value: Any) -> Any:
    """Return a writable copy of an argument."""
    if isinstance(value, np.ndarray):
        return value.copy()
    if isinstance(value, (list, tuple)):
        return type(value)(map(fresh, value))
    if isinstance(value, dict):
        return {key: fresh(item) for key, item in value.items()}
    return value.compile() if isinstance(value, Formula) else value


def _tabulated(value: Any) -> Any:
    """A long list of numbers means the same as an array, which is far quicker to send and compare."""
    if type(value) is list and len(value) > 4:
        with suppress(ValueError, TypeError):
            if (array := np.array(value)).dtype.kind in "fi":
                return array
    return value


def _changed(before: Any, after: Any) -> bool:
    if isinstance(before, np.ndarray):
        if not isinstance(after, np.ndarray) or before.shape != after.shape or before.dtype != after.dtype:
            return True
        if before.tobytes() == after.tobytes():
            return False
        # Adding a step and taking it back leaves a rounding error, which is allowed.
        with np.errstate(all="ignore"):
            return before.dtype.kind != "f" or not np.allclose(after, before, rtol=1e-12, atol=1e-14)
    if isinstance(before, (list, tuple)):
        return type(after) is not type(before) or len(after) != len(before) or any(map(_changed, before, after))
    if isinstance(before, dict):
        return not isinstance(after, dict) or _changed(list(before.items()), list(after.items()))
    return not isinstance(before, Formula) and after is not before and not np.array_equal(before, after)
