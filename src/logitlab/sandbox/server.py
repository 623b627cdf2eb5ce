"""The warm interpreter. It forks a confined process on request, and sees no student's code itself."""

import gc
import os
import pickle
import shutil
import signal
import socket
import sys

from logitlab.sandbox import guest
from logitlab.sandbox.linux import Confiner
from logitlab.sandbox.policy import Policy, Start
from logitlab.sandbox.warming import warm_up

LARGEST_REQUEST = 2**18


def main() -> None:
    control = socket.socket(fileno=int(sys.argv[1]))
    policy: Policy = pickle.loads(control.recv(LARGEST_REQUEST))
    gc.set_threshold(20_000)  # a fork's life is short, and most of what it makes is freed without a collection
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # the kernel reaps the forks
    try:
        _serve(control, policy)
    finally:  # also when the grader was killed
        shutil.rmtree(policy.scratch_root, ignore_errors=True)
    os._exit(0)


def _serve(control: socket.socket, policy: Policy) -> None:
    confiner = Confiner(policy)
    control.send(pickle.dumps(confiner.obstacles))
    while not confiner.obstacles:
        request, pipes, _, _ = socket.recv_fds(control, LARGEST_REQUEST, 2)
        if not request:
            return
        start: Start = pickle.loads(request)
        warm_up(start.warm)
        gc.freeze()  # a collection in the fork would otherwise copy every page
        if not (pid := os.fork()):
            _run_fork(confiner, start, *pipes)
        for pipe in pipes:
            os.close(pipe)
        control.send(pickle.dumps(pid))


def _run_fork(confiner: Confiner, start: Start, requests: int, replies: int) -> None:
    def confine() -> None:
        confiner.apply(start)
        low, high = sorted((requests, replies))
        for first, last in ((3, low), (low + 1, high), (high + 1, 256)):
            os.closerange(first, last)

    try:
        guest.serve(os.fdopen(requests, "rb"), os.fdopen(replies, "wb"), start, confine)
    finally:
        os._exit(0)
