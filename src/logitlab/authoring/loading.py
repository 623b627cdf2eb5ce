"""Import a course's grader modules."""

import importlib
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from logitlab.authoring.exercise import Exercise, Probe
from logitlab.course.layout import Course
from logitlab.errors import KitFault, UsageError
from logitlab.portable.checking import compare, general

PACKAGES = ("solutions", "graders")
# The graders that `logitlab init` copied in 0.1.0 import these.
MOVED = {"logitlab.checking.compare": compare, "logitlab.checking.general": general}
_ONE_AT_A_TIME = threading.Lock()  # a cluster's worker may grade on several threads


def load_unit(course: Course, unit: str) -> list[Exercise]:
    """Return the unit's exercises, in the order of its solutions."""
    grader, solution = course.grader_file(unit), course.solution_file(unit)
    if not solution.is_file():
        raise UsageError(f"{grader} has no solutions. Write them in {solution}.")
    with _ONE_AT_A_TIME, blaming(course, grader), _importing_from(course.root):
        module = importlib.import_module(f"graders.{grader.stem}")
    exercises = list(dict.fromkeys(value for value in vars(module).values() if isinstance(value, Exercise)))
    if not exercises:
        raise UsageError(f"{grader} grades nothing. Add a line like `ridge = Exercise(solution.ridge)`.")
    for exercise in exercises:
        if exercise.solution.__module__ != f"solutions.{unit}":
            raise UsageError(f"{grader}: {exercise.name} is not defined in {solution}. Move it there.")
        if all(check.edge for check in exercise.checks):
            raise UsageError(f"{grader}: {exercise.name} has no ordinary check. Add one with `.check(...)`.")
        if not isinstance(exercise.points, (int, float)) or not exercise.points > 0:
            raise UsageError(f"{grader}: {exercise.name} has points={exercise.points!r}. Give it a positive number.")
        exercise.banned = [*getattr(module, "BANNED", ()), *exercise.banned]
    return sorted(exercises, key=lambda exercise: exercise.solution.__code__.co_firstlineno)


def load_probe(course: Course, reference: str) -> Probe:
    """Import the probe's own module alone, which may be far lighter than its grader."""
    module, _, name = reference.partition(":")
    with _ONE_AT_A_TIME, _importing_from(course.root):
        probe: Probe = getattr(importlib.import_module(module), name)
    return probe


@contextmanager
def blaming(course: Course, default: Path) -> Iterator[None]:
    """Turn an exception in the course's code into one line that names the file."""
    try:
        yield
    except (UsageError, KitFault):
        raise
    except (Exception, SystemExit) as error:
        frames = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        frames += [(error.filename or "", error.lineno)] if isinstance(error, SyntaxError) else []
        folders = [course.root / package for package in PACKAGES]
        own = [f"{file}, line {line}" for file, line in frames if any(map(Path(file).is_relative_to, folders))]
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        raise UsageError(f"{own[-1] if own else default}: {cause}. Mend it, then run `logitlab audit`.") from error


@contextmanager
def _importing_from(root: Path) -> Iterator[None]:
    """Let `solutions` and `graders` mean this course's folders, whatever else the process has imported."""

    def take_out() -> dict[str, ModuleType]:
        return {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] in PACKAGES}

    others, writes_bytecode = take_out(), sys.dont_write_bytecode
    sys.dont_write_bytecode = True  # cached bytecode misses an edit that keeps the size within the same second
    for name in PACKAGES:
        sys.modules[name] = ModuleType(name)
        sys.modules[name].__path__ = [str(root / name)]
    sys.modules.update(MOVED)
    importlib.invalidate_caches()
    try:
        yield
    finally:
        take_out()
        sys.modules.update(others)
        sys.dont_write_bytecode = writes_bytecode
