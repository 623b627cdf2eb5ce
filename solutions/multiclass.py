r"""# More than two classes

With $K$ classes, the model gives each case one logit for each class. `Z` holds them: $n$ rows, one for each
case, and $K \ge 2$ columns. The labels `y` are integers from 0 to $K - 1$, and a batch need not contain them all.

The *softmax* turns a row of logits into probabilities that sum to 1:

$$p_k = \frac{e^{z_k}}{\sum_j e^{z_j}}$$

Only the differences within a row matter: add one number to the whole row, and it cancels. With two classes,
$p_1 = \sigma(z_1 - z_0)$. That freedom is also the cure for overflow. $e^z$ is `inf` beyond $z \approx 709$ and
exactly 0 below $z \approx -745$, but you may move each row to wherever its exponentials are safe.

The loss is the *cross-entropy*, the mean over the cases of $-\ln p_y$, where $y$ is the true class. When $p_y$
is too small for a float, its logarithm is still an ordinary number. So take the logarithm on paper first:

$$-\ln p_y = \ln \sum_j e^{z_j} - z_y$$

Differentiate that in each $z_k$, and you get "prediction minus truth", as with two classes.

*One-vs-rest* is another route to $K$ classes. It fits $K$ separate binary models, each for one class against
all the others. Nothing makes their probabilities sum to 1, so they are rescaled afterwards.

A model can choose the right class and still be too sure of it. *Temperature scaling* divides every logit by one
number $T > 0$, chosen on held-out data. $T > 1$ softens the probabilities, and $T < 1$ sharpens them.
"""

import numpy as np
from scipy.optimize import minimize_scalar

from .odds import sigmoid


def softmax(Z: np.ndarray) -> np.ndarray:
    """Turn each row of the logits `Z`, of shape (n, K), into K probabilities that sum to 1.

    Each probability is proportional to e^logit, and no row affects another. Logits may be as large as ±1e4,
    and one row may lie far from the next. Write it yourself, without SciPy's `softmax` or `log_softmax`.

    >>> np.round(softmax(np.array([[0.0, 1.0, 2.0], [1000.0, 1000.0, -1000.0]])), 4)
    array([[0.09  , 0.2447, 0.6652],
           [0.5   , 0.5   , 0.    ]])
    """
    weights = np.exp(Z - Z.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def cross_entropy_from_logits(Z: np.ndarray, y: np.ndarray) -> float:
    """Return the mean over the rows of -ln softmax(Z)[i, y[i]].

    A row costs little when its true class has by far the largest logit. When another class leads by a wide
    gap, it costs about that gap. Logits may be as large as ±1e4, and the loss must still be exact: no clip
    and no epsilon.

    >>> Z = np.array([[0.0, 1.0, 2.0], [0.0, 1000.0, 0.0]])
    >>> round(float(cross_entropy_from_logits(Z, np.array([2, 0]))), 4)  # the rows cost 0.4076 and 1000
    500.2038
    """
    true_logits = Z[np.arange(len(y)), y]
    return np.mean(np.logaddexp.reduce(Z, axis=1) - true_logits)


def cross_entropy_gradient(Z: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the gradient of `cross_entropy_from_logits(Z, y)` with respect to `Z`, with shape (n, K).

    Entry (i, k) says how fast the mean loss changes with Z[i, k]. Raising the true class's logit lowers the
    loss, raising another raises it, and each row sums to 0. Some classes may not occur in `y`. Logits may be
    as large as ±1e4.

    >>> np.round(cross_entropy_gradient(np.array([[0.0, 1.0, 2.0], [0.0, 0.0, 0.0]]), np.array([1, 0])), 4)
    array([[ 0.045 , -0.3776,  0.3326],
           [-0.3333,  0.1667,  0.1667]])
    """
    n, K = Z.shape
    return (softmax(Z) - np.eye(K)[y]) / n


def one_vs_rest_proba(Z: np.ndarray) -> np.ndarray:
    """Combine K binary models into class probabilities, with shape (n, K).

    Column k of `Z` holds the logits of the model for "class k or not". Turn each logit into that model's own
    probability, then scale each row so that it sums to 1. Logits lie within ±15.

    >>> np.round(one_vs_rest_proba(np.array([[0.0, 1.0, 2.0]])), 4)  # from 0.5, 0.7311 and 0.8808
    array([[0.2368, 0.3462, 0.4171]])
    """
    scores = sigmoid(Z)
    return scores / scores.sum(axis=1, keepdims=True)


def fit_temperature(Z: np.ndarray, y: np.ndarray) -> float:
    """Return the temperature T that minimises the cross-entropy of Z / T, to within 1% of T.

    The best T lies in [0.2, 5], and the loss rises steadily on either side of it. Any search will do,
    including SciPy's optimisers. Logits may be as large as ±1e3, and one row may lie far from the next,
    but those of a row differ by at most 60.

    This model is 98% sure of class 1 every time, but right only 3 times in 4, so it needs softening:

    >>> Z = np.array([[0.0, 4.0], [0.0, 4.0], [0.0, 4.0], [0.0, 4.0]])
    >>> round(float(fit_temperature(Z, np.array([1, 1, 1, 0]))), 1)
    3.6
    """
    best = minimize_scalar(lambda log_T: cross_entropy_from_logits(Z / np.exp(log_T), y), bounds=np.log([0.2, 5]))
    return np.exp(best.x)
