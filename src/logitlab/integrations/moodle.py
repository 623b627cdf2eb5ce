"""Moodle's grading worksheet, and its zip of feedback files."""

import io
import re
import zipfile
from dataclasses import replace

from logitlab.errors import UsageError
from logitlab.integrations.grade_sheet import Filled, GradeSheet, read_maximum
from logitlab.records.class_list import ClassList, moodle_grade_columns
from logitlab.records.gradebook import Gradebook
from logitlab.records.table import TableRow
from logitlab.records.text import number

SOURCE = "In the assignment's submissions, choose Download grading worksheet."


def open_sheet(class_list: ClassList, assignment: str | None) -> GradeSheet:
    table = class_list.table
    if assignment is not None:
        raise UsageError("--assignment is for Canvas. A Moodle worksheet belongs to one assignment.")
    columns = moodle_grade_columns(table)
    if columns is None:
        raise UsageError(
            f"{table.path} has no Grade with a Maximum Grade. "
            "Set the assignment's grade type to Point, and download the worksheet again."
        )
    grade, maximum_column = columns
    first, *others = (member.row for member in class_list.members)
    maximum = read_maximum(table, first, maximum_column, "Moodle")
    if odd := next((row for row in others if number(row.text(maximum_column)) != maximum), None):
        raise table.error(odd, f"the maximum differs from that on line {first.line}. Download the worksheet again.")
    changeable = table.column("gradecanbechanged")

    def protection(row: TableRow) -> str | None:
        return "locked in Moodle's gradebook" if row.text(changeable).lower() == "no" else None

    # Moodle reads 7.5 in every language. In English it reads 7,5 as 7, so a spreadsheet's commas must go.
    if table.columns(["grade"]):
        class_list = replace(class_list, table=replace(table, rows=[_with_point(r, grade) for r in table.rows]))
    return GradeSheet(class_list, grade, maximum, ".", protection)


def feedback_zip(filled: Filled, gradebook: Gradebook) -> bytes:
    """Moodle splits a folder's name at its underscores. Before version 4.1 it needs the last one."""
    from logitlab.reports import feedback_page

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for member, row in filled.marked:
            name = " ".join(re.findall(r"[^\W_]+", member.name))[:60] or "Participant"
            file = zipfile.ZipInfo(f"{name}_{member.id}_assignsubmission_file_/feedback.html")
            page = feedback_page(gradebook, row).encode(errors="backslashreplace")
            archive.writestr(file, page, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _with_point(row: TableRow, column: int) -> TableRow:
    cell = re.sub(r"^(\s*\d+),(\d+\s*)$", r"\1.\2", row.cells[column])
    return replace(row, cells=[*row.cells[:column], cell, *row.cells[column + 1 :]])
