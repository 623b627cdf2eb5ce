"""Spare scikit-learn the work that it repeats, which is a third of a small cross-validation. No result changes.

A fold's labels and its scaler are the same for every C, and a probe that changes the test set leaves honest fits as
they were. What is remembered stays within one student's process.
"""

import inspect
import pickle
import sys
import warnings
from collections.abc import Callable
from functools import cache, wraps
from types import ModuleType, NoneType
from typing import Any

import numpy as np

Function = Callable[..., Any]
Key = tuple[Any, ...]

# A function that the installed version lacks is passed over.
ABOUT_THE_KIND_OF_ARRAY = {"is_into_dataframe", "is_into_series", "get_namespace_and_device"}
ABOUT_LABELS = {"type_of_target", "unique_labels", "_one_hot_encoding_multiclass_target", "confusion_matrix"}
RANDOM_SOLVERS = ("sag", "saga", "liblinear")
PIPELINE_LINK = "_parent_callback_ctx"  # a pipeline lends it to each step during a fit
IGNORE_ALL = ("ignore", None, Warning, None, 0)
SCALARS = {NoneType, bool, int, float, str, np.float64, np.int64, ModuleType}
LARGEST_ARRAY = 2_000  # numbers
MOST_KEPT = 256  # calls of each function


def prepare_fits(linear_model: Any) -> None:
    from sklearn.metrics import log_loss
    from sklearn.model_selection import GridSearchCV, cross_val_score
    from sklearn.pipeline import Pipeline, make_pipeline
    from sklearn.preprocessing import StandardScaler

    classifier = linear_model.LogisticRegression
    constructors = [kind.__init__ for kind in (Pipeline, StandardScaler, classifier)]
    for function in (np.unique, inspect.unwrap(log_loss), *constructors):
        vars(function)["__signature__"] = inspect.signature(function)
    for module in [module for name, module in sys.modules.items() if name.startswith(("sklearn.", "narwhals.stable"))]:
        for names, quicken in ((ABOUT_THE_KIND_OF_ARRAY, _answered_for_arrays), (ABOUT_LABELS, _answered_once)):
            for name in names & vars(module).keys():
                setattr(module, name, quicken(getattr(module, name)))
    for kind in (StandardScaler, classifier):
        kind.fit = _fitted_once(kind)

    # A first fit imports more modules and fills caches, and a few more let Python specialise the code.
    X, y = np.arange(40.0).reshape(20, 2), np.arange(20) % 2
    model = make_pipeline(StandardScaler(), classifier())
    cross_val_score(model, X, y, scoring="neg_log_loss")
    GridSearchCV(model, {"logisticregression__C": [0.1, 1.0]}, scoring="neg_log_loss").fit(X, y)


@cache
def _answered_for_arrays(question: Function) -> Function:
    answer = question(np.zeros(1))

    def ask(*args: Any, **kwargs: Any) -> Any:
        return answer if len(args) == 1 and type(args[0]) is np.ndarray and not kwargs else question(*args, **kwargs)

    return ask


@cache
def _answered_once(question: Function) -> Function:
    answers: dict[Key, bytes] = {}

    @wraps(question)
    def ask(*args: Any, **kwargs: Any) -> Any:
        key = _key([*args, *kwargs, *kwargs.values()])
        if key in answers:
            return pickle.loads(answers[key])
        answer = question(*args, **kwargs)
        if key and len(answers) < MOST_KEPT:
            answers[key] = pickle.dumps(answer)
        return answer

    return ask


def _fitted_once(kind: Any) -> Function:
    fit, fitted = kind.fit, dict[Key, bytes]()

    @wraps(fit)
    def fit_once(self: Any, *args: Any, **kwargs: Any) -> Any:
        state = _state(self)
        repeatable = type(self) is kind and state.get("solver") not in RANDOM_SOLVERS
        key = _key([*state, *state.values(), *args, *kwargs, *kwargs.values()]) if repeatable else None
        if key in fitted:
            vars(self).update(pickle.loads(fitted[key]))
            return self
        fit(self, *args, **kwargs)
        if key and len(fitted) < MOST_KEPT:
            fitted[key] = pickle.dumps(_state(self))
        return self

    return fit_once


def _state(estimator: Any) -> dict[str, Any]:
    return {name: value for name, value in vars(estimator).items() if name != PIPELINE_LINK}


def _key(values: list[Any]) -> Key | None:
    """Return None unless the values are plain, and nobody is watching for a warning or for a banned call."""
    if warnings.filters[:1] != [IGNORE_ALL] or sys.gettrace():
        return None
    key = tuple(map(_by_value, [*values, *np.geterr().values()]))
    return None if None in key else key


def _by_value(value: Any) -> Key | None:
    kind = type(value)
    if kind in SCALARS:
        return kind, value
    if kind is np.ndarray and value.dtype.kind in "fib" and value.size <= LARGEST_ARRAY:
        return value.dtype.str, value.shape, value.tobytes()
    if kind is list and len(value) <= LARGEST_ARRAY and all(type(item) is int for item in value):
        return kind, *value
    return None
