"""The marks as they stand: those in `results.json`, with the instructor's decisions applied."""

from dataclasses import dataclass
from pathlib import Path

from logitlab.results import Exercise, Results, Student


@dataclass(frozen=True)
class Row:
    """A mark is None where nothing was handed in or the kit failed, unless an override gives one."""

    student: Student
    earned: float | None  # on the exercises that count, before any override or penalty
    final: float | None
    scores: dict[str, float | None]  # of each exercise that counts, after overrides
    adjustments: list[str]  # a line for each decision about this student, with its reason; fit for them to read


@dataclass(frozen=True)
class Gradebook:
    results: Results
    exercises: list[Exercise]  # those that count
    dropped: list[Exercise]
    rows: list[Row]
    warnings: list[str]  # for the instructor: decisions that need another look

    @staticmethod
    def open(folder: Path) -> "Gradebook":
        results = Results.load(folder)
        return Gradebook(results, results.exercises, [], [_row(student) for student in results.students], [])

    @property
    def max_score(self) -> float:
        return round(sum(exercise.points for exercise in self.exercises), 6)

    @property
    def unmatched(self) -> list[Student]:
        """The submissions that match no one on the roster."""
        return [student for student in self.results.students if student.on_roster is False]

    @property
    def unattempted(self) -> list[Exercise]:
        """The exercises that still count, though nobody attempted them."""
        work = [student.exercises for student in self.results.students if student.submitted]
        return [e for e in self.exercises if work and all(marks[e.name].status == "missing" for marks in work)]


def _row(student: Student) -> Row:
    marks = student.exercises.items()
    scores = {name: mark.score if student.submitted and mark.status != "ungraded" else None for name, mark in marks}
    earned = None if None in scores.values() else student.score
    return Row(student, earned, earned, scores, [])
