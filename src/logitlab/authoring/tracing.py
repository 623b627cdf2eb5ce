"""Record what each mistake does on a bank's cases, so that it can be recognised without its source."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from logitlab.authoring.exercise import ANY_OF, Exercise, Spelling
from logitlab.portable.checking.calling import Outcome, call_all
from logitlab.portable.checking.compare import Level, best_match, blew_up, flatten
from logitlab.portable.checking.sheet import Case, Check, Sample, Trace
from logitlab.portable.checking.show import size

SAMPLES = 8  # for each check
SAMPLES_OF_A_PAIR = 4
VAST = 1e8  # times the right value
LARGEST_SAMPLE = 40  # numbers; a larger result is stored only for want of others


def alternatives(outcome: Outcome) -> list[Outcome]:
    """Open up a mistake's `any_of`."""
    tied = isinstance(outcome.value, dict) and ANY_OF in outcome.value
    return [Outcome(value) for value in outcome.value[ANY_OF]] if tied else [outcome]


def is_caught(exercise: Exercise, spelling: Spelling, cases: Sequence[Case]) -> bool:
    """Say whether some case fails the spelling, however it breaks ties."""
    for case in cases:
        [outcome] = call_all(spelling.function, [case.args])
        matches = [best_match(each, case.accepted, exercise.tolerance) for each in alternatives(outcome)]
        if outcome.changed or max(matches) < (Level.RIGHT, True):
            return True
    return False


def traces_of(exercise: Exercise, checks: Sequence[Check]) -> list[Trace]:
    named = [spelling for spelling in exercise.spellings if spelling.pitfalls]
    return [_trace(exercise, spelling, checks) for spelling in [*named, *_pairs(named)]]


def _pairs(spellings: Sequence[Spelling]) -> Iterator[Spelling]:
    """Combine the first spellings of two pitfalls, where they set different switches of one function."""
    firsts: dict[tuple[str, ...], partial[Any]] = {}
    for spelling in spellings:
        if isinstance(spelling.function, partial):
            firsts.setdefault(spelling.pitfalls, spelling.function)
    for (one_id, one), (other_id, other) in combinations(firsts.items(), 2):
        if one.func is other.func and one.keywords.keys().isdisjoint(other.keywords):
            yield Spelling(one_id + other_id, partial(one, **other.keywords))


def _trace(exercise: Exercise, spelling: Spelling, checks: Sequence[Check]) -> Trace:
    trace = Trace(list(spelling.pitfalls), [], [])
    for check in checks:
        wrong_on, candidates = [], []
        for index, outcome in enumerate(call_all(spelling.function, [case.args for case in check.cases])):
            case, tied = check.cases[index], alternatives(outcome)
            levels = [best_match(each, case.accepted, exercise.tolerance).level for each in tied]
            if min(levels) < Level.RIGHT:
                wrong_on.append(index)
            if max(levels) < Level.RIGHT:
                raises = outcome.failure.kind if outcome.failure and not blew_up(outcome) else None
                values = [np.nan if each.failure else each.value for each in tied]
                # Finite values that are clearly off say most about which mistake it is.
                vagueness = (
                    size(values[0]) > LARGEST_SAMPLE,
                    bool(raises) or blew_up(tied[0]) or _is_noise(values[0], case),
                    Level.NEAR in levels,
                )
                candidates.append((vagueness, size(case.args), Sample(index, values, raises)))
        trace.wrong_on.append(wrong_on)
        trace.samples.append(_choose(candidates, SAMPLES if len(spelling.pitfalls) == 1 else SAMPLES_OF_A_PAIR))
    return trace


def _is_noise(value: Any, case: Case) -> bool:
    """A vast result comes from a singular step, where two spellings of one mistake have nothing in common."""
    got, exact = flatten(value), flatten(case.accepted[0])
    return got is not None and exact is not None and abs(got).max(initial=0) > VAST * (1 + abs(exact).max(initial=0))


def _choose(candidates: Sequence[tuple[tuple[bool, ...], int, Sample]], count: int) -> list[Sample]:
    """Take the most telling candidates, from small inputs to large: on tiny ones, mistakes coincide."""
    clearest = min((vagueness for vagueness, _, _ in candidates), default=None)
    best = sorted((c for c in candidates if c[0] == clearest), key=lambda candidate: candidate[1])
    if clearest and clearest[0]:
        best = best[: count // 2]
    return [best[int(i)][2] for i in np.unique(np.linspace(0, len(best) - 1, count).round())] if best else []
