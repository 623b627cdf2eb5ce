"""The checks and mistakes that several exercises on the loss share."""

from functools import partial

from graders.loss.inputs import FADING_LOGITS
from graders.shared.inputs import LARGE_SIZES
from graders.shared.objective import MISSCALED, spellings
from graders.shared.objective_inputs import example, problems

SUM_NOT_MEAN = (
    "sum-not-mean",
    "The rows' losses are added up, in one term at least, where they should be averaged. A sum grows with the "
    "number of rows, so it cannot be compared between data sets.",
    "Repeat every row twice: the result must not change. Is every term divided by n?",
)
NEGATED_LOSS = (
    "sign-flipped",
    "A sign is wrong. Each row costs minus the logarithm of a probability, so its loss is never negative, and "
    "lower is better.",
    "Work out one row with y = 1 and one with y = 0. Is each term positive, and does the minus reach both?",
)
CLASSES_SWAPPED = (
    "positive-class-swapped",
    "The classes have changed places: your loss is small when the model is sure and wrong.",
    "With y = 1, a prediction that strongly favours class 1 must cost almost nothing. Which term handles that row?",
)
WRONG_LOG_BASE = (
    "wrong-log-base",
    "The logarithm has base 2 or 10. The log-loss uses the natural one, which undoes the e^z of the sigmoid.",
    "A coin flip must cost 0.693. Which of NumPy's logarithms gives that?",
)
MISSING_NEGATIVE_TERM = (
    "missing-negative-term",
    "The rows of only one class are charged. A model could then predict that class for everyone, at no cost.",
    "What did the model give to the true class when y = 0, and when y = 1? Both kinds of row need a term.",
)
UNSTABLE = (
    "unstable-bce",
    "The formula is right on paper, but breaks down in floats. Beyond z = 37 a probability rounds to exactly 1, "
    "so ln(1 - p) is -inf; beyond z = 709, e^z itself is inf.",
    "Stay with the logits. For a large z, ln(1 + e^z) is z plus a small remainder. Can you write it so that no "
    "exponent is ever positive?",
)
CLIPPED = (
    "clipped-bce",
    "A clip or an epsilon keeps the loss finite, but changes it. A confident mistake should cost about |z|; with "
    "a cap, a bad model and a terrible one get the same score.",
    "Take out the clip or epsilon, and stay with the logits. Can you write ln(1 + e^z) so that no exponent is "
    "ever positive?",
)


def check_on_models(exercise):
    """Add the checks of a function of `(X, y, w, b, lam)`. Without a penalty, only slips in the data term show."""
    one, two = ([[2.0]], [0], [1.0], -0.5), ([[1.0], [3.0]], [1, 0], [1.0], -0.5)
    exercise.check(
        "no penalty",
        problems(),
        cases=14,
        weight=2,
        examples=[
            example(*one, 0.0),
            example(*two, 0.0),
            example([[2.0]], [1], [0.25], 0.25, 0.0),
            example([[1.0, 2.0]], [1], [1.0, -1.0], 0.0, 0.0),
            example([[1.0, 0.0], [1.0, 0.0], [0.0, 2.0]], [1, 1, 0], [0.0, 0.0], 0.0, 0.0),
            example([[1.0], [3.0], [2.0]], [1, 0, 0], [0.125], 0.25, 0.0),
            example([[1.0, 2.0], [0.0, 3.0]], [1, 0], [0.5, -0.25], 0.25, 0.0),
        ],
    )
    exercise.check(
        "with a penalty",
        problems((0.05, 3), reach=(2, 6)),
        cases=14,
        weight=3,
        examples=[
            example([[1.0]], [0], [3.0], -2.0, 0.1),
            example([[1.0], [0.0], [2.0]], [1, 0, 0], [-2.0], 1.0, 0.1),
            example([[1.0, 2.0]], [1], [3.0, -2.0], 0.5, 2.0),
            example([[1.0, 2.0]], [1], [0.0, 0.0], 0.5, 1.0),
        ],
    )
    exercise.check(
        "large data, and tiny and huge scales",
        problems((1e-4, 1e-2), sizes=LARGE_SIZES[:2] + LARGE_SIZES[3:], scales=(1e-2, 1e4))
        | problems((1e-3, 1e3), scales=(1e-4, 1e6)),
        cases=5,
        edge=True,
        examples=[
            example([[1e-3]], [0], [2000.0], 0.5, 1e-9),
            example([[1e6]], [0], [1e-6], 0.5, 1e6),
            example([[100.1]], [0], [1.1], -109.7, 0.0),
            example([[1.0], [-2.0], [0.5]] * 401, [1] * 1000 + [0] * 203, [0.25], 2.0, 0.5),
        ],
    )
    exercise.check(
        "extreme logits",
        problems((1e-6, 1e-4), reach=(10, 1e4)) | problems(reach=(10, 1e4)),
        cases=8,
        weight=3,
        edge=True,
        examples=[
            *(example([[x]], [y], [10.0], 0.0, 0.0) for x in (100.0, -100.0, 4.0, -4.0, 1.7, -1.7) for y in (0, 1)),
            example([[300.0]], [1], [1.0], 0.0, 0.0),
            *(example([[z], [40.0]], [0, 0], [1.0], 0.0, 0.0) for z in FADING_LOGITS),
            example([[1.0], [-1.0]], [0, 1], [1e4], 0.0, 0.0),
            example([[1.0]], [1], [1.0], -1000.0, 0.5),
        ],
    )


def add_penalty_mistakes(exercise, model, *, intercept=()):
    """Add the slips in the penalty that J and its gradient share, with more spellings for the `intercept`."""
    exercise.mistake(
        "penalty-missing",
        "The result is that of the log-loss alone: the penalty never reaches it.",
        "Change lam, and see whether your result moves. Is the penalty's term computed, added and returned?",
        partial(model, factor=0.0),
    )
    exercise.mistake(
        "intercept-penalized",
        "The intercept is penalised along with the weights. That pulls the predictions towards 0.5, however rare "
        "class 1 is.",
        "J's penalty holds w alone. If you stack b and w in one vector, leave b's entry out of it.",
        partial(model, on_intercept=1.0),
        *(partial(model, on_intercept=1.0, **switches) for switches in MISSCALED[:2]),
        *intercept,
    )
    exercise.mistake(
        "penalty-scale",
        "The penalty has the wrong size. In J it is (lam / 2) · ‖w‖², added after the losses are averaged, so n "
        "plays no part in it.",
        "Compare your penalty term with what it should be. Is the ratio 2, n or lam? The ½ is there to cancel the "
        "2 that comes from differentiating a square.",
        *spellings(model, *MISSCALED),
        lambda X, y, w, b, lam: model(X, y, w, b, lam / len(w)),
        lambda X, y, w, b, lam: model(X, y, w, b, 2 * lam / len(w)),
    )
    exercise.mistake(
        "first-weight-unpenalized",
        "One weight is left out of the penalty. Skipping an entry is right where the intercept is stored in the "
        "same vector; here b is separate, and every entry of w is a weight.",
        "Look for a slice like `[1:]`, or a loop that starts at 1.",
        *spellings(model, {"spared": 0}, {"spared": -1}),
    )
