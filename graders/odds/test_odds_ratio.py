"""The grader for `odds_ratio`."""

import math

import numpy as np
from hypothesis import strategies as st
from scipy import special

from graders.odds.inputs import effects, logits
from graders.shared.float32 import float32_slips
from graders.shared.inputs import numbers
from graders.shared.maths import sigma
from logitlab.authoring import Exercise
from solutions import odds

BANNED = ["sklearn"]


odds_ratio = Exercise(
    odds.odds_ratio,
    hints=[
        "By how much does the log-odds change when the feature grows by delta?",
        "Adding to a logarithm multiplies the number itself. By what factor?",
    ],
)
odds_ratio.check("a rise of one unit", st.tuples(numbers(logits), st.just(1.0)), cases=10, examples=[(0.5, 1.0)])
odds_ratio.check(
    "any change",
    effects((0.05, 4)),
    weight=2,
    examples=[(0.5, 2.0), (0.5, -2.0), (0.0, 3.0), (0.7, 0.0), (-1.0, 0.5)],
)
odds_ratio.check(
    "tiny and huge effects",
    effects((4, 30)) | effects((1e-6, 0.01)),
    cases=12,
    edge=True,
    examples=[(30.0, 1.0), (-30.0, 1.0), (15.0, -1.0), (-30.0, -1.0), (-30.0, 0.1), (0.001, 30000.0), (0.7, 41.3)],
)
odds_ratio.mistake(
    "odds-ratio-as-probability",
    "The odds ratio has been turned into a probability or a percentage. It is a plain factor: 1 means no "
    "effect, and it has no upper limit.",
    "If the odds go from 2 to 3, the answer is 1.5. Leave the factor as it is.",
    lambda w, delta: sigma(w * delta),
    lambda w, delta: 100 * np.expm1(w * delta),
    lambda w, delta: np.expm1(w * delta),
    lambda w, delta: 100 * np.exp(w * delta),
    lambda w, delta: sigma(w * delta) / 0.5,
)
odds_ratio.mistake(
    "effects-add",
    "Each unit multiplies the odds by e^w, so two units multiply them by e^w twice. Your effects add up, and "
    "they should compound.",
    "If one unit triples the odds, what do two units do? Where does delta belong, then?",
    lambda w, delta: delta * np.exp(w),
    lambda w, delta: 1 + delta * np.expm1(w),
)
odds_ratio.mistake(
    "log-odds-as-odds",
    "This is the amount added to the log-odds. The question is the factor on the odds themselves.",
    "With w = 0 nothing changes, so the factor is 1. What undoes a logarithm?",
    lambda w, delta: w * delta,
    lambda w, delta: 1 + w * delta,
)
odds_ratio.mistake(
    "odds-inverted",
    "This is the old odds divided by the new. When its feature grows, a positive coefficient gives a factor above 1.",
    "Check the exponent's sign: the minus belongs to the sigmoid, not to the odds.",
    lambda w, delta: np.exp(-w * delta),
)
odds_ratio.mistake(
    "delta-ignored",
    "This is the factor for a rise of one unit, whatever delta is.",
    "By how much does the log-odds change when the feature grows by delta?",
    lambda w, delta: np.exp(w),
)
odds_ratio.unsound(
    *float32_slips(odds.odds_ratio),
    lambda w, delta: np.exp(w * abs(delta)),
    lambda w, delta: np.exp(np.clip(w * delta, -29, 29)),
    lambda w, delta: np.exp(w * (delta or 1)),
    lambda w, delta: (p := special.expit(w * delta)) / (1 - p),
    lambda w, delta: 2.71828 ** (w * delta),
)
odds_ratio.sound(lambda w, delta: math.exp(w) ** delta, lambda w, delta: math.e ** (w * delta))
