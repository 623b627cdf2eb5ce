"""`pytest graders --submission FILE`: each exercise is a test, marked as `logitlab check` would.

The author's own tests in `graders/` run beside them. pytest loads this module on every run, so it imports the engine
only once a grader is collected.
"""

import importlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from logitlab.errors import KitFault, UsageError

if TYPE_CHECKING:
    from logitlab.assignments import Assignment
    from logitlab.records.marks import Mark

ASSIGNMENT = pytest.StashKey["Assignment"]()
COLLECTED = pytest.StashKey[set[str]]()  # an exercise that a second module imports is still one test
MARKS = pytest.StashKey[dict[str, "Mark"]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--submission", type=Path, help="logitlab: the work to grade (default: the course's solutions)")


def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> "GraderModule | None":
    return GraderModule.from_parent(parent, path=module_path) if _course_of(module_path) else None


def _course_of(module: Path) -> Path | None:
    roots = (folder.parent for folder in module.resolve().parents if folder.name == "graders")
    return next((root for root in roots if (root / "course.toml").is_file()), None)


class GraderModule(pytest.Module):
    def collect(self) -> Iterator[pytest.Item | pytest.Collector]:
        from logitlab.authoring.loading import MOVED, exercises_in, module_name

        try:
            assignment = self._assignment()
            sys.modules.update(MOVED)
        except (UsageError, KitFault) as error:
            raise self.CollectError(str(error)) from error
        self.obj = importlib.import_module(module_name(assignment.course, self.path.resolve()))
        collected = self.config.stash.setdefault(COLLECTED, set())
        declared = {exercise.name for exercise in exercises_in(self.obj)}
        for task in (task for task in assignment.tasks if task.name in declared - collected):
            item = ExerciseItem.from_parent(self, name=task.name)
            item.extra_keyword_matches.update(task.listing.labels)
            collected.add(task.name)
            yield item
        yield from super().collect()

    def _assignment(self) -> "Assignment":
        """Open the course, and let `graders` and `solutions` be imported from it."""
        from logitlab.assignments import open_assignment

        root, stash = _course_of(self.path), self.config.stash
        if ASSIGNMENT not in stash:
            stash[ASSIGNMENT] = open_assignment(root)
            sys.path.insert(0, str(root))
        if stash[ASSIGNMENT].course.root != root:
            raise UsageError(f"{root} and {stash[ASSIGNMENT].course.root} are two courses. Run pytest once for each.")
        return stash[ASSIGNMENT]


class ExerciseItem(pytest.Item):
    def runtest(self) -> None:
        from logitlab.portable.feedback import as_text

        mark = self._marks()[self.name]
        self.user_properties += [("status", mark.status), ("score", mark.score), ("max_score", mark.max_score)]
        if mark.status != "passed":
            heading = f"{mark.status}, {mark.score:g}/{mark.max_score:g}"
            pytest.fail(f"{heading}\n\n{as_text(mark.feedback)}", pytrace=False)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, self.name

    def _marks(self) -> dict[str, "Mark"]:
        """Mark all the selected exercises at once, since one may be the helper of another."""
        from logitlab.assignments import open_assignment
        from logitlab.grading import OWN_WORK, Grader
        from logitlab.intake import fetch, single_entry

        stash, root = self.config.stash, self.config.stash[ASSIGNMENT].course.root
        if MARKS not in stash:
            names = [item.name for item in self.session.items if isinstance(item, ExerciseItem)]
            try:
                entry = single_entry(self.config.getoption("--submission") or root / "solutions")
                with Grader(open_assignment(root, ",".join(names)), OWN_WORK) as grader:
                    stash[MARKS] = grader.grade(fetch(entry)).marks
            except UsageError as error:
                pytest.exit(str(error), returncode=pytest.ExitCode.USAGE_ERROR)
        return stash[MARKS]
