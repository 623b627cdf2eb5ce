"""Writing files so that a crash or a full disk loses nothing."""

import os
import secrets
from pathlib import Path

from logitlab.errors import UsageError


def write_atomically(path: Path, content: bytes | str) -> None:
    """Replace `path` in one step, making its folder if need be. Text is written as UTF-8."""
    partial = path.with_name(f".{secrets.token_hex(4)}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                file.write(content.encode(errors="backslashreplace") if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from error


def require_empty(folder: Path) -> None:
    """Refuse a destination that already holds something."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(f"{folder} exists and is not an empty folder. Choose a new one.")
