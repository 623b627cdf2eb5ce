"""Fill in one column of a platform's sheet, and account for everyone on either side."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal

from logitlab.errors import UsageError
from logitlab.records.class_list import ClassList, Member
from logitlab.records.gradebook import Gradebook, Row
from logitlab.records.identity import Directory, described
from logitlab.records.roster import is_test_student
from logitlab.records.table import Table, TableRow, to_csv
from logitlab.records.text import listed, number, points

NOT_IN_SHEET = "Match no one in the sheet, so their marks go nowhere"
UNCLEAR = "Left as they were, since the match is not one to one"
NO_SUBMISSION = "Left as they were, with no submission"
UNGRADED = "Left as they were, since they are UNGRADED"
PROTECTED = "Left as they were, since the sheet says so"
REPLACED = "Had another mark in the sheet"
ADJUSTED = "Changed by your decisions"
HEADINGS = (ADJUSTED, REPLACED, PROTECTED, NO_SUBMISSION, UNGRADED, UNCLEAR, NOT_IN_SHEET)


@dataclass(frozen=True)
class GradeSheet:
    class_list: ClassList
    column: int
    maximum: float
    decimal_mark: str
    protection: Callable[[TableRow], str | None]  # why a row must keep its mark, if it must

    @property
    def table(self) -> Table:
        return self.class_list.table

    @property
    def delimiter(self) -> str:
        """Both platforms read commas and semicolons."""
        return ";" if self.table.delimiter == ";" else ","


@dataclass
class Filled:
    sheet: GradeSheet
    marks: dict[int, str] = field(default_factory=dict)  # by line
    marked: list[tuple[Member, Row]] = field(default_factory=list)
    remarks: dict[str, list[str]] = field(default_factory=lambda: {heading: [] for heading in HEADINGS})

    def to_csv(self) -> str:
        table, column = self.sheet.table, self.sheet.column
        rows = [
            [*r.cells[:column], self.marks.get(r.line, r.cells[column]), *r.cells[column + 1 :]] for r in table.rows
        ]
        return to_csv([table.header, *rows], self.sheet.delimiter, table.has_bom)


def read_maximum(table: Table, row: TableRow, column: int, platform: str) -> float:
    maximum = number(row.text(column))
    if not maximum:
        advice = f"Give the assignment a maximum in points on {platform}, and download the sheet again."
        raise table.error(row, f"marks cannot be scaled to the maximum {row.text(column)!r}. {advice}")
    return maximum


def fill(sheet: GradeSheet, gradebook: Gradebook) -> Filled:
    filled, directory = Filled(sheet), Directory(sheet.class_list)
    claims: dict[int, list[Row]] = defaultdict(list)
    unclear: set[int] = set()
    for row in gradebook.rows:
        if not row.student.work.submitted and row.final is None:
            continue
        members = directory.by_id(row.student)
        for member in members:
            claims[member.row.line].append(row)
        if len(members) > 1:
            unclear.update(member.row.line for member in members)
        if not members:
            mark = "ungraded" if row.final is None else f"{points(row.final)} of {points(gradebook.max_score)}"
            filled.remarks[NOT_IN_SHEET].append(f"{described(row.student)}: {mark}")
    if not claims:
        ours = listed([described(row.student) for row in gradebook.rows[:3]])
        theirs = listed([described(member) for member in sheet.class_list.members[:3]])
        raise UsageError(
            f"No submission matches anyone in {sheet.table.path}. Is it this assignment's sheet? "
            f"The results have {ours}; the sheet has {theirs}."
        )
    for member in sheet.class_list.members:
        rows = claims.get(member.row.line, [])
        if len(rows) > 1 or member.row.line in unclear:
            whose = listed([row.student.id for row in rows])
            filled.remarks[UNCLEAR].append(f"{described(member)}, line {member.row.line}: {whose}")
        elif rows or not is_test_student(member, sheet.class_list):
            _enter(filled, member, rows[0] if rows else None, gradebook.max_score)
    return filled


def _enter(filled: Filled, member: Member, row: Row | None, max_score: float) -> None:
    sheet, who, remarks = filled.sheet, described(member), filled.remarks
    before = member.row.text(sheet.column)
    if row is None or row.final is None:
        remarks[UNGRADED if row else NO_SUBMISSION].append(f"{who}: keeps {before}" if before else who)
        return
    if protection := sheet.protection(member.row):
        remarks[PROTECTED].append(f"{who}: {protection}")
        return
    mark = _scaled(row.final, max_score, sheet.maximum)
    filled.marks[member.row.line] = mark.replace(".", sheet.decimal_mark)
    filled.marked.append((member, row))
    if before and number(before) != float(mark):
        remarks[REPLACED].append(f"{who}: {before} -> {mark}")
    if row.final != row.earned:
        earned = "no mark" if row.earned is None else _scaled(row.earned, max_score, sheet.maximum)
        remarks[ADJUSTED].append(f"{who}: earned {earned}, final {mark}")


def _scaled(mark: float, max_score: float, maximum: float) -> str:
    """Round to the two decimals that the platforms show, but never past the maximum: Moodle would skip that."""
    exact = Decimal(str(mark)) * Decimal(str(maximum)) / Decimal(str(max_score))
    return str(min(exact.quantize(Decimal("0.01"), ROUND_HALF_UP), Decimal(str(maximum)), key=float))
