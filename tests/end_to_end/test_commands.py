"""Grading that needs more than the stored bank."""

from tests.helpers.commands import graded_students, launch
from tests.helpers.courses import grader_file, tiny_course
from tests.helpers.files import edit, write
from tests.helpers.results import results_in, statuses, students_in
from tests.helpers.work import THREE, UNSTABLE, script


def test_a_fault_of_a_probe_is_ungraded_and_not_a_zero(tmp_path):
    course = tiny_course(tmp_path / "course")
    edit(course / grader_file("odds"), None, "@sigmoid.probe\ndef broken(*args):\n    return 1 / 0")
    folder = write(tmp_path / "class", {"ana.py": script()})
    run = launch("grade", folder, "--out", tmp_path / "out", "--only", THREE, "--course", course)
    assert run.returncode == 3 and "UNGRADED" in run.stderr
    assert list(statuses(students_in(tmp_path / "out")["ana"]).values()) == ["ungraded", "passed", "passed"]
    told = students_in(tmp_path / "out")["ana"]["exercises"]["sigmoid"]["feedback"]
    assert f"failed: {grader_file('odds')}, line 15: ZeroDivisionError" in told and "\n" not in told
    assert "kit" not in told + run.stderr


def test_another_seed_draws_a_bank_that_is_saved_and_used_again(tmp_path):
    default = graded_students(tmp_path, {"ana.py": script(sigmoid=UNSTABLE)})
    bank = tmp_path / "out" / "bank-7" / "odds.zip"
    seeded, written = graded_students(tmp_path, {}, "--seed", 7), bank.stat().st_mtime_ns
    assert results_in(tmp_path / "out")["seed"] == 7
    assert seeded["ana"]["score"] == default["ana"]["score"]
    assert graded_students(tmp_path, {}, "--seed", 7) == seeded and bank.stat().st_mtime_ns == written
