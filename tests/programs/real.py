"""Run a program in plain Python or IPython, each in a fork of a process that has already imported the libraries."""

import io
import logging
import multiprocessing
import os
import runpy
import signal
import sys
import warnings
from contextlib import redirect_stdout, suppress
from unittest.mock import patch

import numpy as np
from IPython.core.interactiveshell import InteractiveShell

PROBES = [0.0, 2.0, -1000.0, 1000.0, np.array([-800.0, -30.0, -4.5, -0.3, 1.0, 9.0, 800.0])]


def each_alone(job, *arguments):
    with multiprocessing.get_context("fork").Pool(2, maxtasksperchild=1) as pool:
        return pool.starmap(job, zip(*arguments, strict=True), chunksize=1)


def is_sigmoid(function):
    with suppress(Exception):
        return all(np.allclose(function(z), (1 + np.tanh(z / 2)) / 2, rtol=1e-7, atol=1e-9) for z in PROBES)
    return False


def _enter(folder):
    os.environ.update(MPLBACKEND="Agg", IPYTHONDIR=str(folder / ".ipython"))
    sys.stdin, sys.stdout, sys.stderr = io.StringIO(), io.StringIO(), io.StringIO()
    logging.root.handlers.clear()
    warnings.resetwarnings()
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 20, 20)
    os.chdir(folder)


def _shell():
    sys.path.insert(0, "")
    return InteractiveShell.instance()


def run_plainly(program, folder):
    """Return whether the main file leaves a right sigmoid, or None if a statement fails on the way."""
    path = next(iter(program.sources))
    _enter((main := program.write(folder) / path).parent)
    if path.endswith(".ipynb"):
        shell = _shell()
        ran = all(shell.run_cell(cell, store_history=True).success for cell in program.cells(path))
        return is_sigmoid(shell.user_ns.get("sigmoid")) if ran else None
    sys.path.insert(0, str(main.parent))
    sys.argv = [main.name]
    with suppress(BaseException), patch.object(os, "_exit", sys.exit):
        return is_sigmoid(runpy.run_path(str(main), run_name="__main__").get("sigmoid"))
    return None


def check_in_notebook(set_up, cells, exercise, folder):
    """Run the set-up cell and then these cells. Return what `check` shows."""
    _enter(folder)
    shell = _shell()
    for cell in [set_up, *cells]:
        shell.run_cell(cell, store_history=True)
    with redirect_stdout(shown := io.StringIO()):
        shell.run_cell(f"{set_up}\ncheck({exercise!r})", store_history=True)
    return shown.getvalue()
