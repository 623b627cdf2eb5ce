"""The teaching notes: how to teach each pitfall again, for the class report."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from logitlab.course.layout import Course
from logitlab.errors import UsageError


@dataclass(frozen=True)
class TeachingNote:
    title: str
    advice: str


def teaching_notes(course: Course) -> dict[str, TeachingNote]:
    """Return them by pitfall. A course need not have any."""
    return {pitfall: note for path in course.teaching_files for pitfall, note in read_notes(path).items()}


def read_notes(path: Path) -> dict[str, TeachingNote]:
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    except ValueError as error:
        raise UsageError(f"{path} is not valid TOML in UTF-8: {error}.") from error
    for pitfall, table in tables.items():
        if not isinstance(table, dict) or {k: type(v) for k, v in table.items()} != {"title": str, "advice": str}:
            raise UsageError(f"{path}: [{pitfall}] must hold a `title` and an `advice`, both text in quotes.")
    return {pitfall: TeachingNote(each["title"], " ".join(each["advice"].split())) for pitfall, each in tables.items()}
