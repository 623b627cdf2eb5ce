"""What the tests share: the real command, and a few right answers to vary."""

import json
import subprocess
import sys
import sysconfig
import textwrap
import venv
from contextlib import suppress
from pathlib import Path

import pytest

from logitlab.course import Course

ROOT = Path(__file__).resolve().parents[1]

RIGHT = {
    "sigmoid": "def sigmoid(z):\n    return (1 + np.tanh(z / 2)) / 2\n",
    "probability_to_odds": "def probability_to_odds(p):\n    return p / (1 - p)\n",
    "odds_to_probability": "def odds_to_probability(odds):\n    return odds / (1 + odds)\n",
}
THREE = ",".join(RIGHT)
SIGMOID_BODY = "return (1 + np.tanh(z / 2)) / 2"


def command(*args):
    return [sys.executable, "-m", "logitlab", *map(str, args)]


def logitlab(*args, **options):
    return subprocess.run(command(*args), capture_output=True, text=True, stdin=subprocess.DEVNULL, **options)


def script(**replaced):
    return "\n\n".join(["import numpy as np\n", *(RIGHT | replaced).values()])


def with_sigmoid(body):
    return script(sigmoid=f"def sigmoid(z):\n{textwrap.indent(body, '    ')}\n")


def notebook(*sources):
    cells = [{"cell_type": "code", "metadata": {}, "source": source, "outputs": []} for source in sources]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(content), encoding="utf-8")
    return folder


def students_in(out):
    return {student["id"]: student for student in json.loads((out / "results.json").read_bytes())["students"]}


def grade(folder, files, *options, only=THREE, **run_options):
    """Write a class, grade it, and return its students by id."""
    out = folder / "out"
    run = logitlab("grade", write(folder / "class", files), "--out", out, "--only", only, *options, **run_options)
    assert run.returncode == 0, run.stderr
    return students_in(out)


def statuses(student):
    return {name: mark["status"] for name, mark in student["exercises"].items()}


def passed(student):
    return {name for name, status in statuses(student).items() if status == "passed"}


OLD_LIBRARIES = """
[environment]
packages = ["numpy==1.26.4", "scikit-learn==1.4.2", "scipy==1.11.4", "pandas==2.2.3", "matplotlib==3.9.4", "tqdm"]
"""
DATED_SIGMOID = """
from tqdm import tqdm
def sigmoid(z):
    for _ in tqdm(range(1)):
        half = float(np.array([[np.trapz([0, 1])]]))
    return half * (1 + np.tanh(np.asarray(z, np.float_) / 2))
"""


def odds_course(folder, settings=""):
    """Copy the first unit as a course of its own, with other settings."""
    for name in [*Course.open().sources("odds"), "exercises/odds.py", "graders/bank/odds.zip"]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes((ROOT / name).read_bytes())
    (folder / "course.toml").write_text(settings)
    return folder


def twin_environment(root, without=()):
    """Make an environment with links to this one's packages, and return its Python."""
    venv.create(root, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(root)}))
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if not any(name in entry.name for name in without):
            (packages / entry.name).symlink_to(entry)
    return root / "bin" / "python"


def public_python():
    """Return an interpreter, with its environment, on which the user `nobody` can run the kit."""
    environment = {"PYTHONPATH": f"{ROOT / 'src'}:{sysconfig.get_path('purelib')}", "PATH": "/usr/bin:/bin:/sbin"}
    for python in (sys.executable, f"/usr/bin/python{sysconfig.get_python_version()}"):
        with suppress(OSError, subprocess.CalledProcessError):
            probe = [python, "-c", "import logitlab.sandbox.guest"]
            subprocess.run(probe, env=environment, user="nobody", cwd="/", check=True, capture_output=True)
            return python, environment
    pytest.skip("the interpreter or the checkout is closed to other users")


WITHOUT_LANDLOCK = """
import errno, os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
for call in (444, *os.environ.get("REFUSED_CALLS", "").split()):
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), call)
rules.load()
os.execv(sys.argv[1], sys.argv[1:])
"""


def without_landlock(*line):
    """Return a command line that runs `line` as on a kernel that lacks Landlock."""
    return [sys.executable, "-c", WITHOUT_LANDLOCK, *map(str, line)]
