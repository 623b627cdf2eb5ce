"""The grader for `average_cost`."""

from functools import partial

import numpy as np

from graders.decisions.common import COSTS_SWAPPED, OTHER_CLASS, counted_in_python, grade_flagging
from graders.decisions.inputs import CLEAR, clear_cases, costs, joined
from graders.decisions.wrong_answers import DROPPED, FN, FP, STRICT, TWICE, class_sizes, cost, other_class
from logitlab.authoring import Exercise
from solutions import decisions

BANNED = ["sklearn"]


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
    joined(clear_cases(), costs((1e-4, 1e7))),
    cases=4,
    examples=[(*CLEAR[1], *pair) for pair in [(0.25, 0.5), (1e-5, 3e-5), (3e9, 1e10), (1.0, 1.0)]],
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
