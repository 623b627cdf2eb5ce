"""On work as students save it, `python check.py` gives the grader's verdict."""

import pytest

from logitlab.assignments import open_assignment
from logitlab.grading import OWN_WORK, Grader
from logitlab.intake import fetch, single_entry
from tests.helpers.files import notebook, write
from tests.helpers.work import BY_HALVES, SIGMOID, WRONG

TWO_LINES = "def sigmoid(z):\n    t = np.tanh(z / 2)\n    return (1 + t) / 2\n"
CATCHES = """
def sigmoid(z):
    try:
        return np.exp(z) / (1 + np.exp(z))
    except ArithmeticError:
        return (1 + np.tanh(z / 2)) / 2
"""

RIGHT = {
    "pasted spaces": {"odds.py": TWO_LINES.replace("    ", "\xa0" * 4)},
    "tabs and spaces": {"odds.py": TWO_LINES.replace("    t", "\tt")},
    "a code page": {"odds.py": f"# café\n{SIGMOID}".encode("cp1252")},
    "UTF-16": {"odds.py": SIGMOID.encode("utf-16")},
    "saved by Notepad": {"odds.py.txt": SIGMOID},
    "an indented cell": {"odds.ipynb": notebook(" " + SIGMOID.replace("\n", "\n "))},
    "an indented first line": {"odds.py": "    HALF = 0.5\n" + BY_HALVES},
    "shell lines": {"odds.ipynb": notebook("! pip list\npip list\nnp.exp?\nHALF = 0.5", BY_HALVES)},
    "timed lines": {"odds.ipynb": notebook("%%time\n" + TWO_LINES.replace("t =", "%time t ="))},
    "a version under %%timeit": {"odds.ipynb": notebook(SIGMOID, "%%timeit\n" + WRONG)},
    "% as an operator": {"odds.ipynb": notebook("%matplotlib inline\nn = 2\nHALF = (2.5\n    %n)", BY_HALVES)},
    "%run": {"odds.ipynb": notebook("%run util.py", BY_HALVES), "util.py": "HALF = 0.5"},
    "display": {"odds.ipynb": notebook(TWO_LINES.replace("return", "display(t)\n    return"))},
    "a constant between errors": {"odds.py": "print 'x'\nHALF = 0.5\nprint(HALF\n" + BY_HALVES},
    "a version in a string": {"odds.py": f'{SIGMOID}"""\n{WRONG}"""\nprint(1'},
    "a name that is used again": {"odds.ipynb": notebook("HALF = 0.5\n" + BY_HALVES, "HALF = 1e-9")},
    "a constant that is mended below": {"odds.py": f"HALF = 0.1\n{BY_HALVES}HALF = 0.5"},
    "under the main guard": {"odds.py": "if __name__ == '__main__':\n    " + SIGMOID.replace("\n", "\n    ")},
    "a module with scratch work": {"odds.py": "from util import *\n" + BY_HALVES, "util.py": "HALF = 0.5\ninput()"},
    "a copy in another unit": {"odds.py": SIGMOID, "loss.py": WRONG},
    "overflow as an exception": {"odds.py": f"np.seterr(over='raise')\n{CATCHES}"},
}
NOT_RIGHT = {
    "a right copy in another unit": {"odds.ipynb": notebook(WRONG), "loss.ipynb": notebook(SIGMOID)},
    "a misspelt def": {"odds.py": SIGMOID.replace("def", "Def")},
    "a shortcut in a module": {
        "odds.py": "import util\ndef sigmoid(z): return util.f(z)",
        "util.py": "from scipy.special import expit as f",
    },
}


@pytest.fixture(scope="module")
def grader():
    with Grader(open_assignment(only="sigmoid"), OWN_WORK) as grader:
        yield grader


@pytest.mark.parametrize("case", RIGHT | NOT_RIGHT)
def test_the_verdicts_agree(student, grader, case):
    write(student.folder, (RIGHT | NOT_RIGHT)[case])
    status = grader.grade(fetch(single_entry(student.folder))).marks["sigmoid"].status
    assert status in (["passed"] if case in RIGHT else ["failed", "error"])
    assert student.check("sigmoid").startswith(f"sigmoid: {'passed' if case in RIGHT else 'not right yet'}")
