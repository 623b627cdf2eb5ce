"""What intake hands on: parsed source, whatever files it came from."""

import ast
from dataclasses import dataclass, field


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
    text: str  # as the student typed it
    statements: list[ast.stmt]
    broken: list[Broken] = field(default_factory=list)


@dataclass(frozen=True)
class SourceFile:
    path: str  # relative to the submission, with forward slashes
    cells: list[Cell]


@dataclass(frozen=True)
class Submission:
    """One student's work. If nothing could be read, `files` is empty and `notes` says why."""

    files: list[SourceFile]  # the likeliest to be the student's final work comes first
    data: dict[str, bytes] = field(default_factory=dict)  # other small files that the code may open
    notes: list[str] = field(default_factory=list)
    digest: str = ""  # SHA-256 over the names and bytes of all that was handed in
