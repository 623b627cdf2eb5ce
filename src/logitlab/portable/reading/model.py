"""What intake hands on: parsed source, whatever files it came from."""

import ast
import hashlib
from dataclasses import dataclass, field
from functools import cached_property

from .names import is_superseded, module_name


@dataclass(frozen=True)
class Upload:
    """A submission's bytes: unpacked, without litter, and within the limits."""

    files: dict[str, bytes] = field(repr=False)  # by path, the likeliest final work first
    notes: tuple[str, ...] = ()

    @cached_property
    def digest(self) -> str:
        """A SHA-256. Uploads with the same digest parse to the same submission."""
        hashes = [(path, hashlib.sha256(data).hexdigest()) for path, data in self.files.items()]
        return hashlib.sha256(ascii((hashes, self.notes)).encode()).hexdigest()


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

    number: int | None  # the position among all of a notebook's cells, from 1; None in a script
    text: str  # as the student typed it; only "\n" ends a line
    statements: list[ast.stmt]
    broken: list[Broken] = field(default_factory=list)


@dataclass(frozen=True)
class SourceFile:
    path: str  # relative to the submission, with forward slashes
    cells: list[Cell]

    @property
    def module(self) -> str:
        """The name under which the student imports it: `util` for `util-1.py` or `util (2).PY.txt`."""
        return module_name(self.path)

    @property
    def superseded(self) -> bool:
        """Whether its path marks it as an old version."""
        return is_superseded(self.path)


@dataclass(frozen=True)
class Submission:
    """One student's work. If nothing could be read, `files` is empty and `notes` says why."""

    files: list[SourceFile]  # the likeliest to be the student's final work comes first
    data: dict[str, bytes] = field(default_factory=dict)  # other small files that the code may open
    notes: list[str] = field(default_factory=list)
    digest: str = ""  # that of the Upload
