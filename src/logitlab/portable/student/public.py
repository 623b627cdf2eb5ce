"""Judge an answer by an exercise's public cases."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Any

from ..checking.calling import Failure, Locator, Outcome, quiet, record
from ..checking.choices import chosen_letters, explain_form
from ..checking.explaining import explain_failure
from ..checking.scheme import Scheme
from ..checking.verdict import Verdict, judge
from ..feedback import Feedback
from .library import PublicExercise
from .notices import Notice
from .timing import time_limit

NO_CASES = "This exercise has no public cases."


def calls_of(scheme: Scheme) -> list[list[tuple[Any, ...]]]:
    return [[()]] if scheme.options else [[case.args for case in check.cases] for check in scheme.checks]


def verdict_of(scheme: Scheme, outcomes: list[list[Outcome]], shortcuts: Sequence[str]) -> Verdict:
    if scheme.options:
        return _check_form(scheme, outcomes[0][0])
    with quiet():  # comparing wild values makes NumPy warn
        verdict = judge(scheme, outcomes, shortcuts)
    praise = Feedback.saying(f"Right on all {sum(map(len, outcomes))} public cases.")
    return replace(verdict, feedback=praise) if verdict.status == "passed" else verdict


def notice_of(scheme: Scheme, verdict: Verdict, failures: Sequence[Failure]) -> Notice:
    if verdict.status == "passed":
        return Notice(scheme.name, "unchecked" if scheme.options else "passed", verdict.feedback)
    stop = next((failure for failure in failures if Outcome(failure=failure).stops), None)
    return Notice(scheme.name, "missing" if verdict.status == "missing" else "failed", verdict.feedback, stop)


def check_here(
    exercise: PublicExercise, function: Callable[..., Any], shortcuts: Collection[str], locate: Locator
) -> Notice:
    """Call a function of this process. `shortcuts` collects the banned calls meanwhile."""
    if not (calls := calls_of(scheme := exercise.scheme())):
        return Notice.saying(exercise.name, "unchecked", NO_CASES)
    outcomes: list[list[Outcome]] = [[] for _ in calls]
    with time_limit(exercise.seconds) as limit:
        for check, args in ((check, args) for check, of_check in enumerate(calls) for args in of_check):
            reply = record(function, args, lambda error: limit.explain(Failure.of(error, locate)), public=True)
            outcomes[check].append(outcome := Outcome.from_json(reply))
            if outcome.stops:
                break
    failures = [outcome.failure for of_check in outcomes for outcome in of_check if outcome.failure]
    return notice_of(scheme, verdict_of(scheme, outcomes, sorted(shortcuts)), failures)


def _check_form(scheme: Scheme, outcome: Outcome) -> Verdict:
    if outcome.failure:
        return Verdict("error", feedback=explain_failure(f"{scheme.name}()", outcome.failure))
    if (letters := chosen_letters(scheme, outcome.value)) is None:
        return Verdict("failed", feedback=explain_form(scheme, outcome.value))
    choice = Feedback.saying(f"You chose {', '.join(sorted(letters))}. Only the form is checked here.")
    return Verdict("passed", 1.0, feedback=choice)
