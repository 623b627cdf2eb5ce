"""The commands for a course's author."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from logitlab.cli.options import CourseFolder, Only, Seed
from logitlab.errors import KitFault


def list_exercises(only: Only = None, course: CourseFolder = None) -> None:
    """List the exercises, their points and their pitfalls."""
    from rich import box
    from rich.table import Table

    from logitlab.checking.general import GENERAL
    from logitlab.cli.terminal import console
    from logitlab.course import open_assignment

    tasks = open_assignment(course, only).tasks
    table = Table("Unit", "Exercise", "Points", "Tags", "Pitfalls", box=box.SIMPLE_HEAD, pad_edge=False)
    table.columns[1].no_wrap, table.columns[2].justify = True, "right"
    for task in tasks:
        listing = task.listing
        table.add_row(listing.unit, task.name, f"{task.points:g}", " ".join(listing.tags), ", ".join(listing.pitfalls))
    console.print(table)
    console.print(f"Exercises: {len(tasks)}. Points: {sum(task.points for task in tasks):g}.")
    console.print(f"Pitfalls of any exercise: {', '.join(GENERAL)}.")


def init(folder: Annotated[Path, Argument(metavar="DIR", help="A new or empty folder.")]) -> None:
    """Make an editable copy of the course, with cases of its own."""
    from logitlab.authoring.building import copy_course

    copy_course(folder)
    print(f"Made a course in {folder}. Edit its course.toml, and pass --course {folder} to the other commands.")


def build(
    course: CourseFolder = None,
    only: Only = None,
    redraw: Annotated[bool, Option("--redraw", help="Draw the cases again, even if no grader has changed.")] = False,
) -> None:
    """Bring the stubs and the case bank up to date with the solutions and graders."""
    from logitlab.authoring.building import build_course

    for path in build_course(course, only, redraw):
        print(f"Wrote {path}")


def audit(course: CourseFolder = None, only: Only = None, seed: Seed = None) -> None:
    """Test the course itself: its solutions, stubs, examples, mistakes and mutants."""
    from logitlab.auditing import audit_course
    from logitlab.cli.terminal import console

    report = audit_course(course, only, seed)
    for line in [*report.faults, *report.summary()]:
        console.print(line, soft_wrap=True)
    if report.faults:
        raise KitFault(f"the audit found {len(report.faults)} faults in the course")
