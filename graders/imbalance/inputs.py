"""Inputs for the unit on imbalance."""

import numpy as np
from hypothesis import strategies as st
from scipy import optimize, special

from graders.imbalance.wrong_answers import adjust, below, em
from graders.shared.inputs import log_uniform
from graders.shared.scores import first_that, labels_with
from logitlab.authoring import drawn


@drawn
def labels(draw, rng, sizes):
    n = draw(st.sampled_from(sizes))
    return labels_with(rng, n, rng.integers(1, n))


def moderate(rng, shape=None):
    return rng.uniform(0.04, 0.96, shape)


def extreme(smallest):
    def fill(rng, shape=None):
        tail = log_uniform(rng, smallest, 0.05, shape)
        return np.where(rng.random(shape) < 0.6, tail, 1 - tail)

    return fill


@drawn
def shifts(draw, rng, risks=moderate, prevalences=moderate):
    return risks(rng, draw(st.sampled_from([3, 1, 2, 5, 12]))), *prevalences(rng, 2).tolist()


def likeliest_prevalence(p, old):
    """The limit of the EM, found without it: where the slope of the concave log-likelihood is 0."""
    gain = p / old * (1 - old) / (1 - p) - 1

    def slope(q):
        return np.sum(gain / (1 + q * gain))

    return optimize.brentq(slope, 0, 1) if slope(0) > 0 > slope(1) else np.nan


def settles(p, old, steps):
    """Say whether the limit is strictly inside (0, 1), and every fair way to stop comes close to it."""
    limit = likeliest_prevalence(p, old)
    fair = [{"steps": steps}, {"steps": steps, "start": 0.5}, {"stop": below(1e-4)}]
    return 0 < limit < 1 and all(abs(em(p, old, **way) - limit) < 9e-4 for way in fair)


def population(rng, n, separation, old, new):
    """A calibrated model's predictions for two normal classes whose means lie `separation` apart."""
    y = labels_with(rng, n, np.clip(round(new * n), 1, n - 1))
    evidence = separation * rng.normal(separation * (y - 0.5))
    return adjust(special.expit(evidence.clip(-12, 12)), 0.5, old), float(old)


@drawn
def quick_populations(draw, rng):
    """The mean of p is far from the limit, which a few steps reach."""
    n = draw(st.sampled_from([5, 4, 8, 12]))

    def suits(p, old):
        return abs(p.mean() - likeliest_prevalence(p, old)) > 0.02 and settles(p, old, steps=12)

    return first_that(suits, lambda: population(rng, n, 2.2, *moderate(rng, 2)))


@drawn
def slow_populations(draw, rng):
    """The evidence is weak, so that 30 steps are too few."""
    n = draw(st.sampled_from([6, 4, 10]))

    def suits(p, old):
        return abs(em(p, old, steps=30) - likeliest_prevalence(p, old)) > 3e-3 and settles(p, old, steps=85)

    return first_that(suits, lambda: population(rng, n, 0.8, *moderate(rng, 2)))


def two_kinds(old, likely, unlikely, ratio):
    """So many cases with a likelihood ratio of `ratio`, and so many with its inverse."""
    return adjust(np.repeat([ratio, 1], [likely, unlikely]) / (1 + ratio), 0.5, old), old
