"""One student's marks from save to save. An answer is run again only if something that runs for it has changed."""

from collections.abc import Collection, Hashable, Iterator

from logitlab.assignments import Task
from logitlab.grading import Grader
from logitlab.intake import decode
from logitlab.portable.answers.uses import Uses
from logitlab.portable.answers.work import Work
from logitlab.portable.reading.model import Upload
from logitlab.portable.reading.parsing import parse
from logitlab.records.marks import Mark


class Progress:
    def __init__(self, grader: Grader) -> None:
        self.grader, self.tasks = grader, grader.assignment.tasks
        self.marks: dict[str, Mark] = {}
        self.notes: list[str] = []
        self.just_passed: list[str] = []
        self.pending = False  # some marks are still those of an earlier save
        self._edited: str | None = None  # the exercise that the student is working on
        self._code: dict[str, tuple[Hashable, Hashable]] = {}

    @property
    def next_task(self) -> Task | None:
        """The exercise that was edited last, until it passes, and then the first that does not."""
        open_ = [task for task in self.tasks if task.name in self.marks and self.marks[task.name].status != "passed"]
        return next((task for task in open_ if task.name == self._edited), open_[0] if open_ else None)

    def update(self, upload: Upload) -> Iterator[None]:
        """Yield whenever there is something new to show: the edited answer first, and then the others."""
        submission = parse(texts := decode(upload))
        work, data = Work(submission, self.grader.assignment.signatures), hash(frozenset(texts.data.items()))
        uses = {task.name: Uses(work, work.answers[task.name]) for task in self.tasks if task.name in work.answers}
        code = {
            task.name: _code_of(uses[task.name], data) if task.name in uses else (None, None) for task in self.tasks
        }
        changed = [name for name in code if name not in self.marks or code[name] != self._code[name]]
        edited = [name for name in changed if name in self._code and code[name][0] != self._code[name][0]]
        before, self._code, self.notes = dict(self.marks), code, list(submission.notes)

        def mark(names: Collection[str]) -> None:
            # The grader must see a wrong helper's mark in order to put a right one in its place.
            helpers = {helper for name in names if name in uses for helper in uses[name].helpers}
            wanted = {*names, *(name for name in helpers & self.marks.keys() if self.marks[name].feedback)}
            graded = self.grader.mark(upload, [task for task in self.tasks if task.name in wanted])
            self.marks |= graded.marks
            self.notes = list(dict.fromkeys(self.notes + graded.notes))
            self.just_passed = [
                n for n in changed if n in before and before[n].status != self.marks[n].status == "passed"
            ]

        first = edited[:1] or changed
        if edited:  # helpers come before their callers, so the first change is the edit
            self._edited = edited[0] if edited[0] in uses else None
        mark(first)
        if rest := [name for name in changed if name not in first]:
            self.pending = True
            yield
            mark(rest)
        # The feedback on show quotes line numbers, and other functions, which may have moved.
        if (task := self.next_task) and task.name not in changed and self.marks[task.name].status != "timeout":
            mark([task.name])
        self.pending = False
        yield


def _code_of(uses: Uses, data: int) -> tuple[Hashable, Hashable]:
    """Return an answer's own code, and all else that its mark may depend on."""
    running = [s for script in uses.scripts for s in script.statements if not s.is_inert]
    names = uses.names.union(*(statement.mentions for statement in running))
    called = [s for script in uses.scripts for s in script.statements if s.is_inert and s.binds & names]
    sources = tuple((s.filename, s.source) for s in [*running, *called, *uses.statements])
    broken = [
        (name, cell.lines(b.first_line, b.last_line)) for s in uses.scripts for name, (cell, b) in s.broken.items()
    ]
    written = frozenset(uses.work.answers.keys() & uses.helpers)
    own = uses.code(), tuple(text for name, text in broken if name == uses.answer.name)
    return own, (sources, tuple(text for name, text in broken if name in names), written, data)
