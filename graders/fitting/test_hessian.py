"""The grader for `hessian`."""

import math
from functools import partial

import numpy as np
from scipy import linalg, special

from graders.fitting.common import (
    FIRST_WEIGHT_UNPENALIZED,
    INTERCEPT_PENALIZED,
    IRLS_WEIGHTS,
    PENALTY_MISSING,
    PENALTY_SCALE,
)
from graders.fitting.inputs import without_labels
from graders.fitting.wrong_answers import (
    WRONG_WEIGHTS,
    first_entry_summed,
    first_row_summed,
    intercept_last,
    slope,
    without_cross_terms,
)
from graders.shared.float32 import float32_slips
from graders.shared.inputs import LARGE_SIZES
from graders.shared.maths import stack, with_ones
from graders.shared.objective import MISSCALED, WRONG_DIVISOR, WRONG_DIVISORS, hessian_with, spellings
from graders.shared.objective_inputs import example, problems
from logitlab.authoring import Exercise
from solutions import fitting

BANNED = ["sklearn"]


def hessian_by_rows(X, w, b, lam):
    terms = [np.outer(a, a) / (2 + 2 * math.cosh(a @ stack(w, b))) for a in with_ones(X)]
    return (sum(terms) / len(X) + linalg.block_diag(0, lam * np.eye(len(w)))).tolist()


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
    examples=[
        example([[2.0]], [1.0], -1.0, 0.0),
        example([[2.0], [4.0]], [0.0], 0.0, 0.0),
        example([[2.0]], [0.0], 0.0, 0.0),
    ],
)
hessian.check(
    "with a penalty",
    problems((0.05, 3)).map(without_labels),
    cases=16,
    weight=3,
    examples=[example([[2.0]], [0.0], 0.0, 0.1), example([[2.0], [4.0], [0.0]], [0.0], 0.0, 0.1)],
)
hessian.check(
    "confident rows, large data and extreme scales",
    (problems((1e-6, 1e3), reach=(7, 15), scales=(1e-3, 1e3)) | problems(sizes=LARGE_SIZES[:2])).map(without_labels),
    cases=10,
    edge=True,
    examples=[
        *(example([[100.0]], [w], 0.0, 0.0) for w in (0.15, -0.15)),
        example([[0.0, 1.0], [0.0, 1.0]], [1.0, 0.0], 0.5, 1e-8),
        example([[100.1]], [1.1], -108.7, 0.0),
        example([[1.0, 2.0, -1.0]], [0.5, 0.25, 0.5], 0.5, 0.1),
        example([[1.0]] * 1000 + [[-2.0]] * 203, [0.25], 2.0, 1e6),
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
