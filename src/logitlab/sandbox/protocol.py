"""What the grader and a sandboxed process say to each other.

Requests are pickled, since the grader is trusted. A reply is a word and then JSON, since the other side is not.
"""

import pickle
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import IO, Any, Literal

# "kernel": Landlock and seccomp, or Seatbelt.
# "account": an unprivileged user and seccomp, for root in a one-student container.
Confinement = Literal["kernel", "account", "none"]

LARGEST_REPLY = 16 * 2**20
LARGEST_FILE = 32 * 2**20
MOST_OPEN_FILES = 64
STUDENT_FILE = "submission:"  # starts the file name of all code that a student wrote


@dataclass(frozen=True)
class Limits:
    """For one exercise."""

    seconds: float = 5.0
    memory_mb: int = 1024


@dataclass(frozen=True)
class Policy:
    """How every process of one sandbox is confined."""

    confinement: Confinement
    readable: list[str]
    hidden: list[str]  # wins over `readable`
    scratch_root: str


@dataclass(frozen=True)
class Start:
    scratch: str
    memory: int  # bytes
    warm: list[str]  # libraries to import beforehand, off the student's clock


@dataclass(frozen=True)
class Step:
    """One top-level statement."""

    id: int
    code: bytes  # marshalled
    binds: frozenset[str]
    defines: frozenset[str]  # the functions that it may set; no other step displaces them


@dataclass(frozen=True)
class Module:
    name: str  # by which the student's other files import it
    steps: list[Step]
    links: dict[str, int]  # exercises that it uses from another file, and that file's position


@dataclass(frozen=True)
class Program:
    """The part of a submission that one answer needs."""

    function: str
    entry: int  # the position of the module that holds the answer
    modules: list[Module]
    data: dict[str, bytes] = field(default_factory=dict)
    stand_ins: dict[str, int] = field(default_factory=dict)  # helpers to replace, and their arity
    banned: tuple[str, ...] = ()


@dataclass(frozen=True)
class Calls:
    """Argument tuples, pickled once for a whole class."""

    pickled: bytes
    count: int

    @staticmethod
    def of(calls: Sequence[tuple[Any, ...]]) -> "Calls":
        return Calls(pickle.dumps(calls), len(calls))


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
