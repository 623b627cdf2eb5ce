"""Lay a handout out as a folder."""

from pathlib import Path

from logitlab.assignments import Assignment
from logitlab.errors import UsageError
from logitlab.files import require_empty, write_atomically
from logitlab.handout.bundle import FOLDER, package_files
from logitlab.handout.contents import Handout, prepare_handout
from logitlab.handout.notebooks import notebook_of, notebook_pieces
from logitlab.handout.templates import render

COMMAND = "check.py"


def write_handout(assignment: Assignment, folder: Path) -> Handout:
    require_empty(folder)
    handout = prepare_handout(assignment)
    for name, text in _files(handout).items():
        write_atomically(folder / name, text)
    return handout


def _files(handout: Handout) -> dict[str, str]:
    checks = package_files(handout, handout.units, plots=False) | {"test_public.py": render("test_public.py.txt")}
    files = {f"{FOLDER}/{name}": text for name, text in checks.items()}
    course, units = handout.assignment.course, list(handout.units.values())
    files["README.md"] = render("README.md", title=course.title, units=units, environment=course.environment)
    if course.environment:
        files["requirements.txt"] = "".join(f"{line}\n" for line in course.environment.requirements)
    files[COMMAND] = render("check.py.txt")
    for name, unit in handout.units.items():
        if f"{name}.py" == COMMAND:
            raise UsageError(f"A unit named {name} would take the place of the handout's {COMMAND}. Rename it.")
        files[f"{name}.py"] = unit.stubs.module
        files[f"{name}.ipynb"] = notebook_of(notebook_pieces(handout, [name]))
    return files
