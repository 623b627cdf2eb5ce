"""`check`, `grade` and `pytest graders`, as users call them."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from kit import ROOT, THREE, grade, logitlab, odds_course, script, statuses, students_in, with_sigmoid, write

UNSTABLE = with_sigmoid("return np.exp(z) / (1 + np.exp(z))")


def check(path, *options):
    run = logitlab("check", path, "--json", *options)
    [student] = json.loads(run.stdout)["students"]
    return run.returncode, student


def test_the_solutions_earn_full_marks():
    code, student = check(ROOT / "solutions")
    assert (code, student["score"], student["notes"]) == (0, student["max_score"], [])
    assert set(statuses(student).values()) == {"passed"} and len(student["exercises"]) > 43


def test_the_stubs_are_all_missing():
    code, student = check(ROOT / "exercises")
    assert (code, student["score"], set(statuses(student).values())) == (1, 0, {"missing"})


def test_core_is_the_ten_starred_exercises():
    assert len(check(ROOT / "exercises", "--only", "CORE")[1]["exercises"]) == 10


def test_feedback_shows_the_call_the_misconception_and_the_next_step(tmp_path):
    write(tmp_path, {"a.py": "def probability_after_change(p, w, delta):\n    return p * np.exp(w * delta)"})
    run = logitlab("check", tmp_path / "a.py", "--only", "probability_after_change")
    for text in ("(p=0.6, w=0.7, delta=1.0)", "returned 1.20825", "expected 0.75128", "Try this:"):
        assert text in run.stdout
    assert "[odds-ratio-as-probability]" in run.stdout and run.returncode == 1


@pytest.mark.parametrize(
    ("body", "score", "pitfalls"),
    [
        ("return np.exp(z) / (1 + np.exp(z))", 1.333, ["overflow"]),
        ("return np.round(1 / (1 + np.exp(-z)), 4)", 1.5, ["imprecise"]),
        ("return np.atleast_1d(1 / (1 + np.exp(-z)))", 1.5, ["wrong-shape"]),
        ("z *= -1\nreturn 1 / (1 + np.exp(z))", 1.5, ["mutates-input"]),
        ("import math\nreturn (1 + math.tanh(z / 2)) / 2", 0.667, ["scalar-only"]),
        ("print(1 / (1 + np.exp(-z)))", 0, ["returns-nothing"]),
        ("return 0.5 + 0 * z", 0, []),
        ("return 1.0 * (z > 0)", 0, []),
    ],
)
def test_partial_credit(tmp_path, body, score, pitfalls):
    _, student = check(write(tmp_path, {"a.py": with_sigmoid(body)}) / "a.py", "--only", "sigmoid")
    assert (student["score"], student["exercises"]["sigmoid"]["pitfalls"]) == (score, pitfalls)


def test_pytest_gives_the_same_verdicts_and_runs_no_conftest_of_the_students(tmp_path):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')"
    work = write(tmp_path / "work", {"a.py": UNSTABLE, "conftest.py": trap})
    report = tmp_path / "junit.xml"
    line = [sys.executable, "-m", "pytest", "graders", "--submission", work, "-k", "test_odds", f"--junitxml={report}"]
    assert subprocess.run(line, cwd=ROOT, capture_output=True).returncode == 1
    by_pytest = {
        case.get("name"): (case.find("failure") is None, float(case.find(".//property[@name='score']").get("value")))
        for case in ElementTree.parse(report).iter("testcase")
    }
    marks = check(work, "--only", "odds")[1]["exercises"]
    assert by_pytest == {name: (mark["status"] == "passed", mark["score"]) for name, mark in marks.items()}
    assert not (tmp_path / "ran").exists()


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
    students = grade(tmp_path, {"ana.py": script(), "ben.pdf": "%PDF-1.4"})
    assert students["ana"]["score"] == 4 and students["ben"]["score"] == 0
    assert "PDF" in students["ben"]["notes"][0]
    assert (tmp_path / "out" / "notes.txt").read_text() == "mine"


def test_a_students_text_is_never_markup_on_the_terminal(tmp_path):
    write(tmp_path, {"class/[bold]a\x1b[2J.py": with_sigmoid("raise ValueError('[red]\\x1b]0;x\\x07')")})
    graded = logitlab("grade", tmp_path / "class", "--out", tmp_path / "out", "--only", THREE).stdout
    checked = logitlab("check", tmp_path / "class", "--only", THREE).stdout
    assert "[bold]a" in graded and "[red]" in checked and "\x1b" not in graded + checked


def test_a_fault_of_the_kit_is_ungraded_and_not_a_zero(tmp_path):
    course = odds_course(tmp_path / "course")
    with (course / "graders" / "test_odds.py").open("a") as grader:
        grader.write("\n@sigmoid.probe\ndef broken(*args):\n    return 1 / 0\n")
    folder = write(tmp_path / "class", {"ana.py": script()})
    run = logitlab("grade", folder, "--out", tmp_path / "out", "--only", THREE, "--course", course)
    assert run.returncode == 3 and "UNGRADED" in run.stderr
    assert list(statuses(students_in(tmp_path / "out")["ana"]).values()) == ["ungraded", "passed", "passed"]


def test_another_seed_draws_a_bank_that_is_saved_and_used_again(tmp_path):
    default = grade(tmp_path, {"ana.py": UNSTABLE})
    bank = tmp_path / "out" / "bank-7" / "odds.zip"
    seeded, written = grade(tmp_path, {}, "--seed", 7), bank.stat().st_mtime_ns
    assert json.loads((tmp_path / "out" / "results.json").read_bytes())["seed"] == 7
    assert seeded["ana"]["score"] == default["ana"]["score"]
    assert grade(tmp_path, {}, "--seed", 7) == seeded and bank.stat().st_mtime_ns == written
