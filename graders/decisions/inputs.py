"""Inputs for the unit on decisions."""

from itertools import permutations, product

import numpy as np
from hypothesis import strategies as st

from graders.decisions.wrong_answers import DROPPED, STRICT, TWICE, cheapest, counts
from graders.shared.inputs import log_uniform
from graders.shared.scores import coarse_scores, crowded_scores, first_that, labels_for, scored, spread_scores
from logitlab.authoring import drawn

HAIR = 1e-10  # far above rounding error, and far below what float32 or `isclose` can tell


@drawn
def costs(draw, rng, reach=(0.3, 12.0)):
    return tuple(log_uniform(rng, *reach, 2).tolist())


def joined(*strategies):
    """Put the arguments that several strategies draw into one call."""
    return st.tuples(*strategies).map(lambda parts: sum(parts, ()))


@drawn
def clear_cases(draw, rng):
    """`(y, p, threshold)` with no p on the threshold, and no empty cell."""
    n = draw(st.sampled_from([11, 8, 15, 24, 37]))

    def make():
        p = spread_scores(rng, n)
        return labels_for(rng, p), p, rng.uniform(0.1, 0.9)

    return first_that(lambda *case: all(counts(*case)), make)


@drawn
def cases_on_the_threshold(draw, rng):
    """Both classes occur on the threshold and above it."""
    n, steps = draw(st.sampled_from([9, 14, 25])), draw(st.sampled_from([10, 4, 8]))

    def make():
        p = coarse_scores(rng, n, steps)
        return labels_for(rng, p), p, float(p[0])

    return first_that(lambda y, p, t: len(set(y[p == t])) == len(set(y[p > t])) == 2, make)


def has_empty_share(y, p, threshold):
    """Say whether precision or recall is 0 / 0."""
    return not y.any() or p.max() < threshold


@drawn
def lopsided_cases(draw, rng, empty):
    """One class, or one decision for all, with 0 and 1 among the probabilities and thresholds."""
    n = draw(st.sampled_from([3, 1, 2, 6]))

    def make():
        y = rng.binomial(1, rng.choice([0.0, 1.0, 0.5]), n)
        return y, rng.choice([0.0, 0.2, 0.45, 0.7, 1.0], n), float(rng.choice([0.0, 0.1, 0.6, 0.9, 1.0]))

    return first_that(lambda *case: has_empty_share(*case) == empty, make)


@drawn
def close_calls(draw, rng):
    p = crowded_scores(rng, draw(st.sampled_from([6, 12])))
    return labels_for(rng, p), p, float(np.median(p))


def long_case(n):
    """Every cell holds more cases than a narrow integer type can count."""
    return scored(np.arange(n) % 3 == 0, (np.arange(n) * 7 % 20 + 0.5) / 20, 0.4)


CLEAR = [
    scored([1, 0, 0, 1, 0, 0], [0.9, 0.6, 0.4, 0.35, 0.1, 0.45], 0.3),
    scored([1, 0, 1, 1], [0.9, 0.8, 0.6, 0.2], 0.7),
]
ON_THE_THRESHOLD = [scored([1, 0, 1, 0], [0.3, 0.3, 0.8, 0.9], 0.3), scored([1, 0, 0, 1], [0.5, 0.5, 0.7, 0.9], 0.5)]
LOPSIDED = [
    *(scored([label], [0.4], threshold) for label in (0, 1) for threshold in (0.2, 0.6)),
    *(scored(y, [0.2, 0.7], t) for y in ([0, 1], [1, 0], [0, 0], [1, 1]) for t in (0.0, 0.4, 1.0)),
    *(scored([1, 0, 1, 0, 1], [0.0, 0.0, 1.0, 1.0, 0.3], threshold) for threshold in (0.0, 1.0, 0.6)),
]
CLOSE = [
    scored([1, 0, 1, 0], [0.296, 0.297, 0.304, 0.1], 0.3),
    scored([1, 0, 1, 0, 1], [0.3 - HAIR, 0.3 - HAIR, 0.3 + HAIR, 0.3 + HAIR, 0.9], 0.3),
    scored([1, 0, 1, 0], [0.0, 0.0, 2 * HAIR, 0.5], HAIR),
    scored([1, 0, 1, 0], [1 - HAIR, 1 - HAIR, 1.0, 0.5], 1.0),
    long_case(2501),
    scored(np.arange(33_000) % 500 > 0, np.full(33_000, 0.75), 0.5),  # past a 16-bit counter
]


@drawn
def searches(draw, rng, shuffled=False, reach=(0.4, 9.0)):
    """`(y, p, thresholds, cost_fp, cost_fn)` with one cheapest threshold, and no p on a threshold."""
    n, size = draw(st.sampled_from([(20, 6), (12, 5), (30, 8), (45, 10)]))

    def make():
        p, thresholds = spread_scores(rng, n), spread_scores(rng, size)
        thresholds = thresholds if shuffled else np.sort(thresholds)
        return labels_for(rng, p), p, thresholds, *log_uniform(rng, *reach, 2).tolist()

    def suits(y, p, thresholds, *prices):
        # With a hit at every threshold, a search by F1 meets no 0 / 0 and can be recognised.
        return y[p > thresholds.max()].any() and len(cheapest(y, p, thresholds, *prices)) == 1

    return first_that(suits, make)


@drawn
def searches_on_the_scores(draw, rng):
    """Scores lie on the thresholds, and some wrong way to treat them changes the choice."""
    on_edge, steps = draw(st.sampled_from([STRICT, DROPPED, TWICE])), draw(st.sampled_from([5, 8, 10]))

    def make():
        p = coarse_scores(rng, 14, steps)
        return labels_for(rng, p), p, np.arange(1, steps) / steps, *rng.choice([1.0, 1.5, 2.0, 5.0], 2).tolist()

    return first_that(lambda *case: set(cheapest(*case)).isdisjoint(cheapest(*case, on_edge=on_edge)), make)


def search_case(y, p, thresholds, cost_fp, cost_fn):
    return scored(y, p, np.array(thresholds, dtype=float), float(cost_fp), float(cost_fn))


def narrow_wins(cost_fp, cost_fn):
    """One false alarm against one miss, with the cheaper threshold in either place."""
    orders = product(permutations([0.2, 0.8]), permutations([cost_fp, cost_fn]))
    return [search_case([1, 0], [0.4, 0.6], thresholds, *prices) for thresholds, prices in orders]


def long_search(size, cut):
    """A fine grid on which only the threshold just below `cut` separates the classes."""
    p = (np.r_[np.arange(12) * 37 % size, round(cut * size) + np.arange(-2, 2)] + 0.5) / size
    return search_case(p > cut, p, np.arange(size + 1) / size, 1, 5)


@drawn
def risks(draw, rng, fill=spread_scores, sizes=(6, 4, 9, 15, 30)):
    """`(p, k)` with 1 < k < n."""
    n = draw(st.sampled_from(sizes))
    return fill(rng, n), int(rng.integers(2, n))


def tied_in_pairs(rng, n):
    return rng.permutation(np.repeat(spread_scores(rng, n), 2)[:n])
