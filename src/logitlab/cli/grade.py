"""`logitlab grade`: a class."""

from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING

import click

from logitlab.cli import options
from logitlab.errors import KitFault, UsageError

if TYPE_CHECKING:
    from logitlab.records.history import Changes
    from logitlab.sandbox.policy import Confinement

LAYOUTS = click.Choice(["plain", "canvas", "moodle", "gradescope", "nbgrader"], case_sensitive=False)
NEEDS_ADVICE = (
    "To let their failures count, put `missing libraries: count` in decisions.yaml. To run them, add the lines below "
    "to your course.toml (`logitlab init DIR --seed 0` makes one with the bundled cases), and grade again with that "
    "--course."
)
REMEMBERED = click.Choice(["course", "only", "seed", "roster", "layout", "assignment"], case_sensitive=False)


@click.command()
@click.argument("submissions", type=options.PATH, metavar="CLASS")
@click.option("--out", type=options.PATH, required=True, metavar="DIR", help="Where the results go.")
@options.only
@click.option("--roster", type=options.PATH, metavar="FILE", help="A CSV of the class, or a platform's grade sheet.")
@options.anonymous
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="Students at a time. The default is one a core.")
@options.seed
@options.course
@click.option("--assignment", "assignment_name", metavar="NAME", help="Which one, in nbgrader's submitted folder.")
@click.option("--layout", type=LAYOUTS, help="How CLASS is laid out, where its names leave a doubt.")
@click.option("--forget", type=REMEMBERED, multiple=True, help="Use this option's default, not what DIR remembers.")
@click.option("--remove", multiple=True, metavar="ID", help="Take this student's earlier work out of DIR.")
@click.option("--remove-others", is_flag=True, help="Take all whom CLASS does not hold out of DIR.")
@click.option("--cluster", metavar="ADDRESS", help="Grade on this Dask scheduler's workers.")
@options.no_sandbox
def grade(
    submissions: Path,
    out: Path,
    only: str | None,
    roster: Path | None,
    anonymous: bool,
    jobs: int | None,
    seed: int | None,
    course: Path | None,
    assignment_name: str | None,
    layout: str | None,
    forget: tuple[str, ...],
    remove: tuple[str, ...],
    remove_others: bool,
    cluster: str | None,
    no_sandbox: bool,
) -> None:
    """Grade a class, each submission in a sandbox.

    CLASS is a folder or zip with one submission an entry, or a platform's export. DIR remembers the options and
    the students of earlier runs.
    """
    from logitlab.cli.terminal import progress_bar
    from logitlab.grading.classroom import executor, grade_class
    from logitlab.grading.marks import results_of
    from logitlab.grading.teaching import with_teaching
    from logitlab.grading.worker import Worker
    from logitlab.intake import list_class
    from logitlab.records.journal import Journal
    from logitlab.records.memory import Memory
    from logitlab.records.recording import Recorder
    from logitlab.records.turnover import Removal

    if out.resolve().is_relative_to(submissions.resolve()):
        raise UsageError(f"--out {out} is inside the class, where it would be graded as a student. Put it elsewhere.")
    confinement: Confinement = "none" if no_sandbox else "kernel"
    with executor(jobs, cluster) as execute:
        memory = Memory(out, forget)
        memory.open_roster(roster)
        entries = list_class(submissions, memory.open_layout(layout, assignment_name))
        memory.note_assignment(entries)
        assignment = memory.open_assignment(course, only, seed)
        worker = Worker(assignment, [confinement], hidden=[submissions.resolve(), out.resolve()])
        blank = with_teaching(results_of(assignment, confinement, []), assignment)
        with Journal(out, blank) as journal:
            recorder = Recorder(out, memory, journal, blank, entries, Removal(remove, remove_others))
            (preparing := Thread(target=_prepare_reports)).start()
            with progress_bar(len(entries)) as advance:
                graded = grade_class(worker, entries, journal, execute, advance)
            changes = recorder.save(graded)
            journal.discard()
            preparing.join()
            _publish(out, recorder.remarks, changes, anonymous)


def _prepare_reports() -> None:
    """Do beside the grading what would otherwise keep the other cores idle at the end."""
    from logitlab.reports.pages import compile_templates

    compile_templates()


def _publish(out: Path, remarks: list[str], changes: "Changes | None", anonymous: bool) -> None:
    """Print the marks as they stand, and write the reports."""
    from logitlab import reports
    from logitlab.cli.classroom import print_changes, print_class, print_paths, print_remarks, print_warnings
    from logitlab.cli.terminal import print_needs
    from logitlab.records import attempts, decisions, results_file
    from logitlab.records.gradebook import Gradebook
    from logitlab.records.text import listed

    book = Gradebook.open(out)
    print_class(book)
    print_remarks(remarks)
    if changes:
        print_changes(changes)
    print_warnings(book, *[attempts.advice(book.results, book.unattempted)] if book.unattempted else [])
    records = {"Full record": out / results_file.FILE_NAME, "Overrides and late work": out / decisions.FILE_NAME}
    print_paths(reports.write_reports(book, out, anonymous) | records)
    print_needs((student.work for student in book.results.students), NEEDS_ADVICE)
    if ungraded := [row.student.id for row in book.rows if row.student.work.ungraded]:
        raise KitFault(f"{len(ungraded)} UNGRADED, not to be read as 0: {listed(ungraded)}")
