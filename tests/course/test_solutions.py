"""The solutions and the stubs, checked as a student's work."""

from tests.helpers.commands import check
from tests.helpers.files import ROOT
from tests.helpers.results import statuses


def test_the_solutions_earn_full_marks():
    code, student = check(ROOT / "solutions")
    assert (code, student["score"], student["notes"]) == (0, student["max_score"], [])
    assert set(statuses(student).values()) == {"passed"} and len(student["exercises"]) > 43


def test_the_stubs_are_all_missing():
    code, student = check(ROOT / "exercises")
    assert (code, student["score"], set(statuses(student).values())) == (1, 0, {"missing"})


def test_core_is_the_ten_starred_exercises():
    assert len(check(ROOT / "exercises", "--only", "CORE")[1]["exercises"]) == 10
