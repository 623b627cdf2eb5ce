"""The `logitlab` command. A command imports what it needs only when it runs, so that all of them start quickly."""

import atexit
import gc
import io
import logging
import os
import sys

import click

from logitlab.cli import check, course, export, grade, gradescope, handout, hint, nbgrader, report
from logitlab.errors import KitFault, UsageError

app = click.Group(
    commands=[
        *(check.check, hint.hint, grade.grade, report.report, export.export),
        *(handout.handout, nbgrader.nbgrader, gradescope.gradescope),
        *(course.list_exercises, course.init, course.build, course.audit),
    ],
    help="Auto-graded exercises that name the misconception behind a wrong answer.",
)


class Reminders(logging.Handler):
    """Keeps what the engine logs for the end of the command's output."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.lines.append(f"logitlab: {record.getMessage()}\n")


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the arrays are small, and the cores are for students
    gc.set_threshold(20_000)  # most of what imports and parsing make is no garbage
    atexit.register(gc.freeze)  # nor is a last collection worth its time
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    logging.getLogger("logitlab").addHandler(reminders := Reminders())
    try:
        sys.exit(_run())
    except (UsageError, KitFault) as error:
        from logitlab.portable.text import printable

        if isinstance(error, UsageError):  # which gets one line
            reminders.lines.clear()
        print(f"logitlab: {printable(str(error))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 3)
    except Exception:
        import traceback

        traceback.print_exc()
        print("logitlab: this is a fault of the kit, and no mark was given for it.", file=sys.stderr)
        sys.exit(3)
    finally:
        sys.stderr.writelines(reminders.lines)


def _run() -> int:
    if sum(argument.partition("=")[0] == "--only" for argument in sys.argv) > 1:
        raise UsageError("Give --only once, with the names separated by commas.")
    try:
        return int(app(sys.argv[1:] or ["--help"], prog_name="logitlab", standalone_mode=False) or 0)
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "logitlab"
        raise UsageError(f"{' '.join(error.format_message().split())} (see `{command} --help`)") from error
    except click.Abort:
        return 130  # as a shell reports Ctrl-C
