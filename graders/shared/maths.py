"""Exact pieces for mistakes to build on. Coefficients are stacked as theta = (b, w)."""

import numpy as np


def sigma(z):
    """The exact sigmoid."""
    return np.exp(-np.logaddexp(0.0, -z))


def softplus(z):
    return np.logaddexp(0.0, z)


def with_ones(X):
    return np.column_stack([np.ones(len(X)), X])


def stack(w, b):
    return np.append(b, w)


def unstack(theta):
    return theta[1:], theta[0]
