"""The grader for `irls_step`."""

from functools import partial

import numpy as np
from scipy import linalg

from graders.fitting.common import (
    FIRST_WEIGHT_UNPENALIZED,
    INTERCEPT_PENALIZED,
    IRLS_WEIGHTS,
    MISSING_INTERCEPT,
    PENALTY_MISSING,
    PENALTY_SCALE,
)
from graders.fitting.inputs import TALL_SIZES, solvable_problems
from graders.fitting.wrong_answers import (
    WRONG_WEIGHTS,
    by_pseudo_inverse,
    each_solve,
    first_entry_summed,
    first_row_summed,
    holding_intercept,
    in_either_or_both,
    newton_with,
    reweighted_least_squares,
    slope,
    with_backtracking,
    without_cross_terms,
)
from graders.shared.float32 import float32_slips
from graders.shared.inputs import LARGE_SIZES
from graders.shared.maths import sigma, stack, unstack
from graders.shared.objective import MISSCALED, spellings
from graders.shared.objective_inputs import example
from logitlab.authoring import Exercise
from solutions import fitting

BANNED = ["sklearn"]


irls_step = Exercise(
    fitting.irls_step,
    points=3,
    tags=["core"],
    parts={"w": 1, "b": 1},
    hints=[
        "You need J's gradient and its Hessian at the given point, with the coefficients in the same order in both.",
        "With a 1 in front of each row a, the Hessian of that row's loss is p(1 - p) times the outer product of a.",
        "Average both over the rows, add the penalty to both, solve H · move = g, and subtract the move.",
    ],
)
irls_step.check(
    "no penalty",
    solvable_problems(sizes=TALL_SIZES, reach=(0.5, 3)),
    cases=16,
    weight=2,
    examples=[
        example([[2.0], [0.0]], [1, 0], [1.0], -0.5, 0.0),
        example([[2.0], [0.0], [1.0]], [1, 0, 1], [0.0], 0.0, 0.0),
        example([[2.0], [-1.0]], [1, 1], [0.5], 1.0, 0.0),
    ],
)
irls_step.check(
    "with a penalty",
    solvable_problems((0.05, 3), reach=(1, 4)),
    cases=18,
    weight=3,
    examples=[example([[2.0]], [1], [1.0], -1.0, 0.5), example([[2.0], [0.0], [1.0]], [1, 0, 1], [1.0], -1.0, 0.5)],
)
irls_step.check(
    "confident rows, long and short steps, large data",
    solvable_problems((1e-3, 1), reach=(7, 15), sizes=TALL_SIZES[3:6])
    | solvable_problems((1e-2, 1), sizes=LARGE_SIZES[:2] + LARGE_SIZES[3:], scales=(0.3, 10)),
    cases=8,
    edge=True,
    examples=[
        *(example([[x], [0.0], [0.5]], [y, 0, 1], [1.0], 0.0, 0.0) for x in (15.0, -15.0) for y in (0, 1)),
        example([[1.0], [-1.0]], [0, 1], [6.0], 0.0, 0.0),
        example([[1.0], [1.0], [-1.0], [-1.0]], [0, 1, 0, 1], [1e-7], 0.0, 0.0),
        example([[1.0], [-2.0]], [1, 0], [0.5], 0.5, 1e-6),
        example([[8.1], [8.9], [8.4]], [0, 1, 0], [1.1], -9.3, 0.01),
        example([[1.0, 1.0, 0.0], [-2.0, -2.0, 0.0]], [1, 0], [0.5, 0.0, 1.0], 0.5, 500.0),
        example([[1.0], [-2.0], [0.5]] * 401, [1] * 1000 + [0] * 203, [0.25], 2.0, 0.5),
    ],
)
irls_step.mistake(
    "sign-flipped",
    "A sign is wrong, in the update or in one term of the gradient or the Hessian. J's gradient holds p - y and "
    "+lam·w, and the step is subtracted.",
    "Texts that maximise the likelihood use y - p and add the step. Do all your terms follow the same convention?",
    partial(newton_with, rate=-1.0),
    *(partial(newton_with, in_gradient={"signs": signs}) for signs in [(-1, -1), (-1, 1), (1, -1)]),
    *spellings(newton_with, {"in_hessian": {"sign": -1}}, {"rate": np.array(-1.0), "keep": -1.0}),
    *in_either_or_both({"factor": -1.0}),
)
irls_step.mistake(
    *IRLS_WEIGHTS,
    *(partial(newton_with, in_hessian={"weights": weights}) for weights in WRONG_WEIGHTS),
    *(partial(reweighted_least_squares, weights=weights) for weights in WRONG_WEIGHTS[:2]),
    partial(newton_with, in_gradient={"residual": lambda z, y: (sigma(z) - y) * slope(z)}),
)
irls_step.mistake(
    "gradient-step-not-newton",
    "This step does not divide by the curvature. Newton's method applies the inverse of the Hessian to the "
    "gradient, which sets both the direction and the length.",
    "Build H, and find the move that solves H · move = g. There is no step size to choose.",
    *each_solve(*(lambda H, g, size=size: size * g for size in (1, 0.5, 0.1, 0.05, 0.01, 0.001)), np.matmul),
    partial(newton_with, solve=lambda H, g: g, in_gradient={"summed": (True, True)}),
)
irls_step.mistake(
    "mismatched-scaling",
    "One of the gradient and the Hessian is averaged over the rows and the other is summed, so the step is about "
    "n times too short or too long.",
    "Repeat every row twice: the step must not change. Are both divided by n, in every entry?",
    *(partial(newton_with, in_hessian={"divisor": lambda n, d: 1, "n_power": power}) for power in (0, 1)),
    *(partial(newton_with, in_gradient={"divisor": lambda n, d: 1, "n_power": power}) for power in (0, 1)),
    *(partial(newton_with, in_gradient={"summed": summed}) for summed in [(True, False), (False, True)]),
    lambda X, *rest: newton_with(X, *rest, solve=lambda H, g: np.linalg.solve(first_entry_summed(H, len(X)), g)),
    lambda X, *rest: newton_with(X, *rest, solve=lambda H, g: np.linalg.solve(first_row_summed(H, len(X)), g)),
)
irls_step.mistake(
    "diagonal-hessian",
    "Coefficients are updated apart, without the Hessian's cross terms. Those say how moving one coefficient, the "
    "intercept included, changes the slope in the others.",
    "Solve one linear system for b and w together. `g / H` and `1 / H` work entry by entry, and are no inverse.",
    *each_solve(
        lambda H, g: g / np.diag(H),
        lambda H, g: np.linalg.solve(without_cross_terms(H), g),
        lambda H, g: (1 / H) @ g,
        lambda H, g: np.diag(np.linalg.inv(H)) * g,
    ),
)
irls_step.mistake(
    "step-not-applied",
    "The result is the step itself, or the old point. The task asks for the point that the step leads to.",
    "At the minimum the step is 0, and you must get w and b back. Which variables do you return?",
    *spellings(newton_with, {"keep": 0.0}, {"keep": 0.0, "rate": -1.0}, {"rate": 0.0}),
    lambda X, y, w, b, lam: (newton_with(X, y, w, b, lam)[0], b),
)
irls_step.mistake(
    "step-damped",
    "The direction is right, but only a part of the step is taken. Solvers do that for safety; this task asks for "
    "the full step.",
    "Take out the step size or the line search.",
    *spellings(newton_with, {"rate": 0.5}, {"rate": 0.1}, {"rate": 0.01}),
    with_backtracking,
)
irls_step.mistake(
    "intercept-last",
    "The intercept is first in one place and last in another, so entries are paired with the wrong coefficients.",
    "Check its position in the rows, in the gradient, in the Hessian, and where you take the result apart.",
    *each_solve(
        lambda H, g: np.linalg.solve(H, np.roll(g, -1)),
        lambda H, g: np.roll(np.linalg.solve(H, g), 1),
        lambda H, g: np.roll(np.linalg.solve(H, np.roll(g, -1)), 1),
    ),
    lambda *args: unstack(np.roll(stack(*newton_with(*args)), 1)),
)
irls_step.mistake(
    *MISSING_INTERCEPT,
    *spellings(newton_with, {"offset": 0.0}, {"solve": holding_intercept}, {"offset": 0.0, "solve": holding_intercept}),
)
irls_step.mistake(*PENALTY_MISSING, *in_either_or_both({"factor": 0.0}))
irls_step.mistake(
    *INTERCEPT_PENALIZED,
    *in_either_or_both({"on_intercept": 1.0}, {"on_intercept": 1.0, "spared": -1}),
    *(partial(newton_with, on_intercept=1.0, **switches) for switches in MISSCALED[:2]),
)
irls_step.mistake(*PENALTY_SCALE, *in_either_or_both(*MISSCALED[:5]), *spellings(newton_with, *MISSCALED[5:]))
irls_step.mistake(*FIRST_WEIGHT_UNPENALIZED, partial(newton_with, spared=0))
irls_step.unsound(*float32_slips(irls_step.solution))
irls_step.unsound(
    partial(newton_with, in_hessian={"weights": lambda z: np.maximum(slope(z), 1e-6)}),
    partial(newton_with, in_gradient={"residual": lambda z, y: np.clip(sigma(z), 1e-6, 1 - 1e-6) - y}),
    *each_solve(
        lambda H, g: np.linalg.solve(H + 1e-9 * np.eye(len(g)), g),
        lambda H, g: np.clip(np.linalg.solve(H, g), -100, 100),
        lambda H, g: np.linalg.solve(H, g) * (np.linalg.norm(g) > 1e-6),
    ),
    lambda X, y, w, b, lam: newton_with(X, y, *newton_with(X, y, w, b, lam), lam),
    lambda X, y, w, b, lam: newton_with(X, y, 0 * w, 0.0, lam),
)
irls_step.sound(
    reweighted_least_squares,
    partial(reweighted_least_squares, solve=by_pseudo_inverse),
    *each_solve(lambda H, g: linalg.cho_solve(linalg.cho_factor(H), g), lambda H, g: np.linalg.lstsq(H, g)[0]),
)
