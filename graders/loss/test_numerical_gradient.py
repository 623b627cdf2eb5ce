"""The grader for `numerical_gradient`."""

from functools import partial

import numpy as np

from graders.loss.inputs import OF_MANY_VARIABLES, OF_ONE_VARIABLE, differences, formula
from graders.loss.wrong_answers import differences_with
from graders.shared.float32 import float32_slips
from graders.shared.objective import spellings
from graders.shared.objective_inputs import example
from logitlab.authoring import Exercise, Tolerance
from solutions import loss

BANNED = ["sklearn"]


def differences_in_place(f, x, h):
    slopes = []
    for i in range(len(x)):
        x[i] += h
        above = f(x)
        x[i] -= 2 * h
        slopes.append((above - f(x)) / 2 / h)
        x[i] += h
    return slopes


numerical_gradient = Exercise(
    loss.numerical_gradient,
    points=2,
    tolerance=Tolerance(absolute=1e-6),
    hints=[
        "Each entry needs two calls of f, at points that differ from x in that one coordinate.",
        "How far apart are those two points?",
        "Start both points from a fresh copy of x, for every coordinate. `a = x` makes no copy.",
    ],
)
numerical_gradient.check(
    "one variable",
    differences(OF_ONE_VARIABLE, [1]),
    cases=14,
    examples=[example(formula("x[0] ** 3"), [x], 0.1) for x in (2.0, 0.0)],
)
numerical_gradient.check(
    "several variables",
    differences(OF_MANY_VARIABLES, [2, 3, 4, 6]),
    cases=22,
    weight=2,
    examples=[example(formula("x[0] * x[1]"), x, 0.1) for x in ([2.0, 3.0], [0.0, 1.0], [1.0, 1.0])],
)
numerical_gradient.check(
    "small steps and awkward functions",
    differences(OF_MANY_VARIABLES[1:3], [2, 5, 40], steps=(1e-4, 1e-2), reach=20.0),
    cases=8,
    edge=True,
    examples=[
        example(formula("np.sin(500 * x[0])"), [0.0], 1e-4),
        example(formula("abs(x[0]) + x[1]"), [0.025, 0.0], 0.1),
        example(formula("np.sin(x[0])"), [1000.0, -5.0], 1e-4),
        example(formula("np.sin(x[0])"), [1000.1], 0.1),
        example(formula("1e5 * x[0] + 5e-6 * x[1]"), [0.0, 1.0], 0.01),
        example(formula("3.0"), [1.0, 2.0], 0.01),
    ],
)
numerical_gradient.mistake(
    "one-sided-difference",
    "One of your two points is x itself. A one-sided difference has an error of order h; looking both ways "
    "cancels it, and leaves only h².",
    "Evaluate f one step above x and one step below. If you change x in place, the second move must be two steps.",
    *spellings(
        differences_with,
        {"down": 0.0, "width": 1.0},
        {"up": 0.0, "width": 1.0},
        {"down": 0.0},
        {"up": 0.0},
        {"up": 2.0, "down": 0.0},
    ),
)
numerical_gradient.mistake(
    "missing-half",
    "The rise is not divided by the distance between your two points. They lie a step to either side of x, so "
    "they are 2h apart.",
    "Try f(x) = x[0], whose slope is 1. Mind that `/ 2 * h` multiplies by h.",
    partial(differences_with, width=1.0),
    lambda f, x, h: differences_with(f, x, h) * h**2,
    lambda f, x, h: differences_with(f, x, h) * h,
    lambda f, x, h: differences_with(f, x, h) * 2 * h,
)
numerical_gradient.mistake(
    "perturbation-not-undone",
    "An earlier nudge is still in place when you make the next one, so f is evaluated at the wrong points. "
    "`a = x` makes no copy: both names change together.",
    "Print the point at each call of f. It must differ from the original x in one coordinate, by one step.",
    *(partial(differences_with, drift=drift) for drift in [(-1, -1), (1, 1), (1, -1), (1, 0), (0, -1), (-2, -2)]),
    *spellings(differences_with, {"down": 0.0}, {"up": 0.0}, {"up": 0.0, "down": 0.0}),
    *spellings(differences_with, {"down": 0.0, "drift": (1, 1)}),
)
numerical_gradient.mistake(
    "step-ignored",
    "The step is not the h that was passed in. The caller chooses it, to trade the formula's error against rounding.",
    "Use h itself, both to move x and in the divisor.",
    *(partial(differences_with, step=step) for step in (1e-5, 1e-3, 1e-2, 0.1, 1.0)),
    lambda f, x, h: differences_with(f, x, h / 2),
    *(lambda f, x, h, own=own: differences_with(f, x, own) * own / h for own in (1.0, 1e-4, 1e-5)),
)
numerical_gradient.mistake(
    "sign-flipped",
    "The two values of f are subtracted the wrong way round, so a rising function gets a negative slope.",
    "Which of the two points lies higher in x?",
    partial(differences_with, up=-1.0, down=1.0),
)
numerical_gradient.mistake(
    "all-coordinates-at-once",
    "Every coordinate is moved at the same time, so each entry holds the sum of all the slopes.",
    "`x + h` adds h to the whole array. Move coordinate i alone.",
    lambda f, x, h: np.full(len(x), (f(x + h) - f(x - h)) / (2 * h)),
)
numerical_gradient.unsound(
    *float32_slips(loss.numerical_gradient),
    lambda f, x, h: differences_with(f, x, max(h, 2e-4)),
    lambda f, x, h: differences_with(f, x, min(h, 0.05)),
    lambda f, x, h: differences_with(f, x, h * max(1, np.abs(x).max() / 100)),
    lambda f, x, h: differences_with(f, x, h) * (x != 0),
    lambda f, x, h: differences_with(f, x, h).round(5),
)
numerical_gradient.sound(
    differences_in_place,
    lambda f, x, h: [(f(list(x + e)) - f(list(x - e))) / ((x + e) - (x - e)).sum() for e in h * np.eye(len(x))],
)
