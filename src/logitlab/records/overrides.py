"""Marks that the instructor set, and whether the work has changed since."""

import hashlib
from dataclasses import dataclass

from logitlab.records.marks import GradedWork
from logitlab.records.results import Results
from logitlab.records.students import Student

TOTAL = "total"


@dataclass(frozen=True)
class Override:
    exercise: str  # or TOTAL
    score: float
    reason: str
    line: int

    @property
    def key(self) -> str:
        """Changes when the instructor edits the override, which shows that they have looked again."""
        return _digest(f"{self.exercise} {self.score} {self.reason}")

    def pin(self, work: GradedWork) -> str:
        """Sum up what the override passes judgement on."""
        mark = work.marks.get(self.exercise)
        return _digest(mark.code if mark else work.digest)

    def is_outdated(self, student: Student, results: Results) -> bool:
        return results.pins.get(student.id, {}).get(self.key) not in (None, self.pin(student.work))


def pin_overrides(
    students: list[Student], overrides: dict[str, dict[str, Override]], earlier: Results | None
) -> dict[str, dict[str, str]]:
    """Return the work that each override was written for: that in the results as they stood when it was new."""
    before, pinned = ({student.id: student for student in earlier.students}, earlier.pins) if earlier else ({}, {})

    def pin(student: Student, override: Override) -> str:
        seen = student.among(before) or student
        work = seen.work if override.exercise in (TOTAL, *seen.work.marks) else student.work
        return pinned.get(seen.id, {}).get(override.key) or override.pin(work)

    overridden = (student for student in students if student.id in overrides)
    return {
        student.id: {each.key: pin(student, each) for each in overrides[student.id].values()} for student in overridden
    }


def _digest(text: str) -> str:
    return hashlib.sha256(ascii(text).encode()).hexdigest()[:16]
