"""The data that this copy carries: the course's exercises, their public cases, and the plots."""

import json
import sys
from dataclasses import dataclass
from typing import Any

from ..answers.work import Signature
from ..checking.scheme import Scheme, Wording

INDEX = "index.json"
ROOT = __name__.rsplit(".", 2)[0]  # the package that this copy lies in


@dataclass(frozen=True)
class PublicExercise:
    name: str
    unit: str
    parameters: list[str]
    banned: list[str]
    seconds: float  # by the clock
    is_set: bool  # this notebook or folder asks for it
    has_cases: bool  # as has each that is set, and each that those are likely to call

    def scheme(self) -> Scheme:
        scheme, wording = _read(f"cases/{self.name}.json")
        return Scheme.from_json(scheme, Wording(**wording))


@dataclass(frozen=True)
class Library:
    exercises: dict[str, PublicExercise]  # all of the course's, in teaching order
    plots: dict[str, tuple[str, list[str]]]  # each with its module, and the exercises that it needs
    statement_seconds: float
    met: list[str] | None  # the requirements, out of `versions`, that the declared environment meets, if there is one

    @staticmethod
    def carried() -> "Library":
        index = _read(INDEX)
        return Library(
            **index | {"exercises": {exercise["name"]: PublicExercise(**exercise) for exercise in index["exercises"]}}
        )

    @property
    def asked(self) -> list[str]:
        return [name for name, exercise in self.exercises.items() if exercise.is_set]

    @property
    def signatures(self) -> dict[str, Signature]:
        return {name: Signature(exercise.unit, exercise.parameters) for name, exercise in self.exercises.items()}

    def warnings(self, requirements: dict[str, str]) -> list[str]:
        """Warn of what works here, and may not work for the grader."""
        if self.met is None:
            outcome = "The grading machine may not have that, and your mark would then have to wait."
        else:
            outcome = "The course's environment does not have that, so your answer would fail there."
        lacking = {need: words for need, words in requirements.items() if need not in (self.met or ())}
        return [f"Warning: your code uses `{words}`, which needs {need}. {outcome}" for need, words in lacking.items()]


def _read(name: str) -> Any:
    """Ask the package's loader, since a notebook's copy is in memory."""
    spec: Any = sys.modules[ROOT].__spec__
    return json.loads(spec.loader.get_data(spec.origin.removesuffix("__init__.py") + name))
