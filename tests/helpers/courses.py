"""Course folders. No other test code knows where things lie in `graders/`."""

import ast
from importlib import import_module

from logitlab.course import Course
from tests.helpers.files import ROOT, write

COURSE = Course.open()
UNITS = COURSE.units

LESSONS = "graders/teaching.toml"
GRADER_MODULES = {
    "precision": "graders.precision",
    "protocol_model": "graders.protocol_model",
    "protocol_probe": "graders.protocol_probe",
}


def grader_file(unit):
    return f"graders/test_{unit}.py"


def bank_file(unit):
    return f"graders/bank/{unit}.zip"


def public_file(exercise):
    return f"graders/bank/public/{exercise}.json.gz"


def grader_module(name):
    return import_module(GRADER_MODULES[name])


def odds_course(folder, settings=""):
    """Copy the first unit as a course of its own, with other settings."""
    names = [*COURSE.sources("odds"), "exercises/odds.py", bank_file("odds")]
    return write(folder, {name: (ROOT / name).read_bytes() for name in names} | {"course.toml": settings})


def solution(unit):
    return COURSE.solution_file(unit).read_text(encoding="utf-8")


def solution_parts(unit):
    """Return a unit's solutions by name, and under "" the rest of its code, without imports from other units."""
    source, parts = solution(unit), {"": ""}
    for node in ast.parse(source).body[1:]:
        if isinstance(node, ast.FunctionDef) and not node.name.startswith("_"):
            parts[node.name] = ast.get_source_segment(source, node)
        elif not getattr(node, "level", 0):
            parts[""] += ast.get_source_segment(source, node) + "\n"
    return parts
