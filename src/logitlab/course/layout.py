"""A course folder: `course.toml`, `solutions/`, `graders/` and `exercises/`."""

import ast
import difflib
import hashlib
import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from logitlab.errors import UsageError
from logitlab.files import PACKAGE
from logitlab.sandbox.environment import Environment

SETTINGS = "course.toml"
LIMIT_NAMES = ("seconds", "memory_mb")


@dataclass(frozen=True)
class Course:
    root: Path
    title: str = "Exercises"
    seed: int = 0
    units: list[str] = field(default_factory=list)  # in teaching order
    exercises: list[str] = field(default_factory=list)  # what is graded by default; empty for all
    points: dict[str, float] = field(default_factory=dict)
    limits: dict[str, Any] = field(default_factory=dict)  # limit names, and tables of them by exercise
    environment: Environment | None = None

    @staticmethod
    def open(root: Path | None = None) -> "Course":
        """Open the course in `root`, or the one that comes with the kit."""
        if root is None:
            root = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
        path = root / SETTINGS
        try:
            settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except OSError as error:
            raise UsageError(f"{path}: {error.strerror}. `logitlab init DIR` makes a course.") from error
        except UnicodeDecodeError as error:
            raise UsageError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
        except tomllib.TOMLDecodeError as error:
            raise UsageError(f"{path} is not valid TOML: {error}.") from error
        _validate(path, settings)
        found = sorted(grader.stem.removeprefix("test_") for grader in (root / "graders").glob("test_*.py"))
        if not found:
            raise UsageError(f"{root / 'graders'} holds no grader. Add one, named test_UNIT.py.")
        listed = settings.pop("units", [])
        # A listed unit may have been deleted, but one that resembles an unlisted unit is a slip.
        for unit in (unit for unit in listed if unit not in found):
            if unlisted := difflib.get_close_matches(unit.lower(), set(found) - set(listed), cutoff=0.75):
                raise UsageError(f"{path}: {unknown('unit', unit, unlisted)}")
        if (declared := settings.get("environment")) is not None:
            settings["environment"] = Environment(declared.get("python"), tuple(declared.get("packages", ())))
        order = [unit for unit in listed if unit in found]
        return Course(root.resolve(), units=list(dict.fromkeys(order + found)), **settings)

    def solution_file(self, unit: str) -> Path:
        return self.root / "solutions" / f"{unit}.py"

    def grader_file(self, unit: str) -> Path:
        return self.root / "graders" / f"test_{unit}.py"

    def stub_file(self, unit: str) -> Path:
        return self.root / "exercises" / f"{unit}.py"

    @property
    def bank_folder(self) -> Path:
        return self.root / "graders" / "bank"

    @property
    def secrets(self) -> list[Path]:
        """What no student's code may read."""
        return [self.root / name for name in ("solutions", "graders", SETTINGS)]

    @property
    def source_files(self) -> list[str]:
        """All that decides a mark, besides the bank."""
        files = (path for folder in ("solutions", "graders") for path in (self.root / folder).rglob("*.py"))
        return [SETTINGS, *sorted(path.relative_to(self.root).as_posix() for path in files)]

    def sources(self, unit: str) -> list[str]:
        """Return the unit's grader and every file of the course that it imports, directly or not."""
        files = [self.grader_file(unit), self.solution_file(unit)]
        for file in files:
            for node in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(node, (ast.Import, ast.ImportFrom)):
                    base = file.parents[level - 1] if (level := getattr(node, "level", 0)) else self.root
                    package = (getattr(node, "module", None) or "").split(".")
                    names = [package, *([*package, *alias.name.split(".")] for alias in node.names)]
                    paths = [base.joinpath(*name).with_suffix(".py") for name in names if any(name)]
                    files += [path for path in dict.fromkeys(paths) if path.is_file() and path not in files]
        return sorted(file.relative_to(self.root).as_posix() for file in files)

    def digest(self, files: Iterable[str]) -> str:
        """Return a SHA-256 of the files that is the same on every system's line ends."""
        digest = hashlib.sha256()
        for name in files:
            path = self.root / name
            digest.update(name.encode() + b"\0")
            digest.update(path.read_bytes().replace(b"\r\n", b"\n") if path.is_file() else b"\0")
        return digest.hexdigest()


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Word an error about a mistyped name, with the nearest right one."""
    nearest = difflib.get_close_matches(name.lower(), list(known), n=1, cutoff=0.4)
    return f"there is no {what} {name!r}." + (f" Did you mean {nearest[0]!r}?" if nearest else "")


def _is_requirement(text: str) -> bool:
    from packaging.requirements import InvalidRequirement, Requirement

    try:
        return bool(Requirement(text))
    except InvalidRequirement:
        return False


def _validate(path: Path, settings: dict[str, Any]) -> None:
    def names(value: Any) -> bool:
        return isinstance(value, list) and all(isinstance(name, str) for name in value)

    def positive(value: Any) -> bool:
        return type(value) in (int, float) and 0 < value < 1e9

    def limit(key: str, value: Any) -> bool:
        if isinstance(value, dict) and key not in LIMIT_NAMES:
            return all(name in LIMIT_NAMES and positive(each) for name, each in value.items())
        return key in LIMIT_NAMES and positive(value)

    def declaration(key: str, value: Any) -> bool:
        if key == "python":
            return isinstance(value, str) and bool(re.fullmatch(r"3\.[1-9]\d(\.\d+)?", value))
        return key == "packages" and names(value) and all(map(_is_requirement, value))

    def is_table(value: Any) -> bool:
        return isinstance(value, dict)

    rules: dict[str, tuple[Any, str]] = {
        "title": (lambda value: isinstance(value, str), "text in quotes"),
        "seed": (lambda value: type(value) is int and value >= 0, "a whole number, 0 or more"),
        "units": (names, 'a list of names, like ["odds", "loss"]'),
        "exercises": (names, 'a list of names, like ["core", "logit"]'),
        "points": (is_table, "a table: the line [points], then lines like sigmoid = 2"),
        "limits": (is_table, "a table: the line [limits], then lines like seconds = 5"),
        "environment": (is_table, 'a table: the line [environment], then lines like python = "3.12"'),
    }
    entry_rules: dict[str, tuple[Any, str]] = {
        "points": (lambda _, value: positive(value), "a positive number, like 2 or 0.5"),
        "limits": (limit, "`seconds` or `memory_mb` with a positive number, or an exercise's table of those"),
        "environment": (declaration, '`python = "3.10"` or later, in quotes, or like `packages = ["numpy<2", "tqdm"]`'),
    }
    for key, value in settings.items():
        if key not in rules:
            raise UsageError(f"{path}: {unknown('setting', key, rules)}")
        if not rules[key][0](value):
            raise UsageError(f"{path}: `{key}` must be {rules[key][1]}.")
        for name, entry in value.items() if key in entry_rules else ():
            if name in rules:
                raise UsageError(f"{path}: `{name}` stands under [{key}]. Move it above the first [table].")
            if not entry_rules[key][0](name, entry):
                raise UsageError(f"{path}: `{name}` under [{key}] must be {entry_rules[key][1]}.")
