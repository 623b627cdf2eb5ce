"""The `logitlab` command. A command imports what it needs only when it runs, so that all of them start quickly."""

import atexit
import gc
import io
import os
import sys

import typer

from logitlab.cli import check, course, export, grade, gradescope, handout, hint, nbgrader, report
from logitlab.errors import KitFault, UsageError

app = typer.Typer(
    help="Auto-graded exercises that name the misconception behind a wrong answer.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(check.check)
app.command()(hint.hint)
app.command()(grade.grade)
app.command()(report.report)
app.command()(export.export)
app.command()(handout.handout)
app.command()(nbgrader.nbgrader)
app.command()(gradescope.gradescope)
app.command("list")(course.list_exercises)
app.command()(course.init)
app.command()(course.build)
app.command()(course.audit)


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the arrays are small, and the cores are for students
    gc.set_threshold(20_000)  # most of what imports and parsing make is no garbage
    atexit.register(gc.freeze)  # nor is a last collection worth its time
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        if sum(argument.partition("=")[0] == "--only" for argument in sys.argv) > 1:
            raise UsageError("Give --only once, with the names separated by commas.")
        app()
    except (UsageError, KitFault) as error:
        from logitlab.checking.text import printable

        print(f"logitlab: {printable(str(error))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 3)
    except Exception:
        import traceback

        traceback.print_exc()
        print("logitlab: this is a fault of the kit, and no mark was given for it.", file=sys.stderr)
        sys.exit(3)
