"""`logitlab grade`: a class."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from logitlab.cli.options import CourseFolder, NoSandbox, Only, Seed
from logitlab.errors import KitFault, UsageError

if TYPE_CHECKING:
    from logitlab.gradebook.history import Changes
    from logitlab.sandbox.protocol import Confinement


def grade(
    submissions: Annotated[
        Path,
        Argument(metavar="CLASS", help="A folder or zip with one submission an entry, or a platform's export."),
    ],
    out: Annotated[Path, Option(metavar="DIR", help="Where the results go.")],
    only: Only = None,
    roster: Annotated[
        Path | None, Option(metavar="FILE", help="A CSV of the class, or Canvas's or Moodle's grade sheet.")
    ] = None,
    anonymous: Annotated[
        bool, Option("--anonymous", help="Also write a class report that is safe to project.")
    ] = False,
    jobs: Annotated[int | None, Option(min=1, metavar="N", help="Students at a time. [default: all cores]")] = None,
    seed: Seed = None,
    course: CourseFolder = None,
    assignment_name: Annotated[
        str | None, Option("--assignment", metavar="NAME", help="Which one, in nbgrader's submitted folder.")
    ] = None,
    cluster: Annotated[str | None, Option(metavar="ADDRESS", help="Grade on this Dask scheduler's workers.")] = None,
    no_sandbox: NoSandbox = False,
) -> None:
    """Grade a class, each submission in a sandbox."""
    from logitlab.cli.terminal import progress_bar
    from logitlab.course import open_assignment
    from logitlab.gradebook.recording import Recorder
    from logitlab.gradebook.roster import read_roster
    from logitlab.grading.classroom import Worker, executor, grade_class
    from logitlab.grading.journal import Journal
    from logitlab.grading.records import results_of
    from logitlab.grading.teaching import with_teaching
    from logitlab.intake import list_class

    if out.resolve().is_relative_to(submissions.resolve()):
        raise UsageError(f"--out {out} is inside the class, where it would be graded as a student. Put it elsewhere.")
    confinement: Confinement = "none" if no_sandbox else "kernel"
    with executor(jobs, cluster) as execute:
        entries = list_class(submissions, assignment_name)
        class_list = read_roster(roster) if roster else None
        assignment = open_assignment(course, only, seed, banks=out)
        worker = Worker(assignment, [confinement], hidden=[submissions.resolve(), out.resolve()])
        blank = with_teaching(results_of(assignment, confinement, []), assignment)
        with Journal(out, blank) as journal:
            recorder = Recorder.open(out, class_list, entries, blank.exercises)
            with progress_bar(len(entries)) as advance:
                results = replace(blank, students=grade_class(worker, entries, journal, execute, advance))
            changes = recorder.save(results, journal.earlier)
            journal.discard()
            _publish(out, changes, anonymous)


def _publish(out: Path, changes: "Changes | None", anonymous: bool) -> None:
    """Print the marks as they stand, and write the reports."""
    from logitlab import reports, results
    from logitlab.cli.classroom import print_changes, print_class, print_paths, print_warnings
    from logitlab.gradebook import Gradebook, attempts, decisions

    book = Gradebook.open(out)
    print_class(book)
    if changes:
        print_changes(changes)
    print_warnings(book.warnings + ([attempts.advice(book.results, book.unattempted)] if book.unattempted else []))
    records = {"Full record": out / results.FILE_NAME, "Overrides and late work": out / decisions.FILE_NAME}
    print_paths(reports.write_reports(book, out, anonymous) | records)
    if ungraded := [row.student.id for row in book.rows if row.student.ungraded]:
        raise KitFault(
            f"{len(ungraded)} UNGRADED through a fault of the kit, not to be read as 0: {', '.join(ungraded[:20])}"
        )
