"""Inputs for the unit on the loss."""

import numpy as np
from hypothesis import strategies as st

from graders.shared.inputs import log_uniform, numbers, signs
from graders.shared.objective_inputs import labels, labels_for_logits
from logitlab.authoring import Formula, drawn

LENGTHS = [3, 1, 2, 4, 5, 8, 13]
# Here 1 - p has lost most of its digits. A row at 40 beside them keeps a wholly naive loss infinite, and so named.
FADING_LOGITS = (29.5, 34.5)


@drawn
def labelled_logits(draw, rng, reach, lengths=LENGTHS):
    n = draw(st.sampled_from(lengths))
    z = signs(rng, n) * log_uniform(rng, *reach, n)
    return z, labels_for_logits(draw, rng, z)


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


def settings_of_c(low, high):
    return st.tuples(numbers(lambda rng, _: log_uniform(rng, low, high)), st.integers(2, 2000))


def formula(body):
    return Formula(f"lambda x: {body}")


# None is quadratic, so the step matters. All accept a list as well as an array.
OF_ONE_VARIABLE = ["x[0] ** 3", "np.exp(x[0])", "np.sin(3 * x[0])", "x[0] ** 4 - x[0]", "np.log(1 + np.exp(2 * x[0]))"]
OF_MANY_VARIABLES = [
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
