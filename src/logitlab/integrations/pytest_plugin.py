"""`pytest graders --submission FILE`: each exercise of a grader module is a test, marked as `logitlab check` would.

pytest loads this module on every run, so it imports the engine only once a grader is collected.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from logitlab.errors import KitFault, UsageError

if TYPE_CHECKING:
    from logitlab.records.results import Student

STUDENTS = pytest.StashKey[dict[Path, "Student"]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--submission", type=Path, help="logitlab: the work to grade (default: the course's solutions)")


def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> "GraderModule | None":
    is_grader = module_path.parent.name == "graders" and (module_path.parents[1] / "course.toml").is_file()
    return GraderModule.from_parent(parent, path=module_path) if is_grader else None


class GraderModule(pytest.File):
    def collect(self) -> Iterator["ExerciseItem"]:
        from logitlab.assignments import open_assignment

        try:
            tasks = open_assignment(self.path.parents[1]).tasks
        except (UsageError, KitFault) as error:
            raise self.CollectError(str(error)) from error
        for task in tasks:
            if self.path.stem == f"test_{task.listing.unit}":
                item = ExerciseItem.from_parent(self, name=task.name)
                item.extra_keyword_matches.update(task.listing.tags)
                yield item


class ExerciseItem(pytest.Item):
    def runtest(self) -> None:
        mark = self._student().exercises[self.name]
        self.user_properties += [("status", mark.status), ("score", mark.score), ("max_score", mark.max_score)]
        if mark.status != "passed":
            pytest.fail(f"{mark.status}, {mark.score:g}/{mark.max_score:g}\n\n{mark.feedback}", pytrace=False)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, self.name

    def _student(self) -> "Student":
        """Mark all the selected exercises at once, since one may be the helper of another."""
        from logitlab.assignments import open_assignment
        from logitlab.grading import OWN_WORK, Grader
        from logitlab.intake import single_entry

        root, students = self.path.parents[1], self.config.stash.setdefault(STUDENTS, {})
        if root not in students:
            items = self.session.items
            names = [item.name for item in items if isinstance(item, ExerciseItem) and item.path.parents[1] == root]
            try:
                entry = single_entry(self.config.getoption("--submission") or root / "solutions")
                with Grader(open_assignment(root, ",".join(names)), OWN_WORK) as grader:
                    students[root] = grader.grade(entry)
            except UsageError as error:
                pytest.exit(str(error), returncode=pytest.ExitCode.USAGE_ERROR)
        return students[root]
