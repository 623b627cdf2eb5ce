"""One student's place in a class."""

from dataclasses import dataclass, field

from logitlab.portable.reading.tree import Node


@dataclass(frozen=True)
class Part:
    """A file or folder that belongs to a submission."""

    node: Node
    name: str  # its path in the submission; "" for a folder or archive that is the whole of it
    upload: int = 0  # higher is newer, where the platform tells


@dataclass(frozen=True)
class Entry:
    """Who handed something in, and where it lies. It holds none of the bytes."""

    id: str
    parts: tuple[Part, ...] = field(repr=False)
    name: str = ""
    late: bool = False
    submitted_at: str | None = None  # ISO 8601, with an offset
    platform: str = ""  # "canvas", "moodle", "gradescope", "nbgrader", or "" for a plain class
    notes: tuple[str, ...] = ()
    doubt: str = ""  # for the instructor: why this may not be exactly one student's work


@dataclass(frozen=True)
class Export:
    """A class as a platform hands it over."""

    entries: list[Entry]
    strays: list[Node]  # what lies among the submissions, but is not named as the platform names them
