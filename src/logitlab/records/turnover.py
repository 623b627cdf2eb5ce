"""Which earlier rows a new class replaces, and which stay."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace

from logitlab.errors import UsageError, unknown
from logitlab.intake import Entry
from logitlab.intake.downloads import other_ids
from logitlab.portable.reading.names import stem
from logitlab.records.matching import described, id_key, name_forms, uncounted
from logitlab.records.people import ClassList, Person
from logitlab.records.results import Student
from logitlab.records.roster import identify
from logitlab.records.text import label, words


@dataclass(frozen=True)
class Removal:
    """The earlier rows that the instructor wants gone."""

    ids: Collection[str] = ()
    others: bool = False  # all whom the new class does not hold


@dataclass(frozen=True)
class Turnover:
    kept: list[Student]  # absentees too
    replaced: dict[str, list[Student]]  # by the id of the new row

    def twins(self, new: list[Student]) -> list[str]:
        """Point out a kept row that bears a new one's name, but came another way."""
        named = {form: row for row in self.kept if row.submitted for form in name_forms(row.name or row.id)}
        pairs = ((row, named.get(label(row.name or row.id))) for row in new)
        return [
            f"{described(row)} and {described(old)} may be one student. If so, grade again with --remove {old.id}."
            for row, old in pairs
            if old and old.platform != row.platform
        ]


def turnover(
    earlier: list[Student], new: list[Student], entries: list[Entry], roster: ClassList | None, removal: Removal
) -> Turnover:
    """`new` has a row, as yet without marks, for each entry. With no `roster`, the rows' aliases tell who is who."""
    people = _people(earlier, roster)
    new_by_id, new_by_name = identify(new, roster) if roster else ({}, {})
    index, new_ids = _index(earlier, people, by_alias=not roster), {row.id for row in new}
    replaced, placeholders = {}, _placeholders(earlier) | _placeholders(new)

    def look_up(row: Student, *keys: tuple[str, str]) -> list[Student]:
        """A row whose very id is in the new class belongs to that entry alone."""
        return [old for key in keys for old in index.get(key, []) if old.id == row.id or old.id not in new_ids]

    for row, entry in zip(new, entries, strict=True):
        person = new_by_id.get(row.id) or new_by_name.get(row.id)
        same = {old.id: old for old in look_up(row, *sorted(other_ids(entry)))}
        for old in look_up(row, ("person", person.id)) if person else []:
            # A name lets new work fill an absentee's row, but replaces no marks. A platform has one id a person.
            if not old.submitted or row.id in new_by_id and (not row.platform or old.platform != row.platform):
                same[old.id] = old
        for old in look_up(row, ("id", row.id), ("id", _key(row))):
            names = _name(old, people.get(old.id)), _name(row, person)
            if old.id in same or not placeholders.isdisjoint(names) or _may_be_one(*names):
                same[old.id] = old
            elif not old.submitted or old.id not in removal.ids and not removal.others:
                way_out = f"give up the earlier row with --remove {old.id}" if old.submitted else "give --roster"
                whose = f"{old.id} is {names[0]} in the results, and {names[1]} in this class"
                raise UsageError(f"{whose}. Choose another --out, or {way_out}.")
        replaced[row.id] = list(same.values())

    gone = {old.id for rows in replaced.values() for old in rows}
    _require_removable(removal.ids, earlier, gone)
    kept = [old for old in earlier if old.id not in gone and old.id not in removal.ids]
    return Turnover([old for old in kept if not (removal.others and old.submitted)], replaced)


def without_roster(student: Student) -> Student:
    """Leave a row only what came with its work. A row of 0.1.0 has just the one name."""
    fallback = student.name if student.platform or not student.submitted else ""
    return replace(student, name=fallback if student.own_name is None else student.own_name, aliases=[])


def _index(rows: list[Student], people: dict[str, Person], by_alias: bool) -> dict[tuple[str, str], list[Student]]:
    index = defaultdict(list)
    for row in rows:
        keys = [("person", people[row.id].id)] if row.id in people else []
        if row.submitted or by_alias:
            ids = {row.id, _key(row), *map(id_key, row.aliases if by_alias else [])}
            keys += [(row.platform, row.id), *(("id", each) for each in ids)]
        for key in keys:
            index[key].append(row)
    return index


def _people(rows: list[Student], roster: ClassList | None) -> dict[str, Person]:
    by_id, by_name = identify(rows, roster) if roster else ({}, {})
    return by_name | by_id


def _key(student: Student) -> str:
    """Undo what keeps two entries apart: `ana.py` is `ana`, and Canvas's `4021 (2)` is `4021`."""
    whole = uncounted(student.id)
    return id_key(whole if student.platform else stem(whole) if stem(whole) != whole else student.id)


def _name(student: Student, person: Person | None) -> str:
    return person.name if person and person.name else student.name


def _placeholders(rows: list[Student]) -> set[str]:
    """Blind marking gives everyone one name."""
    uses = Counter(row.name for row in rows)
    return {"", "Participant", *(name for name, count in uses.items() if count > max(1, len(rows) / 2))}


def _may_be_one(first: str, second: str) -> bool:
    """Canvas joins a name's words, so one word within the other name will do."""
    pairs = ((first, second), (second, first))
    shared = (word for one, other in pairs for word in words(one) if len(word) > 1 and word in label(other))
    return any(shared) or bool(name_forms(first) & name_forms(second))


def _require_removable(ids: Collection[str], earlier: list[Student], replaced: set[str]) -> None:
    known = {row.id for row in earlier if row.submitted}
    for student_id in ids:
        if student_id not in known:
            raise UsageError(f"--remove: {unknown('submission in the results with the id', student_id, known)}")
        if student_id in replaced:
            raise UsageError(f"--remove: this class holds work of {student_id}. Take it out of the class first.")
