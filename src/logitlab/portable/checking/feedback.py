"""Turn an attempt into words: the smallest failing call, the misconception and the next step."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .attempt import Attempt, Trial
from .calling import CRASH, OUT_OF_MEMORY, PRINTED_LENGTH, TIMEOUT, Failure, Outcome
from .compare import Level, as_numbers, compare, paired_parts
from .general import MUTATES_INPUT, WRONG_SHAPE
from .scheme import Pitfall, Scheme
from .show import MOST_ITEMS, show, show_call, show_with_form, size
from .text import printable

MOST_PRINTED_LINES = 10
ADVICE = {
    "NotImplementedError": "That is the line from the stub. Replace it with your code.",
    "EOFError": "Nobody is there to type an answer: take every input from the arguments.",
    "SystemExit": "Return the result instead of ending the program.",
    "PermissionError": "Graded code has no network, starts no process and opens only its own files.",
    "RecursionError": "The function calls itself without end.",
    TIMEOUT: "Look for a loop whose condition never becomes false, or that NumPy could do in one step.",
    OUT_OF_MEMORY: "Look for an array that is far larger than the inputs.",
}


def explain(attempt: Attempt, pitfalls: Sequence[Pitfall], evidence: Sequence[str] = ()) -> list[str]:
    """Return the paragraphs of feedback. `evidence`, from a probe, takes the place of a failing call."""
    scheme, paragraphs = attempt.scheme, list(evidence)
    shown = None if evidence else _telling_trial(attempt, pitfalls)
    if shown:
        paragraphs.append(_describe(scheme, shown))
    for pitfall in pitfalls:
        paragraphs += _own_evidence(attempt, pitfall, shown)
        paragraphs.append(describe_pitfall(pitfall))
    if shown and not pitfalls and not shown.outcome.failure:
        paragraphs.append("Try this: work that call through by hand, and print each step of your code beside it.")
    paragraphs += [_describe(scheme, t) for t in attempt if t.outcome.stops and t is not shown]
    return paragraphs


def describe_pitfall(pitfall: Pitfall) -> str:
    return f"[{pitfall.id}] {pitfall.explanation}\nTry this: {pitfall.hint}"


def describe_failure(failure: Failure) -> str:
    return f"  {failure.summary}" + (f"\n  at {printable(failure.where)}" if failure.where else "")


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


def _own_evidence(attempt: Attempt, pitfall: Pitfall, shown: Trial | None) -> list[str]:
    """Show the call behind a pitfall that the first failing call does not display."""
    scheme = attempt.scheme
    if pitfall is MUTATES_INPUT:
        trial = _smallest(scheme, attempt.mutating)
        names = [name for i, name in enumerate(scheme.parameters) if i in trial.outcome.changed]
        return [f"{_call(scheme, trial)}\n  changed its argument {' and '.join(names)}"]
    if pitfall is WRONG_SHAPE and (shown is None or shown.agreement.well_shaped):
        return [_describe(scheme, _smallest(scheme, attempt.misshapen))]
    if pitfall.symptom == "not-finite" and shown and not shown.blew_up:
        broken = [trial for trial in attempt if trial.blew_up]
        return [_describe(scheme, _smallest(scheme, broken))] if broken else []
    return []


def _smallest(scheme: Scheme, trials: Sequence[Trial]) -> Trial:
    """Return the call that is quickest to read."""
    small = sorted(trials, key=lambda trial: size(trial.case.args))[:12]
    return min(small, key=lambda trial: len(_call(scheme, trial)) + size(trial.case.args) * 4)


def _call(scheme: Scheme, trial: Trial) -> str:
    return show_call(scheme.name, scheme.parameters, trial.case.args)


def _describe(scheme: Scheme, trial: Trial) -> str:
    heading, outcome = _call(scheme, trial), trial.outcome
    if failure := outcome.failure:
        if failure.kind in (TIMEOUT, CRASH) and not failure.where:  # which call it was is not known
            heading = f"{scheme.name}({', '.join(scheme.parameters)})"
        advice = ADVICE.get(failure.kind)
        if failure.kind == "TypeError" and not failure.where:
            advice = f"Keep the first line as it was given: def {scheme.name}({', '.join(scheme.parameters)})."
        lines = [heading, *_printed(outcome), describe_failure(failure)]
        return "\n".join([*lines, *([f"Try this: {advice}"] if advice else [])])
    expected = max(trial.case.accepted, key=lambda value: compare(outcome.value, value, scheme.tolerance))
    if outcome.value is None:
        lines = ["printed something, but returned None" if outcome.printed else "returned None"]
        lines.append(f"expected {show(expected)}")
    else:
        lines = _differences(scheme, outcome.value, expected)
    if len(trial.case.accepted) > 1:
        lines[-1] += " (or another answer that ties with it)"
    return "\n".join([heading, *_printed(outcome), *(f"  {line}" for line in lines)])


def _printed(outcome: Outcome) -> list[str]:
    lines = [printable(line.rstrip(), 120) for line in outcome.printed.strip().splitlines()]
    if len(lines) > MOST_PRINTED_LINES or len(outcome.printed) >= PRINTED_LENGTH:
        lines = [*lines[:MOST_PRINTED_LINES], "..."]
    return [f"  {'' if number else 'printed':8} {line}" for number, line in enumerate(lines)]


def _differences(scheme: Scheme, got: Any, expected: Any) -> list[str]:
    match, pairs = compare(got, expected, scheme.tolerance), paired_parts(got, expected)
    if pairs and (isinstance(expected, dict) or size(expected) > MOST_ITEMS):
        names = list(expected if isinstance(expected, dict) else scheme.parts or range(len(pairs)))
        return [
            f"{name if isinstance(name, str) else f'item {name}'}: {', '.join(_differences(scheme, *pair))}"
            for name, pair in zip(names, pairs, strict=True)
            if compare(*pair, scheme.tolerance) != (Level.RIGHT, True)
        ]
    if not match.well_shaped:
        return [f"returned {show_with_form(got)}", f"expected {show_with_form(expected)}"]
    place, numbers = "", as_numbers(got)
    if numbers is not None and numbers.size > MOST_ITEMS:
        worst = np.unravel_index(np.argmax(abs(numbers - expected)), numbers.shape)
        got, expected, place = numbers[worst], np.asarray(expected)[worst], f" at index {list(map(int, worst))}"
    digits = next((d for d in (6, 9, 12) if show(got, d - 2) != show(expected, d - 2)), 15)
    return [f"returned {show(got, digits)}{place}", f"expected {show(expected, digits)}"]
