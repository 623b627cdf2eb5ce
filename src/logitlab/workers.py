"""Run jobs on all cores, in processes that never outlive the command."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from typing import Any, TypeVar

from logitlab.errors import KitFault

Item = TypeVar("Item")
Result = TypeVar("Result")

_job: Any = None  # in a worker


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_all(
    job: Callable[[Item], Result],
    items: Sequence[Item],
    jobs: int | None = None,
    on_death: Callable[[Item], Result] | None = None,
) -> Iterator[tuple[Item, Result]]:
    """Yield each item with its result, as they finish. `job` is sent to each worker once, and may keep state.

    Each worker is a pool of its own, so one that dies takes no other item with it. An item that kills two
    workers in a row gets the result of `on_death`.
    """
    context, own, pools = multiprocessing.get_context("spawn"), threading.local(), []
    lifeline, held = context.Pipe(duplex=False)

    def run(item: Item) -> tuple[Item, Result]:
        for _ in range(2):
            if held.closed:
                break
            with suppress(BrokenProcessPool):
                if not hasattr(own, "pool"):
                    own.pool = ProcessPoolExecutor(1, context, _start_worker, (lifeline,))
                    pools.append(own.pool)
                    # Not with the start itself: a large message blocks for ever there if the worker dies.
                    own.pool.submit(_take_job, job).result()
                return item, own.pool.submit(_run_job, item).result()
            del own.pool
        if on_death is None:
            raise KitFault(f"a worker process died on {item}")
        return item, on_death(item)

    threads = ThreadPoolExecutor(jobs or usable_cores())
    try:
        for future in as_completed([threads.submit(run, item) for item in items]):
            yield future.result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        held.close()
        threads.shutdown()
        for pool in pools:
            pool.shutdown()


def _start_worker(lifeline: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the main process to act on

    def end_with_the_command() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        try:
            getattr(_job, "abandon", lambda: None)()
        finally:
            os._exit(0)

    threading.Thread(target=end_with_the_command, daemon=True).start()


def _take_job(job: Callable[[Any], Any]) -> None:
    global _job
    _job = job


def _run_job(item: Any) -> Any:
    return _job(item)
