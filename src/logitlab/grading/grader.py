"""Mark one submission, exercise by exercise."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from logitlab.answers import Answer, Slice, Work, remarks
from logitlab.course import Assignment, Task
from logitlab.grading.examiner import Examiner
from logitlab.grading.records import fault_verdict, mark_of, student_of
from logitlab.grading.reference import Reference
from logitlab.grading.running import Run, Runner
from logitlab.intake import Entry, Submission, read_submission
from logitlab.portable.checking.calling import Outcome
from logitlab.portable.checking.verdict import Verdict, judge
from logitlab.results import Mark, Student
from logitlab.sandbox.host import Sandbox
from logitlab.sandbox.protocol import Confinement
from logitlab.sandbox.session import Stopped

OTHERS_WORK: tuple[Confinement, ...] = ("kernel",)
OWN_WORK: tuple[Confinement, ...] = ("kernel", "none")

Chance = tuple[Slice, list[str]]  # a reading of an answer, and the helpers that right ones replace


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
        self._examiner = Examiner(assignment)
        self.sheet = self._examiner.sheet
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
        verdict, piece = self._best_chance(_chances(work, answer, earlier), task, runner)
        verdict = _with_remarks(verdict, remarks.earlier_version(work, answer))
        return mark_of(task, verdict, "" if verdict.status == "missing" else piece.code())

    def _best_chance(self, chances: Iterable[Chance], task: Task, runner: Runner) -> tuple[Verdict, Slice]:
        """The best mark counts. But no stand-in lifts a leak, and no faulty helper hides one."""
        voiding = {name for name, pitfall in self.sheet(task.name).pitfalls.items() if pitfall.voids}
        best: tuple[Verdict, Slice] | None = None
        for piece, replaced in chances:
            verdict = self._judge(piece, task, runner, replaced)
            leaks = not voiding.isdisjoint(verdict.pitfalls)
            if best is None or _is_better(verdict, best[0]) or leaks and piece is best[1]:
                best = _with_remarks(verdict, [remarks.stood_in(replaced)] if replaced else []), piece
                if leaks or verdict.status == "passed":
                    break
        assert best
        return best

    def _judge(self, piece: Slice, task: Task, runner: Runner, replaced: Sequence[str]) -> Verdict:
        sheet, work = self.sheet(task.name), piece.work
        stand_ins = {name: len(self.assignment.catalogue[name].parameters) for name in replaced}
        try:
            with runner.load(piece, task, stand_ins, self._reference.standing_in_for(replaced)) as run:
                if not run.is_function:
                    return _without_function(run)
                verdict, failures = self._examiner.examine(task, run)
                if verdict.status == "passed":
                    return verdict
                again = run.deserves_a_fresh_process(failures)
        except Stopped as stop:
            return judge(sheet, [[Outcome(failure=stop.failure)]])
        if again:
            runner.close()
            return self._judge(piece, task, runner, replaced)
        causes = remarks.parameter_order(piece.answer, sheet.parameters)
        if failures:
            causes += remarks.why_failing(work, failures[0], run.failed_steps)
            causes += remarks.unwritten_helpers(work, piece.answer, piece.helpers, failures[0])
        return _with_remarks(verdict, causes)


@dataclass
class GraderOnDemand:
    """Can be sent to another process, and starts its grader there on first use."""

    assignment: Assignment
    confinements: Sequence[Confinement] = OTHERS_WORK
    hidden: Sequence[Path] = ()

    @cached_property
    def grader(self) -> Grader:
        return Grader(self.assignment, self.confinements, self.hidden)

    def abandon(self) -> None:
        if grader := vars(self).pop("grader", None):
            grader.close()


def _without_function(run: Run) -> Verdict:
    work, answer = run.piece.work, run.piece.answer
    if feedback := remarks.why_not_loaded(work, answer, run.failed_steps):
        return Verdict("error", feedback=feedback)
    return Verdict("missing", feedback=remarks.why_missing(work, answer.name))


def _chances(work: Work, answer: Answer, earlier: dict[str, Mark]) -> Iterator[Chance]:
    """Yield each reading of the answer, first with the student's own helpers, then with the faulty ones replaced."""
    readings = []
    for piece in Slice.readings(work, answer):
        readings.append(piece)
        yield piece, []
    for piece in readings:
        lost = [name for name, mark in earlier.items() if mark.status not in ("passed", "missing")]
        if faulty := [name for name in lost if name in piece.helpers]:
            yield piece, faulty


def _is_better(verdict: Verdict, known: Verdict) -> bool:
    """At equal credit, other wrong values are news. Between two errors, the first is the student's own."""
    merit, known_merit = ((each.credit, each.status in ("passed", "failed")) for each in (verdict, known))
    if merit == known_merit:
        return verdict.status == "failed" and verdict.fingerprint != known.fingerprint
    return merit > known_merit


def _with_remarks(verdict: Verdict, paragraphs: list[str]) -> Verdict:
    return replace(verdict, feedback="\n\n".join(filter(None, [verdict.feedback, *paragraphs])))


def _broken_code(answer: Answer) -> str:
    assert answer.broken
    cell, broken = answer.broken
    return "\n".join(cell.text.split("\n")[broken.first_line - 1 : broken.last_line])
