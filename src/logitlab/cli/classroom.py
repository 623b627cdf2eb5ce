"""A class's marks on a terminal. Every line goes through `printable`, so a student's text is never control."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from rich import box
from rich.table import Table
from rich.text import Text

from logitlab.cli.terminal import console
from logitlab.integrations.grade_sheet import Filled
from logitlab.portable.text import printable
from logitlab.records.gradebook import Gradebook, Row
from logitlab.records.history import Changes
from logitlab.records.identity import described
from logitlab.records.students import Student
from logitlab.records.text import counted, listed, points

MOST_ROWS = 60
MOST_PITFALLS = 3
STALE = "Have stale marks, from other cases, graders or libraries, until their work is graded again"


def print_class(gradebook: Gradebook) -> None:
    rows = [row for row in gradebook.rows if row.student.work.submitted]
    # In a large class the table keeps the rows that need attention.
    shown = (
        rows if len(rows) <= MOST_ROWS else [r for r in rows if r.student.work.ungraded or not r.student.work.readable]
    )
    if shown:
        console.print(_table(shown[:MOST_ROWS], gradebook))
    if held := Counter(name for row in rows for name in _pitfalls(row.student, gradebook)):
        _say("Commonest pitfalls:", ", ".join(f"{name} ({count})" for name, count in held.most_common(5)))
    earned = [row.earned for row in rows if row.earned is not None]
    mean = f", mean {sum(earned) / len(earned):.1f} of {points(gradebook.max_score)}" if earned else ""
    _say("", f"Graded {len(earned)} of {len(rows)}{mean}.")
    if gradebook.dropped:
        _say("Dropped:", listed([exercise.name for exercise in gradebook.dropped]))
    if adjusted := sum(row.final != row.earned for row in gradebook.rows):
        _say("", f"Your decisions change {counted(adjusted, 'final mark')}.")
    if absent := [described(row.student) for row in gradebook.rows if not row.student.work.submitted]:
        _say(f"Handed in nothing ({len(absent)}):", listed(absent))
    _list("Match no one on the roster", [described(student) for student in gradebook.unmatched])
    if gradebook.unmatched:
        _say("", "Add each id to the roster under id, username or email, or rename the work and --remove the old id.")


def print_changes(changes: Changes) -> None:
    for line in changes.setup:
        _say("", line)
    _list("Earned marks that changed", changes.students)
    if not changes.students:
        _say("", "No earned mark changed.")
    if changes.kept:
        _say("", f"The earlier results are kept in {changes.kept}")


def print_remarks(remarks: Sequence[str]) -> None:
    for remark in remarks:
        _say("", remark)


def print_warnings(gradebook: Gradebook, *others: str) -> None:
    _list(STALE, [described(student) for student in gradebook.stale])
    for warning in [*gradebook.warnings, *others]:
        _say("Check:", warning, "bold yellow")


def print_paths(paths: dict[str, Path]) -> None:
    for purpose, path in paths.items():
        _say("", f"{purpose}: {path}")


def print_export(filled: Filled, gradebook: Gradebook) -> None:
    sheet = filled.sheet
    scale = f"scaled from {points(gradebook.max_score)} to {points(sheet.maximum)} points"
    _say("", f"Entered {counted(len(filled.marks), 'mark')} under {sheet.table.header[sheet.column]}, {scale}.")
    for heading, lines in filled.remarks.items():
        _list(heading, lines)
    print_warnings(gradebook)


def _say(lead: str, text: str, style: str = "bold") -> None:
    console.print(Text.assemble((lead, style), " " if lead and text else "", printable(text)), soft_wrap=True)


def _list(heading: str, lines: Sequence[str]) -> None:
    if lines:
        _say(f"{heading} ({len(lines)}):", "")
    for line in lines:
        _say("", f"  {line}")


def _table(rows: list[Row], gradebook: Gradebook) -> Table:
    adjusted = any(row.final != row.earned for row in rows)
    marks = ["Earned", "Final"] if adjusted else ["Score"]
    table = Table("Student", *marks, "Passed", "What went wrong", box=box.SIMPLE_HEAD, pad_edge=False)
    for column in table.columns[1:-1]:
        column.justify = "right"
    for row in rows:
        student, most = row.student, points(gradebook.max_score)
        scores = ["ungraded" if mark is None else f"{points(mark)}/{most}" for mark in (row.earned, row.final)]
        name, trouble = Text(printable(student.name or student.id, 40)), Text(_trouble(student, gradebook))
        table.add_row(name, *scores[: len(marks)], f"{row.passed}/{len(row.scores)}", trouble)
    return table


def _pitfalls(student: Student, gradebook: Gradebook) -> list[str]:
    marks = (student.work.marks[exercise.name] for exercise in gradebook.exercises)
    return list(dict.fromkeys(name for mark in marks for name in mark.pitfalls))


def _trouble(student: Student, gradebook: Gradebook) -> str:
    if not student.work.readable and not student.work.ungraded:
        return printable(student.work.notes[0] if student.work.notes else "no code", 160)
    if ungraded := [mark for mark in student.work.marks.values() if mark.status == "ungraded"]:
        return printable(ungraded[0].cause, 300)
    pitfalls = _pitfalls(student, gradebook)
    more = [f"{len(pitfalls) - MOST_PITFALLS} more"] if len(pitfalls) > MOST_PITFALLS else []
    marks = (student.work.marks[exercise.name] for exercise in gradebook.exercises)
    others = Counter(mark.status for mark in marks if mark.status != "passed" and not mark.pitfalls)
    return ", ".join([*pitfalls[:MOST_PITFALLS], *more, *(f"{count} {status}" for status, count in others.items())])
