"""Give submissions their names and sections, and a row to each student who handed in nothing."""

from dataclasses import replace
from pathlib import Path

from logitlab.records.class_list import ClassList, Member
from logitlab.records.identity import id_key, identify, is_same_name, name_forms
from logitlab.records.marks import GradedExercise, GradedWork
from logitlab.records.students import Enrolment, Person, Student


def read_roster(path: Path) -> ClassList:
    """A student who is listed once for each section is one student."""
    roster = ClassList.read(path)
    members: dict[str, Member] = {}
    for member in roster.members:
        first = members.setdefault(id_key(member.id), member)
        if first.name != member.name and not is_same_name(first.name, member.name):
            message = f"{member.name} has the id {member.id}, as has {first.name} on line {first.row.line}."
            raise roster.table.error(member.row, message)
        sections = dict.fromkeys(filter(None, [first.section, member.section]))
        members[id_key(member.id)] = replace(first, section=", ".join(sections))
    return replace(roster, members=list(members.values()))


def enrol(students: list[Student], roster: ClassList | None, exercises: list[GradedExercise]) -> list[Student]:
    """Return the class, sorted by id, given those who handed something in."""
    if roster is None:
        return sorted(students, key=lambda student: student.id)
    by_id, by_name = identify(students, roster)
    rows = []
    for student in students:
        member = by_id.get(student.id) or by_name.get(student.id)
        aliases = roster.portable_ids(member) if member and student.id in by_id else []  # a name is too weak a link
        rows.append(_enrolled(student, member, aliases) if member else student)
    present = {member.id for member in [*by_id.values(), *by_name.values()]}
    taken = {student.id.casefold() for student in students}
    for member in roster.members:
        if member.id not in present and not is_test_student(member, roster):
            free_id = f"{member.id} (roster)" if member.id.casefold() in taken else member.id
            absentee = Student(Person(free_id, member.name, roster.platform), GradedWork.nothing(exercises))
            rows.append(_enrolled(absentee, member, roster.portable_ids(member)))
    return sorted(rows, key=lambda student: student.id)


def enrol_as_before(
    new: list[Student], replaced: dict[str, list[Student]], kept: list[Student], exercises: list[GradedExercise]
) -> list[Student]:
    """Return the class without the roster at hand: a new row takes what it gave the row that is replaced."""
    rows = [row if row.work.submitted else replace(row, work=GradedWork.nothing(exercises)) for row in kept]
    for row in new:
        rows.append(replace(row, enrolment=next((old.enrolment for old in replaced[row.id] if old.enrolment), None)))
    return sorted(rows, key=lambda student: student.id)


def is_test_student(member: Member, class_list: ClassList) -> bool:
    """Canvas lists the account behind its Student View."""
    return class_list.platform == "canvas" and "teststudent" in name_forms(member.name)


def _enrolled(student: Student, member: Member, ids: list[str]) -> Student:
    aliases = [each for each in ids if each != student.id]
    return replace(student, enrolment=Enrolment(member.name or student.name, member.section, aliases, member.handed_in))
