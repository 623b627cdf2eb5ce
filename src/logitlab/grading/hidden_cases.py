"""Put one loaded answer through its exercise's hidden cases and probe."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from logitlab.assignments import Assignment
from logitlab.authoring.loading import load_probe
from logitlab.portable.checking.calling import Outcome
from logitlab.portable.checking.scheme import Scheme
from logitlab.portable.checking.verdict import Finding, Verdict, judge
from logitlab.portable.marking.runner import Batches, Loaded
from logitlab.portable.running.protocol import Calls

MOST_VERDICTS_KEPT = 20_000


class HiddenCases:
    """Serves a whole class, so that a scheme is read once, and equal replies are judged once."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._schemes = cache(assignment.bank.scheme)
        self._batches = cache(
            lambda name: Batches.of([[case.args for case in c.cases] for c in self.scheme(name).checks])
        )
        self._probes = cache(partial(load_probe, assignment.course))
        self._verdicts: dict[tuple[str, bytes], Verdict] = {}

    def scheme(self, name: str) -> Scheme:
        return self._schemes(name)

    def judge(self, name: str, loaded: Loaded) -> Verdict:
        outcomes = loaded.call_checks(self._batches(name))
        findings = self._probe(name, probe, loaded) if (probe := self._assignment.catalogue[name].probe) else None
        key = name, loaded.session.transcript.digest()
        reusable = not loaded.failures and not findings  # a stop is not in the transcript
        if reusable and key in self._verdicts:
            return self._verdicts[key]
        banned = self._assignment.catalogue[name].banned  # the reply could name anything
        shortcuts = [call for call in loaded.session.shortcuts if call in banned]
        verdict = judge(self.scheme(name), outcomes, shortcuts, findings)
        if reusable and len(self._verdicts) < MOST_VERDICTS_KEPT:
            self._verdicts[key] = verdict
        return verdict

    def _probe(self, name: str, probe: str, loaded: Loaded) -> list[Finding]:
        if not loaded.session.alive:
            return []

        def call(calls: Sequence[tuple[Any, ...]]) -> list[Outcome]:
            loaded.allowance.renew()  # the probe's calls are not the student's to pay for
            done = loaded.call(Calls.of(calls))
            return done + [Outcome()] * (len(calls) - len(done))

        may_be_random = loaded.found.names_randomness or loaded.ask("used_random_numbers") is not False
        outcomes = [[replace(each, may_be_random=may_be_random) for each in of_check] for of_check in loaded.outcomes]
        return self._probes(probe)(call, self.scheme(name), outcomes)
