"""The graders that are compared. Each sets itself up untimed, and returns the step to time.

That step gives the number of exercises that each student passed. The peers get three small fixed inputs an
exercise, and use every core.
"""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import nbformat
import numpy as np
from classes import WITH_SKLEARN, Student, write_scripts

from logitlab.assignments import Assignment
from logitlab.portable.checking.show import size
from logitlab.workers import usable_cores

CORES = usable_cores()
ENVIRONMENT = os.environ | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    "PYTHONDONTWRITEBYTECODE": "",
}
Timed = Callable[[], dict[str, float]]


def run(*line: Any, cwd: Path | None = None, allowed: int = 0) -> str:
    done = subprocess.run(list(map(str, line)), cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True)
    if done.returncode > allowed:
        sys.exit(f"{' '.join(map(str, line))} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def asserts(assignment: Assignment) -> dict[str, list[str]]:
    """Write the test of a usual course for each exercise, from the first cases of our bank."""
    tests = {}
    for task in assignment.tasks:
        scheme = assignment.bank.scheme(task.name)
        lines = ["np.random.seed(0)"] if task.name in WITH_SKLEARN else []  # as we do, for sag and saga
        for case in sorted(scheme.checks[0].cases, key=lambda case: (len(case.accepted), size(case.args)))[:3]:
            expected = _common_part(case.accepted)
            lines.append(f"got = {task.name}(*{_literal(case.args)})")
            parts = dict(enumerate(expected)) if isinstance(expected, tuple) else expected
            named = {f"got[{key!r}]": parts[key] for key in parts} if isinstance(parts, dict) else {"got": parts}
            for got, value in named.items():
                lines.append(f"assert np.allclose({got}, {_literal(value)}, atol={scheme.tolerance.absolute})")
        tests[task.name] = lines
    return tests


def _common_part(accepted: list[Any]) -> Any:
    """Where the answers tie, a fixed test can only check the entries of the dict that they all share."""
    first, *others = accepted
    if not others:
        return first
    return {key: value for key, value in first.items() if all(np.array_equal(value, each[key]) for each in others)}


def _literal(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"np.array({value.tolist()})"
    if isinstance(value, (list, tuple)):
        return ("[{}]" if isinstance(value, list) else "({},)").format(", ".join(map(_literal, value)))
    return repr(value)


def logitlab(folder: Path, assignment: Assignment, students: list[Student]) -> Timed:
    write_scripts(students, folder / "class")

    def grade() -> dict[str, float]:
        only = ",".join(task.name for task in assignment.tasks)
        run("logitlab", "grade", "class", "--out", "out", "--only", only, cwd=folder)
        rows = json.loads((folder / "out" / "results.json").read_bytes())["students"]
        return {row["id"]: sum(mark["status"] == "passed" for mark in row["exercises"].values()) for row in rows}

    return grade


def pytest(folder: Path, assignment: Assignment, students: list[Student]) -> Timed:
    write_scripts(students, folder / "class")
    tests = [f"def test_{name}():\n    " + "\n    ".join(lines) for name, lines in asserts(assignment).items()]
    (folder / "test_lab.py").write_text("\n\n".join(["import os\nexec(open(os.environ['WORK']).read())", *tests]))

    def grade_one(student: Student) -> float:
        line = [sys.executable, "-m", "pytest", "-q", "--tb=no", "-p", "no:cacheprovider", "test_lab.py"]
        environment = ENVIRONMENT | {"WORK": f"class/{student.id}.py"}
        output = subprocess.run(line, cwd=folder, env=environment, capture_output=True, text=True).stdout
        return int(found[1]) if (found := re.search(r"(\d+) passed", output)) else 0

    def grade() -> dict[str, float]:
        with ThreadPoolExecutor(CORES) as threads:
            return dict(zip((student.id for student in students), threads.map(grade_one, students), strict=True))

    return grade


def nbgrader(folder: Path, assignment: Assignment, students: list[Student], copies: int = CORES) -> Timed:
    """nbgrader grades on one core, so the class is split over a copy of the course for each core."""

    def cell(source: str, name: str, **flags: Any) -> Any:
        defaults = {"schema_version": 3, "grade_id": name, "grade": False, "solution": False, "locked": False}
        return nbformat.v4.new_code_cell(source, metadata={"nbgrader": defaults | flags})

    source = nbformat.reads(Student("", {}).notebook, 4)
    imports = "import warnings\nimport numpy as np\nwarnings.simplefilter('ignore')"  # a warning would zero a cell
    source.nbformat_minor, source.cells = 5, [cell(imports, "imports", locked=True)]
    for name, lines in asserts(assignment).items():
        source.cells += [cell("pass", name, solution=True)]
        source.cells += [cell("\n".join(lines), f"test_{name}", grade=True, locked=True, points=1)]
    (first := folder / "0").joinpath("source", "lab").mkdir(parents=True)
    nbformat.write(source, first / "source" / "lab" / "lab.ipynb")
    run("nbgrader", "generate_assignment", "lab", cwd=first)
    courses = [first, *(shutil.copytree(first, folder / str(i)) for i in range(1, copies))]
    for i, course in enumerate(courses):
        submit(course, students[i::copies])

    def grade() -> dict[str, float]:
        with ThreadPoolExecutor(copies) as threads:
            return {name: score for part in threads.map(autograde, courses) for name, score in part.items()}

    return grade


def logitlab_in_nbgrader(folder: Path, assignment: Assignment, students: list[Student]) -> Timed:
    run(
        "logitlab",
        "nbgrader",
        folder,
        "--assignment",
        "lab",
        "--only",
        ",".join(task.name for task in assignment.tasks),
    )
    run("nbgrader", "generate_assignment", "lab", cwd=folder)
    submit(folder, students)
    return partial(autograde, folder)


def submit(course: Path, students: list[Student]) -> None:
    """Fill in the released notebook's answer cells."""
    [released] = (course / "release" / "lab").glob("*.ipynb")
    for student in students:
        notebook = nbformat.read(released, 4)
        blanks = [cell for cell in notebook.cells if cell.metadata.get("nbgrader", {}).get("solution")]
        for blank, answer in zip(blanks, student.answers.values(), strict=True):
            blank.source = f"{answer}\n# {student.id}"
        (destination := course / "submitted" / student.id / "lab").mkdir(parents=True)
        nbformat.write(notebook, destination / released.name)


def autograde(course: Path) -> dict[str, float]:
    run("nbgrader", "autograde", "lab", cwd=course)
    query = """
        SELECT a.student_id, SUM(g.auto_score = c.max_score) FROM grade g
        JOIN grade_cells c ON c.id = g.cell_id JOIN submitted_notebook n ON n.id = g.notebook_id
        JOIN submitted_assignment a ON a.id = n.assignment_id GROUP BY a.student_id
    """
    return dict(sqlite3.connect(course / "gradebook.db").execute(query).fetchall())


def otter(folder: Path, assignment: Assignment, students: list[Student]) -> Timed:
    """Otter's API, without the containers that `otter grade` would start."""
    folder.mkdir(parents=True)
    with zipfile.ZipFile(folder / "autograder.zip", "w") as archive:
        archive.writestr("otter_config.json", "{}")
        for name, lines in asserts(assignment).items():
            # A doctest fails on whatever the answer prints.
            quiet = ["import contextlib", *(f"with contextlib.redirect_stdout(None): {line}" for line in lines)]
            case = {"code": "\n".join(f">>> {line}" for line in quiet)}
            test = {"name": name, "points": 1, "suites": [{"cases": [case], "type": "doctest"}]}
            archive.writestr(f"tests/{name}.py", f"OK_FORMAT = True\ntest = {test!r}\n")
    for student in students:
        (folder / f"{student.id}.ipynb").write_text(student.notebook, encoding="utf-8")

    def grade() -> dict[str, float]:
        with ProcessPoolExecutor(CORES, initializer=partial(os.environ.update, ENVIRONMENT)) as processes:
            return dict(processes.map(_otter_one, [folder / f"{student.id}.ipynb" for student in students]))

    return grade


def _otter_one(path: Path) -> tuple[str, float]:
    from otter.api import grade_submission

    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # each kernel prints a warning
    return path.stem, grade_submission(str(path), str(path.with_name("autograder.zip")), quiet=True).total
