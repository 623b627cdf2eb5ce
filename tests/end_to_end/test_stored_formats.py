"""What a release stored opens whole. The samples are in tests/stored."""

import json
import shutil

import pytest

from logitlab.assignments import open_assignment
from logitlab.handout import prepare_handout
from logitlab.handout.bundle import package_files
from tests.helpers.commands import check, logitlab
from tests.helpers.files import ROOT, cell_of, contents_of, edit, write
from tests.helpers.nbgrader import Classroom
from tests.helpers.results import grades, students_in

STORED = ROOT / "tests" / "stored" / "0.1.0"
REGRADE = "grade", "class", "--out", "results", "--course", "course", "--roster", "roster.csv"


@pytest.fixture
def desk(tmp_path):
    return shutil.copytree(STORED, tmp_path / "desk")


def run(desk, *line):
    done = logitlab(*line, cwd=desk)
    assert done.returncode == 0, done.stderr
    return done


def told(results):
    keys = "status", "score", "pitfalls", "feedback"
    return {
        id: [[mark[key] for key in keys] for mark in s["exercises"].values()] for id, s in students_in(results).items()
    }


def cases(course):
    assignment = open_assignment(course)
    return [assignment.bank.scheme(name).to_json() for name in assignment.catalogue]


def answered(notebook):
    document = json.loads(notebook.read_bytes())
    cell_of(document, "square-answer")["source"] = "def square(x):\n    return x**2"
    return document


def test_results_and_decisions_give_the_same_marks_and_pages_that_say_it_all(desk):
    run(desk, "report", "results", "--anonymous")
    assert grades(desk / "results") == grades(STORED / "results")
    page = (desk / "results/feedback/bo.html").read_text("utf-8")
    assert '<span class="tag">doubled</span> You doubled x.' in page and "Bobo was here" in page and "Appeal" in page
    anonymous = (desk / "results/report-anonymous.html").read_text("utf-8")
    for text in ("Twice for squared", "returned 10.0", "low: returned", "raised ValueError", "the results differ"):
        assert text in anonymous
    assert "Bobo" not in anonymous


def test_a_flat_course_gives_the_same_marks_and_words_and_is_not_rewritten(desk):
    assert "No earned mark changed" in (done := run(desk, *REGRADE)).stdout and done.stderr == ""
    assert told(desk / "results") == told(STORED / "results") and grades(desk / "results") == grades(STORED / "results")
    assert "Multiply." in run(desk, "hint", "square", "--course", "course").stdout
    assert {"plots/squares.py", "plots/grid.py"} <= package_files(
        prepare_handout(open_assignment(desk / "course")), ["squares"], True
    ).keys()
    assert contents_of(desk / "course") == contents_of(STORED / "course")


def test_kept_rows_lose_nothing_and_an_override_remembers_its_work(desk):
    shutil.rmtree(desk / "class")
    write(desk / "class/bo.py", "def square(x):\n    return 3 * x")
    assert "work that has changed since" in run(desk, *REGRADE).stdout
    before, after = students_in(STORED / "results"), students_in(desk / "results")
    assert {id: told(desk / "results")[id] for id in ("ana", "di")} == {
        id: told(STORED / "results")[id] for id in ("ana", "di")
    }
    assert all(after["ana"][key] == value for key, value in before["ana"].items() if key != "exercises")


def test_build_migrates_the_bank_with_its_cases_and_values(desk):
    run(desk, "build", "--course", "course")
    assert open_assignment(desk / "course").bank.units["squares"].index.format == 2
    assert cases(desk / "course") == cases(STORED / "course")
    run(desk, *REGRADE)
    assert told(desk / "results") == told(STORED / "results")


def test_wording_that_is_mended_before_the_migration_moves_no_case(desk):
    edit(desk / "course/graders/test_squares.py", "small numbers", "little numbers")
    edit(desk / "course/graders/test_squares.py", "You doubled", "You have doubled")
    assert cases(desk / "course") == cases(STORED / "course")


def test_a_handout_that_was_filled_in_is_graded(desk):
    write(desk / "work.ipynb", json.dumps(answered(desk / "handout/squares.ipynb")))
    _, student = check(desk / "work.ipynb", "--course", desk / "course")
    assert (student["score"], student["notes"]) == (2, [])


def test_an_nbgrader_course_is_graded_through_its_stored_config(desk):
    room = Classroom(desk)
    room.nbgrader("generate_assignment", "lab")
    room.hand_in("ana", answered(desk / "release/lab/lab.ipynb"))
    room.nbgrader("autograde", "lab")
    assert room.scores() == {"ana": {"square": 2, "spread": 0}}
