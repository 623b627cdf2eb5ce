"""Model-written sample: several misconceptions, and unfinished."""

import numpy as np


def sigmoid(z):
    import math

    return 1 / (1 + math.exp(-z))


def probability_to_odds(p):
    return (1 - p) / p


def odds_to_probability(odds):
    return odds / (1 + odds)


def probability_after_change(p, w, delta):
    return p + w * delta


def bce_from_logits(z, y):
    return np.sum(np.logaddexp(0, z) - y * z)


def gradient(X, y, w, b, lam):
    error = X @ w + b - y
    return X.T @ error / len(y) + lam * w, np.mean(error)


def irls_step(X, y, w, b, lam):
    raise NotImplementedError


def cost_optimal_threshold(y, p, thresholds, cost_fp, cost_fn):
    return 0.5


def softmax(Z):
    print(np.exp(Z) / np.exp(Z).sum())
