"""Graders for `sigmoid` and `sigmoid_derivative`."""

import math

import numpy as np
from scipy import special, stats

from graders.odds.common import check_on_logits
from graders.shared.float32 import float32_slips
from graders.shared.maths import sigma
from logitlab.authoring import Exercise
from solutions import odds

BANNED = ["sklearn"]


sigmoid = Exercise(
    odds.sigmoid,
    points=2,
    tags=["core"],
    banned=["scipy.special.expit"],
    hints=[
        "Start from the formula, and use NumPy's exp so that it works on a whole array at once.",
        "Try z = 1000 and z = -1000. Does any step divide inf by inf, or multiply inf by 0?",
        "An overflow is harmless in a denominator, where it gives 0. Keep every exp there, or out of range.",
    ],
)
check_on_logits(sigmoid)
sigmoid.mistake(
    "sigmoid-sign",
    "Your curve is mirrored: this is σ(-z), which equals 1 - σ(z). A larger logit must give a larger probability.",
    "As z grows, the term beside the 1 in the denominator must shrink. Check the exponent's sign in every branch.",
    lambda z: sigma(-z),
    lambda z: sigma(np.abs(z)),
    lambda z: sigma(-np.abs(z)),
)
sigmoid.mistake(
    "missing-brackets",
    "Division comes before addition, so `1 / 1 + e` is 1 + e. The result is above 1, and so no probability.",
    "Which terms belong in the denominator?",
    lambda z: 1 + np.exp(-z),
)
sigmoid.mistake(
    "odds-as-probability",
    "e^z is the odds, which have no upper limit. The sigmoid goes one step further, to the probability.",
    "Odds of 3 are a probability of 3/4. Do the same for odds of e^z.",
    np.exp,
)
sigmoid.mistake(
    "overflow",
    "The formula is right on paper, but e^z is too large for a float beyond z = 709. In NumPy it becomes inf, "
    "and inf / inf or 0 * inf is nan; `math.exp` raises an error.",
    "Find a form of the sigmoid in which an infinite term can only end up alone in a denominator.",
    lambda z: np.exp(z) / (1 + np.exp(z)),
    np.vectorize(lambda z: 1 / (1 + math.exp(-z))),
    symptom="not-finite",
)
sigmoid.unsound(
    *float32_slips(odds.sigmoid),
    lambda z: sigma(np.clip(z, -18, 18)),
    lambda z: np.clip(sigma(z), 1e-8, 1),
    lambda z: np.where(z == 0, 0.0, sigma(z)),
    lambda z: np.where(np.abs(z) < 1e-4, 0.5, sigma(z)),
    lambda z: np.ravel(sigma(z)) if np.ndim(z) > 2 else sigma(z),
)
sigmoid.sound(special.expit, lambda z: (1 + np.tanh(z / 2)) / 2, lambda z: 1 / (1 + np.exp(-np.clip(z, -30, 30))))


sigmoid_derivative = Exercise(
    odds.sigmoid_derivative,
    hints=[
        "You can call your own sigmoid here.",
        "The argument is a logit, not a probability. Turn it into one first.",
        "Compute p = σ(z) once, and build the result from p alone: then nothing can overflow.",
    ],
)
check_on_logits(sigmoid_derivative)
sigmoid_derivative.mistake(
    "logit-as-probability",
    "This is z(1 - z). The rule p(1 - p) is about the sigmoid's output, but the argument here is its input.",
    "What must happen to z before it can play the part of p?",
    lambda z: z * (1 - z),
    lambda z: sigma(z) * (1 - z),
    lambda z: z * (1 - sigma(z)),
    lambda z: sigma(z) * sigma(1 - z),
)
sigmoid_derivative.mistake(
    "sign-flipped",
    "Your slope is negative, but the sigmoid rises everywhere.",
    "Check the order of the subtraction, or the two minus signs that the chain rule gives.",
    lambda z: -sigma(z) * sigma(-z),
)
sigmoid_derivative.mistake(
    "overflow",
    "Far from 0, an exponential is too large for a float. It becomes inf, and inf / inf is nan where the slope "
    "should be 0.",
    "Write the slope in terms of the sigmoid's value, which always lies between 0 and 1.",
    lambda z: np.exp(-z) / (1 + np.exp(-z)) ** 2,
    lambda z: np.exp(z) / (1 + np.exp(z)) ** 2,
    symptom="not-finite",
)
sigmoid_derivative.unsound(
    *float32_slips(odds.sigmoid_derivative),
    lambda z: np.maximum(sigma(z) * sigma(-z), 1e-8),
    lambda z: np.where(np.abs(z) > 18, 0.0, sigma(z) * sigma(-z)),
    lambda z: (sigma(z + 1e-2) - sigma(z - 1e-2)) / 2e-2,
)
sigmoid_derivative.sound(stats.logistic.pdf, lambda z: (p := special.expit(np.clip(z, -30, 30))) * (1 - p))
