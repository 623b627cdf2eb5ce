"""How the marks are spread, and how well each exercise and the whole test measure."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from logitlab.records.gradebook import Gradebook
from logitlab.records.marks import GradedExercise, Mark
from logitlab.records.students import Student

FEWEST_STUDENTS = 20  # below this, a correlation is mostly chance
BINS = 10
FLAT = 1e-12  # a variance this small is rounding

OUTCOMES = {"f": "Full marks", "p": "Some marks", "z": "No marks", "m": "Not attempted", "u": "Ungraded"}


def outcome(mark: Mark) -> str:
    """Return the mark's key in `OUTCOMES`."""
    return {"passed": "f", "missing": "m", "ungraded": "u"}.get(mark.status) or ("p" if mark.score else "z")


def attempted(student: Student) -> bool:
    return any(mark.status != "missing" for mark in student.work.marks.values())


@dataclass(frozen=True)
class Spread:
    count: int
    mean: float
    deviation: float | None
    lowest: float
    lower_quartile: float
    median: float
    upper_quartile: float
    highest: float
    histogram: list[int]  # tenths of the maximum; a mark on an edge counts in the bin above


def spread(marks: Sequence[float | None], maximum: float) -> Spread | None:
    values = np.array([mark for mark in marks if mark is not None])
    if not len(values) or not maximum:
        return None
    bins = np.clip(np.floor((values / maximum * BINS).round(9)), 0, BINS - 1).astype(int)
    lowest, lower, median, upper, highest = np.quantile(values, np.linspace(0, 1, 5)).tolist()
    deviation = float(values.std(ddof=1)) if len(values) > 1 else None
    histogram = np.bincount(bins, minlength=BINS).tolist()
    return Spread(len(values), float(values.mean()), deviation, lowest, lower, median, upper, highest, histogram)


@dataclass(frozen=True)
class Item:
    exercise: GradedExercise
    dropped: bool
    outcomes: Counter[str]
    difficulty: float | None  # the mean share of the points, so high is easy
    discrimination: float | None  # the correlation with the total of the other exercises

    @property
    def remark(self) -> str:
        if self.difficulty is None:
            return ""
        if self.outcomes["m"] == self.outcomes.total():
            return "Nobody attempted it"
        share = round(self.difficulty, 2)  # as it is shown
        if self.discrimination is not None and round(self.discrimination, 2) < 0.1 and share < 0.9:
            return "Little link with the other marks"
        return "Hard" if share < 0.4 else "Easy" if share >= 0.9 else ""


@dataclass(frozen=True)
class Analysis:
    count: int  # the students behind the figures
    items: list[Item]
    alpha: float | None = None  # Cronbach's
    standard_error: float | None = None  # of one student's total
    withheld: str = ""  # why there is no alpha


def analyse(gradebook: Gradebook) -> Analysis:
    """Use earned marks. Blank and unreadable work is left out: rows of zeros would flatter every correlation."""
    exercises = gradebook.results.exercises
    students = [row.student for row in gradebook.rows if attempted(row.student) and not row.student.work.ungraded]
    columns = [[student.work.marks[exercise.name] for student in students] for exercise in exercises]
    scores = np.array([[mark.score for mark in column] for column in columns]).reshape(len(exercises), len(students))
    counted = np.array([exercise in gradebook.exercises for exercise in exercises], dtype=bool)
    total, enough = scores[counted].sum(axis=0), len(students) >= FEWEST_STUDENTS
    items = [
        Item(
            exercise,
            not counts,
            Counter(map(outcome, column)),
            float(own.mean() / exercise.points) if students else None,
            _correlation(own, total - own * counts) if enough else None,
        )
        for exercise, column, own, counts in zip(exercises, columns, scores, counted, strict=True)
    ]
    size = len(gradebook.exercises)
    if not enough:
        return Analysis(len(students), items, withheld=f"needs at least {FEWEST_STUDENTS} students")
    if size < 2:
        return Analysis(len(students), items, withheld="needs at least 2 exercises")
    if (variance := total.var(ddof=1)) < FLAT:
        return Analysis(len(students), items, withheld="needs marks that differ")
    alpha = float(size / (size - 1) * (1 - scores[counted].var(axis=1, ddof=1).sum() / variance))
    return Analysis(len(students), items, alpha, float(np.sqrt(variance * np.clip(1 - alpha, 0, 1))))


def _correlation(x: np.ndarray, y: np.ndarray) -> float | None:
    return float(np.corrcoef(x, y)[0, 1]) if min(x.var(), y.var()) > FLAT else None
