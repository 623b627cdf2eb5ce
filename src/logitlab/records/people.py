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
class Person:
    id: str  # on a platform's sheet, the platform's own
    aliases: list[str]
    name: str
    section: str
    record: TableRow = field(repr=False)
    handed_in: str = ""  # the time, as the table spells it


@dataclass(frozen=True)
class ClassList:
    table: Table
    platform: str  # "canvas", "moodle", or "" for any other table
    people: list[Person]

    @staticmethod
    def read(path: Path) -> "ClassList":
        table = Table.read(path, HEADINGS)
        if _is_canvas(table):
            platform, people = "canvas", [p for p in _people(table) if p.record.text(table.column("id")) or p.aliases]
        elif _is_moodle(table):
            platform, people = "moodle", _participants(table)
        else:
            platform, people = "", _people(table)
        if not people:
            raise UsageError(f"{path} lists no students.")
        return ClassList(table, platform, people)

    def portable_ids(self, person: Person) -> list[str]:
        """Return the person's ids but for a platform's own, which means nothing elsewhere."""
        return person.aliases if self.platform else [person.id, *person.aliases]


def points_possible(table: Table) -> TableRow | None:
    """Return the row of Canvas's gradebook that holds each assignment's maximum."""
    return next((r for r in table.records if "pointspossible" in map(label, r.cells[:8])), None)


def moodle_grade_columns(table: Table) -> tuple[int, int] | None:
    """Return the columns of the grade and its maximum. In another language, their cells give them away."""
    grade, maximum = table.column("grade"), table.column("maximumgrade")
    if grade is not None and maximum is not None:
        return grade, maximum
    if not any(re.search("[(（]", heading) for heading in table.header[5:]):  # as in "Last modified (grade)"
        return None
    records = [record for record in table.records if _PARTICIPANT.fullmatch(record.text(0))]

    def is_maximum(column: int) -> bool:
        before, own, after = ({record.text(column + step) for record in records} for step in (-1, 0, 1))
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


def _participants(table: Table) -> list[Person]:
    identifier = table.column("identifier") or 0
    name = _name_column(table)
    ids = [column for column in table.columns(IDS) if column != identifier]
    people = []
    for record in table.records:
        if participant := _PARTICIPANT.fullmatch(record.text(identifier)):
            emails = [cell.strip() for cell in record.cells[:5] if _EMAIL.fullmatch(cell.strip())]
            aliases = list(dict.fromkeys([*_ids(record, ids), *emails]))
            full_name = tidied(record.text(name) or record.text(identifier))
            section, time = record.text(table.column("group")), record.text(table.column("lastmodifiedsubmission"))
            people.append(Person(participant[1], aliases, full_name, tidied(section), record, time.strip("-")))
    return people


def _name_column(table: Table) -> int | None:
    """The name comes second, unless blind marking leaves only the status between the identifier and the grade."""
    columns = moodle_grade_columns(table)
    if columns is None or table.columns(["maximumgrade"]):
        return table.column("fullname")
    return 1 if columns[0] > 2 else None


def _people(table: Table) -> list[Person]:
    first, last = table.columns(FIRST_NAMES)[:1], table.columns(LAST_NAMES)[:1]
    names = first + last if first and last else first + table.columns(NAMES)[:1] + last
    ids, section = table.columns(IDS), table.column(*SECTIONS)
    if not ids and not names:
        raise UsageError(
            f"{table.path} has no column named id, email, username or name. Its header reads: {listed(table.header)}."
        )
    people = []
    for record in table.records:
        name = " ".join(_cells(record, names))
        own_ids = _ids(record, ids) or [name]
        if own_ids[0] and not _is_remark(record):
            people.append(Person(own_ids[0], own_ids[1:], name, tidied(record.text(section)), record))
    return people


def _is_remark(record: TableRow) -> bool:
    """Tell a line like `Total: 25 students` from a student: it is one cell, and holds what no id or name does."""
    filled = [cell for cell in record.cells if cell.strip()]
    return len(filled) == 1 and bool(re.search(r"^#|^\W+$|:|\d\s|\s\d|^totals?$", filled[0].strip(), re.IGNORECASE))


def _ids(record: TableRow, columns: list[int]) -> list[str]:
    return [cell for cell in _cells(record, columns) if not _NO_ID.fullmatch(cell)]


def _cells(record: TableRow, columns: list[int]) -> list[str]:
    return [tidied(cell) for cell in map(record.text, columns) if cell]
