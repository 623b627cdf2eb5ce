"""Small graded classes, and the commands that read them."""

import csv
import io
import json
import sys
import textwrap
from contextlib import redirect_stderr, redirect_stdout
from subprocess import CompletedProcess
from unittest.mock import patch

import pytest
from kit import THREE, logitlab, odds_course, script, with_sigmoid, write

from logitlab.cli import main

FULL = script()  # 4 of 4
HALF = with_sigmoid("return 1 / (1 + np.exp(z))")  # 2 of 4


def grade(folder, files, *options, only=THREE, status=0):
    """Grade `folder/class` into `folder/out`, after adding these files."""
    chosen = ["--course", odds_course(folder / "course"), *(["--only", only] if only else [])]
    run = logitlab("grade", write(folder / "class", files), "--out", folder / "out", *chosen, "--jobs", 1, *options)
    assert run.returncode == status, run.stderr
    return run


def run(*args):
    """Run a command that starts no sandbox, in this process."""
    out, err = io.StringIO(), io.StringIO()
    argv = ["logitlab", *map(str, args)]
    with patch.object(sys, "argv", argv), redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as end:
        main()
    return CompletedProcess(argv, end.value.code, out.getvalue(), err.getvalue())


def save(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(textwrap.dedent(text).lstrip("\n").encode(encoding))
    return path


def decide(out, text):
    save(out / "decisions.yaml", text)
    return run("report", out)


def grades(out):
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def column(out, name):
    return {student: row[name] for student, row in grades(out).items()}


def refusal(result):
    """Return the one line with which a command refused."""
    assert result.returncode == 2, result.stdout + result.stderr
    assert result.stderr.count("\n") == 1
    return result.stderr


def leave_ungraded(out, student_id, exercise):
    """Record what a fault of the kit leaves behind."""
    results = json.loads((out / "results.json").read_bytes())
    student = next(student for student in results["students"] if student["id"] == student_id)
    student["score"] -= student["exercises"][exercise]["score"]
    student["exercises"][exercise] |= {"status": "ungraded", "score": 0.0}
    (out / "results.json").write_text(json.dumps(results))
