"""Grade the one submission in a Gradescope container, and write its `results.json`."""

import json
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from logitlab.assignments import Task, open_assignment
from logitlab.errors import KitFault, UsageError
from logitlab.files import write_atomically
from logitlab.grading import Grader
from logitlab.grading.marks import fault_verdict, mark_of
from logitlab.intake import fetch, single_entry
from logitlab.portable.feedback import as_text
from logitlab.records.marks import Mark
from logitlab.sandbox.environment import declaration

SETTINGS = "logitlab.json"
MEMORY_MB = 320  # with the kit's own processes, this stays under the container's 768 MB
UNFINISHED = KitFault("the autograder was stopped before it reached this exercise")


@dataclass
class ResultsFile:
    """Saved after each exercise, so that a run that is killed keeps the marks that it has given."""

    path: Path
    visibility: str
    marks: dict[str, Mark]
    notes: list[str] = field(default_factory=list)

    def add(self, name: str, mark: Mark) -> None:
        self.marks[name] = mark
        self.save()

    def save(self) -> None:
        def having(status: str) -> list[str]:
            return [name for name, mark in self.marks.items() if mark.status == status]

        # Students see this at once, so it says whether their work could be read, and nothing of its marks.
        ungraded, missing = having("ungraded"), having("missing")
        alarm = f"NOT GRADED: {', '.join(ungraded)}. These zeros are no marks. Please tell your instructor."
        found = f"Found answers to {len(self.marks) - len(missing) - len(ungraded)} of {len(self.marks)} exercises."
        lines = [*([alarm] if ungraded else []), *self.notes, found]
        lines += [as_text(self.marks[name].feedback) for name in missing]
        document = {
            "score": round(sum(mark.score for mark in self.marks.values()), 6),
            "output": "\n".join(lines),
            **dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text"),
            "visibility": "visible",
            "stdout_visibility": "hidden",
            "extra_data": {"ungraded": bool(ungraded)},
            "tests": [self._test(number, *item) for number, item in enumerate(self.marks.items(), 1)],
        }
        write_atomically(self.path, json.dumps(document, indent=1))

    def _test(self, number: int, name: str, mark: Mark) -> dict[str, Any]:
        return {
            "name": name,
            "number": f"{number:02}",  # sorted as text
            "score": mark.score,
            "max_score": mark.max_score,
            "status": "passed" if mark.status == "passed" else "failed",
            "output": as_text(mark.feedback),
            "output_format": "text",
            "visibility": self.visibility,
            "extra_data": {"status": mark.status, "pitfalls": mark.pitfalls},
        }


def _within_memory(task: Task) -> Task:
    return replace(task, limits=replace(task.limits, memory_mb=min(task.limits.memory_mb, MEMORY_MB)))


def main(root: Path) -> None:
    source, results = root / "source", root / "results"
    settings = json.loads((source / SETTINGS).read_bytes())
    assignment = open_assignment(source / "course", settings["only"])
    tasks = [_within_memory(task) for task in assignment.tasks]
    limits = assignment.course.limits | {"memory_mb": min(assignment.limits.memory_mb, MEMORY_MB)}
    assignment = replace(assignment, course=replace(assignment.course, limits=limits))

    def ungraded(fault: Exception) -> dict[str, Mark]:
        return {task.name: mark_of(task, fault_verdict(fault)) for task in tasks}

    file = ResultsFile(results / "results.json", settings["visibility"], ungraded(UNFINISHED))
    file.save()
    try:
        upload = fetch(single_entry(root / "submission"))
        with Grader(assignment, ("kernel", "account"), [source, results]) as grader:
            print(f"Confinement: {grader.sandbox.confinement}")  # for staff
            graded = grader.mark(upload, tasks, on_mark=file.add)
        file.marks, file.notes = graded.marks, graded.notes
        if needs := {need for mark in graded.marks.values() for need in mark.needs}:
            print(f"To grade this, add to course.toml, and build the autograder again:\n{declaration(needs)}")
    except (UsageError, KitFault) as fault:
        file.marks = ungraded(fault)
    file.save()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
