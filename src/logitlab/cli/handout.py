"""`logitlab handout`: what a class receives."""

from pathlib import Path

import click

from logitlab.cli import options


@click.command()
@click.argument("folder", type=options.PATH, metavar="DIR")
@options.only
@options.course
def handout(folder: Path, only: str | None, course: Path | None) -> None:
    """Write the students' notebooks and modules.

    They go into DIR, a new or empty folder, with public checks that need no logitlab.
    """
    from logitlab.assignments import open_assignment
    from logitlab.handout import write_handout

    written = write_handout(open_assignment(course, only), folder)
    print(f"Wrote {', '.join(written.units)} to {folder}. Give students the whole folder, or a notebook alone.")
