"""Make a course's generated files, and an instructor's own copy of the course."""

import json
import secrets
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from logitlab.authoring.loading import blaming
from logitlab.authoring.renewing import built_bank, current_bank, forget_pending
from logitlab.authoring.stubs import stubs_of
from logitlab.course import Bank, Course
from logitlab.course.bank import Store
from logitlab.course.catalogue import names_in, select
from logitlab.course.settings import SETTINGS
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


def stale_stubs(course: Course, units: Iterable[str], exercises: Iterable[str]) -> dict[Path, str]:
    """Return the stub modules of these units that are not up to date, with their right text."""
    stale, names = {}, set(exercises)
    for unit in units:
        with blaming(course, course.solution_file(unit)):
            path, text = course.stub_file(unit), stubs_of(course, unit, names).module
        if not path.is_file() or path.read_text(encoding="utf-8", errors="replace") != text:
            stale[path] = text
    return stale


def build_course(course: Course, only: str | None = None, redraw: bool = False) -> list[str]:
    """Store the bank, the wording and the stubs, and return a line for each change.

    `only` limits the stubs, and the exercises that are drawn again.
    """
    names = course.units if only is None else names_in(only)
    bank = built_bank(course, {name.lower() for name in names} if redraw else ())
    stubs = stale_stubs(course, dict.fromkeys(each.unit for each in select(bank.listings, names)), bank.listings)
    for path, text in stubs.items():
        write_atomically(path, text)
    drawn = list(_newly_drawn(course, bank))
    return [*(f"Wrote {path}" for path in [*stubs, *_store(course, bank)]), *drawn]


def _newly_drawn(course: Course, bank: Bank) -> Iterator[str]:
    """Name the checks that are new or changed, in the exercises that were stored before."""
    for unit, new in bank.units.items():
        stored = Store.of(course).read(unit)
        for name, before in stored.index.origins.items() if stored else ():
            known = Counter(origin.strategy for origin in before)
            for position, origin in enumerate(new.index.origins.get(name, ())):
                known[origin.strategy] -= 1
                if origin.strategy and known[origin.strategy] < 0:
                    yield f"Drew the inputs of {name}'s check {bank.wording(name).checks[position]!r}."


def copy_course(course: Course, folder: Path, seed: int | None = None) -> None:
    require_empty(folder)
    listings = current_bank(course)[0].listings
    settings = SETTINGS_TEMPLATE.format(
        title=json.dumps(course.title),
        seed=secrets.randbits(48) if seed is None else seed,
        units=json.dumps(course.units),
        limits=Limits(),
        points="\n".join(f"{name} = {course.points.get(name, each.points):g}" for name, each in listings.items()),
    )
    write_atomically(folder / SETTINGS, settings)
    try:
        for name in ("exercises", "solutions", "graders"):
            ignore = shutil.ignore_patterns("__pycache__", *["bank"] * (seed != course.seed))
            shutil.copytree(course.root / name, folder / name, ignore=ignore, copy_function=shutil.copyfile)
    except OSError as error:
        raise UsageError(f"Cannot write to {folder}: {error}.") from error
    copy = Course.open(folder)
    _store(copy, built_bank(copy))


def _store(course: Course, bank: Bank) -> list[Path]:
    written = [path for unit, each in bank.units.items() for path in Store.of(course).write(unit, each)]
    forget_pending(course)
    return written
