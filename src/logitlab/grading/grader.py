"""Mark one submission, exercise by exercise."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from logitlab.answers import Answer, Slice, Work, remarks
from logitlab.checking.calling import Outcome
from logitlab.checking.verdict import Finding, Verdict, judge
from logitlab.course import Assignment, Task
from logitlab.grading.records import fault_verdict, mark_of, student_of
from logitlab.grading.reference import Reference
from logitlab.grading.running import Run, Runner
from logitlab.intake import Entry, Submission, read_submission
from logitlab.results import Mark, Student
from logitlab.sandbox.host import Sandbox
from logitlab.sandbox.protocol import Calls, Confinement
from logitlab.sandbox.session import Stopped

OTHERS_WORK: tuple[Confinement, ...] = ("kernel",)
OWN_WORK: tuple[Confinement, ...] = ("kernel", "none")
MOST_VERDICTS_KEPT = 20_000


class Grader(ExitStack):
    """Keeps a sandbox warm across students. No student's code can read the course, or the paths in `hidden`."""

    def __init__(
        self,
        assignment: Assignment,
        confinements: Sequence[Confinement] = OTHERS_WORK,
        hidden: Iterable[Path] = (),
    ) -> None:
        super().__init__()
        self.assignment = assignment
        self.sandbox = self.enter_context(Sandbox(confinements, [*assignment.course.secrets, *hidden]))
        self.sheet = cache(assignment.bank.sheet)
        self._calls = cache(self._pickle_calls)
        self._probes = cache(self._load_probe)
        self._verdicts: dict[tuple[str, bytes] | None, Verdict] = {}
        self._reference = Reference(assignment, self.sandbox)

    def grade(self, entry: Entry, submission: Submission | None = None) -> Student:
        """Mark an entry, which is read here unless its `submission` is given."""
        submission = submission or read_submission(entry)
        marks, notes = self.mark(submission, self.assignment.tasks)
        return student_of(entry, submission, marks, notes)

    def mark(
        self, submission: Submission, tasks: Sequence[Task], on_mark: Callable[[str, Mark], None] | None = None
    ) -> tuple[dict[str, Mark], list[str]]:
        """Return the marks, and notes on how the submission was read."""
        work = Work(submission, self.assignment.catalogue)
        marks: dict[str, Mark] = {}
        with closing(Runner(self.sandbox)) as runner:
            for task in tasks:
                try:
                    marks[task.name] = self._mark(work, task, runner, marks)
                except Exception as fault:
                    runner.close()
                    marks[task.name] = mark_of(task, fault_verdict(fault))
                finally:
                    self._reference.close()
                if on_mark:
                    on_mark(task.name, marks[task.name])
        notes = [note for task in tasks for note in remarks.rival_attempts(work, task.name)]
        return marks, notes + remarks.skipped_statements(work, runner.dropped)

    def _mark(self, work: Work, task: Task, runner: Runner, earlier: dict[str, Mark]) -> Mark:
        answer = work.answer(task.name)
        if answer is None:
            return mark_of(task, Verdict("missing", feedback=remarks.why_missing(work, task.name)))
        if answer.broken:
            return mark_of(task, Verdict("error", feedback=remarks.why_unreadable(work, answer)), _broken_code(answer))
        # An answer that does not pass gets further chances, and the best mark. None of them lifts a leak.
        best: tuple[Verdict, Slice] | None = None
        for piece, replaced in _chances(work, answer, earlier):
            verdict = self._judge(piece, task, runner, replaced)
            if best is None or _merit(verdict) >= _merit(best[0]) and _is_news(verdict, best[0]):
                best = _with_remarks(verdict, [remarks.stood_in(replaced)] if replaced else []), piece
            pitfalls = self.sheet(task.name).pitfalls
            if best[0].status == "passed" or any(
                name in pitfalls and pitfalls[name].voids for name in best[0].pitfalls
            ):
                break
        assert best
        verdict, piece = best
        verdict = _with_remarks(verdict, remarks.earlier_version(work, answer))
        return mark_of(task, verdict, "" if verdict.status == "missing" else piece.code())

    def _judge(self, piece: Slice, task: Task, runner: Runner, replaced: Sequence[str] = ()) -> Verdict:
        sheet, work = self.sheet(task.name), piece.work
        stand_ins = {name: len(self.assignment.catalogue[name].parameters) for name in replaced}

        def stand_in(name: str, *request: Any) -> Outcome:
            if name not in stand_ins:
                raise ValueError("a forged request")
            return self._reference(name, *request)

        try:
            with runner.load(piece, task, stand_ins, stand_in) as run:
                if not run.is_function:
                    return self._without_function(run)
                outcomes = [run.call(calls) for calls in self._calls(task.name)]
                findings = self._probe(task, run, outcomes)
                failures = [outcome.failure for of_check in outcomes for outcome in of_check if outcome.failure]
                # Many students' answers return the very same bytes. An exception quotes the student's own line.
                key = None if failures or findings else (task.name, run.session.transcript.digest())
                verdict = self._verdicts.get(key) or judge(sheet, outcomes, run.session.shortcuts, findings)
                if key and len(self._verdicts) < MOST_VERDICTS_KEPT:
                    self._verdicts[key] = verdict
                if verdict.status == "passed":
                    return verdict
                blameless = not runner.fresh and run.may_be_spoilt(failures)
        except Stopped as stop:
            return judge(sheet, [[Outcome(failure=stop.failure)]])
        if blameless:
            runner.close()
            return self._judge(piece, task, runner, replaced)
        causes = remarks.parameter_order(piece.answer, sheet.parameters)
        if failures:
            causes += remarks.why_failing(work, failures[0], run.failed_steps)
            causes += remarks.unwritten_helpers(work, piece.answer, piece.helpers, failures[0])
        return _with_remarks(verdict, causes)

    def _without_function(self, run: Run) -> Verdict:
        work, answer = run.piece.work, run.piece.answer
        if feedback := remarks.why_not_loaded(work, answer, run.failed_steps):
            return Verdict("error", feedback=feedback)
        return Verdict("missing", feedback=remarks.why_missing(work, answer.name))

    def _probe(self, task: Task, run: Run, outcomes: list[list[Outcome]]) -> list[Finding] | None:
        if not task.listing.probe:
            return None
        if not run.session.alive:
            return []

        def call(calls: Sequence[tuple[Any, ...]]) -> list[Outcome]:
            run.allowance.renew()  # the probe's calls are not the student's to pay for
            done = run.call(Calls.of(calls))
            return done + [Outcome()] * (len(calls) - len(done))

        findings: list[Finding] = self._probes(task.listing.probe)(call, self.sheet(task.name), outcomes)
        return findings

    def _pickle_calls(self, name: str) -> list[Calls]:
        return [Calls.of([case.args for case in check.cases]) for check in self.sheet(name).checks]

    def _load_probe(self, reference: str) -> Any:
        from logitlab.authoring.loading import load_probe

        return load_probe(self.assignment.course, reference)


def _chances(work: Work, answer: Answer, earlier: dict[str, Mark]) -> Iterator[tuple[Slice, list[str]]]:
    """Yield each reading of the answer, first with the student's own helpers, then with the faulty ones replaced."""
    readings = []
    for piece in Slice.readings(work, answer):
        readings.append(piece)
        yield piece, []
    for piece in readings:
        lost = [name for name, mark in earlier.items() if mark.status not in ("passed", "missing")]
        if faulty := [name for name in lost if name in piece.helpers]:
            yield piece, faulty


def _merit(verdict: Verdict) -> tuple[float, bool]:
    return verdict.credit, verdict.status in ("passed", "failed")


def _is_news(verdict: Verdict, known: Verdict) -> bool:
    """Between two errors, the first is the student's own."""
    return _merit(verdict) > _merit(known) or verdict.status == "failed" and verdict.fingerprint != known.fingerprint


def _with_remarks(verdict: Verdict, paragraphs: list[str]) -> Verdict:
    return replace(verdict, feedback="\n\n".join(filter(None, [verdict.feedback, *paragraphs])))


def _broken_code(answer: Answer) -> str:
    assert answer.broken
    cell, broken = answer.broken
    return "\n".join(cell.text.split("\n")[broken.first_line - 1 : broken.last_line])
