"""Run an exercise's public checks on a function, in this process."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Any

from ...portable.checking.calling import Locator, Outcome, quiet, record
from ...portable.checking.choices import chosen_letters, describe_form
from ...portable.checking.feedback import describe_failure
from ...portable.checking.sheet import Sheet
from ...portable.checking.verdict import judge
from .library import Entry
from .report import Report
from .timing import Limit, time_limit


def check_function(entry: Entry, function: Callable[..., Any], shortcuts: Collection[str], locate: Locator) -> Report:
    """Call this inside `quiet` and a `ShortcutWatch`, which collects the banned calls in `shortcuts`."""
    sheet = entry.sheet()
    calls = [[()]] if sheet.options else [[case.args for case in check.cases] for check in sheet.checks]
    if not calls:
        return Report(entry.name, "unchecked", "This exercise has no public cases.")
    with time_limit(entry.seconds) as limit:
        outcomes = _call_until_stopped(function, calls, locate, limit)
    report = _check_form(sheet, outcomes[0][0]) if sheet.options else _check_values(sheet, outcomes, sorted(shortcuts))
    failures = [outcome.failure for of_check in outcomes for outcome in of_check if outcome.failure]
    stop = failures[-1] if outcomes[-1][-1].stops else None
    return replace(report, stop=stop, failure=failures[0] if failures else None)


def _check_values(sheet: Sheet, outcomes: list[list[Outcome]], shortcuts: list[str]) -> Report:
    with quiet():  # comparing wild values makes NumPy warn
        verdict = judge(sheet, outcomes, shortcuts)
    if verdict.status == "passed":
        return Report(sheet.name, "passed", f"Right on all {sum(map(len, outcomes))} public cases.")
    return Report(sheet.name, "failed", verdict.feedback)


def _check_form(sheet: Sheet, outcome: Outcome) -> Report:
    if outcome.failure:
        return Report(sheet.name, "failed", f"{sheet.name}()\n{describe_failure(outcome.failure)}")
    if (letters := chosen_letters(sheet, outcome.value)) is None:
        return Report(sheet.name, "failed", describe_form(sheet, outcome.value))
    return Report(sheet.name, "unchecked", f"You chose {', '.join(sorted(letters))}. Only the form is checked here.")


def _call_until_stopped(
    function: Callable[..., Any], calls: Sequence[Sequence[Any]], locate: Locator, limit: Limit
) -> list[list[Outcome]]:
    outcomes: list[list[Outcome]] = []
    for of_check in calls:
        outcomes.append([])
        for args in of_check:
            outcome = Outcome.from_json(record(function, args, locate))
            outcomes[-1].append(replace(outcome, failure=outcome.failure and limit.explain(outcome.failure)))
            if outcomes[-1][-1].stops:
                return outcomes
    return outcomes
