"""The grader for `lambda_from_c`."""

import math

import numpy as np

from graders.loss.inputs import settings_of_c
from graders.shared.float32 import in_float32
from logitlab.authoring import Exercise
from solutions import loss

BANNED = ["sklearn"]


lambda_from_c = Exercise(
    loss.lambda_from_c,
    hints=[
        "Write the two objectives one above the other. What multiplies the sum of the losses in each?",
        "Divide scikit-learn's objective by whatever turns its first term into a mean. What multiplies ‖w‖² / 2 now?",
    ],
)
lambda_from_c.check(
    "ordinary values",
    settings_of_c(0.002, 5),
    cases=32,
    weight=2,
    examples=[(2.0, 5), (1.0, 100), (0.1, 1), (0.017, 115)],
)
lambda_from_c.check(
    "tiny, huge and infinite C",
    settings_of_c(1e-9, 1e-3) | settings_of_c(10, 1e5),
    cases=12,
    edge=True,
    examples=[(math.inf, 10), (math.inf, 1), (1e8, 1), (1e-15, 3), (1e-4, 3_000_000_000)],
)
lambda_from_c.mistake(
    "c-as-strength",
    "Your penalty grows with C. But C multiplies the data's loss, so a larger C means a weaker penalty.",
    "C = inf means no penalty at all. Where must C stand for that? Mind that `1 / n * C` multiplies by C.",
    lambda C, n: C / n,
    lambda C, n: C,
    lambda C, n: C * n,
    lambda C, n: C / (2 * n),
)
lambda_from_c.mistake(
    "lambda-ignores-n",
    "The number of rows is missing, or on the wrong side. scikit-learn sums the losses where J averages them, so "
    "the same C penalises less on more rows.",
    "What must you divide C · (the sum of the losses) by, to be left with their mean?",
    lambda C, n: 1 / C,
    lambda C, n: n / C,
    lambda C, n: 0.5 / C,
    lambda C, n: C,
)
lambda_from_c.mistake(
    "penalty-scale",
    "The result is off by a factor of 2. Both objectives already have the ½ in front of ‖w‖², so it cancels.",
    "Set lam / 2 equal to the whole factor on ‖w‖² in the rescaled objective.",
    lambda C, n: 0.5 / (n * C),
    lambda C, n: 2 / (n * C),
)
lambda_from_c.unsound(
    in_float32(loss.lambda_from_c),
    lambda C, n: 0.0 if C > 1e7 else 1 / (n * C),
    lambda C, n: 1 / (n * C + 1e-15),
    lambda C, n: 1 / (n * min(C, 1e6)),
    lambda C, n: C / (n * C * C),
)
lambda_from_c.sound(lambda C, n: 0 if math.isinf(C) else 1 / C / n, lambda C, n: np.exp(-np.log(C) - np.log(n)))
