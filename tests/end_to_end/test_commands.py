"""`pytest graders`, and commands that draw a bank."""

import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

from tests.helpers.commands import check, graded_students, launch
from tests.helpers.courses import grader_file, tiny_course
from tests.helpers.files import ROOT, edit, write
from tests.helpers.results import results_in, statuses, students_in
from tests.helpers.work import THREE, UNSTABLE, script


def test_pytest_gives_the_same_verdicts_and_runs_no_conftest_of_the_students(tmp_path):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')"
    work = write(tmp_path / "work", {"a.py": script(sigmoid=UNSTABLE), "conftest.py": trap})
    report = tmp_path / "junit.xml"
    line = [
        sys.executable,
        "-m",
        "pytest",
        "graders",
        "--submission",
        work,
        "-k",
        Path(grader_file("odds")).name,
        f"--junitxml={report}",
    ]
    assert subprocess.run(line, cwd=ROOT, capture_output=True).returncode == 1
    by_pytest = {
        case.get("name"): (case.find("failure") is None, float(case.find(".//property[@name='score']").get("value")))
        for case in ElementTree.parse(report).iter("testcase")
    }
    marks = check(work, "--only", "odds")[1]["exercises"]
    assert by_pytest == {name: (mark["status"] == "passed", mark["score"]) for name, mark in marks.items()}
    assert not (tmp_path / "ran").exists()


def test_a_fault_of_the_kit_is_ungraded_and_not_a_zero(tmp_path):
    course = tiny_course(tmp_path / "course")
    edit(course / grader_file("odds"), None, "@sigmoid.probe\ndef broken(*args):\n    return 1 / 0")
    folder = write(tmp_path / "class", {"ana.py": script()})
    run = launch("grade", folder, "--out", tmp_path / "out", "--only", THREE, "--course", course)
    assert run.returncode == 3 and "UNGRADED" in run.stderr
    assert list(statuses(students_in(tmp_path / "out")["ana"]).values()) == ["ungraded", "passed", "passed"]


def test_another_seed_draws_a_bank_that_is_saved_and_used_again(tmp_path):
    default = graded_students(tmp_path, {"ana.py": script(sigmoid=UNSTABLE)})
    bank = tmp_path / "out" / "bank-7" / "odds.zip"
    seeded, written = graded_students(tmp_path, {}, "--seed", 7), bank.stat().st_mtime_ns
    assert results_in(tmp_path / "out")["seed"] == 7
    assert seeded["ana"]["score"] == default["ana"]["score"]
    assert graded_students(tmp_path, {}, "--seed", 7) == seeded and bank.stat().st_mtime_ns == written
