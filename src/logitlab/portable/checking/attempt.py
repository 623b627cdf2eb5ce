"""An answer's outcomes, set against a scheme."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from .calling import Outcome
from .compare import Agreement, Level, best_match, blew_up, compare, paired_parts
from .scheme import Case, Scheme


@dataclass
class Trial:
    """One call of the answer."""

    index: int
    case: Case
    outcome: Outcome
    agreement: Agreement

    @cached_property
    def blew_up(self) -> bool:
        return self.agreement.level < Level.NEAR and blew_up(self.outcome)


class Attempt:
    """`outcomes` has a list for each check. After a crash or time-out the lists end early."""

    def __init__(self, scheme: Scheme, outcomes: Sequence[Sequence[Outcome]]) -> None:
        self.scheme = scheme
        padded = [*outcomes, *[[]] * (len(scheme.checks) - len(outcomes))]
        self.trials = [
            [
                Trial(index, case, outcome, best_match(outcome, case.accepted, scheme.tolerance))
                for index, (case, outcome) in enumerate(zip(check.cases, of_check, strict=False))
            ]
            for check, of_check in zip(scheme.checks, padded, strict=True)
        ]
        self.wrong = [[t for t in trials if t.agreement.level != Level.RIGHT] for trials in self.trials]

    def __iter__(self) -> Iterator[Trial]:
        return chain.from_iterable(self.trials)

    def finished(self, check: int) -> bool:
        return len(self.trials[check]) == len(self.scheme.checks[check].cases)

    def first_below(self, level: Level) -> int | None:
        """Return the first check that has a trial below `level`."""
        return next((c for c, wrong in enumerate(self.wrong) if any(t.agreement.level < level for t in wrong)), None)

    def wrong_parts(self, trial: Trial) -> set[int] | None:
        """Return the positions of a tuple's or dict's wrong parts, or None if it has no such parts."""
        candidates = []
        for expected in trial.case.accepted:
            if (pairs := paired_parts(trial.outcome.value, expected)) is None:
                return None
            levels = [compare(*pair, self.scheme.tolerance).level for pair in pairs]
            candidates.append({i for i, level in enumerate(levels) if level != Level.RIGHT})
        return min(candidates, key=len)

    @cached_property
    def clearly_wrong(self) -> list[set[int]]:
        """For each check, the cases with values that neither imprecision nor a wrong form accounts for."""
        return [{t.index for t in wrong if t.agreement.level == Level.WRONG or t.blew_up} for wrong in self.wrong]

    @cached_property
    def unusable(self) -> list[set[int]]:
        return [{t.index for t in wrong if t.agreement.level == Level.UNUSABLE} for wrong in self.wrong]

    @cached_property
    def misshapen(self) -> list[Trial]:
        return [t for t in self if not t.agreement.well_shaped and t.outcome.value is not None]

    @property
    def only_misshapen(self) -> bool:
        """Whether some result has the right values in the wrong form."""
        return any(trial.agreement.level >= Level.NEAR for trial in self.misshapen)

    @cached_property
    def mutating(self) -> list[Trial]:
        return [t for t in self if t.outcome.changed]
