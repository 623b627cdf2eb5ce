"""Run jobs on all cores, in processes that never outlive the command."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from logitlab.errors import KitFault

Item = TypeVar("Item")
Result = TypeVar("Result")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_all(job: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[tuple[Item, Result]]:
    with Pool() as pool:
        yield from pool.run(job, items)


class Pool(ExitStack):
    """Serves one run. Unlike in the standard library's pools, a worker that dies takes no other item with it.

    Pebble's pool isolates a death too, but its workers outlive a killed command until their task ends, and it cannot
    hand a large job to workers that were forked before it was known.

    With `fork`, the workers start at once and need import nothing. They inherit whatever is open, so ask for that
    before any file is opened or thread started.
    """

    def __init__(self, size: int | None = None, fork: bool = False) -> None:
        super().__init__()
        self._size = size or usable_cores()
        self._lifeline, self._held = multiprocessing.Pipe(duplex=False)
        at_once = min(self._size, usable_cores()) if fork and sys.platform == "linux" else 0
        self._forked = [self._start("fork") for _ in range(at_once)]

    def run(
        self, job: Callable[[Item], Result], items: Sequence[Item], on_death: Callable[[Item], Result] | None = None
    ) -> Iterator[tuple[Item, Result]]:
        """Yield each item with its result, as they finish. `job` is sent to each worker once, and may keep state.

        An item that kills two workers in a row gets the result of `on_death`.
        """
        own = threading.local()

        def run_one(item: Item) -> tuple[Item, Result]:
            for _ in range(2):
                if self._held.closed:
                    break
                try:
                    if not hasattr(own, "worker"):
                        own.worker = self._take_worker()
                        own.worker.send(job)
                    own.worker.send(item)
                    result, error = own.worker.recv()
                except (EOFError, OSError):
                    vars(own).pop("worker", None)
                    continue
                if error:
                    raise error
                return item, result
            if on_death is None:
                raise KitFault(f"a worker process died on {item}")
            return item, on_death(item)

        threads = ThreadPoolExecutor(self._size)
        try:
            for future in as_completed([threads.submit(run_one, item) for item in items]):
                yield future.result()
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            self._held.close()
            threads.shutdown()

    def _take_worker(self) -> Connection:
        with suppress(IndexError):
            return self._forked.pop()
        return self._start("spawn")

    def _start(self, method: str) -> Connection:
        context: Any = multiprocessing.get_context(method)
        ours, theirs = multiprocessing.Pipe()
        with theirs:
            inherited = self._held if method == "fork" else None
            process = context.Process(target=_serve, args=(theirs, self._lifeline, inherited))
            process.start()
        self.callback(process.join)
        self.callback(self._held.close)
        return ours


def _serve(pipe: Connection, lifeline: Connection, inherited: Connection | None) -> None:
    """Work until the command ends, in whatever way. That closes the lifeline, which only the command holds open."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the main process to act on
    if inherited:
        inherited.close()
    job: Any = None

    def end_with_the_command() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        try:
            getattr(job, "abandon", lambda: None)()
        finally:
            os._exit(0)

    threading.Thread(target=end_with_the_command).start()
    with suppress(EOFError, OSError):
        job = pipe.recv()
        gc.freeze()
        while True:
            item = pipe.recv()
            try:
                reply: tuple[Any, BaseException | None] = job(item), None
            except BaseException as error:  # or the command would wait for ever
                error.add_note(traceback.format_exc())
                reply = None, error
            pipe.send(reply)
