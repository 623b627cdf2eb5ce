"""Squares."""

import numpy as np


def square(x: float) -> float:
    """Return x squared.

    >>> square(3.0)
    9.0
    """
    raise NotImplementedError


def spread(values: np.ndarray) -> dict[str, float]:
    """Return the `low` and the `high` of the values.

    >>> spread(np.array([2.0, 1.0]))
    {'low': 1.0, 'high': 2.0}
    """
    raise NotImplementedError
