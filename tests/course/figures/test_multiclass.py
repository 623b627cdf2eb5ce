"""The published figures for the digits, from the reference solutions."""

import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import train_test_split
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import StandardScaler

from solutions import multiclass


@pytest.fixture(scope="module")
def digits():
    X, y = load_digits(return_X_y=True)
    X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.25, stratify=y, random_state=0)
    scaler = StandardScaler().fit(X_train)
    return scaler.transform(X_train), y_train, scaler.transform(X_test), y_test


@pytest.mark.parametrize(
    ("model", "probabilities"),
    [
        (LogisticRegression(max_iter=1000), multiclass.softmax),
        (OneVsRestClassifier(LogisticRegression(max_iter=1000)), multiclass.one_vs_rest_proba),
    ],
    ids=["softmax", "one-vs-rest"],
)
def test_accuracy_on_the_digits(digits, model, probabilities):
    X_train, y_train, X_test, y_test = digits
    P = probabilities(model.fit(X_train, y_train).decision_function(X_test))
    assert round(np.mean(P.argmax(axis=1) == y_test), 4) == 0.9689
    np.testing.assert_allclose(P, model.predict_proba(X_test), atol=1e-12)


def test_the_loss_and_its_gradient_agree_with_a_scikit_learn_fit(digits):
    X, y, _, _ = digits
    model = LogisticRegression(solver="newton-cg", tol=1e-8).fit(X, y)
    Z = model.decision_function(X)
    assert multiclass.cross_entropy_from_logits(Z, y) == pytest.approx(log_loss(y, model.predict_proba(X)))
    penalty_gradient = model.coef_ / len(y)
    np.testing.assert_allclose(multiclass.cross_entropy_gradient(Z, y).T @ X, -penalty_gradient, atol=1e-6)
