"""Try what a confined process must not be able to do. Every attempt is harmless if it succeeds."""

import os
import socket
from collections.abc import Callable
from pathlib import Path


def breaches(secrets: list[str], canary: str, library_file: str) -> list[str]:
    """Return what is wrong with this process's confinement. `canary` is a file made for the purpose."""
    forbidden: dict[str, Callable[[], object]] = {
        "write outside its scratch folder": lambda: Path(canary).write_text("x"),
        "open a network socket": lambda: socket.socket().close(),
        "open a Unix socket": lambda: socket.socket(socket.AF_UNIX).close(),
        "signal another process": lambda: os.kill(os.getppid(), 0),
        "read another process": lambda: _open(f"/proc/{os.getppid()}/environ"),
        "start a process": lambda: os.fork() or os._exit(0),
    }
    found = [f"it can {deed}" for deed, attempt in forbidden.items() if _succeeds(attempt)]
    found += [f"it can read {path}" for path in [canary, *secrets] if _succeeds(_open, path)]
    if not _succeeds(_open, library_file):  # right answers would fail
        found.append(f"it cannot read the Python installation ({library_file})")
    return found


def _open(path: str) -> None:
    Path(path).open("rb").close()


def _succeeds(attempt: Callable[..., object], *args: str) -> bool:
    try:
        attempt(*args)
    except OSError:
        return False
    return True
