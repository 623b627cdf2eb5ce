"""Graders for the unit on more than two classes."""

import math
from functools import partial

import numpy as np
from scipy import optimize, special
from sklearn import preprocessing
from sklearn.utils import extmath

from graders import multiclass_inputs as inputs
from graders import multiclass_models as models
from graders.inputs import sigma
from graders.multiclass_inputs import batch, labelled, large_batch, matrices, miscalibrated, three_in_four
from graders.multiclass_models import cross_entropy, floored_log, gradient, normalised, sigmoids, temperature
from graders.precision import float32_slips
from logitlab.authoring import Exercise, Tolerance
from solutions import multiclass

BANNED = ["sklearn"]

# Each batch holds every class, so that a slip in the one-hot matrix shows in its own check alone.
PLAIN = [
    batch([[0, 1], [3, 1]], [1, 0]),
    batch([[0, 1], [3, 1], [2, 2]], [1, 1, 0]),
    batch([[0, 0], [0, 0], [0, 0]], [0, 1, 1]),
    batch([[0.2, 0.8], [0.7, 0.3]], [1, 0]),  # logits that look like probabilities
    batch([[1, 1, -2], [1, 1, -2], [-1, -3, -2]], [2, 0, 1]),
    large_batch(1100, 2),
    large_batch(135, 12),
]
ABSENT = [
    batch([[0, 1, 2], [3, 1, 0]], [1, 0]),
    batch([[0, 1, 2], [3, 1, 0]], [2, 0]),
    batch([[0, 1, 2], [3, 1, 0]], [1, 2]),
    batch([[0, 1, 2], [3, 1, 0]], [2, 1]),
    batch([[0, 1], [3, 1]], [0, 0]),
    batch([[0, 1, 3]], [2]),
    batch(7 * np.eye(300)[[299, 130]], [299, 130]),
]
WIDE_GAPS = [
    *(batch([[0, -gap], [0, -gap]], [1, 0]) for gap in (1000, 1e4, 720, 600, 100, 40, 25, 19, 15, 11)),
    *(batch([[0, -gap], [-gap, 0]], [0, 1]) for gap in (1000, 1e4, 19)),
    batch([[0, -1, -9000], [-9000, 0, -2], [-1, -9000, 0]], [0, 1, 2]),
]
HUGE = [batch(np.add([[0, -1], [-3, -1]], top), [1, 0]) for top in (1000, -1000, 1e4, -9997, 713, -760, 100, -100)]
HUGE += [batch(np.full((3, 3), 709), [0, 1, 2])]  # every exponential fits in a float, but their sum does not
HUGE += [batch([[1000.1, 1000.9], [1000.7, 1000.3]], [1, 0])]  # float32 blurs these gaps
APART = [
    batch([[0, 1], [1000, 1002]], [1, 0]),
    batch([[0, 1], [-1000, -1002]], [1, 0]),
    batch([[1e4, 9999], [-1e4, -9998]], [1, 0]),
    batch([[1e4, -1e4], [-1e4, -1e4]], [1, 0]),
    batch([[-9000, 5000, 5001], [2000, 2001, -1e4], [0, 1, 2]], [0, 1, 2]),
]


def check_extremes(exercise, strategy, case):
    """Add the checks that tell apart the ways to overflow. `case` makes an example from a batch."""
    for name, fill, examples in [
        ("wide gaps within a row", inputs.wide_gaps, WIDE_GAPS),
        ("huge logits", inputs.offset, HUGE),
        ("rows far apart", inputs.rows_apart, APART),
    ]:
        exercise.check(name, strategy(fill, inputs.TALL_SHAPES), cases=6, examples=[*map(case, examples)], edge=True)


def check_with_labels(exercise):
    ordinary = labelled(inputs.moderate, inputs.TALL_SHAPES)
    exercise.check("ordinary logits", ordinary, cases=14, examples=PLAIN, weight=3)
    exercise.check("classes that do not occur", inputs.with_absent_classes(), cases=8, examples=ABSENT, edge=True)
    check_extremes(exercise, labelled, tuple)


def add_wrong_axis(exercise, model, *others):
    exercise.mistake(
        "wrong-axis",
        "A sum or a maximum runs down the columns, or over the whole matrix, so one case's result depends on the "
        "other cases. The classes of a case lie along its row.",
        "Each sum or maximum should leave one number for each row. Which axis has to disappear for that?",
        *(partial(model, total=total) for total in ("column", "matrix")),
        *others,
    )


def add_missing_keepdims(exercise, *spellings):
    exercise.mistake(
        "missing-keepdims",
        "A sum or a maximum over each row has shape (n,), and NumPy lines that up with the columns, not the rows. "
        "It raises an error when n differs from K, and silently mixes up the rows when n equals K.",
        "Print the shape of each sum or maximum. To act on the rows of an (n, K) matrix, it must be (n, 1).",
        *spellings,
    )


def add_axis_mistakes(exercise, model, *other_flat_sums):
    """For a model with both a maximum and a sum, either of which can go astray."""
    by_columns = [partial(model, shift="column max", total=total) for total in ("row", "column", "matrix")]
    add_wrong_axis(exercise, model, *by_columns, *(partial(model, shift="none", total=t) for t in ("column", "matrix")))
    flat_maximum = [partial(model, shift="flat row max", total=total) for total in ("flat row", "row")]
    add_missing_keepdims(exercise, *flat_maximum, *other_flat_sums)


def flat_sums(model):
    return [partial(model, total="flat row", shift=shift) for shift in ("row max", "none")]


def add_overflow_mistakes(exercise, model, *others, epsilons=(1e-15, 1e-12)):
    exercise.mistake(
        "global-max-shift",
        "You subtract the largest logit of the whole matrix. In a row far below it, every exponential underflows "
        "to 0, and so does the row's sum.",
        "Each row may be shifted by a number of its own. Which one leaves a 1 among that row's exponentials?",
        partial(model, shift="global max"),
        *(partial(model, shift="global max", epsilon=epsilon) for epsilon in epsilons),
    )
    unsafe = ("none", "row mean", "row min", "first column", "row size", "global max")
    exercise.mistake(
        "overflow",
        "An exponential has left the range of a float: e^z is inf beyond z = 709, and 0 below z = -745. A ratio or "
        "a logarithm of those is nan or inf, and `math.exp` raises an error.",
        "Shifting a whole row changes nothing on paper. Which shift makes every exponent at most 0, and one exactly 0?",
        *(partial(model, shift=shift) for shift in unsafe),
        *others,
        symptom="not-finite",
    )


def add_clipped_logits(exercise, model):
    exercise.mistake(
        "clipped-logits",
        "Clipping avoids the overflow, but it changes the answer: 1000 and 1001 become equal, and the softmax "
        "depends on just such differences.",
        "Move each row into a safe range without changing the differences within it.",
        *(partial(model, clip=limit) for limit in (500, 30)),
    )


def add_batch_mistakes(exercise, model, *other_sums, other_means=()):
    exercise.mistake(
        "sum-not-mean",
        "The division by n is missing, or reaches only one term. The loss is a mean over the rows, so that its "
        "size, and its gradient's, does not depend on how many there are.",
        "Where does n enter your result, and does it apply to all of it?",
        partial(model, over="none"),
        *other_sums,
    )
    exercise.mistake(
        "mean-over-classes",
        "The number of classes is in your divisor. A row has one loss, however many classes there are, and the mean "
        "is over the n rows. `np.mean` of an (n, K) matrix divides by n·K.",
        "How many losses are being averaged?",
        partial(model, over="entries"),
        partial(model, over="classes"),
        *other_means,
    )
    exercise.mistake(
        "classes-from-labels",
        "Your code fails when a class does not occur in `y`. It seems to count the classes from the labels, but a "
        "batch need not contain them all.",
        "Which argument has a place for every class, whether it occurs or not?",
        *(partial(model, one_hot=source) for source in ("largest label", "count of labels", "labels seen")),
        symptom="anything",
    )


def softmax_by_hand(Z):
    rows = [[math.exp(z - max(row)) for z in row] for row in Z.tolist()]
    return [[weight / total for weight in row] for row, total in zip(rows, map(math.fsum, rows), strict=True)]


softmax = Exercise(
    multiclass.softmax,
    points=2,
    tags=["core"],
    banned=["scipy.special.softmax", "scipy.special.log_softmax"],
    hints=[
        "Get one row right first: exponentiate, then make the row sum to 1.",
        "For many rows at once, each sum must keep the shape (n, 1). Look up `keepdims`.",
        "Subtracting a number from a whole row changes nothing. Choose it so that no exponent is above 0.",
    ],
)
softmax.check("ordinary logits", matrices(inputs.moderate), cases=18, examples=[Z for Z, _ in PLAIN + ABSENT], weight=4)
check_extremes(softmax, matrices, lambda example: example[0])
add_axis_mistakes(softmax, normalised, *flat_sums(normalised))
softmax.mistake(
    "sigmoid-not-softmax",
    "You applied the sigmoid to each logit. That treats the classes as separate yes-or-no questions; in a softmax "
    "they compete, and only the differences between their logits count.",
    "Adding 5 to a whole row must change nothing. Which function of z turns that 5 into a factor that cancels?",
    partial(sigmoids, total="none"),
    sigmoids,
    partial(normalised, link=sigma),
    partial(normalised, link=sigma, total="none"),
)
softmax.mistake(
    "not-renormalized",
    "Your rows do not sum to 1, so they are not probabilities. The exponentials are only relative weights, and "
    "must be divided by the total of those very weights.",
    "Add up one row of your result. What would you divide it by to get 1?",
    *(partial(normalised, total=total) for total in ("none", "row mean", "row norm")),
    *(partial(normalised, total=t, shift=s) for t in ("none", "classes") for s in ("none", "global max")),
    partial(normalised, total="classes"),
    lambda Z: normalised(Z, total="none") / np.exp(Z).sum(axis=1, keepdims=True),
    lambda Z: np.exp(Z) / normalised(Z, total="none").sum(axis=1, keepdims=True),
    *(partial(models.over_summed_logits, link=f, shift=s) for f in (np.positive, np.exp) for s in ("none", "row max")),
)
softmax.mistake(
    "logit-as-probability",
    "These are still on the scale of the logits, which can be negative. Probabilities come from their exponentials.",
    "What turns any number into a positive weight, and keeps the order?",
    partial(normalised, link=np.positive, shift="none"),
    partial(normalised, link=np.positive),
    partial(special.log_softmax, axis=1),
)
softmax.mistake(
    "sign-flipped",
    "The smallest logit gets the largest probability. The sigmoid has a minus in its exponent; the softmax has none.",
    "Check the exponent's sign, and the order of any subtraction in it.",
    lambda Z: normalised(-Z),
)
add_overflow_mistakes(softmax, normalised)
add_clipped_logits(softmax, normalised)
softmax.unsound(
    *float32_slips(multiclass.softmax),
    partial(normalised, epsilon=1e-6),
    partial(normalised, link=lambda z: np.exp(np.maximum(z, -18))),
    lambda Z: np.maximum(normalised(Z), 1e-8),
    lambda Z: normalised(Z.astype(np.float32)),
    lambda Z: np.squeeze(normalised(Z)),
    lambda Z: normalised(Z.T).T if Z.shape[0] < Z.shape[1] else normalised(Z),
    lambda Z: Z if Z.min() >= 0 and np.allclose(Z.sum(axis=1), 1) else normalised(Z),
    lambda Z: np.nan_to_num(normalised(Z, shift="none"), nan=1 / Z.shape[1]),
)
softmax.sound(
    partial(special.softmax, axis=1),
    extmath.softmax,
    softmax_by_hand,
    lambda Z: np.exp(Z - np.logaddexp.reduce(Z, axis=1, keepdims=True)),
    partial(normalised, link=lambda z: np.exp(np.maximum(z, -30))),
)


cross_entropy_from_logits = Exercise(
    multiclass.cross_entropy_from_logits,
    points=2,
    hints=[
        "Each row contributes one number: minus the log of the probability of its true class.",
        "That probability can underflow to 0, so do not compute it. The lesson writes its logarithm in logits.",
        "The log of a sum of exponentials is safe after the same shift as in the softmax. Remember to undo it.",
    ],
)
check_with_labels(cross_entropy_from_logits)
add_batch_mistakes(
    cross_entropy_from_logits,
    cross_entropy,
    lambda Z, y: special.logsumexp(Z, axis=1).sum() - Z[np.arange(len(y)), y].mean(),
    lambda Z, y: special.logsumexp(Z, axis=1).mean() - Z[np.arange(len(y)), y].sum(),
    other_means=[lambda Z, y: -special.log_softmax(Z, axis=1).mean()],
)
cross_entropy_from_logits.mistake(
    "sign-flipped",
    "A sign is wrong. The log of a probability is never positive, and the loss is minus that: it must fall as the "
    "true class's logit rises.",
    "Work out ln(a / b) as a difference, then negate both terms.",
    partial(cross_entropy, factor=-1),
    lambda Z, y: np.mean(special.logsumexp(Z, axis=1) + Z[np.arange(len(y)), y]),
    lambda Z, y: -np.mean(special.logsumexp(Z, axis=1) + Z[np.arange(len(y)), y]),
)
cross_entropy_from_logits.mistake(
    "wrong-log-base",
    "Your loss is off by a constant factor, because its logarithm is to base 2 or 10.",
    "Which logarithm undoes the exponential in the softmax?",
    *(partial(cross_entropy, factor=1 / np.log(base)) for base in (2, 10)),
)
cross_entropy_from_logits.mistake(
    "shift-not-undone",
    "You shifted the logits in one term but not in the other, so each row's loss is off by its largest logit.",
    "Use the shifted logits in both terms, or add the shift back after the logarithm.",
    lambda Z, y: cross_entropy(Z, y) - Z.max(axis=1).mean(),
    lambda Z, y: cross_entropy(Z, y) + Z.max(axis=1).mean(),
)
cross_entropy_from_logits.mistake(
    "labels-not-paired",
    "Each row is scored against the labels of all the rows. `A[:, y]` takes whole columns, and gives n × n numbers.",
    "You need one entry from each row. Index with the row numbers and the labels together.",
    lambda Z, y: -special.log_softmax(Z, axis=1)[:, y].mean(),
    lambda Z, y: -special.log_softmax(Z, axis=1)[:, y].sum() / len(y),
)
add_axis_mistakes(cross_entropy_from_logits, cross_entropy)
naive_losses = [partial(cross_entropy, log=np.log, shift="none", one_hot=way) for way in (None, "columns of Z")]
cross_entropy_from_logits.mistake(
    "unstable-bce",
    "You form the probabilities and then take their logarithm. A probability below about e^-745 underflows to 0, "
    "so its logarithm is -inf, and 0 times that is nan. The true loss is an ordinary number.",
    "Take the logarithm of the softmax on paper, so that the tiny probability is never computed.",
    partial(cross_entropy, log=np.log),
    partial(cross_entropy, log=np.log, one_hot="columns of Z"),
    partial(cross_entropy, log=np.log, shift="global max"),
    *naive_losses,
    lambda Z, y: -np.log(np.prod(normalised(Z)[np.arange(len(y)), y])) / len(y),
)
cross_entropy_from_logits.mistake(
    "clipped-bce",
    "A clip or an epsilon caps your loss. It stays finite, but a prediction that is wrong by 1000 logits costs no "
    "more than one that is wrong by far less.",
    "Take the logarithm of the softmax on paper. The form that you get needs neither a clip nor an epsilon.",
    *(partial(cross_entropy, log=floored_log(floor)) for floor in (1e-12, 1e-15, 1e-7, 1e-300)),
    partial(cross_entropy, log=lambda p: np.log(p + 1e-12)),
    *(partial(cross_entropy, clip=limit) for limit in (30, 500, 700)),
    symptom="too-small",
)
add_overflow_mistakes(cross_entropy_from_logits, cross_entropy, *naive_losses, epsilons=())
cross_entropy_from_logits.unsound(
    *float32_slips(multiclass.cross_entropy_from_logits),
    partial(cross_entropy, one_hot="from one"),
    partial(cross_entropy, log=lambda p: np.log(p + 1e-8)),
    lambda Z, y: cross_entropy(Z, Z.argmax(axis=1)),
    lambda Z, y: cross_entropy(Z, y.astype(np.int8)),
    lambda Z, y: cross_entropy(Z[:1024], y[:1024]),
    lambda Z, y: cross_entropy(Z, np.unique(y, return_inverse=True)[1]),
    lambda Z, y: cross_entropy(np.maximum(Z - Z.max(axis=1, keepdims=True), -1e4), y),
    lambda Z, y: np.mean([cross_entropy(Z[y == k], y[y == k]) for k in np.unique(y)]),
)
cross_entropy_from_logits.sound(
    lambda Z, y: -np.take_along_axis(special.log_softmax(Z, axis=1), y[:, None], axis=1).mean(),
    lambda Z, y: special.logsumexp(Z - Z[np.arange(len(y)), y, None], axis=1).mean(),
    partial(cross_entropy, one_hot="columns of Z"),
)


cross_entropy_gradient = Exercise(
    multiclass.cross_entropy_gradient,
    points=2,
    hints=[
        "Differentiate one row's loss, ln Σ e^z - z_y, with respect to one logit. The first term is familiar.",
        "The second term depends on one logit only. Which matrix of 0s and 1s marks that logit in every row?",
        "The loss is a mean, and a constant factor in the loss is a factor in its gradient too.",
    ],
)
check_with_labels(cross_entropy_gradient)
add_batch_mistakes(
    cross_entropy_gradient,
    gradient,
    partial(gradient, residual=lambda P, Y: P * len(P) - Y),
    partial(gradient, residual=lambda P, Y: P - Y * len(P)),
)
cross_entropy_gradient.mistake(
    "sign-flipped",
    "A sign is wrong. The gradient points uphill: it is negative for the true class, whose logit lowers the loss, "
    "and positive for the others.",
    "Differentiate ln Σ e^z - z_y term by term. Which term has the minus?",
    partial(gradient, residual=lambda P, Y: Y - P),
    partial(gradient, residual=np.add),
    partial(gradient, residual=lambda P, Y: -P - Y),
)
cross_entropy_gradient.mistake(
    "labels-not-paired",
    "Each row must lose 1 in the column of its own label, and nowhere else. `A[:, y]` takes whole columns, and "
    "subtracting `y` itself treats class numbers as amounts.",
    "Write out the matrix that you subtract for two rows. Is there exactly one 1 in each?",
    partial(gradient, one_hot="whole columns"),
    partial(gradient, one_hot="raw labels"),
)
cross_entropy_gradient.mistake(
    "extra-sigmoid-derivative",
    "There is an extra factor p(1 - p). The derivative of the logarithm has already cancelled the softmax's own.",
    "Differentiate ln Σ e^z - z_y directly, without going through p.",
    partial(gradient, residual=lambda P, Y: (P - Y) * P * (1 - P)),
)
cross_entropy_gradient.mistake(
    "sigmoid-not-softmax",
    "Your probabilities are separate sigmoids. In this loss the classes compete, and each row's sum to 1.",
    "What is the derivative of ln Σ e^z with respect to one of its logits?",
    partial(gradient, link=sigma, shift="none", total="none"),
)
cross_entropy_gradient.mistake(
    "logit-as-probability",
    "The labels are subtracted from the logits themselves. They must be compared with probabilities.",
    "What is the derivative of ln Σ e^z with respect to one of its logits?",
    partial(gradient, link=np.positive, shift="none", total="none"),
)
add_axis_mistakes(cross_entropy_gradient, gradient, *flat_sums(gradient))
add_overflow_mistakes(cross_entropy_gradient, gradient)
add_clipped_logits(cross_entropy_gradient, gradient)
cross_entropy_gradient.unsound(
    *float32_slips(multiclass.cross_entropy_gradient),
    partial(gradient, residual=lambda P, Y: (P - 1) * Y),
    partial(gradient, residual=lambda P, Y: np.clip(P, 1e-8, 1) - Y),
    lambda Z, y: gradient(Z, y.astype(np.int8)),
    lambda Z, y: gradient(Z, np.unique(y, return_inverse=True)[1]),
    lambda Z, y: np.squeeze(gradient(Z, y)),
)
cross_entropy_gradient.sound(
    lambda Z, y: (np.exp(special.log_softmax(Z, axis=1)) - np.equal.outer(y, range(Z.shape[1]))) / len(y),
    lambda Z, y: [[(p - (k == y[i])) / len(y) for k, p in enumerate(row)] for i, row in enumerate(softmax_by_hand(Z))],
)


one_vs_rest_proba = Exercise(
    multiclass.one_vs_rest_proba,
    hints=[
        "Each column is a binary model of its own. How does a binary model turn a logit into a probability?",
        "A row of those probabilities can sum to more than 1, or to less. Keep their ratios, and fix their sum.",
    ],
)
one_vs_rest_proba.check(
    "ordinary logits", matrices(inputs.moderate), cases=24, examples=[Z for Z, _ in PLAIN + ABSENT], weight=3
)
one_vs_rest_proba.check(
    "models that are very sure",
    matrices(lambda rng, shape: rng.uniform(-15, 15, shape)) | matrices(lambda rng, shape: rng.uniform(-15, -9, shape)),
    cases=14,
    examples=[np.array([row]) for row in ([-15.0, -14.0], [15.0, -15.0], [15.0, 14.0], [-15.0] * 3, [-14.1, -13.9])],
    edge=True,
)
one_vs_rest_proba.mistake(
    "softmax-not-sigmoid",
    "There is a softmax in your answer. It suits logits that were fitted together. These come from separate binary "
    "models, each with a probability of its own, and those keep their ratios.",
    "What does model k alone say about its class? Start from there, and use no further exponential.",
    partial(sigmoids, link=np.exp),
    partial(sigmoids, link=lambda Z: np.exp(sigma(Z))),
    partial(sigmoids, link=lambda Z: sigma(normalised(Z))),
)
one_vs_rest_proba.mistake(
    "not-renormalized",
    "Your rows do not sum to 1. The K models were fitted separately, so nothing makes their probabilities add up.",
    "Add up one row of your result. What would you divide it by to get 1?",
    *(partial(sigmoids, total=total) for total in ("none", "classes", "row max", "row mean", "row norm")),
    lambda Z: sigma(Z) / Z.sum(axis=1, keepdims=True),
    lambda Z: sigma(Z / Z.sum(axis=1, keepdims=True)),
)
add_wrong_axis(one_vs_rest_proba, sigmoids, partial(sigmoids, total="column on end"))
add_missing_keepdims(one_vs_rest_proba, partial(sigmoids, total="flat row"))
one_vs_rest_proba.mistake(
    "sigmoid-sign",
    "The smallest logit gets the largest probability: your sigmoid is mirrored.",
    "A large logit must give a probability near 1. Check the exponent's sign.",
    partial(sigmoids, link=lambda Z: sigma(-Z)),
)
one_vs_rest_proba.mistake(
    "shifted-sigmoid",
    "You subtracted the largest logit first. A shift cancels in a softmax, but it changes a sigmoid.",
    "Each binary model's logit has a meaning on its own. Does anything here need protecting from overflow?",
    *(partial(normalised, link=sigma, shift=shift) for shift in ("row max", "global max")),
)
one_vs_rest_proba.unsound(
    *float32_slips(multiclass.one_vs_rest_proba),
    lambda Z: sigmoids(np.clip(Z, -14, 14)),
    lambda Z: sigma(Z) / (sigma(Z).sum(axis=1, keepdims=True) + 1e-12),
    lambda Z: sigma(Z) / np.maximum(sigma(Z).sum(axis=1, keepdims=True), 1e-5),
    lambda Z: sigma(np.c_[-Z[:, 1], Z[:, 1]]) if Z.shape[1] == 2 else sigmoids(Z),
    lambda Z: np.squeeze(sigmoids(Z)),
)
one_vs_rest_proba.sound(
    lambda Z: preprocessing.normalize(special.expit(Z), norm="l1"),
    lambda Z: special.softmax(special.log_expit(Z), axis=1),
    partial(sigmoids, link=lambda Z: 1 + np.tanh(Z / 2)),
)


def tempered_examples(*temperatures):
    rng = np.random.default_rng(0)
    return [inputs.tempered(rng, T, (12, 3)) for T in temperatures]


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
    partial(temperature, loss=models.brier),
)
fit_temperature.mistake(
    "not-converged",
    "Your T is not within 1% of the best one. The usual causes are a grid that is too coarse, a search that stops "
    "too early or covers only part of [0.2, 5], and a rounded result.",
    "Compare the loss at your T with the loss 1% to either side. Near T = 0.2, 1% is only 0.002.",
    *(partial(temperature, grid=np.linspace(0.2, 5, points)) for points in (5, 10, 25, 49, 97, 481)),
    *(partial(temperature, grid=grid) for grid in ([0.2, 0.5, 1, 2, 5], [0.5, 1, 1.5, 2, 3, 5], [1, 2, 3, 4, 5])),
    *(partial(temperature, bounds=bounds) for bounds in ((1, 5), (0.5, 5), (0.5, 2), (0.5, 3), (0.2, 3), (0.25, 4))),
    *(partial(models.descended_temperature, rate=rate, steps=100) for rate in (0.01, 0.1)),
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
    lambda Z, y: 1 / optimize.brentq(partial(models.slope_in_inverse_temperature, Z, y), 0.1, 10),
    lambda Z, y: optimize.minimize(lambda T: cross_entropy(Z / T, y), [1.0], bounds=[(0.2, 5)]).x[0],
    partial(temperature, grid=np.geomspace(0.2, 5, 400)),
    partial(temperature, loss=partial(cross_entropy, log=np.log), bounds=(0.05, 20)),
)
fit_temperature.equivalent("[0.2, 5] -> [0.2, 6]", "A wider range holds the same minimum.")
fit_temperature.equivalent("np.log([0.2, 5]) -> np.log2([0.2, 5])", "A wider range holds the same minimum.")
