"""The grader for `fit_temperature`."""

from functools import partial

import numpy as np
from scipy import optimize

from graders.multiclass.inputs import batch, miscalibrated, tempered_examples, three_in_four
from graders.multiclass.wrong_answers import (
    brier,
    cross_entropy,
    descended_temperature,
    floored_log,
    slope_in_inverse_temperature,
    temperature,
)
from logitlab.authoring import Exercise, Tolerance
from solutions import multiclass

BANNED = ["sklearn"]


# A fine grid costs thousands of losses a call, so there are few cases and a long time limit. The checks move
# away from T = 1 in stages: a search that stops early is then still close on the first one that it fails.
fit_temperature = Exercise(
    multiclass.fit_temperature,
    points=2,
    tolerance=Tolerance(relative=0.01, absolute=0, near=0),
    seconds=40,
    hints=[
        "For a given T, your `cross_entropy_from_logits` already computes what is to be minimised.",
        "This is a search in one variable with one minimum: narrow an interval, or use a bounded optimiser.",
        "1% of 0.2 is only 0.002. If you use a grid, space its points by equal ratios.",
    ],
)
fit_temperature.check(
    "nearly calibrated models",
    miscalibrated(1.22, 1.32),
    cases=2,
    examples=[three_in_four(1.27), *tempered_examples(1.23, 1.32)],
)
fit_temperature.check(
    "overconfident and underconfident models",
    miscalibrated(0.5, 2.4),
    cases=2,
    examples=[
        three_in_four(2.25),
        batch([[0, 2, 1], [2, 0, 1], [1, 2, 0]], [1, 0, 0]),
        batch([[2, 1.5, -2]], [1]),
        *tempered_examples(0.525, 0.83),
    ],
)
fit_temperature.check(
    "the ends of the range",
    miscalibrated(0.21, 0.4),
    cases=1,
    examples=[three_in_four(0.2024), *tempered_examples(0.2001, 0.215, 3.6, 4.999)],
    edge=True,
)
fit_temperature.check(
    "one very confident mistake", examples=[batch([[0, 1.5]] * 149 + [[20, -20]], [1] * 150)], weight=0.5, edge=True
)
fit_temperature.check(
    "huge logits",
    edge=True,
    weight=0.5,
    examples=[
        *(three_in_four(0.25, offsets) for offsets in (200, -200)),  # e^(Z / T) fails only at a small T
        three_in_four(1.27, [990, -1000, 0, 500]),
        batch([[30, -30], *[[0, 1]] * 4], [0, 1, 1, 1, 0]),
    ],
)
fit_temperature.mistake(
    "temperature-inverted",
    "This is 1 / T. The logits are divided by the temperature, so an overconfident model needs a T above 1.",
    "Do you multiply the logits by your variable? Then it is the inverse of what is asked for.",
    partial(temperature, scale=np.multiply),
    *(partial(temperature, scale=np.multiply, grid=np.linspace(0.2, 5, points)) for points in (49, 97)),
)
fit_temperature.mistake(
    "ranking-as-calibration",
    "You return the same T whatever the data. That happens when a search scores T by accuracy: dividing a row by T "
    "never changes its top class, so every T ties.",
    "Print your score at T = 0.5, 1 and 2. It must depend on the probabilities, not only on their order.",
    *(lambda Z, y, T=T: T for T in (1.0, 0.2, 5.0, 0.05, 0.1, 0.25, 0.5, 2.6, 4.9, 10.0)),
)
fit_temperature.mistake(
    "sign-flipped",
    "You return an end of the range, where the loss is highest. The search is maximising the cross-entropy.",
    "Print your score at your T and at T = 1. Is it the loss or its negative, and which way does the search go?",
    partial(temperature, loss=partial(cross_entropy, factor=-1), grid=(0.2, 5)),
)
fit_temperature.mistake(
    "wrong-objective",
    "This T minimises the Brier score. That also measures calibration, but its minimum is not the cross-entropy's.",
    "Which loss does the task name?",
    partial(temperature, loss=brier),
)
fit_temperature.mistake(
    "not-converged",
    "Your T is not within 1% of the best one. The usual causes are a grid that is too coarse, a search that stops "
    "too early or covers only part of [0.2, 5], and a rounded result.",
    "Compare the loss at your T with the loss 1% to either side. Near T = 0.2, 1% is only 0.002.",
    *(partial(temperature, grid=np.linspace(0.2, 5, points)) for points in (5, 10, 25, 49, 97, 481)),
    *(partial(temperature, grid=grid) for grid in ([0.2, 0.5, 1, 2, 5], [0.5, 1, 1.5, 2, 3, 5], [1, 2, 3, 4, 5])),
    *(partial(temperature, bounds=bounds) for bounds in ((1, 5), (0.5, 5), (0.5, 2), (0.5, 3), (0.2, 3), (0.25, 4))),
    *(partial(descended_temperature, rate=rate, steps=100) for rate in (0.01, 0.1)),
    symptom="close",
)
fit_temperature.mistake(
    "clipped-bce",
    "A clip or an epsilon caps the loss of a very confident mistake, so your search sees no gain in softening it. "
    "Such mistakes are just what a temperature is for.",
    "Compute the loss from the scaled logits, without forming a probability that could underflow.",
    *(partial(temperature, loss=partial(cross_entropy, log=floored_log(eps))) for eps in (1e-12, 1e-7)),
)
fit_temperature.mistake(
    "overflow",
    "The loss is nan or inf at some T, which misleads the search: `np.argmin` even picks a nan. A small T magnifies "
    "the logits, and e^z is inf beyond z = 709 and 0 below z = -745.",
    "Print your loss at T = 0.2 for logits near 200. Which shift of each row keeps its exponentials safe?",
    *(
        partial(temperature, loss=partial(cross_entropy, shift=shift), **search)
        for shift in ("none", "global max")
        for search in ({}, {"grid": np.geomspace(0.2, 5, 400)})
    ),
    symptom="anything",
)
fit_temperature.unsound(
    partial(temperature, bounds=(0.2, 4.9)),
    partial(temperature, grid=np.geomspace(0.2, 5, 100)),
    lambda Z, y: cross_entropy(Z / temperature(Z, y), y),
    lambda Z, y: temperature(Z[:, np.unique(y)], np.unique(y, return_inverse=True)[1]),
)
fit_temperature.sound(
    lambda Z, y: 1 / optimize.brentq(partial(slope_in_inverse_temperature, Z, y), 0.1, 10),
    lambda Z, y: optimize.minimize(lambda T: cross_entropy(Z / T, y), [1.0], bounds=[(0.2, 5)]).x[0],
    partial(temperature, grid=np.geomspace(0.2, 5, 400)),
    partial(temperature, loss=partial(cross_entropy, log=np.log), bounds=(0.05, 20)),
)
fit_temperature.equivalent("[0.2, 5] -> [0.2, 6]", "A wider range holds the same minimum.")
fit_temperature.equivalent("np.log([0.2, 5]) -> np.log2([0.2, 5])", "A wider range holds the same minimum.")
