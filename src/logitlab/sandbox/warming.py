"""Pay in the warm interpreter, once, for what every student's process would otherwise pay again.

It only imports and uses the libraries, and changes nothing in them.
"""

import importlib
from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from logitlab.portable.checking.calling import quiet

_done: set[str] = set()


def warm_up(modules: Iterable[str]) -> None:
    for name in sorted(set(modules) - _done):
        _done.add(name)
        with suppress(ImportError), quiet():
            importlib.import_module(name)
            if name == "sklearn.linear_model":
                _fit_a_few()


def _fit_a_few() -> None:
    """A first fit imports more modules and fills caches, and a few more let Python specialise the code."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GridSearchCV, cross_val_score
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    X, y = np.arange(40.0).reshape(20, 2), np.arange(20) % 2
    model = make_pipeline(StandardScaler(), LogisticRegression())
    cross_val_score(model, X, y, scoring="neg_log_loss")
    GridSearchCV(model, {"logisticregression__C": [0.1, 1.0]}, scoring="neg_log_loss").fit(X, y)
