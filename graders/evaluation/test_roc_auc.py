"""The grader for `roc_auc`."""

from functools import partial

import numpy as np
from scipy import stats
from sklearn import metrics

from graders.evaluation.common import OTHER_CLASS, grade_ranking
from graders.evaluation.wrong_answers import auc, roc_area, rounded_to_class
from logitlab.authoring import Exercise
from solutions import evaluation

BANNED = ["sklearn"]


def from_rank_sum(y, p, method="average"):
    events = y.sum()
    return (stats.rankdata(p, method)[y == 1].sum() - events * (events + 1) / 2) / (events * (len(y) - events))


roc_auc = Exercise(
    evaluation.roc_auc,
    points=2,
    hints=[
        "You need not draw the curve: the area is a share of pairs.",
        "Split the scores by label, and set every event's score against every non-event's.",
        "A pair can be won, lost or tied. What does each add, and how many pairs are there?",
    ],
)
grade_ranking(
    roc_auc,
    auc,
    extremes=[],
    tie_advice=(
        "Equal scores are not handled as ties. A pair with equal scores counts exactly half, whichever comes first "
        "in the array: a model that gives everyone the same score must get 0.5.",
        "Try p = [0.5, 0.5] with y = [1, 0], then with y = [0, 1]. With ranks, equal scores share their mean rank.",
    ),
    tie_slips=[
        *(partial(auc, tie=tie) for tie in (0, 1)),
        *(partial(from_rank_sum, method=method) for method in ("min", "max", "dense")),
    ],
    class_slips=[
        *(partial(auc, score=rounded_to_class, tie=tie) for tie in (0, 1)),
        lambda y, p: np.mean(rounded_to_class(p) == y),
    ],
)
roc_auc.mistake(
    "positive-class-swapped",
    "You get 1 minus the area: the share of pairs in which the non-event wins. The classes, the order of the "
    "scores or the curve's axes are the wrong way round.",
    OTHER_CLASS[1],
    partial(auc, event=0),
)
roc_auc.mistake(
    "sign-flipped",
    "Your area is negative: the curve is integrated from right to left.",
    "In which order must the thresholds come for the share of flagged non-events to rise?",
    lambda y, p: -auc(y, p),
)
roc_auc.mistake(
    "curve-end-missing",
    "Your curve does not run all the way from (0, 0) to (1, 1), so a piece of its area is lost.",
    "Does one of your thresholds flag nothing, and another everything?",
    partial(roc_area, points=slice(1, None)),
    partial(roc_area, points=slice(-1)),
    partial(roc_area, points=slice(1, -1)),
)
roc_auc.mistake(
    "wrong-denominator",
    "The won pairs are not divided by the number of (event, non-event) pairs.",
    "With 2 events and 3 non-events, how many pairs do you compare? A perfect ranking must give 1.",
    partial(auc, pairs=lambda a, b: 1),
    partial(auc, pairs=lambda a, b: a + b),
    partial(auc, pairs=lambda a, b: (a + b) ** 2),
    partial(auc, pairs=lambda a, b: (a + b) * (a + b - 1) / 2),
    partial(auc, pairs=lambda a, b: a / b),
)
roc_auc.unsound(
    lambda y, p: max(auc(y, p), 1 - auc(y, p)),
    lambda y, p: auc(y, p) - 1 / np.sum(y == 0),
    partial(auc, pairs=lambda a, b: np.int16(a) * np.int16(b)),
)
roc_auc.sound(auc, metrics.roc_auc_score, from_rank_sum, partial(roc_area, points=slice(None)))
