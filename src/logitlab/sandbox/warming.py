"""Pay in the warm interpreter, once, for what every student's process would otherwise pay again."""

import importlib
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import numpy as np

from logitlab.checking.calling import quiet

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


def _fit_once(linear_model: Any) -> None:
    """A first fit imports more modules and fills caches, and a few more let Python specialise the code."""
    from sklearn.model_selection import cross_val_score
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    # A sixth of a small fit goes on asking whether arrays are data frames.
    if frames := sys.modules.get("narwhals.stable.v2.dependencies"):
        for name in {"is_into_dataframe", "is_into_series"} & vars(frames).keys():
            setattr(frames, name, _false_for_arrays(getattr(frames, name)))
    model = make_pipeline(StandardScaler(), linear_model.LogisticRegression())
    cross_val_score(model, np.arange(40.0).reshape(20, 2), np.arange(20) % 2, scoring="neg_log_loss")


def _false_for_arrays(test: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: type(value) is not np.ndarray and test(value)


PREPARATIONS = {"matplotlib.pyplot": _close_on_show, "sklearn.linear_model": _fit_once}
