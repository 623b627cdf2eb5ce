"""Model-written sample: every answer is right."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def sigmoid(z):
    return 1 / (1 + np.exp(-np.clip(z, -500, 500)))


def probability_to_odds(p):
    return p / (1 - p)


def odds_to_probability(odds):
    return odds / (1 + odds)


def probability_after_change(p, w, delta):
    return odds_to_probability(probability_to_odds(p) * np.exp(w * delta))


def bce_from_logits(z, y):
    return np.mean(np.maximum(z, 0) - y * z + np.log1p(np.exp(-np.abs(z))))


def gradient(X, y, w, b, lam):
    error = sigmoid(X @ w + b) - y
    return X.T @ error / len(y) + lam * w, error.mean()


def irls_step(X, y, w, b, lam):
    n, d = X.shape
    A = np.column_stack([np.ones(n), X])
    p = sigmoid(X @ w + b)
    H = (A.T * (p * (1 - p))) @ A / n + np.diag([0] + [lam] * d)
    grad_w, grad_b = gradient(X, y, w, b, lam)
    move = np.linalg.solve(H, np.r_[grad_b, grad_w])
    return w - move[1:], b - move[0]


def cost_optimal_threshold(y, p, thresholds, cost_fp, cost_fn):
    costs = [cost_fp * np.sum(p[y == 0] >= t) + cost_fn * np.sum(p[y == 1] < t) for t in thresholds]
    return thresholds[np.argmin(costs)]


def softmax(Z):
    E = np.exp(Z - Z.max(axis=1, keepdims=True))
    return E / E.sum(axis=1, keepdims=True)


def train_and_evaluate(X_train, y_train, X_val, y_val, X_test, y_test, Cs, folds, thresholds, cost_fp, cost_fn):
    def model(C):
        return make_pipeline(StandardScaler(), LogisticRegression(C=C))

    scores = [cross_val_score(model(C), X_train, y_train, cv=folds, scoring="neg_log_loss").mean() for C in Cs]
    C = Cs[np.argmax(scores)]
    p_val = model(C).fit(X_train, y_train).predict_proba(X_val)[:, 1]
    threshold = cost_optimal_threshold(y_val, p_val, thresholds, cost_fp, cost_fn)
    final = model(C).fit(np.vstack([X_train, X_val]), np.concatenate([y_train, y_val]))
    p = final.predict_proba(X_test)[:, 1]
    cost = cost_fp * np.sum(p[y_test == 0] >= threshold) + cost_fn * np.sum(p[y_test == 1] < threshold)
    return {
        "C": C,
        "threshold": threshold,
        "test_probabilities": p,
        "test_log_loss": log_loss(y_test, p, labels=[0, 1]),
        "test_cost": cost / len(y_test),
    }
