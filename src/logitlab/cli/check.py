"""`logitlab check`: one's own work."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from logitlab.cli.options import CourseFolder, Only


def check(
    submission: Annotated[Path, Argument(help="A script, notebook, folder or zip.")],
    only: Only = None,
    as_json: Annotated[bool, Option("--json", help="Print the results as JSON.")] = False,
    course: CourseFolder = None,
) -> None:
    """Check one submission, and explain what is wrong."""
    from logitlab.course import open_assignment
    from logitlab.grading import OWN_WORK, Grader
    from logitlab.grading.records import results_of
    from logitlab.intake import single_entry

    entry = single_entry(submission)
    assignment = open_assignment(course, only)
    with Grader(assignment, OWN_WORK) as grader:
        student = grader.grade(entry)
    if as_json:
        print(results_of(assignment, grader.sandbox.confinement, [student]).dumps(), end="")
    else:
        from logitlab.cli.terminal import print_student

        print_student(student)
    passed = all(mark.status == "passed" for mark in student.exercises.values())
    raise Exit(3 if student.ungraded else 0 if passed else 1)
