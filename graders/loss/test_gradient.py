"""The grader for `gradient`."""

import math
from functools import partial

import numpy as np
from scipy import special

from graders.loss.common import add_penalty_mistakes, check_on_models
from graders.loss.wrong_answers import each_residual, unsimplified
from graders.shared.float32 import float32_slips
from graders.shared.maths import sigma, stack, unstack, with_ones
from graders.shared.objective import WRONG_DIVISOR, WRONG_DIVISORS, gradient_with, spellings
from logitlab.authoring import Exercise
from solutions import loss

BANNED = ["sklearn"]


def gradient_by_rows(X, y, w, b, lam):
    residuals = [(1 + math.tanh((math.fsum(row * w) + b) / 2)) / 2 - label for row, label in zip(X, y, strict=True)]
    return [math.fsum(X[:, j] * residuals) / len(y) + lam * w[j] for j in range(len(w))], sum(residuals) / len(y)


def gradient_by_margins(X, y, w, b, lam):
    signed = with_ones(X) * (2 * y - 1)[:, None]
    return unstack(lam * stack(w, 0) - special.expit(-signed @ stack(w, b)) @ signed / len(y))


gradient = Exercise(
    loss.gradient,
    points=3,
    tags=["core"],
    parts={"grad_w": 2, "grad_b": 1},
    hints=[
        "Start with one row and no penalty. The slope in the logit is p - y; how fast does the logit move with w[j]?",
        "The intercept is the weight of a feature that is always 1. J averages over the rows, so its slopes do too.",
        "Differentiate (lam / 2) · w[j]² last. It adds to the slope in w[j], and nothing to the slope in b.",
    ],
)
check_on_models(gradient)
add_penalty_mistakes(
    gradient,
    gradient_with,
    intercept=spellings(gradient_with, {"on_intercept": 2.0}),
)
gradient.mistake(
    "sign-flipped",
    "A term has the wrong sign. The gradient points uphill, to where J grows; it is the update that subtracts it.",
    "With y = 0, a higher logit raises the loss, so the residual is positive. A positive weight raises the penalty "
    "as it grows. Check both signs.",
    *spellings(gradient_with, {"signs": (-1, -1)}, {"signs": (-1, 1)}, {"signs": (1, -1)}, {"factor": -1.0}),
    partial(gradient_with, signs=(-1, -1), factor=-1.0),
    *each_residual(lambda z, y: sigma(z) + y),
)
gradient.mistake(
    "sum-not-mean",
    "The rows' slopes are added up, in one part at least. J is a mean, so its gradient is a mean too; otherwise "
    "the data outweigh the penalty n times over.",
    "Repeat every row twice: neither grad_w nor grad_b may change. Are both divided by n?",
    *(partial(gradient_with, summed=summed) for summed in [(True, True), (True, False), (False, True)]),
    partial(gradient_with, summed=(True, True), n_power=1),
)
gradient.mistake(*WRONG_DIVISOR, *(partial(gradient_with, divisor=d) for d in [*WRONG_DIVISORS, lambda n, d: n / 2]))
gradient.mistake(
    "extra-sigmoid-derivative",
    "There is an extra factor p(1 - p), as in the gradient of a squared error. In the log-loss it cancels, which "
    "is why a confident mistake still gets a strong push.",
    "p - y is already the slope in the logit. Which factor of the chain rule is left?",
    *each_residual(
        lambda z, y: (sigma(z) - y) * sigma(z) * sigma(-z),
        lambda z, y: 2 * (sigma(z) - y) * sigma(z) * sigma(-z),
        lambda z, y: (sigma(z) - y) * sigma(sigma(z)) * sigma(-sigma(z)),
    ),
)
gradient.mistake(
    "logit-as-probability",
    "The residual is not built from the probability: the sigmoid is missing, or is applied twice. z - y is the "
    "residual of linear regression.",
    "p - y always lies between -1 and 1. What turns a logit into p?",
    *each_residual(lambda z, y: z - y, lambda z, y: sigma(sigma(z)) - y, lambda z, y: np.clip(z, 0, 1) - y),
)
gradient.mistake(
    "missing-intercept",
    "The intercept is left out, of the logits or of the result. It is spared the penalty, but it still moves "
    "every logit, so J has a slope in it.",
    "Treat b as the weight of a feature that is 1 in every row.",
    *spellings(gradient_with, {"offset": 0.0}, {"signs": (1, 0)}, {"offset": 0.0, "signs": (1, 0)}),
    lambda X, y, w, b, lam: gradient_with(X, y, w, 0.0, lam, residual=lambda z, y: sigma(z) + b - y),
)
gradient.mistake(
    "class-not-probability",
    "The residual uses the predicted class, 0 or 1. That is the perceptron's rule: a row that is barely right "
    "then gives no push at all.",
    "Leave out the rounding or the comparison, and keep the probability.",
    *each_residual(lambda z, y: (z >= 0) * 1.0 - y, lambda z, y: (z > 0) * 1.0 - y),
)
gradient.mistake(
    "sigmoid-sign",
    "A sign is wrong inside the sigmoid. In `exp(-X @ w + b)`, for instance, the minus does not reach b.",
    "Compute the logits on a line of their own. A larger logit must give a larger p.",
    *each_residual(lambda z, y: sigma(-z) - y),
    partial(gradient_with, offset=-1.0),
)
gradient.mistake(
    "penalty-slope",
    "The penalty's term is not the slope of (lam / 2) · ‖w‖². Each weight is pulled back in proportion to its own "
    "value, sign included.",
    "Write the penalty as a sum over the weights, and differentiate it in just one of them.",
    *(partial(gradient_with, pull=pull) for pull in (np.sign, np.abs, np.ones_like, np.square, lambda t: t[1:].sum())),
    partial(gradient_with, pull=lambda theta: theta[1:] @ theta[1:] / 2),
)
gradient.mistake(
    "overflow",
    "The formula breaks down at extreme logits. e^z becomes inf, or p rounds to exactly 0 or 1 and is then "
    "divided by; the result is nan or an error.",
    "Simplify on paper until only p - y is left, and get p from a sigmoid that copes with ±1e4.",
    *each_residual(lambda z, y: np.exp(z) / (1 + np.exp(z)) - y, unsimplified),
    symptom="not-finite",
)
gradient.unsound(*float32_slips(gradient.solution))
gradient.unsound(
    *each_residual(lambda z, y: np.clip(sigma(z), 1e-10, 1 - 1e-10) - y, lambda z, y: sigma(np.clip(z, -20, 20)) - y),
    partial(gradient_with, divisor=max),
    lambda X, y, w, b, lam: gradient_with(X.T if len(X) == len(w) else X, y, w, b, lam),
    lambda X, y, w, b, lam: unstack(np.clip(stack(*gradient_with(X, y, w, b, lam)), -1e4, 1e4)),
    lambda X, y, w, b, lam: gradient_with(X, y, w, b, lam if lam > 1e-8 else 0.0),
    lambda X, y, w, b, lam: gradient_with(X[:1000], y[:1000], w, b, lam),
)
gradient.sound(
    gradient_by_rows, gradient_by_margins, *each_residual(lambda z, y: 1 / (1 + np.exp(-np.clip(z, -30, 30))) - y)
)
