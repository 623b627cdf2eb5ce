"""The process that runs a student's code. Once that has begun, nothing that it replies is trusted."""

import json
import os
import pickle
import random
import signal
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, astuple
from functools import cache, partial
from pathlib import Path
from types import FrameType
from typing import IO, Any

import numpy as np
import numpy.random

from .. import versions
from ..answers import remarks
from ..answers.outline import Outline
from ..answers.statements import Statement
from ..answers.uses import Uses
from ..answers.work import Work
from ..checking.calling import OUT_OF_MEMORY, Failure, Outcome, quiet, record
from ..checking.plain import pack
from ..feedback import Remark
from ..reading.parsing import parse
from .loader import Loader
from .protocol import LARGEST_REPLY, Brief, Reading, Step, receive, send
from .scratch import Scratch
from .shortcuts import ShortcutWatch
from .stand_ins import stand_in
from .state import State

SEED = 0
FIRST_DRAWS = random.Random(SEED).random(), np.random.RandomState(SEED).random()
FOLDER = "submission"
INDIRECT_ACCESS = {"__import__", "__builtins__", "importlib", "pkgutil", "pydoc", "modules", "eval", "exec", "pickle"}
RESTORED = "Later code deletes the name {} or gives it a value, so the function that it last held was marked."
MOST_SCRATCH_HELP = 200  # calls of a right helper from top-level code, which may make millions


class Guest:
    """Each public method but `serve` answers the request of its name. It serves one file, with one set of stand-ins."""

    def __init__(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        self._requests, self._replies, self._line = requests, replies, threading.Lock()
        self._exercise = ExitStack()
        self._state: State | None = None
        self._steps: list[Statement] = []  # those that are running
        self._position, self._is_function = 0, False
        self._scratch_help, self._interruptible_from = 0, 0.0

    def serve(self) -> None:
        signal.signal(signal.SIGINT, self._interrupt)  # how the watchdog asks where the code has got to
        with suppress(EOFError), quiet():
            while True:
                request, *args = pickle.loads(receive(self._requests))
                self.reply("done", getattr(self, request)(*args))

    def reply(self, kind: str, body: Any) -> None:
        payload = f"{kind} {json.dumps(body)}".encode()
        send(self._replies, payload if len(payload) <= LARGEST_REPLY else b"too-large")

    def read(self, brief: Brief) -> str | None:
        """Parse the submission, and copy it. Return a fault of the machine, if there is one."""
        self._brief, self._submission = brief, parse(brief.texts)
        self._work = Work(self._submission, brief.exercises)
        self._uses = cache(lambda name: Uses(self._work, self._work.answers[name]))
        try:
            self._scratch = Scratch(brief.texts, Path(FOLDER))
        except OSError as error:
            return f"the submission could not be copied: {error.strerror}"
        return None

    def outline(self, names: list[str]) -> dict[str, Any]:
        return asdict(Outline.of(self._submission, self._work, names, self._uses))

    def load(self, reading: Reading, banned: list[str]) -> dict[str, Any] | None:
        """Run the file as far as the reading goes. Return None if this process is past that, or spoilt."""
        self._exercise.close()
        uses = self._current = self._uses(reading.name)
        file, end = reading.view.file, reading.view.end
        end = len(self._work.scripts[file].statements) if end is None else end
        if not self._state:
            self._begin(reading)
        elif self._state.has_changed() or self._position > end:
            return None
        if not self._state or self._position < end:
            self._run, self._position = self._loader.run(file, end), end
            self._state = State((run.namespace for run in self._loader.runs), sorted(self._names))
        self._select(reading.name, banned)
        causes, restored = (
            self._loader.causes,
            [Remark(RESTORED.format(reading.name))] * (reading.name in self._run.restored),
        )
        return {
            "problem": None if self._is_function else self._problem(uses),
            "remarks": list(map(asdict, causes.on_versions(uses) + restored)),
            "notes": causes.notes(),
            "skipped": [astuple(causes.skipped[statement]) for statement in causes.that_matter(uses)],
            "needs": causes.silent_needs(uses),
        }

    def call(self, calls: bytes) -> dict[str, Any]:
        outcomes = []
        for args in pickle.loads(calls):
            outcomes.append(record(self._function, args, self._loader.causes.describe, self._brief.public))
            if pyplot := sys.modules.get("matplotlib.pyplot"):  # nobody is looking, and figures would pile up
                with suppress(Exception):
                    pyplot.get_fignums() and pyplot.close("all")
            if (failure := outcomes[-1][1]) and failure[0] in ("KeyboardInterrupt", OUT_OF_MEMORY):
                break
        return {"outcomes": outcomes, "shortcuts": sorted(self._watch.calls.intersection(self._banned))}

    def explain(self, failure: Failure | None) -> list[dict[str, Any]]:
        return list(map(asdict, self._loader.causes.explain(self._current, failure)))

    def noticed(self) -> dict[str, str]:
        """Return the requirements that the calls have shown by a warning."""
        return self._noticed

    def lacking(self) -> list[str]:
        return list(filter(versions.is_lacking, self._noticed))

    def used_random_numbers(self) -> bool:
        """Say whether a shared generator has moved on since the answer was loaded."""
        return (random.random(), np.random.random()) != FIRST_DRAWS

    def _begin(self, reading: Reading) -> None:
        work = self._work
        every = [self._uses(name) for name, each in work.answers.items() if reading.view.file in (each.file, each.home)]
        self._names = set[str]().union(*(uses.names for uses in every))
        self._needed = {statement for uses in every for statement in uses.statements}
        self._variables = set[str]().union(*(uses.variables for uses in every))
        arities = {name: len(work.exercises[name].parameters) for name in reading.stand_ins}
        stand_ins: Any = {name: partial(stand_in, name, n, ask=self._ask_helper) for name, n in arities.items()}
        self._loader = Loader(work, self._scratch, self._timed, stand_ins)
        self._watch = ShortcutWatch(self._brief.banned).__enter__()
        _seed()

    def _select(self, name: str, banned: list[str]) -> None:
        """What an answer's calls set is undone before the next one's."""
        stack, function = self._exercise, self._run.function(name)
        stack.enter_context(warnings.catch_warnings())
        stack.enter_context(np.errstate())
        stack.callback(sys.setrecursionlimit, sys.getrecursionlimit())
        with suppress(OSError):
            stack.callback(_change_folder, Path.cwd())
        self._noticed: dict[str, str] = {}
        stack.enter_context(versions.noticing(self._noticed))
        if hasattr(signal, "alarm"):
            signal.alarm(0)
        words = frozenset[str]().union(*(script.words for script in self._work.scripts))
        packages = [ban for ban in banned if "." not in ban and (ban in words or words & INDIRECT_ACCESS)]
        self._is_function, self._banned = callable(function), banned
        self._function = self._watch.watching(function, packages)
        self._watch.calls.clear()  # scratch work is no part of the answer
        _seed()

    def _problem(self, uses: Uses) -> tuple[str, list[dict[str, Any]]]:
        if causes := self._loader.causes.why_not_defined(uses):
            return "error", list(map(asdict, causes))
        return "missing", [asdict(remarks.why_missing(self._work, uses.answer.name))]

    @contextmanager
    def _timed(self, statement: Statement) -> Iterator[float | Failure]:
        self._steps.append(statement)
        try:
            yield self._announce()
        finally:
            self._steps.pop()
            self._announce()

    def _announce(self) -> float | Failure:
        """Say which statement runs now, if any, and learn how long it may."""
        step = None
        for statement in self._steps[-1:]:
            step = Step.of(statement, statement in self._needed or not self._variables.isdisjoint(statement.changes))
        grant: float | Failure = self._ask("step", step)
        # An interrupt that was meant for the statement before must not hit this one.
        self._interruptible_from = time.monotonic() + (grant / 2 if isinstance(grant, float) else 0)
        return grant

    def _ask_helper(self, name: str, args: tuple[Any, ...]) -> Outcome | None:
        self._scratch_help += bool(self._steps)
        if self._steps and self._scratch_help > MOST_SCRATCH_HELP:
            return None
        outcome: Outcome = self._ask("helper", [name, pack(args)])
        return outcome

    def _ask(self, kind: str, body: Any) -> Any:
        with self._line:
            self.reply(kind, body)
            return pickle.loads(receive(self._requests))

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        """Stop the student's code, and never this process's own work."""
        if not (self._state or self._steps) or self._line.locked() or time.monotonic() < self._interruptible_from:
            return
        if any(self._work.locate(each.f_code.co_filename, 1) for each, _ in traceback.walk_stack(frame)):
            raise KeyboardInterrupt


def _seed() -> None:
    random.seed(SEED)
    np.random.seed(SEED)


def _change_folder(folder: Path) -> None:
    with suppress(OSError):
        os.chdir(folder)


def standard_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Take the standard streams for requests and replies, where no code can print into them."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    return pipes


def main() -> None:
    """Serve one's own work, unconfined."""
    Guest(*standard_pipes()).serve()
    os._exit(0)
