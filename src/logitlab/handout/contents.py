"""All that goes into a handout, before it is laid out as files or cells."""

import ast
from dataclasses import dataclass

from logitlab.authoring.loading import blaming
from logitlab.authoring.stubs import Stubs, stubs_of
from logitlab.course import Assignment, Course, Task
from logitlab.course.folder import unknown
from logitlab.errors import UsageError
from logitlab.handout.sheets import public_sheets
from logitlab.portable.checking.sheet import Sheet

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
    """Gather each unit's stubs, plots and public cases."""
    course, names = assignment.course, [task.name for task in assignment.tasks]
    units = {}
    for unit in dict.fromkeys(task.listing.unit for task in assignment.tasks):
        with blaming(course, course.solution_file(unit)):
            stubs = stubs_of(course, unit, names)
        tasks = [task for task in assignment.tasks if task.listing.unit == unit]
        plots = [plot for plot in _plots(assignment, unit) if set(plot.needs) <= set(names)]
        units[unit] = Unit(unit, stubs, tasks, plots)
    return Handout(course, units, public_sheets(assignment))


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
