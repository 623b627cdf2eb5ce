"""Grade a class, on all cores or on a cluster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec

from logitlab.errors import UsageError
from logitlab.grading.worker import Job, Worker
from logitlab.intake import Entry
from logitlab.records.journal import Journal
from logitlab.records.marks import GradedWork
from logitlab.records.students import Student
from logitlab.workers import Pool

Executor = Callable[[Worker, Sequence[Job]], Iterator[tuple[Job, GradedWork | None]]]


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
) -> dict[str, GradedWork]:
    """Return each entry's work, by its id."""
    known, graded = journal.known, {}
    queue = [Job(entry, known[entry.id].digest if entry.id in known else None) for entry in entries]
    for (entry, _), work in execute(worker, queue):
        if work:
            journal.add(Student.of(entry, work))
        graded[entry.id] = work or known[entry.id]
        on_done()
    return graded
