"""What `check` and `grade` give and print, and how they refuse."""

import pytest

from tests.helpers.commands import graded_students, logitlab
from tests.helpers.files import write
from tests.helpers.work import THREE, script, with_sigmoid

PARTIAL_CREDIT = {
    "unstable": ("return np.exp(z) / (1 + np.exp(z))", 1.333, ["overflow"]),
    "rounded": ("return np.round(1 / (1 + np.exp(-z)), 4)", 1.5, ["imprecise"]),
    "reshaped": ("return np.atleast_1d(1 / (1 + np.exp(-z)))", 1.5, ["wrong-shape"]),
    "in_place": ("z *= -1\nreturn 1 / (1 + np.exp(z))", 1.5, ["mutates-input"]),
    "scalar": ("import math\nreturn (1 + math.tanh(z / 2)) / 2", 0.667, ["scalar-only"]),
    "printed": ("print(1 / (1 + np.exp(-z)))", 0, ["returns-nothing"]),
    "constant": ("return 0.5 + 0 * z", 0, []),
    "step": ("return 1.0 * (z > 0)", 0, []),
}


@pytest.fixture(scope="module")
def students(tmp_path_factory):
    files = {f"{name}.py": with_sigmoid(body) for name, (body, _, _) in PARTIAL_CREDIT.items()}
    return graded_students(tmp_path_factory.mktemp("credit"), files, only="sigmoid")


@pytest.mark.parametrize("name", PARTIAL_CREDIT)
def test_partial_credit(students, name):
    assert (students[name]["score"], students[name]["exercises"]["sigmoid"]["pitfalls"]) == PARTIAL_CREDIT[name][1:]


def test_feedback_shows_the_call_the_misconception_and_the_next_step(tmp_path):
    write(tmp_path, {"a.py": "def probability_after_change(p, w, delta):\n    return p * np.exp(w * delta)"})
    run = logitlab("check", tmp_path / "a.py", "--only", "probability_after_change")
    for text in ("(p=0.6, w=0.7, delta=1.0)", "returned 1.20825", "expected 0.75128", "Try this:"):
        assert text in run.stdout
    assert "[odds-ratio-as-probability]" in run.stdout and run.returncode == 1


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("check nowhere.py", "nowhere.py"),
        ("grade nowhere --out out", "nowhere"),
        ("check class/ana.py --only sigmod", "Did you mean 'sigmoid'?"),
        ("grade class --out out --only odds,cor", "Did you mean 'core'?"),
        ("grade class --out class/ana.py/out", "inside the class"),
        ("grade class --out out --only odds --only loss", "--only once"),
        ("grade handout --out out", "logitlab check"),
        ("grade class --out file/out", "Cannot write"),
        ("grade class --out theirs", "left alone"),
        ("grade class --out out --course class", "course.toml"),
    ],
)
def test_a_wrong_call_gets_one_line(tmp_path, line, cause):
    write(tmp_path, {"class/ana.py": script(), "file": "", "handout/_checks/a.py": "", "theirs/results.json": "[1]"})
    run = logitlab(*line.split(), cwd=tmp_path)
    assert run.returncode == 2 and run.stderr.count("\n") == 1 and cause in run.stderr
    assert (tmp_path / "theirs" / "results.json").read_text() == "[1]"


def test_an_unreadable_submission_gets_its_row_and_other_files_stay(tmp_path):
    write(tmp_path, {"out/notes.txt": "mine"})
    students = graded_students(tmp_path, {"ana.py": script(), "ben.pdf": "%PDF-1.4"})
    assert students["ana"]["score"] == 4 and students["ben"]["score"] == 0
    assert "PDF" in students["ben"]["notes"][0]
    assert (tmp_path / "out" / "notes.txt").read_text() == "mine"


def test_a_students_text_is_never_markup_on_the_terminal(tmp_path):
    write(tmp_path, {"class/[bold]a\x1b[2J.py": with_sigmoid("raise ValueError('[red]\\x1b]0;x\\x07')")})
    graded = logitlab("grade", tmp_path / "class", "--out", tmp_path / "out", "--only", THREE).stdout
    checked = logitlab("check", tmp_path / "class", "--only", THREE).stdout
    assert "[bold]a" in graded and "[red]" in checked and "\x1b" not in graded + checked
