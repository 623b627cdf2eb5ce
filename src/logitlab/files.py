"""Where the kit lies, and writing files so that a crash or a full disk loses nothing."""

import os
import secrets
from pathlib import Path

from logitlab.errors import UsageError

PACKAGE = Path(__file__).resolve().parent
PARTIAL = ".{}.partial"  # with eight random characters
CACHE_VARIABLE = "LOGITLAB_CACHE"


def user_cache() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("logitlab")).absolute()


def write_atomically(path: Path, content: bytes | str) -> None:
    """Replace `path` in one step, making its folder if need be. Text is written as UTF-8."""
    partial = path.with_name(PARTIAL.format(secrets.token_hex(4)))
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


def remove_partial_files(folder: Path) -> None:
    """Clear up after a `write_atomically` that was killed."""
    for path in folder.glob(PARTIAL.format("[0-9a-f]" * 8)):
        path.unlink(missing_ok=True)


def require_empty(folder: Path) -> None:
    """Refuse a destination that already holds something."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(f"{folder} exists and is not an empty folder. Choose a new one.")
