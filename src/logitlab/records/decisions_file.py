"""`decisions.yaml` in a results folder."""

from contextlib import suppress
from pathlib import Path

from logitlab.files import write_atomically
from logitlab.records.decisions import FILE_NAME, Decisions
from logitlab.records.marks import GradedExercise
from logitlab.records.students import Student

TEMPLATE = Path(__file__).with_name(FILE_NAME)


def write_template(folder: Path) -> None:
    if not (folder / FILE_NAME).exists():
        write_atomically(folder / FILE_NAME, TEMPLATE.read_bytes())


def read_decisions(folder: Path, exercises: list[GradedExercise], students: list[Student]) -> Decisions:
    """The students need no marks yet, so a mistake can be reported before grading."""
    path = folder / FILE_NAME
    with suppress(OSError):  # the reader names the cause
        if not path.exists() or path.read_bytes() == TEMPLATE.read_bytes():
            return Decisions()
    from logitlab.records.decisions_reader import DecisionsReader  # YAML is slow to import

    return DecisionsReader(path, exercises, students).decisions()
