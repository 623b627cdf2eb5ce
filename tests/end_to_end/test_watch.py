"""`logitlab check --watch`, while a student saves."""

import signal
import subprocess
import threading
from contextlib import contextmanager

import pytest

from tests.helpers.commands import command
from tests.helpers.work import MIRRORED, PREDICT, SIGMOID


@contextmanager
def watching(*args, **options):
    """Yield the process, and a function that waits for a screen that holds a text."""
    with subprocess.Popen(command("check", "--watch", *args), stdout=subprocess.PIPE, text=True, **options) as run:

        def screen_with(text):
            screen = ""
            for line in run.stdout:
                screen += line
                if "Checked at" in line and text in screen:
                    return screen
                screen = "" if "Watching" in line else screen
            pytest.fail(f"no screen held {text!r}")

        backstop = threading.Timer(120, run.kill)
        backstop.start()
        try:
            yield run, screen_with
        finally:
            backstop.cancel()
            run.kill()


def test_watch_follows_a_student_through_saves(tmp_path):
    work = tmp_path / "odds.py"
    options = {"cwd": tmp_path, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with watching("--only", "sigmoid,predict_proba", **options) as (run, screen_with):
        assert "logitlab hint sigmoid" in screen_with("Next: write sigmoid(z)")
        work.write_text(MIRRORED)
        assert "[sigmoid-sign]" in screen_with("Next: mend sigmoid(z)")
        work.write_text(SIGMOID[:-6])
        screen_with("SyntaxError")
        work.write_text(SIGMOID)
        assert "Next: write predict_proba" in screen_with("sigmoid passed")
        work.unlink()
        screen_with("0 of 2 passed")
        work.write_text(SIGMOID + PREDICT)
        screen_with("Every exercise passes")
        run.send_signal(signal.SIGINT)
        assert run.wait() == 0


def test_watch_outlives_the_file_that_it_watches(tmp_path):
    work = tmp_path / "odds.py"
    work.write_text(MIRRORED)
    with watching(work, "--only", "sigmoid") as (_, screen_with):
        screen_with("sigmoid-sign")
        work.unlink()
        screen_with("0 of 1 passed, 0 of")
        work.write_text(SIGMOID)
        screen_with("1 of 1 passed")
