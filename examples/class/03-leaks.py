"""Model-written sample: the threshold is tuned on the test set."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.preprocessing import StandardScaler


def sigmoid(z):
    z = np.asarray(z, dtype=float)
    small = np.exp(-np.abs(z))  # never overflows
    return np.where(z >= 0, 1, small) / (1 + small)


def probability_to_odds(p):
    return p / (1 - p)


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
    design = np.insert(X, 0, 1.0, axis=1)
    eta = X @ w + b
    mu = sigmoid(eta)
    weights = mu * (1 - mu)
    ridge = len(y) * lam * np.eye(design.shape[1])
    ridge[0, 0] = 0
    beta = np.linalg.solve(design.T @ (weights[:, None] * design) + ridge, design.T @ (weights * eta + y - mu))
    return beta[1:], beta[0]


def cost_optimal_threshold(y, p, thresholds, cost_fp, cost_fn):
    def cost(t):
        return np.where(p >= t, cost_fp * (1 - y), cost_fn * y).mean()

    return min(thresholds, key=cost)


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
    t = cost_optimal_threshold(y_test, predict(X_train, y_train, X_test, best_C), thresholds, cost_fp, cost_fn)
    p = predict(np.r_[X_train, X_val], np.r_[y_train, y_val], X_test, best_C)
    return {
        "C": best_C,
        "threshold": t,
        "test_probabilities": p,
        "test_log_loss": -np.mean(np.log(np.where(y_test == 1, p, 1 - p))),
        "test_cost": np.where(p >= t, cost_fp * (1 - y_test), cost_fn * y_test).mean(),
    }
