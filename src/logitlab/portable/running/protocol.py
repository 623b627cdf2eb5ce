"""What the marking side and a student's process say to each other.

Requests are pickled, since the marking side is trusted. A reply is a word and then JSON, since the other side is not.
"""

import io
import pickle
from collections.abc import Sequence
from dataclasses import dataclass
from typing import IO, Any, Literal, NamedTuple

import numpy as np

from ..answers.statements import IMPORTS, Statement
from ..answers.uses import View
from ..answers.work import Signature
from ..reading.model import Texts

LARGEST_REPLY = 16 * 2**20

# Loads the package from its folder alone, so that the libraries beside it are not seen: `python -c LAUNCHER ...`.
LAUNCHER = """
import importlib, importlib.util, sys
folder, module = sys.argv[1:3]
del sys.argv[1:3], sys.path[0]
spec = importlib.util.spec_from_file_location(module.partition(".")[0], folder + "/__init__.py")
sys.modules[spec.name] = importlib.util.module_from_spec(spec)
importlib.import_module(module).main()
"""
VARIABLES = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"),
    "JOBLIB_MULTIPROCESSING": "0",  # n_jobs=-1 runs in the one process
    "MALLOC_ARENA_MAX": "1",  # a thread does not reserve 64 MB of the memory limit
    "MPLBACKEND": "Agg",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}


@dataclass(frozen=True)
class Limits:
    """For one exercise."""

    seconds: float = 5.0
    memory_mb: int = 1024


@dataclass(frozen=True)
class Brief:
    """What a process is told first."""

    texts: Texts
    exercises: dict[str, Signature]  # all of the course's
    banned: tuple[str, ...] = ()  # by any of them
    public: bool = False  # the cases are no secret


@dataclass(frozen=True)
class Reading:
    """One way to load an answer."""

    name: str
    view: View
    stand_ins: tuple[str, ...] = ()  # the helpers that right ones replace


class Step(NamedTuple):
    """A top-level statement that asks how long it may run."""

    key: str  # the same in every process
    kind: Literal["import", "needed", "other"]

    @staticmethod
    def of(statement: Statement, is_needed: bool) -> "Step":
        key = f"{statement.filename} {statement.index}"
        if isinstance(statement.node, IMPORTS) or statement.source.startswith("%pylab"):
            return Step(key, "import")
        return Step(key, "needed" if is_needed or statement.is_definition else "other")


@dataclass(frozen=True)
class Calls:
    """Argument tuples, pickled once for a whole class."""

    pickled: bytes
    count: int

    @staticmethod
    def of(calls: Sequence[tuple[Any, ...]]) -> "Calls":
        return Calls(dumps(calls), len(calls))


class _Pickler(pickle.Pickler):
    """NumPy's own pickles name private modules, which another version of it may lack."""

    def reducer_override(self, value: Any) -> Any:
        if type(value) is np.ndarray and not value.dtype.hasobject:
            return np.ndarray, (value.shape, value.dtype.str, value.tobytes())
        return (type(value.item()), (value.item(),)) if isinstance(value, np.generic) else NotImplemented


def dumps(value: Any) -> bytes:
    _Pickler(buffer := io.BytesIO(), protocol=5).dump(value)
    return buffer.getvalue()


def send(pipe: IO[bytes], payload: bytes) -> None:
    pipe.write(len(payload).to_bytes(8, "big") + payload)
    pipe.flush()


def receive(pipe: IO[bytes], limit: int | None = None) -> bytes:
    header = pipe.read(8)
    length = int.from_bytes(header, "big")
    if limit is not None and length > limit:
        raise ValueError("the reply is too large")
    payload = pipe.read(length)
    if len(header) < 8 or len(payload) < length:
        raise EOFError
    return payload
