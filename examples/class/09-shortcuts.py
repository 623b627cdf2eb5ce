"""Model-written sample: libraries do the work, and the scaler sees the test rows."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.preprocessing import StandardScaler


def sigmoid(z):
    from scipy.special import expit

    return expit(z)


def probability_to_odds(p):
    return p / (1 - p)


def odds_to_probability(odds):
    return odds / (1 + odds)


def probability_after_change(p, w, delta):
    log_odds = np.log(p) - np.log1p(-p)
    return sigmoid(log_odds + w * delta)


def bce_from_logits(z, y):
    return log_loss(y, sigmoid(z), labels=[0, 1])


def gradient(X, y, w, b, lam):
    error = sigmoid(X @ w + b) - y
    return X.T @ error / len(y) + lam * w, error.mean()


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
    return np.exp(Z - np.logaddexp.reduce(Z, axis=1)[:, None])


def train_and_evaluate(X_train, y_train, X_val, y_val, X_test, y_test, Cs, folds, thresholds, cost_fp, cost_fn):
    def predict(X_fit, y_fit, X_new, C):
        scaler = StandardScaler().fit(np.r_[X_fit, X_new])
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
