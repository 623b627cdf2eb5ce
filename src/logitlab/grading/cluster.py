"""Run the worker on a Dask cluster. The course and each submission travel as bytes, so no disk is shared."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

from distributed import Client, KilledWorker, WorkerPlugin, as_completed, get_worker
from distributed.comm.addressing import resolve_address

from logitlab.assignments import Assignment
from logitlab.errors import UsageError
from logitlab.grading.marks import provenance_of
from logitlab.grading.worker import Job, Worker
from logitlab.intake import fetch
from logitlab.portable.reading.model import Upload
from logitlab.records.marks import GradedWork

CONNECT_SECONDS = 10
FIRST_WORKER_SECONDS = 120
QUEUED_PER_THREAD = 8  # submissions are read only this far ahead, which bounds memory


class _Node(WorkerPlugin):
    """Dask sets this up on each of its workers, also on one that joins or restarts during the run."""

    def __init__(self, worker: Worker) -> None:
        self.name = f"logitlab-{uuid4().hex}"
        self._template, self._kit = replace(worker, hidden=[]), _kit(worker.assignment)
        course = worker.assignment.course
        self._files = {name: (course.root / name).read_bytes() for name in worker.assignment.files}

    def setup(self, worker: Any) -> None:
        self._folder = TemporaryDirectory(dir=worker.local_directory)  # which Dask clears, also after a kill
        self._by_thread: dict[int, Worker] = {}
        for name, content in self._files.items():
            Path(self._folder.name, name).parent.mkdir(parents=True, exist_ok=True)
            Path(self._folder.name, name).write_bytes(content)

    def teardown(self, worker: Any) -> None:
        for each in self._by_thread.values():
            each.abandon()
        self._folder.cleanup()

    def grade(self, upload: Upload) -> GradedWork:
        if (thread := threading.get_ident()) not in self._by_thread:
            assignment = self._template.assignment
            course = replace(assignment.course, root=Path(self._folder.name))
            if _kit(assignment := replace(assignment, course=course)) != self._kit:
                raise UsageError(
                    f"The cluster's worker {get_worker().address} has other versions of logitlab, Python or the "
                    "libraries than this machine, so its marks could differ. Install the same ones on every node."
                )
            self._by_thread[thread] = replace(self._template, assignment=assignment)
        return self._by_thread[thread].grade(upload)


def _kit(assignment: Assignment) -> object:
    provenance = provenance_of(assignment, "")
    return provenance.kit_digest, provenance.libraries


def _grade_on_node(node: str, upload: Upload) -> GradedWork:
    plugin: Any = get_worker().plugins[node]
    work: GradedWork = plugin.grade(upload)
    return work


def run_on_cluster(address: str, worker: Worker, queue: Sequence[Job]) -> Iterator[tuple[Job, GradedWork | None]]:
    """Yield what a local `Pool` would."""
    try:
        client = Client(resolve_address(address), timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UsageError(f"Cannot reach a Dask scheduler at {address}: {error}.") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
        except TimeoutError as error:
            raise UsageError(f"The scheduler at {address} has no workers. Start some with `dask worker`.") from error
        node = _Node(worker)
        client.register_plugin(node)
        try:
            yield from _feed(client, node.name, worker, iter(queue))
        finally:
            client.unregister_worker_plugin(node.name)


def _feed(client: Client, node: str, worker: Worker, queue: Iterator[Job]) -> Iterator[tuple[Job, GradedWork | None]]:
    window = QUEUED_PER_THREAD * max(4, sum(client.nthreads().values()))
    running = as_completed(loop=client.loop)
    jobs: dict[Any, Job] = {}
    while (batch := list(islice(queue, window - len(jobs)))) or jobs:
        for job in batch:
            upload = fetch(job.entry)
            if upload.digest == job.known_digest:
                yield job, None
            else:
                future = client.submit(_grade_on_node, node, upload, pure=False)
                running.add(future)
                jobs[future] = job
        if jobs:
            job = jobs.pop(future := next(running))
            try:
                yield job, future.result()
            except KilledWorker:
                yield job, worker.on_death(job)
