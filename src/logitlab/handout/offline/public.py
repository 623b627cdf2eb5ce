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
from .report import Report

INDEX = "index.json"
ROOT = __name__.rsplit(".", 3)[0]  # the package that this copy lies in
PATIENCE = 4  # times the grader's limit, which counts CPU time and no imports
INTERRUPT = KeyboardInterrupt.__name__


@dataclass(frozen=True)
class Entry:
    name: str
    unit: str
    banned: list[str]
    seconds: float
    has_cases: bool  # False for another notebook's exercise
    package: str = ROOT

    def sheet(self) -> Sheet:
        return Sheet.from_json(_read(self.package, f"cases/{self.name}.json"))


@dataclass(frozen=True)
class Library:
    """The exercises of the handout, in teaching order, and the plots that this copy carries."""

    exercises: dict[str, Entry]
    plots: dict[str, dict[str, Any]]

    @staticmethod
    def carried() -> "Library":
        index = _read(ROOT, INDEX)
        return Library({name: Entry(name, **entry) for name, entry in index["exercises"].items()}, index["plots"])


def check_function(entry: Entry, function: Callable[..., Any], locate: Locator) -> Report:
    sheet = entry.sheet()
    calls = [[()]] if sheet.options else [[case.args for case in check.cases] for check in sheet.checks]
    with quiet(), _watching(entry.banned, getattr(function, "__globals__", {})) as shortcuts:
        outcomes, interrupted = _call_until_stopped(function, calls, locate, entry.seconds * PATIENCE)
    done = [outcome for of_check in outcomes for outcome in of_check]
    if not calls:
        return Report(entry.name, "unchecked", "This exercise has no public cases.")
    if all(outcome.failure and outcome.failure.kind == "NotImplementedError" for outcome in done):
        return Report(entry.name, "missing", _still_a_stub(done[0].failure))
    if sheet.options:
        return replace(_check_form(sheet, done[0]), interrupted=interrupted)
    verdict = judge(sheet, outcomes, sorted(shortcuts))
    if verdict.status == "passed":
        return Report(entry.name, "passed", f"Right on all {len(done)} public cases.")
    return Report(entry.name, "failed", verdict.feedback, interrupted)


def _still_a_stub(failure: Failure | None) -> str:
    where = f"\n  at {failure.where}" if failure and failure.where else ""
    return f"Replace `raise NotImplementedError` with your code.{where}"


def _check_form(sheet: Sheet, outcome: Outcome) -> Report:
    if outcome.failure:
        return Report(sheet.name, "failed", f"{sheet.name}()\n{describe_failure(outcome.failure)}")
    if (letters := chosen_letters(sheet, outcome.value)) is None:
        return Report(sheet.name, "failed", describe_form(sheet, outcome.value))
    return Report(sheet.name, "unchecked", f"You chose {', '.join(sorted(letters))}. Only the form is checked here.")


def _call_until_stopped(
    function: Callable[..., Any], calls: Sequence[Sequence[Any]], locate: Locator, seconds: float
) -> tuple[list[list[Outcome]], bool]:
    """Return the outcomes of each check, and whether the user interrupted them."""
    outcomes: list[list[Outcome]] = []
    with time_limit(seconds) as expired:
        for of_check in calls:
            outcomes.append([])
            for args in of_check:
                outcome = Outcome.from_json(record(function, args, locate))
                if outcome.failure and outcome.failure.kind == INTERRUPT:
                    when = f"after {seconds:g} seconds" if expired.is_set() else "when you stopped it"
                    outcome = Outcome(failure=Failure(TIMEOUT, f"was still running {when}", outcome.failure.where))
                outcomes[-1].append(outcome)
                if outcome.stops:
                    return outcomes, outcome.failure is not None and "you stopped" in outcome.failure.message
    return outcomes, False


@contextmanager
def time_limit(seconds: float) -> Iterator[threading.Event]:
    """Interrupt the block as Ctrl-C would, which works on every system. The event is set if that happened."""
    expired = threading.Event()

    def expire() -> None:
        expired.set()
        _thread.interrupt_main()

    timer = threading.Timer(seconds, expire)
    timer.start()
    try:
        yield expired
    finally:
        timer.cancel()


@contextmanager
def _watching(banned: Sequence[str], namespace: dict[str, Any]) -> Iterator[set[str]]:
    """Collect the banned calls, also those under a name that the student's code has already imported."""
    places = [name.rpartition(".")[::2] for name in banned]
    aliases = {
        alias: (value, module, name)
        for module, name in places
        for alias, value in namespace.items()
        if module in sys.modules and value is getattr(sys.modules[module], name, Ellipsis)
    }
    with ShortcutWatch(banned) as watch:
        namespace.update({alias: getattr(sys.modules[module], name) for alias, (_, module, name) in aliases.items()})
        try:
            yield watch.calls
        finally:
            namespace.update({alias: value for alias, (value, _, _) in aliases.items()})


def _read(package: str, name: str) -> Any:
    return json.loads(pkgutil.get_data(package, name) or b"")
