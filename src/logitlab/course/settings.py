"""`course.toml`."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import msgspec

from logitlab.errors import UsageError, unknown
from logitlab.sandbox.environment import Environment

SETTINGS = "course.toml"
LIMIT_NAMES = ("seconds", "memory_mb")

Positive = Annotated[float, msgspec.Meta(gt=0, lt=1e9)]
PythonVersion = Annotated[str, msgspec.Meta(pattern=r"^3\.[1-9]\d(\.\d+)?$")]

# Each setting's type, and how to ask for it.
KINDS: dict[str, tuple[Any, str]] = {
    "title": (str, "text in quotes"),
    "seed": (Annotated[int, msgspec.Meta(ge=0)], "a whole number, 0 or more"),
    "units": (list[str], 'a list of names, like ["odds", "loss"]'),
    "exercises": (list[str], 'a list of names, like ["core", "logit"]'),
    "points": (dict, "a table: the line [points], then lines like sigmoid = 2"),
    "limits": (dict, "a table: the line [limits], then lines like seconds = 5"),
    "environment": (dict, 'a table: the line [environment], then lines like python = "3.12"'),
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    title: str = "Exercises"
    seed: int = 0
    units: list[str] = field(default_factory=list)  # in teaching order
    exercises: list[str] = field(default_factory=list)  # what is graded by default; empty for all
    points: dict[str, float] = field(default_factory=dict)
    limits: dict[str, Any] = field(default_factory=dict)  # limit names, and tables of them by exercise
    environment: Environment | None = None


def read_settings(path: Path) -> Settings:
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}. `logitlab init DIR` makes a course.") from error
    except UnicodeDecodeError as error:
        raise UsageError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not valid TOML: {error}.") from error
    for key, value in settings.items():
        if key not in KINDS:
            raise UsageError(f"{path}: {unknown('setting', key, KINDS)}")
        if not _fits(value, KINDS[key][0]):
            raise UsageError(f"{path}: `{key}` must be {KINDS[key][1]}.")
        for name, entry in value.items() if isinstance(value, dict) else ():
            if name in KINDS:
                raise UsageError(f"{path}: `{name}` stands under [{key}]. Move it above the first [table].")
            if not TABLES[key][0](name, entry):
                raise UsageError(f"{path}: `{name}` under [{key}] must be {TABLES[key][1]}.")
    return msgspec.convert(settings, Settings)


def _fits(value: Any, kind: Any) -> bool:
    try:
        msgspec.convert(value, kind)
    except msgspec.ValidationError:
        return False
    return True


def _is_limit(name: str, value: Any) -> bool:
    limits = value if isinstance(value, dict) and name not in LIMIT_NAMES else {name: value}
    return all(each in LIMIT_NAMES and _fits(limit, Positive) for each, limit in limits.items())


def _is_declaration(name: str, value: Any) -> bool:
    from packaging.requirements import InvalidRequirement, Requirement

    if name == "python":
        return _fits(value, PythonVersion)
    try:
        return name == "packages" and _fits(value, list[str]) and all(map(Requirement, value))
    except InvalidRequirement:
        return False


TABLES: dict[str, tuple[Any, str]] = {
    "points": (lambda _, value: _fits(value, Positive), "a positive number, like 2 or 0.5"),
    "limits": (_is_limit, "`seconds` or `memory_mb` with a positive number, or an exercise's table of those"),
    "environment": (_is_declaration, '`python = "3.10"` or later, in quotes, or like `packages = ["numpy<2", "tqdm"]`'),
}
