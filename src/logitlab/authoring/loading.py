"""Import a course's graders, and blame what goes wrong in them on the right line."""

import importlib
import os
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

from logitlab.authoring.exercise import Call, Exercise, Probe, place_of
from logitlab.course import Course
from logitlab.errors import CourseError, KitFault, UsageError
from logitlab.portable.checking import compare, general
from logitlab.portable.checking.calling import Locator, Outcome
from logitlab.portable.checking.scheme import Scheme
from logitlab.portable.checking.verdict import Finding
from logitlab.portable.marking.allowance import MachineFault

PACKAGES = ("solutions", "graders")
# The graders that `logitlab init` copied in 0.1.0 import these.
MOVED = {"logitlab.checking.compare": compare, "logitlab.checking.general": general}
_ONE_AT_A_TIME = threading.Lock()  # a cluster's worker may grade on several threads
_noted: list[set[str]] = []  # the paths read within each `noting_sources`


def load_unit(course: Course, unit: str) -> list[Exercise]:
    """Return the unit's exercises, in the order of its solutions."""
    files, solution = course.grader_files(unit), course.solution_file(unit)
    if not solution.is_file():
        raise UsageError(f"{files[0]} has no solutions. Write them in {solution}.")
    with _ONE_AT_A_TIME, blaming(course, files[0]), _importing_from(course.root):
        modules = [importlib.import_module(module_name(course, file)) for file in files]
    declared = [each for module in modules for each in exercises_in(module)]
    exercises = {each.name: each for each in declared}
    if not exercises:
        raise UsageError(f"{files[0]} grades nothing. Add a line like `ridge = Exercise(solution.ridge)`.")
    banned = list(dict.fromkeys(name for module in modules for name in getattr(module, "BANNED", ())))
    for exercise in dict.fromkeys(declared):
        name, where = exercise.name, f"{exercise.place}: {exercise.name}"
        if exercise is not exercises[name]:
            raise UsageError(f"{where} is also declared in {exercises[name].place}. Remove one.")
        if exercise.solution.__module__ != f"solutions.{unit}":
            raise UsageError(f"{where} is not defined in {solution}. Move it there.")
        if all(check.edge for check in exercise.checks):
            raise UsageError(f"{where} has no ordinary check. Add one with `.check(...)`.")
        if not isinstance(exercise.points, (int, float)) or not exercise.points > 0:
            raise UsageError(f"{where} has points={exercise.points!r}. Give it a positive number.")
        if texts := [key for key in ("hints", "tags", "banned") if isinstance(getattr(exercise, key), str)]:
            raise UsageError(f"{where} has one text as its {texts[0]}. Put it in a list.")
        exercise.banned = [*banned, *exercise.banned]
        with blaming(course, exercise.place):
            _ = exercise.fingerprints  # now, since drawing leaves traces in a strategy
    return sorted(exercises.values(), key=lambda exercise: exercise.solution.__code__.co_firstlineno)


def module_name(course: Course, file: Path) -> str:
    return course.relative(file).removesuffix(".py").replace("/", ".")


def exercises_in(module: ModuleType) -> list[Exercise]:
    return [value for value in vars(module).values() if isinstance(value, Exercise)]


def load_probe(course: Course, reference: str) -> Probe:
    """Import the probe's own module alone, which may be far lighter than its grader."""
    module, _, name = reference.partition(":")
    with _ONE_AT_A_TIME, blaming(course, module), _importing_from(course.root):
        return partial(run_probe, course, getattr(importlib.import_module(module), name))


def run_probe(course: Course, probe: Probe, call: Call, scheme: Scheme, outcomes: list[list[Outcome]]) -> list[Finding]:
    with blaming(course, place := place_of(probe)):
        findings = probe(call, scheme, outcomes)
        findings = [] if findings is None else list(findings)
    for finding in findings:
        if not isinstance(finding, Finding) or finding.pitfall not in general.GENERAL | scheme.pitfalls:
            raise CourseError(f"{place}: the probe returned {finding!r}, which is no Finding of a declared pitfall.")
    return findings


def locator(course: Course) -> Locator:
    folders = tuple(f"{course.root / package}{os.sep}" for package in PACKAGES)
    return lambda file, line: f"{file}, line {line}" if file.startswith(folders) else None


@contextmanager
def blaming(course: Course, default: Path | str) -> Iterator[None]:
    """Turn an exception in the course's code into one line that names the file and line, or else `default`."""
    try:
        yield
    except (UsageError, KitFault, MachineFault, KeyboardInterrupt):
        raise
    except BaseException as raised:  # as `sys.exit` and `pytest.skip` raise
        error: BaseException = raised
        while isinstance(error, BaseExceptionGroup):  # Hypothesis gathers those that it meets
            error = error.exceptions[0]
        frames = [(frame.filename, frame.lineno or 0) for frame in traceback.extract_tb(error.__traceback__)]
        frames += [(error.filename or "", error.lineno or 0)] if isinstance(error, SyntaxError) else []
        place = next(filter(None, (locator(course)(*frame) for frame in reversed(frames))), default)
        cause = " ".join(f"{type(error).__name__}: {error}".split()).rstrip(".:")
        raise CourseError(f"{place}: {cause}. Mend it, then run `logitlab audit`.") from error


@contextmanager
def noting_sources(course: Course) -> Iterator[set[str]]:
    """Give a set that holds, at the end, the course's modules that were imported, and its files that were read."""
    _watch_reads()
    _noted.append(read := set[str]())
    try:
        yield (files := set())
    finally:
        _noted.pop()
    libraries = [Path(sys.prefix), Path(__file__).parents[1]]  # which may lie within the course's folder
    for path in (path for path in map(Path, read) if path.is_relative_to(course.root) and not path.is_dir()):
        parts = path.relative_to(course.root).parts
        is_litter = any(part.startswith(".") or part == "__pycache__" for part in parts)
        if not is_litter and (parts[0] in PACKAGES or not any(map(path.is_relative_to, libraries))):
            files.add(course.relative(path))


@cache
def _watch_reads() -> None:
    def note(event: str, args: tuple[Any, ...]) -> None:
        if event == "open" and _noted and not isinstance(args[0], int) and not args[2] & (os.O_WRONLY | os.O_RDWR):
            _noted[-1].add(os.path.abspath(os.fsdecode(args[0])))  # noqa: PTH100, since a link must keep its name

    sys.addaudithook(note)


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
        own = [file for module in take_out().values() if (file := getattr(module, "__file__", None))]
        for read in _noted:
            read.update(own)
        sys.modules.update(others)
        sys.dont_write_bytecode = writes_bytecode
