"""An instructor's terminal, in an nbgrader course."""

import copy
import csv
import json
import os
import sys
from pathlib import Path

from nbgrader.api import Gradebook

from tests.helpers.commands import MAINS, forked, preload
from tests.helpers.files import cell, cell_of, write
from tests.helpers.work import RIGHT

ON_TIME = "2030-01-01 10:00:00.000000 UTC"

preload(MAINS["nbgrader"], "logitlab.integrations.nbgrader.source")


class Classroom:
    def __init__(self, root):
        self.root, home = root, root.parent / "home"
        home.mkdir(parents=True, exist_ok=True)  # or IPython makes a temporary folder, and leaves it
        self.environment = {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            **{name: str(home / name) for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")},
        }

    def run(self, *line, code=0, folder=None):
        run = forked(*line, cwd=folder or self.root, env=os.environ | self.environment)
        output = run.stdout + run.stderr
        assert run.returncode == code, output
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
            cell_of(notebook, f"{name}-answer")["source"] = source
        return notebook

    def hand_in(self, student, work, folder="submitted/{}/lab"):
        """`work` is a notebook, or files by name."""
        files = {"lab.ipynb": work} if "cells" in work else work
        texts = {name: text if isinstance(text, str) else json.dumps(text) for name, text in files.items()}
        return write(self.root / folder.format(student), {"timestamp.txt": ON_TIME} | texts)


def changed(notebook, change):
    notebook = copy.deepcopy(notebook)
    change(notebook)
    return notebook


def nbgrader_cell(source, kind="code", **fields):
    flags = {"schema_version": 3, "grade": False, "solution": False, "locked": False} | fields
    return cell(source, kind, metadata={"nbgrader": flags})
