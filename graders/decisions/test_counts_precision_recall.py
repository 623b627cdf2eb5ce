"""Graders for `confusion_counts` and `precision_recall`."""

from functools import partial
from itertools import product

import numpy as np
from scipy import special
from sklearn import metrics

from graders.decisions.common import DISCRETE, OTHER_CLASS, counted_in_python, grade_flagging
from graders.decisions.wrong_answers import FN, FP, INCLUSIVE, STRICT, TN, TP, counts, other_class, shares
from logitlab.authoring import Exercise
from solutions import decisions

BANNED = ["sklearn"]


confusion_counts = Exercise(
    decisions.confusion_counts,
    tolerance=DISCRETE,
    hints=[
        "Ask two yes-or-no questions of each case: is it flagged, and is it an event?",
        "A comparison gives an array of booleans. `&` combines two of them, `~` negates one, and a sum counts.",
    ],
)
grade_flagging(confusion_counts, counts, [STRICT, *sorted(set(product((0, 1), repeat=4)) - {STRICT, INCLUSIVE})])
confusion_counts.mistake(
    "fp-fn-swapped",
    "Your false positives and false negatives have changed places. The second word is the decision: a false "
    "positive was flagged, wrongly; a false negative was let through, wrongly.",
    "A case with y = 0 and a high p is a false alarm. In which place of your result is it counted?",
    partial(counts, order=(TP, FN, FP, TN)),
)
confusion_counts.mistake(
    "sklearn-order",
    "The counts are right, but come as (tn, fp, fn, tp), the order of scikit-learn's flattened matrix.",
    "Read the order in the docstring: which count comes first?",
    partial(counts, order=(TN, FP, FN, TP)),
)
confusion_counts.mistake(
    "positive-class-swapped", *OTHER_CLASS, *other_class(counts), partial(counts, order=(TN, FN, FP, TP))
)
confusion_counts.mistake(
    "wrong-order",
    "The four counts are right, but not in the order (tp, fp, fn, tn), so the caller would misread them.",
    "Set your return line, and the condition behind each name in it, against the table in the lesson.",
    *(partial(counts, order=(TP, *rest)) for rest in [(TN, FP, FN), (FP, TN, FN), (TN, FN, FP), (FN, TN, FP)]),
)
confusion_counts.unsound(
    lambda *case: np.array(counts(*case)).astype(np.uint8),
    lambda y, p, t: np.bincount(2 * (p >= t) + y)[::-1],
    lambda *case: np.array(counts(*case)) / len(case[0]),
)
confusion_counts.sound(
    counts,
    counted_in_python,
    lambda y, p, t: metrics.confusion_matrix(y, p >= t, labels=[1, 0]).T.ravel(),
    lambda y, p, t: counts(y, special.logit(p), special.logit(t)),
)


precision_recall = Exercise(
    decisions.precision_recall,
    parts={"precision": 1, "recall": 1},
    hints=[
        "Your confusion_counts gives all that you need.",
        "Both shares have the true positives on top. Which cases make up each denominator?",
        "What happens when nothing is flagged, or when there is no event?",
    ],
)
# The true negatives play no part here.
grade_flagging(
    precision_recall,
    shares,
    [STRICT, *((*slip, 0) for slip in product((0, 1), repeat=3) if slip not in (STRICT[:3], INCLUSIVE[:3]))],
)
precision_recall.mistake(
    "fp-fn-swapped",
    "Precision and recall are mixed up. False alarms (fp) lower the precision, and misses (fn) lower the recall.",
    "Flagging every case makes one of the two exactly 1. Which should it be, and which is it in your result?",
    partial(shares, ratios=((TP, FN), (TP, FP))),
    partial(shares, ratios=((TP, FN), (TP, FN))),
    partial(shares, ratios=((TP, FP), (TP, FP))),
)
precision_recall.mistake(
    "zero-division",
    "When nothing is flagged, or there is no event, a share is 0 / 0. The task asks for 0.0 there; a nan or an "
    "error would spoil any search over thresholds.",
    "Look at each denominator before you divide. NumPy raises no ZeroDivisionError: it returns nan.",
    *(partial(shares, empty=empty) for fill in (np.nan, 1.0) for empty in [(fill, fill), (fill, 0.0), (0.0, fill)]),
    symptom="anything",
)
precision_recall.mistake(
    "positive-class-swapped", *OTHER_CLASS, *other_class(shares), partial(shares, order=(TN, FN, FP, TP))
)
precision_recall.mistake(
    "wrong-denominator",
    "A share is taken of the wrong group of cases. Precision looks only at the flagged cases, and recall only at "
    "the events. True negatives play no part in either.",
    "Say each one in words: of all the ..., how many are ...? The first blank is the denominator.",
    *(partial(shares, ratios=((TP, FP), other)) for other in [(TP, TN), (TN, FP), (TP, FP, FN, TN)]),
    *(partial(shares, ratios=(other, (TP, FN))) for other in [(TP, TN), (TN, FP), (TP, FP, FN, TN)]),
)
precision_recall.unsound(lambda *case: ((c := counts(*case))[TP] / (c[TP] + c[FP] + 1e-6), shares(*case)[1]))
precision_recall.sound(
    shares,
    lambda y, p, t: metrics.precision_recall_fscore_support(y, p >= t, average="binary", zero_division=0)[:2],
    lambda y, p, t: [y @ (p >= t) / (size + 1e-12) for size in (np.sum(p >= t), y.sum())],
)
