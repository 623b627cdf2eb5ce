"""Mark one student's answers. Python's run of the whole file comes first; other readings can only lift a mark."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from .. import versions
from ..answers.outline import Found, Outline
from ..checking.attempt import Attempt
from ..checking.calling import Failure, Outcome
from ..checking.sheet import Sheet
from ..checking.verdict import Verdict, judge
from ..running.protocol import Limits, Reading
from .runner import Loaded, Runner
from .session import Stopped

EARLY = "{} was marked as it stood at the end of its own cell, since code further down changes it or what it uses."
RESTORED = "Later code deletes the name {} or gives it a value, so the function that it last held was marked."
STOOD_IN = "This answer was marked with a right {} in place of yours, so that one mistake costs only once."


class Examiner(Protocol):
    """Puts a loaded answer through the public cases, or the hidden ones."""

    def sheet(self, name: str) -> Sheet: ...
    def examine(self, name: str, loaded: Loaded) -> Verdict: ...


@dataclass(frozen=True)
class Marked:
    verdict: Verdict
    reading: Reading
    failures: list[Failure] = field(default_factory=list)  # of its calls, and of the skipped lines that it may need
    needs: list[str] = field(default_factory=list)  # the requirements without which it fails, if that is all

    @property
    def is_faulty(self) -> bool:
        """Whether the student's other answers may have suffered from it."""
        return self.verdict.status not in ("passed", "missing") or self.reading.early


class Marker:
    """`has_stand_ins` says whether the runner can put a right helper in place of a wrong one."""

    def __init__(self, runner: Runner, outline: Outline, examiner: Examiner, has_stand_ins: bool) -> None:
        self._runner, self._outline, self._examiner, self._has_stand_ins = runner, outline, examiner, has_stand_ins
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
            marked = self._best(name, found, limits, banned)
        else:
            marked = Marked(Verdict("missing" if found.state == "missing" else "error"), Reading(name))
        is_right = marked.verdict.status == "passed"
        reading = marked.reading
        remarks = [
            *([] if is_right else found.doubts),
            *([STOOD_IN.format(" and ".join(reading.stand_ins))] if reading.stand_ins else []),
            *([EARLY.format(name)] if reading.early else []),
            *found.remarks,
        ]
        needs = [] if is_right or self._leaks(marked) else [*marked.needs, *filter(None, [found.newer_python])]
        if needs:  # what it would meet next
            needs = sorted({*needs, *versions.used_by(found.code, found.imports)})
        self.marked[name] = replace(marked, verdict=_with_remarks(marked.verdict, remarks), needs=needs)
        return self.marked[name]

    def _best(self, name: str, found: Found, limits: Limits, banned: Sequence[str]) -> Marked:
        """The best mark counts. But nothing lifts a leak, and no faulty helper hides one."""
        best, needs = None, []
        for reading in self._readings(name, found):
            marked = self._try(reading, found, limits, banned)
            needs += marked.needs
            if best is None or self._replaces(marked, best):
                best = marked
                if self._leaks(marked) or marked.verdict.status == "passed":
                    break
        assert best
        return replace(best, needs=needs)

    def _replaces(self, new: Marked, best: Marked) -> bool:
        """Between two errors, the first is the student's own. At equal credit, what tells them more is shown."""
        merit, known = ((each.verdict.credit, each.verdict.status in ("passed", "failed")) for each in (new, best))
        if new.reading.early != best.reading.early:
            is_news = bool(new.verdict.pitfalls) and not best.verdict.pitfalls and not self._leaks(new)
            return merit > known or merit == known and is_news
        is_news = new.verdict.status == "failed" and new.verdict.fingerprint != best.verdict.fingerprint
        return merit > known or merit == known and is_news or self._leaks(new)

    def _readings(self, name: str, found: Found) -> Iterator[Reading]:
        faulty = [helper for helper in found.helpers if helper in self.marked and self.marked[helper].is_faulty]
        for early in (False, True) if found.has_work_below else (False,):
            yield Reading(name, early)
            if faulty and self._has_stand_ins:
                yield Reading(name, early, tuple(faulty))

    def _try(self, reading: Reading, found: Found, limits: Limits, banned: Sequence[str]) -> Marked:
        """A crash gets a second try in a new process, since the machine or an earlier answer may have caused it."""
        try:
            with self._runner.load(reading, found, limits, banned) as loaded:
                marked = self._examine(reading, loaded)
            if loaded.has_crashed:
                with self._runner.load(reading, found, limits, banned, is_last_try=True) as loaded:
                    marked = self._examine(reading, loaded)
        except Stopped as stop:
            verdict = judge(self._examiner.sheet(reading.name), [[Outcome(failure=stop.failure)]])
            return Marked(verdict, reading, [stop.failure])
        return marked

    def _examine(self, reading: Reading, loaded: Loaded) -> Marked:
        name = reading.name
        if reading == Reading(name):
            self._skipped[loaded.found.file] = loaded.notes
        if loaded.problem:
            status, cause = loaded.problem
            needs = _listed([failure.needs for failure in loaded.skipped if status == "error"])
            return Marked(Verdict(status, feedback=cause), reading, loaded.skipped, needs)
        verdict = _with_remarks(self._examiner.examine(name, loaded), [RESTORED.format(name)] * loaded.was_restored)
        if verdict.status == "passed":
            return Marked(verdict, reading)
        verdict = _with_remarks(verdict, loaded.explanations())
        return Marked(verdict, reading, loaded.failures + loaded.skipped, self._needs(name, loaded))

    def _needs(self, name: str, loaded: Loaded) -> list[str]:
        needs = [failure.needs for failure in loaded.failures]
        if any(needs):
            wrong = (trial for trials in Attempt(self._examiner.sheet(name), loaded.outcomes).wrong for trial in trials)
            if loaded.session.shortcuts or not all(t.outcome.failure and t.outcome.failure.needs for t in wrong):
                needs = []
        return _listed(needs + loaded.needs)

    def _leaks(self, marked: Marked) -> bool:
        if not marked.verdict.pitfalls:
            return False
        pitfalls = self._examiner.sheet(marked.reading.name).pitfalls
        return any(pitfalls[name].voids for name in marked.verdict.pitfalls if name in pitfalls)


def _listed(needs: list[str]) -> list[str]:
    return sorted(versions.REQUIREMENTS.intersection(needs))


def _with_remarks(verdict: Verdict, paragraphs: list[str]) -> Verdict:
    return replace(verdict, feedback="\n\n".join(filter(None, [verdict.feedback, *paragraphs])))
