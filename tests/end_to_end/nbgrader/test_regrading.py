"""Marks are never stale, and never given by default."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.helpers.courses import grader_file
from tests.helpers.files import cell_of, write
from tests.helpers.machines import without_landlock
from tests.helpers.nbgrader import nbgrader_cell
from tests.helpers.work import INVERTED, script


def set_manual_score(room, student, cell_id, score):
    with room.gradebook() as gradebook:
        gradebook.find_grade(cell_id, "lab", "lab", student).manual_score = score
        gradebook.db.commit()


def edit_source(room, change):
    path = room.root / "source/lab/lab.ipynb"
    notebook = json.loads(path.read_bytes())
    change(notebook)
    path.write_text(json.dumps(notebook))
    room.nbgrader("generate_assignment", "lab", "--force")


def test_changed_work_is_graded_again_and_manual_scores_stay(room):
    for student in ("ana", "bo", "cy"):
        room.hand_in(student, room.answered())
    room.nbgrader("autograde", "lab")
    set_manual_score(room, "ana", "sigmoid-check", 0.5)
    room.hand_in("bo", room.answered(probability_to_odds=INVERTED))  # with the same timestamp
    log = room.nbgrader("autograde", "lab")
    assert "unchanged submission: ana" in log and "Autograded bo: 3 of 4" in log

    (room.root / "submitted/cy/lab/lab.ipynb").write_text("{")
    assert "Autograded ana" in room.nbgrader("autograde", "lab", "--force", "--no-execute")
    assert room.exported() == {("lab", "ana"): 2.5, ("lab", "bo"): 3, ("lab", "cy"): 0}


def test_a_fault_of_the_course_is_no_zero(room):
    room.hand_in("ana", room.answered())
    room.nbgrader("autograde", "lab")
    probe = "from graders.odds.test_sigmoid import sigmoid\n@sigmoid.probe\ndef broken(*args):\n    return 1 / 0"
    broken = write(room.root / "kit" / grader_file("odds"), probe)

    assert "1 UNGRADED, not to be read as 0: ana" in room.nbgrader("autograde", "lab", code=1)
    assert room.scores()["ana"] == {"sigmoid": None, "probability_to_odds": 1, "odds_to_probability": 1}
    assert "lab is UNGRADED, not 0, for: ana" in room.nbgrader("export", code=1)
    assert not (room.root / "grades.csv").exists()
    room.nbgrader("generate_feedback", "lab")
    assert "The score above is not final" in (room.root / "feedback/ana/lab/lab.html").read_text()
    set_manual_score(room, "ana", "sigmoid-check", 1.5)
    assert room.exported() == {("lab", "ana"): 3.5}

    broken.unlink()
    room.nbgrader("autograde", "lab")
    assert room.scores()["ana"]["sigmoid"] == 2


def test_an_unreadable_timestamp_stops_only_that_student(room):
    room.hand_in("ana", room.answered())
    room.nbgrader("autograde", "lab")
    room.hand_in("ana", {"timestamp.txt": "soon"})
    (room.hand_in("bo", room.answered()) / "timestamp.txt").write_text("2030-01-02 10:00:00 UTC\r\n", "utf-16")
    assert "timestamp.txt holds no date" in room.nbgrader("autograde", "lab", code=1)
    assert set(room.scores()["ana"].values()) == {None}
    assert room.exported("--student", "bo") == {("lab", "bo"): 4}
    with room.gradebook() as gradebook:
        assert gradebook.find_submission("lab", "bo").timestamp.isoformat() == "2030-01-02T10:00:00"


def test_without_a_sandbox_autograding_is_refused_with_the_ways_out(room):
    room.hand_in("ana", room.answered())

    def autograde():
        line = without_landlock(sys.executable, "-m", "nbgrader", "autograde", "lab")
        return subprocess.run(line, cwd=room.root, env=room.environment, capture_output=True, text=True)

    refused = autograde()
    assert refused.returncode == 1 and "Traceback" not in refused.stderr
    assert "container" in refused.stderr and "--assignment lab --no-sandbox`" in refused.stderr
    assert room.scores() == {}
    assert "not autograded yet, and is exported as 0, for: ana" in room.nbgrader("export")
    room.add("--no-sandbox")
    assert autograde().returncode == 0 and sum(room.scores()["ana"].values()) == 4


def test_without_logitlab_the_public_checks_give_no_mark_and_the_config_still_loads(room):
    room.hand_in("ana", room.answered())
    config = room.root / "nbgrader_config.py"
    config.write_text(f"import sys\nsys.modules['logitlab.nbgrader.hooks'] = None\n{config.read_text()}")
    room.configure("c.NbGrader.logfile = 'loaded.log'")
    log = room.nbgrader("autograde", "lab", code=1)
    assert "cannot be graded" in log and "which nbgrader has not loaded" in log
    assert (room.root / "loaded.log").exists() and set(room.scores()["ana"].values()) == {None}


def test_a_question_of_the_instructors_own_is_marked_by_hand(room):
    question = nbgrader_cell("A model answer.", "markdown", solution=True, grade=True, grade_id="why", points=3)
    question["id"] = "why"
    edit_source(room, lambda notebook: notebook["cells"].append(question))
    notebook = room.answered()
    room.hand_in("silent", notebook)
    cell_of(notebook, "why")["source"] = "Odds multiply.\n\n<img src=x>"
    room.hand_in("ana", {"renamed.ipynb": notebook})
    room.hand_in("bo", {"lab.py": script()})
    room.nbgrader("autograde", "lab")
    assert {student: scores["why"] for student, scores in room.scores().items()} == {
        "silent": 0,
        "ana": None,
        "bo": None,
    }
    set_manual_score(room, "ana", "why", 3)
    assert room.exported()["lab", "ana"] == 7
    room.nbgrader("generate_feedback", "lab", "--student", "ana")
    page = (room.root / "feedback/ana/lab/lab.html").read_text()
    assert "Odds multiply." in page and "&lt;img src=x&gt;" in page and "A model answer" not in page


def own_test_cell(room):
    own = nbgrader_cell("assert False", grade=True, locked=True, grade_id="own", points=1) | {"id": "own"}
    edit_source(room, lambda notebook: notebook["cells"].append(own))


def other_points(room):
    edit_source(room, lambda notebook: cell_of(notebook, "sigmoid-check")["metadata"]["nbgrader"].update(points=9))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (own_test_cell, "its test cell own needs an assignment of its own"),
        (other_points, "differ on the exercise sigmoid or its points"),
        (lambda room: (room.root / "kit/course.toml").write_text("[points]\nsigmoid = 9"), "exercise sigmoid"),
        (lambda room: shutil.rmtree(room.root / "kit"), "course.toml: No such file"),
        (lambda room: shutil.rmtree(room.root / "release"), "generate_assignment --force"),
        (lambda room: (room.root / "gradebook.db").unlink(), "Run `nbgrader generate_assignment` first"),
        (lambda room: (room.root / "logitlab-records/lab/assignment.json").write_text("[]"), "cannot be read"),
    ],
)
def test_an_assignment_that_cannot_be_marked_rightly_is_refused(room, change, message):
    room.hand_in("ana", room.answered())
    change(room)
    log = room.nbgrader("autograde", "lab", code=1)
    assert message in log and "Traceback" not in log
    assert not (room.root / "autograded").exists()
