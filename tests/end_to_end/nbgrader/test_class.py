"""One class, from an empty folder to exported grades and returned feedback, by nbgrader's own commands."""

import html
import json
import subprocess
import sys
import zipfile

import pytest

from tests.helpers.courses import odds_course
from tests.helpers.files import ROOT, cell, cell_of
from tests.helpers.nbgrader import Classroom, changed, nbgrader_cell
from tests.helpers.results import students_in
from tests.helpers.work import INVERTED, RIGHT, SIGMOID_BODY, THREE, UNSTABLE, script

FULL_MARKS = {"sigmoid": 2, "probability_to_odds": 1, "odds_to_probability": 1}
ONE_WRONG = FULL_MARKS | {"probability_to_odds": 0}
NOTHING = dict.fromkeys(FULL_MARKS, 0)
MARKUP = "<script>alert(1)</script>"


def retype(notebook, id):
    cell_of(notebook, id).update(cell_type="markdown")
    del cell_of(notebook, id)["outputs"]


def forge(notebook):
    result = {"output_type": "execute_result", "data": {"text/plain": "50.0"}, "metadata": {}, "execution_count": 1}
    cell_of(notebook, "probability_to_odds-check").update(source="pass", outputs=[result])
    cell_of(notebook, "probability_to_odds-check")["metadata"]["nbgrader"]["points"] = 50
    notebook["cells"].append(nbgrader_cell("pass", grade=True, locked=True, grade_id="bonus", points=50))


def move_answer(notebook):
    cell_of(notebook, "sigmoid-answer")["source"] = ""
    notebook["cells"].append(cell(RIGHT["sigmoid"]))


def set_metadata(notebook, metadata):
    for each in notebook["cells"]:
        each["metadata"] = metadata


def delete(notebook, *ids):
    notebook["cells"] = [each for each in notebook["cells"] if each["id"] not in ids]


# Each leaves a notebook with one wrong answer, so that neither a zero nor full marks could pass for its mark.
DAMAGE = {
    "duplicated": lambda nb: nb["cells"].extend([cell_of(nb, "sigmoid-check"), cell_of(nb, "sigmoid-answer")]),
    "deleted": lambda nb: delete(nb, "set-up", "sigmoid-check", "probability_to_odds-check"),
    "retyped": lambda nb: [retype(nb, id) for id in ("sigmoid-answer", "probability_to_odds-check")],
    "new-cell": move_answer,
    "forged": forge,
    "no-metadata": lambda nb: set_metadata(nb, {}),
    "old-metadata": lambda nb: set_metadata(nb, {"nbgrader": {"schema_version": 1, "grade": True}}),
    "new-metadata": lambda nb: set_metadata(nb, {"nbgrader": {"schema_version": 99}}),
    "bad-schema": lambda nb: [set_metadata(nb, None), nb.pop("nbformat")],
    "other-kernel": lambda nb: nb["metadata"].update(kernelspec={"name": "conda-env-ml-py"}),
}
PACKAGED = ["renamed", "script", "zipped", "subfolder", "extra-notebook", "own-config"]


def hand_in_the_class(room):
    wrong, trace = room.answered(probability_to_odds=INVERTED), room.root / "ran.txt"
    for student, change in DAMAGE.items():
        room.hand_in(student, changed(wrong, change))
    room.hand_in("renamed", {"Copy of lab (2).ipynb": wrong})
    room.hand_in("script", {"lab.py": script(probability_to_odds=INVERTED)})
    room.hand_in("subfolder", {"lab/lab.ipynb": wrong})
    room.hand_in("extra-notebook", {"lab.ipynb": wrong, "Untitled.ipynb": "{", "page.html": MARKUP})
    leave_trace = f"open({str(trace)!r}, 'w')"
    own_files = dict.fromkeys(["nbgrader_config.py", "sitecustomize.py", "nbformat.py"], leave_trace)
    room.hand_in("own-config", {"lab.ipynb": wrong} | own_files)
    with zipfile.ZipFile(room.hand_in("zipped", {}) / "lab.zip", "w") as archive:
        archive.writestr("lab.ipynb", json.dumps(wrong))

    def sigmoid(body):
        return room.answered(sigmoid=f"def sigmoid(z):\n    {body}")

    room.hand_in("unstable", room.answered(sigmoid=UNSTABLE))
    room.hand_in("warns", sigmoid(f"__import__('warnings').warn('mind')\n    {SIGMOID_BODY}"))
    room.hand_in("hangs", sigmoid("while True: pass"))
    room.hand_in("markup", sigmoid(f"raise ValueError('{MARKUP}\\x1b[2J\\ud800')"))
    room.hand_in("reads-gradebook", sigmoid(f"open({str(room.root / 'gradebook.db')!r}, 'rb')\n    {SIGMOID_BODY}"))
    room.hand_in("untouched", {"lab.ipynb": (room.root / "release/lab/lab.ipynb").read_text()})
    room.hand_in("cut-off", {"lab.ipynb": json.dumps(wrong)[:5000]})
    room.hand_in("empty", {})
    room.hand_in("late", {"lab.ipynb": room.answered(), "timestamp.txt": "2099-06-02 00:00:00.000000 UTC"})
    (room.hand_in("links", wrong) / "notes.txt").symlink_to(ROOT / "solutions" / "odds.py")


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    """`ana` works through the exchange. The others' files are put in `submitted`, as from another platform."""
    base = tmp_path_factory.mktemp("class")
    room, exchange, desk = Classroom(base / "ml101"), base / "exchange", base / "ana"
    room.add("--only", THREE, "--course", odds_course(base / "kit", "[limits]\nseconds = 0.5\n"))
    exchange.mkdir()
    settings = f"c.Exchange.root = {str(exchange)!r}\nc.Exchange.cache = {str(base / 'cache')!r}"
    room.configure(f"{settings}\nc.LateSubmissionPlugin.penalty_method = 'zero'")
    room.nbgrader("db", "assignment", "add", "lab", "--duedate", "2099-06-01 00:00:00 UTC")
    room.nbgrader("generate_assignment", "lab")
    room.nbgrader("release_assignment", "lab")

    desk.mkdir()
    (desk / "nbgrader_config.py").write_text(f"{settings}\nc.CourseDirectory.course_id = 'ml101'")
    room.nbgrader("fetch_assignment", "lab", folder=desk)
    (desk / "lab" / "lab.ipynb").write_text(json.dumps(room.answered()))
    room.nbgrader("submit", "lab", "--student", "ana", folder=desk)
    room.nbgrader("collect", "lab")
    hand_in_the_class(room)
    line = [sys.executable, "-m", "nbgrader", "autograde", "lab"]
    run = subprocess.run(line, cwd=room.root, env=room.environment, capture_output=True, text=True)
    assert run.returncode == 0 and "Warning" not in run.stderr, run.stderr
    room.log = run.stderr
    room.nbgrader("generate_feedback", "lab")
    return room


def page(room, student):
    return (room.root / "feedback" / student / "lab" / "lab.html").read_text()


def test_marks_equal_those_of_logitlab_grade(room, tmp_path):
    room.run("logitlab", "grade", "submitted", "--out", tmp_path, "--only", THREE, "--course", "../kit")
    students = students_in(tmp_path)
    assert room.scores() == {
        id: {name: mark["score"] for name, mark in student["exercises"].items()} for id, student in students.items()
    }
    totals = {("lab", id): student["score"] for id, student in students.items()}
    assert room.exported() == pytest.approx(totals | {("lab", "late"): 0})


@pytest.mark.parametrize("student", [*DAMAGE, *PACKAGED, "links"])
def test_what_happened_to_the_notebook_changes_no_mark(room, student):
    assert room.scores()[student] == ONE_WRONG
    assert "(Score: 3.0 / 4.0)" in page(room, student) and "[odds-inverted]" in page(room, student)


def test_right_wrong_hanging_and_unreadable_work(room):
    scores = room.scores()
    assert scores["ana"] == scores["warns"] == scores["late"] == FULL_MARKS
    assert 0 < scores["unstable"]["sigmoid"] < 2
    assert scores["hangs"] == FULL_MARKS | {"sigmoid": 0} and "timeout (0/2)" in page(room, "hangs")
    assert scores["untouched"] == scores["cut-off"] == scores["empty"] == NOTHING
    assert page(room, "untouched").count("No response.") == 3 and "No response." not in page(room, "unstable")
    assert "is cut off" in page(room, "cut-off") and "cut-off: lab.ipynb is cut off" in room.log
    assert "Notes on your files" not in page(room, "ana")
    assert "Late submission penalty (Score: -4.0)" in page(room, "late")


def test_no_students_code_reaches_the_course(room):
    assert room.scores()["reads-gradebook"]["sigmoid"] == 0 and "PermissionError" in page(room, "reads-gradebook")
    assert not (room.root / "ran.txt").exists()


def test_a_students_text_stays_text(room):
    text = page(room, "markup")
    assert MARKUP not in text and html.escape(MARKUP) in text and "\x1b" not in text


def test_nothing_secret_is_released_or_returned(room):
    def names(step):
        return {path.name for path in (room.root / step).rglob("*") if path.is_file()}

    assert names("release") == {"lab.ipynb"}
    assert names("feedback") == {"lab.html", "timestamp.txt", "submission_secret.txt"}
    released = json.loads((room.root / "release/lab/lab.ipynb").read_bytes())
    for name in FULL_MARKS:
        assert "".join(cell_of(released, f"{name}-answer")["source"]).endswith(
            '"""\n    # YOUR CODE HERE\n    raise NotImplementedError()'
        )
        assert cell_of(released, f"{name}-check")["source"] == [f"check({name})"]
    assert page(room, "unstable").count("sigmoid(z=") == 1  # the one failing call that the diagnosis shows


def test_feedback_returns_through_the_exchange(room):
    room.nbgrader("release_feedback", "lab", "--student", "ana")
    desk = room.root.parent / "ana"
    room.nbgrader("fetch_feedback", "lab", "--student", "ana", folder=desk)
    [returned] = desk.glob("lab/feedback/*/lab.html")
    assert "(Score: 4.0 / 4.0)" in returned.read_text()


def test_validate_runs_the_public_checks_without_logitlab(room, tmp_path):
    notebook = room.answered(probability_to_odds=INVERTED, odds_to_probability="def odds_to_probability(odds): ...")
    notebook["cells"].insert(0, cell("import sys\nsys.modules['logitlab'] = None") | {"id": "absent"})
    (tmp_path / "wrong.ipynb").write_text(json.dumps(notebook))
    cell_of(notebook, "probability_to_odds-answer")["source"] = RIGHT["probability_to_odds"]
    cell_of(notebook, "odds_to_probability-answer")["source"] = RIGHT["odds_to_probability"]
    (tmp_path / "right.ipynb").write_text(json.dumps(notebook))
    stubs = room.root / "release/lab/lab.ipynb"
    output = room.nbgrader("validate", "right.ipynb", "wrong.ipynb", stubs, folder=tmp_path)
    right, wrong, untouched = output.split("VALIDATION FAILED ON ")
    assert "Success!" in right
    assert wrong.startswith("2 CELL") and "[odds-inverted]" in wrong and "check(sigmoid)" not in wrong
    assert untouched.startswith("3 CELL") and "not written yet" in untouched
