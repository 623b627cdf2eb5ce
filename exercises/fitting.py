r"""# Fitting the model

No formula gives the $w$ and $b$ that minimise $J$, the mean log-loss plus $\frac{\lambda}{2} \lVert w \rVert^2$.
But $J$ is *convex*, a bowl with no false bottoms, so we can start anywhere and walk downhill. Write
$\theta = (b, w_1, \dots, w_d)$ for all the coefficients, and $g$ for the gradient of $J$ there.

*Gradient descent* repeats $\theta \leftarrow \theta - \eta g$ with a fixed step size $\eta$. A step is cheap, but
one size must suit the steepest direction, and so is far too small for the flattest. It can take thousands.

*Newton's method* also uses the curvature: the *Hessian* $H$, the matrix of second derivatives of $J$. It
jumps to the bottom of the quadratic bowl that has this slope and this curvature:

$$\theta \leftarrow \theta - H^{-1} g$$

A step costs more, since it solves a linear system, but ten or so usually do. Let $a = (1, x_1, \dots, x_d)$
be a row with a 1 in front, so that its logit is $a \cdot \theta$. The Hessian of that row's loss is

$$p (1 - p) \, a a^\top$$

Rows near $p = 0.5$ weigh most. A Newton step amounts to a least-squares fit with these weights, which
change at every step: hence its other name, *iteratively reweighted least squares*, or IRLS.

The bowl may have no bottom. If a boundary *separates* the classes, scaling up the coefficients always lowers
the loss, and they grow without end. Any $\lambda > 0$ cures that.
"""

from typing import Literal

import numpy as np


def fit_gradient_descent(
    X: np.ndarray, y: np.ndarray, lam: float, step: float, n_steps: int
) -> tuple[np.ndarray, float]:
    """Return `(w, b)` after exactly `n_steps` steps of gradient descent on J, starting from zeros.

    Each step takes the gradient at the current point, and moves `w` and `b` together, by `step` times that
    gradient, downhill. Do not stop early. n_steps >= 0, and `step` is small enough to be stable.

    >>> w, b = fit_gradient_descent(np.array([[2.0], [0.0]]), np.array([1, 0]), 0.1, 1.0, 2)
    >>> np.round(w, 4), round(float(b), 4)
    (array([0.7189]), -0.1155)
    """
    raise NotImplementedError


def hessian(X: np.ndarray, w: np.ndarray, b: float, lam: float) -> np.ndarray:
    """Return the Hessian of J, of shape (d + 1, d + 1), with the intercept in the first row and column.

    J is a mean over the rows plus a penalty, and so is its Hessian. The labels are not needed: they shift
    the slope, but not the curvature. Logits lie within ±15, and lam >= 0.

    >>> np.round(hessian(np.array([[2.0], [4.0]]), np.array([0.0]), 0.0, 0.1), 4)  # p = 0.5 in both rows
    array([[0.25, 0.75],
           [0.75, 2.6 ]])
    """
    raise NotImplementedError


def irls_step(X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, lam: float) -> tuple[np.ndarray, float]:
    """Return the new `(w, b)` after one full Newton step on J = mean log-loss + (lam / 2) · ‖w‖².

    Treat `b` and `w` as one vector θ. With g the gradient of J and H its Hessian, the new point is
    θ - H⁻¹g. Take the whole step, even where it overshoots. Logits lie within ±15, H is well conditioned,
    and lam >= 0.

    >>> w, b = irls_step(np.array([[2.0], [0.0]]), np.array([1, 0]), np.array([0.0]), 0.0, 0.1)
    >>> np.round(w, 4), round(float(b), 4)
    (array([1.4286]), -1.4286)
    """
    raise NotImplementedError


def fit_newton(X: np.ndarray, y: np.ndarray, lam: float) -> tuple[np.ndarray, float]:
    """Return the `(w, b)` that minimises J, each value to within 1e-5 absolute plus 1e-5 relative.

    Full Newton steps from zeros get there, in a few dozen at most. Stop when the coefficients no longer
    move: where the bowl is flat, a small gradient or a small change in J can still be far from the bottom.

    Both classes are present, and when lam = 0 they are not separable. Features may be unscaled, and a
    row's logit may reach ±1e3. Write the loop yourself, without SciPy's optimisers or root finders.

    >>> X, y = np.array([[0.0], [0.0], [1.0], [1.0], [1.0]]), np.array([0, 1, 0, 1, 1])
    >>> w, b = fit_newton(X, y, 0.0)
    >>> round(float(np.exp(b)), 4), round(float(np.exp(b + w[0])), 4)  # the odds at x = 0 and at x = 1
    (1.0, 2.0)
    """
    raise NotImplementedError


def separation_kind(x: np.ndarray, y: np.ndarray) -> Literal["complete", "quasi-complete", "overlap"]:
    """Say whether one feature `x`, of shape (n,), separates the classes. Either class may be the higher one.

    Return "complete" if there is a gap between the classes, "quasi-complete" if one class's maximum exactly
    equals the other's minimum, and "overlap" otherwise. Only with overlap does an unpenalised fit have a
    finite optimum. Both classes are present, and `x` is not constant.

    >>> separation_kind(np.array([3.0, 1.0, 2.0, 2.0]), np.array([1, 0, 0, 1]))
    'quasi-complete'
    """
    raise NotImplementedError
