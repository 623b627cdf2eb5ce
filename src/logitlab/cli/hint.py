"""`logitlab hint`: help with one exercise, a step at a time."""

from pathlib import Path

import click

from logitlab.cli import options
from logitlab.errors import UsageError, unknown


@click.command()
@click.argument("name")
@click.argument("level", type=click.IntRange(1), default=1)
@options.course
def hint(name: str, level: int, course: Path | None) -> None:
    """Give hints for an exercise, from gentle to strong.

    LEVEL is how many to show.
    """
    from rich.text import Text

    from logitlab.assignments import open_assignment
    from logitlab.cli.terminal import console, print_wrapped

    assignment = open_assignment(course)
    catalogue = assignment.catalogue
    listing = catalogue.get(name) or catalogue.get(name.lower())
    if listing is None:
        members = [each.name for each in catalogue.values() if each.unit == name.lower()]
        advice = f"{name} is a unit. Name one of its exercises: {', '.join(members)}."
        raise UsageError(advice if members else unknown("exercise", name, catalogue))
    hints = assignment.bank.wording(listing.name).hints
    for number, text in enumerate(hints[:level], 1):
        print_wrapped(Text.assemble((f"Hint {number} of {len(hints)}: ", "bold cyan"), text))
    if level < len(hints):
        console.print(f"\nStill stuck? {hint_command(listing.name, course, level + 1)}", style="dim", soft_wrap=True)
    elif not hints:
        console.print(f"{listing.name} has no hints. Work its task through by hand on a small example.")


def hint_command(name: str, course: Path | None, level: int | None = None) -> str:
    return " ".join(
        ["logitlab hint", name, *([str(level)] if level else []), *([f'--course "{course}"'] if course else [])]
    )
