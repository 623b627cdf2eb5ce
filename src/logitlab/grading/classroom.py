"""Grade a class on all cores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from logitlab.course import Assignment
from logitlab.errors import KitFault
from logitlab.grading.grader import Grader
from logitlab.grading.journal import Journal
from logitlab.grading.records import ungraded_student, with_entry
from logitlab.intake import Entry, fetch, parse
from logitlab.results import Student
from logitlab.sandbox.protocol import Confinement
from logitlab.workers import run_all


@dataclass
class Worker:
    """Grades one student after another, in a sandbox that it starts on first use."""

    assignment: Assignment
    confinement: Confinement
    hidden: list[Path] = field(default_factory=list)

    @cached_property
    def grader(self) -> Grader:
        return Grader(self.assignment, [self.confinement], self.hidden)

    def __call__(self, job: tuple[Entry, str | None]) -> Student | None:
        """Return None if the submission still has the digest that it was last graded with."""
        entry, known_digest = job
        upload = fetch(entry)
        if upload.digest == known_digest:
            return None
        grader = self.grader  # a sandbox that does not hold stops the whole run
        try:
            student = grader.grade(entry, parse(upload))
        except Exception as fault:
            student = ungraded_student(self.assignment, entry, fault)
        if student.ungraded:  # the next student starts afresh
            self.abandon()
        return student

    def abandon(self) -> None:
        if grader := vars(self).pop("grader", None):
            grader.close()


def grade_class(
    worker: Worker, entries: Sequence[Entry], journal: Journal, jobs: int | None, on_done: Callable[[], None]
) -> list[Student]:
    """Return a record for each entry, in their order."""

    def on_death(job: tuple[Entry, str | None]) -> Student:
        return ungraded_student(worker.assignment, job[0], KitFault("the grading process died twice"))

    known, students = journal.known, {}
    queue = [(entry, known[entry.id].digest if entry.id in known else None) for entry in entries]
    for (entry, _), student in run_all(worker, queue, jobs, on_death):
        if student:
            journal.add(student)
        students[entry.id] = student or with_entry(known[entry.id], entry)
        on_done()
    return [students[entry.id] for entry in entries]
