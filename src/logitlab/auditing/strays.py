"""Find the files of a course that their names keep from taking effect."""

from collections.abc import Iterator
from difflib import get_close_matches

from logitlab.assignments import Assignment
from logitlab.authoring.renewing import current_bank
from logitlab.course.layout import DECLARES, PLOTS, TEACHING


def stray_faults(assignment: Assignment) -> Iterator[str]:
    course = assignment.course
    used = current_bank(course)[0].sources
    for path in sorted([*course.graders.rglob("*.py"), *course.graders.rglob("*.toml")]):
        if course.relative(path) in used or path.name in (PLOTS, TEACHING):
            continue
        if meant := get_close_matches(path.name.lower(), [PLOTS, TEACHING], cutoff=0.88):
            yield f"{path} is never read. Name it {meant[0]}."
        elif path.suffix == ".py" and DECLARES.search(path.read_bytes()):
            yield f"{path} declares an exercise, and is never read. Name it graders/UNIT/test_{path.stem}.py."
