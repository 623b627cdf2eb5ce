"""Start sandboxed processes, having first proved that their confinement holds."""

import json
import os
import pickle
import socket
import subprocess
import sys
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

import psutil

from logitlab.errors import KitFault, UsageError
from logitlab.files import PACKAGE
from logitlab.portable.marking.allowance import Watchdog
from logitlab.portable.marking.session import Session, Stopped
from logitlab.portable.running.protocol import LAUNCHER, VARIABLES, Limits, receive, send
from logitlab.sandbox import proof
from logitlab.sandbox.environment import Environment, interpreter_for
from logitlab.sandbox.metering import MeteredAllowance
from logitlab.sandbox.policy import LARGEST_FILE, Confinement, Policy, Start

SYSTEM_PATHS = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /nix/store /etc/ld.so.cache /etc/localtime
    /usr/share/fonts /usr/share/zoneinfo /sys/devices/system/cpu /dev/urandom /System/Library /Library/Fonts
"""
INHERITED_VARIABLES = ("SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "PYTHONHOME")
WAYS_OUT = (
    "Grade on macOS, or on Linux 5.13 or later with Landlock and libseccomp (WSL 2 or a container will do), "
    "or pass --no-sandbox for code that you trust."
)


class Unconfined(Exception):
    """This kind of confinement does not hold on this machine. The arguments are the reasons."""


class Sandbox(ExitStack):
    """Uses the first of `confinements` that holds. No process can read the files or folders in `hidden`."""

    def __init__(
        self,
        confinements: Sequence[Confinement],
        hidden: Iterable[Path] = (),
        environment: Environment | None = None,
        fork: bool = True,
    ) -> None:
        super().__init__()
        self._interpreter = interpreter_for(environment)
        self._hidden = sorted({path.resolve() for path in (*hidden, PACKAGE / "bundled")})
        self._fork = fork and sys.platform == "linux"
        self._warm = frozenset[str]()  # the libraries that were last asked for
        self.obstacles: list[str] = []  # why the earlier confinements do not hold
        for confinement in confinements:
            try:
                self._open(confinement)
                return
            except Unconfined as refusal:
                reasons = (" ".join(reason.split()).rstrip(".") for reason in refusal.args)
                self.obstacles = list(dict.fromkeys([*self.obstacles, *reasons]))
                self.close()
        raise UsageError(f"Students' code cannot be confined here: {'; '.join(self.obstacles)}. {WAYS_OUT}")

    def start(self, memory_mb: int, warm: Sequence[str] | None = ()) -> Session:
        """Start a process with just these libraries imported or, given None, with whichever is quickest."""
        try:
            folder = TemporaryDirectory(dir=self._root, ignore_cleanup_errors=True)
            self._warm = self._warm if warm is None and self._fork else frozenset(warm or ())
            start = Start(folder.name, memory_mb * 2**20, sorted(self._warm))
            session = self._forked(start, folder) if self._fork else self._spawned(start, folder)
        except (OSError, EOFError, psutil.Error) as fault:
            raise KitFault(f"the sandbox could not start a process: {fault!r}") from fault
        session.warm = self._warm
        return session

    def require_room(self) -> None:
        """Call this when a student's code could not write, to learn whether that was the disk's fault."""
        try:
            with TemporaryFile(dir=self._root) as file:
                file.write(bytes(LARGEST_FILE))
        except OSError as error:
            raise KitFault(f"the temporary folder {Path(self._root).parent} is unusable: {error.strerror}") from error

    def _open(self, confinement: Confinement) -> None:
        if confinement != "none" and sys.platform not in ("linux", "darwin"):
            raise Unconfined(f"there is no sandbox for {sys.platform}")
        self.confinement = confinement
        root = self.enter_context(TemporaryDirectory(prefix="logitlab-", ignore_cleanup_errors=True))
        self._root = os.path.realpath(root)
        self._policy = Policy(confinement, self._readable(), list(map(str, self._hidden)), self._root)
        if confinement == "account":
            Path(self._root).chmod(0o711)
        self._waiting = self.enter_context(ExitStack())  # for the warm interpreters, once all are told to end
        self.watchdog = Watchdog(MeteredAllowance)
        self.callback(self.watchdog.close)
        self._spawned_processes: list[subprocess.Popen[bytes]] = []
        self.callback(self._end_spawned)
        self._servers: dict[frozenset[str], socket.socket] = {}  # the warm interpreters, by their libraries
        if confinement != "none":
            self._prove()

    def _python(self, module: str, *args: str, pipe: int, keep: Sequence[int] = ()) -> subprocess.Popen[bytes]:
        inherited = {name: os.environ[name] for name in INHERITED_VARIABLES if name in os.environ}
        folders = dict.fromkeys(("HOME", "USERPROFILE", "MPLCONFIGDIR"), self._root)
        return subprocess.Popen(
            [self._interpreter.executable, "-c", LAUNCHER, str(PACKAGE), f"logitlab.sandbox.{module}", *args],
            env=inherited | VARIABLES | folders | {"PYTHONPATH": os.pathsep.join(self._interpreter.import_paths)},
            cwd=self._root,
            stdin=pipe,
            stdout=pipe,
            stderr=subprocess.DEVNULL,
            pass_fds=keep,
            start_new_session=self._fork,  # off the terminal; it ends when the grader's socket closes
        )

    def _start_server(self) -> socket.socket:
        control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            server = self._python("server", str(theirs.fileno()), pipe=subprocess.DEVNULL, keep=[theirs.fileno()])
        self._waiting.callback(server.wait)
        self.callback(control.close)
        try:
            control.send(pickle.dumps(self._policy))
            obstacles = pickle.loads(control.recv(2**16))
        except (OSError, EOFError) as fault:
            raise KitFault(f"the sandbox's interpreter did not start: {fault!r}") from fault
        if obstacles:
            raise Unconfined(*obstacles)
        return control

    def _forked(self, start: Start, folder: TemporaryDirectory[str]) -> Session:
        if self._warm not in self._servers:
            self._servers[self._warm] = self._start_server()
        control = self._servers[self._warm]
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        try:
            socket.send_fds(control, [pickle.dumps(start)], [their_requests, their_replies])
        finally:
            os.close(their_requests)
            os.close(their_replies)
        pid = pickle.loads(control.recv(64))
        return _session(pid, os.fdopen(requests, "wb"), os.fdopen(replies, "rb"), folder)

    def _spawned(self, start: Start, folder: TemporaryDirectory[str]) -> Session:
        process = self._python("guest", pipe=subprocess.PIPE)
        assert process.stdin and process.stdout
        self._spawned_processes = [*(earlier for earlier in self._spawned_processes if earlier.poll() is None), process]
        send(process.stdin, pickle.dumps((self._policy, start)))
        return _session(process.pid, process.stdin, process.stdout, folder)

    def _end_spawned(self) -> None:
        for process in self._spawned_processes:
            process.kill()
            process.wait()

    def _prove(self) -> None:
        with proof.targets(self._root, self._hidden) as targets, self.watchdog.allow(Limits()) as allowance:
            session = self.start(Limits().memory_mb)
            try:
                breaches = session.ask(("breaches", targets), allowance, json.loads)
            except Stopped:
                breaches = ["it cannot run at all"]
            session.close()
        if breaches:
            raise Unconfined(f"in a trial of a confined process, {' and '.join(breaches)}")

    def _readable(self) -> list[str]:
        libraries = [Path(prefix, "lib") for prefix in self._interpreter.prefixes]
        paths = [*map(Path, self._interpreter.import_paths), PACKAGE, *libraries, *map(Path, SYSTEM_PATHS.split())]
        found = {path.resolve() for path in paths if os.access(path, os.R_OK)}
        return sorted(str(path) for path in found if found.isdisjoint(path.parents))


def _session(pid: int, requests: IO[bytes], replies: IO[bytes], folder: TemporaryDirectory[str]) -> Session:
    """Wait until the process has confined itself."""
    session = Session(psutil.Process(pid), requests, replies, folder)
    if error := json.loads(receive(replies).removeprefix(b"done ")):
        session.close()
        raise Unconfined(error)
    return session
