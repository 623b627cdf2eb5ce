r"""# The loss and its gradient

To fit a model we need one number that says how bad it is. The *log-loss*, or *binary cross-entropy*,
charges each row $-\ln$ of the probability that the model gave to what really happened:

$$\ell = -y \ln p - (1 - y) \ln(1 - p)$$

Only one term is ever active, since $y$ is 0 or 1. Giving the true class 0.9 costs 0.105, a coin flip
costs 0.693, and 0.001 costs 6.9: there is no limit to the price of being sure and wrong. With
$p = \sigma(z)$, the same loss can be written in the logit:

$$\ell = \ln(1 + e^z) - y z$$

On a computer the two differ. Beyond $z \approx 37$, $p$ rounds to exactly 1, and $\ln(1 - p)$ is lost for
good. The logit still holds the answer, provided that you never form a huge $e^z$ on the way.

We minimise the *mean* loss of the $n$ rows, plus a *penalty* that keeps the weights small:

$$J(w, b) = \frac{1}{n} \sum_i \ell_i + \frac{\lambda}{2} \lVert w \rVert^2$$

In code, $\lambda \ge 0$ is `lam`. The intercept is never penalised: it only sets how common class 1 is.

The gradient is simpler than the loss. In the chain rule the sigmoid's slope cancels, and what is left is
the *residual*:

$$\frac{\partial \ell}{\partial z} = p - y$$

A row's logit is $z = x \cdot w + b$, so one more use of the chain rule gives the slope in each weight and in
the intercept. A slip in a gradient raises no error, so learn to test one against finite differences.
"""

from collections.abc import Callable

import numpy as np


def bce_from_logits(z: np.ndarray, y: np.ndarray) -> float:
    """Return the mean log-loss of the logits `z` for the labels `y`: the mean of ln(1 + e^z) - y·z.

    Both have shape (n,). Logits may be as large as ±1e4, and a confident mistake must cost its full price,
    which is about |z|. So clip nothing and add no epsilon: find a form that cannot overflow.

    >>> round(float(bce_from_logits(np.array([1.4]), np.array([1]))), 4)
    0.2204
    >>> round(float(bce_from_logits(np.array([-1000.0, 0.0, 1000.0]), np.array([1, 1, 0]))), 4)
    666.8977
    """
    raise NotImplementedError


def clipped_log_loss(y: np.ndarray, p: np.ndarray, eps: float) -> float:
    """Return the mean log-loss of the probabilities `p`, after clipping them to [eps, 1 - eps].

    Some models give only probabilities, and these may be exactly 0 or 1. One such row, if wrong, would
    make the mean infinite. Clipping moves every probability outside the range to its nearer end, and
    leaves the others as they are. `y` and `p` have shape (n,), and 1e-7 <= eps <= 0.1.

    >>> round(float(clipped_log_loss(np.array([1, 0]), np.array([0.8, 1.0]), 0.01)), 4)  # 0.2231 and 4.6052
    2.4142
    """
    raise NotImplementedError


def lambda_from_c(C: float, n: int) -> float:
    """Return the `lam` that gives the same model as scikit-learn's `C` does on `n` rows.

    scikit-learn minimises C · (the sum of the n losses) + ‖w‖² / 2. Multiplying an objective by a positive
    constant does not move its minimum, so rescale this one until it has the form of J. C is positive, and
    may be `np.inf`, which means no penalty.

    >>> round(float(lambda_from_c(0.5, 200)), 4)
    0.01
    """
    raise NotImplementedError


def penalized_loss(X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, lam: float) -> float:
    """Return J: the model's mean log-loss on `X` and `y`, plus (lam / 2) · ‖w‖².

    ‖w‖² is the sum of the squared weights; the intercept `b` is not among them. Logits may be as large as
    ±1e4, and lam >= 0.

    >>> X, y = np.array([[1.0, 2.0]]), np.array([1])
    >>> round(float(penalized_loss(X, y, np.array([2.0, -0.5]), 0.4, 0.1)), 4)  # 0.2204 + 0.2125
    0.4329
    """
    raise NotImplementedError


def gradient(X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, lam: float) -> tuple[np.ndarray, float]:
    """Return `(grad_w, grad_b)`, the slopes of J = mean log-loss + (lam / 2) · ‖w‖² in `w` and in `b`.

    `grad_w` has shape (d,), and `grad_b` is a number. The slope of one row's loss in its logit is p - y.
    Work out how that logit moves with each weight and with the intercept, and what the penalty adds.
    Logits may be as large as ±1e4, and lam >= 0.

    >>> grad_w, grad_b = gradient(np.array([[2.0]]), np.array([1]), np.array([0.5]), -0.2, 0.1)  # p = 0.69
    >>> np.round(grad_w, 2), round(float(grad_b), 2)
    (array([-0.57]), -0.31)
    """
    raise NotImplementedError


def numerical_gradient(f: Callable[[np.ndarray], float], x: np.ndarray, h: float) -> np.ndarray:
    """Estimate the gradient of `f` at `x` by central differences, as an array of shape (d,).

    `f` takes an array of shape (d,) and returns a number. Entry i is (f(x + h·e_i) - f(x - h·e_i)) / (2h),
    where e_i is 1 at position i and 0 elsewhere. Looking both ways leaves an error of order h², against h
    for one way. Use the `h` that you are given, 1e-4 <= h <= 0.1, and match this formula to within 1e-6.

    >>> slopes = numerical_gradient(lambda x: x[0] ** 3 * x[1], np.array([1.0, 2.0]), 0.1)
    >>> np.round(slopes, 4)  # the exact gradient is (6, 1)
    array([6.02, 1.  ])
    """
    raise NotImplementedError
