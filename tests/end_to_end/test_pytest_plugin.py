"""`pytest graders`: the exercises, and the author's own tests beside them."""

import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from tests.helpers.commands import check, logitlab
from tests.helpers.courses import grader_file, tiny_course
from tests.helpers.files import ROOT, edit, write
from tests.helpers.results import statuses
from tests.helpers.work import UNSTABLE, script

OWN_TESTS = """
import pytest
from solutions import odds

@pytest.fixture
def half():
    return odds.sigmoid(0.0)

@pytest.mark.parametrize("expected", [0.5, 0.7])
def test_{}(half, expected):
    assert half == expected
"""


def run_pytest(course, report, *options):
    """Return the finished process, and each test's element by its name."""
    line = [sys.executable, "-m", "pytest", *options, f"--junitxml={report}", "-p", "no:cacheprovider"]
    run = subprocess.run(line, cwd=course, capture_output=True, text=True)
    return run, {case.get("name"): case for case in ElementTree.parse(report).iter("testcase")}


def failed(cases):
    return {name for name, case in cases.items() if case.find("failure") is not None}


def test_it_gives_the_verdicts_of_check_and_runs_no_conftest_of_the_students(tmp_path):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')"
    work = write(tmp_path / "work", {"a.py": script(sigmoid=UNSTABLE), "conftest.py": trap})
    run, cases = run_pytest(ROOT, tmp_path / "junit.xml", "graders/odds", "--submission", work)
    scores = {name: float(case.find(".//property[@name='score']").get("value")) for name, case in cases.items()}
    student = check(work, "--only", "odds")[1]
    assert scores == {name: mark["score"] for name, mark in student["exercises"].items()}
    assert failed(cases) == {name for name, status in statuses(student).items() if status != "passed"}
    assert run.returncode == 1 and not (tmp_path / "ran").exists()


def test_an_authors_own_tests_run_wherever_they_stand_and_are_no_unit(tmp_path):
    course = tiny_course(tmp_path / "course")
    edit(course / grader_file("odds"), None, OWN_TESTS.format("in_the_grader"))
    places = {"beside": "odds/test_extra.py", "on_top": "test_extra.py", "shared": "shared/test_extra.py"}
    write(course / "graders", {path: OWN_TESTS.format(name) for name, path in places.items()})
    run, cases = run_pytest(course, tmp_path / "junit.xml", "graders")
    assert failed(cases) == {f"test_{name}[0.7]" for name in ["in_the_grader", *places]}
    assert len(cases) == 3 + 2 * 4 and "assert 0.5 == 0.7" in run.stdout.replace("np.float64(0.5)", "0.5")
    assert "Exercises: 3." in logitlab("list", "--course", course).stdout


@pytest.mark.parametrize("options", [["graders"], ["graders/test_squares.py", "-k", "square"]])
def test_a_flat_course_of_the_first_release_passes(tmp_path, options):
    course = shutil.copytree(ROOT / "tests/stored/0.1.0/course", tmp_path / "course")
    run, cases = run_pytest(course, tmp_path / "junit.xml", *options)
    assert run.returncode == 0 and set(cases) == {"square", "spread"}


def test_a_broken_grader_is_a_collection_error_with_its_line(tmp_path):
    course = tiny_course(tmp_path / "course")
    edit(course / grader_file("odds"), "points=2", "points=two")
    run, _ = run_pytest(course, tmp_path / "junit.xml", "graders")
    assert run.returncode == 2 and "test_odds.py, line 7: NameError" in run.stdout
