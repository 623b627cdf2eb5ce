"""`logitlab handout` and `logitlab hint`, and what `check --watch` runs again."""

import subprocess
import sys

import pytest

from logitlab.assignments import open_assignment
from logitlab.cli.progress import Progress
from logitlab.grading import OWN_WORK, Grader
from logitlab.intake import fetch, single_entry
from tests.helpers.commands import logitlab
from tests.helpers.files import write
from tests.helpers.work import MIRRORED, PREDICT, RIGHT, SIGMOID

ODDS = RIGHT["probability_to_odds"]


def test_only_changed_answers_run_again_and_the_marks_are_those_of_a_full_check(tmp_path, monkeypatch):
    work = tmp_path / "work.py"
    with Grader(open_assignment(only="sigmoid,probability_to_odds,predict_proba"), OWN_WORK) as grader:
        progress, mark, marked = Progress(grader), grader.mark, set()
        monkeypatch.setattr(grader, "mark", lambda s, tasks: marked.update(t.name for t in tasks) or mark(s, tasks))
        saves = [
            (SIGMOID + PREDICT + ODDS, {"sigmoid", "predict_proba", "probability_to_odds"}, None),
            ("# a comment\n" + SIGMOID + PREDICT + ODDS, set(), None),
            (MIRRORED + PREDICT + ODDS, {"sigmoid", "predict_proba"}, "sigmoid"),
            (MIRRORED + PREDICT.replace("+ b", "") + ODDS, {"sigmoid", "predict_proba"}, "predict_proba"),
            (SIGMOID[:-6] + "\n" + PREDICT + ODDS, {"sigmoid", "predict_proba"}, "sigmoid"),
            (PREDICT + ODDS, {"sigmoid", "predict_proba"}, "sigmoid"),
        ]
        for text, rerun, next_up in saves:
            work.write_text(text)
            marked.clear()
            upload = fetch(single_entry(work))
            list(progress.update(upload))
            assert marked == rerun
            assert (progress.next_task and progress.next_task.name) == next_up
            assert progress.marks == mark(upload, progress.tasks).marks


def test_no_line_of_feedback_ends_in_a_space(tmp_path):
    (tmp_path / "odds.py").write_text(MIRRORED)
    lines = logitlab("check", tmp_path, "--only", "sigmoid").stdout.split("\n")
    assert any(line.startswith("    [sigmoid-sign]") for line in lines)
    assert lines == [line.rstrip() for line in lines]


def test_hints_come_one_at_a_time(assignment):
    first, second, *_ = (hint[:40] for hint in assignment.bank.wording("sigmoid").hints)
    gentle, strong = logitlab("hint", "sigmoid").stdout, logitlab("hint", "sigmoid", "9").stdout
    assert first in gentle and second not in gentle and "logitlab hint sigmoid 2" in gentle
    assert first in strong and second in strong and "Still stuck" not in strong


def test_a_handout_of_a_few_exercises(tmp_path):
    assert logitlab("handout", tmp_path, "--only", "sigmoid").returncode == 0
    assert {path.name for path in tmp_path.iterdir()} == {"README.md", "_checks", "check.py", "odds.ipynb", "odds.py"}
    notebook = (tmp_path / "odds.ipynb").read_text(encoding="utf-8")
    assert "sigmoid_curve" in notebook
    assert "one_coefficient" not in notebook and "def logit" not in notebook


def test_the_handouts_own_check_names_a_mistake_and_passes_its_mending(tmp_path):
    assert logitlab("handout", tmp_path, "--only", "sigmoid").returncode == 0
    for text, expected in (MIRRORED, "[sigmoid-sign]"), (SIGMOID, "sigmoid: passed"):
        write(tmp_path / "odds.py", text)
        run = subprocess.run([sys.executable, "check.py"], cwd=tmp_path, capture_output=True, text=True)
        assert expected in run.stdout, run.stderr


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["hint", "sigmod"], "Did you mean 'sigmoid'?"),
        (["hint", "odds"], "odds is a unit"),
        (["check"], "Name the work"),
        (["check", "--watch", "--json"], "--json"),
        (["check", "--watch", "FOLDER/absent.py"], "does not exist"),
        (["handout", "FOLDER"], "not an empty folder"),
    ],
)
def test_wrong_calls(tmp_path, args, cause):
    (tmp_path / "mine.txt").write_text("kept")
    run = logitlab(*(arg.replace("FOLDER", str(tmp_path)) for arg in args))
    assert run.returncode == 2
    assert cause in run.stderr and run.stderr.count("\n") == 1
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]
