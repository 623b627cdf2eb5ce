"""Inputs for the unit on the loss."""

import numpy as np
from hypothesis import strategies as st

from graders.inputs import linear_models, log_uniform, signs
from logitlab.authoring import Formula, drawn

LENGTHS = [3, 1, 2, 4, 5, 8, 13]


def case(*args):
    """An example in which lists stand for arrays. Write labels as integers, and all else as floats."""
    return tuple(np.array(arg) if isinstance(arg, list) else arg for arg in args)


def labels(draw, rng, n):
    """Now and then a class is absent."""
    return (rng.random(n) < draw(st.sampled_from([0.5, 0.3, 0.7, 0.5, 0.0, 1.0]))).astype(int)


def labels_for(draw, rng, z):
    """Labels on which a loss through 1 - p is right or not finite. In between, it would look like a clipped one."""
    return np.where((z > 18) & (z < 38), 1, labels(draw, rng, len(z)))


@drawn
def labelled_logits(draw, rng, reach, lengths=LENGTHS):
    n = draw(st.sampled_from(lengths))
    z = signs(rng, n) * log_uniform(rng, *reach, n)
    return z, labels_for(draw, rng, z)


@drawn
def labelled_probabilities(draw, rng, kind, lengths=LENGTHS):
    """`(y, p, eps)` with every p "inside" the clip, or with some "beyond" it, or some "certain" and wrong."""
    n = draw(st.sampled_from(lengths))
    eps = log_uniform(rng, 1e-7 if kind == "certain" else 5e-3, 0.1)
    y, p = labels(draw, rng, n), rng.uniform(0.11, 0.89, n)
    moved = rng.random(n) < 0.5
    moved[rng.integers(n)] = True
    if kind == "beyond":
        tail = eps * rng.uniform(0.05, 0.8, n)
        p = np.where(moved, np.where(rng.random(n) < 0.5, tail, 1 - tail), p)
    if kind == "certain":
        p = np.where(moved, 1.0 - y, np.where(rng.random(n) < 0.4, y, p))
    return y, p, float(eps)


def strength(rng, lams):
    """A penalty from the range `lams`, or none."""
    return float(log_uniform(rng, *lams)) if lams else 0.0


@drawn
def problems(draw, rng, lams=None, **model):
    """`(X, y, w, b, lam)`; see `linear_models` for the other settings."""
    X, w, b = draw(linear_models(**model))
    return X, labels_for(draw, rng, X @ w + b), w, b, strength(rng, lams)


def formula(body):
    return Formula(f"lambda x: {body}")


# None is quadratic, so the step matters. All accept a list as well as an array.
OF_ONE = ["x[0] ** 3", "np.exp(x[0])", "np.sin(3 * x[0])", "x[0] ** 4 - x[0]", "np.log(1 + np.exp(2 * x[0]))"]
OF_MANY = [
    "x[0] ** 3 * x[-1] + x[1]",
    "np.sin(np.sum(x)) + x[0] * x[1]",
    "np.log(1 + np.dot(x, x))",
    "np.exp(x[0] - x[-1]) + np.sum(x) ** 2",
    "np.sum(np.sin(np.cumsum(x)))",
]


@drawn
def differences(draw, rng, bodies, lengths, steps=(0.02, 0.1), reach=2.0):
    """`(f, x, h)`."""
    x = rng.uniform(-reach, reach, draw(st.sampled_from(lengths)))
    return formula(draw(st.sampled_from(bodies))), x, float(log_uniform(rng, *steps))
