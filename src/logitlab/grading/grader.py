"""Mark one submission, exercise by exercise."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path, PurePosixPath

from logitlab.assignments import Assignment, Task
from logitlab.grading.hidden_cases import HiddenCases
from logitlab.grading.marks import fault_verdict, mark_of, unopened, withheld
from logitlab.grading.solutions import RightHelpers
from logitlab.intake import decode
from logitlab.portable.marking.marker import Marked, Marker
from logitlab.portable.marking.runner import Runner
from logitlab.portable.reading.model import Upload
from logitlab.portable.running.protocol import Brief
from logitlab.records.marks import GradedWork, Mark
from logitlab.sandbox.host import Sandbox
from logitlab.sandbox.policy import Confinement

OTHERS_WORK: tuple[Confinement, ...] = ("kernel",)
OWN_WORK: tuple[Confinement, ...] = ("kernel", "none")
MOST_NOTES = 60


@dataclass(frozen=True)
class MarkedTasks:
    marks: dict[str, Mark]
    notes: list[str]  # on how the submission was read; they tell nothing of the marks
    readable: bool
    early: list[str]  # the answers that were marked as they stood where they were defined


class Grader(ExitStack):
    """Keeps a sandbox warm across students. No student's code can read the course, or the paths in `hidden`."""

    def __init__(
        self,
        assignment: Assignment,
        confinements: Sequence[Confinement] = OTHERS_WORK,
        hidden: Iterable[Path] = (),
    ) -> None:
        super().__init__()
        self.assignment, course = assignment, assignment.course
        hidden = [*course.secrets, *hidden]
        self.sandbox = self.enter_context(Sandbox(confinements, hidden, course.environment))
        own_sandbox = cache(lambda: self.enter_context(Sandbox(confinements, hidden)))
        self._helpers = RightHelpers(assignment, own_sandbox if course.environment else lambda: self.sandbox)
        self._cases = HiddenCases(assignment)
        self.scheme = self._cases.scheme
        self._banned = tuple(sorted({name for task in assignment.tasks for name in task.listing.banned}))

    def grade(self, upload: Upload) -> GradedWork:
        graded = self.mark(upload, self.assignment.tasks)
        early = [
            f"Later code changes {name}, so it was marked as it stood where it was defined" for name in graded.early
        ]
        return GradedWork(graded.marks, [*graded.notes, *early][:MOST_NOTES], graded.readable, upload.digest)

    def mark(
        self, upload: Upload, tasks: Sequence[Task], on_mark: Callable[[str, Mark], None] | None = None
    ) -> MarkedTasks:
        brief = Brief(decode(upload), self.assignment.signatures, self._banned)
        marks: dict[str, Mark] = {}
        with closing(Runner(self.sandbox, brief, self.assignment.limits, self._helpers.call)) as runner, self._helpers:
            try:
                outline = runner.outline([task.name for task in tasks])
            except Exception as fault:
                return MarkedTasks({task.name: mark_of(task, fault_verdict(fault)) for task in tasks}, [], False, [])
            marker = Marker(runner, outline, self._cases, has_stand_ins=True)
            for task in tasks:
                try:
                    marked = marker.mark(task.name, task.limits, task.listing.banned)
                    marks[task.name] = self._record(task, marked, outline.answers[task.name].code, upload)
                except Exception as fault:
                    runner.close()
                    marks[task.name] = mark_of(task, fault_verdict(fault, self.assignment.course))
                if on_mark:
                    on_mark(task.name, marks[task.name])
        early = [name for name, marked in marker.marked.items() if marked.is_early]
        return MarkedTasks(marks, marker.notes, outline.readable, early)

    def _record(self, task: Task, marked: Marked, code: str, upload: Upload) -> Mark:
        """What is lost through this machine, or through a file that we did not open, is no zero."""
        mark = mark_of(task, marked.verdict, code)
        if mark.status == "passed":
            return mark
        if any(failure.kind == "OSError" for failure in marked.failures):
            self.sandbox.require_room()
        messages = " ".join(failure.message for failure in marked.failures)
        wanted = [note for path, note in upload.left_out.items() if PurePosixPath(path).name in messages]
        if causes := [*upload.skipped, *wanted]:
            return replace(mark_of(task, unopened(causes[0])), code=mark.code)
        return withheld(mark, marked.needs) if marked.needs and not self.assignment.course.environment else mark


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
