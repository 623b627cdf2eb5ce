"""Search for data on which every mistake in `train_and_evaluate` shows, and write graders/protocol/data.py.

Run `python -m tools.vet_protocol [SEED]` in the course's folder after adding a mistake that the data misses, then
`logitlab build` and `logitlab audit --only protocol`. It takes about two minutes, and replaces the cases, so marks
can change. The search has three rounds: the training sets separate the ways of choosing C, the validation sets those
of choosing a threshold, and the test sets expose the leaks.
"""

import sys
import textwrap
from itertools import combinations, islice, product
from pathlib import Path

import numpy as np

from graders.protocol.test_train_and_evaluate import train_and_evaluate
from graders.protocol.variants import ProtocolVariant, Study, scikit_solver
from graders.protocol.wrong_answers import folds_of
from graders.shared.maths import sigma

UNITS = np.array([0.05, 1.0, 8.0, 0.3])  # the features' scales, and a hundred times their resolution
WEIGHTS = np.array([1.5, -1.1, 0.7, -0.3])
C_MARGIN, CLEARANCE = 0.012, 0.006  # of the right answer's best loss, and between its probabilities and thresholds
SOLVER_ERROR = 1e-3  # no mistake's result may turn on less
TIE = np.r_[0:5, 10:15] * 0.005  # thresholds that tie, in two groups with room for test rows between them
KEPT = 8  # test rows that the twin shares
RIGHT = ProtocolVariant()

MISTAKES = [
    (wrong.pitfalls, ProtocolVariant(**wrong.function.keywords) if hasattr(wrong.function, "func") else wrong.function)
    for wrong in train_and_evaluate.wrong_answers
]
LEAKS = [variant for ids, variant in MISTAKES if ids and train_and_evaluate.pitfalls[ids[0]].voids]
HONEST = [(ids, variant) for ids, variant in MISTAKES if variant not in LEAKS and ids != ("not-reproducible",)]


def only(*switches):
    """Return the mistakes that set none but these switches."""
    return [(i, r) for i, r in HONEST if all(k in switches or v == vars(RIGHT)[k] for k, v in vars(r).items())]


OF_C = only("cv_scaler", "cv_rows", "split", "c_scored_on", "score", "average", "pick_c")
OF_C += [(ids, variant) for ids, variant in HONEST if variant.default_c_in == ("cv",)]
OF_THRESHOLD = only("tuning_scaler", "tuning_rows", "tuned_on", "tuning_cost", "threshold")
OF_THRESHOLD += [(ids, variant) for ids, variant in HONEST if ("tuning",) in (variant.default_c_in, variant.class_0_in)]


def population(rng, n, shift, spread, w=WEIGHTS):
    X = rng.normal(size=4) * shift + rng.normal(size=(n, 4)) * np.exp(rng.normal(size=4) * spread)
    return X.round(2) * UNITS, 1 * (rng.random(n) < sigma(X @ w - 0.8))


def newcomers(rng, study, n, shift, spread):
    """Draw rows that follow the training set's model, from a shifted population."""
    X = study.X_train / UNITS
    Z = population(rng, n, shift, spread)[0] / UNITS
    new = (X.mean(axis=0) + X.std(axis=0) * Z).round(2) * UNITS
    return new, 1 * (rng.random(n) < RIGHT.predict(study, "tuning", *study.rows("train"), new, [4.0])[0])


def best_c(variant, study):
    return variant.pick_c(study.Cs, variant.losses(study))


def c_picks(study, mistakes=OF_C):
    """Return each mistake's possible Cs, allowing for a solver's error."""
    noise = np.r_[np.eye(len(study.Cs)), -np.eye(len(study.Cs))] * SOLVER_ERROR
    return [
        {variant.pick_c(study.Cs, row) for row in variant.losses(study) + noise * (not variant.default_c_in)}
        for _, variant in mistakes
    ]


def is_suitable(study):
    """Say whether both classes fill every fold, and the folds clearly favour the third largest C."""
    fewest = min(np.bincount(study.y_train[held], minlength=2).min() for _, held in study.folds)
    if fewest < 3 or not 0.25 < study.y_train.mean() < 0.42:
        return False
    losses = RIGHT.losses(study)
    return study.Cs[losses.argmin()] == np.sort(study.Cs)[-3] and np.sort(losses)[1] - losses.min() > C_MARGIN


def defeats_shuffles(study):
    """Say whether every split but the given one favours the second largest C."""
    splits = (folds_of(k, seed, seed % 2) for seed in range(10) for k in (len(study.folds), 5))
    return all(best_c(ProtocolVariant(split=split), study) == np.sort(study.Cs)[-2] for split in splits)


def fresh_study(rng, sites, Cs):
    """Return a suitable study whose folds are sites, each with a population of its own."""
    site = np.repeat(range(len(sites)), sites)
    folds = [(np.flatnonzero(site != k), np.flatnonzero(site == k)) for k in range(len(sites))]
    while True:
        parts = [population(rng, n, rng.uniform(0, 1.2), 0.5, WEIGHTS + rng.normal(size=4) / 2) for n in sites]
        training = map(np.concatenate, zip(*parts, strict=True))
        study = Study(*training, *population(rng, 30, 0.5, 0.4), Cs=np.array(Cs), folds=folds)
        if is_suitable(study) and defeats_shuffles(study):
            return study, {best_c(RIGHT, study)}, c_picks(study)


def tweaked(rng, study):
    """Return a suitable study that differs a little from this one."""
    while True:
        X, y, rows = study.X_train.copy(), study.y_train.copy(), rng.choice(len(study.y_train), 2)
        X[rows], y[rows] = population(rng, 2, 0.8, 0.3)
        held, column = study.folds[rng.integers(len(study.folds))][1], rng.integers(4)
        stretched = X[held, column] / UNITS[column] * np.exp(rng.normal() / 6) + rng.normal() / 4
        X[held, column] = stretched.clip(-6, 6).round(2) * UNITS[column]
        tweak = study._replace(X_train=X, y_train=y, Cs=rng.permutation(study.Cs) if rng.random() < 0.2 else study.Cs)
        if is_suitable(tweak):
            return tweak, {best_c(RIGHT, tweak)}, c_picks(tweak)


def validation_sets(rng, study, tie):
    """Yield the study with other validation rows, thresholds and costs. The rows favour the C that shuffles do."""
    C, reading_them = best_c(RIGHT, study), [(i, r) for i, r in OF_C if "val" in r.c_scored_on + r.cv_rows]
    picks = [{np.sort(study.Cs)[-2]}] * len(reading_them)
    while True:
        X, y = newcomers(rng, study, 90, 0.4, 0.3)
        p = RIGHT.tuning_set(study._replace(X_val=X, y_val=y), C)[1]
        best = (
            np.round(200 * np.quantile(p, rng.uniform(0.15, 0.55) + 0.35 * (not tie))) / 200 + (TIE if tie else TIE[:1])
        ).round(3)
        rows = np.flatnonzero((p < best[0] - CLEARANCE) | (p > best[-1] + CLEARANCE))[:30]
        grid = np.arange(10, 170) / 200
        grid = grid[np.abs(grid[:, None] - np.r_[p[rows], best, 0.5]).min(axis=1) > CLEARANCE]
        low, high = rng.choice([1.5, 2.0]), rng.choice([3.5, 4.5, 5.5])
        costs = {"cost_fp": low, "cost_fn": high} if tie else {"cost_fp": high, "cost_fn": low}
        study = study._replace(X_val=X[rows], y_val=y[rows], thresholds=np.r_[best[0], grid], **costs)
        lowest, *others = RIGHT.costs(study, y[rows], p[rows])
        grid = grid[(others > lowest + 0.01) & ((grid < best[0]) | (grid > best[-1]))]
        if np.sum(grid < best[0]) < 5 or len(grid) < 40 or c_picks(study, reading_them) != picks:
            continue
        sets = [variant.tuning_set(study, C) for _, variant in OF_THRESHOLD]
        for _ in range(3):
            choice = study._replace(thresholds=rng.permutation(np.r_[best, rng.choice(grid, 10, replace=False)]))
            tuned = [threshold_picks(r, choice, *data) for (_, r), data in zip(OF_THRESHOLD, sets, strict=True)]
            yield choice, set(best), tuned


def threshold_picks(variant, study, y, p):
    if variant.threshold:
        return {variant.threshold(study)}
    costs = [variant.costs(study, y, p + error) for error in (-SOLVER_ERROR, SOLVER_ERROR)]
    return {t for each in costs for t in study.thresholds[each <= each.min() + 1e-9]}


def faults(mistakes, one, other):
    """List the mistakes that two studies miss, and the pairs that they cannot tell apart."""
    picks = list(zip([ids for ids, _ in mistakes], one[2], other[2], strict=True))
    missed = [(ids, "missed") for ids, a, b in picks if a & one[1] and b & other[1]]
    alike = [(x[0], y[0]) for x, y in combinations(picks, 2) if x[0] != y[0] and x[1] & y[1] and x[2] & y[2]]
    return missed * 20 + alike + [pair for pair in alike if all(pair)] * 3


def training_sets(rng, pair, steps):
    """Tweak two studies in turn, and keep each tweak that adds no fault."""
    for step in range(steps):
        tweak, other = tweaked(rng, pair[step % 2][0]), pair[1 - step % 2]
        if len(faults(OF_C, tweak, other)) <= len(faults(OF_C, *pair)) and defeats_shuffles(tweak[0]):
            pair[step % 2] = tweak
    return pair


def clear_rows(study, X):
    """Say which rows lie clear of the threshold, for the right answer and for every mistake."""
    study = study._replace(X_test=X)
    C = best_c(RIGHT, study)
    clear = np.abs(RIGHT.test_probabilities(study, C) - RIGHT.cheapest(study, C)[:, None]).min(axis=0) > CLEARANCE
    for _, variant in HONEST:
        p = variant.test_probabilities(study, C := best_c(variant, study))
        clear &= np.abs(p - np.c_[[0.5, *variant.thresholds(study, C)]]).min(axis=0) > SOLVER_ERROR
    return clear


def with_test_sets(rng, study, twin):
    """Yield the study with a test set, and with its twin's: far-out rows, and all labels but one 0.

    Past 36 rows, a result is too large to be stored beside the others as a mistake's sample.
    """
    C = best_c(RIGHT, study)
    low, high = (pick(RIGHT.cheapest(study, C)) for pick in (min, max))
    while True:
        X, y = newcomers(rng, study, 900, 0.6, 0.1)
        X[600:] = (X[600:] / UNITS * 9).round(2) * UNITS
        clear = clear_rows(study, X)
        p = RIGHT.test_probabilities(study._replace(X_test=X), C)
        near = np.flatnonzero(clear[:600])
        if not twin:
            yield [study._replace(X_test=X[near[:32]], y_test=y[near[:32]])]
            continue
        # Between the tied thresholds, the study has positives and its twin negatives.
        p_tuning = RIGHT.tuning_set(study._replace(X_val=X), C)[1]
        between = [i for i in near[36:] if all(low + 0.02 < q[i] < high - 0.02 for q in (p, p_tuning))]
        far = np.flatnonzero(clear & (p > sigma(-15)) & (p < sigma(-7)))[:12]
        if len(between) < 4 or len(far) < 12:
            continue
        y[between] = 1
        rows = np.r_[near[:KEPT], between[:4], [i for i in near[KEPT:] if not low < p[i] < high][:24]]
        # The twin's rows cover the higher probabilities, so that every higher threshold is cheaper on them.
        spread = near[np.abs(p[near] - np.linspace(high + 0.02, 0.85, 12)[:, None]).argmin(axis=1)]
        others = np.r_[rows[:KEPT], between[:4], far, spread]
        yield [
            study._replace(X_test=X[rows], y_test=y[rows]),
            study._replace(X_test=X[others], y_test=np.eye(36, dtype=int)[-1]),
        ]


def outline(variant, study):
    C = best_c(variant, study)
    return C, set(variant.thresholds(study, C)), variant.test_probabilities(study, C)


def shows_leaks(study, twin, second):
    """Say whether every leak makes a result wrong, and every sound solver is well within the tolerance."""
    right = [
        (each, *outline(RIGHT, each)[::2], set(RIGHT.cheapest(each, best_c(RIGHT, each))))
        for each in (study, twin, second)
    ]

    def errors(variant):
        for each, C, p, thresholds in right:
            got = outline(variant, each)
            loss, exact = (RIGHT.result(each, C, 0.5, q)["test_log_loss"] for q in (got[2], p))
            yield 1 if got[0] != C or not got[1] & thresholds else max(np.abs(got[2] - p).max(), abs(loss - exact))

    solvers = (ProtocolVariant(fit=scikit_solver(solver)) for solver in ("lbfgs", "newton-cg", "sag", "saga"))
    missed = sum(max(errors(leak)) < 0.01 for leak in LEAKS)
    worst = max(max(errors(solver)) for solver in solvers)
    print(f"Test sets: {missed} leaks missed, solvers within {worst:.1e}", flush=True)
    return not missed and worst < 6e-4


def source(name, study, twin=None):
    def text(numbers):
        lines = textwrap.wrap(" ".join(map(str, np.ravel(numbers).round().astype(int))), 110)
        return '"""\n' + textwrap.indent("\n".join(lines), " " * 8) + '\n    """'

    sets = {part: study.rows(part) for part in ("train", "val", "test")} | ({"twin": twin.rows("test")} if twin else {})
    fields = {part: text(np.c_[y, X / UNITS * 100]) for part, (X, y) in sets.items()}
    fields |= {"sites": [len(held) for _, held in study.folds], "Cs": study.Cs.tolist()}
    fields |= {"thresholds": study.thresholds.tolist(), "costs": [float(study.cost_fp), float(study.cost_fn)]}
    return f"\n{name} = {{\n" + "".join(f'    "{key}": {value},\n' for key, value in fields.items()) + "}\n"


def report(mistakes, pair):
    print("Left over:", *set(faults(mistakes, *pair)), sep="\n  ", flush=True)
    return [study for study, *_ in pair]


def tuning_sets(rng, one, other):
    pools = [list(islice(validation_sets(rng, study, tie), 150)) for study, tie in ((one, True), (other, False))]
    return report(OF_THRESHOLD, min(product(*pools), key=lambda pair: len(faults(OF_THRESHOLD, *pair))))


def test_sets(rng, one, other):
    tests = zip(with_test_sets(rng, one, True), with_test_sets(rng, other, False), strict=True)
    return next(studies for a, b in islice(tests, 60) if shows_leaks(*(studies := a + b)))


def write(study, twin, second):
    Path("graders/protocol/data.py").write_text(
        '"""Written by tools/vet_protocol.py. A row is a label, then the features in hundredths of UNITS."""\n'
        f"\nUNITS = {UNITS.tolist()}\n{source('FIRST', study, twin)}{source('SECOND', second)}"
    )


def main(seed=0):
    rng = np.random.default_rng(int(seed))
    pair = [fresh_study(rng, (38, 22), (100.0, 0.1, 2.0)), fresh_study(rng, (30, 18, 12), (0.3, 4.0, 15.0, 0.005))]
    write(*test_sets(rng, *tuning_sets(rng, *report(OF_C, training_sets(rng, pair, 1000)))))


if __name__ == "__main__":
    main(*sys.argv[1:])
