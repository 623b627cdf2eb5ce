"""`logitlab handout`: what a class receives."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from logitlab.cli.options import CourseFolder, Only


def handout(
    folder: Annotated[Path, Argument(metavar="DIR", help="A new or empty folder.")],
    only: Only = None,
    course: CourseFolder = None,
) -> None:
    """Write the students' notebooks and modules, with public checks that need no logitlab."""
    from logitlab.course import open_assignment
    from logitlab.handout import write_handout

    written = write_handout(open_assignment(course, only), folder)
    print(f"Wrote {', '.join(written.units)} to {folder}. Give students the whole folder, or a notebook alone.")
