"""`logitlab grade`: a class."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from logitlab.cli.options import CourseFolder, NoSandbox, Only, Seed
from logitlab.errors import KitFault, UsageError


def grade(
    submissions: Annotated[
        Path,
        Argument(metavar="CLASS", help="A folder or zip with one submission an entry, or a platform's export."),
    ],
    out: Annotated[Path, Option(metavar="DIR", help="Where the results go.")],
    only: Only = None,
    jobs: Annotated[int | None, Option(min=1, metavar="N", help="Students at a time. [default: all cores]")] = None,
    seed: Seed = None,
    course: CourseFolder = None,
    assignment_name: Annotated[
        str | None, Option("--assignment", metavar="NAME", help="Which one, in nbgrader's submitted folder.")
    ] = None,
    no_sandbox: NoSandbox = False,
) -> None:
    """Grade a class, each submission in a sandbox."""
    from logitlab.cli.terminal import print_class, progress_bar
    from logitlab.course import open_assignment
    from logitlab.grading.classroom import Worker, grade_class
    from logitlab.grading.journal import Journal
    from logitlab.grading.records import results_of
    from logitlab.grading.teaching import with_teaching
    from logitlab.intake import list_class

    entries = list_class(submissions, assignment_name)
    if out.resolve().is_relative_to(submissions.resolve()):
        raise UsageError(f"--out {out} is inside the class, where it would be graded as a student. Put it elsewhere.")
    assignment = open_assignment(course, only, seed, banks=out)
    worker = Worker(assignment, "none" if no_sandbox else "kernel", hidden=[submissions.resolve(), out.resolve()])
    blank = with_teaching(results_of(assignment, worker.confinement, []), assignment)
    with Journal(out, blank) as journal:
        with progress_bar(len(entries)) as advance:
            results = replace(blank, students=grade_class(worker, entries, journal, jobs, advance))
        results.save(out)
        journal.discard()
    print_class(results, out)
    if ungraded := [student.id for student in results.students if student.ungraded]:
        raise KitFault(
            f"{len(ungraded)} UNGRADED through a fault of the kit, not to be read as 0: {', '.join(ungraded[:20])}"
        )
