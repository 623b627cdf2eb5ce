"""Run an exercise's public checks on a function, in this process."""

import _thread
import json
import pkgutil
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from ...checking.calling import TIMEOUT, Failure, Locator, Outcome, quiet, record
from ...checking.choices import chosen_letters, describe_form
from ...checking.feedback import describe_failure
from ...checking.sheet import Sheet
from ...checking.verdict import judge
from ...sandbox.shortcuts import ShortcutWatch
from .report import BY_THE_USER, Report

INDEX = "index.json"
ROOT = __name__.rsplit(".", 3)[0]  # the package that this copy lies in
PATIENCE = 5  # times the grader's limit, which counts only CPU time and no imports


@dataclass(frozen=True)
class Entry:
    name: str
    unit: str
    banned: list[str]
    seconds: float
    has_cases: bool  # False for another notebook's exercise


@dataclass(frozen=True)
class Library:
    """The exercises of the handout, in teaching order, and the plots that this copy carries."""

    exercises: dict[str, Entry]
    plots: dict[str, tuple[str, list[str]]]  # each with its unit, and the exercises that it needs

    @staticmethod
    def carried() -> "Library":
        index = _read(INDEX)
        return Library({name: Entry(name, **entry) for name, entry in index["exercises"].items()}, index["plots"])


@dataclass
class Limit:
    seconds: float
    expired: bool = False


def check_function(entry: Entry, namespace: dict[str, Any], locate: Locator) -> Report:
    """Check the function that has the exercise's name in `namespace`."""
    sheet = Sheet.from_json(_read(f"cases/{entry.name}.json"))
    calls = [[()]] if sheet.options else [[case.args for case in check.cases] for check in sheet.checks]
    if not calls:
        return Report(entry.name, "unchecked", "This exercise has no public cases.")
    with quiet(), _watching(entry.banned, namespace) as shortcuts, time_limit(entry.seconds * PATIENCE) as limit:
        outcomes = _call_until_stopped(namespace[entry.name], calls, locate, limit)
    report = _check_form(sheet, outcomes[0][0]) if sheet.options else _check_values(sheet, outcomes, sorted(shortcuts))
    return replace(report, stop=last.failure if (last := outcomes[-1][-1]).stops else None)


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
            outcomes[-1].append(replace(outcome, failure=outcome.failure and as_timeout(outcome.failure, limit)))
            if outcomes[-1][-1].stops:
                return outcomes
    return outcomes


@contextmanager
def time_limit(seconds: float) -> Iterator[Limit]:
    """Interrupt the block as Ctrl-C would, which works on every system."""
    limit = Limit(seconds)

    def expire() -> None:
        limit.expired = True
        _thread.interrupt_main()

    timer = threading.Timer(seconds, expire)
    timer.start()
    try:
        yield limit
    finally:
        timer.cancel()


def as_timeout(failure: Failure, limit: Limit) -> Failure:
    """Reword an interruption, keeping the line that was running."""
    if failure.kind != KeyboardInterrupt.__name__:
        return failure
    message = f"was still running after {limit.seconds:g} seconds" if limit.expired else BY_THE_USER
    return Failure(TIMEOUT, message, failure.where)


@contextmanager
def _watching(banned: Sequence[str], namespace: dict[str, Any]) -> Iterator[set[str]]:
    """Collect the banned calls, also those under a name that the student's code has already imported."""
    places = [(sys.modules.get(module), name) for module, _, name in (ban.rpartition(".") for ban in banned)]
    aliases = {
        alias: (module, name)
        for module, name in places
        for alias, value in namespace.items()
        if hasattr(module, name) and value is getattr(module, name)
    }

    def rebind() -> None:
        namespace.update({alias: getattr(module, name) for alias, (module, name) in aliases.items()})

    with ShortcutWatch(banned) as watch:
        rebind()
        try:
            yield watch.calls
        finally:
            watch.close()
            rebind()


def _read(name: str) -> Any:
    return json.loads(pkgutil.get_data(ROOT, name) or b"")
