"""Inputs for the unit on the protocol. `studies` only permutes and rescales the vetted rows in data.py."""

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st
from scipy.special import logit

from graders.protocol.data import FIRST, SECOND, UNITS
from graders.protocol.variants import ProtocolVariant, Study
from graders.protocol.wrong_answers import or_one
from graders.shared.inputs import log_uniform, signs
from graders.shared.maths import sigma
from logitlab.authoring import drawn


@drawn
def two_sets(draw, rng, sizes, scales=(1.0, 1.0), offset=3.0, constants=()):
    """`(X_train, X_test)` from different populations. One training column may hold one of the `constants`."""
    n, d = draw(st.sampled_from(sizes))
    scale, centre = log_uniform(rng, *scales, d), rng.normal(size=d) * offset
    noise = rng.normal(size=(n, d))
    train = (centre + noise / or_one(noise.std(axis=0)) * rng.uniform(0.5, 3, d)) * scale
    test = (centre + 1 + rng.normal(size=(draw(st.sampled_from([3, n, d, 5, 2])), d)) * 2) * scale
    if constants:
        train[:, rng.integers(d)] = draw(st.sampled_from(constants))
    return train, test


LABELS = [
    [0, 1],
    [-1, 1],
    [1, 2],
    [0, 1, 2],
    [0, 1, 2, 3, 4],
    [1, 10, 2, 100],
    [-2, -1, 0, 3],
    ["fraud", "honest"],
    ["no", "yes"],
    ["0", "1", "10"],
    ["spam", "not spam", "spam?", "Spam"],
]


@drawn
def predictions(draw, rng, shuffled):
    """`(proba, classes, event)`."""
    classes = LABELS[rng.integers(len(LABELS))]
    classes = rng.permutation(classes) if shuffled else np.sort(classes)
    n = draw(st.sampled_from([3, len(classes), 1, 2, 7]))
    return rng.dirichlet(np.ones(len(classes)), n), classes, rng.choice(classes).item()


TWO_ROWS = np.array([[0.9, 0.1], [0.3, 0.7]])


@drawn
def sites(draw, rng, sizes, d, C):
    """`(X, y, C, folds)`, where each fold holds out a population of its own."""
    site = rng.permutation(np.repeat(range(len(sizes)), sizes))
    X = rng.normal(size=(len(site), d)) * log_uniform(rng, 0.6, 1.8, (len(sizes), d))[site]
    X[:, 0] += rng.permutation(np.linspace(-1.5, 1.5, len(sizes)))[site]
    y = 1 * (rng.random(len(site)) < sigma(X @ np.linspace(1.2, -0.8, d) - 0.9))
    folds = [(np.flatnonzero(site != k), np.flatnonzero(site == k)) for k in range(len(sizes))]
    for _, held in folds:
        y[held[:4]] = 0, 1, 0, 1
    X = X * rng.permutation(np.geomspace(8, 0.1, d))
    assume(all(np.abs(logits(X, y, C, fit)).max() < 13 for fit, _ in folds))
    return X, y, C, folds


def logits(X, y, C, fit):
    """Those of all the rows, from the model of the rows `fit`."""
    return logit(ProtocolVariant().predict(None, "cv", X[fit], y[fit], X, [C])[0])


def with_a_gap(case):
    """Leave some events out of each fit, as a purged time series does, and make one of them a confident mistake."""
    X, y, C, folds = case
    folds = [(np.delete(fit, np.flatnonzero(y[fit])[::2]), held) for fit, held in folds]
    (fit, held), X = folds[0], X.copy()
    z = logits(X, y, C, fit)
    X[held[y[held] == 1][0]] = X[z.argmin()] + (X[z.argmin()] - X[z.argmax()]) * (14.9 + z.min()) / np.ptp(z)
    return X, y, C, folds


def with_a_rare_feature(case):
    """Add a 0/1 feature that occurs only in the first fold's held-out rows, so that it is constant in that fit."""
    X, y, C, folds = case
    return np.c_[X, np.isin(np.arange(len(y)), folds[0][1][::3])], y, C, folds


@drawn
def studies(draw, rng):
    """A study with tied thresholds, its twin with another test set, and a study with another best C."""
    # A loss that is remembered from the first study makes their shared C win the second.
    second = SECOND | {"Cs": [*SECOND["Cs"], min(FIRST["Cs"])]}
    return [*_disguised(rng, FIRST, ["test", "twin"]), *_disguised(rng, second, ["test"])]


def _disguised(rng, data, test_sets):
    columns = rng.permutation(len(UNITS))
    units = UNITS * signs(rng, len(UNITS)) * log_uniform(rng, 0.95, 1.05, len(UNITS)) / 100
    tables = {name: _table(data[name]) for name in ("train", "val", *test_sets)}
    train, val, test = (rng.permutation(len(tables[name])) for name in ("train", "val", "test"))

    def rows(name, order):
        return (tables[name][order, 1:] * units)[:, columns].copy(), tables[name][order, 0]

    site = np.repeat(range(len(data["sites"])), data["sites"])[train]
    folds = [(np.flatnonzero(site != k), np.flatnonzero(site == k)) for k in np.unique(site)]
    choices = np.array(data["Cs"]), folds, np.array(data["thresholds"]), *data["costs"]
    return [tuple(Study(*rows("train", train), *rows("val", val), *rows(name, test), *choices)) for name in test_sets]


def _table(text):
    return np.array(text.split(), dtype=int).reshape(-1, 1 + len(UNITS))
