"""Which code is the answer, what runs with it, and what a wrong helper costs."""

import pytest

from tests.helpers.commands import graded_students
from tests.helpers.files import notebook
from tests.helpers.programs import PROGRAMS
from tests.helpers.results import passed
from tests.helpers.work import BY_HALVES, PREDICT, RIGHT, UNSTABLE, WRONG, script

SIGMOID = RIGHT["sigmoid"]
STUB = 'def sigmoid(z):\n    """The task."""\n    raise NotImplementedError\n'
ONLY = "sigmoid,probability_to_odds,odds_to_probability,predict_proba"

RIGHT_SIGMOIDS = {
    "last_def.py": WRONG + SIGMOID,
    "stub_after_attempt.ipynb": notebook(SIGMOID, STUB),
    "broken_copy_after_attempt.ipynb": notebook(SIGMOID, "def sigmoid(z)\n    return z"),
    "lambda.py": WRONG + "sigmoid = lambda z: (1 + np.tanh(z / 2)) / 2",
    "scratch_value.py": SIGMOID + "sigmoid = sigmoid(0.5)\nfor sigmoid in range(3): pass",
    "later_import.py": SIGMOID + "from math import exp as sigmoid\nfrom scipy.special import *",
    "deleted.py": SIGMOID + "del sigmoid",
    "vectorised.py": "import math\n" + SIGMOID.replace("np.", "math.") + "sigmoid = np.vectorize(sigmoid)",
    "alias.py": WRONG + SIGMOID.replace("sigmoid", "better") + "sigmoid = better",
    "wrapped_helper.py": STUB + SIGMOID.replace("sigmoid", "one") + "sigmoid = np.vectorize(one)",
    "in_a_try.py": "try:\n    from nowhere import sigmoid\nexcept ImportError:\n    " + SIGMOID.replace("\n", "\n    "),
    "constant_below.py": BY_HALVES + "HALF = 0.5",
    "constant_under_main.py": BY_HALVES + "if __name__ == '__main__':\n    HALF = 0.5",
    "main_reuses_a_name.py": "HALF = 0.5\n" + BY_HALVES + "if __name__ == '__main__':\n    HALF = 7",
    "table.py": "T = {}\nT['h'] = 0.25\nT.update(h=2 * T['h'])\n" + BY_HALVES.replace("HALF", "T['h']"),
    "set_up_call.py": "def prepare():\n    global HALF\n    HALF = 0.5\nprepare()\n" + BY_HALVES,
    "filled_in.py": "def fill(t):\n    t.append(0.5)\nT = []\nfill(T)\n" + BY_HALVES.replace("HALF", "T[0]"),
    "moved_cells.ipynb": notebook(BY_HALVES.replace("(z):", "(z, HALF=H):"), "H = 0.5"),
    "dataclass.py": "from dataclasses import dataclass\n@dataclass\nclass C:\n    h: float = 0.5\n"
    + BY_HALVES.replace("HALF", "C().h"),
    "unimported_type.py": SIGMOID.replace("(z):", "(z: ArrayLike) -> NDArray:"),
    "joint_import.py": "import not_installed, numpy as n\n" + SIGMOID.replace("np.", "n."),
    "unused_sklearn.py": "def sigmoid(z):\n    import sklearn.metrics\n    return (1 + np.tanh(z / 2)) / 2",
    "allowed_scipy.py": "import scipy\ndef sigmoid(z):\n    return np.exp(scipy.special.log_expit(z))",
    "checked_against_expit.py": SIGMOID + "from scipy.special import expit\nassert sigmoid(1.0) == expit(1.0)",
    "builtin_reused.py": SIGMOID.replace("(1 + np.tanh(z / 2))", "sum([1, np.tanh(z / 2)])")
    + "print()\nsum = 0\nnp = 3",
    "import_reused.py": "from math import e\n"
    "def sigmoid(z):\n    return 1 / (1 + np.power(e, -z))\nfor e in range(3): 0",
    "constant_reused.py": "HALF = 0.5\n" + BY_HALVES + "# In[3]:\nHALF = 0.1",
    "constant_mended_later.py": "HALF = 0.1\n" + BY_HALVES + "HALF = 0.5",
    "helper_name_reused.py": "def h():\n    return 0.5\n"
    + BY_HALVES.replace("HALF", "h()")
    + "def h(X, w):\n    return 1",
    "toy_of_the_same_name.py": SIGMOID + "sigmoid = lambda a, b: a",
    "toy_under_main.py": SIGMOID + "if __name__ == '__main__':\n    sigmoid = lambda z: z",
    "toy_in_a_loop.py": SIGMOID + "for k in (1, 2):\n    sigmoid = lambda z: k * z",
    "partial_scratch.py": SIGMOID + "from functools import partial\nsigmoid = partial(sigmoid, 0.5)",
    "wrapped_in_two_steps.py": "import math\n"
    + SIGMOID.replace("np.", "math.")
    + "v = np.vectorize(sigmoid)\nif v: sigmoid = v",
    "stub_in_else.py": "if True:\n    sigmoid = lambda z: (1 + np.tanh(z / 2)) / 2\nelse:\n    def sigmoid(z): pass",
    "disabled_version.py": SIGMOID + "if False:\n    def sigmoid(z): return z",
    "builds_on_its_old_self.py": SIGMOID + "old = sigmoid\ndef sigmoid(z):\n    return old(z)",
    "assigned_in_a_tuple.py": SIGMOID.replace("sigmoid", "s") + "table = {'s': s}\nsigmoid, other = table['s'], 1",
    "nested_set_up.py": "def a():\n    global HALF\n    HALF = 0.5\ndef b():\n    a()\nb()\n" + BY_HALVES,
    "registry.py": "R = {}\ndef reg(f):\n    R['h'] = f\n@reg\ndef h():\n    return 0.5\n"
    + BY_HALVES.replace("HALF", "R['h']()"),
    "class_variable.py": "from dataclasses import dataclass\nfrom typing import ClassVar\n@dataclass\n"
    "class C:\n    h: ClassVar[float] = 0.5\n    w: object\n" + BY_HALVES.replace("HALF", "C.h"),
    "catches_overflow.py": "np.seterr(over='raise')\ndef sigmoid(z):\n    try:\n"
    "        return np.exp(z) / (1 + np.exp(z))\n    except ArithmeticError:\n        return (1 + np.tanh(z / 2)) / 2",
    "setting/main.py": "import config\nconfig.H = 0.5\n" + BY_HALVES.replace("HALF", "config.H"),
    "setting/config.py": "H = 7",
    "pasted_copy/loss.py": WRONG,
    "pasted_copy/odds.py": SIGMOID,
    "old_home/backup/odds.py": WRONG,
    "old_home/work.py": SIGMOID,
    "draft_at_home/drafts/odds.py": WRONG,
    "draft_at_home/lab1_final.py": SIGMOID,
    "final_beside_home/odds.py": WRONG,
    "final_beside_home/odds_final.py": SIGMOID,
    "first_version/odds_v1.py": WRONG,
    "first_version/odds.py": SIGMOID,
    "scratch_folder/scratch/odds.py": WRONG,
    "scratch_folder/lab.py": SIGMOID,
    "set_up_by_importer/main.py": "import curve\ncurve.HALF = 0.5\nfrom curve import sigmoid",
    "set_up_by_importer/curve.py": "HALF = 0.1\n" + BY_HALVES,
    "spoilt_in_its_module/main.py": "from lab import sigmoid",
    "spoilt_in_its_module/lab.py": "HALF = 0.5\n" + BY_HALVES + "print()\nHALF = 4",
    "not_exported/main.py": "from lab import *",
    "not_exported/lab.py": "__all__ = []\n" + SIGMOID,
    "named_like_a_library/plots.py": "from scipy.special import *\nsigmoid = None",
    "named_like_a_library/special.py": SIGMOID,
    "mended_then_spoilt.ipynb": notebook(BY_HALVES.replace("HALF", "h()"), "def h():\n    return 0.5", "h = h()"),
    "import_without_fallback/main.py": "try:\n    from util import HALF\nexcept ImportError:\n    print()\n"
    + BY_HALVES,
    "import_without_fallback/util.py": "import not_installed\nHALF = 0.5",
    "many_failures.py": SIGMOID + "".join(f"x{n} = absent\n" for n in range(8000)),
    "made_by_exec.py": f"exec({SIGMOID!r}, {'{'}'np': np{'}'}, globals())",
    "flattened/main.py": "from lib.util import HALF\n" + BY_HALVES,
    "flattened/util (1).py": "HALF = 0.5",
    "run_from_the_top/src/main.py": "HALF = float(open('data/half.txt').read())\n" + BY_HALVES,
    "run_from_the_top/data/half.txt": "0.5",
    "fallback_import/main.py": "try:\n    from fast import HALF\nexcept ImportError:\n    HALF = 0.5\n" + BY_HALVES,
    "fallback_import/fast.py": "import not_installed\nHALF = 7",
    "toy_elsewhere/a.py": "def sigmoid(a, b):\n    return a",
    "toy_elsewhere/b.py": SIGMOID,
    "stub_elsewhere/a.py": STUB,
    "stub_elsewhere/b.py": SIGMOID,
    "module/main.py": "import lib.util as u\nimport lib.util\n"
    + BY_HALVES.replace("HALF *", "u.H *", 1).replace("HALF", "lib.util.H"),
    "module/lib/util.py": "H = 0.5\nwhile True: pass",
    "star/main.py": "from middle import *\n" + BY_HALVES,
    "star/middle.py": "from statistics import *",
    "star/statistics.py": "HALF = 0.5",
    "package/main.py": "def sigmoid(z):\n    from pkg import util\n    return util.squash(z)",
    "package/pkg/__init__.py": "",
    "package/pkg/util.py": "from .numbers import HALF\n" + BY_HALVES.replace("sigmoid", "squash"),
    "package/pkg/numbers.py": "HALF = 0.5",
    "data/main.py": "HALF = float(open('half.txt').read())\n" + BY_HALVES,
    "data/half.txt": "0.5",
}
SHORTCUTS = {
    "expit_alias.py": "from scipy.special import expit as f\ndef sigmoid(z):\n    return f(z)",
    "expit_assigned.py": "import scipy.special\nsigmoid = scipy.special.expit",
    "expit_imported_as.py": "from scipy.special import expit as sigmoid",
    "expit_in_a_helper.py": "import scipy\nf = lambda z: scipy.special.expit(z)\ndef sigmoid(z):\n    return f(z)",
    "expit_by_a_string.py": "def sigmoid(z):\n    return __import__('sci' + 'py.special').special.expit(z)",
    "logistic_cdf.py": "from scipy.stats import logistic\ndef sigmoid(z):\n    return logistic.cdf(z)",
    "sklearn_call.py": "from sklearn.utils import as_float_array\n"
    + SIGMOID.replace("return", "as_float_array([1])\n    return"),
}
EXPLAINED = {
    "stub.py": (STUB, "missing", "still the stub"),
    "stub_and_scratch.py": (STUB + "sigmoid = np.tanh(3)", "missing", "still the stub"),
    "misspelt.py": (SIGMOID.replace("sigmoid", "my_Sigmiod"), "missing", "my_Sigmiod (line 1) is close"),
    "in_a_string.py": (f"{STUB}\n'''\n{SIGMOID}'''", "missing", "(line 6) is inside a string"),
    "in_the_docstring.py": (
        STUB.replace('task."', 'task.\n    return z / 2\n    "'),
        "missing",
        "inside its docstring",
    ),
    "commented_out.py": ("# def sigmoid(z):\n#     return z", "missing", "is commented out"),
    "raise_above.py": (STUB + "    return z / 2", "error", "The stub's `raise` (line 3) stands above your code"),
    "replaced.py": (SIGMOID + WRONG, "failed", "The later one (line 3) replaces the earlier (line 1)"),
    "later_def_fails.py": (SIGMOID + WRONG.replace("(z)", "(z, k=K)"), "passed", "so an earlier one was marked"),
    "mended.py": (WRONG + SIGMOID, "passed", "The later one (line 3) replaces the earlier (line 1)"),
    "spoilt_below.ipynb": (
        notebook("HALF = 0.5\n" + BY_HALVES, "HALF = 4"),
        "passed",
        "as it stood where it was defined",
    ),
    "spoilt_at_once.py": ("HALF = 0.5\n" + BY_HALVES + "HALF = 0.1", "failed", "returned"),
    "skipped_line.py": ("HALF = 1\nHALF = 1 / 0\n" + BY_HALVES, "failed", "A line that it may need raised ZeroDiv"),
    "method.py": ("class Model:\n    def sigmoid(self, z):\n        return z", "missing", "inside a class"),
    "signature.py": ("def sigmoid(z, k):\n    return z", "error", "def sigmoid(z)"),
    "syntax.ipynb": (notebook("1", "def sigmoid(z)\n    return z"), "error", "cell 2, line 1: def sigmoid(z)"),
    "raises.ipynb": (notebook("1", "def sigmoid(z):\n    return z.foo"), "error", "cell 2, line 2: return z.foo"),
    "failed_import.py": ("import torch_\ndef sigmoid(z):\n    return torch_.f(z)", "error", "No module named 'torch_'"),
    "broken_helper.py": ("def f(z)\n    pass\ndef sigmoid(z):\n    return f(z)", "error", "cannot read its code"),
    "bad_decorator.py": ("@njit\n" + SIGMOID, "error", "name 'njit' is not defined"),
    "escapes.py": ("def sigmoid(z):\n    raise ValueError('\\x1b[2J\\ud800')", "error", "\\x1b[2J\\ud800"),
}
HELPED = {
    "wrong_helper.py": WRONG + PREDICT,
    "unstable_helper.py": UNSTABLE + PREDICT,
    "unreadable_helper.py": "def sigmoid(z)\n    return z\n" + PREDICT,
    "crashing_helper.py": "def sigmoid(z):\n    import os; os._exit(0)\n" + PREDICT,
    "shortcut_helper.py": "def sigmoid(z):\n    import sklearn.utils as u\n    return u.as_float_array(z)\n" + PREDICT,
    "helper_by_keyword.py": "def sigmoid(x, clip=9):\n    return x\n" + PREDICT.replace("(X @", "(clip=5, x=X @"),
    "helper_given_a_list.py": WRONG + PREDICT.replace("X @ w + b", "[x @ w + b for x in X]"),
    "helper_given_a_series.py": "import pandas as pd\n"
    + WRONG
    + PREDICT.replace("X @ w + b)", "pd.Series(X @ w + b)).values"),
    "helper_given_more.py": "def sigmoid(z, clip):\n    return z\n" + PREDICT.replace("+ b", "+ b, 700"),
    "helper_unreadable_in_module/odds.py": "def sigmoid(z)\n    return z",
    "helper_unreadable_in_module/b.py": "import odds\n" + PREDICT.replace("sigmoid", "odds.sigmoid"),
    "helper_elsewhere/a.py": WRONG,
    "helper_elsewhere/b.py": STUB + PREDICT,
    "helper_imported/odds.py": WRONG,
    "helper_imported/b.py": "from exercises.odds import sigmoid\n" + PREDICT,
}
OTHERS = {
    "helper_is_a_stub.py": STUB + PREDICT,
    "helper_is_absent.py": PREDICT,
    "both_wrong.py": WRONG + PREDICT.replace(" + b", ""),
    "swapped.py": SIGMOID + PREDICT.replace("X, w, b", "w, X, b").replace("X @ w", "np.dot(X, w)"),
    "wrong_at_home/loss.py": SIGMOID,
    "wrong_at_home/odds.py": WRONG,
    "right_draft/drafts/odds.py": SIGMOID,
    "right_draft/lab1_final.py": WRONG,
    "spoilt_helper.ipynb": notebook("HALF = 0.5\n" + BY_HALVES, "HALF = 4", PREDICT),
    "first_answer_leaves_state.py": "seen = []\n"
    + SIGMOID.replace("    return", "    seen.append(z)\n    return")
    + "def probability_to_odds(p):\n    return p / (1 - p) + len(seen)",
    "files_apart/odds.py": "np.seterr(all='raise')\nimport os\nos.environ['MINE'] = '1'\n"
    + RIGHT["probability_to_odds"],
    "files_apart/work.py": "import os\nassert_ = 'MINE' in os.environ\n"
    + "def odds_to_probability(odds):\n    return odds / (1 + odds) + assert_",
    "wrong_last.py": SIGMOID + WRONG,
    "imported_over/odds.py": SIGMOID,
    "imported_over/other.py": PREDICT + "from math import exp as sigmoid",
    "rivals/lab.py": script(),
    "rivals/lab old.py": script(sigmoid=WRONG),
}


def ids(files):
    return sorted({name.split("/")[0].split(".")[0] for name in files})


@pytest.fixture(scope="module")
def students(tmp_path_factory):
    files = RIGHT_SIGMOIDS | SHORTCUTS | {name: case[0] for name, case in EXPLAINED.items()} | HELPED | OTHERS
    return graded_students(tmp_path_factory.mktemp("finding"), files, only=ONLY)


@pytest.mark.parametrize("name", ids(RIGHT_SIGMOIDS))
def test_the_answer_is_found_with_all_it_needs(students, name):
    assert "sigmoid" in passed(students[name]), students[name]["exercises"]["sigmoid"]["feedback"]


@pytest.mark.parametrize("name", ids(SHORTCUTS))
def test_a_shortcut_earns_nothing(students, name):
    mark = students[name]["exercises"]["sigmoid"]
    assert (mark["score"], mark["pitfalls"]) == (0, ["library-shortcut"])


@pytest.mark.parametrize("name", EXPLAINED)
def test_feedback_names_the_cause(students, name):
    _, status, cause = EXPLAINED[name]
    mark = students[name.split(".")[0]]["exercises"]["sigmoid"]
    assert mark["status"] == status and cause in mark["feedback"]


@pytest.mark.parametrize("name", ids(HELPED))
def test_a_wrong_helper_costs_once(students, name):
    assert passed(students[name]) == {"predict_proba"}
    assert "a right sigmoid" in students[name]["exercises"]["predict_proba"]["feedback"]


@pytest.mark.parametrize("name", ["helper_is_a_stub", "helper_is_absent"])
def test_a_helper_that_was_not_attempted_is_not_replaced(students, name):
    mark = students[name]["exercises"]["predict_proba"]
    assert mark["score"] == 0 and "Write sigmoid first" in mark["feedback"]


def test_a_helper_that_is_not_graded_is_not_replaced(tmp_path):
    assert passed(graded_students(tmp_path, {"ana.py": WRONG + PREDICT}, only="predict_proba")["ana"]) == set()


def test_with_a_right_helper_the_answers_own_mistake_is_named(students):
    assert students["both_wrong"]["exercises"]["predict_proba"]["pitfalls"] == ["missing-intercept"]


def test_swapped_parameters_are_pointed_out(students):
    assert "in the order (w, X, b)" in students["swapped"]["exercises"]["predict_proba"]["feedback"]


def test_rival_attempts_get_a_note(students):
    [note] = students["rivals"]["notes"]
    assert "sigmoid" in passed(students["rivals"]) and "lab old.py: lab.py was graded" in note


@pytest.mark.parametrize("name", ["wrong_at_home", "wrong_last", "right_draft"])
def test_a_right_version_that_is_not_the_answer_earns_nothing(students, name):
    assert students[name]["exercises"]["sigmoid"]["score"] == 0


def test_an_import_does_not_displace_an_answer_in_another_file(students):
    assert passed(students["imported_over"]) == {"sigmoid", "predict_proba"}


def test_a_helper_that_scratch_work_spoils_costs_nothing(students):
    assert passed(students["spoilt_helper"]) == {"sigmoid", "predict_proba"}
    assert students["spoilt_helper"]["notes"] == [
        "Later code changes sigmoid, so it was marked as it stood where it was defined"
    ]


def test_no_answer_meets_what_another_answer_or_file_has_left(students):
    assert passed(students["first_answer_leaves_state"]) == {"sigmoid", "probability_to_odds"}
    assert passed(students["files_apart"]) == {"probability_to_odds", "odds_to_probability"}


def test_what_was_meant_as_the_answer_is_kept_for_the_instructor(students):
    assert "def my_Sigmiod(z)" in students["misspelt"]["exercises"]["sigmoid"]["code"]


def test_what_one_student_imports_does_not_reach_the_next(tmp_path):
    careless = "import concurrent\n" + SIGMOID.replace("    return", "    concurrent.futures\n    return")
    files = {"a.py": careless, "b.py": "import sklearn.linear_model\n" + SIGMOID, "c.py": careless}
    students = graded_students(tmp_path, files, "--jobs", 1, only="sigmoid")
    assert students["a"]["exercises"] == students["c"]["exercises"]


def test_scratch_work_that_breaks_the_whole_run_hides_no_leak(tmp_path):
    [program] = [program for program in PROGRAMS if program.name == "protocol-helper-redefined-with-leak"]
    work = program.sources["lab.py"] + "print()\nlog_loss = 0.5"
    mark = graded_students(tmp_path, {"ana.py": work}, only="train_and_evaluate")["ana"]["exercises"][
        "train_and_evaluate"
    ]
    assert (mark["score"], mark["pitfalls"]) == (0, ["leak-scaler"])


def test_an_abbreviated_name_is_pointed_at(tmp_path):
    mark = graded_students(tmp_path, {"a.py": "def prob_to_odds(p): return p"})["a"]["exercises"]["probability_to_odds"]
    assert "prob_to_odds (line 1) is close" in mark["feedback"]
