"""All that goes into a handout, before it is laid out as files or cells."""

import ast
from dataclasses import dataclass
from functools import partial

from logitlab.authoring.exercise import Exercise
from logitlab.authoring.loading import blaming, load_unit
from logitlab.authoring.stubs import Stubs, stubs_of
from logitlab.checking.sheet import Sheet
from logitlab.course import Assignment, Course, Task
from logitlab.course.folder import unknown
from logitlab.errors import UsageError
from logitlab.handout.cases import public_sheet
from logitlab.workers import run_all

PLOTS = "plots"


@dataclass(frozen=True)
class Plot:
    """A function `name(figure, *needs)` in the course's `plots/UNIT.py`. Its docstring is the caption."""

    name: str
    needs: list[str]
    caption: str


@dataclass(frozen=True)
class Unit:
    name: str
    stubs: Stubs
    tasks: list[Task]
    plots: list[Plot]


@dataclass(frozen=True)
class Handout:
    course: Course
    units: dict[str, Unit]  # in teaching order
    sheets: dict[str, Sheet]  # public ones


def prepare_handout(assignment: Assignment) -> Handout:
    """Draw the public cases, on all cores, and gather each unit's stubs and plots."""
    course, names = assignment.course, [task.name for task in assignment.tasks]
    units = {}
    for unit in dict.fromkeys(task.listing.unit for task in assignment.tasks):
        with blaming(course, course.solution_file(unit)):
            stubs = stubs_of(course, unit, names)
        tasks = [task for task in assignment.tasks if task.listing.unit == unit]
        plots = [plot for plot in _plots(assignment, unit) if set(plot.needs) <= set(names)]
        units[unit] = Unit(unit, stubs, tasks, plots)
    # The late exercises are the costly ones, so they start first.
    drawn = dict(run_all(partial(_draw, assignment), names[::-1]))
    return Handout(course, units, {name: drawn[name] for name in names})


_loaded: dict[str, list[Exercise]] = {}  # a worker's units


def _draw(assignment: Assignment, name: str) -> Sheet:
    course, unit = assignment.course, assignment.catalogue[name].unit
    with blaming(course, course.grader_file(unit)):
        if unit not in _loaded:
            _loaded[unit] = load_unit(course, unit)
        [exercise] = [exercise for exercise in _loaded[unit] if exercise.name == name]
        return public_sheet(exercise, assignment.bank.sheet(name))


def _plots(assignment: Assignment, unit: str) -> list[Plot]:
    path = assignment.course.root / PLOTS / f"{unit}.py"
    if not path.is_file():
        return []
    with blaming(assignment.course, path):
        tree = ast.parse(path.read_bytes())
    plots = []
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and not node.name.startswith("_"):
            needs = [parameter.arg for parameter in node.args.args[1:]]
            for name in needs:
                if name not in assignment.catalogue:
                    raise UsageError(f"{path}, line {node.lineno}: {unknown('exercise', name, assignment.catalogue)}")
            plots.append(Plot(node.name, needs, ast.get_docstring(node) or ""))
    return plots
