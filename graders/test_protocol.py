"""Graders for the unit on an honest protocol."""

import statistics
from functools import partial

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st
from scipy.special import logit

from graders.inputs import LARGE_SIZES, SMALL_SIZES, log_uniform, sigma
from graders.precision import float32_slips
from graders.protocol_mistakes import declare_mistakes
from graders.protocol_model import Recipe, Study, error_rate, library, log_loss, newton, right_answers
from graders.protocol_probe import find_leaks
from graders.protocol_studies import studies
from logitlab.authoring import Exercise, Tolerance, drawn
from solutions import protocol

SOLVER_TOLERANCE = Tolerance(relative=0, absolute=2e-3, near=0)
SOLVERS = [newton, *map(library, ["lbfgs", "newton-cg", "sag", "saga"])]


@drawn
def two_sets(draw, rng, sizes, scales=(1.0, 1.0), offset=3.0, constants=()):
    """`(X_train, X_test)` from different populations. One training column may hold one of the `constants`."""
    n, d = draw(st.sampled_from(sizes))
    scale, centre = log_uniform(rng, *scales, d), rng.normal(size=d) * offset
    noise = rng.normal(size=(n, d))
    train = (centre + noise / or_one(noise.std(axis=0)) * rng.uniform(0.5, 3, d)) * scale
    test = (centre + 1 + rng.normal(size=(draw(st.sampled_from([3, n, d, 5, 2])), d)) * 2) * scale
    if constants:
        train[:, rng.integers(d)] = draw(st.sampled_from(constants))
    return train, test


def or_one(spread, limit=0.0):
    return np.where(spread <= limit, 1.0, spread)


def standardize_with(X_train, X_test, *, seen=lambda a, b: (a, a), centre=np.mean, spread=np.std, guard=None, axis=0):
    """`seen` gives the rows whose statistics scale each set. A `guard` sees the spreads alone, and not the rows."""

    def scale(X, like):
        middle, width, span = (measure(like, axis=axis, keepdims=True) for measure in (centre, spread, np.ptp))
        return (X - middle) / (guard(width) if guard else or_one(width * (span > 0)))

    return tuple(map(scale, (X_train, X_test), seen(X_train, X_test)))


def mixed_statistics(X_train, X_test, *, means, deviations):
    """Scale by the means of one pair of sets and the deviations of another, each given by position."""
    sets = X_train, X_test, np.vstack([X_train, X_test])
    return tuple((sets[i] - sets[means[i]].mean(axis=0)) / or_one(sets[deviations[i]].std(axis=0)) for i in (0, 1))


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


LABELS = [
    [0, 1],
    [-1, 1],
    [1, 2],
    [0, 1, 2],
    [0, 1, 2, 3, 4],
    [1, 10, 2, 100],
    [-2, -1, 0, 3],
    ["fraud", "honest"],
    ["no", "yes"],
    ["0", "1", "10"],
    ["spam", "not spam", "spam?", "Spam"],
]


@drawn
def predictions(draw, rng, shuffled):
    """`(proba, classes, event)`."""
    classes = LABELS[rng.integers(len(LABELS))]
    classes = rng.permutation(classes) if shuffled else np.sort(classes)
    n = draw(st.sampled_from([3, len(classes), 1, 2, 7]))
    return rng.dirichlet(np.ones(len(classes)), n), classes, rng.choice(classes).item()


def column(index):
    return lambda proba, classes, event: proba[:, index(list(classes), event)]


TWO_ROWS = np.array([[0.9, 0.1], [0.3, 0.7]])

event_probability = Exercise(
    protocol.event_probability,
    hints=[
        "A label is a name, not a position. `classes[k]` says which label column k stands for.",
        "Find the position of `event` in `classes`, as one integer, and take that column.",
    ],
)
event_probability.check(
    "sorted labels",
    predictions(shuffled=False),
    weight=2,
    examples=[
        (TWO_ROWS, np.array(labels), event)
        for labels, event in [([0, 1], 0), ([0, 1], 1), ([1, 2], 1), ([-1, 1], -1), (["fraud", "honest"], "fraud")]
    ]
    + [(np.array([[0.2, 0.5, 0.3]]), np.array([1, 2, 3]), 2)],
)
event_probability.check(
    "labels in any order",
    predictions(shuffled=True),
    examples=[
        (TWO_ROWS, np.array(labels), labels[1])
        for labels in ([1, 0], [10, 1], ["spam?", "spam"], ["not spam", "spam"], ["Spam", "spam"], [1000001, 1000000])
    ]
    + [(np.array([[1.0, 0.0], [0.0, 1.0]]), np.array([1, 0]), 1)],
)
event_probability.mistake(
    "positive-class-swapped",
    'You take a fixed column, or the wrong one of two. With classes ["fraud", "honest"], column 1 is the chance '
    "of being honest, so every risk comes out reversed.",
    "Let `classes` and `event` decide the column.",
    *(column(lambda classes, event, k=k: k) for k in (1, -1, 0)),
    column(lambda classes, event: -1 - classes.index(event)),
    column(lambda classes, event: int(classes[0] != event)),
    column(lambda classes, event: int(classes[1] == event)),
    column(lambda classes, event: classes.index(max(classes))),
    lambda *args: 1 - protocol.event_probability(*args),
)
event_probability.mistake(
    "label-as-index",
    "The label, or its rank, is used as a column number. That works only while the classes are 0, 1, 2, ... in "
    "order, and they may be any integers or strings, in any order.",
    "Search `classes`, as it is given, for the place where `event` stands.",
    column(lambda classes, event: event),
    column(lambda classes, event: int(event)),
    column(lambda classes, event: classes.index(event) if isinstance(event, str) else event),
    column(lambda classes, event: classes[event]),
    column(lambda classes, event: sorted(classes).index(event)),
    column(np.searchsorted),
)
event_probability.mistake(
    "wrong-axis",
    "You take a row of `proba`, which is one case. A class is a column.",
    "The result has one number for each case. Which index runs over the cases?",
    lambda proba, classes, event: proba[list(classes).index(event)],
)
event_probability.unsound(
    lambda proba, classes, event: proba[:, classes == event].squeeze(),
    lambda *args: np.clip(protocol.event_probability(*args), 1e-6, 1),
    column(lambda classes, event: [str(event) in str(label) for label in classes].index(True)),
    column(lambda classes, event: [str(label).lower() for label in classes].index(str(event).lower())),
)
event_probability.sound(
    lambda proba, classes, event: proba @ (classes == event),
    lambda proba, classes, event: [dict(zip(classes, row, strict=True))[event] for row in proba],
)


@drawn
def sites(draw, rng, sizes, d, C):
    """`(X, y, C, folds)`, where each fold holds out a population of its own."""
    site = rng.permutation(np.repeat(range(len(sizes)), sizes))
    X = rng.normal(size=(len(site), d)) * log_uniform(rng, 0.6, 1.8, (len(sizes), d))[site]
    X[:, 0] += rng.permutation(np.linspace(-1.5, 1.5, len(sizes)))[site]
    y = 1 * (rng.random(len(site)) < sigma(X @ np.linspace(1.2, -0.8, d) - 0.9))
    folds = [(np.flatnonzero(site != k), np.flatnonzero(site == k)) for k in range(len(sizes))]
    for _, held in folds:
        y[held[:4]] = 0, 1, 0, 1
    X = X * rng.permutation(np.geomspace(8, 0.1, d))
    assume(all(np.abs(logits(X, y, C, fit)).max() < 13 for fit, _ in folds))
    return X, y, C, folds


def logits(X, y, C, fit):
    """Those of all the rows, from the model of the rows `fit`."""
    return logit(Recipe().predict(None, "cv", X[fit], y[fit], X, [C])[0])


def with_a_gap(case):
    """Leave some events out of each fit, as a purged time series does, and make one of them a confident mistake."""
    X, y, C, folds = case
    folds = [(np.delete(fit, np.flatnonzero(y[fit])[::2]), held) for fit, held in folds]
    (fit, held), X = folds[0], X.copy()
    z = logits(X, y, C, fit)
    X[held[y[held] == 1][0]] = X[z.argmin()] + (X[z.argmin()] - X[z.argmax()]) * (14.9 + z.min()) / np.ptp(z)
    return X, y, C, folds


def with_a_rare_feature(case):
    """Add a 0/1 feature that occurs only in the first fold's held-out rows, so that it is constant in that fit."""
    X, y, C, folds = case
    return np.c_[X, np.isin(np.arange(len(y)), folds[0][1][::3])], y, C, folds


def cross_validate(X, y, C, folds, **switches):
    return float(Recipe(**switches).losses(Study(X, y, Cs=np.array([C]), folds=folds))[0])


def library_folds(study, y, k, stratified):
    from sklearn.model_selection import KFold, StratifiedKFold

    return (StratifiedKFold if stratified else KFold)(k or len(study.folds)).split(study.X_train, y)


def loss_of_decisions(eps):
    return lambda y, p: error_rate(y, p) * -np.log(eps)


cross_validated_log_loss = Exercise(
    protocol.cross_validated_log_loss,
    points=3,
    tolerance=SOLVER_TOLERANCE,
    seconds=20,
    hints=[
        "Write it for one fold first: fit on the first indices, and predict probabilities for the second.",
        "The scaler belongs inside the loop. `make_pipeline` ties it to the model, so that one `fit` does both.",
        "Take one log-loss for each fold, then the plain mean of those.",
    ],
)
cross_validated_log_loss.check(
    "folds from different populations",
    # On fewer rows or features, or at a more extreme C, an unseeded sag or saga can stop outside the tolerance.
    st.tuples(sites((44, 20, 30), 3, 0.1), sites((56, 24), 3, 0.3), sites((60, 44), 3, 2.5)).map(list),
    cases=2,
)
cross_validated_log_loss.check(
    "folds that leave rows out, and a confident mistake",
    sites((70, 60), 3, 0.3).map(with_a_gap),
    cases=1,
    weight=0.25,
    edge=True,
)
cross_validated_log_loss.check(
    "a column that is constant within a fold",
    sites((60, 50), 3, 0.3).map(with_a_rare_feature),
    cases=1,
    weight=0.25,
    edge=True,
)
cross_validated_log_loss.mistake(
    "leak-scaler",
    "The scaler is fitted on all the rows, so it has seen the ones that each fold holds out. The loss then no "
    "longer tells how the model copes with rows that are new to it.",
    "Fit a new scaler in each fold, on that fold's training rows, or cross-validate a pipeline of both steps.",
    partial(cross_validate, cv_scaler="train"),
    voids=True,
)
cross_validated_log_loss.mistake(
    "test-scaled-separately",
    "The held-out rows are scaled by their own mean and deviation, which hides how they differ from the rows "
    "that the model learnt from.",
    "In each fold, fit the scaler once. The held-out rows get `transform`, not `fit_transform`.",
    partial(cross_validate, cv_scaler="separate"),
    voids=True,
)
cross_validated_log_loss.mistake(
    "scored-on-train",
    "The model is scored on rows that it was fitted on. That loss is too low, and always favours the weakest penalty.",
    "In each fold, which indices go to the fit, and which to the loss?",
    *(
        partial(cross_validate, split=split)
        for split in (
            lambda study, y: [(fit, fit) for fit, _ in study.folds],
            lambda study, y: [(held, held) for _, held in study.folds],
            lambda study, y: [(np.arange(len(y)), held) for _, held in study.folds],
            lambda study, y: [(fit, np.arange(len(y))) for fit, _ in study.folds],
        )
    ),
    partial(cross_validate, c_scored_on="train"),
)
cross_validated_log_loss.mistake(
    "class-not-probability",
    "The score is computed from predicted classes, or is an accuracy. The log-loss needs probabilities: from a "
    "0 or a 1, each error counts as being certain and wrong.",
    "`predict` gives classes, and `cross_val_score` reports accuracy unless told otherwise. What gives probabilities?",
    *(partial(cross_validate, score=loss_of_decisions(eps)) for eps in (np.finfo(float).eps, 1e-15, 1e-12, 1e-9, 1e-7)),
    partial(cross_validate, score=error_rate),
    partial(cross_validate, score=lambda y, p: 1 - error_rate(y, p)),
    partial(cross_validate, score=lambda y, p: error_rate(y, p) - 1),
)
cross_validated_log_loss.mistake(
    "sign-flipped",
    'The loss is negative. scikit-learn\'s scorers are all "higher is better", so "neg_log_loss" is minus the loss.',
    "A log-loss is never below 0. Where does your sign come from?",
    partial(cross_validate, score=lambda y, p: -log_loss(y, p)),
)
cross_validated_log_loss.mistake(
    "not-scaled",
    "Raw features reach the model. The penalty then depends on their units, and a model that was fitted on "
    "scaled rows cannot read raw ones.",
    "Follow both sets of rows into `fit` and `predict_proba`. A pipeline scales them for you.",
    partial(cross_validate, cv_scaler="none"),
    partial(cross_validate, cv_scaler="none", fit=library("lbfgs")),
    partial(cross_validate, cv_scaler="fit only"),
)
cross_validated_log_loss.mistake(
    "c-as-strength",
    "C is converted before the model gets it. scikit-learn's C is already the inverse of the penalty's strength.",
    "Pass C on as it is.",
    partial(cross_validate, fit=lambda Z, y, Cs: newton(Z, y, 1 / Cs)),
    partial(cross_validate, fit=lambda Z, y, Cs: newton(Z, y, 1 / (Cs * len(y)))),
)
cross_validated_log_loss.mistake(
    "default-c",
    "The model never receives C, so it uses scikit-learn's default of 1.",
    "Where in your function is the argument `C` used?",
    partial(cross_validate, default_c_in=("cv",)),
)
cross_validated_log_loss.mistake(
    "folds-ignored",
    "The loss comes from a split of your own, from other training rows than those given, or from just one fold.",
    "Every pair in `folds` must count once. scikit-learn's `cv` argument accepts such a list.",
    partial(cross_validate, split=lambda study, y: study.folds[-1:]),
    partial(cross_validate, split=lambda study, y: study.folds[:1]),
    partial(cross_validate, split=lambda study, y: [(np.delete(np.arange(len(y)), v), v) for _, v in study.folds]),
    *(
        partial(cross_validate, split=partial(library_folds, k=k, stratified=s))
        for k in (5, None)
        for s in (True, False)
    ),
)
cross_validated_log_loss.mistake(
    "folds-pooled",
    "All held-out rows go into one loss, so a large fold counts for more than a small one.",
    "Take one loss for each fold, then the plain mean of those.",
    partial(cross_validate, average=lambda losses, sizes: np.average(losses, axis=0, weights=sizes)),
)
cross_validated_log_loss.mistake(
    "sum-not-mean",
    "Losses are added up where they should be averaged, over the folds or over a fold's rows.",
    "There are two means here: one within each fold, and one across the folds.",
    partial(cross_validate, average=lambda losses, sizes: losses.sum(axis=0)),
    partial(cross_validate, score=lambda y, p: len(y) * log_loss(y, p)),
)
cross_validated_log_loss.mistake(
    "positive-class-swapped",
    "You score the probability of class 0 as if it were that of class 1.",
    "`predict_proba` has a column for each label, in the order of `classes_`. Which one is the event?",
    partial(cross_validate, class_0_in=("cv",)),
)
cross_validated_log_loss.mistake(
    "intercept-penalized",
    "The intercept is penalised, as the liblinear solver does. That pulls every probability towards 0.5.",
    "Leave `solver` at its default.",
    partial(cross_validate, fit=partial(newton, penalized_intercept=True)),
)
cross_validated_log_loss.mistake(
    "class-weights",
    "The classes are reweighted, so the probabilities describe a world in which both are equally common.",
    "Fit the plain model, without `class_weight`.",
    partial(cross_validate, fit=partial(newton, balanced=True)),
)
cross_validated_log_loss.mistake(
    "zero-division",
    "A feature that is 0 on all the rows of a fit has a deviation of 0 there, and dividing by that gives nan or inf.",
    "`StandardScaler` divides such a column by 1. What does your scaling do with it?",
    partial(cross_validate, cv_scaler="unguarded"),
    symptom="anything",
)
cross_validated_log_loss.unsound(
    partial(cross_validate, score=lambda y, p: log_loss(y, np.clip(p, 1e-6, 1 - 1e-6))),
    partial(cross_validate, split=lambda study, y: [(held, fit) for fit, held in study.folds]),
    partial(cross_validate, split=lambda study, y: study.folds[:2]),
    partial(cross_validate, average=lambda losses, sizes: np.median(losses, axis=0)),
)
cross_validated_log_loss.sound(
    *(partial(cross_validate, fit=fit) for fit in SOLVERS),
    partial(cross_validate, score=lambda y, p: log_loss(y, np.clip(p, 1e-7, 1 - 1e-7))),
)


train_and_evaluate = Exercise(
    protocol.train_and_evaluate,
    points=6,
    tags=["core"],
    tolerance=SOLVER_TOLERANCE,
    parts={"C": 2, "threshold": 2, "test_probabilities": 2, "test_log_loss": 1, "test_cost": 1},
    ties=right_answers,
    seconds=20,
    hints=[
        "Write the four steps in order, and let no line mention the test set before the last one.",
        "A helper that fits scaler and model on the rows that it is given serves all three kinds of fit.",
        "The threshold comes from a model that has seen the training set alone; the test probabilities come "
        "from a new one that has seen the training and validation sets.",
    ],
)
train_and_evaluate.check("the whole protocol", studies(), cases=1)
train_and_evaluate.probe(find_leaks)
declare_mistakes(train_and_evaluate)
train_and_evaluate.sound(*(Recipe(fit=fit, tie_breaks=[max]) for fit in SOLVERS))
train_and_evaluate.equivalent(
    "p >= threshold -> p > threshold",
    "Probabilities are right to 2e-3 only, so no case has one on a threshold.",
)
