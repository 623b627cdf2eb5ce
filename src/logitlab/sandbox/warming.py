"""Pay in the warm interpreter, once, for what every student's process would otherwise pay again."""

import importlib
import inspect
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import numpy as np

from logitlab.checking.calling import quiet

# scikit-learn asks these about each array at each step, and for a NumPy array the answer never varies.
KIND_OF_ARRAY = ("is_into_dataframe", "is_into_series", "get_namespace_and_device")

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


def _prepare_fits(linear_model: Any) -> None:
    """Most of a small fit goes on checks. Answer those in advance that always come out the same."""
    from sklearn.metrics import confusion_matrix, log_loss
    from sklearn.model_selection import GridSearchCV, cross_val_score
    from sklearn.pipeline import Pipeline, make_pipeline
    from sklearn.preprocessing import StandardScaler

    constructors = [kind.__init__ for kind in (Pipeline, StandardScaler, linear_model.LogisticRegression)]
    for function in [np.unique, *constructors, *map(inspect.unwrap, (log_loss, confusion_matrix))]:
        vars(function)["__signature__"] = inspect.signature(function)
    for name, module in list(sys.modules.items()):
        if name.startswith(("sklearn.", "narwhals.stable")):
            for question in vars(module).keys() & KIND_OF_ARRAY:
                setattr(module, question, _answered_for_arrays(getattr(module, question)))

    # A first fit imports more modules and fills caches, and a few more let Python specialise the code.
    X, y = np.arange(40.0).reshape(20, 2), np.arange(20) % 2
    model = make_pipeline(StandardScaler(), linear_model.LogisticRegression())
    cross_val_score(model, X, y, scoring="neg_log_loss")
    GridSearchCV(model, {"logisticregression__C": [0.1, 1.0]}, scoring="neg_log_loss").fit(X, y)


def _answered_for_arrays(question: Callable[..., Any]) -> Callable[..., Any]:
    answer = question(np.zeros(1))

    def ask(*args: Any, **kwargs: Any) -> Any:
        return answer if len(args) == 1 and type(args[0]) is np.ndarray and not kwargs else question(*args, **kwargs)

    return ask


PREPARATIONS = {"matplotlib.pyplot": _close_on_show, "sklearn.linear_model": _prepare_fits}
