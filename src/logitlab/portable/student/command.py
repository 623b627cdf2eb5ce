"""`python check.py [NAME ...]`."""

import argparse
import difflib
import io
import sys
from functools import partial
from pathlib import Path

from ..text import printable
from .library import Library
from .notices import Notice, Summary
from .saved_work import SavedWork


def main(script: str) -> None:
    parser = argparse.ArgumentParser(description="Run the public checks on your saved modules and notebooks.")
    parser.add_argument("names", nargs="*", metavar="NAME", help="an exercise or a unit (default: all)")
    library = Library.carried()
    exercises = {name: library.exercises[name] for name in library.asked}
    known = [*exercises, *(exercise.unit for exercise in exercises.values())]
    wanted = [Path(name).stem for names in parser.parse_args().names for name in names.split(",") if name]
    for name in set(wanted) - set(known):
        nearest = difflib.get_close_matches(name.lower(), known, n=1, cutoff=0)
        parser.error(f"there is no exercise or unit {name!r}. Did you mean {nearest[0]!r}?")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")

    names = [name for name, exercise in exercises.items() if not wanted or name in wanted or exercise.unit in wanted]
    with SavedWork(Path(script).resolve().parent, library) as folder:
        summary = Summary.of(names, partial(_check, folder))
    print(summary.notices[0] if len(names) == 1 else summary)
    for note in folder.notes:
        print(f"Note: {printable(note)}")
    sys.exit(0 if summary.fine else 1)


def _check(folder: SavedWork, name: str) -> Notice:
    """Show on a terminal which exercise is being waited for."""
    if not sys.stderr.isatty():
        return folder.check(name)
    print(line := f"Checking {name}...", end="\r", file=sys.stderr, flush=True)
    notice = folder.check(name)
    print(" " * len(line), end="\r", file=sys.stderr, flush=True)
    return notice
