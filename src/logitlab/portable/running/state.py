"""Tell whether one answer's calls have changed anything that the next answer could meet."""

import builtins
import hashlib
import math
import os
import pickle
import sys
import threading
from collections.abc import Collection, Iterable
from contextlib import suppress
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np


class State:
    """Notes NumPy, Python, the settings and the globals of these names, as the run of a file has left them."""

    def __init__(self, namespaces: Iterable[dict[str, Any]], names: Collection[str]) -> None:
        self._shared = [(vars(module), dict(vars(module))) for module in (np, np.linalg, math, builtins)]
        self._namespaces, self._names = list(namespaces), names
        self._threads, self._digest = threading.active_count(), self._globals()

    def has_changed(self) -> bool:
        patched = any(now.get(name) is not value for now, saved in self._shared for name, value in saved.items())
        return patched or threading.active_count() > self._threads or self._globals() != self._digest

    def _globals(self) -> bytes:
        digest = hashlib.sha256()
        pickler = _ByContent(SimpleNamespace(write=digest.update))
        with suppress(Exception):
            pickler.dump([dict(os.environ), sys.modules["sklearn"].get_config() if "sklearn" in sys.modules else None])
        for namespace in self._namespaces:
            for name in self._names:
                with suppress(Exception):
                    pickler.dump(value := namespace.get(name))
                    pickler.dump(dict(vars(value)) if isinstance(value, type) else None)
        return digest.digest()


class _ByContent(pickle.Pickler):
    def persistent_id(self, value: Any) -> int | None:
        return id(value) if callable(value) or isinstance(value, ModuleType) else None
