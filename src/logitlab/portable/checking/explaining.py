"""Choose what to tell of an attempt: the smallest failing call, the misconceptions and the next step."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..feedback import Diagnosis, Difference, Evidence, Feedback
from ..text import printable
from .attempt import Attempt, Trial
from .calling import CRASH, OUT_OF_MEMORY, PRINTED_LENGTH, TIMEOUT, Failure, Outcome
from .compare import Level, as_numbers, compare, flatten, paired_parts
from .general import MUTATES_INPUT, WRONG_SHAPE
from .scheme import Pitfall, Scheme
from .show import MOST_ITEMS, show, show_call, show_with_form, size

MOST_PRINTED_LINES = 10
BY_HAND = "work that call through by hand, and print each step of your code beside it."
ADVICE = {
    "NotImplementedError": "That is the line from the stub. Replace it with your code.",
    "EOFError": "Nobody is there to type an answer: take every input from the arguments.",
    "SystemExit": "Return the result instead of ending the program.",
    "PermissionError": "Graded code has no network, starts no process and opens only its own files.",
    "RecursionError": "The function calls itself without end.",
    TIMEOUT: "Look for a loop whose condition never becomes false, or that NumPy could do in one step.",
    OUT_OF_MEMORY: "Look for an array that is far larger than the inputs.",
}


def explain(attempt: Attempt, pitfalls: Sequence[Pitfall], observations: Sequence[str] = ()) -> Feedback:
    """A probe's `observations` take the place of a failing call."""
    scheme = attempt.scheme
    shown = None if observations else _telling_trial(attempt, pitfalls)
    return Feedback(
        evidence=(_evidence(scheme, shown),) if shown else tuple(map(_observed, observations)),
        diagnoses=tuple(diagnosis(pitfall, _own_evidence(attempt, pitfall, shown)) for pitfall in pitfalls),
        hint=BY_HAND if shown and not pitfalls and not shown.outcome.failure else "",
        stops=tuple(_evidence(scheme, trial) for trial in attempt if trial.outcome.stops and trial is not shown),
    )


def diagnosis(pitfall: Pitfall, evidence: Evidence | None = None) -> Diagnosis:
    return Diagnosis(pitfall.id, pitfall.explanation, pitfall.hint, evidence)


def explain_failure(call: str, failure: Failure) -> Feedback:
    return Feedback(evidence=(_failed_call(call, failure),))


def _failed_call(call: str, failure: Failure) -> Evidence:
    exception = "" if failure.kind in (TIMEOUT, CRASH) else failure.kind
    return Evidence(call, exception=exception, message=failure.message, where=failure.where)


def _observed(text: str) -> Evidence:
    heading, *lines = text.split("\n")
    return Evidence(heading, observed=tuple(line.removeprefix("  ") for line in lines))


def _telling_trial(attempt: Attempt, pitfalls: Sequence[Pitfall]) -> Trial | None:
    check = attempt.first_below(Level.RIGHT)
    if pitfalls and pitfalls[0].symptom not in (None, "close"):
        check = attempt.first_below(Level.NEAR) or check
    if check is None:
        return None
    wrong = attempt.wrong[check]
    if pitfalls and pitfalls[0].symptom == "not-finite":
        wrong = [trial for trial in wrong if trial.blew_up] or wrong
    return _smallest(attempt.scheme, wrong)


def _own_evidence(attempt: Attempt, pitfall: Pitfall, shown: Trial | None) -> Evidence | None:
    """Show the call behind a pitfall that the first failing call does not display."""
    scheme = attempt.scheme
    if pitfall is MUTATES_INPUT and attempt.mutating:
        trial = _smallest(scheme, attempt.mutating)
        changed = tuple(name for i, name in enumerate(scheme.parameters) if i in trial.outcome.changed)
        return Evidence(_call(scheme, trial), changed=changed)
    trials = []
    if pitfall is WRONG_SHAPE and (shown is None or shown.agreement.well_shaped):
        trials = attempt.misshapen
    elif pitfall.symptom == "not-finite" and shown and not shown.blew_up:
        trials = [trial for trial in attempt if trial.blew_up]
    return _evidence(scheme, _smallest(scheme, trials)) if trials else None


def _smallest(scheme: Scheme, trials: Sequence[Trial]) -> Trial:
    """Return the call that is quickest to read."""
    small = sorted(trials, key=lambda trial: size(trial.case.args))[:12]
    return min(small, key=lambda trial: len(_call(scheme, trial)) + size(trial.case.args) * 4)


def _call(scheme: Scheme, trial: Trial) -> str:
    return show_call(scheme.name, scheme.parameters, trial.case.args)


def _evidence(scheme: Scheme, trial: Trial) -> Evidence:
    call, outcome = _call(scheme, trial), trial.outcome
    if failure := outcome.failure:
        signature, hint = f"{scheme.name}({', '.join(scheme.parameters)})", ADVICE.get(failure.kind, "")
        if failure.kind in (TIMEOUT, CRASH) and not failure.where:  # which call it was is not known
            call = signature
        if failure.kind == "TypeError" and not failure.where:
            hint = f"Keep the first line as it was given: def {signature}."
        return replace(_failed_call(call, failure), printed=_printed(outcome), hint=hint)
    expected = max(trial.case.accepted, key=lambda value: compare(outcome.value, value, scheme.tolerance))
    if outcome.value is None:
        differences = [Difference("None", show(expected), was_printed=bool(outcome.printed))]
    else:
        differences = _differences(scheme, outcome.value, expected)
    return Evidence(call, _printed(outcome), tuple(differences), has_ties=len(trial.case.accepted) > 1)


def _printed(outcome: Outcome) -> tuple[str, ...]:
    lines = [printable(line.rstrip(), 120) for line in outcome.printed.strip().splitlines()]
    is_cut = len(lines) > MOST_PRINTED_LINES or len(outcome.printed) >= PRINTED_LENGTH
    return (*lines[:MOST_PRINTED_LINES], "...") if is_cut else tuple(lines)


def _differences(scheme: Scheme, got: Any, expected: Any) -> list[Difference]:
    agreement, pairs = compare(got, expected, scheme.tolerance), paired_parts(got, expected)
    if pairs and (isinstance(expected, dict) or size(expected) > MOST_ITEMS):
        names = list(expected if isinstance(expected, dict) else scheme.parts or range(len(pairs)))
        return [
            replace(each, part=": ".join(filter(None, [name if isinstance(name, str) else f"item {name}", each.part])))
            for name, pair in zip(names, pairs, strict=False)
            if compare(*pair, scheme.tolerance) != (Level.RIGHT, True)
            for each in _differences(scheme, *pair)
        ]
    if not agreement.well_shaped:
        return [_misshapen(got, expected)]
    index, numbers = tuple[int, ...](), as_numbers(got)
    if numbers is not None and numbers.size > MOST_ITEMS:
        index = tuple(map(int, np.unravel_index(np.argmax(abs(numbers - expected)), numbers.shape)))
        got, expected = numbers[index], np.asarray(expected)[index]
    digits = next((d for d in (6, 9, 12) if show(got, d - 2) != show(expected, d - 2)), 15)
    return [Difference(show(got, digits), show(expected, digits), index=index, is_numeric=_is_numeric(got))]


def _misshapen(got: Any, expected: Any) -> Difference:
    (returned, form), (wanted, wanted_form) = show_with_form(got), show_with_form(expected)
    return Difference(returned, wanted, returned_form=form, expected_form=wanted_form, is_numeric=_is_numeric(got))


def _is_numeric(value: Any) -> bool:
    """A dict's keys are words."""
    if isinstance(value, (list, tuple)):
        return all(map(_is_numeric, value))
    return not isinstance(value, dict) and flatten(value) is not None
