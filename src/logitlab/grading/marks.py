"""Turn verdicts into marks, and note what else decides them."""

import hashlib
import os
from dataclasses import replace
from importlib.metadata import version

from logitlab.assignments import Assignment, Task
from logitlab.course import Course
from logitlab.course.settings import SETTINGS
from logitlab.errors import CourseError
from logitlab.files import PACKAGE
from logitlab.portable.checking.verdict import Verdict
from logitlab.portable.feedback import Feedback
from logitlab.portable.text import printable
from logitlab.records.marks import GradedExercise, GradedWork, Mark
from logitlab.records.results import Provenance, Results
from logitlab.records.students import Student
from logitlab.sandbox.environment import interpreter_for

LONGEST_CODE = 8_000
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


def withheld(mark: Mark, needs: list[str]) -> Mark:
    """Hold back a mark that was lost only for want of a library, or of a version of one."""
    reason = f"This answer has no mark yet. It needs {', '.join(needs)}, which the grading machine does not have."
    feedback, counted = mark.feedback.after(reason), replace(mark, needs=needs, fingerprint="")
    return Mark("ungraded", 0.0, mark.max_score, [], feedback, mark.code, needs=needs, if_counted=counted)


def unopened(cause: str) -> Verdict:
    reason = f"This exercise has no mark yet, since a file was not read: {printable(cause)}"
    return Verdict("ungraded", feedback=Feedback.saying(reason))


def fault_verdict(fault: Exception, course: Course | None = None) -> Verdict:
    if isinstance(fault, CourseError) and course:
        line = str(fault).replace(f"{course.root}{os.sep}", "")  # a student may read it
        cause = f"since the course's grader failed: {printable(line, 600)}"
    else:
        cause = f"through a fault of the grading kit: {printable(f'{type(fault).__name__}: {fault}', 300)}"
    return Verdict("ungraded", feedback=Feedback.saying(f"This answer has no mark yet, {cause}"))


def ungraded_work(assignment: Assignment, fault: Exception) -> GradedWork:
    return GradedWork({task.name: mark_of(task, fault_verdict(fault)) for task in assignment.tasks}, readable=False)


def provenance_of(assignment: Assignment, confinement: str) -> Provenance:
    sources = sorted(path for path in PACKAGE.rglob("*.py") if "bundled" not in path.relative_to(PACKAGE).parts)
    kit_digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    python = interpreter_for(assignment.course.environment)
    libraries = {"python": python.version} | {name: python.version_of(name) for name in LIBRARIES}
    digests = kit_digest, assignment.course.digest(assignment.files), assignment.bank.digest
    return Provenance(version("logitlab"), *digests, libraries, confinement, python.digest(), _behaviour(assignment))


def _behaviour(assignment: Assignment) -> str:
    """A bank of format 1 does not tell its code from its wording."""
    units = [unit.wording.sources.behaviour if unit.wording else "" for unit in assignment.bank.units.values()]
    if not all(units):
        return ""
    return hashlib.sha256("".join([assignment.course.digest([SETTINGS]), *units]).encode()).hexdigest()


def results_of(assignment: Assignment, confinement: str, students: list[Student]) -> Results:
    provenance = provenance_of(assignment, confinement)
    exercises = [GradedExercise(task.name, task.listing.unit, task.points) for task in assignment.tasks]
    return Results(assignment.course.title, assignment.seed, provenance, exercises, students)
