"""What each process, thread or node runs to grade one submission after another."""

from typing import NamedTuple

from logitlab.errors import KitFault
from logitlab.grading.grader import GraderOnDemand
from logitlab.grading.marks import ungraded_work
from logitlab.intake import Entry, fetch
from logitlab.portable.reading.model import Upload
from logitlab.records.marks import GradedWork


class Job(NamedTuple):
    entry: Entry
    known_digest: str | None  # that of the submission when it was last graded


class Worker(GraderOnDemand):
    def __call__(self, job: Job) -> GradedWork | None:
        """Return None for a submission that has not changed."""
        upload = fetch(job.entry)
        return None if upload.digest == job.known_digest else self.grade(upload)

    def grade(self, upload: Upload) -> GradedWork:
        grader = self.grader  # a sandbox that does not hold stops the whole run
        try:
            work = grader.grade(upload)
        except Exception as fault:
            work = ungraded_work(self.assignment, fault)
        if work.ungraded and not upload.skipped and not any(mark.needs for mark in work.marks.values()):
            self.abandon()  # the next student starts afresh
        return work

    def on_death(self, job: Job) -> GradedWork:
        return ungraded_work(self.assignment, KitFault("the grading process died again and again"))
