"""What one piece of work earned. It says nothing of whose it is."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from logitlab.portable.checking.verdict import Status
from logitlab.portable.feedback import Feedback


@dataclass(frozen=True)
class GradedExercise:
    name: str
    unit: str
    points: float


@dataclass(frozen=True)
class Mark:
    status: Status
    score: float
    max_score: float
    pitfalls: list[str] = field(default_factory=list)  # the likeliest first
    feedback: Feedback = Feedback()
    code: str = ""  # the answer and its own helpers, as written
    fingerprint: str = ""  # equal for answers that return the same wrong values
    needs: list[str] = field(default_factory=list)  # what the grader's machine lacked, as pip spells it
    if_counted: "Mark | None" = None  # the mark, if that failure is to count

    @property
    def cause(self) -> str:
        """Why it is ungraded."""
        return next((cause.text for cause in self.feedback.causes), "")


@dataclass(frozen=True)
class GradedWork:
    marks: dict[str, Mark]  # by exercise
    notes: list[str] = field(default_factory=list)  # on how it was read
    readable: bool = True  # False if no Python code could be read
    digest: str = ""  # of the submission
    submitted: bool = True
    stale: str = ""  # the `basis` of the run that gave these marks, if it is not that of the results

    @staticmethod
    def nothing(exercises: Iterable[GradedExercise]) -> "GradedWork":
        marks = {exercise.name: Mark("missing", 0.0, exercise.points) for exercise in exercises}
        return GradedWork(marks, ["Nothing was handed in."], submitted=False)

    @property
    def score(self) -> float:
        return round(sum((mark.score for mark in self.marks.values()), 0.0), 6)

    @property
    def max_score(self) -> float:
        return round(sum((mark.max_score for mark in self.marks.values()), 0.0), 6)

    @property
    def ungraded(self) -> bool:
        return any(mark.status == "ungraded" for mark in self.marks.values())

    @property
    def is_settled(self) -> bool:
        """Whether the same work would get the same marks on another day, or on a faster machine."""
        return not self.stale and all(mark.status not in ("ungraded", "timeout") for mark in self.marks.values())

    def with_lacks_counted(self) -> "GradedWork":
        return replace(self, marks={name: mark.if_counted or mark for name, mark in self.marks.items()})
