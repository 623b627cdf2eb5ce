"""The grader for `fit_gradient_descent`."""

from functools import partial

import numpy as np

from graders.fitting.common import (
    FIRST_WEIGHT_UNPENALIZED,
    INTERCEPT_PENALIZED,
    MISSING_INTERCEPT,
    PENALTY_MISSING,
    PENALTY_SCALE,
)
from graders.fitting.inputs import descents
from graders.fitting.wrong_answers import descent_by_decay, descent_with
from graders.shared.float32 import float32_slips
from graders.shared.inputs import LARGE_SIZES
from graders.shared.objective import MISSCALED, spellings
from graders.shared.objective_inputs import example
from logitlab.authoring import Exercise
from solutions import fitting

BANNED = ["sklearn"]


fit_gradient_descent = Exercise(
    fitting.fit_gradient_descent,
    points=2,
    parts={"w": 1, "b": 1},
    hints=[
        "You can call your own gradient. What must happen once, and what at every step?",
        "Try n_steps = 0, 1 and 2, and compare with a calculation by hand.",
        "In each step, get both parts of the gradient first, and only then change w and b.",
    ],
)
fit_gradient_descent.check(
    "no penalty",
    descents(),
    cases=18,
    weight=2,
    examples=[
        *(example([[2.0]], [1], 0.0, 0.5, n_steps) for n_steps in (2, 1, 0, 3)),
        example([[2.0], [1.0]], [1, 1], 0.0, 0.5, 1),
    ],
)
fit_gradient_descent.check(
    "with a penalty",
    descents((0.05, 2)),
    cases=18,
    weight=2,
    examples=[
        example([[2.0]], [1], 0.5, 0.5, 2),
        example([[2.0], [0.0], [1.0]], [1, 0, 1], 0.5, 1.0, 2),
        example([[1.0, 2.0]], [0], 1.0, 0.1, 0),
    ],
)
fit_gradient_descent.check(
    "long runs, large data and tiny steps",
    descents((1e-3, 1), sizes=LARGE_SIZES, scales=(1e-2, 1e2), lengths=(2, 4)),
    cases=3,
    edge=True,
    examples=[
        example([[1.0], [-2.0]], [1, 0], 0.0, 1.0, 1050),
        example([[1.0], [2.0], [-1.0]], [1, 0, 0], 0.5, 1.0, 90),
        example([[1e-9], [-1e-9]], [1, 0], 0.0, 4.0, 10),
        example([[2.0]], [1], 0.0, 1e-7, 5),
        example([[1.1], [1.3]], [1, 0], 0.0, 2.0, 1),
        example([[1000.0], [-500.0]], [1, 0], 1.0, 1e-6, 4),
        example([[1.0], [-2.0], [0.5]] * 401, [1] * 1000 + [0] * 203, 1e-3, 0.5, 2),
    ],
)
fit_gradient_descent.mistake(
    "sign-flipped",
    "A term moves the coefficients uphill. The gradient points to where J grows, so a step goes against it.",
    "With y = 1 the first step must raise b, and the penalty must pull w towards 0. Which of the two fails?",
    *spellings(descent_with, {"signs": (-1, -1)}, {"signs": (-1, 1)}, {"signs": (1, -1)}, {"factor": -1.0}),
    partial(descent_with, signs=(-1, -1), factor=-1.0),
)
fit_gradient_descent.mistake(
    "sum-not-mean",
    "The rows' slopes are added up, for w or b or both, where J averages them. Your step is in effect n times too "
    "long.",
    "Repeat every row twice: the result must not change. Are both parts of the gradient divided by n?",
    *(partial(descent_with, summed=summed) for summed in [(True, True), (True, False), (False, True)]),
)
fit_gradient_descent.mistake(
    "stale-gradient",
    "Every step reuses the gradient from the starting point, so the walk goes straight on, past the minimum.",
    "The logits, the probabilities and the gradient all change when w and b do. Which is computed outside the loop?",
    partial(descent_with, memory=(1, 0)),
    partial(descent_with, residual=lambda z, y: 0.5 - y),
)
fit_gradient_descent.mistake(
    "sequential-update",
    "One part moves first, and the other's gradient is then taken at that half-updated point. In gradient descent "
    "both slopes belong to the same point.",
    "Compute the residuals once in a step, before you change either w or b.",
    *spellings(descent_with, {"order": [slice(1, None), 0]}, {"order": [0, slice(1, None)]}),
    lambda X, *rest: descent_with(X, *rest, order=[*range(1, X.shape[1] + 1), 0]),
    lambda X, *rest: descent_with(X, *rest, order=range(X.shape[1] + 1)),
)
fit_gradient_descent.mistake(
    "off-by-one",
    "You take one step too many or too few.",
    "With n_steps = 0 the result is all zeros, and with 1 it has moved once. Check the loop's two ends.",
    *spellings(descent_with, {"count": lambda n: n + 1}, {"count": lambda n: n - 1}, {"count": lambda n: n or 1}),
)
fit_gradient_descent.mistake(
    "single-step",
    "The result is that of one step, however many are asked for.",
    "Is the `return` inside the loop, or the update outside it? Does each step start where the last one ended?",
    partial(descent_with, count=lambda n: min(n, 1)),
)
fit_gradient_descent.mistake(
    "gradient-not-reset",
    "Each step's gradient is added to those of the earlier steps, so the steps keep growing.",
    "If you build the gradient with `+=`, where do you set it back to zero?",
    partial(descent_with, memory=(1, 1)),
)
fit_gradient_descent.mistake(
    "stops-early",
    "The loop ends as soon as the gradient is small. The task asks for exactly n_steps, and small steps add up.",
    "Take out the test for convergence.",
    *(partial(descent_by_decay, enough=enough) for enough in (1e-8, 1e-6, 1e-5, 1e-4)),
)
fit_gradient_descent.mistake(*PENALTY_MISSING, partial(descent_with, factor=0.0))
fit_gradient_descent.mistake(
    *INTERCEPT_PENALIZED, *(partial(descent_with, on_intercept=1.0, **switches) for switches in [{}, *MISSCALED[:2]])
)
fit_gradient_descent.mistake(
    *PENALTY_SCALE,
    *spellings(descent_with, *MISSCALED),
    lambda X, y, lam, step, n_steps: descent_with(X, y, lam / step, step, n_steps),
    lambda X, y, lam, step, n_steps: descent_with(X, y, lam * step, step, n_steps),
)
fit_gradient_descent.mistake(*FIRST_WEIGHT_UNPENALIZED, partial(descent_with, spared=0))
fit_gradient_descent.mistake(
    *MISSING_INTERCEPT,
    *spellings(descent_with, {"signs": (1, 0)}, {"offset": 0.0}),
    partial(descent_with, order=[slice(1, None)], offset=0.0),
)
fit_gradient_descent.mistake(
    "logit-as-probability",
    "The residual is z - y, as in linear regression. Here it is built from the probability.",
    "What turns a logit into p?",
    partial(descent_with, residual=lambda z, y: z - y),
)
fit_gradient_descent.unsound(
    *float32_slips(fitting.fit_gradient_descent),
    partial(descent_with, start=1e-6),
    partial(descent_with, count=lambda n: min(n, 1000)),
    partial(descent_by_decay, shrink=lambda w, move, rate: (1 - rate) * (w + move)),
    partial(descent_with, pull=lambda theta: np.clip(theta, -0.5, 0.5)),
)
fit_gradient_descent.sound(descent_by_decay)
