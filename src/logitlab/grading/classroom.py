"""Grade a class, on all cores or on a cluster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from typing import NamedTuple

from logitlab.errors import KitFault, UsageError
from logitlab.grading.grader import GraderOnDemand
from logitlab.grading.marks import ungraded_student, with_entry
from logitlab.intake import Entry, fetch
from logitlab.portable.reading.model import Upload
from logitlab.records.journal import Journal
from logitlab.records.results import Student
from logitlab.workers import Pool


class Job(NamedTuple):
    entry: Entry
    known_digest: str | None  # that of the submission when it was last graded


class Worker(GraderOnDemand):
    """Grades one student after another."""

    def __call__(self, job: Job) -> Student | None:
        """Return None for a submission that has not changed."""
        upload = fetch(job.entry)
        return None if upload.digest == job.known_digest else self.grade(job.entry, upload)

    def grade(self, entry: Entry, upload: Upload) -> Student:
        grader = self.grader  # a sandbox that does not hold stops the whole run
        try:
            student = grader.grade(entry, upload)
        except Exception as fault:
            student = ungraded_student(self.assignment, entry, fault)
        if student.ungraded and not upload.skipped and not any(mark.needs for mark in student.exercises.values()):
            self.abandon()  # the next student starts afresh
        return student

    def on_death(self, job: Job) -> Student:
        return ungraded_student(self.assignment, job.entry, KitFault("the grading process died again and again"))


Executor = Callable[[Worker, Sequence[Job]], Iterator[tuple[Job, Student | None]]]


@contextmanager
def executor(jobs: int | None, cluster: str | None) -> Iterator[Executor]:
    """Enter it before any file is opened, since it may fork."""
    if cluster is None:
        with Pool(jobs, fork=True) as pool:
            yield lambda worker, queue: pool.run(worker, queue, worker.on_death)
    elif find_spec("distributed"):
        from logitlab.grading.cluster import run_on_cluster

        yield partial(run_on_cluster, cluster)
    else:
        raise UsageError("--cluster needs Dask. Install logitlab with its `cluster` extra.")


def grade_class(
    worker: Worker, entries: Sequence[Entry], journal: Journal, execute: Executor, on_done: Callable[[], None]
) -> list[Student]:
    """Return a record for each entry, in their order."""
    known, students = journal.known, {}
    queue = [Job(entry, known[entry.id].digest if entry.id in known else None) for entry in entries]
    for (entry, _), student in execute(worker, queue):
        if student:
            journal.add(student)
        students[entry.id] = student or with_entry(known[entry.id], entry)
        on_done()
    return [students[entry.id] for entry in entries]
