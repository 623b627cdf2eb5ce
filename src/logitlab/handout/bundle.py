"""The package of public checks that a handout carries: `logitlab.portable`, unchanged, with cases and plots."""

import base64
import json
import zlib
from collections.abc import Collection, Mapping
from dataclasses import asdict, replace
from typing import Any

from logitlab.files import PACKAGE
from logitlab.handout.contents import Handout, plot_module
from logitlab.portable.student.library import INDEX, PublicExercise

FOLDER = "_checks"  # intake never grades a folder of this name
PLOTS = "plots"
PORTABLE = PACKAGE / "portable"
PATIENCE = 5  # times the grader's limit, which counts only CPU time and no imports


def package_files(handout: Handout, units: Collection[str], plots: bool) -> dict[str, str]:
    """Return the package's files by path, with the cases of `units` and, if asked for, their plots."""
    files = {path.relative_to(PORTABLE).as_posix(): path.read_text(encoding="utf-8") for path in PORTABLE.rglob("*.py")}
    course = handout.assignment.course
    if plots and (own := [path for unit in units if handout.units[unit].plots and (path := course.plot_file(unit))]):
        for path in [*own, *course.shared_plot_files]:
            parts = [PLOTS, *plot_module(course, path).split(".")]
            files |= {"/".join([*parts[:depth], "__init__.py"]): "" for depth in range(1, len(parts))}
            files["/".join(parts) + ".py"] = path.read_text(encoding="utf-8-sig")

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
            files[f"cases/{name}.json"] = _dumps([scheme.to_json(), vars(scheme.wording)])
    index = {
        "exercises": list(map(asdict, exercises)),
        "plots": {
            plot.name: [plot.module, plot.needs] for unit in units if plots for plot in handout.units[unit].plots
        },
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
