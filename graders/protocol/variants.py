"""The protocol in NumPy, with a switch for each slip. With no switch set, it is a right answer.

The probe imports this module while grading, so it must not import SciPy, scikit-learn or Hypothesis at its top.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from graders.shared.maths import sigma
from logitlab.authoring import Tolerance, any_of


class Study(NamedTuple):
    """The arguments of `train_and_evaluate`."""

    X_train: np.ndarray
    y_train: np.ndarray
    X_val: np.ndarray = None
    y_val: np.ndarray = None
    X_test: np.ndarray = None
    y_test: np.ndarray = None
    Cs: np.ndarray = None
    folds: list = None
    thresholds: np.ndarray = None
    cost_fp: float = 1.0
    cost_fn: float = 1.0

    def rows(self, sets):
        """Return `(X, y)` of sets that are named like "train+val"."""
        return tuple(np.concatenate([getattr(self, f"{v}_{name}") for name in sets.split("+")]) for v in "Xy")


def newton(Z, y, Cs, penalized_intercept=False, balanced=False):
    """Return a row of coefficients for each C, intercept first."""
    A = np.column_stack([np.ones(len(Z)), Z])
    weights = len(y) / (2 * np.bincount(y)[y]) if balanced else 1.0
    penalty = np.r_[penalized_intercept, np.ones(Z.shape[1])] / np.reshape(Cs, (-1, 1))
    W = np.zeros_like(penalty)
    for _ in range(50):
        P = sigma(W @ A.T)
        hessian = (A.T * (weights * P * (1 - P))[:, None]) @ A + penalty[:, None] * np.eye(A.shape[1])
        step = np.linalg.solve(hessian, ((weights * (P - y)) @ A + penalty * W)[..., None])[..., 0]
        W -= step
        if np.abs(step).max() < 1e-5:
            break
    return W


def scikit_solver(solver, **settings):
    """Return a stand-in for `newton` that uses one of scikit-learn's solvers, at its default tolerance."""

    def fit(Z, y, Cs):
        from sklearn.linear_model import LogisticRegression

        models = [LogisticRegression(C=C, solver=solver, **{"random_state": 0} | settings).fit(Z, y) for C in Cs]
        return np.array([np.r_[model.intercept_, model.coef_[0]] for model in models])

    return fit


SOLVER_TOLERANCE = Tolerance(relative=0, absolute=2e-3, near=0)
SOLVERS = [newton, *map(scikit_solver, ["lbfgs", "newton-cg", "sag", "saga"])]


def scaled(X, like, for_constants=1.0):
    return (X - like.mean(axis=0)) / np.where(np.ptp(like, axis=0), like.std(axis=0), for_constants)


def log_loss(y, p):
    return -np.log(np.clip(np.where(y == 1, p, 1 - p), np.finfo(float).eps, 1)).mean(axis=-1)


def error_rate(y, p):
    return np.mean((p >= 0.5) != y, axis=-1)


def misranking(y, p):
    return np.mean(p[:, y == 1, None] < p[:, None, y == 0], axis=(1, 2))


def average_cost(y, flagged, cost_fp, cost_fn):
    return np.where(y == 1, cost_fn * ~flagged, cost_fp * flagged).mean(axis=-1)


def swapped_cost(y, flagged, cost_fp, cost_fn):
    return average_cost(y, flagged, cost_fn, cost_fp)


def own_folds(y, k, seed=None, stratified=True):
    """Split as scikit-learn's KFold does, or within each class."""
    order = np.arange(len(y)) if seed is None else np.random.RandomState(seed).permutation(len(y))
    groups = [order[y[order] == label] for label in (0, 1)] if stratified else [order]
    held = [np.concatenate(parts) for parts in zip(*(np.array_split(group, k) for group in groups), strict=True)]
    return [(np.setdiff1d(order, rows), rows) for rows in held]


@dataclass(frozen=True)
class ProtocolVariant:
    """One way to carry out the protocol. Its three stages are "cv", "tuning" and "final"."""

    fit: Callable = newton
    # A scaler is fitted on the model's "own" rows, or on named sets. See `predict` for the other values.
    cv_scaler: str = "own"
    tuning_scaler: str = "own"
    final_scaler: str = "own"
    class_0_in: tuple = ()  # the stages that read the wrong column
    default_c_in: tuple = ()  # the stages that forget to pass C

    cv_rows: str = "train"
    split: Callable = lambda study, y: study.folds
    c_scored_on: str = ""  # sets that take the place of the folds
    score: Callable = log_loss
    average: Callable = lambda losses, sizes: np.mean(losses, axis=0)
    pick_c: Callable = lambda Cs, losses: Cs[np.argmin(losses)]

    tuning_rows: str = "train"
    tuned_on: str = "val"
    tuning_cost: Callable = average_cost
    threshold: Callable | None = None  # of the study, where none is tuned
    tie_breaks: Sequence = (itemgetter(0), itemgetter(-1), min, max)

    final_rows: str = "train+val"
    test_cost: Callable = average_cost
    report: Callable = lambda result, study: {}  # changes to the result

    def __call__(self, *args):
        study = Study(*args)
        C = self.pick_c(study.Cs, self.losses(study))
        p = self.test_probabilities(study, C)
        results = [self.result(study, C, threshold, p) for threshold in self.thresholds(study, C)]
        return results[0] if len(results) == 1 else any_of(results)

    def __repr__(self):
        switches = {key: value for key, value in vars(self).items() if value != vars(ProtocolVariant())[key]}
        return f"ProtocolVariant({', '.join(f'{key}={value!r}' for key, value in switches.items())})"

    def predict(self, study, stage, X, y, X_new, Cs):
        """Fit on `(X, y)`, and return a row of probabilities for each C."""
        scaler = getattr(self, f"{stage}_scaler")
        if scaler == "separate":
            X, X_new = scaled(X, X), scaled(X_new, X_new)
        elif scaler == "fit only":
            X = scaled(X, X)
        elif scaler == "unguarded":
            X, X_new = scaled(X, X, 0.0), scaled(X_new, X, 0.0)
        elif scaler != "none":
            like = X if scaler == "own" else study.rows(scaler)[0]
            X, X_new = scaled(X, like), scaled(X_new, like)
        # A forgotten C is fitted once, so that its rows tie exactly on every CPU.
        W = self.fit(X, y, np.ones(1) if stage in self.default_c_in else Cs)
        logits = W[:, :1] + W[:, 1:] @ X_new.T
        return np.resize(sigma(-logits if stage in self.class_0_in else logits), (len(Cs), len(X_new)))

    def losses(self, study):
        X, y = study.rows(self.cv_rows)
        if self.c_scored_on:
            parts = [(X, y, *study.rows(self.c_scored_on))]
        else:
            parts = [(X[fit], y[fit], X[held], y[held]) for fit, held in self.split(study, y)]
        losses = [self.score(y_held, self.predict(study, "cv", *part, study.Cs)) for *part, y_held in parts]
        return self.average(np.array(losses), [len(part[-1]) for part in parts])

    def tuning_set(self, study, C):
        X, y = study.rows(self.tuned_on)
        return y, self.predict(study, "tuning", *study.rows(self.tuning_rows), X, [C])[0]

    def costs(self, study, y, p):
        return self.tuning_cost(y, p >= study.thresholds[:, None], study.cost_fp, study.cost_fn)

    def cheapest(self, study, C):
        costs = self.costs(study, *self.tuning_set(study, C))
        return study.thresholds[costs <= costs.min() + 1e-9]

    def thresholds(self, study, C):
        tied = [self.threshold(study)] if self.threshold else self.cheapest(study, C)
        return list(dict.fromkeys(pick(tied) for pick in self.tie_breaks))

    def test_probabilities(self, study, C):
        return self.predict(study, "final", *study.rows(self.final_rows), study.X_test, [C])[0]

    def result(self, study, C, threshold, p):
        result = {
            "C": float(C),
            "threshold": float(threshold),
            "test_probabilities": p,
            "test_log_loss": float(log_loss(study.y_test, p)),
            "test_cost": float(self.test_cost(study.y_test, p >= threshold, study.cost_fp, study.cost_fn)),
        }
        return result | self.report(result, study)


def protocol_with(*args, **switches):
    return ProtocolVariant(**switches)(*args)


def right_answers(*args):
    """Return the right result for each threshold that ties for the lowest cost."""
    study, right = Study(*args), ProtocolVariant()
    C = right.pick_c(study.Cs, right.losses(study))
    p = right.test_probabilities(study, C)
    return [right.result(study, C, threshold, p) for threshold in right.cheapest(study, C)]
