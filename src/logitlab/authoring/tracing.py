"""Record what each mistake does on a bank's cases, so that it can be recognised without its source."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from logitlab.authoring.exercise import ANY_OF, Exercise, WrongAnswer
from logitlab.portable.checking.calling import Outcome, call_all
from logitlab.portable.checking.compare import Level, best_match, blew_up, flatten
from logitlab.portable.checking.scheme import Case, Check, Trace, WrongResult
from logitlab.portable.checking.show import size

RESULTS = 8  # for each check
RESULTS_OF_A_PAIR = 4
VAST = 1e8  # times the right value
LARGEST_RESULT = 40  # numbers; a larger result is stored only for want of others


def alternatives(outcome: Outcome) -> list[Outcome]:
    """Open up a mistake's `any_of`."""
    tied = isinstance(outcome.value, dict) and ANY_OF in outcome.value
    return [Outcome(value) for value in outcome.value[ANY_OF]] if tied else [outcome]


def is_caught(exercise: Exercise, wrong: WrongAnswer, cases: Sequence[Case]) -> bool:
    """Say whether some case fails the wrong answer, however it breaks ties."""
    for case in cases:
        [outcome] = call_all(wrong.function, [case.args])
        matches = [best_match(each, case.accepted, exercise.tolerance) for each in alternatives(outcome)]
        if outcome.changed or max(matches) < (Level.RIGHT, True):
            return True
    return False


def traces_of(exercise: Exercise, checks: Sequence[Check]) -> list[Trace]:
    named = [wrong for wrong in exercise.wrong_answers if wrong.pitfalls]
    return [_trace(exercise, wrong, checks) for wrong in [*named, *_pairs(named)]]


def _pairs(wrong_answers: Sequence[WrongAnswer]) -> Iterator[WrongAnswer]:
    """Combine the first spellings of two pitfalls, where they set different switches of one function."""
    firsts: dict[tuple[str, ...], partial[Any]] = {}
    for wrong in wrong_answers:
        if isinstance(wrong.function, partial):
            firsts.setdefault(wrong.pitfalls, wrong.function)
    for (one_id, one), (other_id, other) in combinations(firsts.items(), 2):
        if one.func is other.func and one.keywords.keys().isdisjoint(other.keywords):
            yield WrongAnswer(one_id + other_id, partial(one, **other.keywords))


def _trace(exercise: Exercise, wrong: WrongAnswer, checks: Sequence[Check]) -> Trace:
    trace = Trace(list(wrong.pitfalls), [], [])
    for check in checks:
        wrong_on, candidates = [], []
        for index, outcome in enumerate(call_all(wrong.function, [case.args for case in check.cases])):
            case, tied = check.cases[index], alternatives(outcome)
            levels = [best_match(each, case.accepted, exercise.tolerance).level for each in tied]
            if min(levels) < Level.RIGHT:
                wrong_on.append(index)
            if max(levels) < Level.RIGHT:
                raises = outcome.failure.kind if outcome.failure and not blew_up(outcome) else None
                values = [np.nan if each.failure else each.value for each in tied]
                # Finite values that are clearly off say most about which mistake it is.
                vagueness = (
                    size(values[0]) > LARGEST_RESULT,
                    bool(raises) or blew_up(tied[0]) or _is_noise(values[0], case),
                    Level.NEAR in levels,
                )
                candidates.append((vagueness, size(case.args), WrongResult(index, values, raises)))
        trace.wrong_on.append(wrong_on)
        trace.results.append(_choose(candidates, RESULTS if len(wrong.pitfalls) == 1 else RESULTS_OF_A_PAIR))
    return trace


def _is_noise(value: Any, case: Case) -> bool:
    """A vast result comes from a singular step, where two spellings of one mistake have nothing in common."""
    got, exact = flatten(value), flatten(case.accepted[0])
    return got is not None and exact is not None and abs(got).max(initial=0) > VAST * (1 + abs(exact).max(initial=0))


def _choose(candidates: Sequence[tuple[tuple[bool, ...], int, WrongResult]], count: int) -> list[WrongResult]:
    """Take the most telling candidates, from small inputs to large: on tiny ones, mistakes coincide."""
    clearest = min((vagueness for vagueness, _, _ in candidates), default=None)
    best = sorted((c for c in candidates if c[0] == clearest), key=lambda candidate: candidate[1])
    if clearest and clearest[0]:
        best = best[: count // 2]
    return [best[int(i)][2] for i in np.unique(np.linspace(0, len(best) - 1, count).round())] if best else []
