"""The checks and mistakes that several multiclass exercises share."""

import math
from functools import partial

from graders.multiclass.inputs import (
    ABSENT,
    APART,
    HUGE,
    PLAIN,
    TALL_SHAPES,
    WIDE_GAPS,
    labelled,
    moderate,
    offset,
    rows_apart,
    wide_gaps,
    with_absent_classes,
)


def check_extremes(exercise, strategy, case):
    """Add the checks that tell apart the ways to overflow. `case` makes an example from a batch."""
    for name, fill, examples in [
        ("wide gaps within a row", wide_gaps, WIDE_GAPS),
        ("huge logits", offset, HUGE),
        ("rows far apart", rows_apart, APART),
    ]:
        exercise.check(name, strategy(fill, TALL_SHAPES), cases=6, examples=[*map(case, examples)], edge=True)


def check_with_labels(exercise):
    ordinary = labelled(moderate, TALL_SHAPES)
    exercise.check("ordinary logits", ordinary, cases=14, examples=PLAIN, weight=3)
    exercise.check("classes that do not occur", with_absent_classes(), cases=8, examples=ABSENT, edge=True)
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
