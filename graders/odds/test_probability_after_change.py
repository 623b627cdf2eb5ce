"""The grader for `probability_after_change`."""

import math
from functools import partial

import numpy as np
from hypothesis import strategies as st
from scipy import special

from graders.odds.inputs import changes, extreme_probabilities, probabilities
from graders.odds.wrong_answers import after_change
from graders.shared.float32 import float32_slips
from graders.shared.inputs import numbers
from graders.shared.maths import sigma
from logitlab.authoring import Exercise
from solutions import odds

BANNED = ["sklearn"]


probability_after_change = Exercise(
    odds.probability_after_change,
    points=3,
    tags=["core"],
    hints=[
        "On which scale does a coefficient have the same effect wherever you start?",
        "Go from the probability to the odds, apply the change there, and come back.",
        "The earlier functions of this unit do those three steps, one each.",
    ],
)
probability_after_change.check(
    "a rise of one unit",
    st.tuples(numbers(probabilities), numbers(lambda rng, _: rng.uniform(-2, 2)), st.just(1.0)),
    cases=16,
    examples=[(0.6, 0.7, 1.0), (0.2, 0.1, 1.0)],
)
probability_after_change.check(
    "any change",
    changes(probabilities, (0.05, 4)),
    cases=20,
    examples=[(0.6, 0.7, 2.0), (0.6, 0.7, -2.0), (0.3, 0.0, 2.0), (0.3, 0.5, 0.0), (0.5, -1.0, 0.5)],
)
probability_after_change.check(
    "extreme probabilities and effects",
    changes(extreme_probabilities, (0.5, 30)),
    cases=14,
    edge=True,
    examples=[
        *((p, w, 1.0) for p in (1e-6, 1 - 1e-6) for w in (30.0, -30.0, 14.0, -14.0, 22.0, -22.0)),
        (0.5, 30.0, 0.1),
        (0.5, 0.001, 2000.0),
        (0.5, 1e-5, 1.0),
        (1e-6, 0.3, 41.3),
    ],
)
probability_after_change.mistake(
    "odds-ratio-as-probability",
    "You multiplied the probability by e^(w·delta). That factor is an odds ratio: it acts on the odds. Applied to "
    "a probability it overstates the effect, and can push the result past 1.",
    "What are the odds at p, what are they after the change, and which probability has those odds?",
    lambda p, w, delta: p * np.exp(w * delta),
    lambda p, w, delta: min(1.0, p * np.exp(w * delta)),
    lambda p, w, delta: min(0.999, p * np.exp(w * delta)),
    lambda p, w, delta: p * np.exp(w) * delta,
    lambda p, w, delta: p * np.exp(w),
    lambda p, w, delta: p * sigma(w * delta),
)
probability_after_change.mistake(
    "odds-as-probability",
    "One of the two conversions between probability and odds is missing. The factor acts on odds, and the "
    "answer must be a probability again.",
    "Follow the units: probability, odds, new odds, new probability. Which step does your code skip?",
    partial(after_change, back=lambda o: o),
    partial(after_change, back=lambda o: min(o, 1.0)),
    lambda p, w, delta: (o := p * np.exp(w * delta)) / (1 + o),
)
probability_after_change.mistake(
    "linear-in-probability",
    "You added the effect to the probability, as in linear regression. In the logistic model it is added to the "
    "log-odds, so the change in probability depends on where you start.",
    "What would your formula give from p = 0.95 with a large effect? Move to the log-odds first.",
    lambda p, w, delta: p + w * delta,
    lambda p, w, delta: np.clip(p + w * delta, 0, 1),
    lambda p, w, delta: min(p + w * delta, 1.0),
    lambda p, w, delta: p + p * (1 - p) * w * delta,
    lambda p, w, delta: np.clip(p + p * (1 - p) * w * delta, 0, 1),
    lambda p, w, delta: p * (1 + w * delta),
)
probability_after_change.mistake(
    "effects-add",
    "Each unit multiplies the odds by e^w, so delta units multiply them by e^w, delta times over. Your effects "
    "add up, and they should compound.",
    "With delta = 0 the probability must not move. Does yours? Where does delta belong?",
    partial(after_change, factor=lambda w, delta: delta * np.exp(w)),
    partial(after_change, factor=lambda w, delta: 1 + delta * np.expm1(w)),
    lambda p, w, delta: (o := p / (1 - p) + np.exp(w * delta)) / (1 + o),
    lambda p, w, delta: p + delta * (after_change(p, w, 1.0) - p),
)
probability_after_change.mistake(
    "logit-as-probability",
    "A probability and a logit are mixed up. w·delta is added to the logit of p, and that sum is a logit too.",
    "With w = 0 the probability must not move. Which function takes p to its logit, and which one back?",
    lambda p, w, delta: sigma(p + w * delta),
    lambda p, w, delta: special.logit(p) + w * delta,
)
probability_after_change.mistake(
    "log-odds-as-odds",
    "Odds and log-odds are mixed up. The odds are multiplied by e^(w·delta); the log-odds have w·delta added.",
    "Choose one of the two scales, and use its own way there, its own change and its own way back.",
    partial(after_change, factor=lambda w, delta: w * delta),
    partial(after_change, back=sigma),
    lambda p, w, delta: sigma(p / (1 - p) + w * delta),
    lambda p, w, delta: (o := p / (1 - p) + w * delta) / (1 + o),
    lambda p, w, delta: sigma(special.logit(p) * np.exp(w * delta)),
)
probability_after_change.mistake(
    "odds-inverted",
    "The odds are upside down at one step, so the probability moves the wrong way or belongs to the other class.",
    "With w = 0 you must get p back, and a positive w·delta must raise it. Which of the two fails?",
    partial(after_change, factor=lambda w, delta: np.exp(-w * delta)),
    partial(after_change, back=lambda o: 1 / (1 + o)),
    lambda p, w, delta: after_change(1 - p, w, delta),
)
probability_after_change.mistake(
    "delta-ignored",
    "This is the probability after a rise of one unit, whatever delta is.",
    "By how much does the log-odds change when the feature grows by delta?",
    partial(after_change, factor=lambda w, delta: np.exp(w)),
)
probability_after_change.unsound(
    *float32_slips(odds.probability_after_change),
    lambda p, w, delta: after_change(p, w, abs(delta)),
    lambda p, w, delta: after_change(np.clip(p, 1e-5, 1 - 1e-5), w, delta),
    lambda p, w, delta: after_change(p, np.clip(w * delta, -20, 20), 1.0),
    lambda p, w, delta: np.clip(after_change(p, w, delta), 1e-8, 1),
)
probability_after_change.sound(
    lambda p, w, delta: special.expit(np.clip(special.logit(p) + w * delta, -30, 30)),
    lambda p, w, delta: p / (p + (1 - p) * math.exp(-w * delta)),
)
