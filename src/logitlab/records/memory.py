"""What a results folder remembers of how it was graded, for the options that a later `grade` leaves out."""

import json
import os
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import msgspec

from logitlab.assignments import Assignment, open_assignment
from logitlab.course import Course
from logitlab.course.settings import SETTINGS
from logitlab.errors import UsageError
from logitlab.files import write_atomically
from logitlab.intake import Entry, Layout
from logitlab.records.class_list import ClassList
from logitlab.records.identity import id_key
from logitlab.records.journal import JOURNAL, earlier_results
from logitlab.records.results import Results
from logitlab.records.roster import read_roster
from logitlab.records.table import to_csv
from logitlab.records.text import counted, listed

OPTIONS = Path("remembered", "options.json")
ROSTER = Path("remembered", "roster.csv")
# Results of 0.1.0 name their course only by its digest. This is that of the one which it bundled.
BUNDLED_WITH_0_1_0 = "1cf39c8e377832d331decceec19b83dd7d3d1a47c9818243d5bc0fee80cd5105"

SomeTexts = Annotated[list[str], msgspec.Meta(min_length=1)]


@dataclass(frozen=True)
class Options:
    """None stands for an option's default. A path is spelled from the results folder and in full: either may move."""

    course: SomeTexts | None = None
    exercises: SomeTexts | None = None
    chosen: bool | None = None  # whether --only chose the exercises
    seed: int | None = None
    seeded: bool | None = None  # whether --seed gave the seed
    roster: SomeTexts | None = None
    layout: str | None = None
    assignment: str | None = None

    @staticmethod
    def load(path: Path) -> "Options":
        with suppress(OSError, ValueError, TypeError, msgspec.ValidationError):
            return msgspec.convert(vars(Options(**json.loads(path.read_bytes()))), Options)
        raise UsageError(f"{path} cannot be read. Delete it, and give the options again.")


class Memory:
    """Each `open_` method takes what was given, and falls back on what the folder remembers."""

    def __init__(self, folder: Path, forget: Collection[str] = ()) -> None:
        self._folder, self._forget = folder, forget
        self._earlier = earlier = earlier_results(folder)
        # A first run that was stopped has left a journal, and no results.
        self._is_recorded = _is_file(folder / OPTIONS) and bool(earlier or _is_file(folder / JOURNAL))
        options = Options.load(folder / OPTIONS) if self._is_recorded else Options()
        if earlier:
            names = [exercise.name for exercise in earlier.exercises]
            options = replace(options, exercises=names, chosen=earlier.chosen, seed=earlier.seed)
        forgotten: dict[str, Any] = {"exercises" if name == "only" else name: None for name in forget}
        self.before, self.options = options, replace(options, **forgotten)
        self.roster: ClassList | None = None
        self._recalled: list[str] = []
        self._remarks: list[str] = []

    @property
    def remarks(self) -> list[str]:
        """Tell the instructor what was used without being given."""
        return [f"As before: {', '.join(self._recalled)}."] * bool(self._recalled) + self._remarks

    @property
    def roster_is_lost(self) -> bool:
        """Whether the rows show a roster that the folder has no copy of."""
        return bool(self._earlier and self._earlier.has_roster) and self.roster is None and "roster" not in self._forget

    def open_assignment(self, course: Path | None, only: str | None, seed: int | None) -> Assignment:
        course = course or self._course()
        if self._is_another(course):  # it has its own defaults
            self.options = replace(self.options, exercises=None) if self.options.chosen is False else self.options
            self.options = replace(self.options, seed=None) if self.options.seeded is False else self.options
        names = self.options.exercises if only is None else None
        if names:
            catalogue = open_assignment(course).catalogue
            if absent := [name for name in names if name not in catalogue]:
                raise UsageError(f"{self._folder} was graded on {listed(absent)}, which the course lacks. Give --only.")
            self._recalled.append(counted(len(names), "exercise"))
        recalled_seed = self.options.seed if seed is None else None
        selection = ",".join(names) if names else only
        assignment = open_assignment(course, selection, recalled_seed if seed is None else seed, banks=self._folder)
        if names:  # an exercise may share its name with a unit
            assignment = replace(assignment, tasks=[task for task in assignment.tasks if task.name in names])
        if recalled_seed not in (None, assignment.course.seed):
            self._recalled.append(f"--seed {recalled_seed}")
        self.options = replace(
            self.options,
            course=self._spellings(course) if course else None,
            exercises=[task.name for task in assignment.tasks],
            chosen=self.options.chosen if names else only is not None,
            seed=assignment.seed,
            seeded=seed is not None if recalled_seed is None else self.options.seeded,
        )
        return assignment

    def open_roster(self, given: Path | None) -> None:
        """Follow the file as it is edited, and fall back on the folder's copy once it is gone."""
        copy, path = self._folder / ROSTER, given or self._find(self.options.roster)
        if path:
            self.roster, self.options = read_roster(path), replace(self.options, roster=self._spellings(path))
            if not given:
                self._recalled.append(f"--roster {path}")
                self._compare(self.roster, copy)
        elif self.options.roster and _is_file(copy):
            self.roster = read_roster(copy)
            self._remarks.append(f"The roster {self.options.roster[-1]} is gone, so its copy {copy} is used.")
        elif self.roster_is_lost:
            self._remarks.append(
                f"{self._folder} has no copy of its roster, so each row keeps the name, section and time that it had. "
                "Give --roster once to renew them."
            )

    def open_layout(self, name: str | None, assignment: str | None) -> Layout:
        if name is None and assignment is None:
            layout = Layout(self.options.layout, self.options.assignment, binding=False)
            self._recalled += [f"--layout {layout.name}"] if layout.name else []
        else:
            layout = Layout(name, self.options.assignment if assignment is None and name == "nbgrader" else assignment)
            self.options = replace(self.options, layout=name)
        return replace(layout, canvas_users=self._canvas_users())

    def note_assignment(self, entries: list[Entry]) -> None:
        """Remember nbgrader's assignment, also where it was the only one."""
        if name := next((entry.parts[0].node.name for entry in entries if entry.platform == "nbgrader"), None):
            self.options = replace(self.options, assignment=name)

    def save(self) -> None:
        if self.roster:
            write_atomically(self._folder / ROSTER, _as_csv(self.roster))
        write_atomically(self._folder / OPTIONS, json.dumps(vars(self.options), indent=1) + "\n")
        if "roster" in self._forget and self.before.roster and not self.roster:
            (self._folder / ROSTER).unlink(missing_ok=True)

    def _canvas_users(self) -> set[str]:
        """Those in Canvas's gradebook, and those read as its users beyond doubt, which 0.1.0 did not record."""
        members = self.roster.members if self.roster and self.roster.platform == "canvas" else []
        rows = self._earlier.students if self._earlier and "layout" not in self._forget else []
        sure = (row for row in rows if row.person.platform == "canvas" and row.person.is_certain)
        return {each.id for each in members} | {row.id for row in sure}

    def _course(self) -> Path | None:
        ways_out = "Give it with --course, or use the bundled one with --forget course."
        if self.options.course:
            if not (found := self._find(self.options.course, SETTINGS)):
                where = self.options.course[-1]
                raise UsageError(f"{self._folder} was graded on the course in {where}, which is gone. {ways_out}")
            self._recalled.append(f"--course {found}")
            return found
        if self._earlier and not self._is_recorded and "course" not in self._forget and not _is_bundled(self._earlier):
            raise UsageError(f"{self._folder} does not record where its course lies. {ways_out}")
        return None

    def _is_another(self, course: Path | None) -> bool:
        if course is None:
            return self.before.course is not None
        return course.resolve() != self._find(self.before.course, SETTINGS)

    def _compare(self, roster: ClassList, copy: Path) -> None:
        """A platform gives each assignment's sheet the same name, so the file may be another by now."""
        if not _is_file(copy) or copy.read_bytes() == _as_csv(roster):
            return
        path = roster.table.path
        before, now = ({id_key(member.id) for member in each.members} for each in (read_roster(copy), roster))
        if 2 * len(before & now) < len(before):
            raise UsageError(
                f"The roster {path} no longer lists most of this class. "
                f"Give it with --roster if that is right, or else --roster {copy}, which is the earlier one."
            )
        self._remarks.append(f"The roster {path} has changed since, and is used as it is now.")

    def _spellings(self, path: Path) -> list[str]:
        with suppress(ValueError):  # on another drive
            return [os.path.relpath(path.resolve(), self._folder.resolve()), str(path.resolve())]
        return [str(path.resolve())]

    def _find(self, spellings: list[str] | None, inner: str = "") -> Path | None:
        paths = (Path(os.path.normpath(self._folder.resolve() / spelling)) for spelling in spellings or [])
        return next((path for path in paths if _is_file(path / inner)), None)


def _is_bundled(results: Results) -> bool:
    bundled = Course.open()
    return results.provenance.course_digest in (BUNDLED_WITH_0_1_0, bundled.digest(bundled.code_files))


def _as_csv(roster: ClassList) -> bytes:
    table = roster.table
    return to_csv([table.header, *(row.cells for row in table.rows)], table.delimiter).encode()


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113, since `Path.is_file` raises where it may not look
