"""Start sandboxed processes, having first proved that their confinement holds."""

import os
import pickle
import site
import socket
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from logitlab.errors import KitFault, UsageError
from logitlab.files import PACKAGE
from logitlab.sandbox import proof
from logitlab.sandbox.protocol import Confinement, Limits, Policy, Start, send
from logitlab.sandbox.session import Session, Stopped
from logitlab.sandbox.watchdog import Watchdog

SYSTEM_PATHS = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /nix/store /etc/ld.so.cache /etc/localtime
    /usr/share/fonts /usr/share/zoneinfo /sys/devices/system/cpu /dev/urandom /System/Library /Library/Fonts
"""
INHERITED_VARIABLES = ("SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "PYTHONHOME")
ENVIRONMENT = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"),
    "JOBLIB_MULTIPROCESSING": "0",  # n_jobs=-1 runs in the one process
    "MALLOC_ARENA_MAX": "1",  # a thread does not reserve 64 MB of the memory limit
    "MPLBACKEND": "Agg",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}
WAYS_OUT = (
    "Grade on macOS, or on Linux 5.13 or later with Landlock and libseccomp (WSL 2 or a container will do), "
    "or pass --no-sandbox for code that you trust."
)


class Unconfined(Exception):
    """This kind of confinement does not hold on this machine."""


class Sandbox(ExitStack):
    """Uses the first of `confinements` that holds. No process can read the files or folders in `hidden`."""

    def __init__(self, confinements: Sequence[Confinement], hidden: Iterable[Path] = (), fork: bool = True) -> None:
        super().__init__()
        self._hidden = sorted({path.resolve() for path in (*hidden, PACKAGE / "bundled")})
        self._fork = fork and sys.platform == "linux"
        self.warm = frozenset[str]()  # the libraries that the latest process started with
        reasons = []
        for confinement in confinements:
            try:
                self._open(confinement)
                return
            except Unconfined as reason:
                reasons.append(" ".join(str(reason).split()))
                self.close()
        raise UsageError(f"Students' code cannot be confined here: {reasons[0].rstrip('.')}. {WAYS_OUT}")

    def start(self, memory_mb: int, warm: Iterable[str] = ()) -> Session:
        try:
            folder = TemporaryDirectory(dir=self._root, ignore_cleanup_errors=True)
            self.warm = self.warm.union(warm) if self._fork else frozenset(warm)
            start = Start(folder.name, memory_mb * 2**20, sorted(self.warm))
            session = self._forked(start, folder) if self._fork else self._spawned(start, folder)
            error = session.start_error()
        except (OSError, EOFError, psutil.Error) as fault:
            raise KitFault(f"the sandbox could not start a process: {fault!r}") from fault
        if error:
            session.close()
            raise Unconfined(error)
        return session

    def _open(self, confinement: Confinement) -> None:
        if confinement != "none" and sys.platform not in ("linux", "darwin"):
            raise Unconfined(f"there is no sandbox for {sys.platform}")
        self.confinement = confinement
        root = self.enter_context(TemporaryDirectory(prefix="logitlab-", ignore_cleanup_errors=True))
        self._root = os.path.realpath(root)
        self._policy = Policy(confinement, _readable(), list(map(str, self._hidden)), self._root)
        if confinement == "account":
            Path(self._root).chmod(0o711)
        self.watchdog = Watchdog()
        self.callback(self.watchdog.close)
        self._spawned_processes: list[subprocess.Popen[bytes]] = []
        self.callback(self._end_spawned)
        if self._fork:
            self._start_server()
        if confinement != "none":
            self._prove()

    def _python(self, module: str, *args: str, pipe: int, keep: Sequence[int] = ()) -> subprocess.Popen[bytes]:
        inherited = {name: os.environ[name] for name in INHERITED_VARIABLES if name in os.environ}
        folders = dict.fromkeys(("HOME", "USERPROFILE", "MPLCONFIGDIR"), self._root)
        return subprocess.Popen(
            [sys.executable, "-P", "-m", f"logitlab.sandbox.{module}", *args],
            env=inherited | ENVIRONMENT | folders | {"PYTHONPATH": os.pathsep.join(_import_paths())},
            cwd=self._root,
            stdin=pipe,
            stdout=pipe,
            stderr=subprocess.DEVNULL,
            pass_fds=keep,
            start_new_session=self._fork,  # off the terminal; it ends when the grader's socket closes
        )

    def _start_server(self) -> None:
        self._control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            server = self._python("server", str(theirs.fileno()), pipe=subprocess.DEVNULL, keep=[theirs.fileno()])
        self.callback(server.wait)
        self.callback(self._control.close)
        try:
            self._control.send(pickle.dumps(self._policy))
            error = pickle.loads(self._control.recv(2**16))
        except (OSError, EOFError) as fault:
            raise KitFault(f"the sandbox's interpreter did not start: {fault!r}") from fault
        if error:
            raise Unconfined(error)

    def _forked(self, start: Start, folder: TemporaryDirectory[str]) -> Session:
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        try:
            socket.send_fds(self._control, [pickle.dumps(start)], [their_requests, their_replies])
        finally:
            os.close(their_requests)
            os.close(their_replies)
        pid = pickle.loads(self._control.recv(64))
        return Session(pid, os.fdopen(requests, "wb"), os.fdopen(replies, "rb"), folder)

    def _spawned(self, start: Start, folder: TemporaryDirectory[str]) -> Session:
        process = self._python("guest", pipe=subprocess.PIPE)
        assert process.stdin and process.stdout
        self._spawned_processes = [*(earlier for earlier in self._spawned_processes if earlier.poll() is None), process]
        send(process.stdin, pickle.dumps((self._policy, start)))
        return Session(process.pid, process.stdin, process.stdout, folder)

    def _end_spawned(self) -> None:
        for process in self._spawned_processes:
            process.kill()
            process.wait()

    def _prove(self) -> None:
        with proof.targets(self._root, self._hidden) as targets, self.watchdog.allow(Limits()) as allowance:
            session = self.start(Limits().memory_mb)
            try:
                breaches = session.breaches(targets, allowance)
            except Stopped:
                breaches = ["it cannot run at all"]
            session.close()
        if breaches:
            raise Unconfined(f"in a trial of a confined process, {' and '.join(breaches)}")


def _import_paths() -> list[str]:
    """Return where Python finds its libraries: never the working folder, which may be a course or a class."""
    known = {*sysconfig.get_paths().values(), *site.getsitepackages(), site.getusersitepackages()}
    for name in ("numpy", "scipy", "sklearn", "logitlab"):
        if (spec := find_spec(name)) and spec.origin:
            known.add(str(Path(spec.origin).parents[1]))
    return [path for path in sys.path if path in known]


def _readable() -> list[str]:
    libraries = [Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)]
    paths = [*map(Path, _import_paths()), *libraries, *map(Path, SYSTEM_PATHS.split())]
    found = {path.resolve() for path in paths if os.access(path, os.R_OK)}
    return sorted(str(path) for path in found if found.isdisjoint(path.parents))
