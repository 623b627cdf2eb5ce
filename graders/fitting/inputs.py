"""Inputs for the unit on fitting."""

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st
from scipy.optimize import linprog

from graders.shared.inputs import SMALL_SIZES, log_uniform, signs
from graders.shared.maths import sigma, stack, with_ones
from graders.shared.objective import hessian_with
from graders.shared.objective_inputs import example, labels, penalty_strength, problems
from logitlab.authoring import drawn
from solutions.fitting import fit_newton

TALL_SIZES = [(5, 1), (2, 1), (3, 2), (7, 2), (9, 3), (14, 4), (4, 1)]  # with no penalty, H needs n > d
NOISY_SIZES = [(8, 1), (12, 1), (16, 2), (24, 3)]


@drawn
def descents(draw, rng, lams=None, sizes=SMALL_SIZES, scales=(1.0, 1.0), lengths=(3, 2, 5, 8, 13)):
    """`(X, y, lam, step, n_steps)`. Descent is stable while the step is below 2 over the greatest curvature."""
    n, d = draw(st.sampled_from(sizes))
    X, lam = rng.normal(0.5, 1, (n, d)) * log_uniform(rng, *scales, d), penalty_strength(rng, lams)
    steepest = np.linalg.norm(hessian_with(X, np.zeros(d), 0.0, lam), 2)
    return X, labels(draw, rng, n), lam, float(rng.uniform(0.2, 1.2) / steepest), draw(st.sampled_from(lengths))


def without_labels(problem):
    X, _, *model = problem
    return X, *model


def solvable_problems(lams=None, **model):
    """`(X, y, w, b, lam)` at which the Hessian is well conditioned, and not tiny."""

    def is_solvable(problem):
        curvatures = np.linalg.eigvalsh(hessian_with(*without_labels(problem)))
        return curvatures[0] > max(1e-3, 1e-4 * curvatures[-1])

    return problems(lams, **model).filter(is_solvable)


def classes_overlap(X, y):
    """They do exactly when some positive weighting of the rows gives both classes the same mean."""
    signed = with_ones(X).T * (2 * y - 1)
    return linprog(np.zeros(len(y)), A_eq=signed, b_eq=np.zeros(len(signed)), bounds=(1, None)).success


@drawn
def noisy_data(draw, rng, lams=None, sizes=NOISY_SIZES, scales=(1.0, 1.0), centre=0.0, overlap=True):
    """`(X, y, lam)` whose fitted logits are moderate. `centre` is the features' mean, in standard deviations.

    Where the classes `overlap`, an answer that forgets the penalty still converges, and so can be recognised.
    """
    n, d = draw(st.sampled_from(sizes))
    U, lam = rng.normal(size=(n, d)), penalty_strength(rng, lams)
    y = (rng.random(n) < sigma(U @ signs(rng, d) / np.sqrt(d) + signs(rng) * 0.7)).astype(int)
    assume(0 < y.sum() < n and (not overlap or classes_overlap(U, y)))
    X = (U + centre) * log_uniform(rng, *scales, d)
    assume(np.abs(with_ones(X) @ stack(*fit_newton(X, y, lam))).max() < 12)
    return X, y, lam


@drawn
def separable_data(draw, rng):
    """`(X, y, lam)` with two tight clusters, so that the fit is slow but no logit is extreme."""
    n, d = draw(st.sampled_from([(6, 1), (10, 2), (15, 3)]))
    y = rng.permutation(np.arange(n) % 3 == 0).astype(int)
    X = np.outer(2 * y - 1, signs(rng, d)) + rng.uniform(-0.1, 0.5, (n, d))
    return X, y, penalty_strength(rng, (1e-4, 1e-2))


@drawn
def data_with_outliers(draw, rng):
    """`(X, y, lam)` with a row far out on each side, which the fit gets right with a logit of up to ±1e3."""
    X, y, lam = draw(noisy_data() | noisy_data((1e-3, 0.1)))
    w, b = fit_newton(X, y, lam)
    assume(np.linalg.norm(w) > 0.5)
    logits = np.array([1, -1]) * rng.uniform(*draw(st.sampled_from([(750, 950), (50, 700)])), 2)
    return np.vstack([X, np.outer(logits - b, w) / (w @ w)]), np.append(y, [1, 0]), lam * len(y) / (len(y) + 2)


@drawn
def two_classes(draw, rng, gaps, sizes=(2, 1, 3, 4, 6), scales=(1.0, 1.0)):
    """`(x, y)` and its mirror image in y. The higher class starts one of `gaps` above the end of the lower."""
    lower, higher = (np.append(0.0, rng.integers(1, 13, draw(st.sampled_from(sizes)) - 1) / 2) for _ in range(2))
    x = np.append(-lower, draw(st.sampled_from(gaps)) + higher) + rng.integers(-20, 20)
    assume(np.ptp(x) > 0)
    order = rng.permutation(len(x))
    x, y = x[order] * log_uniform(rng, *scales), (order >= len(lower)).astype(int)
    return [(x, y), (x, 1 - y)]


def mirrored(*examples):
    """Each example with either class as the higher one."""
    return [example(x, labels) for x, y in examples for labels in (y, [1 - label for label in y])]
