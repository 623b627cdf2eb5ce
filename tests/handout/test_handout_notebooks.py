"""The notebooks, in a real kernel that has no logitlab."""

import re

import pytest
from student import ENVIRONMENT, GRADIENT, SIGMOID, text_of

from logitlab.course import Course

UNITS = Course.open().units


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
        expected = "answered" if released[0].sheets[task.name].options else "passed"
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
    student.fill("odds", sigmoid=SIGMOID.replace("-z", "z"))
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
    student.fill("odds", sigmoid=SIGMOID.replace("-z", "z"))
    outputs = student.execute("loss", "exec(In[1])", GRADIENT, "check(gradient)")
    assert "your sigmoid as last saved in odds.ipynb. Mend it there, and save" in text_of(outputs["2"])
    assert not list(scratch.iterdir())


def test_an_error_is_traced_to_the_line_in_another_file(student):
    student.write("util.py", "def broken(z):\n    return z.foo")
    student.fill("odds", sigmoid="def sigmoid(z):\n    return z.bar")
    by_import = "import util" + GRADIENT.replace("sigmoid", "util.broken")
    outputs = student.execute("loss", by_import + "check(gradient)", GRADIENT + "check(gradient)")
    assert "at util.py, line 2: return z.foo" in text_of(outputs["0"])
    assert re.search(r"at odds.ipynb, cell \d+, line 2: return z.bar", text_of(outputs["1"]))
