"""The checks and mistakes that several exercises on decisions share."""

from collections import Counter
from functools import partial

import numpy as np

from graders.decisions.inputs import (
    CLEAR,
    CLOSE,
    LOPSIDED,
    ON_THE_THRESHOLD,
    cases_on_the_threshold,
    clear_cases,
    close_calls,
    costs,
    has_empty_share,
    joined,
    lopsided_cases,
)
from logitlab.authoring import Tolerance

DISCRETE = Tolerance(near=0)

ON_THE_EDGE = (
    "A case whose probability equals the threshold is not treated as flagged, or not in every count. The rule is "
    "p >= threshold. It matters in practice, since thresholds are often taken from the scores themselves.",
    "Follow one case with p equal to the threshold through each comparison. Is it flagged, and only flagged?",
)
OTHER_CLASS = (
    "The classes or the decisions are the wrong way round. The event is y = 1, p is its probability, and it is a "
    "high p that gets a case flagged.",
    "A case with y = 1 and p = 0.99 must be a true positive. What does your code make of it?",
)
COSTS_SWAPPED = (
    "Each error is charged at the other one's price. A false positive is a false alarm (flagged, y = 0); a false "
    "negative is a miss (not flagged, y = 1).",
    "Which cost does your code charge for an event that is not flagged? Check the order of the arguments in any "
    "call, too.",
)


def grade_flagging(exercise, model, edge_slips, *, priced=False):
    """Add the checks and mistakes that every function of `(y, p, threshold, ...)` has."""

    def check(name, strategy, examples, **options):
        if priced:
            strategy, examples = joined(strategy, costs()), [(*example, 2.0, 5.0) for example in examples]
        exercise.check(name, strategy, examples=examples, **options)

    check("ordinary cases", clear_cases(), CLEAR, cases=18, weight=3)
    on_threshold = cases_on_the_threshold()
    check("a probability equal to the threshold", on_threshold, ON_THE_THRESHOLD, cases=8, edge=True)
    for name, empty in [("0 and 1, only events, or all flagged", False), ("no event, or nothing flagged", True)]:
        examples = [case for case in LOPSIDED if has_empty_share(*case) == empty]
        check(name, lopsided_cases(empty), examples, cases=4, weight=0.75, edge=True)
    check("close calls and long arrays", close_calls(), CLOSE, cases=4, weight=0.5, edge=True)
    exercise.mistake(
        "default-threshold",
        "You cut at 0.5, and not at the threshold that was asked for. 0.5 suits only the rare problem in which "
        "both errors cost the same.",
        "Does `threshold` reach your comparison, even when it is 0? Rounding p also cuts at 0.5.",
        partial(model, cut=lambda t: 0.5),
        partial(model, cut=lambda t: 0.5 + 1e-15),
        partial(model, cut=lambda t: t or 0.5),
    )
    exercise.mistake("strict-inequality", *ON_THE_EDGE, *(partial(model, on_edge=slip) for slip in edge_slips))
    exercise.unsound(
        partial(model, score=lambda p: p.round(8)),
        partial(model, score=lambda p: p.astype(np.float32)),
        partial(model, score=lambda p: np.clip(p, 1e-15, 1 - 1e-15)),
        partial(model, cut=lambda t: t - 1e-8),
        partial(model, cut=lambda t: round(t, 6)),
    )


def counted_in_python(y, p, threshold):
    tally = Counter((risk >= threshold, label) for label, risk in zip(y.tolist(), p.tolist(), strict=True))
    return [tally[True, 1], tally[True, 0], tally[False, 1], tally[False, 0]]
