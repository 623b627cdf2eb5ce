"""Every bank has a check's examples. Where they catch float32, it is caught on every seed."""

import pytest

from logitlab.authoring.loading import load_unit
from logitlab.portable.checking.calling import call_all
from logitlab.portable.checking.compare import Level, best_match
from tests.helpers.courses import COURSE, grader_module

EXERCISES = {each.name: each for unit in COURSE.units for each in load_unit(COURSE, unit) if not each.options}
WIDE_TOLERANCE = {
    "fit_newton",
    "estimate_prevalence",
    "fit_temperature",
    "cross_validated_log_loss",
    "train_and_evaluate",
}
NO_ARITHMETIC_ON_FLOATS = {"event_probability", "balanced_class_weights", "baseline_log_loss"}  # among the arguments


@pytest.mark.parametrize("name", sorted(EXERCISES.keys() - WIDE_TOLERANCE - NO_ARITHMETIC_ON_FLOATS))
def test_an_example_fails_the_solution_in_float32(name):
    exercise = EXERCISES[name]
    calls = [each if isinstance(each, tuple) else (each,) for check in exercise.checks for each in check.examples]
    exact = call_all(exercise.ties or (lambda *args: [exercise.solution(*args)]), calls)
    narrow = call_all(grader_module("float32").in_float32(exercise.solution), calls)
    assert not any(outcome.failure for outcome in exact + narrow)
    matches = [best_match(got, right.value, exercise.tolerance) for got, right in zip(narrow, exact, strict=True)]
    assert min(matches).level < Level.RIGHT
