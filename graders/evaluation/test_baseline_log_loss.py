"""The grader for `baseline_log_loss`."""

import math
from functools import partial

import numpy as np
from scipy import special
from sklearn import metrics

from graders.evaluation.common import SUMMED
from graders.evaluation.inputs import one_class_tests, split, splits
from graders.evaluation.wrong_answers import baseline, prevalence_of_test, training_labels
from logitlab.authoring import Exercise
from solutions import evaluation

BANNED = ["sklearn"]


baseline_log_loss = Exercise(
    evaluation.baseline_log_loss,
    hints=[
        "There are two steps, as for any model: fit it, then score it. Which labels belong to which step?",
        "Fitting gives one number, the share of ones. That is the prediction for every test case.",
    ],
)
baseline_log_loss.check("ordinary splits", splits(), cases=32, weight=3, examples=[split(1, 4, 2, 3)])
baseline_log_loss.check(
    "one test class, rare events and long arrays",
    one_class_tests(),
    cases=12,
    edge=True,
    examples=[
        *(split(1, 4, events, n) for events, n in [(0, 1), (1, 1), (1, 4), (1, 2)]),
        *(split(events, 2500, test_events, 3) for events, test_events in [(1, 1), (2499, 2)]),
        split(1, 2, 1, 3),
        split(300, 700, 1400, 2000),
    ],
)
baseline_log_loss.mistake(
    "leak-test-prevalence",
    "Your baseline learns its prediction from the test labels, alone or pooled with the training labels. That is "
    "a leak: a real model has not seen the answers on which it is scored. A leak earns no points.",
    "Could you state the prediction before `y_test` exists? Use the test labels for scoring only.",
    partial(baseline, learn=prevalence_of_test),
    partial(baseline, learn=lambda train, test: np.r_[train, test].mean()),
    partial(baseline, learn=lambda train, test: (train.mean() + test.mean()) / 2),
    partial(baseline, learn=lambda train, test: np.r_[train, test].mean(), score_on=np.append),
    partial(baseline, learn=prevalence_of_test, score_on=training_labels),
    lambda train, test: -(q := test.mean()) * np.log(train.mean()) - (1 - q) * np.log(1 - q),
    lambda train, test: -(q := test.mean()) * np.log(q) - (1 - q) * np.log(1 - train.mean()),
    voids=True,
)
baseline_log_loss.mistake(
    "scored-on-train",
    "The baseline is scored on training labels. To be compared with a model's test loss, it must be scored on the "
    "same test cases.",
    "Where does `y_test` enter your code? Each of its labels should add one loss.",
    partial(baseline, score_on=training_labels),
    partial(baseline, score_on=np.append),
    partial(baseline, learn=prevalence_of_test, score_on=training_labels),
)
baseline_log_loss.mistake(
    "uniform-baseline",
    "You predict 0.5 for every case, which always costs ln 2. When one class is rare that is too easy to beat: "
    "knowing the prevalence already does far better.",
    "If 3% of the training cases are events, what is the best single probability to predict?",
    partial(baseline, learn=lambda train, test: 0.5),
)
baseline_log_loss.mistake("sum-not-mean", *SUMMED, partial(baseline, divisor=lambda scored, train: 1))
baseline_log_loss.mistake(
    "sign-flipped",
    "A minus sign is missing from one or both terms. The logarithm of a probability is negative, and a loss is not.",
    "Does the minus reach both the events' term and the non-events' term?",
    *(partial(baseline, signs=signs) for signs in [(1, 1), (-1, 1), (1, -1)]),
)
baseline_log_loss.mistake(
    "missing-negative-term",
    "Only the events are charged. A non-event costs something too, or else always predicting 1 would be perfect.",
    "What probability does the baseline give to y = 0, and what is the loss of that?",
    partial(baseline, signs=(-1, 0)),
)
baseline_log_loss.mistake(
    "wrong-log-base",
    "The logarithm has another base. The log-loss uses the natural logarithm.",
    "Predicting 0.5 should cost 0.693. Which NumPy function gives that?",
    partial(baseline, log=np.log2),
    partial(baseline, log=np.log10),
)
baseline_log_loss.mistake(
    "positive-class-swapped",
    "At least sometimes, you predict the share of zeros. The prevalence is the share of ones, be it small or large.",
    "With y_train = [1, 1, 1, 0], which probability do you give to an event? And with [1, 0, 0, 0]?",
    partial(baseline, learn=lambda train, test: 1 - train.mean()),
    partial(baseline, learn=lambda train, test: np.bincount(train).min() / len(train)),
    partial(baseline, learn=lambda train, test: np.bincount(train).max() / len(train)),
)
baseline_log_loss.mistake(
    "class-not-probability",
    "You predict the commoner class with certainty. That is the baseline for accuracy; the log-loss punishes "
    "every miss of it enormously.",
    "Predict the share of events as it is, without rounding it to 0 or 1.",
    *(
        lambda train, test, eps=eps: baseline(train, test, learn=lambda *_: abs(round(train.mean()) - eps))
        for eps in (1e-15, 1e-12, 1e-10, 1e-9, 1e-8, 1e-7, 1e-6)
    ),
)
baseline_log_loss.mistake(
    "wrong-denominator",
    "The test cases' losses are divided by the number of training cases.",
    "How many losses have you added up?",
    partial(baseline, divisor=lambda scored, train: len(train)),
)
baseline_log_loss.unsound(
    partial(baseline, learn=lambda train, test: np.float32(train.mean())),
    partial(baseline, learn=lambda train, test: np.clip(train.mean(), 1e-3, 1 - 1e-3)),
    partial(baseline, learn=lambda train, test: (train.sum() + 1) / (len(train) + 2)),
    partial(baseline, score_on=lambda train, test: test[: len(train)]),
    lambda train, test: -np.log(np.prod(np.where(test, train.mean(), 1 - train.mean()))) / len(test),
)
baseline_log_loss.sound(
    baseline,
    lambda train, test: metrics.log_loss(test, np.full(len(test), train.mean()), labels=[0, 1]),
    lambda train, test: np.logaddexp(0, b := special.logit(train.mean())) - b * test.mean(),
    partial(baseline, log=lambda q: math.log(q + 1e-12)),
)
