"""Strategies that several units share."""

import numpy as np
from hypothesis import strategies as st

from logitlab.authoring import drawn

# A slip in an axis or a divisor shows only at some sizes: n = 1, d = 1, n = d and d > n are all here.
SMALL_SIZES = [(3, 2), (1, 1), (1, 3), (4, 1), (2, 2), (3, 3), (2, 5), (7, 3), (12, 4), (5, 2)]
LARGE_SIZES = [(130, 3), (301, 12), (1100, 2), (9, 40)]
ARRAY_SHAPES = [(3,), (1,), (2,), (7,), (2, 3), (3, 3), (1, 4), (4, 1), (1, 1), (2, 3, 2), (40,)]


def log_uniform(rng, low, high, shape=None):
    return np.exp(rng.uniform(np.log(low), np.log(high), shape))


def signs(rng, shape=None):
    return rng.choice([-1.0, 1.0], shape)


@drawn
def numbers(draw, rng, fill):
    """A Python float from `fill(rng, shape)`."""
    return float(fill(rng, None))


@drawn
def arrays(draw, rng, fill, shapes=ARRAY_SHAPES):
    """An array of one, two or three axes from `fill(rng, shape)`."""
    return fill(rng, draw(st.sampled_from(shapes)))


@drawn
def linear_models(draw, rng, reach=(0.5, 6.0), sizes=SMALL_SIZES, scales=(1.0, 1.0)):
    """`(X, w, b)` whose largest logit lies within `reach`, with each feature's scale within `scales`."""
    n, d = draw(st.sampled_from(sizes))
    scale = log_uniform(rng, *scales, d)
    X, w, b = rng.normal(size=(n, d)) * scale, rng.normal(size=d) / scale, rng.normal()
    # Measured without cancellation, so that no logit is a small difference of huge terms.
    stretch = log_uniform(rng, *reach) / max(np.abs(X @ w + b).max(), (np.abs(X) @ np.abs(w) + abs(b)).max() / 3)
    return X, w * stretch, float(b * stretch)
