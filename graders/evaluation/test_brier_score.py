"""The grader for `brier_score`."""

import math
from functools import partial

import numpy as np
from sklearn import metrics

from graders.evaluation.common import OTHER_CLASS, SUMMED
from graders.evaluation.inputs import certain_scores, long_predictions, predictions
from graders.evaluation.wrong_answers import brier, rounded_to_class
from graders.shared.float32 import float32_slips
from graders.shared.scores import scored
from logitlab.authoring import Exercise
from solutions import evaluation

BANNED = ["sklearn"]


brier_score = Exercise(
    evaluation.brier_score,
    hints=["How far is each probability from its label, 0 or 1?", "Square each case's gap first, and average last."],
)
brier_score.check(
    "ordinary cases",
    predictions(),
    cases=30,
    weight=3,
    examples=[scored([1, 0, 0], [0.8, 0.4, 0.7]), scored([1, 1, 0], [0.91, 0.91, 0.0])],
)
brier_score.check(
    "one class, 0 and 1, and long arrays",
    predictions(certain_scores, (3, 1, 2, 6)),
    cases=14,
    edge=True,
    examples=[
        *(scored([label], [risk]) for label in (0, 1) for risk in (0.3, 0.0, 1.0)),
        *(scored([label] * 3, [0.2, 0.2, 0.9]) for label in (0, 1)),
        scored([0, 1], [2e-4, 1 - 1e-4]),
        long_predictions(1100),
    ],
)
brier_score.mistake(
    "sum-not-mean",
    *SUMMED,
    partial(brier, reduce=np.sum),
    *(lambda y, p, divided=divided: (p - y) ** 2 @ np.where(y == divided, 1 / len(y), 1) for divided in (0, 1)),
)
brier_score.mistake(
    "class-not-probability",
    "You round the probabilities to 0 or 1 first, which gives the error rate. The Brier score should tell a "
    "hesitant 0.6 from a confident 0.99.",
    "Leave out the threshold: how far is p itself from the label?",
    partial(brier, predict=rounded_to_class),
    partial(brier, predict=np.floor),
)
brier_score.mistake(
    "absolute-error",
    "This is the mean absolute error. It rewards exaggeration: if the true chance is 0.7, saying 1 scores better "
    "than saying 0.7. Under the squared error, the honest answer is best.",
    "A gap of 0.2 should add 0.04. What does it add in your code?",
    partial(brier, loss=np.abs),
)
brier_score.mistake(
    "root-taken",
    "You take a square root, as for the RMSE or a norm. The Brier score has none.",
    "Always saying 0.5 must score 0.25. What does it score in your code?",
    partial(brier, finish=np.sqrt),
    lambda y, p: np.linalg.norm(p - y) / len(y),
)
brier_score.mistake(
    "errors-cancel",
    "The gaps are averaged before they are squared, if at all, so one that is too high cancels one that is too low.",
    "Try y = [1, 0] with p = [0, 1], the worst possible. In which order do you square and average?",
    lambda y, p: np.mean(p - y) ** 2,
    lambda y, p: np.sum(p - y) ** 2 / len(y),
    lambda y, p: np.mean(p - y),
    lambda y, p: np.mean(y - p),
    lambda y, p: abs(np.mean(p - y)),
)
brier_score.mistake(
    "wrong-denominator",
    "The squared gaps are right, but they are not averaged plainly: each case should count once, out of n.",
    "Look for a 2 or an n - 1 that belongs to another formula.",
    partial(brier, reduce=lambda losses: losses.mean() / 2),
    partial(brier, reduce=lambda losses: losses.mean() * 2),
    partial(brier, reduce=lambda losses: losses.sum() / (len(losses) - 1)),
)
brier_score.mistake("positive-class-swapped", *OTHER_CLASS, partial(brier, event=0))
brier_score.unsound(
    *float32_slips(evaluation.brier_score),
    partial(brier, predict=lambda p: np.clip(p, 1e-7, 1 - 1e-7)),
    partial(brier, reduce=np.median),
    lambda y, p: np.var(p - y),
    lambda y, p: np.mean((p[:, None] - y) ** 2),
    lambda y, p: y.mean() * np.mean((1 - p[y == 1]) ** 2) + (1 - y.mean()) * np.mean(p[y == 0] ** 2),
)
brier_score.sound(
    brier,
    lambda y, p: metrics.brier_score_loss(y, p, pos_label=1),
    lambda y, p: (p @ p - 2 * p @ y + y.sum()) / len(y),
    lambda y, p: math.dist(y, p) ** 2 / len(y),
)
