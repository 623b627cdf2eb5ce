"""Graders for the unit on the loss and its gradient."""

import math
from functools import partial

import numpy as np
from hypothesis import strategies as st
from scipy import special

from graders.inputs import LARGE_SIZES, log_uniform, numbers, sigma
from graders.loss_answers import (
    CLIPPED_LOSSES,
    UNSTABLE_LOSSES,
    as_probabilities,
    bce_with,
    both_classes,
    differences_in_place,
    differences_with,
    each_guard,
    each_loss,
    each_residual,
    gradient_by_margins,
    gradient_by_rows,
    log_loss_with,
    loss_by_rows,
    scikit_log_loss,
    through_probabilities,
    unsimplified,
    weighted,
    with_penalty,
)
from graders.loss_inputs import (
    OF_MANY,
    OF_ONE,
    case,
    differences,
    formula,
    labelled_logits,
    labelled_probabilities,
    problems,
)
from graders.objective import (
    MISSCALED,
    WRONG_DIVISORS,
    gradient_with,
    loss_with,
    row_losses,
    softplus,
    spellings,
    stack,
    unstack,
)
from graders.objective_pitfalls import (
    CLASSES_SWAPPED,
    CLIPPED,
    MISSING_NEGATIVE_TERM,
    NEGATED_LOSS,
    SUM_NOT_MEAN,
    UNSTABLE,
    WRONG_DIVISOR,
    WRONG_LOG_BASE,
)
from graders.precision import float32_slips, in_float32
from logitlab.authoring import Exercise, Tolerance
from solutions import loss

BANNED = ["sklearn"]


# Here 1 - p has lost most of its digits. A row at 40 beside them keeps a wholly naive loss infinite, and so named.
FADING = (29.5, 34.5)


def naive_within(limit):
    return lambda z, y: np.where(abs(z) > limit, row_losses(z, y), through_probabilities(z, y))


bce_from_logits = Exercise(
    loss.bce_from_logits,
    points=3,
    tags=["core"],
    hints=[
        "First get the formula right for small logits. Then try z = 1000 and z = -1000, with each label.",
        "Do not go through probabilities: once p has rounded to 1, nothing can recover ln(1 - p).",
        "ln(1 + e^z) is ln(e^0 + e^z). Factor out the larger of the two terms, or look for a NumPy function that does.",
    ],
)
bce_from_logits.check(
    "ordinary logits",
    labelled_logits((0.2, 6)),
    cases=22,
    weight=3,
    examples=[
        *(case([z], [y]) for z in (2.0, -2.0, 0.0, 0.25) for y in (1, 0)),
        case([0.5, 0.75], [1, 0]),
        case([0.9, 0.2, 0.4], [1, 1, 0]),
        case([1.0, 1.0, -2.0], [0, 0, 1]),
        case([-4.01, -4.01, -4.01, -6.0], [0, 0, 0, 0]),
    ],
)
bce_from_logits.check(
    "many rows",
    labelled_logits((0.2, 6), [130, 300]),
    cases=2,
    edge=True,
    examples=[case([2.0] * 1100, [0] * 900 + [1] * 200)],
)
bce_from_logits.check(
    "extreme logits",
    labelled_logits((7, 1e4)),
    cases=10,
    weight=2,
    edge=True,
    examples=[
        *(case([z], [y]) for z in (1000.0, -1000.0, 1e4, -1e4, 40.0, -40.0, 17.0, -17.0, 11.0) for y in (0, 1)),
        case([-1000.0, 0.0, 1000.0], [1, 1, 0]),
        case([710.0, 1e-6], [0, 1]),
        *(case([z, 40.0], [0, 0]) for z in FADING),
    ],
)
bce_from_logits.mistake(
    *SUM_NOT_MEAN,
    partial(bce_with, reduce=np.sum),
    lambda z, y: softplus(z).mean() - y @ z,
    lambda z, y: softplus(z).sum() - y @ z / len(y),
    lambda z, y: np.mean(weighted(len(y), 1)(z, y)),
    lambda z, y: np.mean(weighted(1, len(y))(z, y)),
)
bce_from_logits.mistake(
    *NEGATED_LOSS,
    *each_loss(bce_with, [weighted(-1, -1), weighted(1, -1), weighted(-1, 1)]),
    lambda z, y: np.mean(softplus(z) + y * z),
    lambda z, y: np.mean(softplus(-z) - y * z),
    lambda z, y: np.mean(-softplus(z) - y * z),
    lambda z, y: np.mean(softplus(-z) - (1 - y) * z),
    lambda z, y: np.mean(np.maximum(z, 0) - y * z - softplus(-np.abs(z))),
    lambda z, y: np.mean(np.maximum(z, 0) - y * z + softplus(np.abs(z))),
)
bce_from_logits.mistake(
    *WRONG_DIVISOR,
    *(lambda z, y, divisor=divisor: row_losses(z, y).sum() / divisor(len(y), 1) for divisor in WRONG_DIVISORS[1:3]),
)
bce_from_logits.mistake(*CLASSES_SWAPPED, partial(bce_with, losses=lambda z, y: row_losses(z, 1 - y)))
bce_from_logits.mistake(
    *WRONG_LOG_BASE,
    *spellings(bce_with, {"base": 2}, {"base": 10}),
    *(lambda z, y, base=base: np.mean(softplus(z) / math.log(base) - y * z) for base in (2, 10)),
    *(
        lambda z, y, base=base: np.mean(np.maximum(z, 0) - y * z + softplus(-np.abs(z)) / math.log(base))
        for base in (2, 10)
    ),
    lambda z, y: np.mean(np.logaddexp2(0, z) - y * z),
    lambda z, y: np.mean(np.logaddexp2(0, (1 - 2 * y) * z)),
)
bce_from_logits.mistake(
    "logit-as-probability",
    "Logits and probabilities are mixed up. ln(p) and ln(1 - p) need a probability, while ln(1 + e^z) - y·z needs "
    "the logit itself.",
    "The argument z can be any number, and a z of 0 must cost 0.693. Which of the two formulas is made for it?",
    partial(bce_with, losses=as_probabilities),
    partial(bce_with, losses=lambda z, y: row_losses(sigma(z), y)),
    lambda z, y: np.mean(softplus(z) - y * sigma(z)),
)
bce_from_logits.mistake(
    *MISSING_NEGATIVE_TERM,
    *each_loss(bce_with, [weighted(1, 0), weighted(0, 1)]),
    lambda z, y: np.mean(softplus(-z[y == 1])),
)
bce_from_logits.mistake(
    "labels-not-signs",
    "ln(1 + e^(-y·z)) is the loss for labels -1 and +1. Here they are 0 and 1, so every row of class 0 costs "
    "0.693, whatever its logit.",
    "Convert the labels first, or use the formula in the docstring.",
    partial(bce_with, losses=lambda z, y: softplus(-y * z)),
)
bce_from_logits.mistake(
    "labels-ignored",
    "The result does not depend on y: every row is scored as if it were of the same class.",
    "The same logit must cost little with one label and much with the other. Where does y come in?",
    *each_loss(bce_with, [lambda z, y: softplus(z), lambda z, y: softplus(-z)]),
)
bce_from_logits.mistake(
    *UNSTABLE,
    *(lambda z, y, losses=losses: losses(z, y).mean() for losses in UNSTABLE_LOSSES),
    lambda z, y: -np.log(np.prod(sigma((2 * y - 1) * z))) / len(y),
    symptom="not-finite",
)
bce_from_logits.mistake(*CLIPPED, *each_loss(bce_with, CLIPPED_LOSSES), symptom="too-small")
bce_from_logits.unsound(
    *float32_slips(loss.bce_from_logits),
    *each_loss(bce_with, map(naive_within, (30, 35))),
    lambda z, y: np.mean(np.where(z > 16, z, softplus(z)) - y * z),
    lambda z, y: np.mean(np.where(z < -16, 0, softplus(z)) - y * z),
    lambda z, y: np.mean(np.maximum(z, 0) - y * z),
    lambda z, y: np.mean(np.unique(row_losses(z, y))),
    lambda z, y: np.mean([row_losses(z, y)[y == k].mean() for k in np.unique(y)]),
    lambda z, y: np.mean(row_losses(z, y)) if 0 < y.sum() < len(y) else 0.0,
    lambda z, y: np.mean(row_losses(z, y)[:1000]),
)
bce_from_logits.sound(
    lambda z, y: -np.mean(special.log_expit((2 * y - 1) * z)),
    lambda z, y: (
        math.fsum(max(a, 0) - a * b + math.log(1 + math.exp(-abs(a))) for a, b in zip(z, y, strict=True)) / len(y)
    ),
    lambda z, y: np.mean(np.where(z > 30, z, np.log1p(np.exp(z))) - y * z),
)


clipped_log_loss = Exercise(
    loss.clipped_log_loss,
    points=2,
    hints=[
        "There are three steps: clip, charge each row, average.",
        "Both ends are dangerous: p = 0 when y = 1, and p = 1 when y = 0.",
        "NumPy's clip returns a new array. Use that array in both logarithms.",
    ],
)
clipped_log_loss.check(
    "probabilities that need no clipping",
    labelled_probabilities("inside"),
    cases=16,
    examples=[
        case([1], [0.8], 0.1),
        case([0], [0.8], 0.1),
        case([1, 0], [0.8, 0.4], 0.01),
        case([1, 1, 0], [0.5, 0.5, 0.25], 0.01),
    ],
)
clipped_log_loss.check(
    "probabilities near 0 and 1",
    labelled_probabilities("beyond"),
    cases=14,
    examples=[case([y], [p], 0.1) for p in (0.01, 0.99) for y in (1, 0)],
)
clipped_log_loss.check(
    "probabilities of exactly 0 and 1",
    labelled_probabilities("certain"),
    cases=14,
    edge=True,
    examples=[
        *(case([y], [1.0 - y], eps) for y in (1, 0) for eps in (0.1, 1e-7)),
        case([0, 1], [0.0, 1.0], 1e-7),
        case([1, 1, 0, 0], [0.0, 2e-7, 1 - 2e-7, 1 - 1e-12], 1e-7),
        case([1, 0, 1] * 400, [0.0, 0.25, 0.5] * 400, 0.001),
    ],
)
clipped_log_loss.mistake(
    *SUM_NOT_MEAN,
    partial(log_loss_with, reduce=np.sum),
    lambda y, p, eps: log_loss_with(y, p, eps, factors=(len(y), 1)),
    lambda y, p, eps: log_loss_with(y, p, eps, factors=(1, len(y))),
)
clipped_log_loss.mistake(*NEGATED_LOSS, *(partial(log_loss_with, factors=f) for f in [(-1, -1), (1, -1), (-1, 1)]))
clipped_log_loss.mistake(
    *MISSING_NEGATIVE_TERM,
    *spellings(log_loss_with, {"factors": (1, 0)}, {"factors": (0, 1)}),
    lambda y, p, eps: log_loss_with(y[y == 1], p[y == 1], eps),
)
clipped_log_loss.mistake(
    *WRONG_LOG_BASE,
    *spellings(log_loss_with, {"log": np.log2}, {"log": np.log10}),
    *(partial(log_loss_with, factors=f) for scale in 1 / np.log([2, 10]) for f in [(scale, 1), (1, scale)]),
)
clipped_log_loss.mistake(*CLASSES_SWAPPED, lambda y, p, eps: log_loss_with(1 - y, p, eps))
clipped_log_loss.mistake(
    "epsilon-added",
    "eps is added to the probabilities. That shifts every row, even the harmless ones, and can make a loss negative. "
    "Clipping moves only those outside [eps, 1 - eps].",
    "A p of 0.5 must cost 0.693 whatever eps is. Limit p from below and from above, and add nothing.",
    *each_guard(
        lambda p, eps: (p + eps, 1 - p + eps),
        lambda p, eps: both_classes(p + eps),
        lambda p, eps: np.add(both_classes(np.clip(p, eps, 1 - eps)), eps),
        lambda p, eps: (p + eps, 1 - p),
        lambda p, eps: (p, 1 - p + eps),
        lambda p, eps: both_classes((p + eps) / (1 + 2 * eps)),
        lambda p, eps: both_classes(eps + (1 - 2 * eps) * p),
    ),
)
clipped_log_loss.mistake(
    "one-sided-clip",
    "Only one end is clipped. The task limits p from both sides, and the clipped value goes into both logarithms.",
    "Try p = 0 and p = 1, each with both labels. Which of the four does not end up at eps or 1 - eps?",
    *each_guard(
        lambda p, eps: both_classes(np.maximum(p, eps)),
        lambda p, eps: both_classes(np.minimum(p, 1 - eps)),
        lambda p, eps: (np.maximum(p, eps), np.maximum(1 - p, eps)),
        lambda p, eps: (np.maximum(p, eps), 1 - p),
        lambda p, eps: (p, np.maximum(1 - p, eps)),
        lambda p, eps: (np.clip(p, eps, 1 - eps), 1 - p),
        lambda p, eps: (p, np.clip(1 - p, eps, 1 - eps)),
    ),
)
clipped_log_loss.mistake(
    "unstable-bce",
    "An unclipped probability reaches a logarithm. At exactly 0 or 1 that gives -inf, and even 0 * inf is nan.",
    "Clip before you take logarithms. Clipping returns a new array: is that the one that you go on with?",
    *each_guard(lambda p, eps: both_classes(p)),
    symptom="not-finite",
)
clipped_log_loss.mistake(
    "eps-ignored",
    "The clip is at a constant of your own, not at eps. That limit sets the price of a confident mistake, so it "
    "changes the result.",
    "Use the argument eps for both ends.",
    *each_guard(*(lambda p, _, own=own: both_classes(np.clip(p, own, 1 - own)) for own in np.logspace(-16, -5, 12))),
)
clipped_log_loss.mistake(
    "partial-clip",
    "Only probabilities of exactly 0 and 1 are moved. A near miss then costs more than a total one.",
    "What should happen to a p between 0 and eps?",
    *each_guard(lambda p, eps: both_classes(np.where(p == 0, eps, np.where(p == 1, 1 - eps, p)))),
)
clipped_log_loss.unsound(
    *float32_slips(loss.clipped_log_loss),
    lambda y, p, eps: log_loss_with(y, p, max(eps, 1e-6)),
    lambda y, p, eps: log_loss_with(y, p, min(eps, 0.05)),
    lambda y, p, eps: 0.0 if np.array_equal(y, p) else log_loss_with(y, p, eps),
    lambda y, p, eps: -np.log(np.prod(np.clip(np.where(y, p, 1 - p), eps, 1 - eps))) / len(y),
)
clipped_log_loss.sound(
    scikit_log_loss,
    lambda y, p, eps: (
        -sum(math.log(min(max(b if a else 1 - b, eps), 1 - eps)) for a, b in zip(y, p, strict=True)) / len(y)
    ),
    lambda y, p, eps: bce_with(special.logit(np.clip(p, eps, 1 - eps)), y),
)


def settings_of_c(low, high):
    return st.tuples(numbers(lambda rng, _: log_uniform(rng, low, high)), st.integers(2, 2000))


lambda_from_c = Exercise(
    loss.lambda_from_c,
    hints=[
        "Write the two objectives one above the other. What multiplies the sum of the losses in each?",
        "Divide scikit-learn's objective by whatever turns its first term into a mean. What multiplies ‖w‖² / 2 now?",
    ],
)
lambda_from_c.check(
    "ordinary values",
    settings_of_c(0.002, 5),
    cases=32,
    weight=2,
    examples=[(2.0, 5), (1.0, 100), (0.1, 1), (0.017, 115)],
)
lambda_from_c.check(
    "tiny, huge and infinite C",
    settings_of_c(1e-9, 1e-3) | settings_of_c(10, 1e5),
    cases=12,
    edge=True,
    examples=[(math.inf, 10), (math.inf, 1), (1e8, 1), (1e-15, 3), (1e-4, 3_000_000_000)],
)
lambda_from_c.mistake(
    "c-as-strength",
    "Your penalty grows with C. But C multiplies the data's loss, so a larger C means a weaker penalty.",
    "C = inf means no penalty at all. Where must C stand for that? Mind that `1 / n * C` multiplies by C.",
    lambda C, n: C / n,
    lambda C, n: C,
    lambda C, n: C * n,
    lambda C, n: C / (2 * n),
)
lambda_from_c.mistake(
    "lambda-ignores-n",
    "The number of rows is missing, or on the wrong side. scikit-learn sums the losses where J averages them, so "
    "the same C penalises less on more rows.",
    "What must you divide C · (the sum of the losses) by, to be left with their mean?",
    lambda C, n: 1 / C,
    lambda C, n: n / C,
    lambda C, n: 0.5 / C,
    lambda C, n: C,
)
lambda_from_c.mistake(
    "penalty-scale",
    "The result is off by a factor of 2. Both objectives already have the ½ in front of ‖w‖², so it cancels.",
    "Set lam / 2 equal to the whole factor on ‖w‖² in the rescaled objective.",
    lambda C, n: 0.5 / (n * C),
    lambda C, n: 2 / (n * C),
)
lambda_from_c.unsound(
    in_float32(loss.lambda_from_c),
    lambda C, n: 0.0 if C > 1e7 else 1 / (n * C),
    lambda C, n: 1 / (n * C + 1e-15),
    lambda C, n: 1 / (n * min(C, 1e6)),
    lambda C, n: C / (n * C * C),
)
lambda_from_c.sound(lambda C, n: 0 if math.isinf(C) else 1 / C / n, lambda C, n: np.exp(-np.log(C) - np.log(n)))


def check_on_models(exercise):
    """Add the checks of a function of `(X, y, w, b, lam)`. Without a penalty, only slips in the data term show."""
    one, two = ([[2.0]], [0], [1.0], -0.5), ([[1.0], [3.0]], [1, 0], [1.0], -0.5)
    exercise.check(
        "no penalty",
        problems(),
        cases=14,
        weight=2,
        examples=[
            case(*one, 0.0),
            case(*two, 0.0),
            case([[2.0]], [1], [0.25], 0.25, 0.0),
            case([[1.0, 2.0]], [1], [1.0, -1.0], 0.0, 0.0),
            case([[1.0, 0.0], [1.0, 0.0], [0.0, 2.0]], [1, 1, 0], [0.0, 0.0], 0.0, 0.0),
            case([[1.0], [3.0], [2.0]], [1, 0, 0], [0.125], 0.25, 0.0),
            case([[1.0, 2.0], [0.0, 3.0]], [1, 0], [0.5, -0.25], 0.25, 0.0),
        ],
    )
    exercise.check(
        "with a penalty",
        problems((0.05, 3), reach=(2, 6)),
        cases=14,
        weight=3,
        examples=[
            case([[1.0]], [0], [3.0], -2.0, 0.1),
            case([[1.0], [0.0], [2.0]], [1, 0, 0], [-2.0], 1.0, 0.1),
            case([[1.0, 2.0]], [1], [3.0, -2.0], 0.5, 2.0),
            case([[1.0, 2.0]], [1], [0.0, 0.0], 0.5, 1.0),
        ],
    )
    exercise.check(
        "large data, and tiny and huge scales",
        problems((1e-4, 1e-2), sizes=LARGE_SIZES[:2] + LARGE_SIZES[3:], scales=(1e-2, 1e4))
        | problems((1e-3, 1e3), scales=(1e-4, 1e6)),
        cases=5,
        edge=True,
        examples=[
            case([[1e-3]], [0], [2000.0], 0.5, 1e-9),
            case([[1e6]], [0], [1e-6], 0.5, 1e6),
            case([[100.1]], [0], [1.1], -109.7, 0.0),
            case([[1.0], [-2.0], [0.5]] * 401, [1] * 1000 + [0] * 203, [0.25], 2.0, 0.5),
        ],
    )
    exercise.check(
        "extreme logits",
        problems((1e-6, 1e-4), reach=(10, 1e4)) | problems(reach=(10, 1e4)),
        cases=8,
        weight=3,
        edge=True,
        examples=[
            *(case([[x]], [y], [10.0], 0.0, 0.0) for x in (100.0, -100.0, 4.0, -4.0, 1.7, -1.7) for y in (0, 1)),
            case([[300.0]], [1], [1.0], 0.0, 0.0),
            *(case([[z], [40.0]], [0, 0], [1.0], 0.0, 0.0) for z in FADING),
            case([[1.0], [-1.0]], [0, 1], [1e4], 0.0, 0.0),
            case([[1.0]], [1], [1.0], -1000.0, 0.5),
        ],
    )


def add_penalty_mistakes(exercise, model, *, intercept=()):
    """Add the slips in the penalty that J and its gradient share, with more spellings for the `intercept`."""
    exercise.mistake(
        "penalty-missing",
        "The result is that of the log-loss alone: the penalty never reaches it.",
        "Change lam, and see whether your result moves. Is the penalty's term computed, added and returned?",
        partial(model, factor=0.0),
    )
    exercise.mistake(
        "intercept-penalized",
        "The intercept is penalised along with the weights. That pulls the predictions towards 0.5, however rare "
        "class 1 is.",
        "J's penalty holds w alone. If you stack b and w in one vector, leave b's entry out of it.",
        partial(model, on_intercept=1.0),
        *(partial(model, on_intercept=1.0, **switches) for switches in MISSCALED[:2]),
        *intercept,
    )
    exercise.mistake(
        "penalty-scale",
        "The penalty has the wrong size. In J it is (lam / 2) · ‖w‖², added after the losses are averaged, so n "
        "plays no part in it.",
        "Compare your penalty term with what it should be. Is the ratio 2, n or lam? The ½ is there to cancel the "
        "2 that comes from differentiating a square.",
        *spellings(model, *MISSCALED),
        lambda X, y, w, b, lam: model(X, y, w, b, lam / len(w)),
        lambda X, y, w, b, lam: model(X, y, w, b, 2 * lam / len(w)),
    )
    exercise.mistake(
        "first-weight-unpenalized",
        "One weight is left out of the penalty. Skipping an entry is right where the intercept is stored in the "
        "same vector; here b is separate, and every entry of w is a weight.",
        "Look for a slice like `[1:]`, or a loop that starts at 1.",
        *spellings(model, {"spared": 0}, {"spared": -1}),
    )


penalized_loss = Exercise(
    loss.penalized_loss,
    points=2,
    hints=[
        "J has two terms. Get the first right with lam = 0, then add the second.",
        "You can call your own bce_from_logits. What are the logits?",
        "The penalty uses w and lam alone: not b, and not n.",
    ],
)
check_on_models(penalized_loss)
add_penalty_mistakes(
    penalized_loss,
    loss_with,
    intercept=[
        with_penalty(lambda w, b, lam: lam / 2 * (w @ w) + lam * b**2),
        with_penalty(lambda w, b, lam: lam / 2 * np.sum(w**2 + b**2)),
    ],
)
penalized_loss.mistake(
    "norm-not-squared",
    "The penalty is not built on ‖w‖², the sum of the squared weights. The plain length, the sum of absolute "
    "values and the square of the sum each give a different model.",
    "For w = (3, -4), ‖w‖² is 25. What does your expression give?",
    *(
        with_penalty(lambda w, b, lam, size=size, factor=factor: factor * lam * size(w))
        for size in (np.linalg.norm, lambda w: np.abs(w).sum(), np.sum, lambda w: w.sum() ** 2)
        for factor in (0.5, 1.0)
    ),
)
penalized_loss.mistake(
    *SUM_NOT_MEAN,
    partial(loss_with, reduce=np.sum),
    partial(loss_with, reduce=np.sum, n_power=1),
    partial(loss_with, losses=lambda z, y: softplus(z) - len(y) * y * z),
    partial(loss_with, losses=lambda z, y: len(y) * softplus(z) - y * z),
)
penalized_loss.mistake(
    "missing-intercept",
    "The intercept does not reach the logits. It is left out of the penalty, but it is still part of the model.",
    "What is the logit of a row of zeros?",
    partial(loss_with, offset=0.0),
    lambda X, y, w, b, lam: loss_with(X, y, w, b, lam) + b * y.mean(),
    lambda X, y, w, b, lam: loss_with(X, y, w, 0.0, lam) - b * y.mean(),
)
penalized_loss.mistake(
    "sign-flipped",
    "A sign is wrong. J adds two costs, the log-loss and the penalty, and neither is ever negative.",
    "Print the two terms apart. Is each positive, and are they added?",
    *each_loss(loss_with, [weighted(-1, -1), weighted(1, -1), lambda z, y: softplus(z) + y * z]),
    partial(loss_with, factor=-1.0),
)
penalized_loss.mistake(*CLASSES_SWAPPED, partial(loss_with, losses=lambda z, y: row_losses(z, 1 - y)))
penalized_loss.mistake(*MISSING_NEGATIVE_TERM, partial(loss_with, losses=weighted(1, 0)))
penalized_loss.mistake(
    "logit-as-probability",
    "Logits and probabilities are mixed up: one is passed to a formula that expects the other.",
    "X @ w + b gives logits. Which of the two does your loss take?",
    *each_loss(loss_with, [lambda z, y: row_losses(sigma(z), y), as_probabilities]),
)
penalized_loss.mistake(*UNSTABLE, *each_loss(loss_with, UNSTABLE_LOSSES), symptom="not-finite")
penalized_loss.mistake(*CLIPPED, *each_loss(loss_with, CLIPPED_LOSSES), symptom="too-small")
penalized_loss.unsound(
    *float32_slips(loss.penalized_loss),
    *each_loss(loss_with, map(naive_within, (30, 35))),
    partial(loss_with, losses=lambda z, y: np.where(z > 16, z, softplus(z)) - y * z),
    lambda X, y, w, b, lam: loss_with(X, y, w, b, lam, reduce=lambda losses: losses.sum() / max(X.shape)),
    lambda X, y, w, b, lam: loss_with(X.T if len(X) == len(w) else X, y, w, b, lam),
    lambda X, y, w, b, lam: loss_with(X, y, w, b, lam if lam > 1e-8 else 0.0),
    lambda X, y, w, b, lam: loss_with(X, y, w, b, lam or 1e-8),
    lambda X, y, w, b, lam: loss_with(X[:1000], y[:1000], w, b, lam),
)
penalized_loss.sound(
    loss_by_rows,
    lambda X, y, w, b, lam: lam * np.sum(w**2) / 2 - special.log_expit((2 * y - 1) * (X @ w + b)).mean(),
)


gradient = Exercise(
    loss.gradient,
    points=3,
    tags=["core"],
    parts={"grad_w": 2, "grad_b": 1},
    hints=[
        "Start with one row and no penalty. The slope in the logit is p - y; how fast does the logit move with w[j]?",
        "The intercept is the weight of a feature that is always 1. J averages over the rows, so its slopes do too.",
        "Differentiate (lam / 2) · w[j]² last. It adds to the slope in w[j], and nothing to the slope in b.",
    ],
)
check_on_models(gradient)
add_penalty_mistakes(
    gradient,
    gradient_with,
    intercept=spellings(gradient_with, {"on_intercept": 2.0}),
)
gradient.mistake(
    "sign-flipped",
    "A term has the wrong sign. The gradient points uphill, to where J grows; it is the update that subtracts it.",
    "With y = 0, a higher logit raises the loss, so the residual is positive. A positive weight raises the penalty "
    "as it grows. Check both signs.",
    *spellings(gradient_with, {"signs": (-1, -1)}, {"signs": (-1, 1)}, {"signs": (1, -1)}, {"factor": -1.0}),
    partial(gradient_with, signs=(-1, -1), factor=-1.0),
    *each_residual(lambda z, y: sigma(z) + y),
)
gradient.mistake(
    "sum-not-mean",
    "The rows' slopes are added up, in one part at least. J is a mean, so its gradient is a mean too; otherwise "
    "the data outweigh the penalty n times over.",
    "Repeat every row twice: neither grad_w nor grad_b may change. Are both divided by n?",
    *(partial(gradient_with, summed=summed) for summed in [(True, True), (True, False), (False, True)]),
    partial(gradient_with, summed=(True, True), n_power=1),
)
gradient.mistake(*WRONG_DIVISOR, *(partial(gradient_with, divisor=d) for d in [*WRONG_DIVISORS, lambda n, d: n / 2]))
gradient.mistake(
    "extra-sigmoid-derivative",
    "There is an extra factor p(1 - p), as in the gradient of a squared error. In the log-loss it cancels, which "
    "is why a confident mistake still gets a strong push.",
    "p - y is already the slope in the logit. Which factor of the chain rule is left?",
    *each_residual(
        lambda z, y: (sigma(z) - y) * sigma(z) * sigma(-z),
        lambda z, y: 2 * (sigma(z) - y) * sigma(z) * sigma(-z),
        lambda z, y: (sigma(z) - y) * sigma(sigma(z)) * sigma(-sigma(z)),
    ),
)
gradient.mistake(
    "logit-as-probability",
    "The residual is not built from the probability: the sigmoid is missing, or is applied twice. z - y is the "
    "residual of linear regression.",
    "p - y always lies between -1 and 1. What turns a logit into p?",
    *each_residual(lambda z, y: z - y, lambda z, y: sigma(sigma(z)) - y, lambda z, y: np.clip(z, 0, 1) - y),
)
gradient.mistake(
    "missing-intercept",
    "The intercept is left out, of the logits or of the result. It is spared the penalty, but it still moves "
    "every logit, so J has a slope in it.",
    "Treat b as the weight of a feature that is 1 in every row.",
    *spellings(gradient_with, {"offset": 0.0}, {"signs": (1, 0)}, {"offset": 0.0, "signs": (1, 0)}),
    lambda X, y, w, b, lam: gradient_with(X, y, w, 0.0, lam, residual=lambda z, y: sigma(z) + b - y),
)
gradient.mistake(
    "class-not-probability",
    "The residual uses the predicted class, 0 or 1. That is the perceptron's rule: a row that is barely right "
    "then gives no push at all.",
    "Leave out the rounding or the comparison, and keep the probability.",
    *each_residual(lambda z, y: (z >= 0) * 1.0 - y, lambda z, y: (z > 0) * 1.0 - y),
)
gradient.mistake(
    "sigmoid-sign",
    "A sign is wrong inside the sigmoid. In `exp(-X @ w + b)`, for instance, the minus does not reach b.",
    "Compute the logits on a line of their own. A larger logit must give a larger p.",
    *each_residual(lambda z, y: sigma(-z) - y),
    partial(gradient_with, offset=-1.0),
)
gradient.mistake(
    "penalty-slope",
    "The penalty's term is not the slope of (lam / 2) · ‖w‖². Each weight is pulled back in proportion to its own "
    "value, sign included.",
    "Write the penalty as a sum over the weights, and differentiate it in just one of them.",
    *(partial(gradient_with, pull=pull) for pull in (np.sign, np.abs, np.ones_like, np.square, lambda t: t[1:].sum())),
    partial(gradient_with, pull=lambda theta: theta[1:] @ theta[1:] / 2),
)
gradient.mistake(
    "overflow",
    "The formula breaks down at extreme logits. e^z becomes inf, or p rounds to exactly 0 or 1 and is then "
    "divided by; the result is nan or an error.",
    "Simplify on paper until only p - y is left, and get p from a sigmoid that copes with ±1e4.",
    *each_residual(lambda z, y: np.exp(z) / (1 + np.exp(z)) - y, unsimplified),
    symptom="not-finite",
)
gradient.unsound(*float32_slips(gradient.solution))
gradient.unsound(
    *each_residual(lambda z, y: np.clip(sigma(z), 1e-10, 1 - 1e-10) - y, lambda z, y: sigma(np.clip(z, -20, 20)) - y),
    partial(gradient_with, divisor=max),
    lambda X, y, w, b, lam: gradient_with(X.T if len(X) == len(w) else X, y, w, b, lam),
    lambda X, y, w, b, lam: unstack(np.clip(stack(*gradient_with(X, y, w, b, lam)), -1e4, 1e4)),
    lambda X, y, w, b, lam: gradient_with(X, y, w, b, lam if lam > 1e-8 else 0.0),
    lambda X, y, w, b, lam: gradient_with(X[:1000], y[:1000], w, b, lam),
)
gradient.sound(
    gradient_by_rows, gradient_by_margins, *each_residual(lambda z, y: 1 / (1 + np.exp(-np.clip(z, -30, 30))) - y)
)


numerical_gradient = Exercise(
    loss.numerical_gradient,
    points=2,
    tolerance=Tolerance(absolute=1e-6),
    hints=[
        "Each entry needs two calls of f, at points that differ from x in that one coordinate.",
        "How far apart are those two points?",
        "Start both points from a fresh copy of x, for every coordinate. `a = x` makes no copy.",
    ],
)
numerical_gradient.check(
    "one variable",
    differences(OF_ONE, [1]),
    cases=14,
    examples=[case(formula("x[0] ** 3"), [x], 0.1) for x in (2.0, 0.0)],
)
numerical_gradient.check(
    "several variables",
    differences(OF_MANY, [2, 3, 4, 6]),
    cases=22,
    weight=2,
    examples=[case(formula("x[0] * x[1]"), x, 0.1) for x in ([2.0, 3.0], [0.0, 1.0], [1.0, 1.0])],
)
numerical_gradient.check(
    "small steps and awkward functions",
    differences(OF_MANY[1:3], [2, 5, 40], steps=(1e-4, 1e-2), reach=20.0),
    cases=8,
    edge=True,
    examples=[
        case(formula("np.sin(500 * x[0])"), [0.0], 1e-4),
        case(formula("abs(x[0]) + x[1]"), [0.025, 0.0], 0.1),
        case(formula("np.sin(x[0])"), [1000.0, -5.0], 1e-4),
        case(formula("np.sin(x[0])"), [1000.1], 0.1),
        case(formula("1e5 * x[0] + 5e-6 * x[1]"), [0.0, 1.0], 0.01),
        case(formula("3.0"), [1.0, 2.0], 0.01),
    ],
)
numerical_gradient.mistake(
    "one-sided-difference",
    "One of your two points is x itself. A one-sided difference has an error of order h; looking both ways "
    "cancels it, and leaves only h².",
    "Evaluate f one step above x and one step below. If you change x in place, the second move must be two steps.",
    *spellings(
        differences_with,
        {"down": 0.0, "width": 1.0},
        {"up": 0.0, "width": 1.0},
        {"down": 0.0},
        {"up": 0.0},
        {"up": 2.0, "down": 0.0},
    ),
)
numerical_gradient.mistake(
    "missing-half",
    "The rise is not divided by the distance between your two points. They lie a step to either side of x, so "
    "they are 2h apart.",
    "Try f(x) = x[0], whose slope is 1. Mind that `/ 2 * h` multiplies by h.",
    partial(differences_with, width=1.0),
    lambda f, x, h: differences_with(f, x, h) * h**2,
    lambda f, x, h: differences_with(f, x, h) * h,
    lambda f, x, h: differences_with(f, x, h) * 2 * h,
)
numerical_gradient.mistake(
    "perturbation-not-undone",
    "An earlier nudge is still in place when you make the next one, so f is evaluated at the wrong points. "
    "`a = x` makes no copy: both names change together.",
    "Print the point at each call of f. It must differ from the original x in one coordinate, by one step.",
    *(partial(differences_with, drift=drift) for drift in [(-1, -1), (1, 1), (1, -1), (1, 0), (0, -1), (-2, -2)]),
    *spellings(differences_with, {"down": 0.0}, {"up": 0.0}, {"up": 0.0, "down": 0.0}),
    *spellings(differences_with, {"down": 0.0, "drift": (1, 1)}),
)
numerical_gradient.mistake(
    "step-ignored",
    "The step is not the h that was passed in. The caller chooses it, to trade the formula's error against rounding.",
    "Use h itself, both to move x and in the divisor.",
    *(partial(differences_with, step=step) for step in (1e-5, 1e-3, 1e-2, 0.1, 1.0)),
    lambda f, x, h: differences_with(f, x, h / 2),
    *(lambda f, x, h, own=own: differences_with(f, x, own) * own / h for own in (1.0, 1e-4, 1e-5)),
)
numerical_gradient.mistake(
    "sign-flipped",
    "The two values of f are subtracted the wrong way round, so a rising function gets a negative slope.",
    "Which of the two points lies higher in x?",
    partial(differences_with, up=-1.0, down=1.0),
)
numerical_gradient.mistake(
    "all-coordinates-at-once",
    "Every coordinate is moved at the same time, so each entry holds the sum of all the slopes.",
    "`x + h` adds h to the whole array. Move coordinate i alone.",
    lambda f, x, h: np.full(len(x), (f(x + h) - f(x - h)) / (2 * h)),
)
numerical_gradient.unsound(
    *float32_slips(loss.numerical_gradient),
    lambda f, x, h: differences_with(f, x, max(h, 2e-4)),
    lambda f, x, h: differences_with(f, x, min(h, 0.05)),
    lambda f, x, h: differences_with(f, x, h * max(1, np.abs(x).max() / 100)),
    lambda f, x, h: differences_with(f, x, h) * (x != 0),
    lambda f, x, h: differences_with(f, x, h).round(5),
)
numerical_gradient.sound(
    differences_in_place,
    lambda f, x, h: [(f(list(x + e)) - f(list(x - e))) / ((x + e) - (x - e)).sum() for e in h * np.eye(len(x))],
)
