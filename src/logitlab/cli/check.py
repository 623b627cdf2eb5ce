"""`logitlab check`: one's own work."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from logitlab.cli.options import CourseFolder, Only
from logitlab.errors import UsageError


def check(
    submission: Annotated[
        Path | None, Argument(help="A script, notebook, folder or zip. With --watch, this folder by default.")
    ] = None,
    only: Only = None,
    as_json: Annotated[bool, Option("--json", help="Print the results as JSON.")] = False,
    watching: Annotated[bool, Option("--watch", help="Check again on every save, until Ctrl-C.")] = False,
    course: CourseFolder = None,
) -> None:
    """Check one submission, and explain what is wrong."""
    from logitlab.course import open_assignment
    from logitlab.grading import OWN_WORK, Grader
    from logitlab.grading.records import results_of
    from logitlab.intake import single_entry

    if watching and as_json:
        raise UsageError("--watch draws a screen, so it cannot be used with --json.")
    if submission is None and not watching:
        raise UsageError("Name the work to check, as in `logitlab check FILE`. A dot stands for this folder.")
    path = submission or Path()
    entry = single_entry(path)
    assignment = open_assignment(course, only)
    with Grader(assignment, OWN_WORK) as grader:
        if watching:
            from logitlab.cli.watch import watch

            raise _exit(watch(path, grader, course))
        student = grader.grade(entry)
    if as_json:
        print(results_of(assignment, grader.sandbox.confinement, [student]).dumps(), end="")
    else:
        from logitlab.cli.terminal import print_student

        print_student(student)
    raise _exit({mark.status for mark in student.exercises.values()})


def _exit(statuses: set[str]) -> Exit:
    return Exit(3 if "ungraded" in statuses else 0 if statuses == {"passed"} else 1)
