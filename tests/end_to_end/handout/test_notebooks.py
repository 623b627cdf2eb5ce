"""The notebooks, in a real kernel that has no logitlab."""

import re

import pytest

from tests.helpers.courses import UNITS
from tests.helpers.handouts import ENVIRONMENT, text_of
from tests.helpers.work import GRADIENT, MIRRORED, SIGMOID


def keep_only(student, name):
    for path in student.folder.iterdir():
        if path.name != name:
            path.rename(student.folder.parent / path.name)


@pytest.mark.parametrize("unit", UNITS)
def test_solved_notebooks_pass_and_draw(student, released, unit):
    for each in UNITS:
        student.solve(each)
    outputs, contents = student.execute(unit), released[0].units[unit]
    assert not outputs["set-up"]
    for task in contents.tasks:
        expected = "answered" if released[0].schemes[task.name].options else "passed"
        assert text_of(outputs[f"{task.name}-check"]).startswith(f"{task.name}: {expected}")
    for plot in contents.plots:
        [picture] = outputs[f"{plot.name}-plot"]
        assert "image/png" in picture.data, text_of([picture])
    assert "not " not in text_of(outputs["check-all"]).replace("not marked here", "")


def test_an_untouched_notebook_runs_to_its_end_alone(student):
    keep_only(student, "odds.ipynb")
    outputs = student.execute("odds")
    assert "sigmoid: not written yet" in text_of(outputs["sigmoid-check"])
    assert "This plot needs your sigmoid" in text_of(outputs["sigmoid_curve-plot"])
    assert "0 of 9 passed" in text_of(outputs["check-all"])


def test_a_notebook_alone_says_how_to_get_an_earlier_function(student):
    keep_only(student, "loss.ipynb")
    outputs = student.execute("loss", GRADIENT, "check(gradient)", SIGMOID, "check(gradient)")
    assert "Paste your `def sigmoid`" in text_of(outputs["1"])
    assert "gradient: passed" in text_of(outputs["3"])


def test_an_earlier_function_is_read_as_last_saved(student):
    student.fill("odds", sigmoid=MIRRORED)
    mend = f"open('mine.py', 'w').write({SIGMOID!r}); import os; os.remove('odds.ipynb')"
    cells = "from odds import sigmoid" + GRADIENT, "check(gradient)", mend, "check(gradient)", "print(sigmoid(0.0))"
    outputs = student.execute("loss", *cells)
    assert "your sigmoid as last saved in odds.ipynb. Mend it there, and save" in text_of(outputs["1"])
    assert "gradient: passed" in text_of(outputs["3"])
    assert text_of(outputs["4"]) == "0.5\n"


def test_feedback_in_a_notebook(student):
    cases = {
        "def sigmoid(z): return np.exp(z) / (1 + np.exp(z))\ncheck(sigmoid)": "[overflow]",
        "plot('sigmoid_curve')": "Get `check(sigmoid)` to pass first",
        "def predict_proba(X, w, b): return sigmoid(X @ w + b)\ncheck(predict_proba)": "calls sigmoid, which is not",
        "def sigmoid(z): print(z)\nplot('sigmoid_curve')": "This plot could not be drawn",
        "from scipy.special import expit\nsigmoid = lambda z: expit(z)\ncheck(sigmoid)": "[library-shortcut]",
        "sigmoid = expit\ncheck(sigmoid)": "[library-shortcut]",
        "import scipy.special\nprint(type(expit).__name__, sigmoid is scipy.special.expit)": "ufunc True",
        "sigmoid = 0.5\ncheck(sigmoid)": "The name sigmoid now holds a value",
        "check(logit(0.5) if False else 3)": "Nothing was checked",
        "check(gradient)": "in the notebook for loss",
        "def logit(p):\n    raise ValueError('<script>$x$\\x1b[2J')\ncheck('logit')": "line 2: raise ValueError",
    }
    outputs = student.execute("odds", *cases)
    for number, expected in enumerate(cases.values()):
        assert expected in text_of(outputs[str(number)])
    [panel] = outputs[str(len(cases) - 1)]
    assert "&lt;script&gt;" in panel.data["text/html"]
    assert "<script" not in panel.data["text/html"]
    assert "\x1b" not in panel.data["text/plain"]


def test_the_stop_button_shows_the_line_of_an_endless_loop_and_ends_run_all(student):
    endless = "import os, signal\ndef sigmoid(z):\n    while True: os.kill(os.getpid(), signal.SIGINT)\ncheck()"
    outputs = student.execute("odds", endless, "print('alive')", allow_errors=True)
    assert outputs["0"].pop().output_type == "error"  # at which Jupyter drops the queued cells
    assert "was still running when you stopped it\n      at line 3: while True" in text_of(outputs["0"])
    assert "logit" not in text_of(outputs["0"])
    assert text_of(outputs["1"]) == "alive\n"


def test_the_set_up_cell_writes_no_file_and_may_be_run_again(student, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setitem(ENVIRONMENT, "TMPDIR", str(scratch))
    student.fill("odds", sigmoid=MIRRORED)
    listing = "import os; print(os.listdir(os.environ['TMPDIR']))"
    outputs = student.execute("loss", "exec(In[1])", listing, GRADIENT, "check(gradient)")
    assert text_of(outputs["1"]) == "[]\n"
    assert "your sigmoid as last saved in odds.ipynb. Mend it there, and save" in text_of(outputs["3"])


def test_an_error_is_traced_to_the_line_in_another_file(student):
    student.write("util.py", "def broken(z):\n    return z.foo")
    student.fill("odds", sigmoid="def sigmoid(z):\n    return z.bar")
    by_import = "import util" + GRADIENT.replace("sigmoid", "util.broken")
    outputs = student.execute("loss", by_import + "check(gradient)", GRADIENT + "check(gradient)")
    assert "at util.py, line 2: return z.foo" in text_of(outputs["0"])
    assert re.search(r"at odds.ipynb, cell \d+, line 2: return z.bar", text_of(outputs["1"]))


def test_the_notebook_reads_a_function_as_the_grader_does(student):
    stub = "def sigmoid(z):\n    raise NotImplementedError\n"
    cases = {
        f"{SIGMOID}    raise NotImplementedError\ncheck(sigmoid)": "sigmoid: passed",
        "def probability_to_odds(p):\n    return p / (1 - p)\n    raise NotImplementedError\ncheck()": "2 of 9 passed",
        f"{stub}    return z\ncheck(sigmoid)": "The stub's `raise` (line 2) stands above your code",
        "def odds_ratio(w, delta):\n    pass\ncheck(odds_ratio)": "not written yet",
        "'''\ndef logit(p):\n    return p\n'''\ncheck('logit')": "is inside a string",
        "def sigmoid(z):\n    print('z is', z)\n    return z\ncheck(sigmoid)": "\n      printed  z is ",
    }
    outputs = student.execute("odds", *cases)
    for number, expected in enumerate(cases.values()):
        assert expected in text_of(outputs[str(number)])


@pytest.mark.parametrize("cell", ["def sigmoid(z)\n    return z", "1 / 0\ndef sigmoid(z):\n    return z"])
def test_no_report_on_an_old_definition_after_its_cell_failed(student, cell):
    outputs = student.execute("odds", SIGMOID, cell, "check(sigmoid)", SIGMOID, "check(sigmoid)", allow_errors=True)
    assert "Python has not taken your new sigmoid" in text_of(outputs["2"])
    assert "sigmoid: passed" in text_of(outputs["4"])


@pytest.mark.parametrize("module", ["the stub", "none"])
def test_an_import_of_an_earlier_unit_works_on_its_first_run(student, module):
    student.fill("odds", sigmoid=SIGMOID)
    if module == "none":
        (student.folder / "odds.py").unlink()
    outputs = student.execute("loss", "from odds import sigmoid\nimport odds\nprint(sigmoid(0.0), odds.sigmoid(0.0))")
    assert text_of(outputs["0"]) == "0.5 0.5\n"


def test_a_wrong_borrowed_helper_is_blamed_first_and_its_scratch_work_stays_out(student):
    scratch = "import matplotlib.pyplot as plt\nplt.plot([1])\nprint('hello')\nopen('made', 'w').close()\n"
    student.fill("odds", sigmoid=MIRRORED + scratch)
    [panel] = student.execute("loss", GRADIENT + "check(gradient)")["0"]
    assert text_of([panel]).startswith("gradient: not right yet\n    gradient calls sigmoid, which is not right yet")
    assert "sigmoid(z=" in text_of([panel]) and "gradient(X=" not in text_of([panel])
    assert not (student.folder / "made").exists()


def test_validate_fails_an_unfinished_handout(student):
    def validate():
        return student.run("-m", "nbgrader", "validate", "imbalance.ipynb").stdout

    assert "VALIDATION FAILED ON 3 CELL" in validate()
    student.solve("odds")
    student.solve("imbalance")
    assert "Success!" in validate()


def test_an_answer_that_plots_does_not_flood_its_check(student):
    plotting = SIGMOID.replace("    return", "    plt.plot([0, 1])\n    np.size(z) > 3 and plt.show()\n    return")
    outputs = student.execute("odds", f"import matplotlib.pyplot as plt\n{plotting}check(sigmoid)")
    assert [text_of([output]).split("\n")[0] for output in outputs["0"]] == ["sigmoid: passed"]
