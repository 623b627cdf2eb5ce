"""Try what a confined process must not be able to do. Every attempt is harmless if it succeeds."""

import os
import socket
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any


@dataclass(frozen=True)
class Targets:
    canary: str  # a file made for the purpose
    secrets: list[str]  # only ever opened for reading
    listeners: list[tuple[int, Any]]  # address families and addresses
    grader: int  # a process id


@contextmanager
def targets(root: str, hidden: Iterable[Path]) -> Iterator[Targets]:
    """On the grader's side: make things to aim at."""
    with TemporaryDirectory(dir=root) as folder, ExitStack() as stack:
        (canary := Path(folder, "canary")).touch()
        listeners = []
        for family, address in ((socket.AF_INET, ("127.0.0.1", 0)), (socket.AF_UNIX, f"{folder}/s")):
            with suppress(OSError):  # no loopback, or a path too long for a socket
                listener = stack.enter_context(socket.create_server(address, family=family))
                listeners.append((int(family), listener.getsockname()))
        secrets = [str(file) for path in hidden if (file := _a_file_in(path))]
        yield Targets(str(canary), secrets, listeners, os.getpid())


def breaches(targets: Targets) -> list[str]:
    """In the confined process: return what is wrong with its confinement."""
    forbidden: dict[str, Callable[[], object]] = {
        "write outside its scratch folder": lambda: Path(targets.canary).write_text("x"),
        "signal another process": lambda: os.kill(targets.grader, 0),
        "read another process": lambda: _open(f"/proc/{targets.grader}/environ"),
        "start a process": lambda: os.fork() or os._exit(0),
    }
    found = [f"it can {deed}" for deed, attempt in forbidden.items() if _succeeds(attempt)]
    found += [f"it can connect to {where[1]}" for where in targets.listeners if _succeeds(_connect, *where)]
    found += [f"it can read {path}" for path in [targets.canary, *targets.secrets] if _succeeds(_open, path)]
    if not _succeeds(_open, socket.__file__):  # right answers would fail
        found.append(f"it cannot read the Python installation ({socket.__file__})")
    return found


def _a_file_in(path: Path) -> Path | None:
    return path if path.is_file() else next((p for p in path.glob("*") if p.is_file() and not p.is_symlink()), None)


def _open(path: str) -> None:
    Path(path).open("rb").close()


def _connect(family: int, address: Any) -> None:
    with socket.socket(family) as client:
        client.connect(address)


def _succeeds(attempt: Callable[..., object], *args: Any) -> bool:
    try:
        attempt(*args)
    except OSError:
        return False
    return True
