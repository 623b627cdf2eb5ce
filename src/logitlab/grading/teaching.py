"""Record what the reports need from the course, so that they can be rebuilt from `results.json` alone."""

from dataclasses import replace

from logitlab import tokens
from logitlab.assignments import Assignment
from logitlab.course.teaching import teaching_notes
from logitlab.grading.solutions import read_work
from logitlab.portable.answers.uses import Uses
from logitlab.records.results import Results


def with_teaching(results: Results, assignment: Assignment) -> Results:
    """Add the course's teaching notes, its groups of exercises, and hashes of its solutions."""
    lessons = teaching_notes(assignment.course)
    return replace(results, lessons=lessons, groups=_groups(assignment), solution_hashes=_solution_hashes(assignment))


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
    for unit in assignment.units:
        work = read_work(assignment, assignment.course.solution_file(unit))
        for task in assignment.tasks:
            if task.listing.unit == unit and (answer := work.answers.get(task.name)):
                hashes[task.name] = sorted(tokens.run_hashes(Uses(work, answer).code()))
    return hashes
