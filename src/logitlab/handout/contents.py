"""All that goes into a handout, before it is laid out as files or cells."""

import ast
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from logitlab.assignments import Assignment, Task
from logitlab.authoring.loading import blaming, module_name
from logitlab.authoring.stubs import Stubs, stubs_of
from logitlab.course import Course
from logitlab.errors import UsageError, unknown
from logitlab.grading.solutions import read_work
from logitlab.handout.schemes import public_schemes
from logitlab.portable import versions
from logitlab.portable.answers.uses import Uses
from logitlab.portable.checking.scheme import Scheme
from logitlab.sandbox.environment import interpreter_for


@dataclass(frozen=True)
class Plot:
    """A function `name(figure, *needs)` in a unit's `plots.py`. Its docstring is the caption."""

    module: str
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
    assignment: Assignment
    units: dict[str, Unit]  # in teaching order
    schemes: dict[str, Scheme]  # public ones
    helpers: dict[str, list[str]]  # for each exercise, the earlier ones that an answer is likely to call
    met: list[str] | None  # what the declared environment has, out of all that a grader may lack


def prepare_handout(assignment: Assignment) -> Handout:
    """Gather each unit's stubs, plots and public cases."""
    course, names = assignment.course, [task.name for task in assignment.tasks]
    units = {}
    for unit in assignment.units:
        with blaming(course, course.solution_file(unit)):
            stubs = stubs_of(course, unit, names)
        tasks = [task for task in assignment.tasks if task.listing.unit == unit]
        plots = [plot for plot in plots_of(assignment, unit) if set(plot.needs) <= set(names)]
        units[unit] = Unit(unit, stubs, tasks, plots)
    helpers = _likely_helpers(assignment)
    schemes = public_schemes(assignment, list(dict.fromkeys(chain(names, *helpers.values()))))
    met = interpreter_for(course.environment).meets(versions.REQUIREMENTS) if course.environment else None
    return Handout(assignment, units, schemes, helpers, met)


def _likely_helpers(assignment: Assignment) -> dict[str, list[str]]:
    """Those that its solution builds on, and the handout's earlier ones that any solution builds on."""
    work, names = read_work(assignment, assignment.course.root / "solutions"), [task.name for task in assignment.tasks]
    used = {name: Uses(work, answer).helpers for name, answer in work.answers.items()}
    blocks = set(chain(*used.values()))
    return {name: used[name] + [each for each in names[:place] if each in blocks] for place, name in enumerate(names)}


def plot_module(course: Course, path: Path) -> str:
    """Name it from its top folder, so that its relative imports hold in the handout."""
    return module_name(course, path).partition(".")[2]


def plots_of(assignment: Assignment, unit: str) -> list[Plot]:
    if not (path := assignment.course.plot_file(unit)):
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
            plots.append(Plot(plot_module(assignment.course, path), node.name, needs, ast.get_docstring(node) or ""))
    return plots
