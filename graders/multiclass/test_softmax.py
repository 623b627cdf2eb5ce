"""The grader for `softmax`."""

from functools import partial

import numpy as np
from scipy import special
from sklearn.utils import extmath

from graders.multiclass.common import (
    add_axis_mistakes,
    add_clipped_logits,
    add_overflow_mistakes,
    check_extremes,
    softmax_by_hand,
)
from graders.multiclass.inputs import ABSENT, PLAIN, matrices, moderate
from graders.multiclass.wrong_answers import flat_sums, normalised, over_summed_logits, sigmoids
from graders.shared.float32 import float32_slips
from graders.shared.maths import sigma
from logitlab.authoring import Exercise
from solutions import multiclass

BANNED = ["sklearn"]


softmax = Exercise(
    multiclass.softmax,
    points=2,
    tags=["core"],
    banned=["scipy.special.softmax", "scipy.special.log_softmax"],
    hints=[
        "Get one row right first: exponentiate, then make the row sum to 1.",
        "For many rows at once, each sum must keep the shape (n, 1). Look up `keepdims`.",
        "Subtracting a number from a whole row changes nothing. Choose it so that no exponent is above 0.",
    ],
)
softmax.check("ordinary logits", matrices(moderate), cases=18, examples=[Z for Z, _ in PLAIN + ABSENT], weight=4)
check_extremes(softmax, matrices, lambda example: example[0])
add_axis_mistakes(softmax, normalised, *flat_sums(normalised))
softmax.mistake(
    "sigmoid-not-softmax",
    "You applied the sigmoid to each logit. That treats the classes as separate yes-or-no questions; in a softmax "
    "they compete, and only the differences between their logits count.",
    "Adding 5 to a whole row must change nothing. Which function of z turns that 5 into a factor that cancels?",
    partial(sigmoids, total="none"),
    sigmoids,
    partial(normalised, link=sigma),
    partial(normalised, link=sigma, total="none"),
)
softmax.mistake(
    "not-renormalized",
    "Your rows do not sum to 1, so they are not probabilities. The exponentials are only relative weights, and "
    "must be divided by the total of those very weights.",
    "Add up one row of your result. What would you divide it by to get 1?",
    *(partial(normalised, total=total) for total in ("none", "row mean", "row norm")),
    *(partial(normalised, total=t, shift=s) for t in ("none", "classes") for s in ("none", "global max")),
    partial(normalised, total="classes"),
    lambda Z: normalised(Z, total="none") / np.exp(Z).sum(axis=1, keepdims=True),
    lambda Z: np.exp(Z) / normalised(Z, total="none").sum(axis=1, keepdims=True),
    *(partial(over_summed_logits, link=f, shift=s) for f in (np.positive, np.exp) for s in ("none", "row max")),
)
softmax.mistake(
    "logit-as-probability",
    "These are still on the scale of the logits, which can be negative. Probabilities come from their exponentials.",
    "What turns any number into a positive weight, and keeps the order?",
    partial(normalised, link=np.positive, shift="none"),
    partial(normalised, link=np.positive),
    partial(special.log_softmax, axis=1),
)
softmax.mistake(
    "sign-flipped",
    "The smallest logit gets the largest probability. The sigmoid has a minus in its exponent; the softmax has none.",
    "Check the exponent's sign, and the order of any subtraction in it.",
    lambda Z: normalised(-Z),
)
add_overflow_mistakes(softmax, normalised)
add_clipped_logits(softmax, normalised)
softmax.unsound(
    *float32_slips(multiclass.softmax),
    partial(normalised, epsilon=1e-6),
    partial(normalised, link=lambda z: np.exp(np.maximum(z, -18))),
    lambda Z: np.maximum(normalised(Z), 1e-8),
    lambda Z: normalised(Z.astype(np.float32)),
    lambda Z: np.squeeze(normalised(Z)),
    lambda Z: normalised(Z.T).T if Z.shape[0] < Z.shape[1] else normalised(Z),
    lambda Z: Z if Z.min() >= 0 and np.allclose(Z.sum(axis=1), 1) else normalised(Z),
    lambda Z: np.nan_to_num(normalised(Z, shift="none"), nan=1 / Z.shape[1]),
)
softmax.sound(
    partial(special.softmax, axis=1),
    extmath.softmax,
    softmax_by_hand,
    lambda Z: np.exp(Z - np.logaddexp.reduce(Z, axis=1, keepdims=True)),
    partial(normalised, link=lambda z: np.exp(np.maximum(z, -30))),
)
