"""Compare what came back with what was expected. Shape and values are judged apart."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from .calling import Outcome

NUMBER = (float, int)
ROUNDING = 0.005  # a result rounded to two decimals is still merely imprecise
BLOW_UPS = ("OverflowError", "FloatingPointError", "ZeroDivisionError")
DOMAIN_ERRORS = (
    "math domain error",
    "expected a positive input",
    "must not contain infs or NaNs",
    "SVD did not converge",
)


@dataclass(frozen=True)
class Tolerance:
    """A value is right within `absolute + relative * |exact|`, and merely imprecise within `near`."""

    relative: float = 1e-7
    absolute: float = 1e-9
    near: float = 1e-3  # both absolute and relative; 0 where a small error is a real mistake


class Level(IntEnum):
    UNUSABLE = 0  # an exception, or nothing that can be set against the expected values
    WRONG = 1
    NEAR = 2
    RIGHT = 3


class Agreement(NamedTuple):
    level: Level
    well_shaped: bool


AGREEMENTS = [Agreement(level, True) for level in Level]
PERFECT = AGREEMENTS[Level.RIGHT]
MISFIT = Agreement(Level.UNUSABLE, False)
RAISED = AGREEMENTS[Level.UNUSABLE]


def best_match(outcome: Outcome, accepted: Sequence[Any], tolerance: Tolerance) -> Agreement:
    if outcome.failure:
        return RAISED
    if len(accepted) == 1:
        return compare(outcome.value, accepted[0], tolerance)
    return max(compare(outcome.value, expected, tolerance) for expected in accepted)


def compare(got: Any, expected: Any, tolerance: Tolerance) -> Agreement:
    if type(got) in NUMBER and type(expected) in NUMBER:
        return AGREEMENTS[_level(got, expected, tolerance, bool)]
    if isinstance(expected, list) and as_numbers(expected) is None:  # such as [w, b]
        expected = tuple(expected)
    if isinstance(expected, (tuple, dict)):
        pairs = paired_parts(got, expected)
        if pairs is None:
            return _compare_flat(got, expected, tolerance)
        levels, shapes = zip(PERFECT, *[compare(*pair, tolerance) for pair in pairs], strict=True)
        return Agreement(min(levels), all(shapes))
    if isinstance(expected, (str, set, bool)):
        usable = isinstance(got, type(expected))
        return Agreement(Level.RIGHT if got == expected else Level.WRONG, True) if usable else MISFIT
    numbers, exact = as_numbers(got), np.asarray(expected, dtype=float)
    if numbers is None:
        return MISFIT
    if numbers.shape == exact.shape:
        return AGREEMENTS[_level(numbers, exact, tolerance)]
    if numbers.squeeze().shape == exact.squeeze().shape:
        return Agreement(_level(numbers.squeeze(), exact.squeeze(), tolerance), False)
    return _compare_flat(numbers, exact, tolerance)


def paired_parts(got: Any, expected: Any) -> list[tuple[Any, Any]] | None:
    """Pair the parts of a tuple or dict, or return None if `got` does not have them."""
    if isinstance(expected, dict):
        complete = isinstance(got, dict) and got.keys() >= expected.keys()
        return [(got[key], part) for key, part in expected.items()] if complete else None
    is_sequence = isinstance(got, (tuple, list)) or isinstance(got, np.ndarray) and got.ndim > 0
    if isinstance(expected, tuple) and is_sequence and len(got) == len(expected):
        return list(zip(got, expected, strict=True))
    return None


def as_numbers(value: Any) -> np.ndarray | None:
    """Return `value` as a float array, or None if it is ragged or holds anything but real numbers."""
    if isinstance(value, np.ndarray):
        return value.astype(float, copy=False) if value.dtype.kind in "fib" else None
    if isinstance(value, (list, tuple)):
        items = [item if isinstance(item, NUMBER) else as_numbers(item) for item in value]
        if any(item is None for item in items) or len({getattr(item, "shape", ()) for item in items}) > 1:
            return None
        return np.array(items, dtype=float)
    return np.array(value, dtype=float) if isinstance(value, (*NUMBER, np.integer, np.floating)) else None


def flatten(value: Any) -> np.ndarray | None:
    """Return all the numbers in `value` in one row, or None if it holds anything else."""
    if (numbers := as_numbers(value)) is not None:
        return numbers.ravel()
    if not isinstance(value, (list, tuple, dict)) or not value:
        return None
    rows = [flatten(item) for item in (value.values() if isinstance(value, dict) else value)]
    numeric = [row for row in rows if row is not None]
    return np.concatenate(numeric) if len(numeric) == len(rows) else None


def blew_up(outcome: Outcome) -> bool:
    """Say whether the arithmetic broke down: a NaN, an inf, or the exception that `math` raises instead."""
    if failure := outcome.failure:
        return failure.kind in BLOW_UPS or any(text in failure.message for text in DOMAIN_ERRORS)
    if type(outcome.value) is float:
        return not math.isfinite(outcome.value)
    numbers = flatten(outcome.value)
    return numbers is not None and not _everywhere(np.isfinite(numbers))


def _compare_flat(got: Any, expected: Any, tolerance: Tolerance) -> Agreement:
    """The right numbers in another arrangement still count as the right numbers."""
    numbers, exact = flatten(got), flatten(expected)
    if numbers is None or exact is None or numbers.size != exact.size:
        return MISFIT
    return Agreement(Level.RIGHT, False) if _level(numbers, exact, tolerance) == Level.RIGHT else MISFIT


def _everywhere(flags: Any) -> bool:
    return bool(np.count_nonzero(flags) == flags.size)  # several times quicker than `all` on small arrays


def _level(got: Any, exact: Any, tolerance: Tolerance, holds: Callable[[Any], bool] = _everywhere) -> Level:
    """Take two numbers, or two arrays of one shape. `exact` is finite; a NaN in `got` fails every comparison."""
    error, size = abs(got - exact), abs(exact)
    right = error <= tolerance.absolute + tolerance.relative * size
    if holds(right):
        return Level.RIGHT
    if not tolerance.near or not holds(error <= ROUNDING + tolerance.near * (1 + size)):
        return Level.WRONG
    near = right | (error <= tolerance.near * (1 + size)) | (got == np.round(exact, 2))
    return Level.NEAR if holds(near) else Level.WRONG
