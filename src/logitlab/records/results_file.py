"""`results.json`. Scripts rely on its keys, so a student is one flat row there."""

import json
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any

import msgspec

from logitlab.errors import UsageError
from logitlab.files import write_atomically
from logitlab.portable.checking.verdict import Status
from logitlab.portable.feedback import Feedback, as_text
from logitlab.records.marks import GradedWork, Mark
from logitlab.records.plain_feedback import read_plain_feedback
from logitlab.records.results import Results
from logitlab.records.students import Enrolment, Person, Receipt, Student

FORMAT = 1
FILE_NAME = "results.json"
HEAD = ("title", "seed", "provenance", "exercises", "lessons", "solution_hashes", "groups", "chosen", "unfinished")


class StoredMark(msgspec.Struct):
    status: Status
    score: float
    max_score: float
    pitfalls: list[str] = []
    feedback: str = ""
    code: str = ""
    fingerprint: str = ""
    needs: list[str] = []
    feedback_record: Feedback | msgspec.UnsetType = msgspec.UNSET  # 0.1.0 wrote none
    if_counted: "StoredMark | msgspec.UnsetType" = msgspec.UNSET

    @staticmethod
    def of(mark: Mark) -> "StoredMark":
        stored = StoredMark(mark.status, mark.score, mark.max_score, mark.pitfalls, "", mark.code, mark.fingerprint)
        stored.needs = mark.needs
        if mark.feedback:
            stored.feedback, stored.feedback_record = as_text(mark.feedback), _pruned(mark.feedback)
        if mark.if_counted:
            stored.if_counted = StoredMark.of(mark.if_counted)
        return stored

    def mark(self) -> Mark:
        feedback = self.feedback_record or read_plain_feedback(self.feedback)
        rest = self.code, self.fingerprint, self.needs, self.if_counted.mark() if self.if_counted else None
        return Mark(self.status, self.score, self.max_score, self.pitfalls, feedback, *rest)


class StoredStudent(msgspec.Struct):
    id: str
    score: float
    max_score: float
    notes: list[str]
    exercises: dict[str, StoredMark]
    name: str = ""
    platform: str = ""
    late: bool = False
    submitted_at: str | None = None
    readable: bool = True
    digest: str = ""
    submitted: bool = True
    on_roster: bool | None = None  # None if there was no roster
    section: str = ""
    aliases: list[str] = []
    roster_time: str = ""
    overridden: dict[str, str] = {}
    own_name: str | None = None  # 0.1.0 wrote none
    is_certain: bool = False
    former_ids: list[str] = []
    stale: str = ""
    lost: list[str] = []
    doubt: str = ""

    @staticmethod
    def of(student: Student, has_roster: bool = False, pins: dict[str, str] | None = None) -> "StoredStudent":
        person, work, receipt = student.person, student.work, student.receipt
        marks = {name: StoredMark.of(mark) for name, mark in work.marks.items()}
        return StoredStudent(
            *(person.id, work.score, work.max_score, work.notes, marks, student.name, person.platform),
            *(receipt.late, receipt.at, work.readable, work.digest, work.submitted),
            on_roster=bool(student.enrolment) if has_roster else None,
            section=student.section,
            aliases=student.aliases,
            roster_time=student.enrolment.handed_in if student.enrolment else "",
            overridden=pins or {},
            own_name=person.name,
            is_certain=person.is_certain,
            former_ids=person.former_ids,
            stale=work.stale,
            lost=receipt.lost,
            doubt=person.doubt,
        )

    def student(self) -> Student:
        is_rosters_name = self.on_roster and self.submitted and not self.platform
        own_name = self.own_name if self.own_name is not None else "" if is_rosters_name else self.name
        marks = {name: stored.mark() for name, stored in self.exercises.items()}
        return Student(
            Person(self.id, own_name, self.platform, self.former_ids, self.doubt, self.is_certain),
            GradedWork(marks, self.notes, self.readable, self.digest, self.submitted, self.stale),
            Receipt(self.late, self.submitted_at, self.lost),
            Enrolment(self.name, self.section, self.aliases, self.roster_time) if self.on_roster else None,
        )

    def dumps(self) -> str:
        return json.dumps(msgspec.to_builtins(self))  # msgspec's own refuses the lone surrogates of odd file names


def dumps(results: Results) -> str:
    """Return the document, with one line for each student."""
    head = {"format": FORMAT} | {key: getattr(results, key) for key in HEAD}
    rows = (StoredStudent.of(each, results.has_roster, results.pins.get(each.id)).dumps() for each in results.students)
    return json.dumps(msgspec.to_builtins(head))[:-1] + ', "students": [\n' + ",\n".join(rows) + "\n]}\n"


def save_results(results: Results, folder: Path) -> None:
    write_atomically(folder / FILE_NAME, dumps(results))


def load_results(path: Path) -> Results:
    """Read a results file, or the one in a results folder."""
    try:
        path = path / FILE_NAME if path.is_dir() else path
        data = json.loads(path.read_bytes())
        if data["format"] > FORMAT:
            raise UsageError(f"{path} was written by a newer logitlab. Upgrade to read it.")
        rows = msgspec.convert(data["students"], list[StoredStudent])
        head = msgspec.convert(data | {"students": []}, Results)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}. `logitlab grade` writes it.") from error
    except (ValueError, KeyError, TypeError, RecursionError, msgspec.ValidationError) as error:
        detail = f" {error}." if isinstance(error, msgspec.ValidationError) else ""
        raise UsageError(f"{path} is damaged, or was not written by logitlab.{detail}") from error
    pins = {row.id: row.overridden for row in rows if row.overridden}
    has_roster = any(row.on_roster is not None for row in rows)
    return replace(head, students=[row.student() for row in rows], has_roster=has_roster, pins=pins)


def _pruned(data: Any) -> Any:
    """Leave out the fields that have their defaults, as most do."""
    if is_dataclass(data):
        values = ((field, getattr(data, field.name)) for field in fields(data))
        return {field.name: _pruned(value) for field, value in values if value != field.default}
    return list(map(_pruned, data)) if isinstance(data, tuple) else data
