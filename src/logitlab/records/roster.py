"""Give submissions their names and sections, and a row to each student who handed in nothing."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from logitlab.records.matching import Directory, id_key, name_forms
from logitlab.records.people import ClassList, Person
from logitlab.records.results import GradedExercise, Mark, Student

NOTHING = "Nothing was handed in."


def read_roster(path: Path) -> ClassList:
    """A student who is listed once for each section is one student."""
    roster = ClassList.read(path)
    people: dict[str, Person] = {}
    for person in roster.people:
        first = people.setdefault(id_key(person.id), person)
        if first.name != person.name and not name_forms(first.name) & name_forms(person.name):
            message = f"{person.name} has the id {person.id}, as has {first.name} on line {first.record.line}."
            raise roster.table.error(person.record, message)
        sections = dict.fromkeys(filter(None, [first.section, person.section]))
        people[id_key(person.id)] = replace(first, section=", ".join(sections))
    return replace(roster, people=list(people.values()))


def enrol(students: list[Student], roster: ClassList | None, exercises: list[GradedExercise]) -> list[Student]:
    """Return the class, sorted by id. Nothing is left of an earlier roster in a row that was reused."""
    on_roster = None if roster is None else False
    students = [replace(s, on_roster=on_roster, section="", aliases=[], roster_time="") for s in students]
    if roster is None:
        return sorted(students, key=lambda student: student.id)
    by_id, by_name = identify(students, roster)
    rows = []
    for student in students:
        if person := by_id.get(student.id):
            student = replace(_as_listed(student, person), aliases=_aliases(student.id, person, roster))
        elif person := by_name.get(student.id):
            student = _as_listed(student, person)
        rows.append(student)
    present = {person.id for person in [*by_id.values(), *by_name.values()]}
    taken = {student.id.casefold() for student in students}
    for person in roster.people:
        if person.id not in present and not is_test_student(person, roster):
            free_id = f"{person.id} (roster)" if person.id.casefold() in taken else person.id
            rows.append(_absentee(free_id, person, roster, exercises))
    return sorted(rows, key=lambda student: student.id)


def identify(students: list[Student], roster: ClassList) -> tuple[dict[str, Person], dict[str, Person]]:
    """Return whom each student's id fits, and else their whole name, if neither side has it twice."""
    directory = Directory(roster)
    found = {student.id: directory.by_id(student) for student in students}
    by_id = {student_id: people[0] for student_id, people in found.items() if len(people) == 1}
    namesakes = {student.id: directory.by_name(student) for student in students if not found[student.id]}
    claims = Counter(person.id for people in [by_id.values(), *namesakes.values()] for person in people)
    by_name = {key: people[0] for key, people in namesakes.items() if len(people) == 1 and claims[people[0].id] == 1}
    return by_id, by_name


def enrol_as_before(
    new: list[Student], replaced: dict[str, list[Student]], kept: list[Student], exercises: list[GradedExercise]
) -> list[Student]:
    """Return the class without the roster at hand: a new row takes what it gave the row that is replaced."""
    rows = [row if row.submitted else _with_nothing(row, exercises) for row in kept]
    for row in new:
        old = next((old for old in replaced[row.id] if old.on_roster), replace(row, on_roster=False))
        listing = {key: getattr(old, key) for key in ("name", "on_roster", "section", "aliases", "roster_time")}
        rows.append(replace(row, **listing))
    return sorted(rows, key=lambda student: student.id)


def is_test_student(person: Person, class_list: ClassList) -> bool:
    """Canvas lists the account behind its Student View."""
    return class_list.platform == "canvas" and "teststudent" in name_forms(person.name)


def _as_listed(student: Student, person: Person) -> Student:
    name = person.name or student.name
    return replace(student, name=name, section=person.section, on_roster=True, roster_time=person.handed_in)


def _aliases(student_id: str, person: Person, roster: ClassList) -> list[str]:
    return [alias for alias in roster.portable_ids(person) if alias != student_id]


def _absentee(student_id: str, person: Person, roster: ClassList, exercises: list[GradedExercise]) -> Student:
    student = Student(student_id, 0.0, 0.0, [NOTHING], {}, platform=roster.platform, submitted=False)
    return _with_nothing(replace(_as_listed(student, person), aliases=_aliases(student_id, person, roster)), exercises)


def _with_nothing(student: Student, exercises: list[GradedExercise]) -> Student:
    marks = {exercise.name: Mark("missing", 0.0, exercise.points) for exercise in exercises}
    return replace(student, exercises=marks, max_score=round(sum(exercise.points for exercise in exercises), 6))
