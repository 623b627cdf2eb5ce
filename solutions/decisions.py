r"""# From probabilities to decisions

The model gives a probability, but somebody has to act: block the payment, call the patient back. We *flag* a
case when $p \ge t$, where the *threshold* $t$ is ours to choose. Each case then lands in one of four cells:

| | event ($y = 1$) | no event ($y = 0$) |
|---|---|---|
| flagged | true positive, TP | false positive, FP: a false alarm |
| not flagged | false negative, FN: a miss | true negative, TN |

*Precision* asks how many of the flagged cases are events, and *recall* how many of the events are flagged.
Lowering the threshold turns misses into hits, and pays for them with false alarms.

Nothing makes 0.5 the right threshold, unless both errors hurt equally. Give each error its price, and a
threshold has an *average cost* over $n$ cases:

$$\frac{c_{FP} \cdot FP + c_{FN} \cdot FN}{n}$$

There are two ways to make it small. In theory: flagging a case costs $(1 - p) \cdot c_{FP}$ on average and
letting it pass costs $p \cdot c_{FN}$, so do whichever is cheaper. That trusts $p$ to be *calibrated*, that is,
to match how often the event really happens. In practice: try several thresholds on validation data and keep the
cheapest. And when there is only time to look into $k$ cases, no threshold is needed: take the $k$ riskiest.

Throughout this unit, `p` and a threshold may be 0, 1 or equal to each other, and one class may be absent.
Costs are positive, and not always whole numbers.
"""

import numpy as np


def confusion_counts(y: np.ndarray, p: np.ndarray, threshold: float) -> tuple[int, int, int, int]:
    """Count the four outcomes of flagging the cases with p >= threshold, as `(tp, fp, fn, tn)`.

    "Positive" and "negative" say what we decided; "true" and "false" say whether we were right. Every case
    is counted exactly once.

    >>> y, p = np.array([1, 0, 0, 1, 0, 0]), np.array([0.9, 0.6, 0.3, 0.4, 0.2, 0.3])
    >>> [int(count) for count in confusion_counts(y, p, 0.3)]
    [2, 3, 0, 1]
    """
    flagged, event = p >= threshold, y == 1
    return np.sum(flagged & event), np.sum(flagged & ~event), np.sum(~flagged & event), np.sum(~flagged & ~event)


def precision_recall(y: np.ndarray, p: np.ndarray, threshold: float) -> tuple[float, float]:
    """Return `(precision, recall)` when the cases with p >= threshold are flagged.

    Precision is the share of the flagged cases that are events. Recall is the share of the events that are
    flagged. A share of no cases at all is 0.0.

    >>> y, p = np.array([1, 0, 1, 1, 1]), np.array([0.9, 0.7, 0.6, 0.4, 0.1])
    >>> [round(float(share), 4) for share in precision_recall(y, p, 0.7)]
    [0.5, 0.25]
    """
    tp, fp, fn, _ = confusion_counts(y, p, threshold)
    if tp == 0:
        return 0.0, 0.0
    return tp / (tp + fp), tp / (tp + fn)


def average_cost(y: np.ndarray, p: np.ndarray, threshold: float, cost_fp: float, cost_fn: float) -> float:
    """Return the cost per case of flagging the cases with p >= threshold.

    Each false alarm costs `cost_fp`, each miss costs `cost_fn`, and a right decision is free. Average over
    all n cases, so that data sets of different sizes can be compared.

    >>> y, p = np.array([0, 0, 1, 1]), np.array([0.8, 0.4, 0.2, 0.9])
    >>> float(average_cost(y, p, 0.4, 1.0, 5.0))  # two false alarms and one miss
    1.75
    """
    _, fp, fn, _ = confusion_counts(y, p, threshold)
    return (cost_fp * fp + cost_fn * fn) / len(y)


def bayes_threshold(cost_fp: float, cost_fn: float) -> float:
    """Return the threshold with the lowest expected cost, if the probabilities are calibrated.

    It is the probability at which flagging a case and letting it pass cost the same on average. Either error
    may be the dearer one.

    >>> round(float(bayes_threshold(1.0, 5.0)), 4)  # a miss is dear, so flag early
    0.1667
    """
    return cost_fp / (cost_fp + cost_fn)


def cost_optimal_threshold(
    y: np.ndarray, p: np.ndarray, thresholds: np.ndarray, cost_fp: float, cost_fn: float
) -> float:
    """Return the member of `thresholds` that has the lowest average cost on these cases.

    A real model is never quite calibrated, so let the data choose. A case is flagged when p >= threshold;
    each false alarm costs `cost_fp`, and each miss `cost_fn`. `thresholds` is not always sorted. If several
    are equally cheap, any one of them is right.

    >>> y, p = np.array([0, 1, 0, 1]), np.array([0.1, 0.3, 0.6, 0.9])
    >>> float(cost_optimal_threshold(y, p, np.array([0.5, 0.2, 0.8]), 1.0, 5.0))  # costs 1.5, 0.25, 1.25
    0.2
    """
    costs = [average_cost(y, p, threshold, cost_fp, cost_fn) for threshold in thresholds]
    return thresholds[np.argmin(costs)]


def top_k(p: np.ndarray, k: int) -> np.ndarray:
    """Return the indices of the `k` cases with the highest risk, the highest first.

    This is the work list of a team that can look into only k cases. `k` may be 0, which gives an empty
    result, or more than n, which gives all n indices. Equal risks may come in any order. Those of a
    confident model may be as small as 1e-30, and their order still counts.

    >>> [int(index) for index in top_k(np.array([0.2, 0.7, 0.1, 0.9]), 2)]
    [3, 1]
    """
    return np.argsort(-p)[:k]
