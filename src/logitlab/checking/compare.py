"""Compare what came back with what was expected. Shape and values are judged apart."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from .calling import Outcome
from .sheet import Tolerance

NUMBER = (float, int)
BLOW_UPS = ("OverflowError", "FloatingPointError", "ZeroDivisionError")
DOMAIN_ERRORS = ("math domain error", "expected a positive input", "must not contain infs or NaNs")


class Level(IntEnum):
    UNUSABLE = 0  # an exception, or nothing that can be set against the expected values
    WRONG = 1
    NEAR = 2
    RIGHT = 3


class Match(NamedTuple):
    level: Level
    well_shaped: bool


PERFECT = Match(Level.RIGHT, True)
MISFIT = Match(Level.UNUSABLE, False)
RAISED = Match(Level.UNUSABLE, True)


def best_match(outcome: Outcome, accepted: Sequence[Any], tolerance: Tolerance) -> Match:
    if outcome.failure:
        return RAISED
    return max([compare(outcome.value, expected, tolerance) for expected in accepted])


def compare(got: Any, expected: Any, tolerance: Tolerance) -> Match:
    if isinstance(expected, (tuple, dict)):
        pairs = paired_parts(got, expected)
        if pairs is None:
            return _compare_flat(got, expected, tolerance)
        matches = [compare(*pair, tolerance) for pair in pairs]
        return Match(min(m.level for m in matches), all(m.well_shaped for m in matches))
    if isinstance(expected, (str, set, bool)):
        usable = isinstance(got, type(expected))
        return Match(Level.RIGHT if got == expected else Level.WRONG, True) if usable else MISFIT
    scalars = isinstance(got, NUMBER) and isinstance(expected, NUMBER)
    if scalars and abs(got - expected) <= tolerance.absolute + tolerance.relative * abs(expected) < np.inf:
        return PERFECT
    numbers, exact = as_numbers(got), np.asarray(expected, dtype=float)
    if numbers is None:
        return MISFIT
    if numbers.shape == exact.shape:
        return Match(_level(numbers, exact, tolerance), True)
    if numbers.squeeze().shape == exact.squeeze().shape:
        return Match(_level(numbers.squeeze(), exact.squeeze(), tolerance), False)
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
    if isinstance(value, (list, tuple)):
        items = [item if isinstance(item, NUMBER) else as_numbers(item) for item in value]
        if any(item is None for item in items) or len({getattr(item, "shape", ()) for item in items}) > 1:
            return None
        return np.array(items, dtype=float)
    if isinstance(value, NUMBER) or isinstance(value, (np.ndarray, np.generic)) and value.dtype.kind in "fib":
        return np.asarray(value, dtype=float)
    return None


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
    numbers = flatten(outcome.value)
    return numbers is not None and not np.isfinite(numbers).all()


def _compare_flat(got: Any, expected: Any, tolerance: Tolerance) -> Match:
    """The right numbers in another arrangement still count as the right numbers."""
    numbers, exact = flatten(got), flatten(expected)
    if numbers is None or exact is None or numbers.size != exact.size:
        return MISFIT
    return Match(Level.RIGHT, False) if _level(numbers, exact, tolerance) == Level.RIGHT else MISFIT


def _level(got: np.ndarray, exact: np.ndarray, tolerance: Tolerance) -> Level:
    with np.errstate(all="ignore"):
        error, size = abs(got - exact), abs(exact)
        # Against an infinite value the difference is NaN, which never passes.
        right = (error - tolerance.absolute - tolerance.relative * size <= 0) | (got == exact)
        if right.all() or (right | np.isnan(got) & np.isnan(exact)).all():
            return Level.RIGHT
        rounded = got == exact.round(2)
        near = tolerance.near and (right | rounded | (error - tolerance.near * (1 + size) <= 0)).all()
    return Level.NEAR if near else Level.WRONG
