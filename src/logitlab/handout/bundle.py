"""The package of public checks that a handout carries: `logitlab.portable`, unchanged, with cases and plots."""

import base64
import json
import zlib
from collections.abc import Collection, Mapping
from dataclasses import asdict, replace
from typing import Any

from logitlab.files import PACKAGE
from logitlab.handout.contents import PLOTS, Handout
from logitlab.portable.student.library import INDEX, PublicExercise

FOLDER = "_checks"  # intake never grades a folder of this name
PORTABLE = PACKAGE / "portable"
PATIENCE = 5  # times the grader's limit, which counts only CPU time and no imports


def package_files(handout: Handout, units: Collection[str], plots: bool) -> dict[str, str]:
    """Return the package's files by path, with the cases of `units` and, if asked for, their plots."""
    files = {path.relative_to(PORTABLE).as_posix(): path.read_text(encoding="utf-8") for path in PORTABLE.rglob("*.py")}
    course = handout.assignment.course
    if plots and (plotted := [unit for unit in units if handout.units[unit].plots]):
        files[f"{PLOTS}/__init__.py"] = ""
        for path in (course.root / PLOTS).glob("*.py"):
            if path.stem in plotted or path.stem not in course.units:
                files[f"{PLOTS}/{path.name}"] = path.read_text(encoding="utf-8-sig")

    tasks = {task.name: task for unit in units for task in handout.units[unit].tasks}
    helpers = {helper for name in tasks for helper in handout.helpers[name]}
    exercises = []
    for name, listing in handout.assignment.catalogue.items():
        seconds = (tasks[name].limits if name in tasks else handout.assignment.limits).seconds * PATIENCE
        has_cases = name in tasks or name in helpers
        exercises.append(
            PublicExercise(name, listing.unit, listing.parameters, listing.banned, seconds, name in tasks, has_cases)
        )
        if has_cases:  # a helper's only have to show that it is wrong
            scheme = handout.schemes[name] if name in tasks else replace(handout.schemes[name], traces=[], pitfalls={})
            files[f"cases/{name}.json"] = _dumps(scheme.to_json())
    index = {
        "exercises": list(map(asdict, exercises)),
        "plots": {plot.name: [unit, plot.needs] for unit in units if plots for plot in handout.units[unit].plots},
        "statement_seconds": handout.assignment.limits.seconds,
        "met": handout.met,
    }
    return dict(sorted((files | {INDEX: _dumps(index)}).items()))


def packed(package: str, files: Mapping[str, str]) -> str:
    """Return the files as the set-up cell holds them."""
    by_path = {f"{package}/{name}": text for name, text in files.items()}
    return base64.b64encode(zlib.compress(_dumps(by_path).encode(), 9)).decode()


def _dumps(data: Any) -> str:
    return json.dumps(data, separators=(",", ":"))
