"""`grades.csv`: a row a student, a column an exercise."""

import re
from pathlib import Path

from logitlab.errors import UsageError
from logitlab.files import write_atomically
from logitlab.records.gradebook import Gradebook, Row
from logitlab.records.table import to_csv
from logitlab.records.text import points

FILE_NAME = "grades.csv"
_FIRST = ["id", "name", "section", "status"]
_LAST = ["earned", "final", "max_score", "adjustments"]
# Where the list separator is a semicolon, Excel starts a new cell after each.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@＝＋－＠])")


def write_grades_csv(gradebook: Gradebook, folder: Path) -> None:
    require_own_grades_csv(folder)
    header = [*_FIRST, *(exercise.name for exercise in gradebook.exercises), *_LAST]
    write_atomically(folder / FILE_NAME, to_csv([header, *(_cells(row, gradebook) for row in gradebook.rows)]))


def require_own_grades_csv(folder: Path) -> None:
    """Refuse to replace a file of that name that has other columns than ours."""
    path = folder / FILE_NAME
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            header = re.findall(r"\w+", file.readline(100_000))
    except (FileNotFoundError, NotADirectoryError):
        return
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    if header[: len(_FIRST)] != _FIRST or header[-len(_LAST) :] != _LAST:
        raise UsageError(f"{path} is not as logitlab writes it, and would be replaced. Move or rename it.")


def _cells(row: Row, gradebook: Gradebook) -> list[str]:
    student = row.student
    marks = [*row.scores.values(), row.earned, row.final, gradebook.max_score]
    absent = "ungraded" if student.work.submitted else ""
    return [
        *map(_as_text, [student.id, student.name, student.section, _status(row)]),
        *(absent if mark is None else points(mark) for mark in marks),
        _as_text(" | ".join(row.adjustments)),
    ]


def _status(row: Row) -> str:
    student = row.student
    if not student.work.submitted:
        return "no submission"
    status = "ungraded" if row.earned is None else "graded" if student.work.readable else "unreadable"
    return f"{status}, not on the roster" if row.is_unmatched else status


def _as_text(text: str) -> str:
    return _FORMULA.sub(r"\1'", text)
