r"""# Judging the probabilities

Accuracy judges decisions at one threshold. The probabilities themselves can be good or bad in two separate ways.

**Do they rank well?** Events should get higher scores than non-events. Lower a threshold through every distinct
score, flag the cases with $p \ge t$, and watch what happens:

- The *ROC curve* plots the share of events flagged against the share of non-events flagged, from (0, 0) to
  (1, 1). Its area, the *AUC*, is the chance that a random event outscores a random non-event.
- The *precision-recall curve* is the more telling when events are rare. *Average precision* sums it up as
  $\sum_k (R_k - R_{k-1}) P_k$, with precision $P_k$ and recall $R_k$ at the $k$-th highest threshold, and $R_0 = 0$.

Cases with equal scores cross a threshold together, so their order in the array must never matter. Scores that
differ are no tie, however slightly: a confident model's may be as small as 1e-30.

**Are they calibrated?** Of the cases given 0.3, about 30% should be events. Ranking says nothing about this:
divide every probability by ten, and the AUC stays as it was. A *reliability table* checks it, by grouping similar
predictions and setting each group's mean prediction beside its observed frequency.

The log-loss and the *Brier score*, the mean of $(p - y)^2$, reward both at once. Neither means much alone, so
compare with a *baseline* that ignores the features and always predicts the *prevalence*, the share of events.
A baseline is a model like any other: it learns from the training labels only.
"""

import numpy as np


def brier_score(y: np.ndarray, p: np.ndarray) -> float:
    """Return the mean squared difference between the probabilities `p` and the labels `y`.

    0 is perfect, and always saying 0.5 scores 0.25. Unlike the log-loss, it stays finite when a prediction of
    exactly 0 or 1 turns out wrong. One class may be absent.

    >>> round(float(brier_score(np.array([1, 0]), np.array([0.8, 0.4]))), 4)
    0.1
    """
    raise NotImplementedError


def baseline_log_loss(y_train: np.ndarray, y_test: np.ndarray) -> float:
    """Return the mean log-loss on the test labels of always predicting the training prevalence.

    A model has to beat this number to show that its features are of any use. Predicting q costs -ln(q) for an
    event and -ln(1 - q) for a non-event. `y_train` has both classes; `y_test` may have only one.

    >>> round(float(baseline_log_loss(np.array([1, 0, 0, 0]), np.array([1, 0]))), 4)
    0.837
    """
    raise NotImplementedError


def roc_auc(y: np.ndarray, p: np.ndarray) -> float:
    """Return the area under the ROC curve.

    It equals the share of all (event, non-event) pairs in which the event has the higher score, where a pair
    with exactly equal scores counts half. Guessing gives 0.5, and a backward ranking less. Both classes are present.

    >>> float(roc_auc(np.array([1, 0, 1, 0]), np.array([0.9, 0.4, 0.4, 0.1])))  # 3 wins and a tie in 4 pairs
    0.875
    """
    raise NotImplementedError


def average_precision(y: np.ndarray, p: np.ndarray) -> float:
    """Return the sum, over the distinct thresholds, of the gain in recall times the precision there.

    Use each distinct value of `p` as a threshold, from the highest down, and flag the cases with p >= threshold.
    Recall starts at 0. Do not interpolate between the points. There is at least one event.

    >>> y, p = np.array([1, 0, 1, 0]), np.array([0.9, 0.4, 0.4, 0.1])
    >>> round(float(average_precision(y, p)), 4)  # 1/2 * 1 at 0.9, 1/2 * 2/3 at 0.4, and no gain at 0.1
    0.8333
    """
    raise NotImplementedError


def reliability_table(y: np.ndarray, p: np.ndarray, n_bins: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return `(mean_p, frequency, count)`: three sequences, each with one entry for each bin that has cases.

    Cut [0, 1] into `n_bins` bins of equal width. A bin includes its lower edge and not its upper one, except
    that the last bin includes 1. From the lowest bin to the highest, give the mean of its probabilities, the share
    of its cases that are events, and the number of its cases. Leave out empty bins. For a calibrated model,
    `mean_p` and `frequency` are close. A probability lies on an edge only where a float holds that edge exactly.

    >>> y, p = np.array([0, 1, 0, 1, 1]), np.array([0.1, 0.2, 0.5, 0.8, 1.0])
    >>> [np.round(column, 2).tolist() for column in reliability_table(y, p, 4)]
    [[0.15, 0.5, 0.9], [0.5, 0.0, 1.0], [2, 1, 2]]
    """
    raise NotImplementedError
