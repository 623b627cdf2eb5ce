"""Inputs for the unit on several classes: logit matrices and labels."""

import numpy as np
from hypothesis import strategies as st

from graders.multiclass.wrong_answers import temperature
from graders.shared.inputs import log_uniform, signs
from logitlab.authoring import drawn

# Square shapes are where a lost axis broadcasts without an error.
SHAPES = [(3, 3), (2, 3), (1, 2), (2, 2), (4, 3), (1, 5), (4, 4), (5, 2), (3, 6), (9, 4)]
TALL_SHAPES = [(3, 3), (4, 3), (2, 2), (5, 2), (4, 4), (9, 4), (3, 2), (7, 5)]


def moderate(rng, shape):
    return rng.uniform(-3, 3, shape)


def wide_gaps(rng, shape):
    """Each row's top logit is near 0. The others lie far below it, clear of the edge where e^z fades to 0."""
    gaps = log_uniform(rng, *[(8, 60), (60, 600), (800, 9990), (2000, 9990)][rng.integers(4)], shape)
    gaps[np.arange(shape[0]), rng.integers(shape[1], size=shape[0])] = 0
    return moderate(rng, shape) - gaps


def offset(rng, shape):
    """All the logits lie close together, far from 0."""
    return moderate(rng, shape) + signs(rng) * log_uniform(rng, 800, 9990)


def rows_apart(rng, shape):
    """Rows of close logits, each a multiple of 900 away from the others."""
    return moderate(rng, shape) + 900.0 * rng.integers(-11, 12, (shape[0], 1))


@drawn
def matrices(draw, rng, fill, shapes=SHAPES):
    return fill(rng, draw(st.sampled_from(shapes)))


@drawn
def labelled(draw, rng, fill, shapes=SHAPES):
    """`(Z, y)`, in which every class occurs if there are rows enough."""
    n, K = draw(st.sampled_from(shapes))
    return fill(rng, (n, K)), rng.permutation(np.r_[rng.permutation(K), rng.integers(K, size=n)][:n])


@drawn
def with_absent_classes(draw, rng):
    n, K = draw(st.sampled_from(SHAPES))
    present = rng.permutation(K)[: rng.integers(1, K)]
    return moderate(rng, (n, K)), rng.choice(present, n)


def batch(Z, y):
    return np.array(Z, dtype=float), np.array(y)


def large_batch(n, K):
    """Logits in tenths, which keep the bank small."""
    rng = np.random.default_rng(n)
    return moderate(rng, (n, K)).round(1), rng.permutation(n) % K


def tempered(rng, T, shape):
    """`(Z, y)` whose best temperature is T. Most rows are right and some wrong, so the minimum is well marked."""
    while True:
        Z = moderate(rng, shape)
        y = np.argmax(Z + rng.gumbel(size=shape), axis=1)
        if 0.6 < (best := temperature(Z, y)) < 1.4:
            return (Z * T / best).round(5), y


@drawn
def miscalibrated(draw, rng, low, high):
    return tempered(rng, log_uniform(rng, low, high), draw(st.sampled_from([(12, 3), (10, 2), (8, 8), (20, 4)])))


def three_in_four(T, offsets=0):
    """One prediction, made four times and right in three, whose best temperature is T. `offsets` shift the rows."""
    return batch([[0, round(T * np.log(3), 4)]] * 4 + np.reshape(offsets, (-1, 1)), [1, 1, 1, 0])


# Each batch holds every class, so that a slip in the one-hot matrix shows in its own check alone.
PLAIN = [
    batch([[0, 1], [3, 1]], [1, 0]),
    batch([[0, 1], [3, 1], [2, 2]], [1, 1, 0]),
    batch([[0, 0], [0, 0], [0, 0]], [0, 1, 1]),
    batch([[0.2, 0.8], [0.7, 0.3]], [1, 0]),  # logits that look like probabilities
    batch([[1, 1, -2], [1, 1, -2], [-1, -3, -2]], [2, 0, 1]),
    large_batch(1100, 2),
    large_batch(135, 12),
]
ABSENT = [
    batch([[0, 1, 2], [3, 1, 0]], [1, 0]),
    batch([[0, 1, 2], [3, 1, 0]], [2, 0]),
    batch([[0, 1, 2], [3, 1, 0]], [1, 2]),
    batch([[0, 1, 2], [3, 1, 0]], [2, 1]),
    batch([[0, 1], [3, 1]], [0, 0]),
    batch([[0, 1, 3]], [2]),
    batch(7 * np.eye(300)[[299, 130]], [299, 130]),
]
WIDE_GAPS = [
    *(batch([[0, -gap], [0, -gap]], [1, 0]) for gap in (1000, 1e4, 720, 600, 100, 40, 25, 19, 15, 11)),
    *(batch([[0, -gap], [-gap, 0]], [0, 1]) for gap in (1000, 1e4, 19)),
    batch([[0, -1, -9000], [-9000, 0, -2], [-1, -9000, 0]], [0, 1, 2]),
]
HUGE = [batch(np.add([[0, -1], [-3, -1]], top), [1, 0]) for top in (1000, -1000, 1e4, -9997, 713, -760, 100, -100)]
HUGE += [batch(np.full((3, 3), 709), [0, 1, 2])]  # every exponential fits in a float, but their sum does not
HUGE += [batch([[1000.1, 1000.9], [1000.7, 1000.3]], [1, 0])]  # float32 blurs these gaps
APART = [
    batch([[0, 1], [1000, 1002]], [1, 0]),
    batch([[0, 1], [-1000, -1002]], [1, 0]),
    batch([[1e4, 9999], [-1e4, -9998]], [1, 0]),
    batch([[1e4, -1e4], [-1e4, -1e4]], [1, 0]),
    batch([[-9000, 5000, 5001], [2000, 2001, -1e4], [0, 1, 2]], [0, 1, 2]),
]


def tempered_examples(*temperatures):
    rng = np.random.default_rng(0)
    return [tempered(rng, T, (12, 3)) for T in temperatures]
