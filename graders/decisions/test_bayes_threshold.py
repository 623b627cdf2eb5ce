"""The grader for `bayes_threshold`."""

import numpy as np
from scipy import optimize, special

from graders.decisions.inputs import costs
from graders.shared.float32 import in_float32
from logitlab.authoring import Exercise
from solutions import decisions

BANNED = ["sklearn"]


bayes_threshold = Exercise(
    decisions.bayes_threshold,
    hints=[
        "For one case of probability p, what does flagging it cost on average? And letting it pass?",
        "At the threshold those two are equal. Solve that equation for p.",
    ],
)
bayes_threshold.check(
    "ordinary costs", costs(), cases=30, weight=3, examples=[(1.0, 4.0), (3.0, 1.0), (2.0, 2.0), (1.05, 7.05)]
)
bayes_threshold.check(
    "very unequal costs",
    costs((1e-3, 1e5)),
    cases=16,
    edge=True,
    examples=[(1.0, 1e3), (1e3, 1.0), (0.1, 1e6), (1e6, 0.1), (0.001, 0.002), (3e9, 1e10)],
)
bayes_threshold.mistake(
    "fp-fn-swapped",
    "The two costs have changed places. With your formula, the dearer a miss is, the fewer cases get flagged.",
    "If a miss costs a fortune, should the threshold be near 0 or near 1?",
    lambda a, b: b / (a + b),
    lambda a, b: b / a,
)
bayes_threshold.mistake(
    "odds-as-probability",
    "The ratio of the costs gives the odds at which the two choices break even. A threshold is a probability.",
    "Equal costs must give 0.5. How do you get from odds to a probability?",
    lambda a, b: a / b,
    lambda a, b: min(a / b, 1.0),
    lambda a, b: b / a,
    lambda a, b: min(b / a, 1.0),
    lambda a, b: a / b / 2,
)
bayes_threshold.mistake(
    "default-threshold",
    "0.5 is the best threshold only when both errors cost the same. It gives the fewest errors, not the lowest cost.",
    "If a miss costs 5 and a false alarm 1, would you let a case with p = 0.4 pass? Price both choices.",
    lambda a, b: 0.5,
)
bayes_threshold.mistake(
    "log-odds-as-odds",
    "A logarithm or a sigmoid is out of place. The ratio of the costs is plain odds, and the threshold is a "
    "probability, not a logit.",
    "Equal costs must give 0.5. Solve the break-even equation for p itself.",
    lambda a, b: np.log(a / b),
    lambda a, b: special.expit(a / b),
)
bayes_threshold.mistake(
    "missing-brackets",
    "Division comes before addition, so only the first term of your denominator divides.",
    "A threshold cannot exceed 1. Which terms belong under the fraction bar?",
    lambda a, b: 1 + b,
    lambda a, b: 1 + b / a,
)
bayes_threshold.unsound(
    in_float32(decisions.bayes_threshold),
    lambda a, b: min(a, b) / (a + b),
    lambda a, b: 1 / (1 + b),
    lambda a, b: round(a / (a + b), 8),
    lambda a, b: np.clip(a / (a + b), 1e-6, 1 - 1e-6),
)
bayes_threshold.sound(
    lambda a, b: 1 - b / (a + b),
    lambda a, b: special.expit(np.log(a) - np.log(b)),
    lambda a, b: optimize.brentq(lambda t: t * b - (1 - t) * a, 0, 1),
)
