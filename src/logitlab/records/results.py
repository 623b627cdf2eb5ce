"""The results of grading a class: the only record of a run. Reports and exports read it, and never grade."""

import hashlib
import json
from dataclasses import asdict, dataclass, field, replace

from logitlab.course.teaching import TeachingNote
from logitlab.records.marks import GradedExercise
from logitlab.records.students import Student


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
    behaviour_digest: str = ""  # of the course, but for its comments and wording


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
    has_roster: bool = False
    pins: dict[str, dict[str, str]] = field(default_factory=dict)  # by student: the work that each override is for

    @property
    def basis(self) -> str:
        """Sum up the provenance, as far as it can move a mark."""
        decisive = replace(self.provenance, course_digest="") if self.provenance.behaviour_digest else self.provenance
        return hashlib.sha256(json.dumps(asdict(decisive), sort_keys=True).encode()).hexdigest()[:16]

    def is_unmatched(self, student: Student) -> bool:
        return self.has_roster and not student.enrolment
