r"""# Probability, odds and log-odds

Logistic regression gives each case a score $z = x \cdot w + b$, called its *logit*. A score can be any
number, but a probability must lie between 0 and 1, so we need a bridge between the two. It has two spans:

| scale | range | from the scale above |
|---|---|---|
| probability $p$ | 0 to 1 | |
| odds | 0 to $\infty$ | $p / (1 - p)$ |
| log-odds $z$ | $-\infty$ to $\infty$ | $\ln(\text{odds})$ |

A probability of 0.8 is odds of 4: four cases with the event for each one without. Crossing the bridge
backwards, from $z$ to $p$, is the *sigmoid*:

$$\sigma(z) = \frac{1}{1 + e^{-z}}$$

The model is a straight line on the log-odds scale only. Raising a feature by one unit *adds* its
coefficient $w$ to the log-odds, and so *multiplies* the odds by $e^w$, the *odds ratio*. What that does to
the probability depends on where it starts: doubling the odds takes 0.5 to 0.667, but 0.9 only to 0.947.

Computers add one catch. $e^z$ overflows to `inf` beyond $z \approx 709$. Dividing 1 by `inf` gives 0, which
does no harm, but `inf / inf` and `0 * inf` give `nan`. Formulas that are equal on paper differ here.
"""

import numpy as np


def sigmoid(z: float | np.ndarray) -> float | np.ndarray:
    """Turn a logit into a probability: 1 / (1 + e^-z), elementwise.

    A logit of 0 means "as likely as not"; large positive logits approach 1, and large negative ones 0.
    `z` may be as large as ±1e4, where the result must still be a number. Write it yourself, without
    SciPy's `expit` or `logistic.cdf`.

    >>> round(float(sigmoid(1.4)), 4)
    0.8022
    >>> sigmoid(np.array([-1000.0, 0.0, 1000.0]))
    array([0. , 0.5, 1. ])
    """
    return np.exp(-np.logaddexp(0.0, -z))


def sigmoid_derivative(z: float | np.ndarray) -> float | np.ndarray:
    """Return the slope of the sigmoid at `z`, elementwise: σ(z) · (1 - σ(z)).

    The slope is greatest at z = 0 and fades in both tails: a case that the model is sure about barely
    responds to a change in its logit. `z` may be as large as ±1e4.

    >>> round(float(sigmoid_derivative(0.0)), 4)
    0.25
    """
    return sigmoid(z) * sigmoid(-z)


def probability_to_odds(p: float | np.ndarray) -> float | np.ndarray:
    """Return the odds in favour of an event of probability `p`, elementwise.

    The odds say how many times the event happens for each time that it does not. 0 <= p <= 1 - 1e-6.

    >>> round(float(probability_to_odds(0.8)), 4)  # 8 for, 2 against
    4.0
    """
    return p / (1 - p)


def odds_to_probability(odds: float | np.ndarray) -> float | np.ndarray:
    """Return the probability of an event that has these odds in its favour, elementwise.

    Odds of 3 mean 3 cases with the event for each 1 without. What share of all the cases have it?
    0 <= odds <= 1e6.

    >>> round(float(odds_to_probability(3.0)), 4)
    0.75
    """
    return odds / (1 + odds)


def logit(p: float | np.ndarray) -> float | np.ndarray:
    """Return the log-odds of `p`, elementwise: the natural logarithm of its odds.

    It undoes the sigmoid. 1e-6 <= p <= 1 - 1e-6. Write it yourself, without SciPy's `logit`.

    >>> round(float(logit(0.8)), 4)
    1.3863
    """
    return np.log(probability_to_odds(p))


def predict_proba(X: np.ndarray, w: np.ndarray, b: float) -> np.ndarray:
    """Return the model's probability of class 1 for each row of `X`, as an array of shape (n,).

    A row's logit is the sum of its features times the weights `w`, plus the intercept `b`. Logits may be
    as large as ±1e4.

    >>> X = np.array([[1.0, 2.0], [0.0, -1.0]])
    >>> np.round(predict_proba(X, np.array([0.5, 0.25]), 0.4), 4)
    array([0.8022, 0.5374])
    """
    return sigmoid(X @ w + b)


def odds_ratio(w: float, delta: float) -> float:
    """Return the factor by which the odds change when a feature with coefficient `w` grows by `delta`.

    The other features are held fixed. `delta` may be negative or fractional; |w| and |w * delta| are at
    most 30.

    >>> round(float(odds_ratio(0.4, 1.0)), 3)  # the odds rise by 49%
    1.492
    """
    return np.exp(w * delta)


def probability_after_change(p: float, w: float, delta: float) -> float:
    """Return the probability after a feature with coefficient `w` grows by `delta`, the others held fixed.

    `p` is the probability before the change. A coefficient does not act on the probability directly, so
    first move to a scale on which it does. 1e-6 <= p <= 1 - 1e-6, and |w| and |w * delta| are at most 30.

    >>> round(float(probability_after_change(0.2, 0.4, 1.0)), 3)
    0.272
    """
    return odds_to_probability(probability_to_odds(p) * odds_ratio(w, delta))


def coefficients_in_original_units(
    w: np.ndarray, b: float, mean: np.ndarray, scale: np.ndarray
) -> tuple[np.ndarray, float]:
    """Translate a model that was fitted on standardised features back to the raw ones.

    `w` and `b` were fitted on (X - mean) / scale. Return the `(w, b)` that give the same logits on X
    itself, so that a weight reads "per euro" and not "per standard deviation". `mean` and `scale` have
    shape (d,), and every scale is positive.

    >>> w, b = coefficients_in_original_units(np.array([2.0]), 1.0, np.array([10.0]), np.array([4.0]))
    >>> float(w[0]), float(b)
    (0.5, -4.0)
    """
    raw = w / scale
    return raw, b - raw @ mean
