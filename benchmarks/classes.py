"""Classes of distinct submissions, put together from the model-written answers in tests/course/answers."""

import json
import random
import re
import runpy
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

ANSWERS = runpy.run_path(str(Path(__file__).resolve().parents[1] / "tests/helpers/samples.py"))["ANSWERS"]
WITH_SKLEARN = ("cross_validated_log_loss", "train_and_evaluate")
SPOILT = "probability_to_odds"
SPOILT_ANSWER = "def probability_to_odds(p):\n    return (1 - p) / p\n"  # any test catches it


@dataclass(frozen=True)
class Student:
    id: str
    answers: dict[str, str]

    @property
    def right(self) -> int:
        return sum(source != SPOILT_ANSWER for source in self.answers.values())

    @property
    def cells(self) -> list[str]:
        return [f"import numpy as np\n\nSTUDENT = {self.id!r}\n", *self.answers.values()]

    @property
    def script(self) -> str:
        return "\n\n".join(self.cells)

    @property
    def notebook(self) -> str:
        code = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
        cells = [code | {"source": source} for source in self.cells]
        return json.dumps({"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 4})


def pool(right: bool) -> dict[str, list[str]]:
    """Leave out SciPy and pandas: a peer would pay to import them for each student, and we would not."""
    answers = defaultdict(list)
    for function, samples in ANSWERS.items():
        for verdict, _, source in samples:
            libraries = "scipy|pandas|n_jobs" if function in WITH_SKLEARN else "scipy|pandas|sklearn"
            if (verdict == "right") == right and not re.search(libraries, source):
                answers[function].append(source.strip() + "\n")
    return answers


def right_class(names: list[str], size: int, spoil_every: int = 0) -> list[Student]:
    """`spoil_every` gives some students one plainly wrong answer, so that a grader cannot be right by passing all."""
    students = _draw(pool(right=True), names, size)
    for student in students[::spoil_every] if spoil_every else ():
        student.answers[SPOILT] = SPOILT_ANSWER
    return students


def wrong_class(names: list[str], size: int) -> list[Student]:
    return _draw(pool(right=False), names, size)


def mixed_class(names: list[str], size: int) -> list[Student]:
    """About one answer in five is wrong."""
    right, wrong = pool(right=True), pool(right=False)
    return _draw(
        {name: right[name] * (4 * len(wrong[name])) + wrong[name] * len(right[name]) for name in names}, names, size
    )


def write_scripts(students: list[Student], folder: Path) -> Path:
    folder.mkdir(parents=True)
    for student in students:
        (folder / f"{student.id}.py").write_text(student.script, encoding="utf-8")
    return folder


def _draw(answers: dict[str, list[str]], names: list[str], size: int) -> list[Student]:
    rng = random.Random(0)
    return [Student(f"s{i:05}", {name: rng.choice(answers[name]) for name in names}) for i in range(size)]
