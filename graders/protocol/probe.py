"""Prove a leak by behaviour: change the test set, call the answer again, and see what moves."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from graders.protocol.variants import Study
from logitlab.authoring import Finding, as_numbers, is_right

C, THRESHOLD, PROBABILITIES = "C", "threshold", "test_probabilities"
JITTER = 4e-3  # an unseeded solver stays within this
REPEATS = 5  # of both calls: a coin would then pass for a leak once in 2,000 times
KEPT_ROWS = 8
BOTH = "the second time with other test labels and test rows"
LABELS = "the second time with other test labels, and nothing else changed"
ROWS = "the second time with most test rows replaced, and nothing else changed"


class AnswerRun:
    """A call of the answer, made when its result is first needed."""

    def __init__(self, call, study, may_be_random, outcome=None):
        self.call, self.study, self.may_be_random, self.outcome = call, study, may_be_random, outcome

    def again(self, **changes):
        return AnswerRun(self.call, self.study._replace(**changes), self.may_be_random)

    def shortened(self, **changes):
        """Offer only the C that this call chose, which saves most of the fits."""
        return self.again(Cs=np.array([self.choice(C)]), **changes)

    @cached_property
    def repeats(self):
        """Without chance, one repeat shows whether the answer remembers an earlier call."""
        return [self.again() for _ in range(REPEATS if self.may_be_random else 1)]

    def choice(self, part):
        return next(iter(self.parts[part].values()), None)

    @cached_property
    def parts(self):
        """The choices and probabilities that can be made out, even under other keys or in a tuple."""
        value = (self.outcome or self.call([tuple(self.study)])[0]).value
        items = value if isinstance(value, dict) else dict(enumerate(value)) if isinstance(value, (tuple, list)) else {}
        numbers = {key: x.squeeze() for key, item in items.items() if (x := as_numbers(item)) is not None}
        numbers = {key: x for key, x in numbers.items() if np.isfinite(x).all()}
        found = {}
        for part, grid in ((C, self.study.Cs), (THRESHOLD, self.study.thresholds)):
            found[part] = {k: x for k, x in numbers.items() if not x.ndim and (k == part or x in grid)}
        # Decisions of 0 and 1 follow the threshold, so they say nothing about the model.
        rows = (len(self.study.y_test),)
        found[PROBABILITIES] = {k: x for k, x in numbers.items() if x.shape[:1] == rows and (x % 1).any()}
        return {part: {k: x for k, x in found[part].items() if k == part or part not in items} for part in found}


@dataclass(frozen=True)
class Experiment:
    """Two runs whose arguments differ by one change."""

    change: str  # in words, for the student
    before: AnswerRun
    after: AnswerRun

    def readings(self, part):
        """Return the part's values before and after, or None if they cannot be compared."""
        before = self.before.parts[part]
        key = next(iter(before), None)
        if not before or (new := self.after.parts[part].get(key)) is None:
            return None
        return (before[key], new) if before[key].shape == new.shape else None

    def movement(self, part):
        """Say how a part moved, or return None. Only rows that both calls share are compared."""
        if not (readings := self.readings(part)):
            return None
        old, new = readings
        if part != PROBABILITIES:
            margin = 0 if part == C and old in self.before.study.Cs else JITTER
            return f"{part} went from {old:.4g} to {new:.4g}" if abs(new - old) > margin else None
        kept = (self.before.study.X_test == self.after.study.X_test).all(axis=1)
        change = np.where(kept, np.abs(new - old).T, 0).T
        worst = np.unravel_index(np.argmax(change), change.shape)
        moved = (
            f"the probability of test row {worst[0]}, itself unchanged, went from {old[worst]:.3f} to {new[worst]:.3f}"
        )
        return moved if change[worst] > JITTER else None

    def movements(self):
        return list(filter(None, map(self.movement, (C, THRESHOLD, PROBABILITIES))))

    def with_c(self, value):
        runs = (run.again(Cs=np.array([value])) for run in self.runs)
        return Experiment(f"{self.change} (both calls had Cs=[{value:g}])", *runs)

    @cached_property
    def steadied(self):
        """The experiment with C held fixed, so that a change of C cannot move the rest."""
        return self.with_c(np.median(self.before.study.Cs)) if self.movement(C) else self

    @property
    def runs(self):
        return self.before, self.after

    def finding(self, pitfall, part=None):
        moved = [self.movement(part)] if part else self.movements()
        return Finding(pitfall, "\n  ".join([f"train_and_evaluate was called twice, {self.change}:", *moved]))


def find_leaks(call, scheme, outcomes):
    """The cases are a study, its twin with another test set, and a second study."""
    trials = list(zip(scheme.checks[0].cases, outcomes[0], strict=False))[:3]
    if len(trials) < 3:
        return []
    runs = [AnswerRun(call, Study(*case.args), outcome.may_be_random, outcome) for case, outcome in trials]
    first, twin, second = runs
    witness = Experiment(BOTH, first, twin)
    if all(is_right(outcome, case, scheme.tolerance) for case, outcome in trials) and not witness.movements():
        contest = _close_contest(first)
        if contest.after.choice(C) != first.choice(C) and contest.movement(C) and _is_steady(contest):
            return [contest.finding("leak-hyperparameter", C)]
        # A fallback on the test set may wait for a bad score, and a random pick among ten ties may repeat by luck.
        flipped = [first.shortened(y_test=1 - first.study.y_test) for _ in range(2 if first.may_be_random else 1)]
        if contest.after.choice(C) == first.choice(C):
            flipped[0] = contest.after  # saves a call
        if not any(Experiment("", first, run).movements() for run in flipped):
            return []
        if findings := _not_reproducible([first]):
            return findings
    if findings := _c_not_reproducible(first):
        return findings

    # The data is vetted so that each leak shows in these cases. A second mistake can hide one, though.
    if not witness.movements():
        right = {part for part in (C, THRESHOLD) if all(map(partial(_chose_right, part), runs, trials))}
        witness = next((each for each in _harder_trials(first, second, right) if each.movements()), None)
    if not witness:
        return []
    leaks = _leaks(witness) or _joint_leak(witness)
    runs = [run for _, experiment, _ in leaks for run in experiment.runs]
    if findings := _not_reproducible(runs):
        return findings
    repeated = all(any(repeat.parts.values()) for run in runs for repeat in run.repeats)
    return [experiment.finding(pitfall, part) for pitfall, experiment, part in leaks if repeated]


def _close_contest(first):
    """Offer a smaller C that the folds only just reject, then flip the test labels, so that they favour it."""
    best = first.choice(C)
    rival = best * (0.95 if first.may_be_random else 0.999)  # an unseeded solver needs the wider gap
    before = first.again(Cs=np.array([rival, best]))
    change = f"{LABELS} (both calls had Cs=[{rival:g}, {best:g}])"
    return Experiment(change, before, before.again(y_test=1 - first.study.y_test))


def _is_steady(experiment):
    return all(repeat.choice(C) == run.choice(C) for run in experiment.runs for repeat in run.repeats)


def _chose_right(part, run, trial):
    return any(run.choice(part) == result[part] for result in trial[0].accepted)


def _harder_trials(first, second, right):
    """Flip the test labels, and move most test rows outwards. `right` holds the choices that the answer gets right."""
    trials = [(second, 30), (first, 30), (first, 1)]
    if right:  # points are at stake, and not just a name
        trials += [(second, 4), (first, 4)]
    for run, factor in trials:
        X, y = run.study.rows("test")
        moved = X + (factor - 1) * (X - X.mean(axis=0))
        changes = {"X_test": np.r_[X[:KEPT_ROWS], moved[KEPT_ROWS:]], "y_test": 1 - y}
        if C not in right or Experiment("", run, run.shortened(**changes)).movements():
            yield Experiment(BOTH, run, run.again(**changes))


def _leaks(witness):
    """Make the witness's two changes one at a time. Return `(pitfall, experiment, part)`, the gravest first."""
    before, after = witness.runs
    new_labels, new_rows = before.again(y_test=after.study.y_test), before.again(X_test=after.study.X_test)
    labels = [Experiment(LABELS, before, new_labels), Experiment(LABELS, new_rows, after)]
    rows = [Experiment(ROWS, before, new_rows), Experiment(ROWS, new_labels, after)]

    def moving(part, experiments):
        fixed = (each if part == C else each.steadied for each in experiments)
        return next(((each, part) for each in fixed if each.movement(part)), None)

    training = moving(PROBABILITIES, labels[:1])
    found = {
        "leak-training": training,
        "leak-hyperparameter": moving(C, labels),
        "leak-threshold": not training and moving(THRESHOLD, labels),
    }
    if not training and (scaler := moving(PROBABILITIES, rows[:1])):
        found["test-scaled-separately" if _ignores_a_shift(before) else "leak-scaler"] = scaler
    if not any(found.values()):
        # A scaler acts through the penalty. If the threshold moves with next to none, the rows set it directly.
        found["leak-threshold"] = moving(THRESHOLD, rows) and moving(THRESHOLD, [rows[0].with_c(1e6)])
        found["leak-scaler"] = not found["leak-threshold"] and (moving(C, rows) or moving(THRESHOLD, rows))
    return [(pitfall, *proof) for pitfall, proof in found.items() if proof]


def _joint_leak(witness):
    """Name a leak that shows only when labels and rows change together."""
    names = {C: "leak-hyperparameter", PROBABILITIES: "leak-training", THRESHOLD: "leak-threshold"}
    return [(pitfall, witness, part) for part, pitfall in names.items() if witness.movement(part)][:1]


def _ignores_a_shift(run):
    X, one_c = run.study.X_test, run.study.Cs[:1]
    shifted = run.again(Cs=one_c, X_test=X + X.std(axis=0) * np.arange(1, X.shape[1] + 1))
    readings = Experiment("", run.again(Cs=one_c), shifted).readings(PROBABILITIES)
    return bool(readings) and np.allclose(*readings, rtol=0, atol=JITTER)


def _not_reproducible(runs):
    """Repeat unchanged calls, so that chance is never taken for a leak."""
    repeats = (Experiment("with the very same arguments", run, again) for run in runs for again in run.repeats)
    moved = next((repeat for repeat in repeats if repeat.movements()), None)
    return [moved.finding("not-reproducible")] if moved else []


def _c_not_reproducible(first):
    """Every shuffled split picks the study's middle C. Where the answer does too, offer it Cs that lie closer."""
    if not first.may_be_random or np.median(first.study.Cs) not in first.parts[C].values():
        return []
    findings = _not_reproducible([first.again(Cs=np.geomspace(0.6, 5, 5))])
    beyond = np.array([10**6])
    if findings and first.again(folds=[(beyond, beyond)] * len(first.study.folds)).parts[C]:
        findings.append(
            Finding("folds-ignored", "It also returns a result when the folds name rows that do not exist.")
        )
    return findings
