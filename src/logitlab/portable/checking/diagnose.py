"""Name the pitfalls behind a wrong answer, likeliest first. Naming nothing beats a guess.

Checks run from plain to harsh. A mistake is named when the answer behaves like its trace up to the first check
that catches it, so a second slip, on harsher input, cannot mask it. Later checks only rank the candidates.
"""

from typing import Any

import numpy as np

from .attempt import Attempt, Trial
from .compare import Level, compare, flatten, paired_parts
from .general import IMPRECISE, MUTATES_INPUT, RETURNS_NOTHING, SCALAR_ONLY, WRONG_SHAPE
from .scheme import Symptom, Tolerance, Trace, WrongResult

SHARE_OF_RESULTS = 0.75  # a wrong formula can be ill-conditioned, so that two spellings of it drift apart
MOST_CANDIDATES = 3
CLOSE = 0.25
ARRAY_FOR_SCALAR = (
    "truth value of an array",
    "can be converted to Python scalar",
    "doesn't define __round__",
)


def diagnose(attempt: Attempt) -> list[str]:
    named = []
    if (first := attempt.first_below(Level.RIGHT)) is not None:
        matched = _by_values(attempt, first)
        named = list(dict.fromkeys(name for trace in matched for name in trace.pitfalls))[:MOST_CANDIDATES]
        named += _by_symptoms(attempt, first, matched)
        if not named:
            named = _by_manner(attempt.wrong[first])
    # Where the values are wrong too, the shape is named only if nothing else explains the first failure.
    unexplained = attempt.wrong[first] if first is not None and not named else []
    if attempt.only_misshapen or any(t.outcome.value is not None and not t.agreement.well_shaped for t in unexplained):
        named.append(WRONG_SHAPE.id)
    if attempt.mutating:
        named.append(MUTATES_INPUT.id)
    return list(dict.fromkeys(named))


def _by_values(attempt: Attempt, first: int) -> list[Trace]:
    """Match whole results, or else only those parts of a tuple or dict that the answer gets wrong."""
    if matched := _closest_traces(attempt, None):
        return matched
    if not attempt.clearly_wrong[first]:  # one part of a mistake can be as near as mere imprecision
        return []
    parts = [attempt.wrong_parts(trial) for trial in attempt.wrong[first]]
    return _closest_traces(attempt, set().union(*filter(None, parts))) if all(parts) else []


def _closest_traces(attempt: Attempt, parts: set[int] | None) -> list[Trace]:
    ranked = []
    for trace in attempt.scheme.traces:
        caught = next((c for c, results in enumerate(trace.results) if results), None)
        if caught is None or not attempt.wrong[caught]:
            continue
        if all(_likeness(attempt, trace, c, parts) >= SHARE_OF_RESULTS for c in range(caught, -1, -1)):
            likeness = sum(_likeness(attempt, trace, c, parts) for c in range(len(trace.results)))
            ranked.append(((round(likeness, 6), -len(trace.pitfalls)), trace))
    best = max((rank for rank, _ in ranked), default=None)
    return [trace for rank, trace in ranked if rank == best]


def _likeness(attempt: Attempt, trace: Trace, check: int, parts: set[int] | None) -> float:
    """Return the share of the trace's results that the answer repeats, or 0 if it has errors of its own."""
    if not attempt.clearly_wrong[check].issubset(trace.wrong_on[check]):
        return 0.0
    trials, results = attempt.trials[check], trace.results[check]
    # A few calls may fail for another reason, say at n = 1, unless failing is all that the trace shows.
    spared = 0 if results and results[0].raises else len(trials) // 3
    if len(attempt.unusable[check].difference(trace.wrong_on[check])) > spared:
        return 0.0
    misses, evidence = 0, False
    for result in results:
        if result.case < len(trials) and _repeats(attempt, trials[result.case], result, parts):
            evidence |= trials[result.case].agreement.level != Level.RIGHT
        elif (misses := misses + 1) > len(results) * (1 - SHARE_OF_RESULTS):
            return 0.0
    return 1 - misses / len(results) if evidence else float(not results)


def _repeats(attempt: Attempt, trial: Trial, result: WrongResult, parts: set[int] | None) -> bool:
    outcome, tolerance = trial.outcome, attempt.scheme.tolerance
    if result.raises:
        return outcome.failure is not None and outcome.failure.kind == result.raises
    # One spelling gives NaN where another gives inf, or raises.
    if trial.blew_up or outcome.failure or result.blows_up:
        return trial.blew_up and result.blows_up
    if parts is None and trial.agreement.level == Level.RIGHT:
        return False
    loose = Tolerance(max(tolerance.relative, 1e-6), tolerance.absolute, near=0)

    def same(got: Any, value: Any) -> bool:
        return compare(got, value, loose).level == Level.RIGHT

    if parts is None:
        return any(same(outcome.value, value) for value in result.values)
    pairings = filter(None, (paired_parts(outcome.value, value) for value in result.values))
    return any(all(i < len(pairs) and same(*pairs[i]) for i in parts) for pairs in pairings)


def _by_symptoms(attempt: Attempt, first: int, matched: list[Trace]) -> list[str]:
    """Recognise a family by how it fails, in a check where its known spellings start to fail."""
    scheme, named = attempt.scheme, []
    clearly = attempt.first_below(Level.NEAR)
    broken = next((c for c, wrong in enumerate(attempt.wrong) if any(t.blew_up for t in wrong)), None)
    if broken is not None and matched:  # a second slip, unless the first one breaks down in the same way
        same = broken == first or any(_likeness(attempt, trace, broken, None) for trace in matched)
        broken = None if same else broken
    elif broken != clearly:  # a breakdown on harsh input does not explain a mistake on plain input
        broken = None
    for pitfall in scheme.pitfalls.values():
        if not pitfall.symptom:
            continue
        traces = [trace for trace in scheme.traces if trace.pitfalls == [pitfall.id]]
        onsets = {next((c for c, wrong in enumerate(t.wrong_on) if wrong), len(scheme.checks)) for t in traces}
        if pitfall.symptom == "not-finite":
            shown = broken is not None and any(broken >= onset for onset in onsets)
        else:
            check = first if pitfall.symptom == "close" else clearly
            wrong = attempt.wrong[check] if check is not None and check in onsets and not matched else []
            shown = bool(wrong) and all(_shows(pitfall.symptom, trial) for trial in wrong)
        named += [pitfall.id] if shown else []
    return named


def _shows(symptom: Symptom, trial: Trial) -> bool:
    if symptom == "anything":
        return trial.outcome.failure is not None or trial.outcome.value is not None
    got, exact = flatten(trial.outcome.value), flatten(trial.case.accepted[0])
    if trial.agreement.level == Level.UNUSABLE or got is None or exact is None or got.size != exact.size:
        return False
    if trial.agreement.level == Level.NEAR:
        return True
    if symptom == "too-small":
        return bool(np.all((got >= -1e-3) & (got < exact)))
    return bool(abs(got - exact).max() <= CLOSE * abs(exact).max())


def _by_manner(wrong: list[Trial]) -> list[str]:
    """Name the general pitfall, if any, that accounts for a whole check."""
    if all(t.outcome.value is None and not t.outcome.failure for t in wrong):
        return [RETURNS_NOTHING.id]
    failures = [t.outcome.failure for t in wrong if t.outcome.failure]
    is_dated = all(failure.needs for failure in failures)
    if not is_dated and all(any(text in f.message for text in ARRAY_FOR_SCALAR) for f in failures):
        return [SCALAR_ONLY.id]
    return [IMPRECISE.id] if all(t.agreement.level == Level.NEAR for t in wrong) else []
