"""Inputs for the functions of the objective J, in the units on the loss and on fitting."""

import numpy as np
from hypothesis import strategies as st

from graders.shared.inputs import linear_models, log_uniform
from logitlab.authoring import drawn


def example(*args):
    """An example in which lists stand for arrays. Write labels as integers, and all else as floats."""
    return tuple(np.array(arg) if isinstance(arg, list) else arg for arg in args)


def labels(draw, rng, n):
    """Now and then a class is absent."""
    return (rng.random(n) < draw(st.sampled_from([0.5, 0.3, 0.7, 0.5, 0.0, 1.0]))).astype(int)


def labels_for_logits(draw, rng, z):
    """Labels on which a loss through 1 - p is right or not finite. In between, it would look like a clipped one."""
    return np.where((z > 18) & (z < 38), 1, labels(draw, rng, len(z)))


def penalty_strength(rng, lams):
    """A penalty from the range `lams`, or none."""
    return float(log_uniform(rng, *lams)) if lams else 0.0


@drawn
def problems(draw, rng, lams=None, **model):
    """`(X, y, w, b, lam)`; see `linear_models` for the other settings."""
    X, w, b = draw(linear_models(**model))
    return X, labels_for_logits(draw, rng, X @ w + b), w, b, penalty_strength(rng, lams)
