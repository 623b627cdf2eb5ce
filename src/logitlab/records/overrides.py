"""Marks that the instructor set, and whether the work has changed since."""

import hashlib
from dataclasses import dataclass, replace

from logitlab.records.results import Results, Student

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

    def work(self, student: Student) -> str:
        """Sum up what the override passes judgement on."""
        mark = student.exercises.get(self.exercise)
        return _digest(mark.code if mark else student.digest)

    def is_outdated(self, student: Student) -> bool:
        return student.overridden.get(self.key, self.work(student)) != self.work(student)


def pin_overrides(
    students: list[Student], overrides: dict[str, dict[str, Override]], earlier: Results | None
) -> list[Student]:
    """TableRow the work that each override was written for: that in the results as they stood when it was new."""
    before = {student.id: student for student in earlier.students} if earlier else {}

    def pins(student: Student) -> dict[str, str]:
        seen = student.earlier_row(before) or student
        return {
            override.key: seen.overridden.get(override.key)
            or override.work(seen if override.exercise in (TOTAL, *seen.exercises) else student)
            for override in overrides.get(student.id, {}).values()
        }

    return [replace(student, overridden=pins(student)) for student in students]


def _digest(text: str) -> str:
    return hashlib.sha256(ascii(text).encode()).hexdigest()[:16]
