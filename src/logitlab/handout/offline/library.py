"""The data that this copy carries: its exercises, their public cases, and its plots."""

import json
import sys
from dataclasses import dataclass
from typing import Any

from ...portable.checking.sheet import Sheet

INDEX = "index.json"
ROOT = __name__.rsplit(".", 3)[0]  # the package that this copy lies in


@dataclass(frozen=True)
class Entry:
    name: str
    unit: str
    parameters: list[str]
    banned: list[str]
    seconds: float  # by the clock
    has_cases: bool  # False for another notebook's exercise

    def sheet(self) -> Sheet:
        return Sheet.from_json(_read(f"cases/{self.name}.json"))


@dataclass(frozen=True)
class Library:
    exercises: dict[str, Entry]  # all of the handout's, in teaching order
    plots: dict[str, tuple[str, list[str]]]  # each with its unit, and the exercises that it needs

    @staticmethod
    def carried() -> "Library":
        index = _read(INDEX)
        return Library({entry["name"]: Entry(**entry) for entry in index["exercises"]}, index["plots"])


def _read(name: str) -> Any:
    """Ask the package's loader, since a notebook's copy is in memory."""
    spec: Any = sys.modules[ROOT].__spec__
    return json.loads(spec.loader.get_data(spec.origin.removesuffix("__init__.py") + name))
