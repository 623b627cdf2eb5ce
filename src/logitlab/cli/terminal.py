"""Results on a terminal. Students' text goes through `Text` and `printable`, so it is never markup or control."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from logitlab.checking.text import printable
from logitlab.results import FILE_NAME, Mark, Results, Student

STYLES = {
    "passed": "green",
    "failed": "red",
    "error": "red",
    "timeout": "yellow",
    "missing": "dim",
    "ungraded": "magenta",
}
WIDEST = 110
MOST_ROWS = 60
MOST_PITFALLS = 3

console = Console(highlight=False, markup=False, emoji=False)
console.width = min(console.width, WIDEST) if console.is_terminal else WIDEST


def print_student(student: Student) -> None:
    for note in student.notes:
        console.print(Text.assemble(("Note: ", "yellow"), printable(note)))
    width = max(map(len, student.exercises), default=0)
    for name, mark in student.exercises.items():
        print_mark(name.ljust(width), mark)
    passed = sum(mark.status == "passed" for mark in student.exercises.values())
    summary = f"{passed} of {len(student.exercises)} passed, {student.score:g} of {student.max_score:g} points"
    console.print(Text(f"\n{summary}", "bold"))


def print_mark(name: str, mark: Mark) -> None:
    score = "" if mark.status == "ungraded" else f"{mark.score:g}/{mark.max_score:g}"
    heading = Text.assemble((f"{mark.status:9}", STYLES[mark.status]), (name, "bold"), f"  {score}")
    console.print(heading)
    plain_miss = mark.status == "missing" and mark.feedback.startswith(("No function", f"{name.strip()} is still"))
    if mark.feedback and not plain_miss:
        console.print(Padding(_feedback(mark.feedback), (1, 0, 1, 4), expand=False))


def _feedback(feedback: str) -> Text:
    text = Text("\n".join(map(printable, feedback.split("\n"))))
    text.highlight_regex(r"(?m)^\[[\w-]+\]", "bold yellow")
    text.highlight_regex(r"(?m)^Try this:", "bold cyan")
    text.highlight_regex(r"(?m)^(Right on|Not yet on):.*", "dim")
    return text


def print_class(results: Results, out: Path) -> None:
    from rich import box
    from rich.table import Table

    students = results.students
    table = Table("Student", "Score", "Passed", "What went wrong", box=box.SIMPLE_HEAD, pad_edge=False)
    table.columns[1].justify = table.columns[2].justify = "right"
    # In a large class the table keeps the rows that need attention.
    shown = students if len(students) <= MOST_ROWS else [s for s in students if s.ungraded or not s.readable]
    for student in shown[:MOST_ROWS]:
        passed = sum(mark.status == "passed" for mark in student.exercises.values())
        score = "ungraded" if student.ungraded else f"{student.score:g}/{student.max_score:g}"
        label = Text(printable(student.name or student.id, 40))
        table.add_row(label, score, f"{passed}/{len(student.exercises)}", Text(_trouble(student)))
    if shown:
        console.print(table)
    held = Counter(name for student in students for name in _pitfalls(student))
    if held:
        commonest = ", ".join(f"{name} ({count})" for name, count in held.most_common(5))
        console.print(Text.assemble(("Commonest pitfalls: ", "bold"), commonest))
    scores = [student.score for student in students if not student.ungraded]
    mean = f", mean {sum(scores) / len(scores):.1f} of {students[0].max_score:g}" if scores else ""
    console.print(Text(f"Graded {len(scores)} of {len(students)}{mean}."))
    console.print(Text(f"Marks and feedback: {printable(str(out / FILE_NAME))}"), soft_wrap=True)


def _pitfalls(student: Student) -> list[str]:
    return list(dict.fromkeys(mark.pitfalls[0] for mark in student.exercises.values() if mark.pitfalls))


def _trouble(student: Student) -> str:
    if not student.readable and not student.ungraded:
        return printable(student.notes[0] if student.notes else "no code", 160)
    pitfalls = _pitfalls(student)
    more = [f"{len(pitfalls) - MOST_PITFALLS} more"] if len(pitfalls) > MOST_PITFALLS else []
    others = Counter(m.status for m in student.exercises.values() if m.status != "passed" and not m.pitfalls)
    return ", ".join([*pitfalls[:MOST_PITFALLS], *more, *(f"{count} {status}" for status, count in others.items())])


@contextmanager
def progress_bar(total: int, label: str = "Grading") -> Iterator[Callable[[], None]]:
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    errors = Console(stderr=True)
    columns = label, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(
        *columns, console=errors, transient=True, disable=not errors.is_terminal, refresh_per_second=4
    ) as bar:
        task = bar.add_task(label, total=total)
        yield lambda: bar.advance(task)
