"""A function with the signature of a student's wrong helper, and the values of a right one."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from ..checking.calling import Outcome, fresh
from ..checking.compare import as_numbers

Ask = Callable[[str, tuple[Any, ...]], Outcome | None]  # calls the right one, or declines


def stand_in(name: str, arity: int, own: Any, ask: Ask) -> Callable[..., Any]:
    """`own` is None for a helper that could not be defined."""
    signature = None
    with suppress(TypeError, ValueError):
        signature = inspect.signature(own)

    def right(*args: Any, **kwargs: Any) -> Any:
        values = (*args, *kwargs.values())
        if len(args) >= arity:  # the student's own extras, such as a clip
            values = args[:arity]
        elif signature:
            bound = signature.bind(*args, **kwargs)
            bound.apply_defaults()
            values = bound.args[:arity]
        # A function cannot leave this process.
        if any(map(callable, values)) or not (outcome := ask(name, tuple(map(_as_array, values)))):
            return own(*args, **kwargs)
        if outcome.failure:
            raise ValueError(f"{name} cannot take these arguments")
        if values and hasattr(first := values[0], "iloc") and np.shape(outcome.value) == first.shape:
            return type(first)(outcome.value, index=first.index, copy=True)  # NumPy keeps a pandas object one
        return np.float64(outcome.value) if isinstance(outcome.value, float) else fresh(outcome.value)

    right.__name__ = name
    return right


def _as_array(value: Any) -> Any:
    """A student's helper may take a list of numbers where the solution takes only an array."""
    is_table = isinstance(value, list) and not any(isinstance(item, tuple) for item in value)
    return np.array(value) if is_table and as_numbers(value) is not None else value
