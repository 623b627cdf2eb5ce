"""The grader for `average_precision`."""

from functools import partial
from itertools import groupby

import numpy as np
from sklearn import metrics

from graders.evaluation.common import OTHER_CLASS, grade_ranking
from graders.evaluation.wrong_answers import auc, precision_area, steps, upwards
from graders.shared.scores import scored
from logitlab.authoring import Exercise
from solutions import evaluation
from solutions.decisions import precision_recall

BANNED = ["sklearn"]


def from_groups(y, p):
    hits = seen = total = 0
    for _, group in groupby(sorted(zip(p, y, strict=True), reverse=True), key=lambda case: case[0]):
        labels = [label for _, label in group]
        hits, seen = hits + sum(labels), seen + len(labels)
        total += sum(labels) * hits / seen
    return total / hits


average_precision = Exercise(
    evaluation.average_precision,
    points=2,
    hints=[
        "`np.unique` gives the distinct scores, but from the lowest up.",
        "At each threshold you need the precision, the recall, and the recall at the threshold before.",
    ],
)
grade_ranking(
    average_precision,
    precision_area,
    extremes=[scored([1], [0.3]), scored([1, 1, 1], [0.2, 0.9, 0.4])],
    tie_advice=(
        "Cases with equal scores are not taken in together. No threshold can separate them, so they make one step "
        "of the curve, with the precision after all of them are flagged.",
        "Try p = [0.5, 0.5] with y = [1, 0], then with y = [0, 1]. Both have one threshold, and must give 0.5.",
    ),
    tie_slips=[lambda y, p, sign=sign: precision_area(y, np.argsort(np.lexsort((sign * y, p)))) for sign in (1, -1)],
    class_slips=[
        lambda y, p: precision_recall(y, p, 0.5)[0],
        lambda y, p: np.prod(precision_recall(y, p, 0.5)),
    ],
)
average_precision.mistake(
    "trapezoid-pr",
    "You join the points of the precision-recall curve with straight lines. Precision does not change linearly "
    "between them, so that area is misleading. Average precision uses steps.",
    "Each gain in recall is multiplied by one precision, the one at the new threshold. Do you average two?",
    partial(precision_area, area=lambda P, R: np.trapezoid(np.r_[1, P], np.r_[0, R])),
    partial(precision_area, area=lambda P, R: np.trapezoid(np.r_[P[0], P], np.r_[0, R])),
    partial(precision_area, area=lambda P, R: np.trapezoid(np.r_[0, P], np.r_[0, R])),
    partial(precision_area, area=np.trapezoid),
    upwards(np.trapezoid),
    upwards(lambda P, R: np.trapezoid(np.r_[P, 1], np.r_[R, 0])),
)
average_precision.mistake(
    "lowest-first",
    "You go through the scores from the lowest up. Start with the highest threshold, which flags the fewest "
    "cases, so that recall grows from 0.",
    "`np.unique`, `sorted` and `argsort` all run upwards. Which case does your first step flag?",
    partial(precision_area, score=np.negative),
    partial(precision_area, thresholds=np.sort),
    upwards(lambda P, R: np.diff(R) @ P[1:]),
    upwards(lambda P, R: np.diff(R) @ P[:-1]),
    upwards(lambda P, R: -np.diff(R) @ P[1:]),
    upwards(lambda P, R: np.diff(R, append=0) @ P),
    upwards(lambda P, R: abs(np.diff(R, prepend=0)) @ P),
    upwards(lambda P, R: abs(steps(P, R))),
    upwards(lambda P, R: P[0]),
)
average_precision.mistake(
    "recall-steps-ignored",
    "The precisions are not weighted by the gain in recall. A threshold that brings in no new event must add nothing.",
    "For a perfect ranking the result is 1. What multiplies each precision, and do those factors add up to 1?",
    partial(precision_area, area=lambda P, R: P.mean()),
    partial(precision_area, area=np.dot),
    partial(precision_area, area=lambda P, R: np.mean(P * R)),
    partial(precision_area, area=lambda P, R: steps(P, R) / len(P)),
    lambda y, p: precision_area(y, p) * y.sum(),
    lambda y, p: precision_area(y, p) * y.mean(),
)
average_precision.mistake(
    "off-by-one",
    "The steps are out by one: the first or the last is lost, or a gain in recall meets its neighbour's precision.",
    "Recall starts at 0 and must end at 1, with p >= threshold flagged. Print each gain beside its precision.",
    partial(precision_area, area=lambda P, R: np.diff(R) @ P[1:]),
    partial(precision_area, area=lambda P, R: np.diff(R) @ P[:-1]),
    partial(precision_area, area=lambda P, R: steps(np.r_[1, P[:-1]], R)),
    partial(precision_area, thresholds=lambda distinct: distinct[:0:-1]),
)
average_precision.mistake(
    "interpolated-precision",
    "Each precision is replaced by the best one further along the curve, as in object detection. That flatters "
    "the model.",
    "Use the precision that each threshold really has.",
    partial(precision_area, area=lambda P, R: steps(np.maximum.accumulate(P[::-1])[::-1], R)),
)
average_precision.mistake(
    "positive-class-swapped",
    *OTHER_CLASS,
    partial(precision_area, event=0),
    partial(precision_area, event=0, score=np.negative),
)
average_precision.unsound(auc, lambda y, p: precision_area(y, p) * (y.min() == 0))
average_precision.sound(precision_area, metrics.average_precision_score, from_groups)
