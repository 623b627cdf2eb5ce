"""Model-written sample: the threshold search never moves on."""

import numpy as np


def sigmoid(z):
    return 1 / (1 + np.exp(-np.clip(z, -500, 500)))


def probability_to_odds(p):
    against = 1 - p
    return np.divide(p, against)


def odds_to_probability(odds):
    return 1 - 1 / (odds + 1)


def probability_after_change(p, w, delta):
    return odds_to_probability(probability_to_odds(p) * np.exp(w * delta))


def bce_from_logits(z, y):
    margins = np.where(y == 1, z, -z)
    return np.logaddexp(0, -margins).mean()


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
    best, best_cost, i = None, np.inf, 0
    while i < len(thresholds):
        cost = cost_fp * np.sum(p[y == 0] >= thresholds[i]) + cost_fn * np.sum(p[y == 1] < thresholds[i])
        if cost < best_cost:
            best, best_cost = thresholds[i], cost
            i += 1
    return best


def softmax(Z):
    return np.exp(Z - np.logaddexp.reduce(Z, axis=1)[:, None])
