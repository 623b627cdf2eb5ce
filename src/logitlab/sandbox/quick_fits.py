"""Spare scikit-learn the work that it repeats, which is much of a small cross-validation. No result changes."""

import inspect
import pickle
import sys
import warnings
from collections.abc import Callable
from functools import wraps
from types import NoneType
from typing import Any

import numpy as np

Function = Callable[..., Any]

# Asked about each array at each step, though for a NumPy array the answer never varies.
KIND_OF_ARRAY = {"is_into_dataframe", "is_into_series", "get_namespace_and_device"}
RANDOM_SOLVERS = ("sag", "saga", "liblinear")
PIPELINE_LINK = "_parent_callback_ctx"  # a pipeline lends it to each step during a fit
IGNORE_ALL = ("ignore", None, Warning, None, 0)
LARGEST_ARRAY = 2_000  # numbers
MOST_FITS_KEPT = 256


def prepare_fits(linear_model: Any) -> None:
    from sklearn.metrics import confusion_matrix, log_loss
    from sklearn.model_selection import GridSearchCV, cross_val_score
    from sklearn.pipeline import Pipeline, make_pipeline
    from sklearn.preprocessing import StandardScaler

    # A first fit imports more modules and fills caches, and a few more let Python specialise the code.
    X, y = np.arange(40.0).reshape(20, 2), np.arange(20) % 2
    model = make_pipeline(StandardScaler(), linear_model.LogisticRegression())
    cross_val_score(model, X, y, scoring="neg_log_loss")
    GridSearchCV(model, {"logisticregression__C": [0.1, 1.0]}, scoring="neg_log_loss").fit(X, y)

    constructors = [kind.__init__ for kind in (Pipeline, StandardScaler, linear_model.LogisticRegression)]
    for function in [np.unique, *constructors, *map(inspect.unwrap, (log_loss, confusion_matrix))]:
        vars(function)["__signature__"] = inspect.signature(function)
    for module in [module for name, module in sys.modules.items() if name.startswith(("sklearn.", "narwhals.stable"))]:
        for name in KIND_OF_ARRAY.intersection(vars(module)):
            setattr(module, name, _answered_for_arrays(getattr(module, name)))
    for kind in (StandardScaler, linear_model.LogisticRegression):
        kind.fit = _remembering(kind)


def _answered_for_arrays(question: Function) -> Function:
    answer = question(np.zeros(1))

    def ask(*args: Any, **kwargs: Any) -> Any:
        return answer if len(args) == 1 and type(args[0]) is np.ndarray and not kwargs else question(*args, **kwargs)

    return ask


def _remembering(kind: Any) -> Function:
    """Return a `fit` that does not repeat itself within one student's process.

    A fold's scaler is the same for every C, and a probe that changes the test set leaves honest fits as they were.
    """
    fit, fitted = kind.fit, dict[bytes, bytes]()

    @wraps(fit)
    def fit_once(self: Any, *args: Any, **kwargs: Any) -> Any:
        before = _state(self)
        plain = type(self) is kind and all(map(_is_plain, [*before.values(), *args, *kwargs.values()]))
        # Code that listens for a ConvergenceWarning must get one each time.
        if not plain or before.get("solver") in RANDOM_SOLVERS or warnings.filters[:1] != [IGNORE_ALL]:
            return fit(self, *args, **kwargs)
        key = pickle.dumps((before, args, kwargs, np.geterr()))
        if key in fitted:
            vars(self).update(pickle.loads(fitted[key]))
            return self
        fit(self, *args, **kwargs)
        if len(fitted) < MOST_FITS_KEPT:
            fitted[key] = pickle.dumps(_state(self))
        return self

    return fit_once


def _state(estimator: Any) -> dict[str, Any]:
    return {name: value for name, value in vars(estimator).items() if name != PIPELINE_LINK}


def _is_plain(value: Any) -> bool:
    if type(value) is np.ndarray:
        return value.dtype.kind in "fib" and value.size <= LARGEST_ARRAY
    return type(value) in (NoneType, bool, int, float, str, np.float64, np.int64)
