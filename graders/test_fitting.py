"""Graders for the unit on fitting."""

from functools import partial

import numpy as np
from scipy import linalg, special

from graders.fitting_answers import (
    WRONG_WEIGHTS,
    by_pseudo_inverse,
    descent_by_decay,
    descent_with,
    each_solve,
    first_entry_summed,
    first_row_summed,
    fit_with,
    fit_without_a_cap,
    hessian_by_rows,
    holding_intercept,
    in_either_or_both,
    intercept_last,
    kind_by_centre,
    kind_by_pairs,
    kind_with,
    newton_with,
    on_standardised,
    reweighted_least_squares,
    scikit_fit,
    slope,
    with_backtracking,
    without_cross_terms,
)
from graders.fitting_inputs import (
    TALL_SIZES,
    data_with_outliers,
    descents,
    noisy_data,
    separable_data,
    solvable_problems,
    two_classes,
    without_labels,
)
from graders.inputs import LARGE_SIZES, sigma
from graders.loss_inputs import case, problems
from graders.objective import (
    MISSCALED,
    WRONG_DIVISORS,
    hessian_with,
    spellings,
    stack,
    unstack,
)
from graders.objective_pitfalls import (
    FIRST_WEIGHT_UNPENALIZED,
    INTERCEPT_PENALIZED,
    IRLS_WEIGHTS,
    MISSING_INTERCEPT,
    PENALTY_MISSING,
    PENALTY_SCALE,
    WRONG_DIVISOR,
)
from graders.precision import float32_slips
from logitlab.authoring import Exercise, Tolerance
from logitlab.portable.checking.general import IMPRECISE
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
        *(case([[2.0]], [1], 0.0, 0.5, n_steps) for n_steps in (2, 1, 0, 3)),
        case([[2.0], [1.0]], [1, 1], 0.0, 0.5, 1),
    ],
)
fit_gradient_descent.check(
    "with a penalty",
    descents((0.05, 2)),
    cases=18,
    weight=2,
    examples=[
        case([[2.0]], [1], 0.5, 0.5, 2),
        case([[2.0], [0.0], [1.0]], [1, 0, 1], 0.5, 1.0, 2),
        case([[1.0, 2.0]], [0], 1.0, 0.1, 0),
    ],
)
fit_gradient_descent.check(
    "long runs, large data and tiny steps",
    descents((1e-3, 1), sizes=LARGE_SIZES, scales=(1e-2, 1e2), lengths=(2, 4)),
    cases=3,
    edge=True,
    examples=[
        case([[1.0], [-2.0]], [1, 0], 0.0, 1.0, 1050),
        case([[1.0], [2.0], [-1.0]], [1, 0, 0], 0.5, 1.0, 90),
        case([[1e-9], [-1e-9]], [1, 0], 0.0, 4.0, 10),
        case([[2.0]], [1], 0.0, 1e-7, 5),
        case([[1.1], [1.3]], [1, 0], 0.0, 2.0, 1),
        case([[1000.0], [-500.0]], [1, 0], 1.0, 1e-6, 4),
        case([[1.0], [-2.0], [0.5]] * 401, [1] * 1000 + [0] * 203, 1e-3, 0.5, 2),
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


hessian = Exercise(
    fitting.hessian,
    points=2,
    hints=[
        "Put a 1 in front of each row. The lesson gives the Hessian of one such row's loss.",
        "Average those matrices over the rows. Then differentiate the penalty twice: which entries does it touch?",
        "The penalty has no cross terms, and b is not in it.",
    ],
)
hessian.check(
    "no penalty",
    problems().map(without_labels),
    cases=16,
    weight=2,
    examples=[case([[2.0]], [1.0], -1.0, 0.0), case([[2.0], [4.0]], [0.0], 0.0, 0.0), case([[2.0]], [0.0], 0.0, 0.0)],
)
hessian.check(
    "with a penalty",
    problems((0.05, 3)).map(without_labels),
    cases=16,
    weight=3,
    examples=[case([[2.0]], [0.0], 0.0, 0.1), case([[2.0], [4.0], [0.0]], [0.0], 0.0, 0.1)],
)
hessian.check(
    "confident rows, large data and extreme scales",
    (problems((1e-6, 1e3), reach=(7, 15), scales=(1e-3, 1e3)) | problems(sizes=LARGE_SIZES[:2])).map(without_labels),
    cases=10,
    edge=True,
    examples=[
        *(case([[100.0]], [w], 0.0, 0.0) for w in (0.15, -0.15)),
        case([[0.0, 1.0], [0.0, 1.0]], [1.0, 0.0], 0.5, 1e-8),
        case([[100.1]], [1.1], -108.7, 0.0),
        case([[1.0, 2.0, -1.0]], [0.5, 0.25, 0.5], 0.5, 0.1),
        case([[1.0]] * 1000 + [[-2.0]] * 203, [0.25], 2.0, 1e6),
    ],
)
hessian.mistake(*IRLS_WEIGHTS, *(partial(hessian_with, weights=weights) for weights in WRONG_WEIGHTS))
hessian.mistake(
    "sum-not-mean",
    "The rows' terms are added up, in some entries at least. J averages over the rows, and so does its Hessian.",
    "Repeat every row twice: no entry may change. Is the whole data term divided by n?",
    *(partial(hessian_with, divisor=lambda n, d: 1, **switches) for switches in [{}, {"n_power": 1}]),
    lambda X, *rest: first_entry_summed(hessian_with(X, *rest), len(X)),
    lambda X, *rest: first_row_summed(hessian_with(X, *rest), len(X)),
    lambda X, *rest: first_row_summed(len(X) * hessian_with(X, *rest), 1 / len(X)),
)
hessian.mistake(
    *WRONG_DIVISOR,
    *(partial(hessian_with, divisor=divisor) for divisor in [*WRONG_DIVISORS, lambda n, d: d + 1]),
)
hessian.mistake(
    "sign-flipped",
    "A term has the wrong sign. The log-likelihood curves downwards, but J is a bowl: no entry on its Hessian's "
    "diagonal is negative.",
    "Look for a leading minus, for p(p - 1), or for a penalty that is subtracted.",
    *spellings(hessian_with, {"sign": -1}, {"factor": -1.0}, {"sign": -1, "factor": -1.0}),
)
hessian.mistake(
    "intercept-last",
    "The intercept has the last row and column, in the data term or in the penalty. Here it comes first.",
    "On which side do you add the column of ones, and which diagonal entry is spared the penalty?",
    intercept_last,
    partial(intercept_last, move_penalty=False),
    partial(hessian_with, spread=lambda strengths: np.diag(strengths[::-1])),
)
hessian.mistake(*PENALTY_MISSING, partial(hessian_with, factor=0.0))
hessian.mistake(
    *INTERCEPT_PENALIZED,
    *(partial(hessian_with, on_intercept=1.0, **switches) for switches in [{}, *MISSCALED[:2]]),
    partial(hessian_with, spread=lambda strengths: np.diag(strengths[::-1])),
    partial(hessian_with, spread=np.max),
)
hessian.mistake(*PENALTY_SCALE, *spellings(hessian_with, *MISSCALED))
hessian.mistake(
    "penalty-off-diagonal",
    "The penalty reaches entries off the diagonal. It is a sum of squares with no cross terms, so each weight "
    "curves only in its own direction.",
    "Adding a number or a vector to a matrix adds it to every row. Build a diagonal matrix first.",
    partial(hessian_with, spread=lambda strengths: np.outer(strengths, strengths > 0)),
    partial(hessian_with, spread=lambda strengths: strengths),
    partial(hessian_with, spread=np.max),
)
hessian.mistake(
    "penalty-truncated",
    "lam is rounded down to a whole number. That happens silently when it is stored in an array of integers.",
    "Print the dtype of the array that holds the penalty.",
    partial(hessian_with, spread=lambda strengths: np.diag(strengths.astype(int))),
)
hessian.mistake(*FIRST_WEIGHT_UNPENALIZED, partial(hessian_with, spared=0))
hessian.mistake(
    "missing-intercept",
    "The intercept does not reach the logits, so the rows' weights belong to another model.",
    "What is the logit of a row of zeros?",
    partial(hessian_with, offset=0.0),
)
hessian.mistake(
    "diagonal-hessian",
    "Entries off the diagonal are left at 0. They say how the slope in one coefficient changes when another "
    "moves, and the intercept has them too.",
    "One row's term is an outer product, with every entry filled. Check the first row and the first column.",
    lambda *args: without_cross_terms(hessian_with(*args)),
    lambda *args: np.diag(np.diag(hessian_with(*args))),
    lambda *args: np.triu(hessian_with(*args)),
)
hessian.unsound(
    *float32_slips(fitting.hessian),
    partial(hessian_with, weights=lambda z: np.maximum(slope(z), 1e-6)),
    partial(hessian_with, weights=lambda z: slope(z) + 1e-10),
    partial(hessian_with, spread=lambda strengths: np.diag(strengths + 1e-8)),
    partial(hessian_with, divisor=max),
    lambda X, *rest: hessian_with(X[:1000], *rest),
)
hessian.sound(hessian_by_rows, partial(hessian_with, weights=lambda z: (p := special.expit(z)) - p * p))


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
        case([[2.0], [0.0]], [1, 0], [1.0], -0.5, 0.0),
        case([[2.0], [0.0], [1.0]], [1, 0, 1], [0.0], 0.0, 0.0),
        case([[2.0], [-1.0]], [1, 1], [0.5], 1.0, 0.0),
    ],
)
irls_step.check(
    "with a penalty",
    solvable_problems((0.05, 3), reach=(1, 4)),
    cases=18,
    weight=3,
    examples=[case([[2.0]], [1], [1.0], -1.0, 0.5), case([[2.0], [0.0], [1.0]], [1, 0, 1], [1.0], -1.0, 0.5)],
)
irls_step.check(
    "confident rows, long and short steps, large data",
    solvable_problems((1e-3, 1), reach=(7, 15), sizes=TALL_SIZES[3:6])
    | solvable_problems((1e-2, 1), sizes=LARGE_SIZES[:2] + LARGE_SIZES[3:], scales=(0.3, 10)),
    cases=8,
    edge=True,
    examples=[
        *(case([[x], [0.0], [0.5]], [y, 0, 1], [1.0], 0.0, 0.0) for x in (15.0, -15.0) for y in (0, 1)),
        case([[1.0], [-1.0]], [0, 1], [6.0], 0.0, 0.0),
        case([[1.0], [1.0], [-1.0], [-1.0]], [0, 1, 0, 1], [1e-7], 0.0, 0.0),
        case([[1.0], [-2.0]], [1, 0], [0.5], 0.5, 1e-6),
        case([[8.1], [8.9], [8.4]], [0, 1, 0], [1.1], -9.3, 0.01),
        case([[1.0, 1.0, 0.0], [-2.0, -2.0, 0.0]], [1, 0], [0.5, 0.0, 1.0], 0.5, 500.0),
        case([[1.0], [-2.0], [0.5]] * 401, [1] * 1000 + [0] * 203, [0.25], 2.0, 0.5),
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


OPTIMISERS = [
    *("minimize", "fmin", "fmin_bfgs", "fmin_cg", "fmin_cobyla", "fmin_l_bfgs_b", "fmin_ncg", "fmin_powell"),
    *("fmin_slsqp", "fmin_tnc", "basinhopping", "differential_evolution", "dual_annealing", "shgo", "direct", "brute"),
    *("least_squares", "leastsq", "curve_fit", "root", "fsolve", "newton", "newton_krylov", "broyden1", "broyden2"),
]

fit_newton = Exercise(
    fitting.fit_newton,
    points=3,
    parts={"w": 1, "b": 1},
    banned=[f"scipy.optimize.{name}" for name in OPTIMISERS],
    tolerance=Tolerance(relative=1e-5, absolute=1e-5),
    hints=[
        "You can call your own irls_step, again and again.",
        "Stop when a step is tiny, far below the tolerance. Allow plenty of steps: a weak penalty needs more.",
        "At a logit of 1e3, p(1 - p) is exactly 0. That is harmless, unless you divide by it.",
    ],
)
fit_newton.check(
    "no penalty",
    noisy_data(),
    cases=12,
    weight=2,
    examples=[
        case([[0.0], [0.0], [1.0], [1.0], [1.0]], [0, 1, 0, 1, 1], 0.0),
        case([[0.0], [1.0], [2.0], [3.0]], [0, 1, 0, 1], 0.0),
        case([[-2.0], [-1.0], [0.0], [0.5], [2.0], [3.0]], [0, 0, 1, 0, 1, 1], 0.0),
    ],
)
fit_newton.check(
    "with a penalty",
    noisy_data((0.05, 2)),
    cases=10,
    weight=3,
    examples=[case([[0.0], [1.0], [2.0], [3.0]], [0, 1, 0, 1], 0.5), case([[0.0], [1.0], [2.0]], [1, 0, 1], 0.5)],
)
fit_newton.check(
    "separable or unscaled data",
    separable_data()
    | noisy_data((0.2, 2), sizes=[(2, 2), (3, 3), (3, 5), (5, 2)], overlap=False)
    | noisy_data((1e-3, 1), scales=(1e-2, 1e3), centre=3.0)
    | noisy_data(sizes=[(30, 2), (140, 4)], scales=(1e-2, 1e3), centre=3.0),
    cases=16,
    weight=2,
    edge=True,
    examples=[
        case([[-1.0], [1.0]], [0, 1], 0.01),
        case([[-1.0], [1.0]], [0, 1], 2e-5),
        case([[-2.5], [-1.0], [1.0], [2.5]], [0, 0, 1, 1], 1e-5),
        case([[0.0], [0.008], [0.016], [0.024]], [0, 1, 0, 1], 0.0),
        case([[2000.0], [2100.0], [2200.0], [2300.0]], [0, 1, 0, 1], 0.0),
        case([[1.0, 1.0, 0.0], [2.0, 2.0, 0.0], [4.0, 4.0, 0.0]], [0, 1, 1], 0.1),
        case([[0.0], [1.0], [2.0]], [0, 1, 1], 1e4),
        case([[1.0, 2.0], [3.0, -1.0]], [0, 1], 0.5),
        case([[1.0, 2.0, 0.5], [3.0, -1.0, 0.0]], [1, 0], 0.5),
    ],
)
fit_newton.check(
    "extreme logits",
    data_with_outliers(),
    cases=5,
    weight=2,
    edge=True,
    examples=[
        *(case([[0.0], [1.0], [2.0], [3.0], [x]], [0, 1, 0, 1, int(x > 0)], 0.0) for x in (1000.0, -1000.0)),
        case([[-100.0], [-1.0], [1.0], [100.0]], [0, 0, 1, 1], 1e-4),
    ],
)
fit_newton.mistake(
    "not-converged",
    "The loop ends before the minimum. The steps needed depend on the data, and where J is flat, its gradient and "
    "its change are tiny long before the coefficients settle.",
    "Print the size of each full Newton step, and stop only when it is far below 1e-5. If you compare old with new, "
    "is the old one a copy?",
    *(partial(fit_with, steps=steps) for steps in range(1, 11)),
    *(partial(fit_with, until=until) for until in [("move", 0.1), ("slope", 1e-3), ("slope", 1e-6), ("gain", 1e-4)]),
    *(partial(fit_with, rate=rate, steps=steps) for rate, steps in [(0.1, 10), (0.1, 20), (0.5, 10), (0.01, 100)]),
    *(partial(fit_with, in_hessian={"divisor": lambda n, d: 1}, steps=steps) for steps in (20, 25, 50, 100)),
    *(partial(fit_with, until=(measure, 1e-8)) for measure in ("rise", "fall")),
    *(
        partial(descent_by_decay, step=step, n_steps=n)
        for step, n in [(0.1, 100), (0.01, 100), (0.01, 1000), (0.5, 2000)]
    ),
    symptom="close",
)
fit_newton.mistake(
    "penalty-missing",
    "This is the minimum of the log-loss alone, which on separable data does not exist. It is the gradient that "
    "decides where Newton stops, so a penalty in the Hessian only is not enough.",
    PENALTY_MISSING[2],
    lambda X, y, lam: fit_with(X, y, 0.0),
    lambda X, y, lam: fit_with(X, y, lam, in_gradient={"factor": 0.0}),
)
fit_newton.mistake(
    *INTERCEPT_PENALIZED,
    *(partial(fit_with, on_intercept=1.0, **switches) for switches in [{}, MISSCALED[1], {"spared": -1}]),
)
fit_newton.mistake(*PENALTY_SCALE, *spellings(fit_with, *MISSCALED))
fit_newton.mistake(*FIRST_WEIGHT_UNPENALIZED, partial(fit_with, spared=0))
fit_newton.mistake(
    *MISSING_INTERCEPT,
    partial(fit_with, solve=holding_intercept),
    lambda X, y, lam: (fit_with(X - X.mean(axis=0), y, lam, solve=holding_intercept)[0], 0.0),
    lambda X, y, lam: (fit_with(X, y, lam)[0], 0.0),
)
fit_newton.mistake(
    "features-rescaled",
    "This is the minimum for standardised features. J is defined on X as it is given, and rescaling a feature "
    "changes both its weight and how hard the penalty acts on it.",
    "Newton's method needs no scaling. Fit on X itself.",
    on_standardised,
    lambda X, y, lam: fit_with((X - X.mean(axis=0)) / X.std(axis=0), y, lam),
)
fit_newton.mistake(
    "overflow",
    "The arithmetic breaks down at a row with an extreme logit. There e^z is inf, and p(1 - p) is exactly 0, so "
    "dividing by either gives nan, which then spreads to every coefficient.",
    "Use a sigmoid that copes with ±1e3, and a form of the step that only ever multiplies by p(1 - p).",
    partial(fit_with, step=reweighted_least_squares),
    partial(fit_with, in_gradient={"residual": lambda z, y: np.exp(z) / (1 + np.exp(z)) - y}),
    partial(fit_with, in_hessian={"weights": lambda z: np.exp(-z) / (1 + np.exp(-z)) ** 2}, solve=by_pseudo_inverse),
    symptom="not-finite",
)
fit_newton.mistake(
    IMPRECISE.id,
    IMPRECISE.explanation,
    IMPRECISE.hint,
    *(lambda *args, digits=digits: unstack(stack(*fit_with(*args)).round(digits)) for digits in (2, 3, 4)),
    *(lambda X, y, lam, extra=extra: fit_with(X, y, lam + extra) for extra in (1e-8, 1e-6, 1e-4)),
    *(lambda X, y, lam, least=least: fit_with(X, y, max(lam, least)) for least in (1e-8, 1e-6)),
)
# A cap that only the last check catches has no name: there, a close result may have other causes.
fit_newton.unsound(
    partial(fit_with, steps=12),
    lambda X, y, lam: unstack(np.clip(stack(*fit_with(X, y, lam)), -100, 100)),
    partial(fit_with, in_gradient={"residual": lambda z, y: np.clip(sigma(z), 1e-7, 1 - 1e-7) - y}),
)
fit_newton.sound(
    scikit_fit,
    fit_without_a_cap,
    *(partial(fit_with, until=until) for until in [("move", 1e-4), ("slope", 1e-8), ("gain", 1e-12)]),
    partial(fit_with, steps=20, solve=by_pseudo_inverse),
    partial(fit_with, steps=50, solve=lambda H, g: np.linalg.solve(H + 1e-8 * np.eye(len(g)), g)),
    partial(fit_with, in_gradient={"residual": lambda z, y: special.expit(np.clip(z, -30, 30)) - y}),
)
for limit in (99, 101):
    fit_newton.equivalent(f"range(100) -> range({limit})", "Newton converges long before either limit.")
for limit in ("rtol", "atol"):
    fit_newton.equivalent(f"{limit}=1e-09 -> {limit}=-0.999999999", "Further steps stay at the minimum.")


def mirrored(*examples):
    """Each example with either class as the higher one."""
    return [case(x, labels) for x, y in examples for labels in (y, [1 - label for label in y])]


separation_kind = Exercise(
    fitting.separation_kind,
    points=2,
    tolerance=Tolerance(near=0),
    hints=[
        "Draw each class as an interval on a line. In which ways can two intervals lie?",
        "Only four numbers matter: each class's minimum and maximum.",
        "Compare the top of one class with the bottom of the other, both ways round. Equality is a case of its own.",
    ],
)
separation_kind.check(
    "classes that lie apart or overlap",
    two_classes([1.0, -0.25, 0.25, -1.75]),
    cases=8,
    examples=mirrored(([1.0, 2.0], [0, 1]), ([1.0, 2.0, 3.0], [0, 1, 0]), ([4.0, 1.0, 3.0, 2.0], [1, 0, 0, 1])),
)
separation_kind.check(
    "classes that share a value",
    two_classes([0.0, -0.5, 0.0, -2.0]),
    cases=8,
    weight=2,
    examples=mirrored(
        ([1.0, 2.0, 2.0], [0, 0, 1]),
        ([1.0, 1.0, 2.0], [0, 1, 1]),
        ([2.0, 3.0, 2.0, 1.0], [1, 1, 0, 0]),
        ([1.0, 2.0, 3.0, 2.0], [0, 0, 0, 1]),
        ([1.0, 2.0, 1.0, 2.0], [0, 0, 1, 1]),
        ([1.0, 2.0, 1.0, 3.0], [0, 0, 1, 1]),
        ([1.0, 3.0, 2.0, 3.0], [0, 0, 1, 1]),
        ([0.0, 0.0, -1.0, 0.0, 0.0, 0.0, 1.0], [0, 1, 0, 0, 1, 0, 1]),
    ),
)
separation_kind.check(
    "near misses and extreme scales",
    two_classes([1e-9, 0.0, -1e-9], scales=(1e-15, 1e15)),
    cases=6,
    edge=True,
    examples=mirrored(
        *(([0.0, 1.0, 1.0 + gap, 2.0], [0, 0, 1, 1]) for gap in (1e-12, -1e-12)),
        *(([scale, 2 * scale], [0, 1]) for scale in (1e-20, 1e20, -1e20)),
        ([0.0] * 150 + [1.0] * 150, [0] * 150 + [1] * 150),
        ([0.0] * 150 + [1.0] * 150 + [2.0], [0] * 150 + [1] * 150 + [0]),
    ),
)
separation_kind.mistake(
    "quasi-separation-ignored",
    "Classes that only touch are taken for one of the other two kinds. No threshold splits them, yet the "
    "unpenalised weight still grows without end, so they are a kind of their own.",
    "Look at your `<` and `<=`. Can the case of equality ever reach its own branch?",
    *spellings(kind_with, {"touch": "complete"}, {"touch": "overlap"}),
)
separation_kind.mistake(
    "one-direction-only",
    "You assume which class is the higher one, in one comparison at least. A feature separates just as well when "
    "class 1 lies below class 0: its weight is then negative.",
    "Swap the labels: the answer must not change. Does each of your comparisons have its mirror image?",
    *(partial(kind_with, apart=[higher], touching=[higher]) for higher in (1, 0)),
    *(partial(kind_with, touching=[higher]) for higher in (1, 0)),
    *(partial(kind_with, apart=[higher]) for higher in (1, 0)),
    *(partial(kind_with, apart=[higher], touching=[higher], touch="complete") for higher in (1, 0)),
)
separation_kind.mistake(
    "shared-value-as-touching",
    "Any value that both classes share is taken for quasi-complete separation. It counts only where it is the top "
    "of one class and the bottom of the other.",
    "Classes at (1, 3) and at (1, 2) share a value. Can one threshold keep them on opposite sides?",
    lambda x, y: "quasi-complete" if set(x[y == 0]) & set(x[y == 1]) else kind_with(x, y),
)
separation_kind.unsound(
    partial(kind_with, slack=1e-15),
    *map(kind_by_centre, (np.median, np.min, np.max)),
    lambda x, y: kind_with(x.astype(np.float32), y),
    lambda x, y: kind_with(np.sort(x), y),
    lambda x, y: "quasi-complete" if len(set(x[y == 0]) & set(x[y == 1])) == 1 else kind_with(x, y),
)
separation_kind.sound(kind_by_pairs, kind_by_centre(np.mean))
