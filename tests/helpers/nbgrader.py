"""An instructor's terminal: the real commands, each in a fork of a process that has already imported nbgrader."""

import copy
import csv
import json
import multiprocessing
import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from nbgrader.api import Gradebook

from tests.kit import RIGHT, write

MAINS = {"nbgrader": "nbgrader.apps.nbgraderapp", "logitlab": "logitlab.cli"}
ON_TIME = "2030-01-01 10:00:00.000000 UTC"
UNSTABLE = "def sigmoid(z):\n    return np.exp(z) / (1 + np.exp(z))"
INVERTED = "def probability_to_odds(p):\n    return (1 - p) / p"

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload([*MAINS.values(), "logitlab.integrations.nbgrader.source", "pytest"])


def _main(line, folder, environment, log):
    os.chdir(folder)
    os.environ.update(environment)
    with Path(log).open("w") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    sys.argv = line
    import_module(MAINS[line[0]]).main()


class Classroom:
    def __init__(self, root):
        self.root, home = root, root.parent / "home"
        home.mkdir(parents=True, exist_ok=True)  # or IPython makes a temporary folder, and leaves it
        self.environment = {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            **{name: str(home / name) for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")},
        }

    def run(self, *line, code=0, folder=None):
        with tempfile.NamedTemporaryFile("r") as log:
            args = list(map(str, line)), folder or self.root, self.environment, log.name
            process = _forks.Process(target=_main, args=args)
            process.start()
            process.join()
            output = log.read()
        assert process.exitcode == code, output
        return output

    def add(self, *options, name="lab", code=0):
        return self.run("logitlab", "nbgrader", self.root, "--assignment", name, *options, code=code, folder="/")

    def nbgrader(self, *args, **options):
        return self.run("nbgrader", *args, **options)

    def configure(self, text):
        with (self.root / "nbgrader_config.py").open("a") as file:
            file.write(f"\n{text}\n")

    def gradebook(self, file="gradebook.db"):
        return Gradebook(f"sqlite:///{self.root / file}")

    def scores(self, file="gradebook.db"):
        """Return the automatic scores, by student and exercise."""
        with self.gradebook(file) as gradebook:
            return {
                each.student_id: {
                    grade.name.removesuffix("-check"): grade.auto_score for grade in each.notebooks[0].grades
                }
                for each in gradebook.assignment_submissions("lab")
            }

    def exported(self, *options):
        self.nbgrader("export", *options)
        with (self.root / "grades.csv").open() as file:
            return {(row["assignment"], row["student_id"]): float(row["score"]) for row in csv.DictReader(file)}

    def answered(self, release="release", **answers):
        """Return the released notebook, with right answers but for those given."""
        notebook = json.loads((self.root / release / "lab" / "lab.ipynb").read_bytes())
        for name, source in (RIGHT | answers).items():
            cell(notebook, f"{name}-answer")["source"] = source
        return notebook

    def hand_in(self, student, work, folder="submitted/{}/lab"):
        """`work` is a notebook, or files by name."""
        files = {"lab.ipynb": work} if "cells" in work else work
        texts = {name: text if isinstance(text, str) else json.dumps(text) for name, text in files.items()}
        return write(self.root / folder.format(student), {"timestamp.txt": ON_TIME} | texts)


def cell(notebook, id):
    return next(each for each in notebook["cells"] if each.get("id") == id)


def changed(notebook, change):
    notebook = copy.deepcopy(notebook)
    change(notebook)
    return notebook


def code_cell(source, **nbgrader):
    flags = {"schema_version": 3, "grade": False, "solution": False, "locked": False} | nbgrader
    metadata = {"nbgrader": flags} if nbgrader else {}
    return {"cell_type": "code", "metadata": metadata, "source": source, "outputs": [], "execution_count": None}
