"""The checks and mistakes that several exercises on evaluation share."""

from functools import partial

import numpy as np

from graders.evaluation.inputs import long_predictions, predictions, tied_scores
from graders.evaluation.wrong_answers import ranks, rounded_to_class
from graders.shared.scores import crowded_scores, scored

OTHER_CLASS = (
    "The classes are the wrong way round: p is the probability of y = 1, so events should have the high scores.",
    "Try y = [1, 0, 0] with p = [1, 0, 0]. Does your code see that as perfect?",
)
SUMMED = (
    "You add up the cases' losses, so the result grows with the size of the data set. The task asks for their mean.",
    "Listing every case twice must not change the result. What should the sum be divided by?",
)


def grade_ranking(exercise, model, *, extremes, tie_advice, tie_slips, class_slips):
    """Add the checks and mistakes of a measure that depends only on the order of the scores."""
    plain = [scored([0, 1, 0, 1], [0.1, 0.3, 0.6, 0.9]), scored([0, 1, 1, 0, 0], [0.2, 0.4, 0.7, 0.3, 0.9])]
    exercise.check("distinct scores", predictions(), cases=22, weight=3, examples=plain)
    exercise.check(
        "scores that differ only slightly",
        predictions(crowded_scores, (5, 9)),
        cases=6,
        edge=True,
        weight=0.5,
        examples=[
            *(scored([0, 1, 0], low + gap * np.array([1, 2, 0])) for low in (0.3, 1e-10) for gap in (1e-4, 1e-10)),
            scored([0, 1, 0], [1e-25, 1e-20, 1e-30]),
        ],
    )
    exercise.check(
        "perfect and backward rankings, 0 and 1, and long arrays",
        edge=True,
        weight=0.5,
        examples=[
            *(scored(y, p) for y in ([0, 1], [1, 0]) for p in ([0.2, 0.7], [0.0, 1.0], [0.0, 0.3], [0.8, 1.0])),
            *(scored(y, [0.5, 0.0, 1.0]) for y in ([1, 0, 0], [0, 1, 1])),
            *extremes,
            long_predictions(420),
        ],
    )
    exercise.check(
        "equal scores",
        predictions(tied_scores, (5, 8, 14, 30)),
        cases=12,
        edge=True,
        weight=1.5,
        examples=[
            *(scored(y, [0.5] * len(y)) for y in ([1, 0], [0, 1], [1, 1, 0])),
            scored([1, 1, 0, 1, 0, 0], [0.8, 0.8, 0.6, 0.4, 0.2, 0.2]),
            scored([1, 0, 0, 1, 1, 0], [1.0, 1.0, 0.0, 0.0, 1.0, 0.5]),
            long_predictions(300, tied_scores),
            scored(np.arange(1100) % 97 < np.arange(1100) // 400, np.resize([0.1, 0.7, 0.3, 0.9, 0.4], 1100)),
        ],
    )
    exercise.mistake(
        "ties-ignored",
        *tie_advice,
        partial(model, score=ranks),
        partial(model, score=lambda p: -ranks(-p)),
        *tie_slips,
        symptom="anything",
    )
    exercise.mistake(
        "class-not-probability",
        "You turn the probabilities into 0 and 1 first. That judges a single threshold and throws away the ranking, "
        "which is what this measure is about.",
        "0.4 outranks 0.3, though neither passes 0.5. Compare the scores themselves.",
        partial(model, score=rounded_to_class),
        lambda y, p: model(y, ranks(rounded_to_class(p))),
        lambda y, p: model(y, -ranks(-rounded_to_class(p))),
        *class_slips,
    )
    exercise.mistake(
        "scores-rounded",
        "Scores that are close are treated as equal, as happens with rounding, `1 - p`, `isclose` or a fixed grid "
        "of thresholds. A confident model crowds its scores near 0 and 1, and their order there still counts.",
        "Take any thresholds from the scores themselves, and compare exactly.",
        *(partial(model, score=lambda p, size=size: np.floor(p * size)) for size in (99, 100, 999, 1000, 1e4, 1e8)),
        *(partial(model, score=lambda p, digits=digits: p.round(digits)) for digits in (2, 3, 4, 6)),
        partial(model, score=lambda p: p.astype(np.float32)),
        partial(model, score=lambda p: -(1 - p)),
    )
