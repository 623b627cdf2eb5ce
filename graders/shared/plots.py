"""The fraud lab: 1,800 simulated transactions, with six features on very different scales."""

from typing import NamedTuple

import numpy as np

SEED = 20260908
COEFFICIENTS = np.array([1.15, -0.85, 0.75, 0.55, 0.35, -0.60])
INTERCEPT = -0.55
UNITS = np.array([1, 100, 0.01, 5, 1, 20])


class Lab(NamedTuple):
    """The arguments of `train_and_evaluate`, in order."""

    X_train: np.ndarray
    y_train: np.ndarray
    X_val: np.ndarray
    y_val: np.ndarray
    X_test: np.ndarray
    y_test: np.ndarray
    Cs: np.ndarray
    folds: list[tuple[np.ndarray, np.ndarray]]
    thresholds: np.ndarray
    cost_fp: float
    cost_fn: float


def transactions() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the features, the labels, and the true logits that the labels were drawn from."""
    rng = np.random.default_rng(SEED)
    u, noise = rng.standard_normal((1800, 5)), rng.standard_normal(1800)
    base = np.column_stack([u[:, :4], 0.82 * u[:, 0] + 0.25 * noise, u[:, 4]])  # the fifth echoes the first
    logits = INTERCEPT + base @ COEFFICIENTS
    return base * UNITS, rng.binomial(1, risk(logits)), logits


def risk(logits: np.ndarray) -> np.ndarray:
    """Return the chance of fraud at these logits."""
    from scipy.special import expit

    return expit(logits)


def fraud_lab() -> Lab:
    from sklearn.model_selection import StratifiedKFold, train_test_split

    X, y, _ = transactions()
    X_rest, X_test, y_rest, y_test = train_test_split(X, y, test_size=0.25, stratify=y, random_state=SEED)
    X_train, X_val, y_train, y_val = train_test_split(
        X_rest, y_rest, test_size=0.25, stratify=y_rest, random_state=SEED + 1
    )
    folds = list(StratifiedKFold(5, shuffle=True, random_state=SEED).split(X_train, y_train))
    thresholds = np.arange(5, 96) / 100
    return Lab(X_train, y_train, X_val, y_val, X_test, y_test, np.logspace(-2, 2, 9), folds, thresholds, 1.0, 5.0)


def validation_risks(lab: Lab) -> np.ndarray:
    """Return what a model with default settings, fitted on the training rows, says of the validation rows."""
    from sklearn import linear_model, pipeline, preprocessing

    scorer = pipeline.make_pipeline(preprocessing.StandardScaler(), linear_model.LogisticRegression())
    return scorer.fit(lab.X_train, lab.y_train).predict_proba(lab.X_val)[:, 1]
