"""A function that one of a student's files lends to another, with no import."""

import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np


class Link:
    """`find` is asked for the function when it is called, so its file need not run before."""

    def __init__(self, name: str, find: Callable[[str], Any]) -> None:
        self.__name__, self._find = name, find
        self.__doc__ = f"Your {name}, from the files saved beside this one."

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._linked()(*args, **kwargs)

    def _linked(self) -> Any:
        """By this frame's name, `shortcuts` tells the other file's scratch work from the answer's own calls."""
        return self._find(self.__name__)


class SetUp:
    """What a file has set up for its functions: the working folder, and which errors and warnings are fatal."""

    def __init__(self) -> None:
        """Make it before the file runs, and `fix` it after."""
        self._folder: Path | None = None
        self._errors: dict[str, Any] = dict(np.geterr())
        self._filters: list[Any] = list(warnings.filters)

    def fix(self) -> None:
        with suppress(OSError):
            self._folder = Path.cwd()
        self._errors = dict(np.geterr().items() - self._errors.items())
        self._filters = [] if warnings.filters == self._filters else list(warnings.filters)

    def around(self, function: Callable[..., Any]) -> Callable[..., Any]:
        return self._applied()(function) if self._folder else function

    @contextmanager
    def _applied(self) -> Iterator[None]:
        with ExitStack() as undo, np.errstate(**self._errors):
            if self._filters:
                undo.enter_context(warnings.catch_warnings())
                warnings.filters[:] = self._filters  # type: ignore[index]
            with suppress(OSError):
                undo.callback(os.chdir, Path.cwd())
                os.chdir(self._folder or ".")
            yield
