"""The grader for `clipped_log_loss`."""

import math
from functools import partial

import numpy as np
from scipy import special

from graders.loss.common import CLASSES_SWAPPED, MISSING_NEGATIVE_TERM, NEGATED_LOSS, SUM_NOT_MEAN, WRONG_LOG_BASE
from graders.loss.inputs import labelled_probabilities
from graders.loss.wrong_answers import bce_with, both_classes, each_guard, log_loss_with
from graders.shared.float32 import float32_slips
from graders.shared.objective import spellings
from graders.shared.objective_inputs import example
from logitlab.authoring import Exercise
from solutions import loss

BANNED = ["sklearn"]


def scikit_log_loss(y, p, eps):
    from sklearn.metrics import log_loss

    return log_loss(y, np.clip(p, eps, 1 - eps), labels=[0, 1])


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
        example([1], [0.8], 0.1),
        example([0], [0.8], 0.1),
        example([1, 0], [0.8, 0.4], 0.01),
        example([1, 1, 0], [0.5, 0.5, 0.25], 0.01),
    ],
)
clipped_log_loss.check(
    "probabilities near 0 and 1",
    labelled_probabilities("beyond"),
    cases=14,
    examples=[example([y], [p], 0.1) for p in (0.01, 0.99) for y in (1, 0)],
)
clipped_log_loss.check(
    "probabilities of exactly 0 and 1",
    labelled_probabilities("certain"),
    cases=14,
    edge=True,
    examples=[
        *(example([y], [1.0 - y], eps) for y in (1, 0) for eps in (0.1, 1e-7)),
        example([0, 1], [0.0, 1.0], 1e-7),
        example([1, 1, 0, 0], [0.0, 2e-7, 1 - 2e-7, 1 - 1e-12], 1e-7),
        example([1, 0, 1] * 400, [0.0, 0.25, 0.5] * 400, 0.001),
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
