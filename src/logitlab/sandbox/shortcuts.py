"""Notice calls of the library functions that an exercise bans, under any alias. Importing them is harmless."""

import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from types import FrameType
from typing import Any


class ShortcutWatch(ExitStack):
    """A ban is a whole package ("sklearn") or one function ("scipy.special.expit")."""

    def __init__(self, banned: Iterable[str]) -> None:
        super().__init__()
        self.calls: set[str] = set()
        self.packages = tuple(name for name in banned if "." not in name)
        self.functions: dict[str, list[str]] = {}
        for name in banned:
            module, _, function = name.rpartition(".")
            if module:
                self.functions.setdefault(module, []).append(function)

    def __enter__(self) -> "ShortcutWatch":
        imported = [module for module in self.functions if module in sys.modules]
        for module in imported:
            self._wrap(module)
        if self.packages or len(imported) < len(self.functions):
            for set_tracer in (sys.settrace, threading.settrace):
                set_tracer(self._trace)
                self.callback(set_tracer, None)
        return self

    def _trace(self, frame: FrameType, event: str, arg: Any) -> Any:
        module = frame.f_globals.get("__name__") or ""
        if module.startswith(self.packages):
            package = module.partition(".")[0]
            if package in self.packages and package not in self.calls and not _importing(frame):
                self.calls.add(package)
        elif module in self.functions and frame.f_code.co_name == "<module>":
            return self._wrap_once_imported
        return None

    def _wrap_once_imported(self, frame: FrameType, event: str, arg: Any) -> Any:
        if event == "return":
            self._wrap(frame.f_globals["__name__"])
        return self._wrap_once_imported

    def _wrap(self, module_name: str) -> None:
        # A ufunc has no frame for a tracer to see, so it is replaced.
        module = sys.modules[module_name]
        for name in self.functions[module_name]:
            if original := getattr(module, name, None):
                setattr(module, name, self._recorder(f"{module_name}.{name}", original))
                self.callback(setattr, module, name, original)

    def _recorder(self, name: str, original: Callable[..., Any]) -> Callable[..., Any]:
        def recorder(*args: Any, **kwargs: Any) -> Any:
            if name not in self.calls and not _importing(sys._getframe()):
                self.calls.add(name)
            return original(*args, **kwargs)

        return recorder


def _importing(frame: FrameType | None) -> bool:
    while frame:
        if frame.f_code.co_filename.startswith("<frozen importlib") or frame.f_code.co_name == "__getattr__":
            return True
        frame = frame.f_back
    return False
