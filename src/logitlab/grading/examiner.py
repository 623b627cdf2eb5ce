"""Put one loaded answer through its exercise's cases and probe."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, islice
from typing import Any

from logitlab.course import Assignment, Task
from logitlab.grading.running import Run
from logitlab.portable.checking.calling import Failure, Outcome
from logitlab.portable.checking.verdict import Finding, Verdict, judge
from logitlab.sandbox.protocol import Calls

MOST_VERDICTS_KEPT = 20_000


class Examiner:
    """Serves a whole class, so that a sheet is read once, and equal replies are judged once."""

    def __init__(self, assignment: Assignment) -> None:
        self._course = assignment.course
        self.sheet = cache(assignment.bank.sheet)
        self._calls = cache(self._pickle_calls)
        self._probes = cache(self._load_probe)
        self._verdicts: dict[tuple[str, bytes], Verdict] = {}

    def examine(self, task: Task, run: Run) -> tuple[Verdict, list[Failure]]:
        outcomes = self._outcomes(task, run)
        findings = self._probe(task, run, outcomes) if task.listing.probe else None
        failures = [outcome.failure for of_check in outcomes for outcome in of_check if outcome.failure]
        key = task.name, run.session.transcript.digest()
        reusable = not failures and not findings  # an exception quotes the student's own line
        if reusable and key in self._verdicts:
            return self._verdicts[key], []
        verdict = judge(self.sheet(task.name), outcomes, run.session.shortcuts, findings)
        if reusable and len(self._verdicts) < MOST_VERDICTS_KEPT:
            self._verdicts[key] = verdict
        return verdict, failures

    def _outcomes(self, task: Task, run: Run) -> list[list[Outcome]]:
        """One request is quickest. In a fresh process there is no second try, so a crash must spare earlier checks."""
        together, by_check = self._calls(task.name)
        if run.fresh:
            return [run.call(calls) for calls in by_check]
        outcomes = iter(run.call(together))
        return [list(islice(outcomes, calls.count)) for calls in by_check]

    def _probe(self, task: Task, run: Run, outcomes: list[list[Outcome]]) -> list[Finding]:
        if not run.session.alive:
            return []

        def call(calls: Sequence[tuple[Any, ...]]) -> list[Outcome]:
            run.allowance.renew()  # the probe's calls are not the student's to pay for
            done = run.call(Calls.of(calls))
            return done + [Outcome()] * (len(calls) - len(done))

        may_be_random = run.may_be_random()
        outcomes = [[replace(outcome, may_be_random=may_be_random) for outcome in of_check] for of_check in outcomes]
        findings: list[Finding] = self._probes(task.listing.probe)(call, self.sheet(task.name), outcomes)
        return findings

    def _pickle_calls(self, name: str) -> tuple[Calls, list[Calls]]:
        by_check = [[case.args for case in check.cases] for check in self.sheet(name).checks]
        return Calls.of(list(chain(*by_check))), list(map(Calls.of, by_check))

    def _load_probe(self, reference: str) -> Any:
        from logitlab.authoring.loading import load_probe

        return load_probe(self._course, reference)
