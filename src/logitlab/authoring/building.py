"""Make a course's generated files, and an instructor's own copy of the course."""

import json
import secrets
import shutil
from pathlib import Path

from logitlab.assignments import Assignment, open_assignment
from logitlab.authoring.loading import blaming
from logitlab.authoring.stubs import stubs_of
from logitlab.course import Bank, Course
from logitlab.course.layout import SETTINGS
from logitlab.errors import UsageError
from logitlab.files import require_empty, write_atomically
from logitlab.portable.running.protocol import Limits

SETTINGS_TEMPLATE = """\
title = {title}

# The hidden cases are drawn from this number. Keep it from students.
seed = {seed}

# The teaching order. A unit that is not listed comes last.
units = {units}

# What is graded when --only is not given: exercises, units or "core". An empty list means everything.
exercises = []

# For each exercise. A table such as [limits.sigmoid] sets one exercise's own.
[limits]
seconds = {limits.seconds:g}
memory_mb = {limits.memory_mb}

# What students' code runs on, if not this machine's own Python and libraries.
# [environment]
# python = "3.12"
# packages = ["numpy==2.0.2", "scikit-learn==1.6.1", "tqdm"]

# An exercise that is not listed has the points that its grader gives it.
[points]
{points}
"""


def stale_stubs(assignment: Assignment) -> dict[Path, str]:
    """Return the stub modules of the assignment's units that are not up to date, with their right text."""
    course, stale = assignment.course, {}
    for unit in dict.fromkeys(task.listing.unit for task in assignment.tasks):
        with blaming(course, course.solution_file(unit)):
            path, text = course.stub_file(unit), stubs_of(course, unit, assignment.catalogue).module
        if not path.is_file() or path.read_text(encoding="utf-8", errors="replace") != text:
            stale[path] = text
    return stale


def build_course(root: Path | None, only: str | None = None, redraw: bool = False) -> list[Path]:
    """Return the stub modules that were written. Opening the assignment has already renewed the bank."""
    course = Course.open(root)
    if redraw:
        Bank.of(course, redraw=True)
    stale = stale_stubs(open_assignment(root, only or ",".join(course.units)))
    for path, text in stale.items():
        write_atomically(path, text)
    return list(stale)


def copy_course(folder: Path, seed: int | None = None) -> None:
    require_empty(folder)
    bundled = open_assignment()
    course = bundled.course
    settings = SETTINGS_TEMPLATE.format(
        title=json.dumps(course.title),
        seed=secrets.randbits(48) if seed is None else seed,
        units=json.dumps(course.units),
        limits=Limits(),
        points="\n".join(f"{task.name} = {task.points:g}" for task in bundled.tasks),
    )
    write_atomically(folder / SETTINGS, settings)
    try:
        for name in ("exercises", "solutions", "graders", "plots"):
            ignore = shutil.ignore_patterns("__pycache__", *["bank"] * (seed != course.seed))
            shutil.copytree(course.root / name, folder / name, ignore=ignore, copy_function=shutil.copyfile)
    except OSError as error:
        raise UsageError(f"Cannot write to {folder}: {error}.") from error
    Bank.of(Course.open(folder))
