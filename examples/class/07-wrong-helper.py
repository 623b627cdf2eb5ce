"""Model-written sample: one wrong sigmoid, on which three right answers build."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.preprocessing import StandardScaler


def sigmoid(z):
    return 1 / (1 + np.exp(z))


def probability_to_odds(p):
    return p / (1 - p)


def odds_to_probability(odds):
    return 1 - 1 / (odds + 1)


def probability_after_change(p, w, delta):
    log_odds = np.log(p) - np.log1p(-p)
    return sigmoid(log_odds + w * delta)


def bce_from_logits(z, y):
    margins = np.where(y == 1, z, -z)
    return np.logaddexp(0, -margins).mean()


def gradient(X, y, w, b, lam):
    grad_w, grad_b = lam * w, 0.0
    for row, label in zip(X, y, strict=True):
        share = (sigmoid(row @ w + b) - label) / len(y)
        grad_w = grad_w + share * row
        grad_b += share
    return grad_w, grad_b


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
    return np.exp(Z - np.logaddexp.reduce(Z, axis=1)[:, None])


def train_and_evaluate(X_train, y_train, X_val, y_val, X_test, y_test, Cs, folds, thresholds, cost_fp, cost_fn):
    def predict(X_fit, y_fit, X_new, C):
        scaler = StandardScaler().fit(X_fit)
        fitted = LogisticRegression(C=C).fit(scaler.transform(X_fit), y_fit)
        return fitted.predict_proba(scaler.transform(X_new))[:, 1]

    def held_out_loss(C):
        return np.mean([log_loss(y_train[v], predict(X_train[t], y_train[t], X_train[v], C)) for t, v in folds])

    best_C = min(Cs, key=held_out_loss)
    t = cost_optimal_threshold(y_val, predict(X_train, y_train, X_val, best_C), thresholds, cost_fp, cost_fn)
    p = predict(np.r_[X_train, X_val], np.r_[y_train, y_val], X_test, best_C)
    return {
        "C": best_C,
        "threshold": t,
        "test_probabilities": p,
        "test_log_loss": -np.mean(np.log(np.where(y_test == 1, p, 1 - p))),
        "test_cost": np.where(p >= t, cost_fp * (1 - y_test), cost_fn * y_test).mean(),
    }
