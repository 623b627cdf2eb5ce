"""Inputs for the unit on odds."""

import numpy as np
from hypothesis import strategies as st

from graders.shared.inputs import log_uniform, numbers, signs
from logitlab.authoring import drawn


def logits(rng, shape):
    return rng.uniform(-7, 7, shape)


def extreme_logits(rng, shape):
    return signs(rng, shape) * log_uniform(rng, 7, 1e4, shape)


def probabilities(rng, shape):
    return rng.uniform(0.03, 0.97, shape)


def extreme_probabilities(rng, shape):
    tail = log_uniform(rng, 1e-6, 0.03, shape)
    return np.where(rng.random(shape) < 0.5, tail, 1 - tail)


@drawn
def effects(draw, rng, reach):
    """`(w, delta)`, of either sign, whose product has a size within `reach`."""
    product = signs(rng) * log_uniform(rng, *reach)
    w = signs(rng) * log_uniform(rng, *draw(st.sampled_from([(0.2, 3), (0.2, 3), (1e-4, 30)])))
    return float(w), float(product / w)


def changes(fill, reach):
    return st.tuples(numbers(fill), effects(reach)).map(lambda drawn: (drawn[0], *drawn[1]))


@drawn
def standardised_models(draw, rng, scales, centred=False):
    d = draw(st.sampled_from([2, 1, 3, 5, 12]))
    scale = log_uniform(rng, *scales, d)
    mean = np.zeros(d) if centred else scale * rng.normal(0, 3, d)
    return rng.normal(size=d), float(rng.normal()), mean, scale
