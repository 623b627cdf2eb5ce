"""Who is listed in a table: a roster of the instructor's own, Canvas's gradebook or Moodle's worksheet."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from logitlab.errors import UsageError
from logitlab.portable.reading.names import tidied
from logitlab.records.table import Table, TableRow
from logitlab.records.text import label, listed, number

IDS = (
    *("id", "studentid", "sid", "studentnumber", "studentno", "idnumber", "userid", "canvasid", "canvasuserid"),
    *("matriculationnumber", "matrikelnummer", "candidatenumber", "sisuserid", "sisid", "identifier", "uid"),
    *("username", "user", "login", "loginid", "sisloginid", "netid"),
    *("email", "emailaddress", "studentemail", "mail", "emailadresse"),
)
NAMES = ("name", "fullname", "studentname", "student")
FIRST_NAMES = ("firstname", "givenname", "forename", "first", "vorname", "prenom")
LAST_NAMES = ("lastname", "surname", "familyname", "last", "nachname", "nom")
SECTIONS = ("section", "sections", "sectionname", "tutorial", "labgroup", "group", "groups", "class")
HEADINGS = {*IDS, *NAMES, *FIRST_NAMES, *LAST_NAMES, *SECTIONS}

_PARTICIPANT = re.compile(r"\D+(\d+)")
_NO_ID = re.compile(r"\W+|0|#?n/a|nan|none|null|unknown", re.IGNORECASE)
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")


@dataclass(frozen=True)
class Member:
    id: str  # on a platform's sheet, the platform's own
    aliases: list[str]
    name: str
    section: str
    row: TableRow = field(repr=False)
    handed_in: str = ""  # the time, as the table spells it


@dataclass(frozen=True)
class ClassList:
    table: Table
    platform: str  # "canvas", "moodle", or "" for any other table
    members: list[Member]

    @staticmethod
    def read(path: Path) -> "ClassList":
        table = Table.read(path, HEADINGS)
        if _is_canvas(table):
            platform, members = "canvas", [p for p in _members(table) if p.row.text(table.column("id")) or p.aliases]
        elif _is_moodle(table):
            platform, members = "moodle", _participants(table)
        else:
            platform, members = "", _members(table)
        if not members:
            raise UsageError(f"{path} lists no students.")
        return ClassList(table, platform, members)

    def portable_ids(self, member: Member) -> list[str]:
        """Return the person's ids but for a platform's own, which means nothing elsewhere."""
        return member.aliases if self.platform else [member.id, *member.aliases]


def points_possible(table: Table) -> TableRow | None:
    """Return the row of Canvas's gradebook that holds each assignment's maximum."""
    return next((r for r in table.rows if "pointspossible" in map(label, r.cells[:8])), None)


def moodle_grade_columns(table: Table) -> tuple[int, int] | None:
    """Return the columns of the grade and its maximum. In another language, their cells give them away."""
    grade, maximum = table.column("grade"), table.column("maximumgrade")
    if grade is not None and maximum is not None:
        return grade, maximum
    if not any(re.search("[(（]", heading) for heading in table.header[5:]):  # as in "Last modified (grade)"
        return None
    rows = [row for row in table.rows if _PARTICIPANT.fullmatch(row.text(0))]

    def is_maximum(column: int) -> bool:
        before, own, after = ({row.text(column + step) for row in rows} for step in (-1, 0, 1))
        one_number = len(own) == 1 and bool(number(min(own)))
        grades_before = all(number(cell) is not None for cell in before - {""})
        return one_number and grades_before and all(cell and not re.search(r"[\d@]", cell) for cell in after)

    found = [column for column in range(3, len(table.header) - 2) if is_maximum(column)]
    return (found[0] - 1, found[0]) if len(found) == 1 else None


def _is_canvas(table: Table) -> bool:
    has_frame = all(table.columns(labels) for labels in (["student", "lastname"], ["id"], ["section"]))
    return has_frame and bool(points_possible(table) or table.columns(["sisloginid"]))


def _is_moodle(table: Table) -> bool:
    if table.columns(["identifier"]) and table.columns(["maximumgrade", "scale", "lastmodifiedgrade"]):
        return True
    return moodle_grade_columns(table) is not None


def _participants(table: Table) -> list[Member]:
    identifier = table.column("identifier") or 0
    name = _name_column(table)
    ids = [column for column in table.columns(IDS) if column != identifier]
    members = []
    for row in table.rows:
        if participant := _PARTICIPANT.fullmatch(row.text(identifier)):
            emails = [cell.strip() for cell in row.cells[:5] if _EMAIL.fullmatch(cell.strip())]
            aliases = list(dict.fromkeys([*_ids(row, ids), *emails]))
            full_name = tidied(row.text(name) or row.text(identifier))
            section, time = row.text(table.column("group")), row.text(table.column("lastmodifiedsubmission"))
            members.append(Member(participant[1], aliases, full_name, tidied(section), row, time.strip("-")))
    return members


def _name_column(table: Table) -> int | None:
    """The name comes second, unless blind marking leaves only the status between the identifier and the grade."""
    columns = moodle_grade_columns(table)
    if columns is None or table.columns(["maximumgrade"]):
        return table.column("fullname")
    return 1 if columns[0] > 2 else None


def _members(table: Table) -> list[Member]:
    first, last = table.columns(FIRST_NAMES)[:1], table.columns(LAST_NAMES)[:1]
    names = first + last if first and last else first + table.columns(NAMES)[:1] + last
    ids, section = table.columns(IDS), table.column(*SECTIONS)
    if not ids and not names:
        raise UsageError(
            f"{table.path} has no column named id, email, username or name. Its header reads: {listed(table.header)}."
        )
    members = []
    for row in table.rows:
        name = " ".join(_cells(row, names))
        own_ids = _ids(row, ids) or [name]
        if own_ids[0] and not _is_remark(row):
            members.append(Member(own_ids[0], own_ids[1:], name, tidied(row.text(section)), row))
    return members


def _is_remark(row: TableRow) -> bool:
    """Tell a line like `Total: 25 students` from a student: it is one cell, and holds what no id or name does."""
    filled = [cell for cell in row.cells if cell.strip()]
    return len(filled) == 1 and bool(re.search(r"^#|^\W+$|:|\d\s|\s\d|^totals?$", filled[0].strip(), re.IGNORECASE))


def _ids(row: TableRow, columns: list[int]) -> list[str]:
    return [cell for cell in _cells(row, columns) if not _NO_ID.fullmatch(cell)]


def _cells(row: TableRow, columns: list[int]) -> list[str]:
    return [tidied(cell) for cell in map(row.text, columns) if cell]
