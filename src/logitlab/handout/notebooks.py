"""A handout's notebooks, as cells that say what they are for.

They are plain JSON, which the tests validate: importing nbformat can take longer than writing the whole handout.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from logitlab.handout.bundle import FOLDER, package_files, packed
from logitlab.handout.contents import Handout, Unit
from logitlab.handout.templates import render

Role = Literal["lesson", "set-up", "imports", "answer", "public check", "plot"]

METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}
COLLAPSED = {"jupyter": {"source_hidden": True}, "cellView": "form"}  # Jupyter and VS Code; Colab


@dataclass(frozen=True)
class Piece:
    """One cell. Every Markdown cell is a "lesson"; a plot has the exercise that it follows."""

    role: Role
    cell: dict[str, Any]  # as in the notebook's JSON
    exercise: str | None = None


def notebook_pieces(handout: Handout, units: Sequence[str] | None = None) -> list[Piece]:
    """Return the cells of one notebook that holds `units`, or the whole handout. Their ids are unique and stable."""
    chosen = [handout.units[name] for name in units or handout.units]
    pieces = []
    for unit in chosen:
        pieces.append(_prose(f"{unit.name}-lesson", unit.stubs.lesson or f"# {unit.name}"))
        if unit is chosen[0]:
            pieces += _opening(handout, chosen)
        pieces += _exercises(unit)
    return [*pieces, _prose("closing", render("closing.md")), _code("public check", "check-all", "check()")]


def notebook_of(pieces: Iterable[Piece]) -> str:
    """Return the text of the `.ipynb` file."""
    notebook = {"cells": [piece.cell for piece in pieces], "metadata": METADATA, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def flag_cell(cell: dict[str, Any], **flags: Any) -> None:
    """Tell nbgrader what a cell is."""
    plain = {"schema_version": 3, "grade_id": cell["id"], "grade": False, "solution": False, "locked": False}
    cell["metadata"]["nbgrader"] = plain | flags


def _opening(handout: Handout, units: Sequence[Unit]) -> Iterator[Piece]:
    names = [unit.name for unit in units]
    earlier = list(handout.units)[: list(handout.units).index(names[0])]
    yield _prose(
        "instructions", render("instructions.md", earlier=earlier, environment=handout.assignment.course.environment)
    )
    files = package_files(handout, names, plots=True)
    # A name of its own, so that neither the folder beside it nor another notebook's copy is imported instead.
    package = f"{FOLDER}_{hashlib.sha256(repr(files).encode()).hexdigest()[:8]}"
    source = render("set_up.py.txt", package=package, packed=packed(package, files))
    set_up = _code("set-up", "set-up", source)
    set_up.cell["metadata"] |= COLLAPSED
    yield set_up
    if imports := list(dict.fromkeys(line for unit in units for line in unit.stubs.imports.split("\n") if line)):
        yield _code("imports", "imports", "\n".join(imports))


def _exercises(unit: Unit) -> Iterator[Piece]:
    names = [task.name for task in unit.tasks]
    for task in unit.tasks:
        name = task.name
        worth = f"{task.points:g} point{'' if task.points == 1 else 's'}"
        yield _prose(f"{name}-task", f"## `{name}`\n\n{' · '.join([worth, *task.listing.tags])}", name)
        yield _code("answer", f"{name}-answer", unit.stubs.functions[name], name)
        check = _code("public check", f"{name}-check", f"check({name})", name)
        flag_cell(check.cell, grade=True, locked=True, points=task.points)  # Validate looks at no other kind of cell
        yield check
        for plot in unit.plots:
            if name == max((need for need in plot.needs if need in names), key=names.index, default=names[-1]):
                yield _prose(f"{plot.name}-caption", plot.caption, name)
                yield _code("plot", f"{plot.name}-plot", f'plot("{plot.name}")', name)


def _prose(id: str, text: str, exercise: str | None = None) -> Piece:
    return Piece("lesson", _cell("markdown", id, text), exercise)


def _code(role: Role, id: str, source: str, exercise: str | None = None) -> Piece:
    return Piece(role, _cell("code", id, source) | {"execution_count": None, "outputs": []}, exercise)


def _cell(kind: str, name: str, source: str) -> dict[str, Any]:
    """An id may have 64 ASCII letters, digits, hyphens and underscores."""
    id = name if re.fullmatch(r"[\w-]{1,64}", name, re.ASCII) else hashlib.sha256(name.encode()).hexdigest()[:16]
    return {"cell_type": kind, "id": id, "metadata": {}, "source": source}
