"""Graders for the unit on judging probabilities."""

import math
from bisect import bisect_right
from functools import partial
from itertools import groupby
from statistics import fmean

import numpy as np
from scipy import special, stats
from sklearn import metrics

from graders import evaluation_cases as cases
from graders.evaluation_cases import EXACT_BINS, binned, long_predictions, predictions, split
from graders.evaluation_models import auc, baseline, brier, precision_area, ranks, roc_area, steps, table
from graders.precision import float32_slips
from graders.scores import crowded_scores, scored
from logitlab.authoring import Exercise
from solutions import evaluation
from solutions.decisions import precision_recall

BANNED = ["sklearn"]

OTHER_CLASS = (
    "The classes are the wrong way round: p is the probability of y = 1, so events should have the high scores.",
    "Try y = [1, 0, 0] with p = [1, 0, 0]. Does your code see that as perfect?",
)
SUMMED = (
    "You add up the cases' losses, so the result grows with the size of the data set. The task asks for their mean.",
    "Listing every case twice must not change the result. What should the sum be divided by?",
)


def rounded_to_class(p):
    return 1.0 * (p >= 0.5)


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
    predictions(cases.certain_scores, (3, 1, 2, 6)),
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


def prevalence_of_test(train, test):
    return test.mean()


def training_labels(train, test):
    return train


baseline_log_loss = Exercise(
    evaluation.baseline_log_loss,
    hints=[
        "There are two steps, as for any model: fit it, then score it. Which labels belong to which step?",
        "Fitting gives one number, the share of ones. That is the prediction for every test case.",
    ],
)
baseline_log_loss.check("ordinary splits", cases.splits(), cases=32, weight=3, examples=[split(1, 4, 2, 3)])
baseline_log_loss.check(
    "one test class, rare events and long arrays",
    cases.one_class_tests(),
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


def grade_ranking(exercise, model, *, extremes, tie_advice, tie_slips, class_slips):
    """Add the checks and mistakes of a measure that depends only on the order of the scores."""
    plain = [scored([0, 1, 0, 1], [0.1, 0.3, 0.6, 0.9]), scored([0, 1, 1, 0, 0], [0.2, 0.4, 0.7, 0.3, 0.9])]
    exercise.check("distinct scores", predictions(), cases=22, weight=3, examples=plain)
    exercise.check(
        "scores that differ only slightly",
        predictions(crowded_scores, (5, 9)),
        cases=6,
        edge=True,
        weight=0.5,
        examples=[
            *(scored([0, 1, 0], low + gap * np.array([1, 2, 0])) for low in (0.3, 1e-10) for gap in (1e-4, 1e-10)),
            scored([0, 1, 0], [1e-25, 1e-20, 1e-30]),
        ],
    )
    exercise.check(
        "perfect and backward rankings, 0 and 1, and long arrays",
        edge=True,
        weight=0.5,
        examples=[
            *(scored(y, p) for y in ([0, 1], [1, 0]) for p in ([0.2, 0.7], [0.0, 1.0], [0.0, 0.3], [0.8, 1.0])),
            *(scored(y, [0.5, 0.0, 1.0]) for y in ([1, 0, 0], [0, 1, 1])),
            *extremes,
            long_predictions(420),
        ],
    )
    exercise.check(
        "equal scores",
        predictions(cases.tied_scores, (5, 8, 14, 30)),
        cases=12,
        edge=True,
        weight=1.5,
        examples=[
            *(scored(y, [0.5] * len(y)) for y in ([1, 0], [0, 1], [1, 1, 0])),
            scored([1, 1, 0, 1, 0, 0], [0.8, 0.8, 0.6, 0.4, 0.2, 0.2]),
            scored([1, 0, 0, 1, 1, 0], [1.0, 1.0, 0.0, 0.0, 1.0, 0.5]),
            long_predictions(300, cases.tied_scores),
            scored(np.arange(1100) % 97 < np.arange(1100) // 400, np.resize([0.1, 0.7, 0.3, 0.9, 0.4], 1100)),
        ],
    )
    exercise.mistake(
        "ties-ignored",
        *tie_advice,
        partial(model, score=ranks),
        partial(model, score=lambda p: -ranks(-p)),
        *tie_slips,
        symptom="anything",
    )
    exercise.mistake(
        "class-not-probability",
        "You turn the probabilities into 0 and 1 first. That judges a single threshold and throws away the ranking, "
        "which is what this measure is about.",
        "0.4 outranks 0.3, though neither passes 0.5. Compare the scores themselves.",
        partial(model, score=rounded_to_class),
        lambda y, p: model(y, ranks(rounded_to_class(p))),
        lambda y, p: model(y, -ranks(-rounded_to_class(p))),
        *class_slips,
    )
    exercise.mistake(
        "scores-rounded",
        "Scores that are close are treated as equal, as happens with rounding, `1 - p`, `isclose` or a fixed grid "
        "of thresholds. A confident model crowds its scores near 0 and 1, and their order there still counts.",
        "Take any thresholds from the scores themselves, and compare exactly.",
        *(partial(model, score=lambda p, size=size: np.floor(p * size)) for size in (99, 100, 999, 1000, 1e4, 1e8)),
        *(partial(model, score=lambda p, digits=digits: p.round(digits)) for digits in (2, 3, 4, 6)),
        partial(model, score=lambda p: p.astype(np.float32)),
        partial(model, score=lambda p: -(1 - p)),
    )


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


def from_groups(y, p):
    hits = seen = total = 0
    for _, group in groupby(sorted(zip(p, y, strict=True), reverse=True), key=lambda case: case[0]):
        labels = [label for _, label in group]
        hits, seen = hits + sum(labels), seen + len(labels)
        total += sum(labels) * hits / seen
    return total / hits


def upwards(area):
    return partial(precision_area, thresholds=np.sort, area=area)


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


def table_in_python(y, p, n_bins):
    inner, members = [i / n_bins for i in range(1, n_bins)], {}
    for risk, label in sorted(zip(p, y, strict=True)):
        members.setdefault(bisect_right(inner, risk), []).append((risk, label))
    rows = [[*map(fmean, zip(*group, strict=True)), len(group)] for group in members.values()]
    return list(zip(*rows, strict=True))


def table_from_histograms(y, p, n_bins):
    total_p, events, count = (np.histogram(p, n_bins, (0, 1), weights=weights)[0] for weights in (p, y, None))
    return [column[count > 0] for column in (total_p / count, events / count, count)]


reliability_table = Exercise(
    evaluation.reliability_table,
    points=3,
    parts={"mean_p": 1, "frequency": 1, "count": 1},
    hints=[
        "First give each case the number of its bin. How does that follow from p * n_bins?",
        "Which bin does your rule give to p = 1? And to a p that lies exactly on an edge?",
        "Then go through the bins that have cases, and take two means and a count in each.",
    ],
)
reliability_table.check(
    "every bin has cases",
    binned(),
    cases=18,
    weight=3,
    examples=[scored([0, 1, 0, 1], [0.1, 0.2, 0.45, 0.9], 2), scored([0, 1, 0, 1, 1], [0.3, 0.4, 0.45, 0.6, 0.9], 2)],
)
reliability_table.check(
    "empty bins",
    binned((4, 3, 5, 10, 15), gaps=True),
    cases=10,
    edge=True,
    examples=[scored([0, 1], [0.1, 0.9], 3), scored([1], [0.3], 2), scored([0], [0.7], 2)],
)
reliability_table.check(
    "p = 1",
    binned(EXACT_BINS, special=lambda n_bins: [1.0]),
    cases=6,
    edge=True,
    examples=[scored([0, 0, 1], [0.2, 0.8, 1.0], 2), scored([0, 1], [0.2, 1.0], 2), scored([1, 0], [1.0, 1.0], 1)],
)
reliability_table.check(
    "p = 0 and p on an edge",
    binned(EXACT_BINS, special=cases.on_the_edges),
    cases=6,
    edge=True,
    weight=0.5,
    examples=[
        scored([0, 1, 1], [0.2, 0.5, 0.8], 2),
        scored([1, 0, 1], [0.0, 0.2, 0.8], 2),
        scored([0, 1], [0.0, 0.8], 2),
    ],
)
reliability_table.check(
    "close calls, many bins and long arrays",
    binned((3, 4, 7), special=cases.beside_the_edges),
    cases=4,
    edge=True,
    weight=0.5,
    examples=[
        scored([0, 1, 1, 0], [1e-8, 0.5 - 1e-8, 1 - 1e-8, 0.5 + 1e-8], 2),
        scored([0, 1, 1, 0, 1], [0.3, 0.3, 0.3, 0.4, 0.8], 2),
        scored([1, 0, 0], [0.9, 0.2, 0.1], 1),
        (*long_predictions(12), 300),
        scored([0, 1], [0.12, 0.33], 10),
        scored(np.arange(1100) % 7 > 0, np.resize([0.1, 0.7, 0.8, 0.9], 1100), 2),
    ],
)
reliability_table.mistake(
    "bin-centers",
    "`mean_p` comes from the bin's edges, and not from the predictions in it. These may crowd at one end, so a "
    "calibrated model would look as if it were off.",
    "A bin from 0 to 0.5 holds p = 0.1 and p = 0.2. What did the model predict there, on average?",
    partial(table, mean_p=lambda p, low, high: (low + high) / 2),
    partial(table, mean_p=lambda p, low, high: low),
    partial(table, mean_p=lambda p, low, high: high),
)
reliability_table.mistake(
    "last-bin-open",
    "A case with p = 1 is lost, or gets a bin of its own. The last bin includes 1: the most confident predictions "
    "are the ones that most need checking.",
    "Which bin number does your code give to p = 1, and what is the highest that exists?",
    partial(table, one="lost"),
    partial(table, one="in its own bin"),
    symptom="anything",
)
reliability_table.mistake(
    "empty-bins-kept",
    "Bins with no cases are not simply left out. They have no mean and no frequency, and a 0 or a nan in their "
    "place would be drawn as if it were data.",
    "Look at a bin's count before you add anything for it to the three results.",
    partial(table, empty=np.nan),
    partial(table, empty=0.0),
    symptom="anything",
)
reliability_table.mistake(
    "ranking-as-calibration",
    "`frequency` is the share of right decisions in the bin. Calibration asks something else: how often the event "
    "happened. Near p = 0.1, a calibrated model has frequency 0.1 but accuracy 0.9.",
    "No threshold is needed. What share of the bin's labels are 1?",
    partial(table, frequency=lambda y, p: np.mean(y == (p >= 0.5))),
    partial(table, frequency=lambda y, p: np.mean(y == (p.mean() >= 0.5))),
    partial(table, frequency=lambda y, p: max(y.mean(), 1 - y.mean())),
    lambda y, p, n_bins: table(y == (p >= 0.5), np.maximum(p, 1 - p), n_bins),
)
reliability_table.mistake(
    "class-not-probability",
    "A column is made of the predicted classes. The table sets the probabilities against the true labels, with "
    "no threshold.",
    "Average p itself for `mean_p`, and y for `frequency`.",
    partial(table, frequency=lambda y, p: rounded_to_class(p).mean()),
    partial(table, mean_p=lambda p, low, high: rounded_to_class(p).mean()),
)
reliability_table.mistake(
    "wrong-bin-edge",
    "A probability that lies exactly on an edge is lost, counted twice or put in the bin below. Each bin includes "
    "its lower edge, so the first includes 0.",
    "With two bins, follow p = 0 and p = 0.5 through your code. Each belongs to the bin that starts there.",
    partial(table, inside=lambda p, low, high: (low < p) & (p <= high)),
    partial(table, inside=lambda p, low, high: ((low < p) | (low == 0)) & (p <= high)),
    partial(table, inside=lambda p, low, high: (low <= p) & (p <= high)),
    partial(table, inside=lambda p, low, high: (low < p) & (p < high)),
)
reliability_table.mistake(
    "wrong-bins",
    "Your bins are not `n_bins` equal parts of [0, 1]. They follow the data's range or quantiles, or their number "
    "or position is off.",
    "Print your edges. For 4 bins they must be 0, 0.25, 0.5, 0.75 and 1, whatever p holds.",
    partial(table, edges=lambda p, n: np.linspace(p.min(), p.max(), n + 1)),
    partial(table, edges=lambda p, n: np.quantile(p, np.linspace(0, 1, n + 1))),
    partial(table, edges=lambda p, n: np.linspace(0, 1, n)),
    partial(table, edges=lambda p, n: np.linspace(0, 1, 11)),
    partial(table, edges=lambda p, n: np.r_[0, (np.arange(n - 1) + 0.5) / n, 1]),
)
reliability_table.mistake(
    "sum-not-mean",
    "A bin's total is not divided by the number of cases in that bin.",
    "Both `mean_p` and `frequency` are averages within one bin, so both lie between 0 and 1.",
    partial(table, frequency=lambda y, p: y.sum()),
    partial(table, mean_p=lambda p, low, high: p.sum()),
    partial(table, mean_p=lambda p, low, high: p.sum(), frequency=lambda y, p: y.sum()),
)
reliability_table.mistake(
    "wrong-order",
    "The columns are right, but not in the order (mean_p, frequency, count). scikit-learn's `calibration_curve`, "
    "for one, puts the frequency first.",
    "Set your return line against the docstring.",
    partial(table, order=(1, 0, 2)),
    partial(table, order=(2, 0, 1)),
    partial(table, order=(0, 2, 1)),
)
reliability_table.unsound(
    lambda y, p, n_bins: table(y, p, min(n_bins, len(p))),
    partial(table, count=lambda size, n: size / n),
    partial(table, count=lambda size, n: size % 256),
    partial(table, mean_p=lambda p, low, high: np.median(p)),
    partial(table, mean_p=lambda p, low, high: np.unique(p).mean()),
    partial(table, edges=lambda p, n: np.linspace(0, 1 + 1e-8, n + 1)),
    partial(table, edges=lambda p, n: np.linspace(0, 1, n + 1).round(4)),
    lambda y, p, n_bins: table(y, np.minimum(p, 1 - 1e-6), n_bins),
    lambda *case: [column[table(*case)[0] > 0] for column in table(*case)],
)
reliability_table.sound(table, table_in_python, table_from_histograms)
