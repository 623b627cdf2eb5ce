"""Model-written sample: e^w is applied to the probability."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.preprocessing import StandardScaler


def sigmoid(z):
    return 1 / (1 + np.exp(-np.clip(z, -500, 500)))


def probability_to_odds(p):
    return p / (1 - p)


def odds_to_probability(odds):
    return 1 - 1 / (odds + 1)


def probability_after_change(p, w, delta):
    return p * np.exp(w * delta)


def bce_from_logits(z, y):
    p = sigmoid(z)
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


def gradient(X, y, w, b, lam):
    grad_w, grad_b = lam * w, 0.0
    for row, label in zip(X, y, strict=True):
        share = (sigmoid(row @ w + b) - label) / len(y)
        grad_w = grad_w + share * row
        grad_b += share
    return grad_w, grad_b


def irls_step(X, y, w, b, lam):
    design = np.insert(X, 0, 1.0, axis=1)
    eta = X @ w + b
    mu = sigmoid(eta)
    weights = mu * (1 - mu)
    ridge = len(y) * lam * np.eye(design.shape[1])
    ridge[0, 0] = 0
    beta = np.linalg.solve(design.T @ (weights[:, None] * design) + ridge, design.T @ (weights * eta + y - mu))
    return beta[1:], beta[0]


def cost_optimal_threshold(y, p, thresholds, cost_fp, cost_fn):
    costs = [cost_fp * np.sum(p[y == 0] >= t) + cost_fn * np.sum(p[y == 1] < t) for t in thresholds]
    return thresholds[np.argmin(costs)]


def softmax(Z):
    E = np.exp(Z - Z.max(axis=1, keepdims=True))
    return E / E.sum(axis=1, keepdims=True)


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
