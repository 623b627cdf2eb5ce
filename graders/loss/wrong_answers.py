"""The functions of the unit on the loss, with a switch for each slip. The defaults give the right answer."""

import math
from functools import partial

import numpy as np

from graders.shared.maths import softplus
from graders.shared.objective import gradient_with, loss_with, row_losses


def through_probabilities(z, y, clip=0.0, add=0.0):
    p = np.clip(1 / (1 + np.exp(-z)), clip, 1 - clip)
    return -y * np.log(p + add) - (1 - y) * np.log(1 - p + add)


def naive_within(limit):
    return lambda z, y: np.where(abs(z) > limit, row_losses(z, y), through_probabilities(z, y))


def as_probabilities(z, y):
    return -y * np.log(z) - (1 - y) * np.log(1 - z)


EXPONENT_CAPS = [20, 30, 35, 40, 50, 60, 80, 100, 200, 250, 300, 500, 700, 709]

UNSTABLE_LOSSES = [through_probabilities, lambda z, y: np.log1p(np.exp(z)) - y * z]

# All are right on ordinary logits, so that a loss which is too small there is never taken for a clipped one.
CLIPPED_LOSSES = [
    partial(through_probabilities, clip=1e-15),
    partial(through_probabilities, clip=1e-7),
    *(partial(through_probabilities, add=add) for add in (1e-12, 1e-20, 1e-30, math.exp(-100), 1e-100, 1e-300)),
    partial(through_probabilities, add=np.finfo(float).tiny),
    lambda z, y: row_losses(np.clip(z, -30, 30), y),
    lambda z, y: np.minimum(row_losses(z, y), 5000),
    *(lambda z, y, cap=cap: softplus(np.minimum(z, cap)) - y * z for cap in EXPONENT_CAPS),
]


def each_loss(model, family):
    return [partial(model, losses=losses) for losses in family]


def weighted(positive, negative):
    """Row losses in which each class's term has a factor."""
    return lambda z, y: positive * y * softplus(-z) + negative * (1 - y) * softplus(z)


def bce_with(z, y, *, losses=row_losses, reduce=np.mean, base=math.e):
    return reduce(losses(z, y)) / math.log(base)


def log_loss_with(y, p, eps, *, guard=None, factors=(1, 1), reduce=np.mean, log=np.log):
    """`guard(p, eps)` returns what goes into the two logarithms."""
    one, zero = guard(p, eps) if guard else both_classes(np.clip(p, eps, 1 - eps))
    return -reduce(factors[0] * y * log(one) + factors[1] * (1 - y) * log(zero))


def both_classes(p):
    return p, 1 - p


def each_guard(*guards):
    return [partial(log_loss_with, guard=guard) for guard in guards]


def with_penalty(term):
    """The mean log-loss plus `term(w, b, lam)`."""
    return lambda X, y, w, b, lam: loss_with(X, y, w, b, 0.0) + term(w, b, lam)


def each_residual(*residuals):
    return [partial(gradient_with, residual=residual) for residual in residuals]


def unsimplified(z, y):
    p = 1 / (1 + np.exp(-z))
    return ((1 - y) / (1 - p) - y / p) * p * (1 - p)


def differences_with(f, x, h, *, up=1.0, down=-1.0, width=2.0, step=None, drift=(0.0, 0.0)):
    """Lengths are in steps. `drift` is what stays behind in the upper and the lower point after each coordinate."""
    h = step or h
    nudges = h * np.eye(len(x))
    earlier = np.cumsum(nudges, axis=0) - nudges
    uppers, lowers = x + up * nudges + drift[0] * earlier, x + down * nudges + drift[1] * earlier
    return np.array([(f(upper) - f(lower)) / (width * h) for upper, lower in zip(uppers, lowers, strict=True)])
