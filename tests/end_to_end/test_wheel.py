"""The built wheel, installed outside the checkout, works as the checkout does."""

import json
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from uv import find_uv_bin

from tests.helpers.courses import bank_file
from tests.helpers.files import ROOT, write
from tests.helpers.results import students_in
from tests.helpers.work import SIGMOID_BODY, with_sigmoid


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A new environment that has the wheel, and borrows only the libraries of this one."""
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    venv.create(folder / "venv", symlinks=sys.platform != "win32")
    paths = sysconfig.get_paths("venv", {"base": folder / "venv", "platbase": folder / "venv"})
    scripts, packages = Path(paths["scripts"]), Path(paths["purelib"])
    pip = [
        find_uv_bin(),
        "pip",
        "install",
        "-q",
        "--python",
        scripts / "python",
        "--no-deps",
        "--no-index",
        "--no-cache",
    ]
    subprocess.run([*pip, *folder.glob("*.whl")], check=True)
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))

    def logitlab(*args):
        run = subprocess.run([scripts / "logitlab", *map(str, args)], cwd=folder, capture_output=True, text=True)
        assert run.returncode == 0, run.stderr
        return run.stdout

    return folder, packages / "logitlab" / "bundled", logitlab


def test_it_grades_with_its_own_course_which_students_cannot_read(installed):
    folder, bundled, logitlab = installed
    banks = {path: path.stat().st_mtime_ns for path in bundled.glob(bank_file("*"))}
    files = {
        "honest.py": (ROOT / "examples" / "class" / "01-strong.py").read_text(),
        "reads.py": with_sigmoid(f"open({str(bundled / 'solutions' / 'odds.py')!r})\n{SIGMOID_BODY}"),
        "imports.py": with_sigmoid("from logitlab.bundled.solutions import odds\nreturn odds.sigmoid(z)"),
    }
    logitlab("grade", write(folder / "class", files), "--out", "out", "--only", "core")
    students = students_in(folder / "out")
    assert students["honest"]["score"] == students["honest"]["max_score"]
    for name in ("reads", "imports"):
        assert "PermissionError" in students[name]["exercises"]["sigmoid"]["feedback"]
    assert (folder / "out" / "report.html").stat().st_size > 10_000
    assert len(banks) == 9 and banks == {path: path.stat().st_mtime_ns for path in banks}


def test_it_writes_a_handout_and_sets_up_nbgrader_and_gradescope(installed):
    folder, _, logitlab = installed
    logitlab("handout", "handout", "--only", "sigmoid")
    logitlab("nbgrader", "course", "--assignment", "lab", "--only", "sigmoid")
    logitlab("gradescope", "autograder.zip", "--only", "sigmoid")
    for pattern in ("handout/**/*.ipynb", "course/source/lab/*.ipynb"):
        [notebook] = folder.glob(pattern)
        assert any("def sigmoid(" in "".join(cell["source"]) for cell in json.loads(notebook.read_bytes())["cells"])
    assert (folder / "autograder.zip").is_file()


def test_init_copies_the_whole_course_with_private_cases(installed):
    folder, bundled, logitlab = installed
    logitlab("init", "mine")
    results = json.loads(logitlab("check", bundled / "solutions", "--course", "mine", "--json"))
    assert results["seed"] != 0 and len(results["exercises"]) == 55
    assert (folder / "mine" / bank_file("odds")).read_bytes() != (bundled / bank_file("odds")).read_bytes()
