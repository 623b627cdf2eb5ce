"""The grader for `coefficients_in_original_units`."""

import math
from functools import partial

import numpy as np

from graders.odds.inputs import standardised_models
from graders.odds.wrong_answers import in_original_units
from graders.shared.float32 import float32_slips
from logitlab.authoring import Exercise
from solutions import odds

BANNED = ["sklearn"]


coefficients_in_original_units = Exercise(
    odds.coefficients_in_original_units,
    points=2,
    parts={"w": 1, "b": 1},
    hints=[
        "Write out the logit for one feature: w * (x - mean) / scale + b.",
        "Multiply out. What multiplies x is the new weight; all that is left over is the new intercept.",
    ],
)
coefficients_in_original_units.check(
    "ordinary scales",
    standardised_models((0.2, 20)),
    cases=32,
    weight=3,
    examples=[
        (np.array([3.0]), 1.0, np.array([4.0]), np.array([2.0])),
        (np.ones(2), 0.0, np.ones(2), np.ones(2)),
        (np.array([1.0, 0.0, 2.0]), 0.0, np.array([0.0, 3.0, -1.0]), np.array([2.0, 1.0, 4.0])),
    ],
)
coefficients_in_original_units.check(
    "tiny and huge scales",
    standardised_models((1e-9, 1e7)) | standardised_models((0.01, 100), True),
    cases=20,
    edge=True,
    examples=[
        (np.array([1.1]), 31.7, np.array([20.3]), np.array([0.7])),
        (np.array([1.5, 2.0]), 0.5, np.array([3e-9, 2e7]), np.array([2e-9, 1e7])),
    ],
)
coefficients_in_original_units.mistake(
    "scale-inverted",
    "The scale is used the wrong way round, or not at all. If one standard deviation is 100 euros, a single "
    "euro has a hundredth of its effect.",
    "Multiply out w * (x - mean) / scale. What multiplies x, and what multiplies the mean?",
    partial(in_original_units, power=1),
    partial(in_original_units, shift_power=1),
    partial(in_original_units, power=1, shift_power=-1),
    partial(in_original_units, shift_power=0),
    partial(in_original_units, power=1, shift_power=0),
    partial(in_original_units, power=1, shift=1.0),
    partial(in_original_units, power=1, shift_power=0, shift=1.0),
)
coefficients_in_original_units.mistake(
    "missing-intercept",
    "The intercept is left as it was. It was the logit of an average row; in raw units it must be the logit of a "
    "row of zeros.",
    "Put x = 0 into w * (x - mean) / scale + b. What is left?",
    partial(in_original_units, shift=0.0),
)
coefficients_in_original_units.mistake(
    "sign-flipped",
    "The correction to the intercept has the wrong sign.",
    "A row equal to the mean must still get the logit b. Does it, with your two results?",
    partial(in_original_units, shift=1.0),
)
coefficients_in_original_units.unsound(*float32_slips(coefficients_in_original_units.solution))
coefficients_in_original_units.unsound(
    lambda w, b, mean, scale: in_original_units(w, b, mean * mean.all(), scale),
    lambda w, b, mean, scale: (w / scale, b - np.mean(w * mean / scale)),
    lambda w, b, mean, scale: in_original_units(w, b, mean, np.maximum(scale, 1e-6)),
    lambda w, b, mean, scale: in_original_units(w, b, mean, scale + 1e-12),
)
coefficients_in_original_units.sound(lambda w, b, mean, scale: (list(w * (1 / scale)), b - math.fsum(mean / scale * w)))
