"""Audit the teaching notes."""

from collections.abc import Iterator
from pathlib import Path

from logitlab.assignments import Assignment
from logitlab.course.layout import TEACHING
from logitlab.course.teaching import read_notes
from logitlab.errors import unknown
from logitlab.portable.checking.general import GENERAL


def teaching_faults(assignment: Assignment) -> Iterator[str]:
    """Each note is for a pitfall, and stands once. A unit that has a file of notes has one for every pitfall."""
    course, homes = assignment.course, dict[str, Path]()
    pitfalls = {*GENERAL, *(pitfall for listing in assignment.catalogue.values() for pitfall in listing.pitfalls)}
    for path in course.teaching_files:
        for pitfall, note in read_notes(path).items():
            if pitfall not in pitfalls:
                if path.parent.name in course.units or not course.deleted_units:  # or it may be a deleted unit's
                    yield f"{path}: {unknown('pitfall', pitfall, pitfalls)} Mend the id, or remove the note."
            elif (home := homes.setdefault(pitfall, path)) != path and path.parent != course.graders:
                yield f"{path}: [{pitfall}] is also in {home}. Remove one."
            elif not (note.title.strip() and note.advice):
                yield f"{path}: [{pitfall}] has an empty title or advice. Write it."
    for unit in assignment.units:
        own = (pitfall for task in assignment.tasks if task.listing.unit == unit for pitfall in task.listing.pitfalls)
        for pitfall in dict.fromkeys(own) if (path := course.graders / unit / TEACHING).is_file() else ():
            if pitfall not in homes and pitfall not in GENERAL:
                yield f"{path}: {pitfall} has no note. Add [{pitfall}], with a title and an advice."
