"""The functions of the unit on decisions, with a switch for each slip. The defaults give the right answer."""

from functools import partial
from itertools import product

import numpy as np

from logitlab.authoring import any_of

# Whether tp, fp, fn and tn each count a case that lies exactly on the threshold.
INCLUSIVE, STRICT, DROPPED, TWICE = (1, 1, 0, 0), (0, 0, 1, 1), (0, 0, 0, 0), (1, 1, 1, 1)
TP, FP, FN, TN = range(4)
# Distances by which to pick the candidate nearest to a target: on either side, from above, or from below.
NEAREST = [np.abs, lambda gap: np.where(gap >= 0, gap, 1 - gap), lambda gap: np.where(gap <= 0, -gap, 1 + gap)]


def counts(y, p, threshold, *, cut=lambda t: t, on_edge=INCLUSIVE, event=1, score=lambda p: p, order=(TP, FP, FN, TN)):
    p, t, positive = score(p), cut(threshold), y == event
    cells = product((p > t, p < t), (positive, ~positive))
    found = [
        int(np.sum((side | (p == t) & bool(counted)) & label))
        for (side, label), counted in zip(cells, on_edge, strict=True)
    ]
    return tuple(found[cell] for cell in order)


def other_class(model):
    return [
        partial(model, event=0),
        partial(model, order=(FN, TN, TP, FP)),
        partial(model, score=lambda p: 1 - p),
        partial(model, score=lambda p: 1 - p, event=0),
    ]


def shares(y, p, threshold, *, empty=(0.0, 0.0), ratios=((TP, FP), (TP, FN)), **slips):
    """Each ratio `(a, b, ...)` stands for a / (a + b + ...)."""
    found = np.array(counts(y, p, threshold, **slips))
    totals = [found[list(cells)].sum() for cells in ratios]
    return tuple(found[c[0]] / total if total else e for c, total, e in zip(ratios, totals, empty, strict=True))


def cost(y, p, threshold, cost_fp, cost_fn, *, prices=lambda a, b: (a, b), over=lambda c: (sum(c), sum(c)), **slips):
    """`over` gives the divisors of the two terms, from the four counts."""
    found = counts(y, p, threshold, **slips)
    each_once = counts(y, p, threshold, **slips | {"on_edge": INCLUSIVE}) if "on_edge" in slips else found
    terms = zip(prices(cost_fp, cost_fn), found[FP : FN + 1], over(each_once), strict=True)
    return sum(price * errors / max(divisor, 1) for price, errors, divisor in terms)


def class_sizes(found):
    return found[FP] + found[TN], found[TP] + found[FN]


def lowest(values):
    """The positions of the lowest value, and of those that equal it up to rounding."""
    values = np.asarray(values)
    return np.flatnonzero(values <= values.min() + 1e-12 * abs(values.min()))


def cheapest(y, p, thresholds, cost_fp, cost_fn, **slips):
    return np.unique(thresholds[lowest([cost(y, p, t, cost_fp, cost_fn, **slips) for t in thresholds])]).tolist()


def search(y, p, thresholds, cost_fp, cost_fn, *, sign=1, report="threshold", among=lambda ts, p: ts, **slips):
    thresholds = among(thresholds, p)
    costs = np.array([cost(y, p, t, cost_fp, cost_fn, **slips) for t in thresholds])
    reports = {"threshold": thresholds, "index": np.arange(len(costs)), "cost": costs, "total": costs * len(y)}
    return any_of(np.unique(reports[report][lowest(sign * costs)]).tolist())


def cheapest_up_to(close, place):
    def answer(y, p, thresholds, cost_fp, cost_fn):
        bills = np.array([cost(y, p, t, cost_fp, cost_fn) for t in thresholds])
        return thresholds[close(bills, bills.min())][place]

    return answer


def best_by(merit):
    """A search for the highest `merit(tp, fp, fn, tn)`, whatever the costs."""
    return lambda y, p, ts, *costs: any_of(ts[lowest([-merit(*counts(y, p, t)) for t in ts])].tolist())


def ratio(part, rest):
    return part / (part + rest) if part else 0.0


def aimed_at(target, distance=None):
    """An answer that ignores the cases: `target(cost_fp, cost_fn)`, or the member at the least `distance` from it."""

    def answer(y, p, thresholds, cost_fp, cost_fn):
        aim = target(cost_fp, cost_fn)
        return any_of(thresholds[lowest(distance(thresholds - aim))].tolist()) if distance else aim

    return answer


def lowest_expected_cost(y, p, thresholds, cost_fp, cost_fn):
    expected = [np.where(p >= t, (1 - p) * cost_fp, p * cost_fn).sum() for t in thresholds]
    return any_of(thresholds[lowest(expected)].tolist())
