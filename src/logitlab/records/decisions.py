"""What the instructor has decided, and the file in which they say so."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from logitlab.files import write_atomically
from logitlab.records.lateness import LatePolicy
from logitlab.records.overrides import Override
from logitlab.records.results import GradedExercise, Student

FILE_NAME = "decisions.yaml"
TEMPLATE = Path(__file__).with_name(FILE_NAME)


@dataclass(frozen=True)
class Decisions:
    dropped: set[str] = field(default_factory=set)
    counts_anyway: set[str] = field(default_factory=set)  # though nobody attempted them
    overrides: dict[str, dict[str, Override]] = field(default_factory=dict)  # by student id, then by exercise
    zero_for_nothing: bool = False
    late: LatePolicy | None = None
    lacks_count: bool = False  # an answer that fails for want of a library has failed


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
