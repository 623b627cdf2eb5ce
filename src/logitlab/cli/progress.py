"""One student's marks from save to save. Only an answer whose code has changed is run again."""

from collections.abc import Collection, Hashable, Iterator

from logitlab.answers import Slice, Work
from logitlab.course import Task
from logitlab.grading import Grader
from logitlab.intake import Submission
from logitlab.results import Mark


class Progress:
    def __init__(self, grader: Grader) -> None:
        self.grader, self.tasks = grader, grader.assignment.tasks
        self.marks: dict[str, Mark] = {}
        self.notes: list[str] = []
        self.just_passed: list[str] = []
        self.pending = False  # some marks are still those of an earlier save
        self._edited: str | None = None  # the exercise that the student is working on
        self._code: dict[str, Hashable] = {}

    @property
    def next_task(self) -> Task | None:
        """The exercise that was edited last, until it passes, and then the first that does not."""
        open_ = [task for task in self.tasks if task.name in self.marks and self.marks[task.name].status != "passed"]
        return next((task for task in open_ if task.name == self._edited), open_[0] if open_ else None)

    def update(self, submission: Submission) -> Iterator[None]:
        """Yield whenever there is something new to show: the edited answer first, and then those that call it."""
        work = Work(submission, self.grader.assignment.catalogue)
        answers = (answer for task in self.tasks if (answer := work.answer(task.name)) and not answer.broken)
        slices = {answer.name: list(Slice.readings(work, answer))[-1] for answer in answers}
        code = {task.name: _code_of(work, task.name, slices.get(task.name)) for task in self.tasks}
        changed = [name for name in code if name not in self.marks or code[name] != self._code[name]]
        before, self._code, self.notes = dict(self.marks), code, list(submission.notes)

        def mark(names: Collection[str]) -> None:
            # The grader must see a wrong helper's mark in order to put a right one in its place.
            helpers = {helper for name in names if name in slices for helper in slices[name].helpers}
            wanted = {*names, *(name for name in helpers & self.marks.keys() if self.marks[name].status != "passed")}
            marks, notes = self.grader.mark(submission, [task for task in self.tasks if task.name in wanted])
            self.marks |= marks
            self.notes = list(dict.fromkeys(self.notes + notes))
            self.just_passed = [
                n for n in changed if n in before and before[n].status != self.marks[n].status == "passed"
            ]

        first = changed[:1] if before else changed
        if before and changed:  # helpers come before their callers, so the first change is the edit
            self._edited = changed[0] if work.answer(changed[0]) else None
        mark(first)
        if rest := changed[len(first) :]:
            self.pending = True
            yield
            mark(rest)
        # The feedback on show quotes line numbers, and other functions, which may have moved.
        if (task := self.next_task) and task.name not in changed and self.marks[task.name].status != "timeout":
            mark([task.name])
        self.pending = False
        yield


def _code_of(work: Work, name: str, piece: Slice | None) -> Hashable:
    """Return all that an answer's mark depends on."""
    if piece is None:
        answer = work.answer(name)
        return answer.broken[1].message if answer and answer.broken else None
    statements = sorted(piece.statements, key=lambda statement: statement.id)
    sources = tuple((work.scripts[statement.file].source.path, statement.source) for statement in statements)
    helpers = frozenset((helper, work.answer(helper) is None) for helper in piece.helpers)
    return sources, helpers, hash(frozenset(work.submission.data.items()))
