"""A student in one set of results: who they are, what the roster says of them, and their work."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from logitlab.intake import Entry
from logitlab.records.marks import GradedWork


@dataclass(frozen=True)
class Person:
    """As their work, or else the roster, names them."""

    id: str
    name: str = ""
    platform: str = ""  # whose export the id comes from
    former_ids: list[str] = field(default_factory=list)  # of the earlier rows that this one replaced
    doubt: str = ""  # for the instructor: why this may not be exactly one student
    is_certain: bool = False  # the platform's download was read, and left no doubt

    @property
    def ids(self) -> list[str]:
        return [self.id, *self.former_ids]


@dataclass(frozen=True)
class Enrolment:
    """What the roster says."""

    name: str = ""
    section: str = ""
    aliases: list[str] = field(default_factory=list)  # their other ids
    handed_in: str = ""  # the time, as a Moodle worksheet spells it


@dataclass(frozen=True)
class Receipt:
    """How the work arrived."""

    late: bool = False  # as the platform marked it
    at: str | None = None
    lost: list[str] = field(default_factory=list)  # the exercises that earned points in earlier work, and are gone


@dataclass(frozen=True)
class Student:
    person: Person
    work: GradedWork
    receipt: Receipt = Receipt()
    enrolment: Enrolment | None = None  # None if there is no roster, or they are not on it

    @staticmethod
    def of(entry: Entry, work: GradedWork) -> "Student":
        is_certain = bool(entry.name) and not entry.doubt
        person = Person(entry.id, entry.name, entry.platform, doubt=entry.doubt, is_certain=is_certain)
        return Student(person, work, Receipt(entry.late, entry.submitted_at))

    @property
    def id(self) -> str:
        return self.person.id

    @property
    def name(self) -> str:
        return self.enrolment.name if self.enrolment else self.person.name

    @property
    def section(self) -> str:
        return self.enrolment.section if self.enrolment else ""

    @property
    def aliases(self) -> list[str]:
        return self.enrolment.aliases if self.enrolment else []

    def among(self, earlier: Mapping[str, "Student"]) -> "Student | None":
        """Find this student among earlier ones, by id."""
        return next((earlier[each] for each in self.person.ids if each in earlier), None)
