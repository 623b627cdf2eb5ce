"""`logitlab nbgrader`: an assignment in an nbgrader course."""

import shlex
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from logitlab.cli.options import CourseFolder, NoSandbox, Only, Seed
from logitlab.errors import UsageError


def nbgrader(
    folder: Annotated[Path, Argument(metavar="DIR", help="An nbgrader course, or the folder for a new one.")],
    assignment: Annotated[str, Option(metavar="NAME", help="The assignment's name in nbgrader.")],
    only: Only = None,
    seed: Seed = None,
    course: CourseFolder = None,
    no_sandbox: NoSandbox = False,
    force: Annotated[bool, Option("--force", help="Write the notebook again, and keep a copy of the old one.")] = False,
) -> None:
    """Add an assignment to an nbgrader course, whose own commands then grade it in our sandbox."""
    if not find_spec("nbgrader"):
        raise UsageError("This needs nbgrader. Install logitlab with its `nbgrader` extra.")
    from logitlab.nbgrader.adding import add_assignment

    notebook, written = add_assignment(folder, assignment, course, only, seed, not no_sandbox, force)
    if written:
        command = shlex.join(["nbgrader", "generate_assignment", assignment, *["--force"] * force])
        print(f"Wrote {notebook}\nNext, in {folder}: {command}")
    else:
        print(f"Kept {notebook} as it is, and saved its settings. --force writes it again.")
    if no_sandbox:
        print("Students' code will run unconfined, until you run this command without --no-sandbox.")
