"""A submission at each stage: its bytes, its text and its statements."""

import ast
import hashlib
from dataclasses import dataclass, field
from functools import cached_property

from .names import module_name


@dataclass(frozen=True)
class Upload:
    """A submission's bytes: unpacked, without litter, and within the limits."""

    files: dict[str, bytes] = field(repr=False)  # by path, the likeliest final work first
    notes: tuple[str, ...] = ()
    skipped: tuple[str, ...] = ()  # the notes on files that we did not open, and that may hold work
    left_out: dict[str, str] = field(default_factory=dict)  # those on the data that we did not keep, by path

    @cached_property
    def digest(self) -> str:
        """A SHA-256. Uploads with the same digest parse to the same submission."""
        hashes = [(path, hashlib.sha256(data).hexdigest()) for path, data in self.files.items()]
        return hashlib.sha256(ascii((hashes, self.notes)).encode()).hexdigest()


@dataclass(frozen=True)
class TextCell:
    number: int | None  # the position among all of a notebook's cells, from 1; None in a script
    kind: str  # "code", "markdown", "raw", ...
    text: str


@dataclass(frozen=True)
class Document:
    """A script, which is one cell, or a notebook without its outputs."""

    path: str
    cells: list[TextCell]
    is_notebook: bool = False
    python: tuple[int, int] | None = None  # the version that it records


@dataclass(frozen=True)
class Texts:
    """A submission, decoded. No version of Python has judged it yet."""

    documents: list[Document]  # the likeliest final work first
    data: dict[str, bytes] = field(default_factory=dict)  # other small files that the code may open
    notes: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)  # what the remaining files are, in case there is no code


@dataclass(frozen=True)
class Broken:
    """A top-level statement that is not valid Python."""

    first_line: int
    last_line: int
    error_line: int
    message: str
    defines: str | None = None  # the name of the function, class or variable, where it can be made out


@dataclass(frozen=True)
class Cell:
    """A code cell, or a whole script. Line numbers count from 1 within `text`."""

    number: int | None
    text: str  # as the student typed it; only "\n" ends a line
    statements: list[ast.stmt]
    broken: list[Broken] = field(default_factory=list)

    @cached_property
    def split(self) -> list[str]:
        return self.text.split("\n")

    def lines(self, first: int, last: int) -> str:
        return "\n".join(self.split[first - 1 : last])


@dataclass(frozen=True)
class SourceFile:
    path: str  # relative to the submission, with forward slashes
    cells: list[Cell]
    is_notebook: bool = False
    python: tuple[int, int] | None = None

    @cached_property
    def module(self) -> str:
        """The name under which the student imports it: `util` for `util-1.py` or `util (2).PY.txt`."""
        name = module_name(self.path)
        return self.path.split("/")[-2] if name == "__init__" and "/" in self.path else name


@dataclass(frozen=True)
class Submission:
    """One student's code. If nothing could be read, `files` is empty and `notes` says why."""

    files: list[SourceFile]  # the likeliest final work first
    notes: list[str] = field(default_factory=list)
