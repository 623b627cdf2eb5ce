"""`logitlab check --watch`: the screen, redrawn on every save."""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import groupby, islice
from pathlib import Path

from rich.columns import Columns
from rich.text import Text

from logitlab.assignments import Task
from logitlab.cli.hint import hint_command
from logitlab.cli.progress import Progress
from logitlab.cli.terminal import STYLES, console, print_mark, print_note
from logitlab.errors import UsageError
from logitlab.grading import Grader
from logitlab.intake import fetch, single_entry
from logitlab.portable.reading import limits
from logitlab.portable.reading.model import Upload
from logitlab.portable.reading.names import environment_parts, is_litter
from logitlab.portable.text import printable
from logitlab.records.marks import Mark

POLL_SECONDS = 0.04
SIGNS = {"passed": "✓", "missing": "·", "ungraded": "?"}
MOST_NOTES = 3


def watch(path: Path, grader: Grader, course: Path | None) -> set[str]:
    """Recheck until Ctrl-C, and return the statuses of the last marks."""
    progress = Progress(grader)
    with suppress(KeyboardInterrupt):
        for _ in _saves(path):
            try:
                upload = fetch(single_entry(path))
            except UsageError as error:  # deleted, or between the two steps of a save
                upload = Upload({}, (str(error),))
            for _ in progress.update(upload):
                _show(progress, path, course)
    return {mark.status for mark in progress.marks.values()}


def _saves(path: Path) -> Iterator[None]:
    """Yield now, and after each change once the files are still. Polling also works on WSL and network drives."""
    checked = previous = _stamps(path)
    yield
    while True:
        started = time.monotonic()
        if (stamps := _stamps(path)) == previous != checked:
            checked = stamps
            yield
        else:  # a large folder is polled less often
            time.sleep(max(POLL_SECONDS, 4 * (time.monotonic() - started)))
        previous = stamps


def _stamps(path: Path) -> dict[Path, tuple[int, ...]]:
    stamps: dict[Path, tuple[int, ...]] = {}
    for file in islice(_files(path), limits.ENTRIES):
        with suppress(OSError):
            status = file.stat()
            stamps[file] = status.st_mtime_ns, status.st_size, status.st_ino
    return stamps


def _files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    for folder, folders, files in os.walk(path):
        environment = environment_parts([*folders, *files])
        folders[:] = [name for name in folders if name not in environment and not is_litter(name, folder=True)]
        yield from (Path(folder, name) for name in files if not is_litter(name, folder=False))


def _show(progress: Progress, path: Path, course: Path | None) -> None:
    marks, tasks = progress.marks, progress.tasks
    passed = [name for name, mark in marks.items() if mark.status == "passed"]
    score, most = sum(mark.score for mark in marks.values()), sum(task.points for task in tasks)
    with console:  # written in one piece, so that it does not flicker
        console.clear()
        title = printable(progress.grader.assignment.course.title)
        console.print(
            Text.assemble((title, "bold"), f"  {len(passed)} of {len(tasks)} passed, {score:g} of {most:g} points")
        )
        console.print(Columns(_units(tasks, marks), padding=(0, 3)))
        console.print()
        for note in progress.notes[:MOST_NOTES]:
            print_note(note)
        if progress.just_passed:
            console.print(Text(f"✓ {', '.join(progress.just_passed)} passed.", "green"))
        if task := progress.next_task:
            _next_step(task, marks[task.name])
            if progress.grader.assignment.bank.wording(task.name).hints:
                console.print(f"Stuck? {hint_command(task.name, course)}", style="dim")
        elif len(passed) == len(tasks):
            console.print("Every exercise passes. Well done.", style="bold green")
        state = "Checking the rest..." if progress.pending else f"Checked at {time.strftime('%H:%M:%S')}."
        console.print(f"{state} Watching {printable(str(path), 40)}; Ctrl-C stops.", style="dim")


def _units(tasks: list[Task], marks: Mapping[str, Mark]) -> Iterator[Text]:
    width = max(len(task.listing.unit) for task in tasks)
    for unit, members in groupby(tasks, lambda task: task.listing.unit):
        statuses = [marks[task.name].status if task.name in marks else "missing" for task in members]
        yield Text.assemble(f"{unit:{width}} ", *((SIGNS.get(status, "✗"), STYLES[status]) for status in statuses))


def _next_step(task: Task, mark: Mark) -> None:
    verb = "write" if mark.status == "missing" else "mend"
    signature = f"{task.name}({', '.join(task.listing.parameters)})"
    console.print(
        Text.assemble(("Next: ", "bold cyan"), f"{verb} ", (signature, "bold"), f", in the {task.listing.unit} unit")
    )
    print_mark(task.name, mark)
