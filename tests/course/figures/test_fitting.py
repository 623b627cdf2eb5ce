"""The reference solutions reproduce the published fit to the breast cancer data, at C = 1."""

from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from solutions import fitting, loss, odds


@pytest.fixture(scope="module")
def cancer():
    X, y = load_breast_cancer(return_X_y=True)
    X, X_test, y, y_test = train_test_split(X, y, test_size=0.25, stratify=y, random_state=42)
    scaler = StandardScaler().fit(X)
    X, lam = scaler.transform(X), loss.lambda_from_c(1.0, len(y))
    w, b = fitting.fit_newton(X, y, lam)
    return SimpleNamespace(X=X, y=y, lam=lam, w=w, b=b, X_test=scaler.transform(X_test), y_test=y_test)


def test_objective_at_the_minimum(cancer):
    assert round(loss.penalized_loss(cancer.X, cancer.y, cancer.w, cancer.b, cancer.lam), 6) == 0.068116


def test_newton_takes_10_iterations(cancer):
    points = [(np.zeros_like(cancer.w), 0.0)]
    for _ in range(10):
        points.append(fitting.irls_step(cancer.X, cancer.y, *points[-1], cancer.lam))
    moves = np.linalg.norm(np.diff([np.append(*point) for point in points], axis=0), axis=1)
    assert moves[-1] < 1e-10 <= moves[:-1].min()


def test_descent_takes_5963_iterations(cancer):
    def slope_after(n_steps):
        w, b = fitting.fit_gradient_descent(cancer.X, cancer.y, cancer.lam, 0.5, n_steps)
        return np.linalg.norm(np.append(*loss.gradient(cancer.X, cancer.y, w, b, cancer.lam)))

    assert slope_after(5963) < 1e-6 <= slope_after(5962)


def test_fit_equals_scikit_learn(cancer):
    model = LogisticRegression(C=1.0, tol=1e-10, max_iter=10_000).fit(cancer.X, cancer.y)
    assert np.append(cancer.w, cancer.b) == pytest.approx(np.append(model.coef_, model.intercept_), abs=1e-5)


def test_accuracy_on_the_test_set(cancer):
    flagged = odds.predict_proba(cancer.X_test, cancer.w, cancer.b) >= 0.5
    assert round(np.mean(flagged == cancer.y_test), 3) == 0.986
