"""Canvas's gradebook: a column an assignment, headed `Title (id)`, and a row of maximums."""

import re

from logitlab.errors import UsageError, unknown
from logitlab.integrations.grade_sheet import GradeSheet, read_maximum
from logitlab.records.class_list import ClassList, points_possible
from logitlab.records.table import Table, TableRow
from logitlab.records.text import label

SOURCE = "In the course, choose Grades, Export, Export Entire Gradebook."
_ASSIGNMENT = re.compile(r"(?P<title>.*?)\s*\((?P<id>\d+)\)", re.DOTALL)
_TOTAL = re.compile(r"(Current|Final|Override) (Score|Points|Grade)")  # may end in a grading period, like (2027)
_KEPT = {"EX": "excused", "N/A": "not assigned to them, or graded anonymously"}


def open_sheet(class_list: ClassList, assignment: str | None) -> GradeSheet:
    table = class_list.table
    maximums = points_possible(table)
    if maximums is None:
        raise UsageError(f"{table.path} has no row of Points Possible, to scale the marks to. {SOURCE}")
    column = _choose_column(table, assignment)

    def protection(row: TableRow) -> str | None:
        return _KEPT.get(row.text(column).upper())

    decimal_mark = "," if re.search(r",\d\d?$", maximums.text(column)) else "."
    return GradeSheet(class_list, column, read_maximum(table, maximums, column, "Canvas"), decimal_mark, protection)


def _choose_column(table: Table, wanted: str | None) -> int:
    headings = enumerate(map(str.strip, table.header))
    assignments = {c: m for c, text in headings if (m := _ASSIGNMENT.fullmatch(text)) and not _TOTAL.search(text)}
    if not assignments:
        raise UsageError(f"{table.path} has no assignment. Create and publish it in Canvas, and export again.")
    found = list(assignments)
    if wanted is not None:
        exact = [c for c, match in assignments.items() if wanted.strip() in (match[0], match["title"], match["id"])]
        found = exact or [c for c, m in assignments.items() if label(wanted) in (label(m[0]), label(m["title"]))]
        if not found:
            titles = [match["title"] for match in assignments.values()]
            raise UsageError(f"{table.path}: {unknown('assignment', wanted, titles)}")
    if len(found) > 1:
        choices = ", ".join(repr(assignments[column][0]) for column in found)
        raise UsageError(f"{table.path} has several assignments. Pick one with --assignment: {choices}.")
    return found[0]
