"""Arguments that are close to given ones, and keep what makes them special: zeros, ties and extremes."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

Args = tuple[Any, ...]
NUDGE = 0.002


def reordered(args: Args) -> Args:
    """Return the same rows in another order, or `args` if it cannot be told what belongs to a row."""
    arrays = [arg for arg in args if isinstance(arg, np.ndarray) and arg.ndim]
    square = len(arrays) > 1 and any(array.shape[1:2] == array.shape[:1] for array in arrays)
    if square or any(isinstance(arg, (list, tuple)) for arg in args):  # a list may hold indices of rows
        return args
    rows = [array for array in arrays if len(array) == len(arrays[0])]
    return tuple(np.roll(arg, 1, axis=0) if any(arg is row for row in rows) else arg for arg in args)


def neighbours(args: Args, others: Sequence[Args]) -> Iterator[Args]:
    """Yield `args` reordered, and then with one number at a time moved a little towards the `others`."""
    yield reordered(args)
    for position, arg in enumerate(args):
        peers = [other[position] for other in others]
        if isinstance(arg, float) and arg and np.isfinite(arg):
            middle = np.median([peer for peer in peers if isinstance(peer, float)])
            moved = float(f"{arg + NUDGE * abs(arg) * np.sign(middle - arg):.4g}")
            yield (*args[:position], moved, *args[position + 1 :])


def shortened(args: Args) -> Args:
    """Cut the numbers to a few digits, unless two of them would become equal."""
    short = tuple(_shorten(arg) if _is_real(arg) else arg for arg in args)

    def distinct(values: Args) -> int:
        return len({number for value in values if _is_real(value) for number in np.ravel(value)})

    return short if distinct(short) == distinct(args) else args


def _is_real(arg: Any) -> bool:
    return isinstance(arg, float) or isinstance(arg, np.ndarray) and arg.dtype.kind == "f"


def _shorten(arg: float | np.ndarray) -> float | np.ndarray:
    if isinstance(arg, np.ndarray):
        return np.array([_shorten(float(number)) for number in arg.flat]).reshape(arg.shape)
    # A last digit of 0 could put the number on a limit or an edge, such as 1.00 or 0.300.
    texts = (f"{arg:.{decimals}e}" for decimals in range(2, 16))
    return next((float(text) for text in texts if "0e" not in text), arg)
