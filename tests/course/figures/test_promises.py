"""At the edges of what each task promises, its solution agrees with exact arithmetic or with a library."""

import math
import statistics
from decimal import Decimal, localcontext
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy import optimize, special
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from solutions import decisions, evaluation, fitting, imbalance, loss, multiclass, odds, protocol

LOGITS = [sign * size for sign in (1, -1) for size in (0.0, 1e-9, 4.1, 15.0, 29.5, 37.0, 710.0, 746.0, 1e4)]
PROBABILITIES = [1e-6, 0.1, 0.5, 1 - 1e-6]


@pytest.fixture(autouse=True)
def many_digits():
    with localcontext(prec=60):
        yield


def assert_right(got, exact):
    """Within half of the tolerance, as every sound answer must be."""
    np.testing.assert_allclose(got, np.array(exact, dtype=float), rtol=5e-8, atol=5e-10, equal_nan=False)


def sigma(z):
    return 1 / (1 + (-Decimal(z)).exp())


@pytest.mark.parametrize("z", LOGITS)
def test_functions_of_a_logit(z):
    X, w, p = np.array([[z]]), np.ones(1), sigma(z)
    assert_right([odds.sigmoid(z), *odds.predict_proba(X, w, 0.0)], [p, p])
    assert_right(odds.sigmoid_derivative(z), p * (1 - p))
    for y, cost in [(np.array([1]), -p.ln()), (np.array([0]), -sigma(-z).ln())]:
        assert_right(loss.bce_from_logits(X[0], y), cost)
        assert_right(loss.penalized_loss(X, y, w, 0.0, 2.0), cost + 1)
        assert_right(np.append(*loss.gradient(X, y, w, 0.0, 2.0)), [(p - y.item()) * Decimal(z) + 2, p - y.item()])


@pytest.mark.parametrize(("p", "effect"), list(product(PROBABILITIES, [-30.0, 1e-9, 30.0])))
def test_odds_at_their_bounds(p, effect):
    ratio = Decimal(p) / (1 - Decimal(p))
    assert_right([odds.probability_to_odds(p), odds.logit(p)], [ratio, ratio.ln()])
    assert_right(odds.odds_to_probability(float(ratio)), p)
    assert_right(odds.odds_ratio(effect, 1.0), Decimal(effect).exp())
    assert_right(odds.probability_after_change(p, effect, 1.0), sigma(ratio.ln() + Decimal(effect)))


@pytest.mark.parametrize(("y", "p", "eps"), list(product([0, 1], [0.0, 1.0], [1e-7, 0.1])))
def test_a_clipped_certainty(y, p, eps):
    assert_right(loss.clipped_log_loss(np.array([y]), np.array([p]), eps), -math.log(1 - eps if y == p else eps))


@pytest.mark.parametrize(("scale", "lam"), list(product([1e-2, 1.0, 1e3], [0.0, 1e-3, 10.0])))
def test_newton_on_unscaled_features_with_a_far_row(scale, lam):
    X, y = np.array([[0.0], [1.0], [2.0], [3.0], [1000.0]]) * scale, np.array([0, 1, 0, 1, 1])
    model = LogisticRegression(C=1 / (5 * lam) if lam else np.inf, solver="newton-cholesky", tol=1e-11).fit(X, y)
    np.testing.assert_allclose(np.append(*fitting.fit_newton(X, y, lam)), [*model.coef_[0], *model.intercept_], 5e-6)


@pytest.mark.parametrize("n", [1, 2, 3])
def test_every_short_list_of_tied_tiny_and_certain_scores(n):
    for y, p in product(map(np.array, product([0, 1], repeat=n)), product([0.0, 1e-30, 0.5, 1.0], repeat=n)):
        p, pairs = np.array(p), list(zip(y, p, strict=True))
        assert list(p[decisions.top_k(p, n + 1)]) == sorted(p, reverse=True)
        assert_right(evaluation.brier_score(y, p), math.dist(y, p) ** 2 / n)
        for t in 0.0, 0.5, 1.0:
            tp, fp, fn, tn = (sum((q >= t, a) == cell for a, q in pairs) for cell in product([1, 0], repeat=2))
            assert decisions.confusion_counts(y, p, t) == (tp, fp, fn, tn)
            assert_right(decisions.precision_recall(y, p, t), [tp / max(tp + fp, 1), tp / max(tp + fn, 1)])
            assert_right(decisions.average_cost(y, p, t, 0.3, 7.0), (0.3 * fp + 7 * fn) / n)
        total, events, count = (np.histogram(p, 4, (0, 1), weights=weights)[0] for weights in (p, y, None))
        used = count > 0
        assert_right(
            evaluation.reliability_table(y, p, 4), [*np.array([total, events])[:, used] / count[used], count[used]]
        )
        if y.any():
            assert_right(evaluation.average_precision(y, p), metrics.average_precision_score(y, p))
        if y.any() and not y.all():
            assert_right(evaluation.roc_auc(y, p), metrics.roc_auc_score(y, p))


def test_prevalences_near_0_and_1():
    for case in product([1e-8, 0.3, 1 - 1e-8], repeat=3):
        p, old, new = map(Fraction, case)
        events, others = p * new / old, (1 - p) * (1 - new) / (1 - old)
        assert_right(imbalance.adjust_to_prevalence(np.array(case[:1]), *case[1:]), [events / (events + others)])


@pytest.mark.parametrize("z", LOGITS)
def test_a_single_row_of_logits(z):
    Z, y = np.array([[z, 1e4, -1e4, z + 0.1]]), np.array([0])
    weights = [Decimal(logit).exp() for logit in Z[0]]
    exact = np.array([weights]) / sum(weights)
    assert_right(multiclass.softmax(Z), exact)
    assert_right(multiclass.cross_entropy_from_logits(Z, y), -exact[0, 0].ln())
    assert_right(multiclass.cross_entropy_gradient(Z, y), exact - [1, 0, 0, 0])


@pytest.mark.parametrize(("T", "offset"), list(product([0.2, 1.0, 5.0], [0.0, 940.0, -940.0])))
def test_the_temperature_of_huge_logits(T, offset):
    Z = np.array([[0.0, T * math.log(3)]] * 4) + offset
    assert multiclass.fit_temperature(Z, np.array([1, 1, 1, 0])) == pytest.approx(T, rel=1e-3)


def test_the_temperature_of_a_single_row():
    z = np.array([2.0, 1.5, -2.0])
    T = optimize.brentq(lambda T: special.softmax(z / T) @ z - z[1], 0.2, 5)
    assert multiclass.fit_temperature(z[None], np.array([1])) == pytest.approx(T, rel=1e-3)


@pytest.mark.parametrize(("constant", "n"), list(product([0.0, 0.1, -2.3, 98.6], [1, 3, 7, 1100])))
def test_constant_and_barely_varying_columns(constant, n):
    train = np.c_[np.full(n, constant), np.arange(n) % 2 * 3e-10]
    test = np.array([[constant + 0.9, 1e-9]])
    means, deviations = ([f(column) for column in train.T.tolist()] for f in (statistics.mean, statistics.pstdev))
    for got, X in zip(protocol.standardize(train, test), (train, test), strict=True):
        assert_right(got, (X - means) / [deviation or 1 for deviation in deviations])


@pytest.mark.parametrize("C", [1e-3, 1.0, 100.0])
def test_cross_validation_with_a_column_that_is_constant_in_one_fit(C):
    rng = np.random.default_rng(0)
    X, y, rows = np.c_[rng.normal(size=40), np.arange(40) < 6], np.arange(40) % 2, np.arange(40)
    folds = [(rows[:15], rows[15:]), (rows[15:], rows[:15])]
    model = make_pipeline(StandardScaler(), LogisticRegression(C=C, tol=1e-10))
    exact = -cross_val_score(model, X, y, cv=folds, scoring="neg_log_loss").mean()
    assert protocol.cross_validated_log_loss(X, y, C, folds) == pytest.approx(exact, abs=1e-3)
