"""The reference solutions reproduce the fraud lab's published figures."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from graders.shared.plots import fraud_lab
from solutions import decisions, evaluation, fitting, loss, odds, protocol


@pytest.fixture(scope="module")
def lab():
    return fraud_lab()


@pytest.fixture(scope="module")
def result(lab):
    return protocol.train_and_evaluate(*lab)


def test_sizes_and_prevalence(lab):
    sets = lab.y_train, lab.y_val, lab.y_test
    assert [len(y) for y in sets] == [1012, 338, 450]
    assert round(np.concatenate(sets).mean(), 3) == 0.422


def test_unpenalised_fit(lab):
    Z, _ = protocol.standardize(lab.X_train, lab.X_val)
    w, b = fitting.fit_newton(Z, lab.y_train, 0.0)
    assert round(loss.bce_from_logits(Z @ w + b, lab.y_train), 6) == 0.429826
    assert round(odds.predict_proba(Z, w, b).mean(), 6) == 0.421937


def test_choices(result):
    assert (result["C"], result["threshold"]) == pytest.approx((1.0, 0.13))


@pytest.mark.parametrize(("threshold", "cost"), [(0.5, 0.6538), (1 / 6, 0.4172), (0.13, 0.4112)])
def test_validation_costs(lab, result, threshold, cost):
    Z_train, Z_val = protocol.standardize(lab.X_train, lab.X_val)
    model = LogisticRegression(C=result["C"]).fit(Z_train, lab.y_train)
    p = protocol.event_probability(model.predict_proba(Z_val), model.classes_, 1)
    assert round(decisions.average_cost(lab.y_val, p, threshold, lab.cost_fp, lab.cost_fn), 4) == cost


def test_test_scores(lab, result):
    y, p = lab.y_test, result["test_probabilities"]
    assert round(result["test_log_loss"], 4) == 0.4466
    assert round(evaluation.baseline_log_loss(np.r_[lab.y_train, lab.y_val], y), 4) == 0.6810
    assert round(evaluation.brier_score(y, p), 4) == 0.1467
    assert round(evaluation.roc_auc(y, p), 4) == 0.8667
    assert round(result["test_cost"], 4) == 0.3822
    assert round(decisions.average_cost(y, p, 0.5, lab.cost_fp, lab.cost_fn), 4) == 0.6156
