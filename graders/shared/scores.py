"""Labels with their predicted probabilities, for the units that judge a model's output."""

import numpy as np


def scored(y, p, *rest):
    """An example `(y, p, ...)` from plain lists."""
    return np.array(y, dtype=int), np.array(p, dtype=float), *rest


def labels_for(rng, p):
    """Labels that follow `p` only loosely, with both classes where there is room for them."""
    chance = np.clip(0.2 + 0.6 * p + rng.uniform(-0.2, 0.2), 0, 1)
    y = rng.binomial(1, chance)
    if len(y) > 1 and y.min() == y.max():
        y[rng.integers(len(y))] ^= 1
    return y


def labels_with(rng, n, events):
    return rng.permutation(np.arange(n) < events).astype(int)


def spread_scores(rng, n):
    """Unrounded scores in no order, at least 0.4 / n apart and clear of 0 and 1."""
    return (rng.permutation(n) + rng.uniform(0.2, 0.8, n)) / n


def coarse_scores(rng, n, steps):
    """Scores with many ties: multiples of 1 / steps, clear of 0 and 1."""
    return rng.integers(1, steps, n) / steps


def crowded_scores(rng, n):
    """Distinct scores that rounding, float32 or a fixed grid would merge."""
    offsets = (1 + rng.permutation(n)) * rng.choice([1e-10, 1e-7, 1e-5])
    return [offsets, 1 - offsets, rng.uniform(0.1, 0.9) + offsets][rng.integers(3)]


def first_that(suits, make):
    """Call `make()` until `suits(*case)`. Unlike a Hypothesis filter, it copes with rare cases."""
    while not suits(*(case := make())):
        pass
    return case
