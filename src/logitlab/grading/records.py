"""Make the records that `results.json` holds."""

import hashlib
import platform
from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version

from logitlab.course import Assignment, Task
from logitlab.files import PACKAGE
from logitlab.intake import Entry, Submission
from logitlab.portable.checking.text import printable
from logitlab.portable.checking.verdict import Verdict
from logitlab.results import Exercise, Mark, Provenance, Results, Student

LONGEST_CODE = 8_000
MOST_NOTES = 40
LIBRARIES = ("numpy", "scipy", "scikit-learn")


def mark_of(task: Task, verdict: Verdict, code: str = "") -> Mark:
    score = task.points if verdict.status == "passed" else round(task.points * verdict.credit, 3)
    return Mark(
        verdict.status,
        score,
        task.points,
        verdict.pitfalls,
        verdict.feedback,
        code[:LONGEST_CODE],
        verdict.fingerprint,
    )


def fault_verdict(fault: Exception) -> Verdict:
    cause = printable(f"{type(fault).__name__}: {fault}", 300)
    return Verdict("ungraded", feedback=f"This answer has no mark yet, through a fault of the grading kit: {cause}")


def student_of(entry: Entry, submission: Submission, marks: dict[str, Mark], notes: Sequence[str] = ()) -> Student:
    student = Student(
        id=entry.id,
        score=round(sum(mark.score for mark in marks.values()), 6),
        max_score=round(sum(mark.max_score for mark in marks.values()), 6),
        notes=[*submission.notes, *notes[:MOST_NOTES]],
        exercises=marks,
        readable=bool(submission.files),
        digest=submission.digest,
    )
    return with_entry(student, entry)


def with_entry(student: Student, entry: Entry) -> Student:
    """Fill in what is known from outside the submission's own files."""
    return replace(student, name=entry.name, platform=entry.platform, late=entry.late, submitted_at=entry.submitted_at)


def ungraded_student(assignment: Assignment, entry: Entry, fault: Exception) -> Student:
    marks = {task.name: mark_of(task, fault_verdict(fault)) for task in assignment.tasks}
    return student_of(entry, Submission([]), marks)


def kit_identity() -> tuple[str, dict[str, str]]:
    """Return a digest of the engine's source, and the versions of what students' code runs on."""
    sources = sorted(path for path in PACKAGE.rglob("*.py") if "bundled" not in path.relative_to(PACKAGE).parts)
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    return digest, {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES}


def results_of(assignment: Assignment, confinement: str, students: list[Student]) -> Results:
    kit_digest, libraries = kit_identity()
    provenance = Provenance(
        version("logitlab"), kit_digest, assignment.course_digest, assignment.bank.digest, libraries, confinement
    )
    exercises = [Exercise(task.name, task.listing.unit, task.points) for task in assignment.tasks]
    return Results(assignment.course.title, assignment.seed, provenance, exercises, students)
