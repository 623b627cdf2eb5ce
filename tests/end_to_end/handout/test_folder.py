"""`python check.py` and `pytest` in a handout's folder, with no logitlab; and the grader on the same folder."""

import json
import os
import re
import signal
import subprocess
import time

import pytest

from logitlab.assignments import open_assignment
from logitlab.grading import OWN_WORK, Grader
from logitlab.handout import write_handout
from logitlab.intake import fetch, single_entry
from logitlab.portable.feedback import as_text
from tests.helpers.courses import solution_parts
from tests.helpers.handouts import ENVIRONMENT, Student, text_of
from tests.helpers.work import GRADIENT, MIRRORED, SIGMOID


@pytest.fixture(scope="module")
def marked(assignment):
    with Grader(assignment, OWN_WORK) as grader:
        yield lambda path: grader.grade(fetch(single_entry(path)))


def test_solved_modules_pass_by_command_and_by_pytest(student, released, assignment):
    for unit in released[0].units:
        student.write(f"{unit}.py", "\n\n".join(solution_parts(unit).values()))
    assert student.run("check.py").returncode == 0
    assert f"{len(assignment.tasks)} passed" in student.run("-m", "pytest").stdout


def test_a_mistake_is_named_by_command_and_by_pytest(student):
    student.write("odds.py", MIRRORED)
    for run in (student.run("check.py", "odds"), student.run("-m", "pytest", "-k", "odds-sigmoid")):
        assert run.returncode == 1
        assert "[sigmoid-sign]" in run.stdout


def test_a_mistyped_name(student):
    run = student.run("check.py", "sigmod")
    assert run.returncode == 2
    assert "Did you mean 'sigmoid'?" in run.stderr


@pytest.mark.parametrize("helper", ["odds.py", "odds.ipynb"])
@pytest.mark.parametrize(
    "caller",
    [GRADIENT, "from odds import sigmoid" + GRADIENT, "import odds" + GRADIENT.replace("sigmoid", "odds.sigmoid")],
    ids=["bare", "from", "import"],
)
def test_a_helper_in_another_file_works_as_in_the_grader(student, marked, helper, caller):
    student.fill("loss", gradient=caller)
    if helper == "odds.py":
        student.write(helper, "import numpy as np\n" + SIGMOID)
    else:
        student.fill("odds", sigmoid=SIGMOID)
    assert "gradient: passed" in student.check("gradient")
    assert marked(student.folder).marks["gradient"].status == "passed"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (SIGMOID + "while True: pass\ninput()\nsigmoid = sigmoid(2)", "sigmoid: passed"),
        ("%matplotlib inline\n!pip list\n" + SIGMOID + "def logit(p:\nprint 'x'", "sigmoid: passed"),
        (SIGMOID + "print(sigmoid(", "sigmoid: passed"),
        (MIRRORED + SIGMOID + "def sigmoid(z):\n    raise NotImplementedError", "sigmoid: passed"),
        ("ONE = 1\ndef _e(z): return np.exp(-z)\nsigmoid = lambda z: ONE / (1 + _e(z))", "sigmoid: passed"),
        ("def sigmoid(z): return 1 / (1 + np.exp(-float(z)))\nsigmoid = np.vectorize(sigmoid)", "sigmoid: passed"),
        ("\ufeff" + SIGMOID.replace("\n", "\r\n"), "sigmoid: passed"),
        ("from scipy.special import expit as sigmoid", "[library-shortcut]"),
        ("def sigmoid(z):\n    return (1 +\n", "SyntaxError: '(' was never closed\n      at odds.py, line 2"),
        (SIGMOID.replace("sigmoid", "sigmiod"), "Rename it to sigmoid"),
        (MIRRORED + "def sigmoid(z)\n    return z", "cannot read one version of sigmoid"),
        ("def _e(z:\n    pass\ndef sigmoid(z): return _e(z)", "SyntaxError"),
        ("ONE = 1 / 0\ndef sigmoid(z): return ONE", "ZeroDivisionError: division by zero\n      at odds.py, line 1"),
        ("def sigmoid(z):\n    print(z)", "[returns-nothing]"),
        ("def sigmoid(z):\n    raise SystemExit", "Return the result instead"),
        ("", "sigmoid: not written yet"),
    ],
)
def test_modules_as_students_write_them(student, text, expected):
    student.write("odds.py", text)
    assert expected in student.check("sigmoid")


def test_a_wrong_or_unwritten_helper_is_pointed_at(student):
    student.write("loss.py", GRADIENT)
    assert "gradient calls sigmoid, which is not written yet" in student.check("gradient")
    student.write("odds.py", MIRRORED)
    assert "gradient calls sigmoid, which is not right yet" in student.check("gradient")


def test_of_two_attempts_the_one_that_is_graded_is_checked(student, marked):
    student.write("odds.py", SIGMOID)
    student.fill("odds", sigmoid=MIRRORED)
    assert "sigmoid differs in odds.ipynb and odds.py: odds.ipynb was graded" in student.check("sigmoid")
    assert marked(student.folder).marks["sigmoid"].pitfalls[0] == "sigmoid-sign"


def test_a_damaged_file_costs_only_itself(student):
    student.write("odds.py", SIGMOID)
    student.write("odds.ipynb", '{"cells": [')
    output = student.check("sigmoid")
    assert "sigmoid: passed" in output
    assert "odds.ipynb is cut off" in output


@pytest.mark.parametrize(
    "text", ["def sigmoid(z):\n    while True: pass", "k = max(iter(lambda: 1, 0))\nsigmoid = lambda z: k"]
)
@pytest.mark.parametrize("ctrl_c", [signal.SIG_DFL, signal.SIG_IGN])
def test_an_endless_loop_ends_by_itself(student, text, ctrl_c):
    index = json.loads((student.folder / "_checks/index.json").read_text())
    index["exercises"][0]["seconds"] = index["statement_seconds"] = 1
    student.write("_checks/index.json", json.dumps(index))
    student.write("odds.py", text)
    run = student.run("check.py", "sigmoid", preexec_fn=lambda: signal.signal(signal.SIGINT, ctrl_c))
    assert re.search(r"was still running .* 1 s\n      at odds.py, line", run.stdout), run.stdout


def test_a_question_is_checked_for_form_only(student, released):
    name, scheme = next((name, scheme) for name, scheme in released[0].schemes.items() if scheme.options)
    for letter in scheme.options:
        student.write("mine.py", f"def {name}(): return {{{letter!r}}}")
        assert student.check(name) == f"{name}: answered\n    You chose {letter}. Only the form is checked here.\n"
    student.write("mine.py", f"def {name}(): return 3")
    assert "expected a set of letters" in student.check(name)


def test_the_grader_finds_nothing_in_an_untouched_handout(student, marked):
    graded = marked(student.folder)
    assert graded.notes == []
    assert {name: as_text(mark.feedback) for name, mark in graded.marks.items()} == {
        name: f"{name} is still the stub." for name in graded.marks
    }


def test_the_set_up_cell_does_not_disturb_an_answer_that_shares_its_names(student, marked):
    shared = "import sys\ndef check(z): return z + 0 * sys.maxsize\ndef plot(z): return np.exp(-check(z))\n"
    student.fill("odds", sigmoid=shared + "def sigmoid(z): return 1 / (1 + plot(z))")
    graded = marked(student.folder / "odds.ipynb")
    assert (graded.marks["sigmoid"].status, graded.notes) == ("passed", [])
    assert "b64decode" not in graded.marks["sigmoid"].code


def test_a_helper_outside_the_handout_is_found_beside_it(bare_python, tmp_path):
    write_handout(open_assignment(only="gradient"), tmp_path)
    student = Student(tmp_path, bare_python)
    student.write("odds.py", "\n\n".join(solution_parts("odds").values()))
    student.write("loss.py", answer := GRADIENT.replace("sigmoid(X @ w + b)", "predict_proba(X, w, b)"))
    assert student.check().startswith("gradient: passed")
    assert "gradient: passed" in text_of(student.execute("loss", answer + "check(gradient)")["0"])
    student.write("odds.py", "def predict_proba(X, w, b): return X @ w")
    assert "gradient calls predict_proba, which is not right yet" in student.check()


def test_ctrl_c_shows_the_line_and_checks_no_more(student):
    endless = "import os\ndef sigmoid(z):\n    while True: open(os.environ['SIGN'], 'w').close()\n"
    student.write("odds.py", endless)
    environment = ENVIRONMENT | {"SIGN": str(sign := student.folder.parent / "sign")}
    options = {"cwd": student.folder, "env": environment, "stdout": subprocess.PIPE, "start_new_session": True}
    with subprocess.Popen([student.python, "check.py", "odds"], text=True, **options) as process:
        while process.poll() is None and not sign.exists():
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGINT)
        output = process.stdout.read()
    assert "was still running when you stopped it\n      at odds.py, line 3" in output and "logit" not in output


def test_the_check_changes_nothing_in_the_folder(student):
    student.write("odds.py", "import os\nos.remove('README.md')\nopen('made', 'w').close()\n" + SIGMOID)
    assert student.check("sigmoid").startswith("sigmoid: passed")
    assert (student.folder / "README.md").exists() and not (student.folder / "made").exists()
