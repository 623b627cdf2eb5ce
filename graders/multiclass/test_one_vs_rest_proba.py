"""The grader for `one_vs_rest_proba`."""

from functools import partial

import numpy as np
from scipy import special
from sklearn import preprocessing

from graders.multiclass.common import add_missing_keepdims, add_wrong_axis
from graders.multiclass.inputs import ABSENT, PLAIN, matrices, moderate
from graders.multiclass.wrong_answers import normalised, sigmoids
from graders.shared.float32 import float32_slips
from graders.shared.maths import sigma
from logitlab.authoring import Exercise
from solutions import multiclass

BANNED = ["sklearn"]


one_vs_rest_proba = Exercise(
    multiclass.one_vs_rest_proba,
    hints=[
        "Each column is a binary model of its own. How does a binary model turn a logit into a probability?",
        "A row of those probabilities can sum to more than 1, or to less. Keep their ratios, and fix their sum.",
    ],
)
one_vs_rest_proba.check(
    "ordinary logits", matrices(moderate), cases=24, examples=[Z for Z, _ in PLAIN + ABSENT], weight=3
)
one_vs_rest_proba.check(
    "models that are very sure",
    matrices(lambda rng, shape: rng.uniform(-15, 15, shape)) | matrices(lambda rng, shape: rng.uniform(-15, -9, shape)),
    cases=14,
    examples=[np.array([row]) for row in ([-15.0, -14.0], [15.0, -15.0], [15.0, 14.0], [-15.0] * 3, [-14.1, -13.9])],
    edge=True,
)
one_vs_rest_proba.mistake(
    "softmax-not-sigmoid",
    "There is a softmax in your answer. It suits logits that were fitted together. These come from separate binary "
    "models, each with a probability of its own, and those keep their ratios.",
    "What does model k alone say about its class? Start from there, and use no further exponential.",
    partial(sigmoids, link=np.exp),
    partial(sigmoids, link=lambda Z: np.exp(sigma(Z))),
    partial(sigmoids, link=lambda Z: sigma(normalised(Z))),
)
one_vs_rest_proba.mistake(
    "not-renormalized",
    "Your rows do not sum to 1. The K models were fitted separately, so nothing makes their probabilities add up.",
    "Add up one row of your result. What would you divide it by to get 1?",
    *(partial(sigmoids, total=total) for total in ("none", "classes", "row max", "row mean", "row norm")),
    lambda Z: sigma(Z) / Z.sum(axis=1, keepdims=True),
    lambda Z: sigma(Z / Z.sum(axis=1, keepdims=True)),
)
add_wrong_axis(one_vs_rest_proba, sigmoids, partial(sigmoids, total="column on end"))
add_missing_keepdims(one_vs_rest_proba, partial(sigmoids, total="flat row"))
one_vs_rest_proba.mistake(
    "sigmoid-sign",
    "The smallest logit gets the largest probability: your sigmoid is mirrored.",
    "A large logit must give a probability near 1. Check the exponent's sign.",
    partial(sigmoids, link=lambda Z: sigma(-Z)),
)
one_vs_rest_proba.mistake(
    "shifted-sigmoid",
    "You subtracted the largest logit first. A shift cancels in a softmax, but it changes a sigmoid.",
    "Each binary model's logit has a meaning on its own. Does anything here need protecting from overflow?",
    *(partial(normalised, link=sigma, shift=shift) for shift in ("row max", "global max")),
)
one_vs_rest_proba.unsound(
    *float32_slips(multiclass.one_vs_rest_proba),
    lambda Z: sigmoids(np.clip(Z, -14, 14)),
    lambda Z: sigma(Z) / (sigma(Z).sum(axis=1, keepdims=True) + 1e-12),
    lambda Z: sigma(Z) / np.maximum(sigma(Z).sum(axis=1, keepdims=True), 1e-5),
    lambda Z: sigma(np.c_[-Z[:, 1], Z[:, 1]]) if Z.shape[1] == 2 else sigmoids(Z),
    lambda Z: np.squeeze(sigmoids(Z)),
)
one_vs_rest_proba.sound(
    lambda Z: preprocessing.normalize(special.expit(Z), norm="l1"),
    lambda Z: special.softmax(special.log_expit(Z), axis=1),
    partial(sigmoids, link=lambda Z: 1 + np.tanh(Z / 2)),
)
