"""Students have other libraries than the grader, and that is never their zero."""

import os
import subprocess
import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

import pytest
from uv import find_uv_bin

from logitlab.portable import versions
from logitlab.sandbox.environment import Environment, interpreter_for
from tests.helpers.commands import decide, graded_students, launch, logitlab, refusal
from tests.helpers.courses import odds_course
from tests.helpers.files import ROOT, notebook, write
from tests.helpers.machines import OLD_LIBRARIES, twin_environment
from tests.helpers.nbgrader import Classroom
from tests.helpers.results import column, passed, results_in, students_in
from tests.helpers.work import DATED_SIGMOID, SIGMOID_BODY, with_sigmoid

NESTED_QUOTES = with_sigmoid('print(f"{dict(a=1)["a"]}")\n' + SIGMOID_BODY)
NEWER = "python>=3.12"


def recording(python, text):
    return notebook(text, metadata={"language_info": {"version": python}})


def sigmoid_after(line):
    return with_sigmoid(f"{line}\n{SIGMOID_BODY}")


LACKING = {
    "imported_within.py": (sigmoid_after("import numba"), ["numba"]),
    "imported_above.py": ("from numba import prange\n" + sigmoid_after("prange(2)"), ["numba"]),
    "decorated.py": ("from numba import njit\n@njit\n" + with_sigmoid(SIGMOID_BODY).split("\n\n\n")[1], ["numba"]),
    "star.py": ("from sympy import *\n" + sigmoid_after("Rational(1, 2)"), ["sympy"]),
    "in_a_module/main.py": ("from util import half\n" + sigmoid_after("half()"), ["jax"]),
    "dropped_with_a_star.py": ("from numpy import *\n" + sigmoid_after("asfarray(z)"), ["numpy<2"]),
    "installs_it.py": (
        sigmoid_after("import subprocess\ntry:\n    import numba\nexcept ImportError:\n    subprocess.run(['true'])"),
        ["numba"],
    ),
    "dropped_name.py": (sigmoid_after("np.Inf"), ["numpy<2"]),
    "constant.py": (
        "HALF = 1\nHALF = np.product([0.5])\n" + with_sigmoid("return HALF * (1 + np.tanh(z / 2))"),
        ["numpy<2"],
    ),
    "two_lacks.py": (sigmoid_after("import torch\nnp.product([1])"), ["numpy<2", "torch"]),
}
if subprocess.run([sys.executable, "-c", "import numpy; float(numpy.ones(1))"], capture_output=True).returncode:
    LACKING |= {
        "one_element.py": (sigmoid_after("float(np.ones((1, 2)) @ np.ones((2, 1)))"), ["numpy<2.4"]),
        "one_element_stored.py": (sigmoid_after("row = np.ones(2)\nrow[0] = np.ones(1)"), ["numpy<2.4"]),
        "one_element_printed.py": (sigmoid_after("print('%d: %f' % (1, np.ones(1)))"), ["numpy<2.4"]),
    }
if not version("pandas").startswith("2."):
    FRAME = "import pandas as pd\ndf = pd.DataFrame({'h': [0.0]})\n"
    LACKING |= {
        "chained.py": (with_sigmoid(f"{FRAME}df['h'][0] = 0.5\nreturn df.h[0] * (1 + np.tanh(z / 2))"), ["pandas<3"]),
        "into_values.py": (sigmoid_after(f"{FRAME}df.values[0] = 1"), ["pandas<3"]),
    }
if sys.version_info < (3, 12):
    LACKING |= {
        "newer_notebook.ipynb": (recording("3.12.4", NESTED_QUOTES), [NEWER]),
        "newer_script.py": (NESTED_QUOTES, [NEWER]),
        "newer_helper.py": ("def same[T](x: T):\n    return x\n" + sigmoid_after("same(z)"), [NEWER]),
    }
OWN_FAULT = {
    "made_up_name.py": sigmoid_after("np.exponent"),
    "made_up_package.py": sigmoid_after("import numba_plus"),
    "square_brackets.py": "def sigmoid[z]:\n    return z",
    "forgot_math.py": sigmoid_after("math.e"),
    "wrong_above_a_progress_bar.py": with_sigmoid("return z") + "from numba import prange\nfor sigmoid in prange(2): 0",
    "long_gone.py": sigmoid_after("np.float"),
    "long_array.py": "import math\n" + with_sigmoid("return 1 / (1 + math.exp(-z))"),
    "wrong_with_an_idle_import.py": "import numba\nfor i in numba.prange(2): print(i)\n" + with_sigmoid("return z"),
    "wrong_elsewhere_too.py": with_sigmoid("return z if np.ndim(z) else np.Inf"),
    "typo.ipynb": recording("3.13.1", sigmoid_after('print(f"{z")')),
    "typo_beside_a_string.ipynb": recording("3.13.1", sigmoid_after('print(f"{z}", "a}"')),
} | ({"older_notebook.ipynb": recording("3.11.2", NESTED_QUOTES)} if sys.version_info < (3, 12) else {})


def id_of(path):
    return path.split("/")[0].split(".")[0]


@pytest.fixture(scope="module")
def undeclared(tmp_path_factory):
    files = {path: text for path, (text, _) in LACKING.items()} | OWN_FAULT
    files |= {"in_a_module/util.py": "import jax\ndef half(): return jax.numpy.ones(1)"}
    files |= {"idle_import.py": "import numba\n" + with_sigmoid(SIGMOID_BODY)}
    folder = tmp_path_factory.mktemp("undeclared")
    run = logitlab("grade", write(folder / "class", files), "--out", folder / "out", "--only", "sigmoid")
    return run, folder / "out", {id: each["exercises"]["sigmoid"] for id, each in students_in(folder / "out").items()}


@pytest.mark.parametrize("path", LACKING)
def test_what_the_machine_lacks_is_ungraded(undeclared, path):
    mark = undeclared[2][id_of(path)]
    assert (mark["status"], mark["needs"]) == ("ungraded", LACKING[path][1]), mark["feedback"]


@pytest.mark.parametrize("path", OWN_FAULT)
def test_anything_else_is_the_students_error(undeclared, path):
    assert undeclared[2][id_of(path)]["status"] in ("failed", "error")


def test_grade_prints_the_environment_that_would_run_them(undeclared):
    run, _, marks = undeclared
    declared = tomllib.loads(run.stdout[run.stdout.rindex("[environment]") :])["environment"]
    assert run.returncode == 3 and marks["idle_import"]["status"] == "passed"
    assert [each for each in declared["packages"] if each != "pandas<3"] == [
        "jax",
        "numba",
        "numpy<2",
        "sympy",
        "torch",
    ]
    assert declared["python"] == "3.12"


def test_one_decision_lets_the_failures_count(undeclared):
    _, out, _ = undeclared
    assert column(out, "final")["star"] == "ungraded"
    assert decide(out, "missing libraries: count").returncode == 0
    assert {column(out, "final")[id_of(path)] for path in LACKING} == {"0"}
    assert column(out, "adjustments")["star"] == "sigmoid was marked without sympy, which it needs"
    assert "no mark yet" not in (out / "feedback" / "star.html").read_text()


def test_a_new_package_ends_the_reuse_of_a_mark(tmp_path):
    python = twin_environment(tmp_path / "environment", without=["humanize"])
    line = [python, "-m", "logitlab", "grade", "class", "--out", "out", "--only", "sigmoid"]
    write(tmp_path / "class", {"ana.py": sigmoid_after("import humanize")})
    subprocess.run(line, cwd=tmp_path, check=True, capture_output=True)
    assert passed(students_in(tmp_path / "out")["ana"]) == set()
    subprocess.run([find_uv_bin(), "pip", "install", "--quiet", "--python", python, "humanize"], check=True)
    assert "Changed: the libraries." in subprocess.run(line, cwd=tmp_path, capture_output=True, text=True).stdout
    assert passed(students_in(tmp_path / "out")["ana"]) == {"sigmoid"}


@pytest.fixture(scope="module")
def old_course(tmp_path_factory):
    """The whole course, on older libraries."""
    folder = tmp_path_factory.mktemp("course")
    for name in ("solutions", "graders", "exercises"):
        (folder / name).symlink_to(ROOT / name)
    (folder / "course.toml").write_text((ROOT / "course.toml").read_text() + OLD_LIBRARIES)
    return folder


def test_a_class_is_graded_in_a_declared_environment(old_course, tmp_path):
    files = {f"right/{path.name}": path.read_text(encoding="utf-8") for path in ROOT.glob("solutions/*.py")}
    files |= {
        "dated.py": DATED_SIGMOID,
        "undeclared.py": sigmoid_after("import numba"),
        "new.py": sigmoid_after("np.vecdot"),
    }
    files |= {"helped.py": with_sigmoid("return z") + "def predict_proba(X, w, b): return sigmoid(X @ w + b)"}
    files |= {"leaks.py": (ROOT / "examples/class/03-leaks.py").read_text(encoding="utf-8")}
    students = graded_students(tmp_path, files, "--course", old_course, only="core,predict_proba")
    libraries = results_in(tmp_path / "out")["provenance"]["libraries"]
    assert (libraries["numpy"], libraries["scikit-learn"]) == ("1.26.4", "1.4.2")
    assert students["right"]["score"] == students["right"]["max_score"]
    assert "sigmoid" in passed(students["dated"]) and "predict_proba" in passed(students["helped"])
    assert [students[id]["exercises"]["sigmoid"]["status"] for id in ("undeclared", "new")] == ["error", "error"]
    assert students["leaks"]["exercises"]["train_and_evaluate"]["pitfalls"] == ["leak-threshold"]


def test_nbgrader_grades_in_it_or_says_what_is_lacking(tmp_path):
    room = Classroom(tmp_path / "course")
    room.add("--only", "sigmoid")
    room.nbgrader("generate_assignment", "lab")
    room.hand_in("ana", {"lab.py": DATED_SIGMOID})
    assert 'packages = ["numpy<2", "tqdm"]' in room.nbgrader("autograde", "lab", code=1)
    assert room.scores() == {"ana": {"sigmoid": None}}
    assert logitlab("init", course := room.root / "kit", "--seed", 0).returncode == 0
    with (course / "course.toml").open("a") as settings:
        settings.write(OLD_LIBRARIES)
    assert "Kept" in room.add("--course", course)
    room.nbgrader("autograde", "lab")
    assert room.scores() == {"ana": {"sigmoid": 2}}


def test_code_is_parsed_by_the_declared_python(tmp_path):
    pyenv = [str(folder) for folder in Path.home().glob(".pyenv/versions/*/bin")]
    environment = os.environ | {"PATH": os.pathsep.join([os.environ["PATH"], *pyenv])}
    course = odds_course(tmp_path / "course", '[environment]\npython = "3.12"')
    run = launch(
        "check",
        write(tmp_path, {"a.py": NESTED_QUOTES}) / "a.py",
        "--only",
        "sigmoid",
        "--course",
        course,
        env=environment,
    )
    if "cannot be built" in run.stderr:
        pytest.skip("there is no Python 3.12 to be had")
    assert run.returncode == 0, run.stdout + run.stderr


def old_python():
    packages = tomllib.loads(OLD_LIBRARIES)["environment"]["packages"]
    return interpreter_for(Environment(None, tuple(packages))).executable


def test_the_handout_carries_the_list_and_warns(old_course, tmp_path):
    def check(folder, python):
        (folder / "odds.py").write_text(DATED_SIGMOID)
        return subprocess.run([python, "check.py"], cwd=folder, capture_output=True, text=True).stdout

    logitlab("handout", tmp_path / "declared", "--only", "sigmoid", "--course", old_course)
    logitlab("handout", tmp_path / "plain", "--only", "sigmoid")
    assert "scikit-learn==1.4.2\n" in (tmp_path / "declared/requirements.txt").read_text()
    assert "`numpy==1.26.4`" in (tmp_path / "declared/odds.ipynb").read_text(encoding="utf-8")
    python = old_python()
    assert "Warning" not in check(tmp_path / "declared", python)
    warned = check(tmp_path / "plain", python)
    assert warned.startswith("sigmoid: passed")
    assert all(f"which needs {need}." in warned for need in ("tqdm", "numpy<2", "numpy<2.4"))
    (tmp_path / "plain/odds.py").write_text(sigmoid_after("float(np.ones(1))"))
    run = subprocess.run([python, "check.py"], cwd=tmp_path / "plain", capture_output=True, text=True)
    assert "an array of one element as a number" in run.stdout


USES = """
np.Inf
np.ones(2).ptp()
np.array([1], copy=False)
np.trapz([1, 2])
np.reshape(y, newshape=-1)
np.percentile(y, 5, interpolation="linear")
np.sum(i for i in y)
np.row_stack([y])
integrate.simps([1, 2, 3])
misc.derivative(abs, 1.0)
metrics.log_loss(y, p, eps=1e-9)
cross_val_score(LogisticRegression(), X, y, cv=2, fit_params={})
metrics.make_scorer(metrics.log_loss, needs_proba=True)(LogisticRegression().fit(X, y), X, y)
metrics.mean_squared_error(y, p, squared=True)
metrics.brier_score_loss(y, y_prob=p)
metrics.precision_recall_curve(y, probas_pred=p)
LogisticRegression(multi_class="auto")
exec("from sklearn.model_selection import *")
LogisticRegression(C=max(1, 2), penalty="l2")
metrics.log_loss(y, y_pred=p)
LogisticRegression().set_params(**{"penalty": "l2"})
pd.DataFrame(X).applymap(abs)
pd.DataFrame(X).fillna(method="ffill")
cm.get_cmap("viridis")
""".strip().split("\n")
SETTING = """
import numpy as np
import pandas as pd
from matplotlib import cm
from scipy import integrate, misc
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
X, y, p = np.arange(16.0).reshape(8, 2), np.arange(8) % 2, np.linspace(0.1, 0.9, 8)
"""


@pytest.mark.filterwarnings("ignore")
def test_each_listed_feature_worked_once_and_is_recognised_where_it_fails():
    python = old_python()
    subprocess.run([python, "-c", "\n".join([SETTING, *USES])], check=True, capture_output=True)
    exec(SETTING, names := {})
    for feature, use in zip(versions.FEATURES, USES, strict=True):
        assert list(versions.used_by(use, ["sklearn.model_selection.*"] * ("import *" in use))) == [feature.requirement]
        try:
            exec(use, names)
        except Exception as error:
            assert versions.raised_for(error) == feature.requirement, use


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("python = 3.10", "in quotes"),
        ('python = "3.9"', "or later"),
        ('packages = "tqdm"', "packages = ["),
        ('packages = ["--index-url=x"]', "packages = ["),
        ('packages = ["numpy<1.20", "numpy>2"]', "cannot be built"),
    ],
)
def test_a_faulty_declaration_stops_the_run_in_one_line(tmp_path, settings, cause):
    course = odds_course(tmp_path / "course", f"[environment]\n{settings}")
    run = logitlab("grade", write(tmp_path / "class", {"a.py": ""}), "--out", tmp_path / "out", "--course", course)
    run.stderr = run.stderr.splitlines(keepends=True)[-1]
    assert cause in refusal(run) and not (tmp_path / "out/results.json").exists()
