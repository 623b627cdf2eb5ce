"""The grader for `predict_proba`."""

import math
from functools import partial

import numpy as np
from scipy import special

from graders.odds.wrong_answers import predict_with
from graders.shared.float32 import float32_slips
from graders.shared.inputs import LARGE_SIZES, linear_models
from graders.shared.maths import sigma
from logitlab.authoring import Exercise
from solutions import odds

BANNED = ["sklearn"]


predict_proba = Exercise(
    odds.predict_proba,
    points=2,
    hints=[
        "There are two steps: a logit for each row, then a probability for each logit.",
        "X has shape (n, d) and w has shape (d,). Which product of the two has shape (n,)?",
        "Add the intercept before the sigmoid, not after it.",
    ],
)
predict_proba.check(
    "ordinary logits",
    linear_models(),
    cases=30,
    weight=2,
    examples=[
        (np.array([[1.0], [-2.0]]), np.array([1.0]), 0.5),
        (np.array([[0.0, 0.0]]), np.array([1.0, 2.0]), 0.0),
    ],
)
predict_proba.check(
    "large and unscaled data",
    linear_models(sizes=LARGE_SIZES, scales=(1e-6, 1e6)),
    cases=4,
    examples=[
        (np.linspace(-3, 3, 1100)[:, None], np.array([0.5]), 0.25),
        (np.array([[100.1]]), np.array([1.1]), -109.7),
    ],
    edge=True,
)
predict_proba.check(
    "extreme logits",
    linear_models(reach=(10, 1e4)),
    cases=16,
    edge=True,
    examples=[(np.array([[x], [-x]]), np.array([10.0]), 0.0) for x in (100.0, 1000.0, 1.9, 1.2)],
)
predict_proba.mistake(
    "logit-as-probability",
    "These are the logits. A logit can be any number, so it is not yet a probability.",
    "Which function of this unit takes any number to the range from 0 to 1?",
    partial(predict_with, link=lambda z: z),
)
predict_proba.mistake(
    "clipped-linear",
    "The linear score is cut off at 0 and 1. That claims certainty beyond the cut, and it is not the logistic "
    "model, in which the score is the log-odds.",
    "A score of 0 must give 0.5, and no finite score gives exactly 1. Which function does that?",
    partial(predict_with, link=lambda z: np.clip(z, 0, 1)),
    partial(predict_with, link=lambda z: np.clip(z + 0.5, 0, 1)),
    partial(predict_with, link=lambda z: np.clip(z / 4 + 0.5, 0, 1)),
)
predict_proba.mistake(
    "missing-intercept",
    "The intercept does not reach the logit. It sets the probability of a row whose features are all 0.",
    "What does your function return for a row of zeros, and what should it return?",
    partial(predict_with, intercept=0.0),
    lambda X, w, b: sigma(X @ w) + b,
)
predict_proba.mistake(
    "class-not-probability",
    "These are class labels. Rounding to 0 or 1 throws away how sure the model is, which the loss and the "
    "choice of a threshold both need.",
    "Leave out the comparison or the rounding, and return the sigmoid's value.",
    partial(predict_with, link=lambda z: (z >= 0) * 1.0),
    partial(predict_with, link=lambda z: (z > 0) * 1.0),
)
predict_proba.mistake(
    "sigmoid-sign",
    "A sign is wrong inside the sigmoid, so a term that should raise the probability lowers it. In "
    "`exp(-X @ w + b)`, for instance, the minus does not reach b.",
    "Compute the logit on a line of its own, then negate the whole of it.",
    partial(predict_with, link=lambda z: sigma(-z)),
    partial(predict_with, intercept=-1.0),
    partial(predict_with, slope=-1.0),
)
predict_proba.mistake(
    "overflow",
    "On a large logit, an exponential is too large for a float: inf / inf is nan, and `math.exp` raises an error.",
    "Call a sigmoid that copes with z = 1000 and z = -1000.",
    lambda X, w, b: np.exp(X @ w + b) / (1 + np.exp(X @ w + b)),
    symptom="not-finite",
)
predict_proba.unsound(
    *float32_slips(odds.predict_proba),
    lambda X, w, b: sigma((X.T if X.shape[0] == X.shape[1] else X) @ w + b),
    lambda X, w, b: sigma((X.T if X.shape[0] < X.shape[1] else X) @ w + b),
    partial(predict_with, link=lambda z: np.clip(sigma(z), 1e-8, 1)),
    partial(predict_with, link=lambda z: np.squeeze(sigma(z))),
)
predict_proba.sound(
    lambda X, w, b: special.expit(np.c_[np.ones(len(X)), X] @ np.r_[b, w]),
    lambda X, w, b: [1 / (1 + math.exp(-max(-30, min(30, math.fsum(row * w) + b)))) for row in X],
)
