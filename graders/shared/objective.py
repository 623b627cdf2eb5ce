"""The objective J and its derivatives, with a switch for each slip. With no switch set, each function is right.

Coefficients are stacked as theta = (b, w).
"""

from functools import partial

import numpy as np

from graders.shared.maths import sigma, softplus, stack, unstack, with_ones


def penalties(X, lam, *, factor=1.0, n_power=0, lam_power=1, on_intercept=0.0, spared=slice(0)):
    """How hard each entry of theta is penalised. `spared` picks weights that are not."""
    n, d = X.shape
    on_weights = np.ones(d)
    on_weights[spared] = 0.0
    return lam**lam_power * factor * float(n) ** n_power * stack(on_weights, on_intercept)


MISSCALED = [
    {"factor": 2.0},
    {"n_power": -1},
    {"factor": 0.5},
    {"n_power": 1},
    {"lam_power": 0},
    {"lam_power": 2},
    {"factor": 2.0, "n_power": -1},
    {"factor": 0.5, "n_power": -1},
]
WRONG_DIVISORS = [lambda n, d: d, lambda n, d: 2 * n, lambda n, d: n * n, lambda n, d: n * d, lambda n, d: n - 1]

# The id, explanation and hint of the pitfall that these divisors show.
WRONG_DIVISOR = (
    "wrong-divisor",
    "The total is divided by something other than the number of rows.",
    "A mean divides by n, once. Look for a second division, a stray 2, or the length of the wrong thing.",
)


def spellings(model, *settings):
    return [partial(model, **switches) for switches in settings]


def row_losses(z, y):
    return softplus(z) - y * z


def loss_with(X, y, w, b, lam, *, losses=row_losses, offset=1.0, reduce=np.mean, **penalty):
    return reduce(losses(X @ w + offset * b, y)) + penalties(X, lam, **penalty) @ stack(w, b) ** 2 / 2


def gradient_with(
    X,
    y,
    w,
    b,
    lam,
    *,
    residual=lambda z, y: sigma(z) - y,
    offset=1.0,
    signs=(1, 1),
    summed=(False, False),
    divisor=lambda n, d: n,
    pull=lambda theta: theta,
    **penalty,
):
    """`signs` and `summed` act on the data terms of w and of b. `pull` is the slope of half the squared norm."""
    r = residual(X @ w + offset * b, y)
    terms = zip(signs, (X.T @ r, r.sum()), summed, strict=True)
    data = [sign * total / (1 if is_summed else divisor(*X.shape)) for sign, total, is_summed in terms]
    return unstack(stack(*data) + penalties(X, lam, **penalty) * pull(stack(w, b)))


def hessian_with(
    X,
    w,
    b,
    lam,
    *,
    weights=lambda z: sigma(z) * sigma(-z),
    offset=1.0,
    sign=1,
    divisor=lambda n, d: n,
    spread=np.diag,
    **penalty,
):
    """`spread` turns the penalties into a matrix."""
    A = with_ones(X)
    return sign * (A.T * weights(X @ w + offset * b)) @ A / divisor(*X.shape) + spread(penalties(X, lam, **penalty))
