"""Answers that lose precision in float32. Each needs an example that catches it, or its mark depends on the seed."""

import numpy as np


def in_float32(function):
    """Compute in float32."""
    return lambda *args: function(*map(_narrowed, args))


def through_float32(function):
    """Round the arguments to float32, then compute in float64, as NumPy does once integer labels take part."""
    return lambda *args: function(*(np.float64(np.float32(arg)) if _is_float(arg) else arg for arg in args))


def float32_slips(function):
    return in_float32(function), through_float32(function)


def _is_float(arg):
    return np.asarray(arg).dtype.kind == "f"


def _narrowed(arg):
    if _is_float(arg):
        return np.float32(arg)
    return arg.astype(np.int16) if isinstance(arg, np.ndarray) else arg  # wider labels would promote to float64
