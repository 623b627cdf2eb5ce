"""The grader for `cost_optimal_threshold`."""

from fractions import Fraction
from functools import partial

import numpy as np

from graders.decisions.common import COSTS_SWAPPED, DISCRETE, ON_THE_EDGE, OTHER_CLASS, counted_in_python
from graders.decisions.inputs import (
    HAIR,
    long_case,
    long_search,
    narrow_wins,
    search_case,
    searches,
    searches_on_the_scores,
)
from graders.decisions.wrong_answers import (
    DROPPED,
    NEAREST,
    STRICT,
    TWICE,
    aimed_at,
    best_by,
    cheapest,
    cheapest_up_to,
    class_sizes,
    cost,
    lowest_expected_cost,
    other_class,
    ratio,
    search,
)
from logitlab.authoring import Exercise
from solutions import decisions

BANNED = ["sklearn"]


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
    searches_on_the_scores(),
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
        search_case([1, 0], [0.3 - HAIR, 0.25], [0.2, 0.3], 1, 2),
        search_case([0, 1], [0.300002, 0.300004], [0.300001, 0.300003, 0.300005], 1, 2),
        *narrow_wins(1, 1.0002),
        *narrow_wins(2e-7, 8e-7),
        *narrow_wins(3e12, 4e12),
        long_search(150, 0.9),
        (*long_case(1200)[:2], np.array([0.2, 0.9, 0.0, 0.5, 1.0]), 1.0, 2.5),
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
