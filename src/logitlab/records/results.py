"""`results.json`: the only record of a run. Reports and exports read it, and never grade."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from logitlab.course.teaching import TeachingNote
from logitlab.errors import UsageError
from logitlab.files import write_atomically
from logitlab.portable.checking.verdict import Status

FORMAT = 1
FILE_NAME = "results.json"


@dataclass(frozen=True)
class Mark:
    status: Status
    score: float
    max_score: float
    pitfalls: list[str] = field(default_factory=list)  # the likeliest first
    feedback: str = ""  # plain text; a blank line parts paragraphs
    code: str = ""  # the answer and its own helpers, as written
    fingerprint: str = ""  # equal for answers that return the same wrong values
    needs: list[str] = field(default_factory=list)  # what the grader's machine lacked, as pip spells it
    if_counted: dict[str, Any] = field(default_factory=dict)  # the fields that differ if that failure is to count


@dataclass(frozen=True)
class Student:
    id: str
    score: float
    max_score: float
    notes: list[str]
    exercises: dict[str, Mark]
    name: str = ""
    platform: str = ""  # whose export the id comes from
    late: bool = False  # as the platform marked it
    submitted_at: str | None = None
    readable: bool = True  # False if no Python code could be read
    digest: str = ""  # of the submission
    submitted: bool = True  # False for someone on the roster who handed in nothing
    on_roster: bool | None = None  # None if there was no roster
    section: str = ""
    aliases: list[str] = field(default_factory=list)  # the student's other ids on the roster
    roster_time: str = ""  # when the work was handed in, as a Moodle worksheet spells it
    overridden: dict[str, str] = field(default_factory=dict)  # for each override, the work it was written for
    own_name: str | None = None  # as it came with the work, without the roster
    former_ids: list[str] = field(default_factory=list)  # of the earlier rows that this one replaced
    stale: str = ""  # the `basis` of the run that gave these marks, if it is not that of the results
    lost: list[str] = field(default_factory=list)  # the exercises that earned points in earlier work, and are gone
    doubt: str = ""  # for the instructor: why this may not be exactly one student's work

    @property
    def ids(self) -> list[str]:
        return [self.id, *self.former_ids]

    def earlier_row(self, rows: Mapping[str, "Student"]) -> "Student | None":
        """Find this student among earlier rows, by id."""
        return next((rows[each] for each in self.ids if each in rows), None)

    @property
    def ungraded(self) -> bool:
        return any(mark.status == "ungraded" for mark in self.exercises.values())

    @property
    def is_settled(self) -> bool:
        """Whether the same work would get the same marks on another day, or on a faster machine."""
        return not self.stale and all(mark.status not in ("ungraded", "timeout") for mark in self.exercises.values())

    def with_lacks_counted(self) -> "Student":
        marks = {name: replace(mark, **mark.if_counted) for name, mark in self.exercises.items()}
        return replace(self, exercises=marks, score=round(sum(mark.score for mark in marks.values()), 6))

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"exercises": {name: vars(mark) for name, mark in self.exercises.items()}}

    @staticmethod
    def from_json(data: dict[str, Any]) -> "Student":
        marks: dict[str, Any] = {"exercises": {name: Mark(**mark) for name, mark in data["exercises"].items()}}
        return Student(**data | marks)


@dataclass(frozen=True)
class GradedExercise:
    name: str
    unit: str
    points: float


@dataclass(frozen=True)
class Provenance:
    """What, besides the submission, decides a mark."""

    kit: str  # its version
    kit_digest: str
    course_digest: str
    bank_digest: str
    libraries: dict[str, str]  # versions
    confinement: str
    packages_digest: str = ""  # of all that students' code can import


@dataclass(frozen=True)
class Results:
    title: str
    seed: int
    provenance: Provenance
    exercises: list[GradedExercise]
    students: list[Student]
    lessons: dict[str, TeachingNote] = field(default_factory=dict)  # by pitfall
    solution_hashes: dict[str, list[int]] = field(default_factory=dict)  # by exercise, to find copies
    groups: dict[str, list[str]] = field(default_factory=dict)  # the units and tags that were graded whole
    chosen: bool = True  # False if the exercises are known to be the course's default, with no --only
    unfinished: list[str] = field(default_factory=list)  # the ids that only a run which was stopped has seen

    @property
    def basis(self) -> str:
        """Sum up the provenance."""
        return hashlib.sha256(json.dumps(asdict(self.provenance), sort_keys=True).encode()).hexdigest()[:16]

    def dumps(self) -> str:
        """Return the document, with one line for each student."""
        exercises = [asdict(exercise) for exercise in self.exercises]
        head = {"format": FORMAT, **vars(self), "provenance": asdict(self.provenance), "exercises": exercises}
        head["lessons"] = {pitfall: asdict(lesson) for pitfall, lesson in self.lessons.items()}
        rows = ",\n".join(json.dumps(student.to_json()) for student in head.pop("students"))
        return f'{json.dumps(head)[:-1]}, "students": [\n{rows}\n]}}\n'

    def save(self, folder: Path) -> None:
        write_atomically(folder / FILE_NAME, self.dumps())

    @staticmethod
    def load(path: Path) -> "Results":
        """Read a results file, or the one in a results folder."""
        try:
            path = path / FILE_NAME if path.is_dir() else path
            data = json.loads(path.read_bytes())
            if data["format"] > FORMAT:
                raise UsageError(f"{path} was written by a newer logitlab. Upgrade to read it.")
            exercises = [GradedExercise(**exercise) for exercise in data["exercises"]]
            students = [Student.from_json(student) for student in data["students"]]
            lessons = {pitfall: TeachingNote(**lesson) for pitfall, lesson in data.get("lessons", {}).items()}
            provenance, hashes = Provenance(**data["provenance"]), data.get("solution_hashes", {})
            rest = {key: data[key] for key in ("groups", "chosen", "unfinished") if key in data}
            return Results(data["title"], data["seed"], provenance, exercises, students, lessons, hashes, **rest)
        except OSError as error:
            raise UsageError(f"Cannot read {path}: {error.strerror}. `logitlab grade` writes it.") from error
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise UsageError(f"{path} is damaged, or was not written by logitlab.") from error
