"""`logitlab gradescope`: an autograder to upload."""

from pathlib import Path

import click

from logitlab.cli import options


@click.command()
@click.argument("out", type=options.PATH, metavar="OUT.zip")
@options.only
@click.option(
    "--visibility",
    type=click.Choice(["visible", "after_due_date", "after_published", "hidden"]),
    default="after_due_date",
    show_default=True,
    help="When students see their marks and feedback.",
)
@options.course
def gradescope(out: Path, only: str | None, visibility: str, course: Path | None) -> None:
    """Build a Gradescope autograder."""
    from logitlab.assignments import open_assignment
    from logitlab.integrations.gradescope.building import build_autograder

    assignment = open_assignment(course, only)
    build_autograder(out, assignment, visibility)
    points = sum(task.points for task in assignment.tasks)
    print(f"Wrote {out}. Upload it under Configure Autograder, and set the autograder's points to {points:g}.")
