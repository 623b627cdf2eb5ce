"""Run a program in plain Python or IPython, each in a process of its own."""

import io
import logging
import multiprocessing
import os
import signal
import subprocess
import sys
import warnings
from contextlib import redirect_stdout, suppress

from IPython.core.interactiveshell import InteractiveShell

VERDICT = """
import numpy
try:
    probes = [0.0, 2.0, -1000.0, 1000.0, numpy.array([-800.0, -30.0, -4.5, -0.3, 1.0, 9.0, 800.0])]
    verdict = False not in [numpy.allclose(sigmoid(z), (1 + numpy.tanh(z / 2)) / 2, 1e-7, 1e-9) for z in probes]
except Exception:
    verdict = False
"""


def each_alone(job, *arguments):
    with multiprocessing.get_context("fork").Pool(2, maxtasksperchild=1) as pool:
        return pool.starmap(job, zip(*arguments, strict=True), chunksize=1)


def _enter(folder):
    os.environ.update(MPLBACKEND="Agg", IPYTHONDIR=str(folder / ".ipython"))
    sys.stdin, sys.stdout, sys.stderr = io.StringIO(), io.StringIO(), io.StringIO()
    logging.root.handlers.clear()
    warnings.resetwarnings()
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 8, 8)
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
        shell.run_cell(VERDICT)
        return shell.user_ns["verdict"] if ran else None
    main.write_text(f"{main.read_text('utf-8')}\n{VERDICT}\nopen({str(folder / 'verdict')!r}, 'w').write(str(verdict))")
    with suppress(subprocess.TimeoutExpired):
        subprocess.run([sys.executable, main.name], stdin=subprocess.DEVNULL, capture_output=True, timeout=6)
    return (folder / "verdict").read_text() == "True" if (folder / "verdict").exists() else None


def check_in_notebook(set_up, cells, exercise, folder):
    """Run the set-up cell and then these cells. Return what `check` shows."""
    _enter(folder)
    shell = _shell()
    for cell in [set_up, *cells]:
        shell.run_cell(cell, store_history=True)
    signal.setitimer(signal.ITIMER_REAL, 60, 8)  # the check has limits of its own
    with redirect_stdout(shown := io.StringIO()):
        shell.run_cell(f"{set_up}\ncheck({exercise!r})", store_history=True)
    return shown.getvalue()
