"""Course folders. No other test code knows where things lie in `graders/`."""

import ast
from functools import cache
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from logitlab.authoring.building import build_course
from logitlab.course import Course
from logitlab.course.bank import Store
from tests.helpers.files import ROOT, contents_of, write

COURSE = Course.open()
UNITS = COURSE.units

LESSONS = "graders/teaching.toml"
GRADER_MODULES = {
    "float32": "graders.shared.float32",
    "variants": "graders.protocol.variants",
    "probe": "graders.protocol.probe",
}
TINY_GRADER = """
from logitlab.authoring import Exercise, drawn
from solutions import odds

fractions = drawn(lambda draw, rng: rng.uniform(0.05, 0.95))

sigmoid = Exercise(odds.sigmoid, points=2)
probability_to_odds = Exercise(odds.probability_to_odds)
odds_to_probability = Exercise(odds.odds_to_probability)
for exercise in sigmoid, probability_to_odds, odds_to_probability:
    exercise.check("single numbers", fractions(), cases=6, examples=[0.25])
"""


def grader_file(unit):
    return f"graders/{unit}/test_{unit}.py"


def bank_file(unit):
    return f"graders/bank/{unit}.zip"


def public_file(exercise):
    return f"graders/bank/public/{exercise}.json.gz"


def grader_module(name):
    return import_module(GRADER_MODULES[name])


def odds_course(folder, settings=""):
    """Copy the first unit as a course of its own, with other settings."""
    return write(folder, _odds_files() | {"course.toml": settings})


@cache
def _odds_files():
    bank = Store.of(COURSE).read("odds")
    names = [*bank.wording.sources.files, "exercises/odds.py", bank_file("odds"), "graders/wording/odds.json"]
    names += [public_file(listing.name) for listing in bank.index.exercises]
    return {name: (ROOT / name).read_bytes() for name in names}


def tiny_course(folder, settings=""):
    """Write a course of the three exercises in `work.RIGHT`, for the tests that draw a bank. Its own comes drawn."""
    return write(folder, _tiny_files() | {"course.toml": settings})


@cache
def _tiny_files():
    files = {"solutions/odds.py": solution("odds"), grader_file("odds"): TINY_GRADER, "course.toml": ""}
    with TemporaryDirectory() as name:
        build_course(Course.open(write(Path(name), files)))
        return contents_of(Path(name))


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
