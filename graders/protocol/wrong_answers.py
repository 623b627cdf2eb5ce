"""The pieces that the mistakes in the protocol are made of. For whole answers, see variants.py."""

from functools import partial

import numpy as np

from graders.protocol.variants import (
    ProtocolVariant,
    Study,
    average_cost,
    error_rate,
    log_loss,
    newton,
    own_folds,
    protocol_with,
)


def or_one(spread, limit=0.0):
    return np.where(spread <= limit, 1.0, spread)


def standardize_with(X_train, X_test, *, seen=lambda a, b: (a, a), centre=np.mean, spread=np.std, guard=None, axis=0):
    """`seen` gives the rows whose statistics scale each set. A `guard` sees the spreads alone, and not the rows."""

    def scale(X, like):
        middle, width, span = (measure(like, axis=axis, keepdims=True) for measure in (centre, spread, np.ptp))
        return (X - middle) / (guard(width) if guard else or_one(width * (span > 0)))

    return tuple(map(scale, (X_train, X_test), seen(X_train, X_test)))


def mixed_statistics(X_train, X_test, *, means, deviations):
    """Scale by the means of one pair of sets and the deviations of another, each given by position."""
    sets = X_train, X_test, np.vstack([X_train, X_test])
    return tuple((sets[i] - sets[means[i]].mean(axis=0)) / or_one(sets[deviations[i]].std(axis=0)) for i in (0, 1))


def column(index):
    return lambda proba, classes, event: proba[:, index(list(classes), event)]


def cross_validate(X, y, C, folds, **switches):
    return float(ProtocolVariant(**switches).losses(Study(X, y, Cs=np.array([C]), folds=folds))[0])


def library_folds(study, y, k, stratified):
    from sklearn.model_selection import KFold, StratifiedKFold

    return (StratifiedKFold if stratified else KFold)(k or len(study.folds)).split(study.X_train, y)


def loss_of_decisions(eps):
    return lambda y, p: error_rate(y, p) * -np.log(eps)


def combinable(**switches):
    """A variant that is also recognised together with any other combinable one."""
    return partial(protocol_with, **switches)


def scalers(cv, tuning=None, final=None):
    return {"cv_scaler": cv, "tuning_scaler": tuning or cv, "final_scaler": final or tuning or cv}


def folds_of(k, seed=None, stratified=True):
    return lambda study, y: own_folds(y, k, seed, stratified)


def bayes_threshold(study):
    return study.cost_fp / (study.cost_fp + study.cost_fn)


def nearest_threshold(study, threshold):
    return study.thresholds[np.argmin(np.abs(study.thresholds - threshold))]


def minus_f1(y, flagged, *costs):
    return -2 * (flagged & (y == 1)).sum(axis=-1) / (flagged.sum(axis=-1) + y.sum())


def cost_of_rates(y, flagged, cost_fp, cost_fn):
    return average_cost(y, flagged, cost_fp / np.mean(y == 0), cost_fn / np.mean(y == 1))


def costs_in_sorted_order(y, flagged, *costs):
    """The costs follow the sorted thresholds, but their argmin is looked up in the unsorted ones."""
    return average_cost(y, flagged, *costs)[np.argsort(-flagged.sum(axis=1), kind="stable")]


def cost_at_half(result, study):
    return {"test_cost": average_cost(study.y_test, result["test_probabilities"] >= 0.5, study.cost_fp, study.cost_fn)}


def loss_of_classes(result, study):
    return {"test_log_loss": log_loss(study.y_test, 1.0 * (result["test_probabilities"] >= result["threshold"]))}


def fit_on_a_sample(Z, y, Cs, rng=np.random.default_rng(0)):  # noqa: B008 (the shared state is the mistake)
    rows = rng.permutation(len(y))[3:]
    return newton(Z[rows], y[rows], Cs)
