"""The grader for `fit_newton`."""

import math
from functools import partial

import numpy as np
from scipy import special

from graders.fitting.common import (
    FIRST_WEIGHT_UNPENALIZED,
    INTERCEPT_PENALIZED,
    MISSING_INTERCEPT,
    PENALTY_MISSING,
    PENALTY_SCALE,
)
from graders.fitting.inputs import data_with_outliers, noisy_data, separable_data
from graders.fitting.wrong_answers import (
    by_pseudo_inverse,
    descent_by_decay,
    fit_with,
    holding_intercept,
    newton_with,
    on_standardised,
    reweighted_least_squares,
)
from graders.shared.maths import sigma, stack, unstack
from graders.shared.objective import MISSCALED, spellings
from graders.shared.objective_inputs import example
from logitlab.authoring import Exercise, Tolerance
from solutions import fitting

BANNED = ["sklearn"]

OPTIMISERS = [
    *("minimize", "fmin", "fmin_bfgs", "fmin_cg", "fmin_cobyla", "fmin_l_bfgs_b", "fmin_ncg", "fmin_powell"),
    *("fmin_slsqp", "fmin_tnc", "basinhopping", "differential_evolution", "dual_annealing", "shgo", "direct", "brute"),
    *("least_squares", "leastsq", "curve_fit", "root", "fsolve", "newton", "newton_krylov", "broyden1", "broyden2"),
]


def fit_without_a_cap(X, y, lam):
    """Stands for a loop that ends only on a step below 1e-12: rounding must not keep the steps above that."""
    point = fit_with(X, y, lam, steps=25)
    for _ in range(4):
        before, point = point, newton_with(X, y, *point, lam)
        if math.dist(stack(*before), stack(*point)) > 1e-12:
            return None
    return point


def scikit_fit(X, y, lam):
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(C=1 / (len(y) * lam) if lam else np.inf, solver="newton-cholesky", tol=1e-12).fit(X, y)
    return model.coef_[0], model.intercept_[0]


fit_newton = Exercise(
    fitting.fit_newton,
    points=3,
    parts={"w": 1, "b": 1},
    banned=[f"scipy.optimize.{name}" for name in OPTIMISERS],
    tolerance=Tolerance(relative=1e-5, absolute=1e-5),
    hints=[
        "You can call your own irls_step, again and again.",
        "Stop when a step is tiny, far below the tolerance. Allow plenty of steps: a weak penalty needs more.",
        "At a logit of 1e3, p(1 - p) is exactly 0. That is harmless, unless you divide by it.",
    ],
)
fit_newton.check(
    "no penalty",
    noisy_data(),
    cases=12,
    weight=2,
    examples=[
        example([[0.0], [0.0], [1.0], [1.0], [1.0]], [0, 1, 0, 1, 1], 0.0),
        example([[0.0], [1.0], [2.0], [3.0]], [0, 1, 0, 1], 0.0),
        example([[-2.0], [-1.0], [0.0], [0.5], [2.0], [3.0]], [0, 0, 1, 0, 1, 1], 0.0),
    ],
)
fit_newton.check(
    "with a penalty",
    noisy_data((0.05, 2)),
    cases=10,
    weight=3,
    examples=[example([[0.0], [1.0], [2.0], [3.0]], [0, 1, 0, 1], 0.5), example([[0.0], [1.0], [2.0]], [1, 0, 1], 0.5)],
)
fit_newton.check(
    "separable or unscaled data",
    separable_data()
    | noisy_data((0.2, 2), sizes=[(2, 2), (3, 3), (3, 5), (5, 2)], overlap=False)
    | noisy_data((1e-3, 1), scales=(1e-2, 1e3), centre=3.0)
    | noisy_data(sizes=[(30, 2), (140, 4)], scales=(1e-2, 1e3), centre=3.0),
    cases=16,
    weight=2,
    edge=True,
    examples=[
        example([[-1.0], [1.0]], [0, 1], 0.01),
        example([[-1.0], [1.0]], [0, 1], 2e-5),
        example([[-2.5], [-1.0], [1.0], [2.5]], [0, 0, 1, 1], 1e-5),
        example([[0.0], [0.008], [0.016], [0.024]], [0, 1, 0, 1], 0.0),
        example([[2000.0], [2100.0], [2200.0], [2300.0]], [0, 1, 0, 1], 0.0),
        example([[1.0, 1.0, 0.0], [2.0, 2.0, 0.0], [4.0, 4.0, 0.0]], [0, 1, 1], 0.1),
        example([[0.0], [1.0], [2.0]], [0, 1, 1], 1e4),
        example([[1.0, 2.0], [3.0, -1.0]], [0, 1], 0.5),
        example([[1.0, 2.0, 0.5], [3.0, -1.0, 0.0]], [1, 0], 0.5),
    ],
)
fit_newton.check(
    "extreme logits",
    data_with_outliers(),
    cases=5,
    weight=2,
    edge=True,
    examples=[
        *(example([[0.0], [1.0], [2.0], [3.0], [x]], [0, 1, 0, 1, int(x > 0)], 0.0) for x in (1000.0, -1000.0)),
        example([[-100.0], [-1.0], [1.0], [100.0]], [0, 0, 1, 1], 1e-4),
    ],
)
fit_newton.mistake(
    "not-converged",
    "The loop ends before the minimum. The steps needed depend on the data, and where J is flat, its gradient and "
    "its change are tiny long before the coefficients settle.",
    "Print the size of each full Newton step, and stop only when it is far below 1e-5. If you compare old with new, "
    "is the old one a copy?",
    *(partial(fit_with, steps=steps) for steps in range(1, 11)),
    *(partial(fit_with, until=until) for until in [("move", 0.1), ("slope", 1e-3), ("slope", 1e-6), ("gain", 1e-4)]),
    *(partial(fit_with, rate=rate, steps=steps) for rate, steps in [(0.1, 10), (0.1, 20), (0.5, 10), (0.01, 100)]),
    *(partial(fit_with, in_hessian={"divisor": lambda n, d: 1}, steps=steps) for steps in (20, 25, 50, 100)),
    *(partial(fit_with, until=(measure, 1e-8)) for measure in ("rise", "fall")),
    *(
        partial(descent_by_decay, step=step, n_steps=n)
        for step, n in [(0.1, 100), (0.01, 100), (0.01, 1000), (0.5, 2000)]
    ),
    symptom="close",
)
fit_newton.mistake(
    "penalty-missing",
    "This is the minimum of the log-loss alone, which on separable data does not exist. It is the gradient that "
    "decides where Newton stops, so a penalty in the Hessian only is not enough.",
    PENALTY_MISSING[2],
    lambda X, y, lam: fit_with(X, y, 0.0),
    lambda X, y, lam: fit_with(X, y, lam, in_gradient={"factor": 0.0}),
)
fit_newton.mistake(
    *INTERCEPT_PENALIZED,
    *(partial(fit_with, on_intercept=1.0, **switches) for switches in [{}, MISSCALED[1], {"spared": -1}]),
)
fit_newton.mistake(*PENALTY_SCALE, *spellings(fit_with, *MISSCALED))
fit_newton.mistake(*FIRST_WEIGHT_UNPENALIZED, partial(fit_with, spared=0))
fit_newton.mistake(
    *MISSING_INTERCEPT,
    partial(fit_with, solve=holding_intercept),
    lambda X, y, lam: (fit_with(X - X.mean(axis=0), y, lam, solve=holding_intercept)[0], 0.0),
    lambda X, y, lam: (fit_with(X, y, lam)[0], 0.0),
)
fit_newton.mistake(
    "features-rescaled",
    "This is the minimum for standardised features. J is defined on X as it is given, and rescaling a feature "
    "changes both its weight and how hard the penalty acts on it.",
    "Newton's method needs no scaling. Fit on X itself.",
    on_standardised,
    lambda X, y, lam: fit_with((X - X.mean(axis=0)) / X.std(axis=0), y, lam),
)
fit_newton.mistake(
    "overflow",
    "The arithmetic breaks down at a row with an extreme logit. There e^z is inf, and p(1 - p) is exactly 0, so "
    "dividing by either gives nan, which then spreads to every coefficient.",
    "Use a sigmoid that copes with ±1e3, and a form of the step that only ever multiplies by p(1 - p).",
    partial(fit_with, step=reweighted_least_squares),
    partial(fit_with, in_gradient={"residual": lambda z, y: np.exp(z) / (1 + np.exp(z)) - y}),
    partial(fit_with, in_hessian={"weights": lambda z: np.exp(-z) / (1 + np.exp(-z)) ** 2}, solve=by_pseudo_inverse),
    symptom="not-finite",
)
fit_newton.imprecise(
    *(lambda *args, digits=digits: unstack(stack(*fit_with(*args)).round(digits)) for digits in (2, 3, 4)),
    *(lambda X, y, lam, extra=extra: fit_with(X, y, lam + extra) for extra in (1e-8, 1e-6, 1e-4)),
    *(lambda X, y, lam, least=least: fit_with(X, y, max(lam, least)) for least in (1e-8, 1e-6)),
)
# A cap that only the last check catches has no name: there, a close result may have other causes.
fit_newton.unsound(
    partial(fit_with, steps=12),
    lambda X, y, lam: unstack(np.clip(stack(*fit_with(X, y, lam)), -100, 100)),
    partial(fit_with, in_gradient={"residual": lambda z, y: np.clip(sigma(z), 1e-7, 1 - 1e-7) - y}),
)
fit_newton.sound(
    scikit_fit,
    fit_without_a_cap,
    *(partial(fit_with, until=until) for until in [("move", 1e-4), ("slope", 1e-8), ("gain", 1e-12)]),
    partial(fit_with, steps=20, solve=by_pseudo_inverse),
    partial(fit_with, steps=50, solve=lambda H, g: np.linalg.solve(H + 1e-8 * np.eye(len(g)), g)),
    partial(fit_with, in_gradient={"residual": lambda z, y: special.expit(np.clip(z, -30, 30)) - y}),
)
for limit in (99, 101):
    fit_newton.equivalent(f"range(100) -> range({limit})", "Newton converges long before either limit.")
for limit in ("rtol", "atol"):
    fit_newton.equivalent(f"{limit}=1e-09 -> {limit}=-0.999999999", "Further steps stay at the minimum.")
