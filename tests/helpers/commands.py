"""The real commands: in a fork of a warm process, which is quick, or in a new process."""

import json
import multiprocessing
import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from tempfile import NamedTemporaryFile

from tests.helpers.files import write
from tests.helpers.results import students_in
from tests.helpers.work import THREE

MAINS = {"logitlab": "logitlab.cli", "nbgrader": "nbgrader.apps.nbgraderapp"}

_forks, _preloaded = multiprocessing.get_context("forkserver"), []


def preload(*modules):
    """Import these before forking. It has an effect until the first command runs."""
    _preloaded.extend(modules)
    _forks.set_forkserver_preload(_preloaded)


preload("tests.helpers.warm")


def _main(line, cwd, env, outputs):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    for descriptor, path in enumerate(outputs, 1):
        with Path(path).open("a") as file:
            os.dup2(file.fileno(), descriptor)
    sys.argv = line
    import_module(MAINS[line[0]]).main()


def forked(*line, cwd=None, env=None):
    line = list(map(str, line))
    with NamedTemporaryFile("r") as out, NamedTemporaryFile("r") as err:
        args = line, cwd or Path.cwd(), dict(env or os.environ), [out.name, err.name]
        process = _forks.Process(target=_main, args=args)
        process.start()
        process.join()
        return subprocess.CompletedProcess(line, process.exitcode, out.read(), err.read())


def logitlab(*args, cwd=None):
    return forked("logitlab", *args, cwd=cwd)


def command(*args):
    return [sys.executable, "-m", "logitlab", *map(str, args)]


def launch(*args, **options):
    """Run `logitlab` in a new process, where its start, its end or its surroundings matter."""
    return subprocess.run(command(*args), capture_output=True, text=True, stdin=subprocess.DEVNULL, **options)


def grade(folder, files, *options, only=THREE, status=0, via=logitlab, **via_options):
    """Add these files to `folder/class`, and grade it into `folder/out`. Return the finished process."""
    chosen = ["--only", only] if only else []
    jobs = ["--jobs", 1] if len(files) < 8 else []  # a second sandbox would cost more than it saves
    line = "grade", write(folder / "class", files), "--out", folder / "out", *chosen, *jobs, *options
    run = via(*line, **via_options)
    assert run.returncode == status, run.stdout + run.stderr
    return run


def graded_students(folder, *args, **options):
    """Grade, and return the students by id."""
    grade(folder, *args, **options)
    return students_in(folder / "out")


def check(path, *options, cwd=None):
    """Return the exit status of `logitlab check`, and its student."""
    run = logitlab("check", path, "--json", *options, cwd=cwd)
    [student] = json.loads(run.stdout)["students"]
    return run.returncode, student


def decide(out, text):
    write(out / "decisions.yaml", text)
    return logitlab("report", out)


def refusal(result):
    """Return the one line with which a command refused."""
    assert result.returncode == 2, result.stdout + result.stderr
    assert result.stderr.count("\n") == 1
    return result.stderr
