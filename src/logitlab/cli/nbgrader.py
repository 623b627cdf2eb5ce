"""`logitlab nbgrader`: an assignment in an nbgrader course."""

import shlex
from importlib.util import find_spec
from pathlib import Path

import click

from logitlab.cli import options
from logitlab.errors import UsageError


@click.command()
@click.argument("folder", type=options.PATH, metavar="DIR")
@click.option("--assignment", required=True, metavar="NAME", help="The assignment's name in nbgrader.")
@options.only
@options.seed
@options.course
@options.no_sandbox
@click.option("--force", is_flag=True, help="Write the notebook again, and keep a copy of the old one.")
def nbgrader(
    folder: Path,
    assignment: str,
    only: str | None,
    seed: int | None,
    course: Path | None,
    no_sandbox: bool,
    force: bool,
) -> None:
    """Add an assignment to an nbgrader course.

    DIR is that course, or the folder for a new one. nbgrader's own commands then grade it in our sandbox.
    """
    if not find_spec("nbgrader"):
        raise UsageError("This needs nbgrader. Install logitlab with its `nbgrader` extra.")
    from logitlab.integrations.nbgrader.adding import add_assignment

    notebook, written = add_assignment(folder, assignment, course, only, seed, not no_sandbox, force)
    if written:
        command = shlex.join(["nbgrader", "generate_assignment", assignment, *["--force"] * force])
        print(f"Wrote {notebook}\nNext, in {folder}: {command}")
    else:
        print(f"Kept {notebook} as it is, and saved its settings. --force writes it again.")
    if no_sandbox:
        print("Students' code will run unconfined, until you run this command without --no-sandbox.")
