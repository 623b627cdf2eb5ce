"""The wording of notes on a submission's code, and their limits."""

from . import limits
from .model import Cell, SourceFile
from .names import tidied


def on_syntax(files: list[SourceFile]) -> list[str]:
    """Notes on definitions come first, so that stray text never crowds them out."""
    found = [(file.path, cell, broken) for file in files for cell in file.cells for broken in cell.broken]
    notes = []
    for path, cell, broken in sorted(found, key=lambda item: item[2].defines is None):
        skipped = f"`{broken.defines}`" if broken.defines else "That statement"
        cause = broken.message if broken.message.endswith("?") else broken.message.rstrip(".") + "."
        notes.append(f"{_place(path, cell)}, line {broken.error_line}: {cause} {skipped} was skipped.")
    return notes


def on_retyped(path: str, cell: Cell, state: str) -> str:
    return f"{_place(path, cell)} {state}. It was read all the same, as no other cell has its code."


def on_tabs(path: str, cell: Cell, width: int) -> str:
    return f"{_place(path, cell)} mixes tabs with spaces, and is ambiguous. A tab was read as {width} spaces."


def on_no_code(paths: list[str]) -> str:
    if paths:
        cause = f"No Python code was found in {', '.join(paths[:5])}"
    else:
        cause = "The submission is empty, or holds only checkpoints, backups and system files"
    return f"{cause}. Hand in the .py or .ipynb file with your answers."


def capped(notes: list[str]) -> list[str]:
    if len(notes) > limits.NOTES:
        notes = [*notes[: limits.NOTES - 1], f"{len(notes) - limits.NOTES + 1:,} more notes were left out."]
    return [tidied(_shortened(note)) for note in notes]


def _place(path: str, cell: Cell) -> str:
    return path if cell.number is None else f"{path}, cell {cell.number}"


def _shortened(note: str) -> str:
    """Cut from the middle, since a note opens with its file and closes with what to do."""
    half = limits.NOTE_LENGTH // 2
    return note if len(note) <= limits.NOTE_LENGTH else f"{note[: half - 1]}…{note[-half:]}"
