"""Plain data as JSON: the only form in which values leave a student's process or are stored."""

import binascii
import numbers
from collections.abc import Mapping, Sequence, Set, ValuesView
from dataclasses import dataclass
from typing import Any

import numpy as np

DTYPES = {"f": "<f8", "i": "<i8", "u": "<i8", "b": "|b1"}
LARGEST_INTEGER = 2**63
DEEPEST = 12


@dataclass(frozen=True)
class Opaque:
    """Stands for an object that is not plain data."""

    type_name: str


@dataclass(frozen=True)
class Formula:
    """A function argument, kept as source so that it can be stored and shown: `Formula("lambda x: x @ x")`."""

    source: str

    def compile(self) -> Any:
        return eval(self.source, {"np": np})


def pack(value: Any) -> Any:
    """Return `value` in a form that `json` can write."""
    if value is None or type(value) in (float, bool, str):
        return value
    if isinstance(value, np.ndarray):
        return _pack_array(value)
    if isinstance(value, float):
        return float(value)
    if isinstance(value, tuple):
        return {"tuple": list(map(pack, value))}
    if isinstance(value, (bool, np.bool_)):
        return bool(value)
    if isinstance(value, numbers.Integral) and abs(int(value)) < LARGEST_INTEGER:
        return int(value)
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Mapping):
        return {"dict": [[pack(key), pack(item)] for key, item in value.items()]}
    if isinstance(value, Set):
        return {"set": sorted((pack(item) for item in value), key=repr)}
    if isinstance(value, (Sequence, ValuesView)):
        return [pack(item) for item in value]
    if isinstance(value, Formula):
        return {"formula": value.source}
    if isinstance(value, numbers.Real) or type(value).__name__ == "Decimal":
        return float(value)
    if hasattr(value, "__array__") and not isinstance(value, (np.generic, type)):
        return _pack_array(np.asarray(value))
    return {"opaque": value.type_name if isinstance(value, Opaque) else type(value).__name__}


def _pack_array(array: np.ndarray) -> Any:
    if hasattr(array, "filled"):  # a masked entry is no number
        array = np.ma.filled(array.astype(float), np.nan)
    kind = array.dtype.kind
    if kind == "U":
        return {"texts": array.tolist()}
    if kind not in DTYPES:
        return pack(array.tolist())
    data = binascii.b2a_base64(array.astype(DTYPES[kind], copy=False).tobytes(), newline=False)
    return {"array": [kind, array.shape, data.decode()]}


def unpack(packed: Any, depth: int = DEEPEST) -> Any:
    """Undo `pack`. Forged input can raise an exception, but it cannot run anything."""
    kind = type(packed)
    if kind is not list and kind is not dict:
        if kind is int and abs(packed) >= LARGEST_INTEGER:
            raise ValueError("integer out of range")
        return packed
    if not depth:  # so that no later step has to guard its own recursion
        return Opaque("deeply nested")
    if kind is list:
        return [unpack(item, depth - 1) for item in packed]
    [(tag, body)] = packed.items()
    if tag == "array":
        kind, shape, data = body
        array = np.frombuffer(binascii.a2b_base64(data), DTYPES[kind]).reshape(shape)
        usual = array.ndim <= DEEPEST and (array.size or max(array.shape) <= DEEPEST)
        return array if usual else Opaque("oddly shaped array")
    if tag == "tuple":
        return tuple([unpack(item, depth - 1) for item in body])
    if tag == "dict":
        return {unpack(key, depth - 1): unpack(item, depth - 1) for key, item in body}
    if tag == "set":
        return {unpack(item, depth - 1) for item in body}
    if tag == "texts":
        return _texts(body, depth - 1)
    return Formula(str(body)) if tag == "formula" else Opaque(str(body))


def _texts(body: Any, depth: int) -> Any:
    # NumPy pads every string to the longest, so only short labels become an array again.
    labels = isinstance(body, list) and all(isinstance(text, str) and len(text) <= 64 for text in body)
    return np.array(body, dtype=str) if labels else unpack(body, depth)
