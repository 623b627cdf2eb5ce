"""The functions of the unit on evaluation, with a switch for each slip. The defaults give the right answer."""

from functools import partial

import numpy as np


def rounded_to_class(p):
    return 1.0 * (p >= 0.5)


def brier(y, p, *, predict=lambda p: p, event=1, loss=np.square, reduce=np.mean, finish=lambda score: score):
    return finish(reduce(loss(predict(p) - (y == event))))


def baseline(
    y_train,
    y_test,
    *,
    learn=lambda train, test: train.mean(),
    score_on=lambda train, test: test,
    signs=(-1, -1),
    log=np.log,
    divisor=lambda scored, train: len(scored),
):
    q, y = learn(y_train, y_test), score_on(y_train, y_test)
    return np.sum(np.where(y == 1, signs[0] * log(q), signs[1] * log(1 - q))) / divisor(y, y_train)


def prevalence_of_test(train, test):
    return test.mean()


def training_labels(train, test):
    return train


def auc(y, p, *, score=lambda p: p, tie=0.5, event=1, pairs=lambda events, others: events * others):
    gaps = np.subtract.outer(score(p)[y == event], score(p)[y != event])
    return (np.sum(gaps > 0) + tie * np.sum(gaps == 0)) / pairs(*gaps.shape)


def roc_area(y, p, points):
    """Trapezoids over the slice `points` of the curve."""
    flagged = p >= np.r_[np.inf, np.unique(p)[::-1]][points, None]
    return np.trapezoid(flagged[:, y == 1].mean(axis=1), flagged[:, y == 0].mean(axis=1))


def ranks(p):
    """Scores in the same order, with ties broken by position."""
    return np.argsort(np.argsort(p, kind="stable"))


def steps(precision, recall):
    return np.diff(recall, prepend=0) @ precision


def precision_area(y, p, *, score=lambda p: p, event=1, thresholds=lambda distinct: distinct[::-1], area=steps):
    p, y = score(p), y == event
    flagged = p >= thresholds(np.unique(p))[:, None]
    hits = flagged[:, y].sum(axis=1)
    return area(hits / np.maximum(flagged.sum(axis=1), 1), hits / y.sum())


def upwards(area):
    return partial(precision_area, thresholds=np.sort, area=area)


def equal_edges(p, n_bins):
    return np.linspace(0, 1, n_bins + 1)


def table(
    y,
    p,
    n_bins,
    *,
    edges=equal_edges,
    inside=lambda p, low, high: (low <= p) & (p < high),
    one="in the last bin",
    empty=None,
    mean_p=lambda p, low, high: p.mean(),
    frequency=lambda y, p: y.mean(),
    count=lambda size, n: size,
    order=(0, 1, 2),
):
    cuts, rows = edges(p, n_bins), []
    for low, high in zip(cuts[:-1], cuts[1:], strict=True):
        members = inside(p, low, high) | (p == high) & (high == cuts[-1] and one == "in the last bin")
        if members.any():
            columns = mean_p(p[members], low, high), frequency(y[members], p[members]), count(members.sum(), len(p))
            rows.append(columns)
        elif empty is not None:
            rows.append((empty, empty, 0))
    if one == "in its own bin" and np.any(p == 1):
        rows.append((1.0, y[p == 1].mean(), np.sum(p == 1)))
    return tuple(np.array([row[column] for row in rows]) for column in order)
