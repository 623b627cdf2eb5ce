"""The work that an instructor should look at before releasing marks."""

from collections.abc import Callable
from dataclasses import dataclass

from logitlab.records.gradebook import Gradebook, Row
from logitlab.reports.statistics import attempted


@dataclass(frozen=True)
class Concern:
    label: str
    advice: str
    students: dict[int, str]  # a detail for each, by index into the gradebook's rows


def concerns(gradebook: Gradebook) -> list[Concern]:
    """Return those that apply to someone, the most urgent first."""
    found = []
    for label, advice, detail_of in KINDS:
        details = enumerate(detail_of(row) for row in gradebook.rows)
        if students := {index: detail for index, detail in details if detail is not None}:
            found.append(Concern(label, advice, students))
    return found


def _having(row: Row, status: str) -> str | None:
    names = [name for name, mark in row.student.work.marks.items() if mark.status == status]
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "") or None


def _ungraded(row: Row) -> str | None:
    needs = sorted(
        {need for mark in row.student.work.marks.values() for need in mark.needs if row.student.work.ungraded}
    )
    return f"{_having(row, 'ungraded')}: needs {', '.join(needs)}" if needs else _having(row, "ungraded")


def _unreadable(row: Row) -> str | None:
    applies = row.student.work.submitted and not row.student.work.readable and not row.student.work.ungraded
    return "".join(row.student.work.notes[:1]) if applies else None


KINDS: list[tuple[str, str, Callable[[Row], str | None]]] = [
    ("Ungraded", "Not a zero: the student's page has the cause. Mend that, and grade again.", _ungraded),
    (
        "Stale marks",
        "Kept from a run with other cases, graders or libraries. Grade their work again.",
        lambda row: "" if row.student.work.stale else None,
    ),
    ("Unreadable", "No Python code was found. Ask for the file again.", _unreadable),
    (
        "Not on the roster",
        "Their marks belong to nobody yet.",
        lambda row: "" if row.is_unmatched else None,
    ),
    ("Timed out", "Only the exercise that ran too long lost points.", lambda row: _having(row, "timeout")),
    (
        "No answers found",
        "Perhaps the wrong file, or the handout unchanged.",
        lambda row: (
            "" if row.student.work.submitted and row.student.work.readable and not attempted(row.student) else None
        ),
    ),
    (
        "Read with a note",
        "Graded, but a file or a line was left out, or two files disagree.",
        lambda row: (
            row.student.work.notes[0]
            if row.student.work.submitted and row.student.work.readable and row.student.work.notes
            else None
        ),
    ),
    (
        "Nothing handed in",
        "They are left out of the statistics.",
        lambda row: None if row.student.work.submitted else "",
    ),
]
