"""The grader for `standardize`."""

import statistics
from functools import partial

import numpy as np

from graders.protocol.inputs import two_sets
from graders.protocol.wrong_answers import mixed_statistics, or_one, standardize_with
from graders.shared.float32 import float32_slips
from graders.shared.inputs import LARGE_SIZES, SMALL_SIZES
from logitlab.authoring import Exercise
from solutions import protocol


def standard_scaler(X_train, X_test):
    from sklearn.preprocessing import StandardScaler

    scaler = StandardScaler()
    return scaler.fit_transform(X_train), scaler.transform(X_test)


def column_by_column(X_train, X_test):
    columns = [(statistics.fmean(column), statistics.pstdev(column) or 1.0) for column in X_train.T.tolist()]
    return [[[(x - m) / s for x, (m, s) in zip(row, columns, strict=True)] for row in X] for X in (X_train, X_test)]


standardize = Exercise(
    protocol.standardize,
    points=2,
    hints=[
        "You need one mean and one deviation for each column. Which rows may they come from?",
        "The test rows are shifted and divided by the very same numbers as the training rows.",
        "Find the constant columns from their values: rounding can leave their deviation just above 0.",
    ],
)
standardize.check(
    "ordinary columns",
    two_sets([size for size in SMALL_SIZES if size[0] > 1]),
    cases=24,
    weight=4,
    examples=[(np.array([[1.0, 0.0], [5.0, 8.0]]), np.array([[9.0, 2.0], [3.0, 16.0]]))],
)
standardize.check(
    "constant columns and single rows",
    two_sets(SMALL_SIZES, constants=[2.0, 0.0, -3.5, 64.0]),
    cases=14,
    edge=True,
    examples=[
        (np.array([[5.0], [5.0]]), np.array([[7.0]])),
        (np.array([[1.0, 2.0]]), np.array([[3.0, 2.0]])),
        (np.array([[0.0, 1.0], [0.0, -1.0]]), np.array([[0.0, 400.0]])),
        (np.array([[1.0, 3.0], [1.0, 3.0], [4.0, 3.0], [1.0, 3.0]]), np.array([[2.0, 5.0], [2.0, 3.0]])),
    ],
)
standardize.check(
    "constants such as 0.1",
    two_sets([(3, 2), (7, 3), (12, 4), (6, 1)], constants=[0.1, 0.7, -2.3, 36.6]),
    cases=6,
    edge=True,
    examples=[
        (np.full((3, 1), 0.1), np.array([[1.0]])),
        (np.c_[np.arange(7.0), np.full(7, 98.6)], np.array([[2.0, 99.1]])),
        (np.full((12, 2), [-0.7, 85.4]), np.array([[0.3, 85.4]])),
    ],
)
standardize.check(
    "tiny and huge scales",
    two_sets([(7, 3), (12, 4), (4, 1), (5, 2), LARGE_SIZES[0]], scales=(1e-9, 1e9), offset=100.0),
    cases=10,
    edge=True,
    examples=[
        (np.array([[0.0], [4e-10]]), np.array([[1e-9], [3e-10]])),
        (np.array([[100.1], [100.4]]), np.array([[100.3]])),
        (np.array([[1e6], [1e6 + 2]]), np.array([[1e6 + 5]])),
    ],
)
standardize.mistake(
    "leak-scaler",
    "The test rows help to set the mean or the deviation. So they shape the data that the model learns from, "
    "and the test is no longer about unseen cases.",
    "Would `Z_train` change if `X_test` did? Compute both statistics before you touch `X_test`.",
    partial(standardize_with, seen=lambda a, b: [np.vstack([a, b])] * 2),
    partial(standardize_with, seen=lambda a, b: (b, b)),
    partial(standardize_with, seen=lambda a, b: (a, np.vstack([a, b]))),
    partial(mixed_statistics, means=(2, 2), deviations=(0, 0)),
    partial(mixed_statistics, means=(0, 0), deviations=(2, 2)),
    partial(mixed_statistics, means=(0, 0), deviations=(1, 1)),
    partial(mixed_statistics, means=(1, 1), deviations=(0, 0)),
    voids=True,
)
standardize.mistake(
    "test-scaled-separately",
    "The test set is scaled by its own statistics. The same raw value then means one thing in training and "
    "another in the test, and a real shift between the two is erased.",
    "Learn the mean and the deviation once, from `X_train`. With a scaler, the test set gets `transform` alone.",
    partial(standardize_with, seen=lambda a, b: (a, b)),
    partial(mixed_statistics, means=(0, 1), deviations=(0, 0)),
    partial(mixed_statistics, means=(0, 0), deviations=(0, 1)),
    voids=True,
)
standardize.mistake(
    "sample-deviation",
    "This deviation divides by n - 1. `StandardScaler`, and this task, use the population one, which divides by n.",
    "Look at `ddof`. pandas and `statistics.stdev` default to the sample deviation; NumPy does not.",
    partial(standardize_with, spread=partial(np.std, ddof=1)),
)
standardize.mistake(
    "wrong-axis",
    "The statistics are taken along the rows, or over the whole table. Each feature has its own unit, so each "
    "column needs its own mean and deviation.",
    "For X of shape (n, d), the means must have shape (d,). Which `axis` gives that?",
    partial(standardize_with, axis=None),
    partial(standardize_with, axis=1),
    partial(standardize_with, axis=1, seen=lambda a, b: (a, b)),
    partial(standardize_with, spread=lambda X, **_: X.std()),
    partial(standardize_with, centre=lambda X, **_: X.mean()),
    lambda a, b: tuple((X - a.mean(axis=1)) / or_one(a.std(axis=1)) for X in (a, b)),
)
standardize.mistake(
    "variance-not-deviation",
    "You divide by the variance, which is in squared units. The scaled columns then still depend on the unit.",
    "Which function of the variance has the same unit as the data?",
    partial(standardize_with, spread=np.var),
)
standardize.mistake(
    "statistics-after-scaling",
    "`X_train` is scaled first, and the statistics for the test set are then taken from the result, whose mean "
    "is 0. Or the test set is not scaled at all.",
    "Keep the raw mean and deviation in variables of their own, and apply them to both sets.",
    lambda a, b: (standardize_with(a, b)[0], b),
)
standardize.mistake(
    "zero-division",
    "A constant column has a deviation of 0. Dividing by that gives nan or inf, and dividing by a tiny number "
    "makes any other test value huge. Such a column is to be centred, then divided by 1.",
    "Which columns hold a single value? Divide those by 1, and leave the other deviations exactly as they are.",
    partial(standardize_with, guard=lambda s: s),
    *(partial(standardize_with, guard=lambda s, tiny=tiny: s + tiny) for tiny in (1e-8, 1e-10, 1e-12, 1e-15)),
    *(partial(standardize_with, guard=partial(np.maximum, tiny)) for tiny in (1e-6, 1e-8, np.finfo(float).eps)),
    partial(standardize_with, guard=lambda s: np.where(s == 0, np.inf, s)),
    lambda a, b: tuple(map(np.nan_to_num, standardize_with(a, b, guard=lambda s: s))),
    symptom="not-finite",
)
standardize.mistake(
    "constant-by-deviation",
    "A constant column is recognised by a deviation of 0, or nearly 0. But the mean of three 0.1s is rounded, so "
    "their computed deviation is 1e-17, and dividing by that makes any other test value huge.",
    "Print `np.std([0.1] * 3)`. How can you tell that a column's values are all equal, without any arithmetic?",
    partial(standardize_with, guard=or_one),
    *(partial(standardize_with, guard=partial(or_one, limit=limit)) for limit in (np.finfo(float).eps, 1e-14)),
    symptom="anything",
)
standardize.unsound(
    *float32_slips(protocol.standardize),
    partial(standardize_with, guard=partial(np.maximum, 1.0)),
    *(partial(standardize_with, guard=partial(or_one, limit=limit)) for limit in (1e-8, 5e-10)),
    partial(standardize_with, spread=lambda X, **how: X.std(**how) * (X[0] != X[-1])),
    partial(standardize_with, guard=lambda s: s if s.all() else 1.0),
    partial(standardize_with, centre=lambda X, **_: X.mean(axis=0) * (X.std(axis=0) > 0)),
    lambda a, b: tuple(np.clip(Z, -100, 100) for Z in standardize_with(a, b)),
)
standardize.sound(
    standard_scaler,
    column_by_column,
    standardize_with,
    *(partial(standardize_with, guard=partial(or_one, limit=limit)) for limit in (1e-12, 1e-10)),
)
