"""The pytest plugin, and as much of Gradescope and nbgrader as needs neither an image nor a course."""

import subprocess
import sys
import zipfile

from tests.helpers.commands import logitlab, refusal
from tests.helpers.courses import bank_file
from tests.helpers.files import ROOT, write
from tests.helpers.work import HALF


def test_pytest_fails_just_the_wrong_answer_and_starts_no_worker(tmp_path):
    line = [sys.executable, "-m", "pytest", "graders", "--submission", write(tmp_path / "a.py", HALF)]
    run = subprocess.run([*line, "-k", "sigmoid or probability_to_odds"], cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 1 and "[sigmoid-sign]" in run.stdout and " 1 passed" in run.stdout
    assert "workers" not in run.stdout


def test_an_autograder_carries_the_kit_and_the_bank(tmp_path):
    assert logitlab("gradescope", tmp_path / "a.zip", "--only", "sigmoid").returncode == 0
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert {"setup.sh", "run_autograder", "kit/logitlab/__main__.py"} <= set(archive.namelist())
        assert archive.read(f"course/{bank_file('odds')}") == (ROOT / bank_file("odds")).read_bytes()


def test_another_file_is_not_overwritten(tmp_path):
    write(tmp_path, {"a.zip": "mine"})
    assert logitlab("gradescope", tmp_path / "a.zip").returncode == 2 and (tmp_path / "a.zip").read_text() == "mine"


def test_an_assignments_name_is_checked_before_an_nbgrader_course_is_made(tmp_path):
    assert "a/b" in refusal(logitlab("nbgrader", tmp_path / "course", "--assignment", "a/b"))
    assert not (tmp_path / "course").exists()
