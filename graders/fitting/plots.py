"""Plots for the unit on fitting."""

import numpy as np

from ..shared.plots import UNITS, transactions

LAM = 0.001


def newton_against_descent(figure, fit_gradient_descent, irls_step):
    """### Newton against gradient descent

    Both start from zeros, on 1,800 simulated transactions with two nearly equal features. Descent gains a fixed number
    of digits for each step; Newton, once it is close, doubles them. What does each Newton step cost in return?
    """
    from sklearn.linear_model import LogisticRegression

    X, y, _ = transactions()
    X = X / UNITS
    best = LogisticRegression(C=1 / LAM / len(y), solver="newton-cholesky", tol=1e-14).fit(X, y)

    def distance(w, b):
        return max(float(np.linalg.norm(np.append(w - best.coef_[0], b - best.intercept_[0]))), 1e-12)

    axes = figure.subplots()
    points = [(np.zeros(X.shape[1]), 0.0)]
    for _ in range(7):
        points.append(irls_step(X, y, np.array(points[-1][0]), points[-1][1], LAM))
    axes.loglog(range(1, len(points)), [distance(*point) for point in points[1:]], "o-", label="Newton")
    counts = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000]
    for step in (0.3, 3.0):
        distances = [distance(*fit_gradient_descent(X, y, LAM, step, count)) for count in counts]
        axes.loglog(counts, distances, ".-", label=f"gradient descent, step {step:g}")
    axes.set(xlabel="steps", ylabel="distance from the optimum")
    axes.legend(loc="lower center")
