"""Prove a leak by behaviour: change the test set, call the answer again, and see what moves."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graders.protocol_model import Study
from logitlab.authoring import Finding
from logitlab.checking.compare import Level, as_numbers, best_match

C, THRESHOLD, PROBABILITIES = "C", "threshold", "test_probabilities"
JITTER = 4e-3  # an unseeded solver stays within this
REPEATS = 5  # of both calls: a coin would then pass for a leak once in 2,000 times


class Run:
    """A call of the answer, made when its result is first needed."""

    def __init__(self, call, study, outcome=None):
        self.call, self.study, self.outcome = call, study, outcome

    def again(self, **changes):
        return Run(self.call, self.study._replace(**changes))

    @cached_property
    def repeats(self):
        return [self.again() for _ in range(REPEATS)]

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
    change: str  # in words, for the student
    before: Run
    after: Run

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
            return f"{part} went from {old:.4g} to {new:.4g}" if abs(new - old) > JITTER else None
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


def find_leaks(call, sheet, outcomes):
    """The cases are a study, its twin with another test set, and a second study."""
    trials = list(zip(sheet.checks[0].cases, outcomes[0], strict=False))
    if len(trials) < 3:
        return []
    first, twin, second = (Run(call, Study(*case.args), outcome) for case, outcome in trials[:3])
    both = Experiment("the second time with other test labels and test rows", first, twin)
    levels = [best_match(outcome, case.accepted, sheet.tolerance).level for case, outcome in trials]
    if min(levels) == Level.RIGHT and not both.movements():
        return []

    if chance := _chance_in_c(first):
        return chance
    leaks = _leaks(first, twin, second) or _unplaced(both)
    runs = [run for _, experiment, _ in leaks for run in experiment.runs]
    if chance := _chance(runs):
        return chance
    repeated = all(any(repeat.parts.values()) for run in runs for repeat in run.repeats)
    return [experiment.finding(pitfall, part) for pitfall, experiment, part in leaks if repeated]


def _leaks(first, twin, second):
    """Return `(pitfall, experiment, part)` for each leak, the gravest first."""
    new_rows = first.again(X_test=twin.study.X_test)
    alone = "the second time with {}, and nothing else changed".format
    labels = [
        Experiment(alone("all test labels but one set to 0"), first, first.again(y_test=twin.study.y_test)),
        Experiment(alone("all test labels but one set to 0"), new_rows, twin),
        Experiment(alone("all test labels but one set to 1"), first, first.again(y_test=1 - twin.study.y_test)),
        # An answer may raise when a class has a single row, so this one keeps plenty of both.
        Experiment(alone("the test labels flipped"), first, first.again(y_test=1 - first.study.y_test)),
        Experiment(alone("the test labels flipped"), second, second.again(y_test=1 - second.study.y_test)),
    ]
    others = [(first, new_rows), *((run, _stretched(run, by)) for run, by in ((first, 30), (second, 4), (second, 30)))]
    rows = [Experiment(alone("most test rows replaced"), *runs) for runs in others]

    def moving(part, experiments):
        fixed = (each if part == C else each.steadied for each in experiments)
        return next(((each, part) for each in fixed if each.movement(part)), None)

    training = moving(PROBABILITIES, labels[:1] + labels[3:4])
    found = {
        "leak-training": training,
        "leak-hyperparameter": moving(C, labels),
        "leak-threshold": not training and moving(THRESHOLD, labels),
    }
    if not training and (scaler := moving(PROBABILITIES, rows[:2])):
        found["test-scaled-separately" if _ignores_a_shift(first) else "leak-scaler"] = scaler
    if not any(found.values()):
        # A scaler acts through the penalty. If the threshold moves with next to none, the rows set it directly.
        found["leak-threshold"] = moving(THRESHOLD, rows) and moving(THRESHOLD, [rows[0].with_c(1e6)])
        found["leak-scaler"] = not found["leak-threshold"] and (moving(C, rows) or moving(THRESHOLD, rows))
    return [(pitfall, *proof) for pitfall, proof in found.items() if proof]


def _stretched(run, factor):
    """Keep the first few test rows, and move the others away from the centre."""
    X = run.study.X_test
    return run.again(X_test=np.r_[X[:8], X.mean(axis=0) + factor * (X[8:] - X.mean(axis=0))])


def _unplaced(both):
    """Name a leak that shows only when labels and rows change together."""
    names = {C: "leak-hyperparameter", PROBABILITIES: "leak-training", THRESHOLD: "leak-threshold"}
    return [(pitfall, both, part) for part, pitfall in names.items() if both.movement(part)][:1]


def _ignores_a_shift(run):
    X, one_c = run.study.X_test, run.study.Cs[:1]
    shifted = run.again(Cs=one_c, X_test=X + X.std(axis=0) * np.arange(1, X.shape[1] + 1))
    readings = Experiment("", run.again(Cs=one_c), shifted).readings(PROBABILITIES)
    return bool(readings) and np.allclose(*readings, rtol=0, atol=JITTER)


def _chance(runs):
    """Repeat unchanged calls, so that chance is never taken for a leak."""
    repeats = (Experiment("with the very same arguments", run, again) for run in runs for again in run.repeats)
    moved = next((repeat for repeat in repeats if repeat.movements()), None)
    return [moved.finding("not-reproducible")] if moved else []


def _chance_in_c(first):
    """Every shuffled split picks the study's middle C. Where the answer does too, offer it Cs that lie closer."""
    if np.median(first.study.Cs) not in first.parts[C].values():
        return []
    findings = _chance([first.again(Cs=np.geomspace(0.6, 5, 5))])
    beyond = np.array([10**6])
    if findings and first.again(folds=[(beyond, beyond)] * len(first.study.folds)).parts[C]:
        findings.append(
            Finding("folds-ignored", "It also returns a result when the folds name rows that do not exist.")
        )
    return findings
