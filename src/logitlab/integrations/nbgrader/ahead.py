"""Grade ahead of nbgrader's bookkeeping, in a warm sandbox for each core.

These are threads: a spawned worker would import nbgrader again, and rerun any script that calls its API.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from queue import SimpleQueue

from logitlab.grading.worker import Job, Worker
from logitlab.records.marks import GradedWork
from logitlab.workers import usable_cores

MOST_THREADS = 4  # they share one interpreter, which more would only queue for


@contextmanager
def grading_ahead(template: Worker, jobs: Sequence[Job]) -> Iterator[Iterator[GradedWork | None]]:
    """Give each job's result, in their order."""
    workers = [replace(template) for _ in range(min(usable_cores(), MOST_THREADS))]
    idle: SimpleQueue[Worker] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def grade(job: Job) -> GradedWork | None:
        worker = idle.get()
        try:
            return worker(job)
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(len(workers))
    try:
        yield threads.map(grade, jobs)
    finally:
        threads.shutdown(cancel_futures=True)
        for worker in workers:
            worker.abandon()
