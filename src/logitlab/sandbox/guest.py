"""The process that runs a student's code. Nothing that it replies is trusted."""

import builtins
import json
import math
import os
import pickle
import random
import signal
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any

import numpy as np
import numpy.random

from logitlab.portable.checking.calling import OUT_OF_MEMORY, quiet, record
from logitlab.portable.checking.plain import pack
from logitlab.sandbox import proof
from logitlab.sandbox.loader import Loader, locate
from logitlab.sandbox.protocol import LARGEST_REPLY, Program, Start, receive, send
from logitlab.sandbox.shortcuts import ShortcutWatch
from logitlab.sandbox.warming import warm_up

# A change to one of these would reach the next exercise.
SHARED = [(module, dict(vars(module))) for module in (np, np.linalg, math, builtins)]
RECURSION_LIMIT = sys.getrecursionlimit()
FIRST_DRAWS = random.Random(0).random(), np.random.RandomState(0).random()


class Guest:
    """Each public method answers the request of its name."""

    def __init__(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        self._requests, self._replies = requests, replies
        self._exercise = ExitStack()
        self._lock = threading.Lock()

    def breaches(self, targets: proof.Targets) -> list[str]:
        return proof.breaches(targets)

    def load(self, program: Program) -> dict[str, Any] | None:
        """Run the statements that one answer needs. Return None if an earlier answer has spoilt this process."""
        self._exercise.close()
        has_alarm = hasattr(signal, "getitimer") and any(signal.getitimer(signal.ITIMER_REAL))
        if has_alarm or threading.active_count() > 1:
            return None
        sys.setrecursionlimit(RECURSION_LIMIT)
        random.seed(0)
        np.random.seed(0)
        for name, content in program.data.items():
            with suppress(OSError):
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                Path(name).write_bytes(content)
        self._exercise.enter_context(quiet())
        self._watch = self._exercise.enter_context(ShortcutWatch(program.banned))
        loader = Loader(program, on_step=lambda step: self.reply("step", step), call_helper=self._call_helper)
        self._function = loader.answer()
        self._watch.calls.clear()  # scratch work is no part of the answer
        return {"callable": callable(self._function), "failures": loader.failures}

    def call(self, calls: bytes) -> dict[str, Any]:
        outcomes = []
        for args in pickle.loads(calls):
            outcomes.append(record(self._function, args, locate))
            if (failure := outcomes[-1][1]) and failure[0] in ("KeyboardInterrupt", OUT_OF_MEMORY):
                break
        return {"outcomes": outcomes, "shortcuts": sorted(self._watch.calls)}

    def patched(self) -> bool:
        """Say whether some answer has altered NumPy or Python itself."""
        return any(vars(module).get(name) is not value for module, saved in SHARED for name, value in saved.items())

    def drew_lots(self) -> bool:
        """Say whether a shared generator has moved on since `load` seeded it."""
        return (random.random(), np.random.random()) != FIRST_DRAWS

    def reply(self, kind: str, body: Any) -> None:
        payload = f"{kind} {json.dumps(body)}".encode()
        send(self._replies, payload if len(payload) <= LARGEST_REPLY else b"too-large")

    def _call_helper(self, name: str, args: tuple[Any, ...]) -> Any:
        with self._lock:
            self.reply("helper", [name, pack(args)])
            return pickle.loads(receive(self._requests))


def serve(requests: IO[bytes], replies: IO[bytes], start: Start, confine: Callable[[], None]) -> None:
    guest = Guest(requests, replies)
    os.chdir(start.scratch)
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = start.scratch
    sys.argv[1:] = []
    signal.signal(signal.SIGINT, signal.default_int_handler)  # how the watchdog asks where the code has got to
    try:
        confine()
    except Exception as error:
        guest.reply("done", f"{type(error).__name__}: {error}")
        return
    guest.reply("done", None)
    with suppress(EOFError):
        while True:
            request, *args = pickle.loads(receive(requests))
            guest.reply("done", getattr(guest, request)(*args))


def main() -> None:
    """Serve in a process of its own, where there is no warm interpreter to fork."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    policy, start = pickle.loads(receive(requests))
    warm_up(start.warm)

    def confine() -> None:
        if policy.confinement != "none":
            from logitlab.sandbox import macos

            macos.confine(policy, start)

    serve(requests, replies, start, confine)


if __name__ == "__main__":
    main()
