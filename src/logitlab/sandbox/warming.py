"""Pay in the warm interpreter, once, for what every student's process would otherwise pay again."""

import importlib
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from logitlab.portable.checking.calling import quiet
from logitlab.sandbox.quick_fits import prepare_fits

_done: set[str] = set()


def warm_up(modules: Iterable[str]) -> None:
    for name in sorted(set(modules) - _done):
        _done.add(name)
        with suppress(ImportError), quiet():
            module = importlib.import_module(name)
            if prepare := PREPARATIONS.get(name):
                prepare(module)


def _close_on_show(pyplot: Any) -> None:
    """Nobody is looking, and open figures would pile up."""
    pyplot.show = lambda *args, **kwargs: pyplot.close("all")


PREPARATIONS = {"matplotlib.pyplot": _close_on_show, "sklearn.linear_model": prepare_fits}
