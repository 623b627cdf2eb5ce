"""`logitlab check`: one's own work."""

import sys
from pathlib import Path

import click

from logitlab.cli import options
from logitlab.errors import UsageError


@click.command()
@click.argument("submission", type=options.PATH, required=False)
@options.only
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
@click.option("--watch", "watching", is_flag=True, help="Check again on every save, until Ctrl-C.")
@options.course
def check(submission: Path | None, only: str | None, as_json: bool, watching: bool, course: Path | None) -> None:
    """Check one submission, and explain what is wrong.

    SUBMISSION is a script, notebook, folder or zip. With --watch, it is this folder by default.
    """
    from logitlab.assignments import open_assignment
    from logitlab.grading import OWN_WORK, Grader
    from logitlab.grading.marks import results_of
    from logitlab.intake import fetch, single_entry

    if watching and as_json:
        raise UsageError("--watch draws a screen, so it cannot be used with --json.")
    if submission is None and not watching:
        raise UsageError("Name the work to check, as in `logitlab check FILE`. A dot stands for this folder.")
    path = submission or Path()
    entry = single_entry(path)
    assignment = open_assignment(course, only)
    with Grader(assignment, OWN_WORK) as grader:
        if obstacles := grader.sandbox.obstacles:
            print(f"logitlab: the code runs unconfined, since {'; '.join(obstacles)}.", file=sys.stderr)
        if watching:
            from logitlab.cli.watch import watch

            raise _exit(watch(path, grader, course))
        work = grader.grade(fetch(entry))
    if as_json:
        from logitlab.records.results_file import dumps
        from logitlab.records.students import Student

        print(dumps(results_of(assignment, grader.sandbox.confinement, [Student.of(entry, work)])), end="")
    else:
        from logitlab.cli.terminal import print_needs, print_work

        print_work(work)
        print_needs([work], "Install what is lacking, or declare it in the course's course.toml:")
    raise _exit({mark.status for mark in work.marks.values()})


def _exit(statuses: set[str]) -> SystemExit:
    return SystemExit(3 if "ungraded" in statuses else 0 if statuses == {"passed"} else 1)
