"""The reference solutions reproduce the published worked examples."""

import numpy as np
import pytest

from solutions import loss, odds


@pytest.mark.parametrize(
    ("z", "p", "its_odds", "digits"),
    [(1.4, 0.8022, 4.055, 3), (0.8, 0.69, 2.2255, 4)],
)
def test_probability_and_odds_of_a_logit(z, p, its_odds, digits):
    assert round(odds.sigmoid(z), 4) == p
    assert round(odds.probability_to_odds(odds.sigmoid(z)), digits) == its_odds


@pytest.mark.parametrize(
    ("z", "y", "expected"), [(1.4, 1, 0.2204), (1.4, 0, 1.6204), (0.8, 1, 0.3711), (0.8, 0, 1.1711)]
)
def test_loss_of_one_row(z, y, expected):
    z, y = np.array([z]), np.array([y])
    assert round(loss.bce_from_logits(z, y), 4) == expected
    assert round(loss.clipped_log_loss(y, odds.sigmoid(z), 1e-7), 4) == expected


@pytest.mark.parametrize(("y", "expected"), [(1, -0.31), (0, 0.69)])
def test_slope_of_the_loss_at_a_logit_of_0_8(y, expected):
    y = np.array([y])
    _, exact = loss.gradient(np.zeros((1, 1)), y, np.zeros(1), 0.8, 0.0)
    [estimate] = loss.numerical_gradient(lambda z: loss.bce_from_logits(z, y), np.array([0.8]), 1e-4)
    assert round(exact, 2) == round(estimate, 2) == expected


def test_effect_of_a_coefficient_of_0_40():
    assert round(odds.odds_ratio(0.4, 1.0), 3) == 1.492
    assert round(odds.probability_after_change(0.2, 0.4, 1.0), 3) == 0.272


def test_loss_at_extreme_logits():
    assert round(loss.bce_from_logits(np.array([-1000.0, 0.0, 1000.0]), np.array([1, 1, 0])), 4) == 666.8977
