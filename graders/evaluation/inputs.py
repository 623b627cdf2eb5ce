"""Inputs for the unit on evaluation."""

import numpy as np
from hypothesis import strategies as st

from graders.shared.scores import coarse_scores, first_that, labels_for, labels_with, spread_scores
from logitlab.authoring import drawn

EXACT_BINS = [4, 2, 8]  # every way to compute these edges gives the same floats


@drawn
def predictions(draw, rng, fill=spread_scores, sizes=(7, 5, 10, 14, 19)):
    p = fill(rng, draw(st.sampled_from(sizes)))
    return labels_for(rng, p), p


def tied_scores(rng, n):
    return coarse_scores(rng, n, rng.choice([4, 5, 10]))


def certain_scores(rng, n):
    return rng.choice([0.0, 1.0, 1e-6, 1 - 1e-6, 0.5], n)


def long_predictions(n, fill=spread_scores):
    rng = np.random.default_rng(n)
    p = fill(rng, n)
    return labels_for(rng, p), p


def split(train_events, n_train, test_events, n_test):
    """Labels with the events last, so that cutting an array short shows."""
    return tuple((np.arange(n) >= n - k).astype(int) for k, n in [(train_events, n_train), (test_events, n_test)])


@drawn
def splits(draw, rng):
    """Both classes on both sides, at prevalences that differ from each other and from 0.5."""
    sizes = draw(st.sampled_from([(8, 5), (5, 9), (7, 7), (20, 6), (45, 15)]))

    def distinct(train, test):
        return np.diff(np.sort([train.mean(), test.mean(), 0.5])).min() > 0.04

    return first_that(distinct, lambda: tuple(labels_with(rng, n, rng.integers(1, n)) for n in sizes))


@drawn
def one_class_tests(draw, rng):
    return draw(splits())[0], np.full(draw(st.sampled_from([3, 1, 8])), rng.integers(2))


@drawn
def binned(draw, rng, bins=(3, 2, 4, 5, 10), gaps=False, special=lambda n_bins: []):
    """`(y, p, n_bins)` with p clear of the edges, but for the `special` values."""
    n_bins = draw(st.sampled_from(bins))
    used = rng.permutation(n_bins)[: rng.integers(1, n_bins) if gaps else n_bins]
    homes = np.r_[used, rng.choice(used, rng.integers(2, 3 + 2 * len(used)))]
    p = rng.permutation(np.r_[(homes + rng.uniform(0.03, 0.97, len(homes))) / n_bins, special(n_bins)])
    return labels_for(rng, p), p, n_bins


def on_the_edges(n_bins):
    return np.arange(n_bins) / n_bins


def beside_the_edges(n_bins):
    inner = np.arange(1, n_bins) / n_bins
    return np.r_[inner - 1e-8, inner + 1e-8]
