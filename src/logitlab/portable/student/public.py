"""Judge an answer by an exercise's public cases."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Any

from ..checking.calling import Failure, Locator, Outcome, quiet, record
from ..checking.choices import chosen_letters, describe_form
from ..checking.feedback import describe_failure
from ..checking.sheet import Sheet
from ..checking.verdict import Verdict, judge
from .library import Entry
from .report import Report
from .timing import time_limit

NO_CASES = "This exercise has no public cases."


def calls_of(sheet: Sheet) -> list[list[tuple[Any, ...]]]:
    return [[()]] if sheet.options else [[case.args for case in check.cases] for check in sheet.checks]


def verdict_of(sheet: Sheet, outcomes: list[list[Outcome]], shortcuts: Sequence[str]) -> Verdict:
    if sheet.options:
        return _check_form(sheet, outcomes[0][0])
    with quiet():  # comparing wild values makes NumPy warn
        verdict = judge(sheet, outcomes, shortcuts)
    praise = f"Right on all {sum(map(len, outcomes))} public cases."
    return replace(verdict, feedback=praise) if verdict.status == "passed" else verdict


def report_of(sheet: Sheet, verdict: Verdict, failures: Sequence[Failure]) -> Report:
    if verdict.status == "passed":
        return Report(sheet.name, "unchecked" if sheet.options else "passed", verdict.feedback)
    stop = next((failure for failure in failures if Outcome(failure=failure).stops), None)
    return Report(sheet.name, "missing" if verdict.status == "missing" else "failed", verdict.feedback, stop)


def check_here(entry: Entry, function: Callable[..., Any], shortcuts: Collection[str], locate: Locator) -> Report:
    """Call a function of this process. `shortcuts` collects the banned calls meanwhile."""
    if not (calls := calls_of(sheet := entry.sheet())):
        return Report(entry.name, "unchecked", NO_CASES)
    outcomes: list[list[Outcome]] = [[] for _ in calls]
    with time_limit(entry.seconds) as limit:
        for check, args in ((check, args) for check, of_check in enumerate(calls) for args in of_check):
            reply = record(function, args, lambda error: limit.explain(Failure.of(error, locate)), public=True)
            outcomes[check].append(outcome := Outcome.from_json(reply))
            if outcome.stops:
                break
    failures = [outcome.failure for of_check in outcomes for outcome in of_check if outcome.failure]
    return report_of(sheet, verdict_of(sheet, outcomes, sorted(shortcuts)), failures)


def _check_form(sheet: Sheet, outcome: Outcome) -> Verdict:
    if outcome.failure:
        return Verdict("error", feedback=f"{sheet.name}()\n{describe_failure(outcome.failure)}")
    if (letters := chosen_letters(sheet, outcome.value)) is None:
        return Verdict("failed", feedback=describe_form(sheet, outcome.value))
    return Verdict("passed", 1.0, feedback=f"You chose {', '.join(sorted(letters))}. Only the form is checked here.")
