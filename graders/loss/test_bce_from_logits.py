"""The grader for `bce_from_logits`."""

import math
from functools import partial

import numpy as np
from scipy import special

from graders.loss.common import (
    CLASSES_SWAPPED,
    CLIPPED,
    MISSING_NEGATIVE_TERM,
    NEGATED_LOSS,
    SUM_NOT_MEAN,
    UNSTABLE,
    WRONG_LOG_BASE,
)
from graders.loss.inputs import FADING_LOGITS, labelled_logits
from graders.loss.wrong_answers import (
    CLIPPED_LOSSES,
    UNSTABLE_LOSSES,
    as_probabilities,
    bce_with,
    each_loss,
    naive_within,
    weighted,
)
from graders.shared.float32 import float32_slips
from graders.shared.maths import sigma, softplus
from graders.shared.objective import WRONG_DIVISOR, WRONG_DIVISORS, row_losses, spellings
from graders.shared.objective_inputs import example
from logitlab.authoring import Exercise
from solutions import loss

BANNED = ["sklearn"]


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
        *(example([z], [y]) for z in (2.0, -2.0, 0.0, 0.25) for y in (1, 0)),
        example([0.5, 0.75], [1, 0]),
        example([0.9, 0.2, 0.4], [1, 1, 0]),
        example([1.0, 1.0, -2.0], [0, 0, 1]),
        example([-4.01, -4.01, -4.01, -6.0], [0, 0, 0, 0]),
    ],
)
bce_from_logits.check(
    "many rows",
    labelled_logits((0.2, 6), [130, 300]),
    cases=2,
    edge=True,
    examples=[example([2.0] * 1100, [0] * 900 + [1] * 200)],
)
bce_from_logits.check(
    "extreme logits",
    labelled_logits((7, 1e4)),
    cases=10,
    weight=2,
    edge=True,
    examples=[
        *(example([z], [y]) for z in (1000.0, -1000.0, 1e4, -1e4, 40.0, -40.0, 17.0, -17.0, 11.0) for y in (0, 1)),
        example([-1000.0, 0.0, 1000.0], [1, 1, 0]),
        example([710.0, 1e-6], [0, 1]),
        *(example([z, 40.0], [0, 0]) for z in FADING_LOGITS),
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
