"""`logitlab gradescope`: an autograder to upload."""

from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from logitlab.cli.options import CourseFolder, Only


class Visibility(StrEnum):
    visible = auto()
    after_due_date = auto()
    after_published = auto()
    hidden = auto()


def gradescope(
    out: Annotated[Path, Argument(metavar="OUT.zip", help="The file to write.")],
    only: Only = None,
    visibility: Annotated[
        Visibility, Option(help="When students see their marks and feedback.")
    ] = Visibility.after_due_date,
    course: CourseFolder = None,
) -> None:
    """Build a Gradescope autograder."""
    from logitlab.course import open_assignment
    from logitlab.gradescope.building import build_autograder

    assignment = open_assignment(course, only)
    build_autograder(out, assignment, visibility.value)
    points = sum(task.points for task in assignment.tasks)
    print(f"Wrote {out}. Upload it under Configure Autograder, and set the autograder's points to {points:g}.")
