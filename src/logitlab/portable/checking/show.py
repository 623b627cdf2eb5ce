"""Values and calls as short, safe text."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..text import printable
from .compare import as_numbers
from .plain import Formula, Opaque

MOST_ITEMS = 16
LONGEST_VALUE = 400
EXACT = 17  # digits that tell any two floats apart


def show(value: Any, digits: int = 6) -> str:
    return printable(_show(value, digits, depth=0), LONGEST_VALUE)


def show_call(name: str, parameters: Sequence[str], args: Sequence[Any]) -> str:
    shown = (f"{parameter}={show(arg, EXACT)}" for parameter, arg in zip(parameters, args, strict=True))
    return f"{name}({', '.join(shown)})"


def show_with_form(value: Any) -> tuple[str, str]:
    """Return the value and its form, or just its form in its place where that says it all."""
    text, form = show(value), _form(value)
    return (form, "") if text == form or text.startswith("<") else (text, form)


def _form(value: Any) -> str:
    """Describe a value's structure without its numbers."""
    if isinstance(value, dict):
        return f"a dict with the keys {show(list(value))}"
    if isinstance(value, tuple) and len(value) <= 4:
        return f"a tuple of {len(value)}: ({', '.join(map(_form, value))})"
    if (numbers := as_numbers(value)) is not None:
        return f"an array of shape {numbers.shape}" if numbers.ndim else "a single number"
    return show(value) if isinstance(value, Opaque) or value is None else f"a {type(value).__name__}"


def size(value: Any) -> int:
    """Count the numbers in a value."""
    if isinstance(value, dict):
        value = list(value.values())
    return sum(map(size, value)) if isinstance(value, (list, tuple)) else int(getattr(value, "size", 1))


def _show(value: Any, digits: int, depth: int) -> str:
    if isinstance(value, (np.ndarray, np.generic)):
        if value.size > MOST_ITEMS or value.size == 0 and value.ndim > 1:
            return f"<array of shape {value.shape}>"
        value = value.tolist()
    if isinstance(value, float):
        return repr(float(f"{value:.{digits}g}"))
    if isinstance(value, Formula):
        return value.source
    if isinstance(value, Opaque):
        return f"a {value.type_name} object"
    if not isinstance(value, (list, tuple, set, dict)):
        return repr(value)
    if len(value) > MOST_ITEMS or depth > 3:
        return f"<{type(value).__name__} of {len(value)} items>"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {_show(item, digits, depth + 1)}" for key, item in value.items()) + "}"
    items = [_show(item, digits, depth + 1) for item in value]
    if isinstance(value, set):
        return "{" + ", ".join(sorted(items)) + "}"
    return f"({', '.join(items)})" if isinstance(value, tuple) else f"[{', '.join(items)}]"
