"""Results on a terminal. Students' text goes through `Text` and `printable`, so it is never markup or control."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text

from logitlab.portable.feedback import Feedback, blocks_of
from logitlab.portable.feedback.rendering import parting, text_of
from logitlab.portable.text import printable
from logitlab.records.marks import GradedWork, Mark

STYLES = {
    "passed": "green",
    "failed": "red",
    "error": "red",
    "timeout": "yellow",
    "missing": "dim",
    "ungraded": "magenta",
}
LABEL_STYLES = {"pitfall": "bold yellow", "hint": "bold cyan", "tally": "dim"}
WIDEST = 110

console = Console(highlight=False, markup=False, emoji=False)
console.width = min(console.width, WIDEST) if console.is_terminal else WIDEST


def print_wrapped(text: Text, indent: int = 0) -> None:
    """Unlike Rich's own wrapping and padding, this leaves no spaces at the ends of lines."""
    lines = [Text(" " * indent) + line for line in text.wrap(console, max(1, console.width - indent))]
    for line in lines:
        line.rstrip()
    console.print(Text("\n").join(lines))


def print_note(note: str) -> None:
    print_wrapped(Text.assemble(("Note: ", "yellow"), printable(note)))


def print_work(work: GradedWork) -> None:
    for note in work.notes:
        print_note(note)
    width = max(map(len, work.marks), default=0)
    for name, mark in work.marks.items():
        print_mark(name.ljust(width), mark)
    passed = sum(mark.status == "passed" for mark in work.marks.values())
    summary = f"{passed} of {len(work.marks)} passed, {work.score:g} of {work.max_score:g} points"
    console.print(Text(f"\n{summary}", "bold"))


def print_needs(works: Iterable[GradedWork], advice: str) -> None:
    """Print the `[environment]` in which the answers that this machine cannot run would run."""
    marks = (mark for work in works for mark in work.marks.values() if mark.status == "ungraded")
    if needs := {need for mark in marks for need in mark.needs}:
        from logitlab.sandbox.environment import declaration

        print_wrapped(Text.assemble(("\nSome answers need what this machine does not have. ", "bold yellow"), advice))
        console.print(f"\n{declaration(needs)}\n", soft_wrap=True)


def print_mark(name: str, mark: Mark) -> None:
    score = "" if mark.status == "ungraded" else f"{mark.score:g}/{mark.max_score:g}"
    heading = Text.assemble((f"{mark.status:9}", STYLES[mark.status]), (name, "bold"), f"  {score}")
    print_wrapped(heading)
    if not mark.feedback.is_routine:
        print_wrapped(Text.assemble("\n", _styled(mark.feedback), "\n"), indent=4)


def _styled(feedback: Feedback) -> Text:
    text = Text()
    for block in blocks_of(feedback):
        label, rest = text_of(block)
        text.append(parting(block) if text else "")
        text.append(label, LABEL_STYLES.get(block.kind))
        text.append(rest, "dim" if block.kind == "tally" else None)
    return text


@contextmanager
def progress_bar(total: int) -> Iterator[Callable[[], None]]:
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    errors = Console(stderr=True)
    columns = "Grading", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(
        *columns, console=errors, transient=True, disable=not errors.is_terminal, refresh_per_second=4
    ) as bar:
        task = bar.add_task("", total=total)
        yield lambda: bar.advance(task)
