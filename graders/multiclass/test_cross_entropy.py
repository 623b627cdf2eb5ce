"""Graders for `cross_entropy_from_logits` and `cross_entropy_gradient`."""

from functools import partial

import numpy as np
from scipy import special

from graders.multiclass.common import (
    add_axis_mistakes,
    add_batch_mistakes,
    add_clipped_logits,
    add_overflow_mistakes,
    check_with_labels,
    softmax_by_hand,
)
from graders.multiclass.wrong_answers import cross_entropy, flat_sums, floored_log, gradient, normalised
from graders.shared.float32 import float32_slips
from graders.shared.maths import sigma
from logitlab.authoring import Exercise
from solutions import multiclass

BANNED = ["sklearn"]


cross_entropy_from_logits = Exercise(
    multiclass.cross_entropy_from_logits,
    points=2,
    hints=[
        "Each row contributes one number: minus the log of the probability of its true class.",
        "That probability can underflow to 0, so do not compute it. The lesson writes its logarithm in logits.",
        "The log of a sum of exponentials is safe after the same shift as in the softmax. Remember to undo it.",
    ],
)
check_with_labels(cross_entropy_from_logits)
add_batch_mistakes(
    cross_entropy_from_logits,
    cross_entropy,
    lambda Z, y: special.logsumexp(Z, axis=1).sum() - Z[np.arange(len(y)), y].mean(),
    lambda Z, y: special.logsumexp(Z, axis=1).mean() - Z[np.arange(len(y)), y].sum(),
    other_means=[lambda Z, y: -special.log_softmax(Z, axis=1).mean()],
)
cross_entropy_from_logits.mistake(
    "sign-flipped",
    "A sign is wrong. The log of a probability is never positive, and the loss is minus that: it must fall as the "
    "true class's logit rises.",
    "Work out ln(a / b) as a difference, then negate both terms.",
    partial(cross_entropy, factor=-1),
    lambda Z, y: np.mean(special.logsumexp(Z, axis=1) + Z[np.arange(len(y)), y]),
    lambda Z, y: -np.mean(special.logsumexp(Z, axis=1) + Z[np.arange(len(y)), y]),
)
cross_entropy_from_logits.mistake(
    "wrong-log-base",
    "Your loss is off by a constant factor, because its logarithm is to base 2 or 10.",
    "Which logarithm undoes the exponential in the softmax?",
    *(partial(cross_entropy, factor=1 / np.log(base)) for base in (2, 10)),
)
cross_entropy_from_logits.mistake(
    "shift-not-undone",
    "You shifted the logits in one term but not in the other, so each row's loss is off by its largest logit.",
    "Use the shifted logits in both terms, or add the shift back after the logarithm.",
    lambda Z, y: cross_entropy(Z, y) - Z.max(axis=1).mean(),
    lambda Z, y: cross_entropy(Z, y) + Z.max(axis=1).mean(),
)
cross_entropy_from_logits.mistake(
    "labels-not-paired",
    "Each row is scored against the labels of all the rows. `A[:, y]` takes whole columns, and gives n × n numbers.",
    "You need one entry from each row. Index with the row numbers and the labels together.",
    lambda Z, y: -special.log_softmax(Z, axis=1)[:, y].mean(),
    lambda Z, y: -special.log_softmax(Z, axis=1)[:, y].sum() / len(y),
)
add_axis_mistakes(cross_entropy_from_logits, cross_entropy)
naive_losses = [partial(cross_entropy, log=np.log, shift="none", one_hot=way) for way in (None, "columns of Z")]
cross_entropy_from_logits.mistake(
    "unstable-bce",
    "You form the probabilities and then take their logarithm. A probability below about e^-745 underflows to 0, "
    "so its logarithm is -inf, and 0 times that is nan. The true loss is an ordinary number.",
    "Take the logarithm of the softmax on paper, so that the tiny probability is never computed.",
    partial(cross_entropy, log=np.log),
    partial(cross_entropy, log=np.log, one_hot="columns of Z"),
    partial(cross_entropy, log=np.log, shift="global max"),
    *naive_losses,
    lambda Z, y: -np.log(np.prod(normalised(Z)[np.arange(len(y)), y])) / len(y),
)
cross_entropy_from_logits.mistake(
    "clipped-bce",
    "A clip or an epsilon caps your loss. It stays finite, but a prediction that is wrong by 1000 logits costs no "
    "more than one that is wrong by far less.",
    "Take the logarithm of the softmax on paper. The form that you get needs neither a clip nor an epsilon.",
    *(partial(cross_entropy, log=floored_log(floor)) for floor in (1e-12, 1e-15, 1e-7, 1e-300)),
    partial(cross_entropy, log=lambda p: np.log(p + 1e-12)),
    *(partial(cross_entropy, clip=limit) for limit in (30, 500, 700)),
    symptom="too-small",
)
add_overflow_mistakes(cross_entropy_from_logits, cross_entropy, *naive_losses, epsilons=())
cross_entropy_from_logits.unsound(
    *float32_slips(multiclass.cross_entropy_from_logits),
    partial(cross_entropy, one_hot="from one"),
    partial(cross_entropy, log=lambda p: np.log(p + 1e-8)),
    lambda Z, y: cross_entropy(Z, Z.argmax(axis=1)),
    lambda Z, y: cross_entropy(Z, y.astype(np.int8)),
    lambda Z, y: cross_entropy(Z[:1024], y[:1024]),
    lambda Z, y: cross_entropy(Z, np.unique(y, return_inverse=True)[1]),
    lambda Z, y: cross_entropy(np.maximum(Z - Z.max(axis=1, keepdims=True), -1e4), y),
    lambda Z, y: np.mean([cross_entropy(Z[y == k], y[y == k]) for k in np.unique(y)]),
)
cross_entropy_from_logits.sound(
    lambda Z, y: -np.take_along_axis(special.log_softmax(Z, axis=1), y[:, None], axis=1).mean(),
    lambda Z, y: special.logsumexp(Z - Z[np.arange(len(y)), y, None], axis=1).mean(),
    partial(cross_entropy, one_hot="columns of Z"),
)


cross_entropy_gradient = Exercise(
    multiclass.cross_entropy_gradient,
    points=2,
    hints=[
        "Differentiate one row's loss, ln Σ e^z - z_y, with respect to one logit. The first term is familiar.",
        "The second term depends on one logit only. Which matrix of 0s and 1s marks that logit in every row?",
        "The loss is a mean, and a constant factor in the loss is a factor in its gradient too.",
    ],
)
check_with_labels(cross_entropy_gradient)
add_batch_mistakes(
    cross_entropy_gradient,
    gradient,
    partial(gradient, residual=lambda P, Y: P * len(P) - Y),
    partial(gradient, residual=lambda P, Y: P - Y * len(P)),
)
cross_entropy_gradient.mistake(
    "sign-flipped",
    "A sign is wrong. The gradient points uphill: it is negative for the true class, whose logit lowers the loss, "
    "and positive for the others.",
    "Differentiate ln Σ e^z - z_y term by term. Which term has the minus?",
    partial(gradient, residual=lambda P, Y: Y - P),
    partial(gradient, residual=np.add),
    partial(gradient, residual=lambda P, Y: -P - Y),
)
cross_entropy_gradient.mistake(
    "labels-not-paired",
    "Each row must lose 1 in the column of its own label, and nowhere else. `A[:, y]` takes whole columns, and "
    "subtracting `y` itself treats class numbers as amounts.",
    "Write out the matrix that you subtract for two rows. Is there exactly one 1 in each?",
    partial(gradient, one_hot="whole columns"),
    partial(gradient, one_hot="raw labels"),
)
cross_entropy_gradient.mistake(
    "extra-sigmoid-derivative",
    "There is an extra factor p(1 - p). The derivative of the logarithm has already cancelled the softmax's own.",
    "Differentiate ln Σ e^z - z_y directly, without going through p.",
    partial(gradient, residual=lambda P, Y: (P - Y) * P * (1 - P)),
)
cross_entropy_gradient.mistake(
    "sigmoid-not-softmax",
    "Your probabilities are separate sigmoids. In this loss the classes compete, and each row's sum to 1.",
    "What is the derivative of ln Σ e^z with respect to one of its logits?",
    partial(gradient, link=sigma, shift="none", total="none"),
)
cross_entropy_gradient.mistake(
    "logit-as-probability",
    "The labels are subtracted from the logits themselves. They must be compared with probabilities.",
    "What is the derivative of ln Σ e^z with respect to one of its logits?",
    partial(gradient, link=np.positive, shift="none", total="none"),
)
add_axis_mistakes(cross_entropy_gradient, gradient, *flat_sums(gradient))
add_overflow_mistakes(cross_entropy_gradient, gradient)
add_clipped_logits(cross_entropy_gradient, gradient)
cross_entropy_gradient.unsound(
    *float32_slips(multiclass.cross_entropy_gradient),
    partial(gradient, residual=lambda P, Y: (P - 1) * Y),
    partial(gradient, residual=lambda P, Y: np.clip(P, 1e-8, 1) - Y),
    lambda Z, y: gradient(Z, y.astype(np.int8)),
    lambda Z, y: gradient(Z, np.unique(y, return_inverse=True)[1]),
    lambda Z, y: np.squeeze(gradient(Z, y)),
)
cross_entropy_gradient.sound(
    lambda Z, y: (np.exp(special.log_softmax(Z, axis=1)) - np.equal.outer(y, range(Z.shape[1]))) / len(y),
    lambda Z, y: [[(p - (k == y[i])) / len(y) for k, p in enumerate(row)] for i, row in enumerate(softmax_by_hand(Z))],
)
