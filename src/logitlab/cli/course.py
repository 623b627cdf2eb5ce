"""The commands for a course's author."""

from pathlib import Path

import click

from logitlab.cli import options
from logitlab.errors import KitFault


@click.command("list")
@options.only
@options.course
def list_exercises(only: str | None, course: Path | None) -> None:
    """List the exercises, their points and their pitfalls."""
    from rich import box
    from rich.table import Table

    from logitlab.assignments import open_assignment
    from logitlab.cli.terminal import console
    from logitlab.portable.checking.general import GENERAL

    tasks = open_assignment(course, only).tasks
    table = Table("Unit", "Exercise", "Points", "Tags", "Pitfalls", box=box.SIMPLE_HEAD, pad_edge=False)
    table.columns[1].no_wrap, table.columns[2].justify = True, "right"
    for task in tasks:
        listing = task.listing
        table.add_row(listing.unit, task.name, f"{task.points:g}", " ".join(listing.tags), ", ".join(listing.pitfalls))
    console.print(table)
    console.print(f"Exercises: {len(tasks)}. Points: {sum(task.points for task in tasks):g}.")
    console.print(f"Pitfalls of any exercise: {', '.join(GENERAL)}.")


@click.command()
@click.argument("folder", type=options.PATH, metavar="DIR")
@click.option(
    "--seed", type=click.IntRange(0), metavar="S", help="In place of a private one. 0 keeps the bundled cases."
)
def init(folder: Path, seed: int | None) -> None:
    """Make an editable copy of the course, with cases of its own.

    DIR is a new or empty folder.
    """
    from logitlab.authoring.building import copy_course
    from logitlab.course import Course

    copy_course(Course.open(), folder, seed)
    print(f"Made a course in {folder}. Edit its course.toml, and pass --course {folder} to the other commands.")


@click.command()
@options.course
@options.only
@click.option("--redraw", is_flag=True, help="Draw the inputs again from the seed, even for unchanged checks.")
def build(course: Path | None, only: str | None, redraw: bool) -> None:
    """Bring the stubs, the case bank, its wording and the public cases up to date."""
    from logitlab.assignments import open_assignment
    from logitlab.authoring.building import build_course
    from logitlab.course import Course
    from logitlab.handout.schemes import store_public_schemes

    opened = Course.open(course)
    for change in build_course(opened, only, redraw):
        print(change)
    if public := store_public_schemes(open_assignment(course, only or ",".join(opened.units))):
        print(f"Wrote {public[0] if len(public) == 1 else f'{len(public)} files in {public[0].parent}'}")


@click.command()
@options.course
@options.only
@options.seed
def audit(course: Path | None, only: str | None, seed: int | None) -> None:
    """Test the course: its solutions, stubs, mistakes, mutants and teaching notes."""
    from logitlab.auditing import audit_course
    from logitlab.cli.terminal import console

    findings = audit_course(course, only, seed)
    for line in [*findings.faults, *findings.summary()]:
        console.print(line, soft_wrap=True)
    if findings.faults:
        raise KitFault(f"the audit found {len(findings.faults)} faults in the course")
