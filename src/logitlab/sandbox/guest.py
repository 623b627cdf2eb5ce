"""A student's process, which confines itself before it serves any request."""

import os
import pickle
import sys
import tempfile
from collections.abc import Callable
from typing import IO

from logitlab.portable.running.guest import Guest, standard_pipes
from logitlab.portable.running.protocol import receive
from logitlab.sandbox import proof
from logitlab.sandbox.policy import Start
from logitlab.sandbox.warming import warm_up


class ConfinedGuest(Guest):
    def breaches(self, targets: proof.Targets) -> list[str]:
        return proof.breaches(targets)


def serve(requests: IO[bytes], replies: IO[bytes], start: Start, confine: Callable[[], None]) -> None:
    guest = ConfinedGuest(requests, replies)
    os.chdir(start.scratch)
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = start.scratch
    sys.argv[1:] = []
    try:
        confine()
    except Exception as error:
        guest.reply("done", f"{type(error).__name__}: {error}")
        return
    guest.reply("done", None)
    guest.serve()


def main() -> None:
    """Serve in a process of its own, where there is no warm interpreter to fork."""
    requests, replies = standard_pipes()
    policy, start = pickle.loads(receive(requests))
    warm_up(start.warm)

    def confine() -> None:
        if policy.confinement != "none":
            from logitlab.sandbox import macos

            macos.confine(policy, start)

    serve(requests, replies, start, confine)
