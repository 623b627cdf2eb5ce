"""Record what the reports need from the course, so that they can be rebuilt from `results.json` alone."""

import tomllib
from dataclasses import replace
from pathlib import Path

from logitlab import tokens
from logitlab.assignments import Assignment
from logitlab.errors import UsageError
from logitlab.grading.solutions import read_work
from logitlab.portable.answers.uses import Uses
from logitlab.records.results import Lesson, Results

LESSONS = Path("graders", "teaching.toml")


def with_teaching(results: Results, assignment: Assignment) -> Results:
    """Add the course's lessons, its groups of exercises, and hashes of its solutions."""
    lessons = read_lessons(assignment.course.root / LESSONS)
    return replace(results, lessons=lessons, groups=_groups(assignment), solution_hashes=_solution_hashes(assignment))


def read_lessons(path: Path) -> dict[str, Lesson]:
    """Read a table for each pitfall. A course need not have the file."""
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    except ValueError as error:
        raise UsageError(f"{path} is not valid TOML in UTF-8: {error}.") from error
    for pitfall, table in tables.items():
        if not isinstance(table, dict) or {k: type(v) for k, v in table.items()} != {"title": str, "advice": str}:
            raise UsageError(f"{path}: [{pitfall}] must hold a `title` and an `advice`, both text in quotes.")
    return {pitfall: Lesson(table["title"], " ".join(table["advice"].split())) for pitfall, table in tables.items()}


def _groups(assignment: Assignment) -> dict[str, list[str]]:
    """Return the units and tags that are graded whole."""
    groups: dict[str, list[str]] = {}
    for name, listing in assignment.catalogue.items():
        for each in [listing.unit, *listing.tags]:
            groups.setdefault(each, []).append(name)
    graded = {task.name for task in assignment.tasks}
    return {each: names for each, names in groups.items() if graded.issuperset(names)}


def _solution_hashes(assignment: Assignment) -> dict[str, list[int]]:
    hashes = {}
    for unit in dict.fromkeys(task.listing.unit for task in assignment.tasks):
        work = read_work(assignment, assignment.course.solution_file(unit))
        for task in assignment.tasks:
            if task.listing.unit == unit and (answer := work.answers.get(task.name)):
                hashes[task.name] = sorted(tokens.run_hashes(Uses(work, answer).code()))
    return hashes
