"""Mark one student's answers. Python's run of the whole file comes first; other readings can only lift a mark."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from .. import versions
from ..answers.outline import Found, Outline
from ..checking.attempt import Attempt
from ..checking.calling import Failure, Outcome
from ..checking.scheme import Scheme
from ..checking.verdict import Verdict, judge
from ..feedback import Feedback, Remark
from ..running.protocol import Limits, Reading
from .runner import Loaded, Runner
from .session import Stopped

FIGURE_SECONDS = 0.5  # more for each case, where an answer makes a plot every time that it is called
EARLY = "{} was marked as it stood where it was defined, since later code changes it or what it uses."
STOOD_IN = "This answer was marked with a right {} in place of yours, so that one mistake costs only once."


class Cases(Protocol):
    """Puts a loaded answer through the public cases, or the hidden ones."""

    def scheme(self, name: str) -> Scheme: ...
    def judge(self, name: str, loaded: Loaded) -> Verdict: ...


@dataclass(frozen=True)
class Marked:
    verdict: Verdict
    failures: list[Failure] = field(default_factory=list)  # of its calls, and of the skipped lines that it may need
    needs: list[str] = field(default_factory=list)  # the requirements without which it fails, if that is all
    is_early: bool = False  # it does not come from the run of the whole file

    @property
    def is_faulty(self) -> bool:
        """Whether the student's other answers may have suffered from it."""
        return self.verdict.status not in ("passed", "missing") or self.is_early


class Marker:
    """`has_stand_ins` says whether the runner can put a right helper in place of a wrong one."""

    def __init__(self, runner: Runner, outline: Outline, cases: Cases, has_stand_ins: bool) -> None:
        self._runner, self._outline, self._cases, self._has_stand_ins = runner, outline, cases, has_stand_ins
        self._skipped: dict[int, list[str]] = {}  # notes, by file
        self.marked: dict[str, Marked] = {}

    @property
    def notes(self) -> list[str]:
        """On how the submission was read. They tell nothing of the marks."""
        return list(dict.fromkeys([*self._outline.notes, *(note for each in self._skipped.values() for note in each)]))

    def mark(self, name: str, limits: Limits, banned: Sequence[str]) -> Marked:
        """Mark helpers before the answers that call them."""
        found = self._outline.answers[name]
        if found.state == "written":
            figures = sum(len(check.cases) for check in self._cases.scheme(name).checks) if found.plots else 0
            marked = self._best(name, found, replace(limits, seconds=limits.seconds + figures * FIGURE_SECONDS), banned)
        else:
            marked = Marked(Verdict("missing" if found.state == "missing" else "error"))
        if marked.verdict.status != "passed":
            needs = [] if self._leaks(name, marked) else [*marked.needs, *filter(None, [found.newer_python])]
            needs += versions.used_by(found.code, found.imports) if needs else ()  # what it would meet next
            marked = replace(
                marked, verdict=_with_remarks(marked.verdict, found.doubts), needs=versions.tightest(needs)
            )
        self.marked[name] = marked
        return marked

    def _best(self, name: str, found: Found, limits: Limits, banned: Sequence[str]) -> Marked:
        """The best mark counts. But a leak in the final code always does, and no faulty helper hides it."""
        best, needs = None, list[str]()
        for reading in self._readings(name, found):
            marked = self._try(reading, found, limits, banned)
            remarks = [Remark(STOOD_IN.format(" and ".join(reading.stand_ins)))] if reading.stand_ins else []
            is_early = reading.view != found.views[0]
            verdict = _with_remarks(marked.verdict, remarks + [Remark(EARLY.format(name))] * is_early)
            marked, needs = replace(marked, verdict=verdict, is_early=is_early), needs + marked.needs
            if not (leaks := self._leaks(name, marked)) and (best is None or _is_better(marked, best)):
                best = marked
            elif leaks and reading.view.has_all_helpers and not (is_early and best and best.verdict.credit):
                return marked
            if best and best.verdict.status == "passed":
                return replace(best, needs=[])
        assert best
        return replace(best, needs=needs)

    def _readings(self, name: str, found: Found) -> Iterator[Reading]:
        faulty = [helper for helper in found.helpers if helper in self.marked and self.marked[helper].is_faulty]
        for view in found.views:
            yield Reading(name, view)
            if faulty and self._has_stand_ins:
                yield Reading(name, view, tuple(faulty))

    def _try(self, reading: Reading, found: Found, limits: Limits, banned: Sequence[str]) -> Marked:
        """A crash gets a second try in a new process, since the machine or an earlier answer may have caused it."""
        try:
            with self._runner.load(reading, found, limits, banned) as loaded:
                marked = self._judge(reading, loaded)
            if loaded.has_crashed:
                with self._runner.load(reading, found, limits, banned, is_last_try=True) as loaded:
                    marked = self._judge(reading, loaded)
        except Stopped as stop:
            return Marked(judge(self._cases.scheme(reading.name), [[Outcome(failure=stop.failure)]]), [stop.failure])
        return marked

    def _judge(self, reading: Reading, loaded: Loaded) -> Marked:
        if reading.view.end is None and not reading.stand_ins:
            self._skipped[reading.view.file] = loaded.notes
        if loaded.problem:
            status, causes = loaded.problem
            needs = _listed([failure.needs for failure in loaded.skipped if status == "error"])
            return Marked(Verdict(status, feedback=Feedback(causes=tuple(causes))), loaded.skipped, needs)
        verdict = _with_remarks(self._cases.judge(reading.name, loaded), loaded.remarks)
        if verdict.status == "passed":
            return Marked(verdict)
        verdict = _with_remarks(verdict, loaded.explanations())
        return Marked(verdict, loaded.failures + loaded.skipped, self._needs(reading.name, loaded))

    def _needs(self, name: str, loaded: Loaded) -> list[str]:
        needs = [failure.needs for failure in loaded.failures]
        if any(needs):
            wrong = (trial for trials in Attempt(self._cases.scheme(name), loaded.outcomes).wrong for trial in trials)
            if loaded.session.shortcuts or not all(t.outcome.failure and t.outcome.failure.needs for t in wrong):
                needs = []
        return _listed(needs + loaded.needs + loaded.silent_needs())

    def _leaks(self, name: str, marked: Marked) -> bool:
        pitfalls = self._cases.scheme(name).pitfalls if marked.verdict.pitfalls else {}
        return any(pitfalls[each].voids for each in marked.verdict.pitfalls if each in pitfalls)


def _is_better(new: Marked, best: Marked) -> bool:
    """Between two errors, the first is the student's own. At equal credit, what tells them more is shown."""
    merit, known = ((each.verdict.credit, each.verdict.status in ("passed", "failed")) for each in (new, best))
    if merit != known:
        return merit > known
    if new.is_early:
        return bool(new.verdict.pitfalls) and not best.verdict.pitfalls
    return new.verdict.status == "failed" and new.verdict.fingerprint != best.verdict.fingerprint


def _listed(needs: list[str]) -> list[str]:
    return sorted(versions.REQUIREMENTS.intersection(needs))


def _with_remarks(verdict: Verdict, remarks: list[Remark]) -> Verdict:
    return replace(verdict, feedback=verdict.feedback.adding(*remarks)) if remarks else verdict
