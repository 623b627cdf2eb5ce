"""The functions of the unit on fitting, with a switch for each slip. The defaults give the right answer."""

import math
from functools import partial

import numpy as np
from scipy import linalg

from graders.shared.maths import sigma, stack, unstack, with_ones
from graders.shared.objective import gradient_with, hessian_with, loss_with, penalties


def slope(z):
    return sigma(z) * sigma(-z)


WRONG_WEIGHTS = [
    sigma,
    np.ones_like,
    lambda z: sigma(-z),
    lambda z: sigma(z) ** 2,
    lambda z: slope(z) ** 2,
    lambda z: np.sqrt(slope(z)),
    lambda z: 1 / slope(z),
    lambda z: z * (1 - z),
    lambda z: slope(sigma(z)),
    lambda z: sigma(z) * (1 + sigma(z)),
    lambda z: np.full_like(z, 0.25),
    lambda z: np.full_like(z, slope(z).mean()),
    lambda z: np.full_like(z, slope(z).sum()),
]


def descent_with(X, y, lam, step, n_steps, *, count=lambda n: n, start=0.0, order=None, memory=(0, 1), **slips):
    """`order` lists the parts of theta that move in turn. `memory` mixes the last gradient with the new one."""
    theta, g = np.full(X.shape[1] + 1, start), None
    for _ in range(count(n_steps)):
        for part in order or [slice(None)]:
            new = stack(*gradient_with(X, y, *unstack(theta), lam, **slips))
            g = new if g is None else memory[0] * g + memory[1] * new
            theta[part] -= step * g[part]
    return unstack(theta)


def descent_by_decay(X, y, lam, step, n_steps, *, shrink=lambda w, move, rate: (1 - rate) * w + move, enough=-1.0):
    w, b = np.zeros(X.shape[1]), 0
    for _ in range(n_steps):
        error = y - 1 / (1 + np.exp(-np.clip(X @ w + b, -30, 30)))
        if math.hypot(*(error @ X / len(y) - lam * w), error.mean()) < enough:
            break
        w, b = shrink(w, step * np.mean(X.T * error, axis=1), step * lam), b + step * error.mean()
    return w, b


def intercept_last(X, w, b, lam, *, move_penalty=True, **slips):
    order = np.roll(np.arange(len(w) + 1), -1)
    penalty = np.diag(penalties(X, lam))
    data = hessian_with(X, w, b, lam, **slips) - penalty
    return (data + penalty)[np.ix_(order, order)] if move_penalty else data[np.ix_(order, order)] + penalty


def without_cross_terms(H):
    return linalg.block_diag(H[0, 0], H[1:, 1:])


def first_entry_summed(H, n):
    H[0, 0] *= n
    return H


def first_row_summed(H, n):
    summed = n * H
    summed[1:, 1:] = H[1:, 1:]
    return summed


def newton_with(
    X, y, w, b, lam, *, in_gradient=None, in_hessian=None, solve=np.linalg.solve, rate=1.0, keep=1.0, **in_both
):
    """One Newton step. The slips of `gradient_with` and `hessian_with` can be made in either or in both."""
    g = stack(*gradient_with(X, y, w, b, lam, **in_both, **in_gradient or {}))
    H = hessian_with(X, w, b, lam, **in_both, **in_hessian or {})
    return unstack(keep * stack(w, b) - rate * solve(H, g))


def in_either_or_both(*settings):
    return [
        partial(newton_with, **where)
        for switches in settings
        for where in (switches, {"in_gradient": switches}, {"in_hessian": switches})
    ]


def each_solve(*solves):
    return [partial(newton_with, solve=solve) for solve in solves]


def holding_intercept(H, g):
    return stack(np.linalg.solve(H[1:, 1:], g[1:]), 0.0)


def reweighted_least_squares(X, y, w, b, lam, *, solve=np.linalg.solve, weights=None):
    """The same step in its textbook form, which divides by p(1 - p)."""
    A, z = with_ones(X), X @ w + b
    p = 1 / (1 + np.exp(-z))
    weighted = A.T * (weights(z) if weights else p * (1 - p))
    target = z + (y - p) / (p * (1 - p))
    return unstack(solve(weighted @ A + np.diag(len(y) * penalties(X, lam)), weighted @ target))


def by_pseudo_inverse(H, g):
    return np.linalg.pinv(H) @ g


def with_backtracking(X, y, w, b, lam):
    points = [newton_with(X, y, w, b, lam, rate=0.5**halvings) for halvings in range(12)]
    return next((p for p in points if loss_with(X, y, *p, lam) <= loss_with(X, y, w, b, lam) + 1e-12), points[-1])


def fit_with(X, y, lam, *, step=newton_with, steps=40, until=("move", 1e-9), **slips):
    """Repeat `step` until one of the measures is below a limit."""
    point, (measure, limit) = (np.zeros(X.shape[1]), 0.0), until
    measures = {
        "move": lambda: np.linalg.norm(stack(*point) - stack(*before)),
        "rise": lambda: np.max(stack(*point) - stack(*before)),
        "fall": lambda: np.max(stack(*before) - stack(*point)),
        "slope": lambda: np.linalg.norm(stack(*gradient_with(X, y, *point, lam))),
        "gain": lambda: abs(loss_with(X, y, *before, lam) - loss_with(X, y, *point, lam)),
    }
    for _ in range(steps):
        before, point = point, step(X, y, *point, lam, **slips)
        if not measures[measure]() >= limit:
            break
    return point


def on_standardised(X, y, lam):
    """Right with no penalty. With one, it penalises the weights of the standardised features."""
    w, b = fit_with((X - X.mean(axis=0)) / X.std(axis=0), y, lam)
    return w / X.std(axis=0), b - w @ (X.mean(axis=0) / X.std(axis=0))


def kind_with(x, y, *, apart=(0, 1), touching=(0, 1), touch="quasi-complete", slack=0.0):
    """`apart` and `touching` list the classes that are tried as the higher one."""
    gaps = [x[y == higher].min() - x[y != higher].max() for higher in (0, 1)]
    if any(abs(gaps[higher]) <= slack for higher in touching):
        return touch
    return "complete" if any(gaps[higher] > 0 for higher in apart) else "overlap"


def kind_by_centre(centre):
    """Try only the class with the greater centre as the higher one."""

    def kind(x, y):
        higher = [int(centre(x[y == 1]) > centre(x[y == 0]))]
        return kind_with(x, y, apart=higher, touching=higher)

    return kind
