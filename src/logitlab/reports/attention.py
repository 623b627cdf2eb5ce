"""The work that an instructor should look at before releasing marks."""

from collections.abc import Callable
from dataclasses import dataclass

from logitlab.records.gradebook import Gradebook
from logitlab.records.results import Student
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
        details = enumerate(detail_of(row.student) for row in gradebook.rows)
        if students := {index: detail for index, detail in details if detail is not None}:
            found.append(Concern(label, advice, students))
    return found


def _having(student: Student, status: str) -> str | None:
    names = [name for name, mark in student.exercises.items() if mark.status == status]
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "") or None


def _ungraded(student: Student) -> str | None:
    needs = sorted({need for mark in student.exercises.values() for need in mark.needs if student.ungraded})
    return f"{_having(student, 'ungraded')}: needs {', '.join(needs)}" if needs else _having(student, "ungraded")


def _unreadable(student: Student) -> str | None:
    applies = student.submitted and not student.readable and not student.ungraded
    return "".join(student.notes[:1]) if applies else None


KINDS: list[tuple[str, str, Callable[[Student], str | None]]] = [
    ("Ungraded", "Not a zero: the student's page has the cause. Mend that, and grade again.", _ungraded),
    (
        "Stale marks",
        "Kept from a run with other cases, graders or libraries. Grade their work again.",
        lambda student: "" if student.stale else None,
    ),
    ("Unreadable", "No Python code was found. Ask for the file again.", _unreadable),
    (
        "Not on the roster",
        "Their marks belong to nobody yet.",
        lambda student: "" if student.on_roster is False else None,
    ),
    ("Timed out", "Only the exercise that ran too long lost points.", lambda student: _having(student, "timeout")),
    (
        "No answers found",
        "Perhaps the wrong file, or the handout unchanged.",
        lambda student: "" if student.submitted and student.readable and not attempted(student) else None,
    ),
    (
        "Read with a note",
        "Graded, but a file or a line was left out, or two files disagree.",
        lambda student: student.notes[0] if student.submitted and student.readable and student.notes else None,
    ),
    ("Nothing handed in", "They are left out of the statistics.", lambda student: None if student.submitted else ""),
]
