"""The functions of the unit on several classes, with a switch for each slip. The defaults give the right answer."""

from functools import partial

import numpy as np
from scipy import optimize, special

from graders.shared.maths import sigma

SHIFTS = {
    "row max": lambda Z: Z.max(axis=1, keepdims=True),
    "flat row max": lambda Z: Z.max(axis=1),
    "column max": lambda Z: Z.max(axis=0),
    "global max": np.max,
    "row mean": lambda Z: Z.mean(axis=1, keepdims=True),
    "row min": lambda Z: Z.min(axis=1, keepdims=True),
    "first column": lambda Z: Z[:, :1],
    "row size": lambda Z: np.abs(Z).max(axis=1, keepdims=True),
    "none": lambda Z: 0.0,
}
TOTALS = {
    "row": lambda E: E.sum(axis=1, keepdims=True),
    "flat row": lambda E: E.sum(axis=1),
    "column": lambda E: E.sum(axis=0, keepdims=True),
    "column on end": lambda E: E.sum(axis=0)[:, None],
    "matrix": np.sum,
    "row mean": lambda E: E.mean(axis=1, keepdims=True),
    "row max": lambda E: E.max(axis=1, keepdims=True),
    "row norm": lambda E: np.linalg.norm(E, axis=1, keepdims=True),
    "classes": lambda E: E.shape[1],
    "none": lambda E: 1.0,
}
ONE_HOTS = {
    "columns of Z": lambda y, K: np.eye(K)[y],
    "largest label": lambda y, K: np.eye(y.max() + 1)[y],
    "count of labels": lambda y, K: np.eye(len(np.unique(y)))[y],
    "labels seen": lambda y, K: 1.0 * (y[:, None] == np.unique(y)),
    "whole columns": lambda y, K: np.tile(1.0 * np.isin(np.arange(K), y), (len(y), 1)),
    "raw labels": lambda y, K: y[:, None],
    "from one": lambda y, K: np.eye(K)[y - 1],
}
DIVISORS = {"rows": len, "none": lambda Z: 1, "entries": np.size, "classes": lambda Z: Z.shape[1]}


def normalised(Z, *, shift="row max", link=np.exp, total="row", clip=np.inf, epsilon=0.0):
    Z = np.clip(Z, -clip, clip)
    weights = link(Z - SHIFTS[shift](Z))
    return weights / (TOTALS[total](weights) + epsilon)


def over_summed_logits(Z, *, link, shift):
    Z = Z - SHIFTS[shift](Z)
    return np.exp(Z) / link(TOTALS["row"](Z))


def sigmoids(Z, *, link=sigma, total="row"):
    return normalised(Z, shift="none", link=link, total=total)


def cross_entropy(Z, y, *, log=None, shift="row max", total="row", clip=np.inf, one_hot=None, over="rows", factor=1):
    """With `log`, the probabilities are formed first. With `one_hot`, it picks the true class by a product."""
    Z = np.clip(Z, -clip, clip)
    shifted = Z - SHIFTS[shift](Z)
    totals = TOTALS[total](np.exp(shifted))
    log_p = log(np.exp(shifted) / totals) if log else shifted - np.log(totals)
    picked = log_p * ONE_HOTS[one_hot](y, Z.shape[1]) if one_hot else log_p[np.arange(len(y)), y]
    return -factor * picked.sum() / DIVISORS[over](Z)


def floored_log(floor):
    return lambda p: np.log(np.maximum(p, floor))


def gradient(Z, y, *, one_hot="columns of Z", residual=np.subtract, over="rows", **softmax_switches):
    return residual(normalised(Z, **softmax_switches), ONE_HOTS[one_hot](y, Z.shape[1])) / DIVISORS[over](Z)


def brier(Z, y):
    return np.mean((special.softmax(Z, axis=1) - np.eye(Z.shape[1])[y]) ** 2)


def temperature(Z, y, *, loss=cross_entropy, scale=np.divide, bounds=(0.2, 5), grid=None):
    def objective(T):
        return loss(scale(Z, T), y)

    if grid is not None:
        return float(min(grid, key=objective))
    return optimize.minimize_scalar(objective, bounds=bounds, method="bounded").x


def slope_in_inverse_temperature(Z, y, inverse):
    return np.sum(gradient(Z * inverse, y) * Z)


def descended_temperature(Z, y, *, rate, steps):
    T = 1.0
    for _ in range(steps):
        T += rate * slope_in_inverse_temperature(Z, y, 1 / T) / T**2
    return T


def flat_sums(model):
    return [partial(model, total="flat row", shift=shift) for shift in ("row max", "none")]
