"""Graders for the unit on thresholds and costs."""

import heapq
from collections import Counter
from fractions import Fraction
from functools import partial
from itertools import product

import numpy as np
from scipy import optimize, special
from sklearn import metrics

from graders import decisions_cases as cases
from graders.decisions_cases import costs, joined, narrow_wins, risks, search_case, searches
from graders.decisions_models import (
    DROPPED,
    FN,
    FP,
    INCLUSIVE,
    NEAREST,
    STRICT,
    TN,
    TP,
    TWICE,
    aimed_at,
    best_by,
    cheapest,
    class_sizes,
    cost,
    counts,
    lowest_expected_cost,
    rankings,
    ratio,
    search,
    shares,
)
from graders.precision import in_float32
from graders.scores import crowded_scores, spread_scores
from logitlab.authoring import Exercise, Tolerance
from solutions import decisions

BANNED = ["sklearn"]
DISCRETE = Tolerance(near=0)

ON_THE_EDGE = (
    "A case whose probability equals the threshold is not treated as flagged, or not in every count. The rule is "
    "p >= threshold. It matters in practice, since thresholds are often taken from the scores themselves.",
    "Follow one case with p equal to the threshold through each comparison. Is it flagged, and only flagged?",
)
OTHER_CLASS = (
    "The classes or the decisions are the wrong way round. The event is y = 1, p is its probability, and it is a "
    "high p that gets a case flagged.",
    "A case with y = 1 and p = 0.99 must be a true positive. What does your code make of it?",
)
COSTS_SWAPPED = (
    "Each error is charged at the other one's price. A false positive is a false alarm (flagged, y = 0); a false "
    "negative is a miss (not flagged, y = 1).",
    "Which cost does your code charge for an event that is not flagged? Check the order of the arguments in any "
    "call, too.",
)


def grade_flagging(exercise, model, edge_slips, *, priced=False):
    """Add the checks and mistakes that every function of `(y, p, threshold, ...)` has."""

    def check(name, strategy, examples, **options):
        if priced:
            strategy, examples = joined(strategy, costs()), [(*example, 2.0, 5.0) for example in examples]
        exercise.check(name, strategy, examples=examples, **options)

    check("ordinary cases", cases.clear_cases(), cases.CLEAR, cases=18, weight=3)
    on_threshold = cases.cases_on_the_threshold()
    check("a probability equal to the threshold", on_threshold, cases.ON_THE_THRESHOLD, cases=8, edge=True)
    for name, empty in [("0 and 1, only events, or all flagged", False), ("no event, or nothing flagged", True)]:
        examples = [case for case in cases.LOPSIDED if cases.has_empty_share(*case) == empty]
        check(name, cases.lopsided_cases(empty), examples, cases=4, weight=0.75, edge=True)
    check("close calls and long arrays", cases.close_calls(), cases.CLOSE, cases=4, weight=0.5, edge=True)
    exercise.mistake(
        "default-threshold",
        "You cut at 0.5, and not at the threshold that was asked for. 0.5 suits only the rare problem in which "
        "both errors cost the same.",
        "Does `threshold` reach your comparison, even when it is 0? Rounding p also cuts at 0.5.",
        partial(model, cut=lambda t: 0.5),
        partial(model, cut=lambda t: 0.5 + 1e-15),
        partial(model, cut=lambda t: t or 0.5),
    )
    exercise.mistake("strict-inequality", *ON_THE_EDGE, *(partial(model, on_edge=slip) for slip in edge_slips))
    exercise.unsound(
        partial(model, score=lambda p: p.round(8)),
        partial(model, score=lambda p: p.astype(np.float32)),
        partial(model, score=lambda p: np.clip(p, 1e-15, 1 - 1e-15)),
        partial(model, cut=lambda t: t - 1e-8),
        partial(model, cut=lambda t: round(t, 6)),
    )


def other_class(model):
    return [
        partial(model, event=0),
        partial(model, order=(FN, TN, TP, FP)),
        partial(model, score=lambda p: 1 - p),
        partial(model, score=lambda p: 1 - p, event=0),
    ]


def counted_in_python(y, p, threshold):
    tally = Counter((risk >= threshold, label) for label, risk in zip(y.tolist(), p.tolist(), strict=True))
    return [tally[True, 1], tally[True, 0], tally[False, 1], tally[False, 0]]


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


average_cost = Exercise(
    decisions.average_cost,
    hints=[
        "Only two of the four outcomes cost anything. Count those first.",
        "Work out the whole bill, then share it among all the cases, the free ones too.",
    ],
)
grade_flagging(average_cost, cost, [STRICT, DROPPED, TWICE], priced=True)
average_cost.check(
    "tiny and huge costs",
    joined(cases.clear_cases(), costs((1e-4, 1e7))),
    cases=4,
    examples=[(*cases.CLEAR[1], *pair) for pair in [(0.25, 0.5), (1e-5, 3e-5), (3e9, 1e10), (1.0, 1.0)]],
    weight=0.5,
    edge=True,
)
average_cost.mistake("fp-fn-swapped", *COSTS_SWAPPED, partial(cost, prices=lambda a, b: (b, a)))
average_cost.mistake(
    "sum-not-mean",
    "All or part of the bill is not divided by the number of cases, so it grows with the size of the data set.",
    "Listing every case twice must not change the result. Do your brackets take in both kinds of error?",
    partial(cost, over=lambda c: (1, 1)),
    partial(cost, over=lambda c: (1, sum(c))),
    partial(cost, over=lambda c: (sum(c), 1)),
)
average_cost.mistake(
    "costs-ignored",
    "The errors are not each charged at their own price. Counting them alike gives the error rate, which hides "
    "that one kind hurts more.",
    "Do both `cost_fp` and `cost_fn` reach your result, each with its own kind of error?",
    partial(cost, prices=lambda a, b: (1, 1)),
    partial(cost, prices=lambda a, b: (1, 5)),
    partial(cost, prices=lambda a, b: (1, b)),
    partial(cost, prices=lambda a, b: (a, 1)),
    partial(cost, prices=lambda a, b: (a, a)),
    partial(cost, prices=lambda a, b: (b, b)),
    partial(cost, prices=lambda a, b: (a + b, a + b)),
    partial(cost, prices=lambda a, b: ((a + b) / 2, (a + b) / 2)),
)
average_cost.mistake(
    "wrong-denominator",
    "The bill is shared among the wrong cases: only the errors, or each class on its own. That loses how rare the "
    "errors are among all the cases.",
    "One more case that is decided rightly must lower the average, whatever its class. Does it lower yours?",
    partial(cost, over=class_sizes),
    partial(cost, over=lambda c: (c[FP] + c[FN],) * 2),
    partial(cost, over=lambda c: (2, 2)),
    partial(cost, over=lambda c: [2 * size for size in class_sizes(c)]),
)
average_cost.mistake("positive-class-swapped", *OTHER_CLASS, *other_class(cost))
average_cost.unsound(
    partial(cost, prices=lambda a, b: (int(a), int(b))),
    partial(cost, prices=lambda a, b: sorted((a, b))),
    partial(cost, over=lambda c: (sum(c) - 1,) * 2),
    lambda y, p, t, a, b: a * np.mean(p[y == 0] >= t) * (1 - y.mean()) + b * np.mean(p[y == 1] < t) * y.mean(),
)
average_cost.sound(
    cost,
    lambda y, p, t, a, b: np.where(p >= t, (1 - y) * a, y * b).mean(),
    lambda y, p, t, a, b: np.dot(counted_in_python(y, p, t), [0, a, b, 0]) / y.size,
)


bayes_threshold = Exercise(
    decisions.bayes_threshold,
    hints=[
        "For one case of probability p, what does flagging it cost on average? And letting it pass?",
        "At the threshold those two are equal. Solve that equation for p.",
    ],
)
bayes_threshold.check(
    "ordinary costs", costs(), cases=30, weight=3, examples=[(1.0, 4.0), (3.0, 1.0), (2.0, 2.0), (1.05, 7.05)]
)
bayes_threshold.check(
    "very unequal costs",
    costs((1e-3, 1e5)),
    cases=16,
    edge=True,
    examples=[(1.0, 1e3), (1e3, 1.0), (0.1, 1e6), (1e6, 0.1), (0.001, 0.002), (3e9, 1e10)],
)
bayes_threshold.mistake(
    "fp-fn-swapped",
    "The two costs have changed places. With your formula, the dearer a miss is, the fewer cases get flagged.",
    "If a miss costs a fortune, should the threshold be near 0 or near 1?",
    lambda a, b: b / (a + b),
    lambda a, b: b / a,
)
bayes_threshold.mistake(
    "odds-as-probability",
    "The ratio of the costs gives the odds at which the two choices break even. A threshold is a probability.",
    "Equal costs must give 0.5. How do you get from odds to a probability?",
    lambda a, b: a / b,
    lambda a, b: min(a / b, 1.0),
    lambda a, b: b / a,
    lambda a, b: min(b / a, 1.0),
    lambda a, b: a / b / 2,
)
bayes_threshold.mistake(
    "default-threshold",
    "0.5 is the best threshold only when both errors cost the same. It gives the fewest errors, not the lowest cost.",
    "If a miss costs 5 and a false alarm 1, would you let a case with p = 0.4 pass? Price both choices.",
    lambda a, b: 0.5,
)
bayes_threshold.mistake(
    "log-odds-as-odds",
    "A logarithm or a sigmoid is out of place. The ratio of the costs is plain odds, and the threshold is a "
    "probability, not a logit.",
    "Equal costs must give 0.5. Solve the break-even equation for p itself.",
    lambda a, b: np.log(a / b),
    lambda a, b: special.expit(a / b),
)
bayes_threshold.mistake(
    "missing-brackets",
    "Division comes before addition, so only the first term of your denominator divides.",
    "A threshold cannot exceed 1. Which terms belong under the fraction bar?",
    lambda a, b: 1 + b,
    lambda a, b: 1 + b / a,
)
bayes_threshold.unsound(
    in_float32(decisions.bayes_threshold),
    lambda a, b: min(a, b) / (a + b),
    lambda a, b: 1 / (1 + b),
    lambda a, b: round(a / (a + b), 8),
    lambda a, b: np.clip(a / (a + b), 1e-6, 1 - 1e-6),
)
bayes_threshold.sound(
    lambda a, b: 1 - b / (a + b),
    lambda a, b: special.expit(np.log(a) - np.log(b)),
    lambda a, b: optimize.brentq(lambda t: t * b - (1 - t) * a, 0, 1),
)


def cheapest_up_to(close, place):
    def answer(y, p, thresholds, cost_fp, cost_fn):
        bills = np.array([cost(y, p, t, cost_fp, cost_fn) for t in thresholds])
        return thresholds[close(bills, bills.min())][place]

    return answer


def cheapest_in_fractions(y, p, thresholds, cost_fp, cost_fn):
    prices = [0, Fraction(cost_fp), Fraction(cost_fn), 0]
    return min(thresholds[::-1], key=lambda t: np.dot(counted_in_python(y, p, t), prices))


cost_optimal_threshold = Exercise(
    decisions.cost_optimal_threshold,
    points=3,
    tags=["core"],
    tolerance=DISCRETE,
    ties=cheapest,
    hints=[
        "No formula is needed: there are only a few candidates, so try them all.",
        "For each candidate, count the false alarms and the misses, and price them. average_cost does that.",
        "Find where the cost is lowest, then look up the threshold that stands in that place.",
    ],
)
cost_optimal_threshold.check(
    "sorted thresholds",
    searches(),
    cases=26,
    weight=3,
    examples=[
        search_case([1, 0, 0, 1], [0.3, 0.4, 0.6, 0.9], [0.25, 0.55, 0.8], 1, 5),
        search_case([1, 1, 0, 1], [0.3, 0.4, 0.6, 0.9], [0.25, 0.55, 0.7], 5, 1),
        search_case([0, 0, 1], [0.3, 0.6, 0.9], [0.2, 0.45, 0.8], 1, 4),
        search_case([1, 1, 0, 1], [0.3, 0.4, 0.6, 0.9], [0.25, 0.7], 3, 2),
    ],
)
cost_optimal_threshold.check(
    "thresholds in any order",
    searches(shuffled=True),
    cases=8,
    edge=True,
    examples=[search_case([0, 1], [0.3, 0.6], ts, 1, 2) for ts in ([0.9, 0.1, 0.4], [0.4, 0.9, 0.1], [0.9, 0.9, 0.4])],
)
cost_optimal_threshold.check(
    "a probability equal to a threshold",
    cases.searches_on_the_scores(),
    cases=12,
    edge=True,
    examples=[search_case([0, 1], [0.2, 0.6], [0.2, 0.6], 1, 2), search_case([0, 1], [0.2, 0.6], [0.6, 0.2], 2, 1)],
)
cost_optimal_threshold.check(
    "ties, one class, narrow wins and extreme costs",
    searches(shuffled=True, reach=(1e-3, 1e6)),
    cases=4,
    edge=True,
    examples=[
        search_case([1], [0.4], [0.7], 1, 2),
        *(search_case([label], [0.4], [0.7, 0.2, 0.9], 1, 2) for label in (0, 1)),
        *(search_case([label] * 2, [0.0, 0.9], [0.5, 1.0, 0.0, 0.3], 1, 2) for label in (0, 1)),
        search_case([0, 1, 0], [0.95, 1.0, 0.0], [0.0, 1.0, 0.5], 1, 2),
        search_case([1, 0, 1, 0], [0.2, 0.4, 0.6, 0.8], [0.1, 0.3, 0.5, 0.7], 1, 1),
        search_case([1, 0, 0, 0], [0.3, 0.4, 0.5, 0.6], [0.2, 0.45, 0.8], 0.1, 0.3),
        search_case([1, 0], [0.3 - cases.HAIR, 0.25], [0.2, 0.3], 1, 2),
        search_case([0, 1], [0.300002, 0.300004], [0.300001, 0.300003, 0.300005], 1, 2),
        *narrow_wins(1, 1.0002),
        *narrow_wins(2e-7, 8e-7),
        *narrow_wins(3e12, 4e12),
        cases.long_search(150, 0.9),
        (*cases.long_case(1200)[:2], np.array([0.2, 0.9, 0.0, 0.5, 1.0]), 1.0, 2.5),
    ],
)
FIRST_OR_LAST = [lambda y, p, thresholds, a, b: thresholds[0], lambda y, p, thresholds, a, b: thresholds[-1]]
cost_optimal_threshold.mistake(
    "search-not-finished",
    "You return the first or the last candidate, whatever it costs. Either the loop ends early, or the comparison "
    "never tells the candidates apart.",
    "Is the `return` outside the loop? Does the cost use the loop's threshold, and is the best cost so far updated?",
    *FIRST_OR_LAST,
)
cost_optimal_threshold.mistake(
    "default-threshold",
    "It looks as if 0.5 takes the place of the candidates, in your result or in your comparison with p. With "
    "unequal costs, the cheapest threshold is usually far from there.",
    "Price every candidate. Does each one really reach the comparison with p?",
    aimed_at(lambda a, b: 0.5),
    *(aimed_at(lambda a, b: 0.5, distance) for distance in NEAREST),
    partial(search, among=lambda ts, p: np.r_[0.5, ts]),
    *FIRST_OR_LAST,  # all candidates tie when each is priced at 0.5
)
cost_optimal_threshold.mistake("fp-fn-swapped", *COSTS_SWAPPED, partial(search, prices=lambda a, b: (b, a)))
cost_optimal_threshold.mistake(
    "costs-ignored",
    "Your choice is the best by a measure that leaves out the costs, such as accuracy or F1. When a miss costs "
    "five false alarms, it pays to make more errors of the cheap kind.",
    "Do both `cost_fp` and `cost_fn` reach the number by which you compare the candidates?",
    partial(search, prices=lambda a, b: (1, 1)),
    partial(search, prices=lambda a, b: (1, 1), over=class_sizes),
    partial(search, prices=lambda a, b: (1, 5)),
    partial(search, prices=lambda a, b: (1, b)),
    partial(search, prices=lambda a, b: (a, 1)),
    best_by(lambda tp, fp, fn, tn: ratio(2 * tp, fp + fn)),
    best_by(lambda tp, fp, fn, tn: ratio(tp, fn) * ratio(tn, fp)),
    best_by(lambda tp, fp, fn, tn: ratio(tp, fp) + ratio(tp, fn)),
    best_by(lambda tp, fp, fn, tn: ratio(tp, fp) * ratio(tp, fn)),
    best_by(lambda tp, fp, fn, tn: -abs(ratio(tp, fp) - ratio(tp, fn))),
    best_by(lambda tp, fp, fn, tn: -np.hypot(ratio(fn, tp), ratio(fp, tn))),
)
cost_optimal_threshold.mistake(
    "theory-not-data",
    "Your choice comes from theory, and never looks at the labels. The Bayes threshold is best only for "
    "calibrated probabilities; here the task is to find what is cheapest on these cases.",
    "Where does `y` enter your code? Count the errors that each candidate really makes.",
    aimed_at(ratio),
    *(aimed_at(ratio, distance) for distance in NEAREST),
    aimed_at(lambda a, b: ratio(b, a)),
    aimed_at(lambda a, b: ratio(b, a), np.abs),
    lowest_expected_cost,
)
cost_optimal_threshold.mistake(
    "index-not-value",
    "You return the position of the best threshold, and not the threshold.",
    "`argmin` and `index` say where the lowest cost is. What stands at that place among the candidates?",
    partial(search, report="index"),
)
cost_optimal_threshold.mistake(
    "maximizes-cost",
    "You picked the dearest threshold. A cost is not a score: lower is better.",
    "Check the direction of your comparison, your sort, or your argmax.",
    partial(search, sign=-1),
)
cost_optimal_threshold.mistake(
    "strict-inequality", *ON_THE_EDGE, *(partial(search, on_edge=slip) for slip in (STRICT, DROPPED, TWICE))
)
cost_optimal_threshold.mistake(
    "cost-not-threshold",
    "You return the lowest cost, and not the threshold that achieves it.",
    "Keep track of two things as you search. Which of them does the caller need?",
    partial(search, report="cost"),
    partial(search, report="total"),
)
cost_optimal_threshold.mistake(
    "wrong-denominator",
    "The two kinds of error are not divided by the same number, so one of them weighs too much. Pricing the "
    "error rate of each class, for instance, treats a rare class as if it were as common as the other.",
    "Add up the price of every single error first. If you divide at all, divide that whole bill by n.",
    partial(search, over=class_sizes),
    partial(search, over=lambda c: (1, sum(c))),
    partial(search, over=lambda c: (sum(c), 1)),
)
cost_optimal_threshold.mistake(
    "candidates-ignored",
    "You search your own list of thresholds. The result must be one of those that you were given.",
    "What does your loop run over?",
    partial(search, among=lambda ts, p: np.unique(p)),
    partial(search, among=lambda ts, p: np.linspace(0, 1, 101)),
)
cost_optimal_threshold.mistake("positive-class-swapped", *OTHER_CLASS, *other_class(search))
cost_optimal_threshold.unsound(
    partial(search, prices=lambda a, b: (int(a), int(b))),
    partial(search, prices=lambda a, b: sorted((a, b))),
    partial(search, among=lambda ts, p: ts[:100]),
    partial(search, among=lambda ts, p: ts.round(4)),
    partial(search, among=lambda ts, p: np.clip(ts, 0.01, 0.99)),
    partial(search, score=lambda p: p.round(8)),
    cheapest_up_to(lambda bills, best: bills.round(6) == best.round(6), 0),
    cheapest_up_to(lambda bills, best: bills <= best * 1.001, -1),
    cheapest_up_to(lambda bills, best: (bills == best) & (bills < 1e12), 0),
    cheapest_up_to(lambda bills, best: np.r_[bills[1:] > bills[:-1], True], 0),
    lambda *case: np.median(cheapest(*case)),
    lambda *case: cheapest(*case)[0] or 0.5,
    lambda y, p, ts, a, b: ts[np.argmin([cost(y, p, t, a, b) for t in np.sort(ts)])],
)
cost_optimal_threshold.sound(
    cheapest_in_fractions,
    cheapest_up_to(np.isclose, 0),
    cheapest_up_to(np.isclose, -1),
    lambda y, p, ts, a, b: ts[np.argmax((p >= ts[:, None]) @ np.where(y, b, -a))],
)


top_k = Exercise(
    decisions.top_k,
    tolerance=DISCRETE,
    ties=rankings,
    hints=[
        "`np.argsort` gives the positions that would sort an array. In which direction?",
        "Put the positions in the right order first, and only then keep k of them.",
    ],
)
top_k.check("ordinary cases", risks(), cases=24, weight=3, examples=[(np.array([0.2, 0.7, 0.1, 0.9]), 2)])
top_k.check(
    "k = 1, k = n and k > n",
    risks().map(lambda case: (case[0], len(case[0]) + case[1] - 2)),
    cases=6,
    edge=True,
    examples=[*((np.array([0.2, 0.7, 0.4]), k) for k in (1, 3, 4, 5, 100)), (np.array([0.4]), 1), (np.array([0.4]), 2)],
)
top_k.check("k = 0", examples=[(np.array(p), 0) for p in ([0.2, 0.7], [0.4], [0.5, 0.1, 0.9, 0.3])], edge=True)
top_k.check(
    "equal, close and extreme risks, and long arrays",
    risks(cases.tied_in_pairs, (4, 5, 7)) | risks(crowded_scores),
    cases=12,
    edge=True,
    examples=[
        *((np.array([0.7, 0.2, 0.7]), k) for k in (1, 2, 3)),
        *((np.array([0.0, 1.0, 0.0, 0.5, 1.0]), k) for k in (3, 4, 5)),
        (np.array([0.5, 0.0]), 2),
        (np.zeros(3), 2),
        (0.3 + cases.HAIR * np.array([1, 3, 0, 2]), 3),
        (np.array([1e-25, 1e-20, 0.0, 1e-30]), 4),
        *((spread_scores(np.random.default_rng(n), n), k) for n, k in [(700, 400), (1100, 40)]),
    ],
)
top_k.mistake(
    "lowest-first",
    "The order runs from low risk to high. NumPy sorts upwards, so the riskiest cases end up last.",
    "The first index must be that of the largest p. Turn the order round before you keep k of them.",
    lambda p, k: np.argsort(p)[:k],
    lambda p, k: np.argsort(p)[-k:],
    lambda p, k: np.argsort(p)[:k][::-1],
    lambda p, k: np.sort(p)[:k],
    lambda p, k: np.sort(p)[-k:],
)
top_k.mistake(
    "value-not-index",
    "You return the risks themselves. The team needs to know which cases to look into: their positions in p.",
    "`sort` gives the values in order. Which function gives their positions?",
    lambda p, k: np.sort(p)[::-1][:k],
    lambda p, k: np.sort(p)[:k],
    lambda p, k: np.sort(p)[-k:],
)
top_k.mistake(
    "not-ranked",
    "These are the right cases, but in the order of their positions. The riskiest must come first.",
    "A mask, a set or a final sort loses the ranking. At which step does yours go?",
    lambda p, k: np.sort(np.argsort(-p)[:k]),
    lambda p, k: np.sort(np.argsort(-p)[:k])[::-1],
)
top_k.mistake(
    "off-by-one",
    "The ranking is right, but the indices or their number are off by one. Indices start at 0, and a slice "
    "leaves out its end.",
    "With k = 1 you should get exactly one index, that of the largest p. What do you get?",
    lambda p, k: np.argsort(-p)[: k + 1],
    lambda p, k: np.argsort(-p)[: k - 1],
    lambda p, k: np.argsort(-p)[1 : k + 1],
    lambda p, k: np.argsort(-p)[:k] + 1,
)
top_k.mistake(
    "k-ignored",
    "You return the whole ranking. Only its first k places are asked for.",
    "Where does `k` enter your code?",
    lambda p, k: np.argsort(-p),
)
top_k.mistake(
    "zero-k",
    "With k = 0 the result must be empty. A common cause: -0 is 0, so `a[-k:]` is then the whole array.",
    "Follow k = 0 through each slice and loop of your code. Counting from the front needs no special case.",
    lambda p, k: np.argsort(p)[-k:][::-1],
    lambda p, k: np.argsort(-p)[: max(k, 1)],
    symptom="anything",
)
top_k.mistake(
    "scores-rounded",
    "Risks that differ slightly are treated as equal. In a float, `1 - p` is exactly 1 for every p below 1e-17, and "
    "float32 keeps only seven digits.",
    "Try p = [1e-25, 1e-20]. Which way of reversing the order loses no digit?",
    lambda p, k: np.argsort(1 - p, kind="stable")[:k],
    lambda p, k: np.argsort(-p.astype(np.float32), kind="stable")[:k],
)
top_k.unsound(
    lambda p, k: [p.tolist().index(risk) for risk in sorted(p, reverse=True)[:k]],
    lambda p, k: np.argsort(p)[len(p) - k :][::-1],
    lambda p, k: np.argsort(-p)[: min(k, np.count_nonzero(p))],
    lambda p, k: np.argsort(-p)[:k].astype(np.uint8),
    lambda p, k: np.argsort(np.argsort(-p))[:k],
)
top_k.sound(
    lambda p, k: np.argsort(p, kind="stable")[::-1][:k],
    lambda p, k: heapq.nlargest(k, range(len(p)), key=p.__getitem__),
)
