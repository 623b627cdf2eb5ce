"""The grader for `penalized_loss`."""

import math
from functools import partial

import numpy as np
from scipy import special

from graders.loss.common import (
    CLASSES_SWAPPED,
    CLIPPED,
    MISSING_NEGATIVE_TERM,
    SUM_NOT_MEAN,
    UNSTABLE,
    add_penalty_mistakes,
    check_on_models,
)
from graders.loss.wrong_answers import (
    CLIPPED_LOSSES,
    UNSTABLE_LOSSES,
    as_probabilities,
    each_loss,
    naive_within,
    weighted,
    with_penalty,
)
from graders.shared.float32 import float32_slips
from graders.shared.maths import sigma, softplus
from graders.shared.objective import loss_with, row_losses
from logitlab.authoring import Exercise
from solutions import loss

BANNED = ["sklearn"]


def loss_by_rows(X, y, w, b, lam):
    logits = [math.fsum(row * w) + b for row in X]
    losses = [max(z, 0) - z * label + math.log(1 + math.exp(-abs(z))) for z, label in zip(logits, y, strict=True)]
    return math.fsum(losses) / len(y) + lam * math.hypot(*w) ** 2 / 2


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
