"""Notice calls of the library functions that an exercise bans, under any alias. Importing them is harmless."""

import sys
import threading
from collections.abc import Callable, Collection, Iterable
from contextlib import ExitStack
from functools import wraps
from types import FrameType, ModuleType
from typing import Any

from .importing import after_import


class ShortcutWatch(ExitStack):
    """A ban is a whole package ("sklearn") or one function ("scipy.special.expit"). Open it before any code runs."""

    def __init__(self, banned: Iterable[str]) -> None:
        super().__init__()
        self.calls: set[str] = set()
        self._packages: tuple[str, ...] = ()
        self._functions: dict[str, list[str]] = {}
        for module, _, function in (name.rpartition(".") for name in banned if "." in name):
            self._functions.setdefault(module, []).append(function)

    def __enter__(self) -> "ShortcutWatch":
        for name in self._functions.keys() & sys.modules.keys():
            self._wrap(sys.modules[name])
        self.enter_context(after_import(self._functions, self._wrap))
        return self

    def watching(self, function: Callable[..., Any], packages: Collection[str]) -> Callable[..., Any]:
        """Return the function, with its calls into these packages noticed too. That slows a Python loop down."""
        self._packages = tuple(packages)

        def traced(*args: Any) -> Any:
            threading.settrace(self._trace)
            sys.settrace(self._trace)
            try:
                return function(*args)
            finally:
                sys.settrace(None)
                threading.settrace(None)

        return traced if packages else function

    def _trace(self, frame: FrameType, event: str, arg: Any) -> None:
        module = frame.f_globals.get("__name__") or ""
        if module.startswith(self._packages):
            package = module.partition(".")[0]
            if package in self._packages and package not in self.calls and not _importing(frame):
                self.calls.add(package)

    def _wrap(self, module: ModuleType) -> None:
        # A ufunc has no frame for a tracer to see, so it is replaced.
        for name in self._functions[module.__name__]:
            if original := getattr(module, name, None):
                setattr(module, name, _Recorder(f"{module.__name__}.{name}", original, self.calls))
                self.callback(setattr, module, name, original)


class _Recorder:
    """Has all the attributes of the original, such as a ufunc's `reduce`."""

    def __init__(self, name: str, original: Callable[..., Any], calls: set[str]) -> None:
        self._name, self._calls = name, calls
        wraps(original)(self)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self._name not in self._calls and not _importing(sys._getframe()):
            self._calls.add(self._name)
        return vars(self)["__wrapped__"](*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self).get("__wrapped__"), name)

    def __reduce__(self) -> Any:
        return _resolve, (self._name,)


def _resolve(name: str) -> Any:
    module, _, function = name.rpartition(".")
    return getattr(sys.modules[module], function)


def _importing(frame: FrameType | None) -> bool:
    """Say whether the call comes from an import, or from a file's scratch work, and so not from the answer."""
    while frame:
        code = frame.f_code
        if code.co_filename.startswith("<frozen importlib") or code.co_name in ("__getattr__", "_linked"):
            return True
        frame = frame.f_back
    return False
