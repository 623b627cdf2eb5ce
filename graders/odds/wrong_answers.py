"""The functions of the unit on odds, with a switch for each slip. The defaults give the right answer."""

import numpy as np

from graders.shared.maths import sigma


def predict_with(X, w, b, *, link=sigma, intercept=1.0, slope=1.0):
    return link(slope * (X @ w) + intercept * b)


def after_change(p, w, delta, *, factor=lambda w, delta: np.exp(w * delta), back=lambda o: o / (1 + o)):
    return back(p / (1 - p) * factor(w, delta))


def in_original_units(w, b, mean, scale, *, power=-1, shift_power=None, shift=-1.0):
    return w * scale**power, b + shift * (w * scale ** (power if shift_power is None else shift_power)) @ mean
