"""The concept questions' keys, by experiment: a true statement is shown, and a false one gets a counterexample."""

import re

import numpy as np
import pytest
from scipy import optimize
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, precision_score, recall_score, roc_auc_score

from solutions import concepts
from solutions.multiclass import cross_entropy_from_logits, softmax
from solutions.odds import logit, probability_to_odds, sigmoid

QUESTIONS = [value for value in vars(concepts).values() if getattr(value, "__module__", "") == concepts.__name__]


def options(question):
    return dict(re.findall(r"- \((\w)\) (.+)", question.__doc__))


def assert_key(question, **found):
    assert found.keys() == options(question).keys()
    assert {letter for letter, holds in found.items() if holds} == question()


def about(got, expected, within=0.01):
    return np.allclose(got, expected, rtol=0, atol=within)


def sample(w, b=0.0, n=2000, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, len(w)))
    return X, rng.binomial(1, sigmoid(X @ w + b))


def fit(X, y, C=1e12, **settings):
    return LogisticRegression(C=C, solver="newton-cg", tol=1e-10, max_iter=500, **settings).fit(X, y)


def risks(model, X):
    return model.predict_proba(X)[:, 1]


def descend(X, y, lam, steps, newton=False):
    """Return the iterates from zeros, with the intercept first."""
    A, penalty = np.c_[np.ones(len(X)), X], np.diag([0, *[lam] * X.shape[1]])
    path = [np.zeros(A.shape[1])]
    for _ in range(steps):
        p = sigmoid(A @ path[-1])
        gradient = A.T @ (p - y) / len(y) + penalty @ path[-1]
        hessian = (A.T * p * (1 - p)) @ A / len(y) + penalty if newton else np.eye(A.shape[1])
        path.append(path[-1] - np.linalg.solve(hessian, gradient))
    return np.array(path)


def newton_operations(n, d):
    return n * d**2 + d**3


def test_least_squares_on_labels():
    X, y = sample([2.0])
    line, model = np.polyfit(X[:, 0], y, 1), fit(X, y)
    straight, p = np.polyval(line, X[:, 0]), risks(model, X)
    assert_key(
        concepts.least_squares_on_labels,
        a=np.polyval(line, 100) > 1 and np.polyval(line, -100) < 0,
        b=about(straight.clip(0, 1), p, 0.05),
        c=about(sigmoid(straight), p, 0.05),
        d=about(fit(np.r_[X, [[1000]]], np.r_[y, 1]).coef_, model.coef_, 1e-5),
        e=about(model.coef_, line[0], 1),
    )


def test_reading_a_coefficient():
    """Severity drives visits and readmission alike, and a visit in fact protects."""
    rng = np.random.default_rng(0)
    severity, age = rng.normal(size=4000), rng.uniform(0, 100, 4000)
    visits, effect_of_a_visit = rng.binomial(1, sigmoid(severity)), -0.3
    y = rng.binomial(1, sigmoid(1.8 * severity + effect_of_a_visit * visits + 0.045 * (age - 50)))
    w = fit(np.c_[visits, age], y).coef_[0]
    assert about(w[0], np.log(2), 0.15) and about(w[1], 0.03, 0.005)
    before, after = sigmoid(0.0), sigmoid(np.log(2))
    assert_key(
        concepts.reading_a_coefficient,
        a=about(np.exp(-effect_of_a_visit), 0.5),
        b=about(after / before, 2),
        c=about(probability_to_odds(after) / probability_to_odds(before), 2),
        d=np.std(w[0] * visits) > np.std(w[1] * age),
        e=fit(np.c_[visits, age, severity], y).coef_[0, 0] < 0,
    )


def test_near_duplicate_features():
    def with_copy(seed):
        X, y = sample([2.0], seed=seed)
        return np.c_[X, X + np.random.default_rng(seed + 100).normal(0, 1e-6, X.shape)], y

    def unpenalised_weight(seed):
        return descend(*with_copy(seed), lam=0, steps=10, newton=True)[-1, 1]

    X, y = with_copy(0)
    alone, both = fit(X[:, :1], y, C=1), fit(X, y, C=1)
    assert about(alone.coef_, 2, 0.15)
    assert_key(
        concepts.near_duplicate_features,
        a=about(both.coef_, alone.coef_, 0.5),
        b=about(both.coef_, alone.coef_ / 2),
        c=(both.coef_ == 0).any(),
        d=about(risks(both, X), risks(alone, X[:, :1])),
        e=np.std([unpenalised_weight(seed) for seed in range(5)]) > 1000,
    )


def test_auc_and_calibration():
    y, p = np.array([0] * 19 + [1] * 20 + [0]), np.linspace(0.79, 0.81, 40)
    assert about(roc_auc_score(y, p), 0.95, 1e-12)
    assert_key(
        concepts.auc_and_calibration,
        a=about(y.mean(), 0.8, 0.2),
        b=about(roc_auc_score(y, p / 10), 0.95, 1e-12),
        c=about(np.mean((p >= 0.5) == y), 0.95, 0.2),
        d=log_loss(y, p) < log_loss(y, np.full(40, 0.5)),
    )


def test_weights_or_threshold():
    """(b) and (c) need no experiment: neither measure takes a threshold."""
    X, y = sample([1.0], b=-3.4)
    p, weighted = risks(fit(X, y), X), risks(fit(X, y, class_weight="balanced"), X)
    assert about(y.mean(), 0.05)
    recalls = [recall_score(y, p >= threshold) for threshold in (0.5, 0.2, 0.1, 0.02)]
    found = {
        "a": weighted.mean() > p.mean(),
        "d": about(weighted.mean(), y.mean(), 0.2),
        "e": min(np.diff(recalls)) >= 0,
    }
    assert {letter for letter, holds in found.items() if holds} == concepts.weights_or_threshold() - {"c"}


def test_accuracy_on_rare_events():
    y, nothing, sixty, eighty = (np.arange(1000) < flagged for flagged in (30, 0, 60, 80))
    assert [np.mean(flags == y) for flags in (sixty, eighty)] == [0.97, 0.95]

    def cost(flags):
        return np.sum(flags & ~y) + 100 * np.sum(~flags & y)

    assert_key(
        concepts.accuracy_on_rare_events,
        a=about(recall_score(y, nothing), 0.97, 0.2),
        b=about(precision_score(y, sixty), 0.97, 0.2),
        c=np.mean(nothing == y) == 0.97,
        d=recall_score(y, sixty) == 1,
        e=cost(eighty) > cost(nothing),
    )


def test_separable_data():
    def separable(X, y):
        margins = (2 * y - 1)[:, None] * np.c_[np.ones(len(X)), X]
        return optimize.linprog(np.zeros(11), -margins, -np.ones(len(y)), bounds=(None, None)).success

    population = sample(np.zeros(10), n=200)
    X, y = (part[:8] for part in population)
    assert separable(X, y) and 0 < y.mean() < 1
    path = descend(X, y, lam=0, steps=4000)
    margins = (2 * y - 1) * (X @ path[-1, 1:] + path[-1, 0])
    losses = [np.logaddexp(0, -scale * margins).mean() for scale in (1, 4, 16, 64)]
    growth = np.diff(np.linalg.norm(path[[40, 400, 4000]], axis=1))
    penalised = fit(X, y, C=1 / (8 * 0.1))
    assert_key(
        concepts.separable_data,
        a=losses[-1] < 1e-100,
        b=growth[1] < growth[0] / 2,
        c=min(losses) == 0,
        d=about(descend(X, y, lam=0.1, steps=2000)[-1], [*penalised.intercept_, *penalised.coef_[0]], 1e-6),
        e=separable(*population),
    )


def test_same_c_more_rows():
    X, y = sample([2.0, -1.0], n=20)
    first = fit(X, y, C=1).coef_
    second = {C: fit(np.tile(X, (10, 1)), np.tile(y, 10), C=C).coef_ for C in (0.1, 1, 10)}
    assert_key(
        concepts.same_c_more_rows,
        a=about(second[1], first),
        b=np.linalg.norm(second[1]) > np.linalg.norm(first),
        c=about(second[10], first),
        d=about(second[0.1], first, 1e-6),
    )


def test_mean_prediction():
    X, y = np.random.default_rng(0).normal(5, 1, (500, 1)), np.arange(500) < 100
    X[y] += 0.5
    model, doubled = fit(X, y), np.r_[X[:100], X[100:250]]
    assert_key(
        concepts.mean_prediction,
        a=about(risks(model, X).mean(), 0.2, 1e-8),
        b=about(risks(fit(X, y, C=0.01), X).mean(), 0.2, 1e-8),
        c=about(np.mean(risks(model, X) >= 0.5), 0.2, 0.1),
        d=about(risks(model, doubled).mean(), 0.4, 0.1),
        e=about(sigmoid(model.intercept_), 0.2, 0.1),
    )


def test_newton_or_descent():
    """(c) is a count of operations, which (d) then uses."""
    X, y = sample(np.full(150, 0.3), n=300)
    newton, descent = descend(X, y, 0.05, 10, newton=True), descend(X, y, 0.05, 400)
    errors, descent_errors = (np.abs(path - newton[-1]).max(axis=1) for path in (newton, descent))
    steps, descent_steps = np.argmax(errors < 1e-6), np.argmax(descent_errors < 1e-6)
    assert 0 < steps < descent_steps
    digits = -np.log10(errors[(errors < 1e-2) & (errors > 1e-14)])
    found = {
        "a": descent_errors[-1] > 1e-6,
        "b": errors[1] < 1e-2,
        "d": steps * newton_operations(*X.shape) < descent_steps * X.size,
        "e": about(digits[1:] / digits[:-1], 2, 0.3) and len(digits) > 1,
    }
    assert {letter for letter, holds in found.items() if holds} == concepts.newton_or_descent() - {"c"}


def test_what_temperature_changes():
    rng = np.random.default_rng(0)
    Z = rng.normal(0, 2, (4000, 4))
    y = np.argmax(Z + rng.gumbel(size=Z.shape), axis=1)  # labels for which softmax(Z) is calibrated
    before, after = softmax(Z), softmax(Z / 2)
    accuracy = np.mean(before.argmax(axis=1) == y)
    assert_key(
        concepts.what_temperature_changes,
        a=np.mean(after.argmax(axis=1) == y) == accuracy,
        b=about(cross_entropy_from_logits(Z / 2, y), cross_entropy_from_logits(Z, y)),
        c=(after.max(axis=1) < before.max(axis=1)).all(),
        d=about(after, before / 2),
        e=abs(after.max(axis=1).mean() - accuracy) < abs(before.max(axis=1).mean() - accuracy),
    )


def test_shape_of_the_boundary():
    def curves(model, threshold):
        def crossing(x1):
            return optimize.brentq(lambda x2: risks(model, [[x1, x2]])[0] - threshold, -50, 50)

        return not about(np.diff([crossing(x1) for x1 in (-2, -1, 0, 1, 2)], 2), 0, 1e-8)

    def logits(points, weights):
        return np.c_[np.ones(len(points)), points, points**2] @ weights

    X, y = sample([1.0, 2.0], n=200)
    angles = np.linspace(0, 6, 20)
    disc, other = np.array([1.0, 0, 0, -1, -1]), np.arange(5.0)
    assert_key(
        concepts.shape_of_the_boundary,
        a=curves(fit(X, y, C=1), 0.5),
        b=curves(fit(X, y, C=1), 0.9),
        c=curves(fit(X, y), 0.5),
        d=not about(logits(X, 2 * disc + other), 2 * logits(X, disc) + logits(X, other), 1e-9),
        e=about(logits(np.c_[np.cos(angles), np.sin(angles)], disc), logit(0.5), 1e-12),
    )


@pytest.mark.parametrize(
    "guess",
    [
        *(lambda texts, letter=letter: {letter} for letter in "abcde"),
        lambda texts: {max(texts, key=lambda letter: len(texts[letter]))},
        lambda texts: {min(texts, key=lambda letter: len(texts[letter]))},
        lambda texts: {letter for letter, text in texts.items() if re.search(r"\b(can|could|about)\b", text)},
    ],
    ids=[*"abcde", "longest", "shortest", "hedged"],
)
def test_position_length_and_wording_do_not_give_the_key_away(guess):
    right = [letter in each() for each in QUESTIONS for letter in guess(options(each)) & options(each).keys()]
    assert 0.25 <= np.mean(right) <= 0.55
