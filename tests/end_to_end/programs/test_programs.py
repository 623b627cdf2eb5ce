"""Python is the authority, and every way of checking agrees with it."""

import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby

import pytest

from tests.helpers import real_runs
from tests.helpers.commands import check, logitlab
from tests.helpers.courses import COURSE
from tests.helpers.files import ROOT, cell_of
from tests.helpers.handouts import compiled
from tests.helpers.nbgrader import Classroom
from tests.helpers.programs import PROGRAMS, misses
from tests.helpers.results import students_in

EXERCISES = ",".join({name: None for program in PROGRAMS for name in program.only.split(",")})
SIGMOIDS = [program for program in PROGRAMS if program.only == "sigmoid"]
REASONS = "as it stood where it was defined|the function that it last held|library-shortcut"
SAMPLE = PROGRAMS[::16]  # for the commands that start the whole kit for one submission


def by_exercises(programs):
    return {only: list(group) for only, group in groupby(sorted(programs, key=lambda p: p.only), lambda p: p.only)}


def at_once(job, programs):
    with ThreadPoolExecutor(2) as threads:
        return list(threads.map(job, programs))


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handout")
    assert logitlab("handout", folder, "--only", EXERCISES).returncode == 0
    return compiled(folder)


def set_up_cell(handout, unit):
    return cell_of(json.loads((handout / f"{unit}.ipynb").read_bytes()), "set-up")["source"]


@pytest.fixture(scope="module")
def marks(tmp_path_factory):
    """Each program's mark from `logitlab grade`, by its name."""
    folder, found = tmp_path_factory.mktemp("programs"), {}
    for only, programs in by_exercises(PROGRAMS).items():
        for program in programs:
            program.write(folder / only / program.name)
        assert logitlab("grade", folder / only, "--only", only, "--out", folder / f"{only}.out").returncode == 0
        students = students_in(folder / f"{only}.out")
        found |= {program.name: students[program.name]["exercises"][program.exercise] for program in programs}
    return found


@pytest.fixture(scope="module")
def real_verdicts(tmp_path_factory):
    """What a plain run of each program leaves, by its name."""
    folder, names = tmp_path_factory.mktemp("real"), [program.name for program in SIGMOIDS]
    verdicts = real_runs.each_alone(real_runs.run_plainly, SIGMOIDS, [folder / name for name in names])
    return dict(zip(names, verdicts, strict=True))


def test_grade(marks):
    assert misses(PROGRAMS, [marks[program.name]["status"] == "passed" for program in PROGRAMS]) == []


def test_a_mark_differs_from_a_real_run_only_where_it_says_why(marks, real_verdicts):
    ran = [(p, marks[p.name], real_verdicts[p.name]) for p in SIGMOIDS if real_verdicts[p.name] is not None]
    differing = [(p.name, mark["feedback"]) for p, mark, right in ran if right != (mark["status"] == "passed")]
    assert len(ran) > 0.8 * len(SIGMOIDS)
    assert [name for name, feedback in differing if not re.search(REASONS, feedback)] == []


def test_check_py(handout, tmp_path):
    def passes(program):
        folder = program.write(tmp_path / program.name)
        (folder / "_checks").symlink_to(handout / "_checks")
        (folder / "check.py").write_bytes((handout / "check.py").read_bytes())
        run = subprocess.run([sys.executable, "check.py", program.exercise], cwd=folder, capture_output=True, text=True)
        assert run.stdout.startswith(f"{program.exercise}: "), run.stderr
        return run.returncode == 0

    programs = [program for program in PROGRAMS if "check.py" not in program.sources]
    assert misses(programs, at_once(passes, programs)) == []


def test_a_notebooks_own_check(handout, marks, real_verdicts, tmp_path):
    """It tests what is in memory, which is all of the file unless a cell fails."""
    notebooks = [program for program in SIGMOIDS if next(iter(program.sources)) == "lab.ipynb"]
    notebooks = [program for program in notebooks if not re.search(REASONS, marks[program.name]["feedback"])]
    notebooks = [program for program in notebooks if real_verdicts[program.name] is not None]
    folders = [program.write(tmp_path / program.name) for program in notebooks]
    cells, count = [program.cells("lab.ipynb") for program in notebooks], len(notebooks)
    shown = real_runs.each_alone(
        real_runs.check_in_notebook, [set_up_cell(handout, "odds")] * count, cells, ["sigmoid"] * count, folders
    )
    assert count > 30
    assert misses(notebooks, ["sigmoid: passed" in text for text in shown]) == []


def test_a_notebook_that_borrows_the_answer(handout, tmp_path):
    """The file runs in the notebook's own process, which must not end, and keeps its own `__main__`."""
    flat = [program for program in SIGMOIDS if not any("/" in path for path in program.sources)]
    flat = [program for program in flat if not re.search(r"os\._exit|pickle\.load", "".join(program.sources.values()))]
    folders, count = [program.write(tmp_path / program.name) for program in flat], len(flat)
    cells = [["def gradient(X, y, w, b, lam): return sigmoid(w), b"]] * count  # wrong, so that its helper is looked at
    shown = real_runs.each_alone(
        real_runs.check_in_notebook, [set_up_cell(handout, "loss")] * count, cells, ["gradient"] * count, folders
    )
    assert all("gradient: not right yet" in text for text in shown)
    assert misses(flat, ["gradient calls sigmoid" not in text for text in shown]) == []


def test_nbgrader(marks, tmp_path):
    room = Classroom(tmp_path / "course")
    room.add("--only", "sigmoid")
    room.nbgrader("generate_assignment", "lab")
    for program in SIGMOIDS:
        program.write(room.root / "submitted" / program.name / "lab")
    room.nbgrader("autograde", "lab")
    assert room.scores() == {program.name: {"sigmoid": marks[program.name]["score"]} for program in SIGMOIDS}


def test_logitlab_check_and_pytest(assignment, marks, tmp_path):
    def verdicts(program):
        folder = program.write(tmp_path / program.name)
        _, student = check(folder, "--only", program.only)
        files = COURSE.grader_files(assignment.catalogue[program.exercise].unit)
        [test] = (
            f"{file}::{program.exercise}" for file in files if f"\n{program.exercise} = " in file.read_text("utf-8")
        )
        run = subprocess.run(
            [sys.executable, "-m", "pytest", test, "--submission", folder], cwd=ROOT, capture_output=True
        )
        return student["exercises"][program.exercise], run.returncode

    assert at_once(verdicts, SAMPLE) == [(marks[program.name], 1 - program.is_right) for program in SAMPLE]
