"""Which earlier rows a new class replaces, and which stay."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from logitlab.errors import UsageError, unknown
from logitlab.intake import Entry
from logitlab.intake.downloads import other_ids
from logitlab.records.class_list import ClassList, Member
from logitlab.records.identity import Lookup, bare_id, described, id_key, identify, may_be_one, name_forms
from logitlab.records.students import Student
from logitlab.records.text import label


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
        named = {form: row for row in self.kept if row.work.submitted for form in name_forms(row.name or row.id)}
        pairs = ((row, named.get(label(row.name or row.id))) for row in new)
        return [
            f"{described(row)} and {described(old)} may be one student. If so, grade again with --remove {old.id}."
            for row, old in pairs
            if old and old.person.platform != row.person.platform
        ]


def turnover(
    earlier: list[Student], new: list[Student], entries: list[Entry], roster: ClassList | None, removal: Removal
) -> Turnover:
    """`new` has a row, as yet without marks, for each entry. With no `roster`, the rows' aliases tell who is who."""
    (by_id, by_name), (new_by_id, new_by_name) = identify(earlier, roster), identify(new, roster)
    members, new_ids = by_name | by_id, {row.id for row in new}
    with_key = Lookup(earlier, lambda row: _keys(row, members.get(row.id), by_alias=not roster))
    replaced, placeholders = {}, _placeholders(earlier) | _placeholders(new)

    def look_up(row: Student, *keys: tuple[str, str]) -> list[Student]:
        """A row whose very id is in the new class belongs to that entry alone."""
        return [old for old in with_key(*keys) if old.id == row.id or old.id not in new_ids]

    for row, entry in zip(new, entries, strict=True):
        member = new_by_id.get(row.id) or new_by_name.get(row.id)
        same = {old.id: old for old in look_up(row, *sorted(other_ids(entry)))}
        for old in look_up(row, ("member", member.id)) if member else []:
            # A name lets new work fill an absentee's row, but replaces no marks. A platform has one id a person.
            if (
                not old.work.submitted
                or row.id in new_by_id
                and (not row.person.platform or old.person.platform != row.person.platform)
            ):
                same[old.id] = old
        for old in look_up(row, ("id", row.id), ("id", bare_id(row))):
            names = _name(old, members.get(old.id)), _name(row, member)
            if old.id in same or not placeholders.isdisjoint(names) or may_be_one(*names):
                same[old.id] = old
            elif not old.work.submitted or old.id not in removal.ids and not removal.others:
                way_out = f"give up the earlier row with --remove {old.id}" if old.work.submitted else "give --roster"
                whose = f"{old.id} is {names[0]} in the results, and {names[1]} in this class"
                raise UsageError(f"{whose}. Choose another --out, or {way_out}.")
        replaced[row.id] = list(same.values())

    gone = {old.id for rows in replaced.values() for old in rows}
    _require_removable(removal.ids, earlier, gone)
    kept = [old for old in earlier if old.id not in gone and old.id not in removal.ids]
    return Turnover([old for old in kept if not (removal.others and old.work.submitted)], replaced)


def _keys(row: Student, member: Member | None, by_alias: bool) -> Iterator[tuple[str, str]]:
    if member:
        yield "member", member.id
    if row.work.submitted or by_alias:
        yield row.person.platform, row.id
        yield from (("id", each) for each in (row.id, bare_id(row), *map(id_key, row.aliases if by_alias else [])))


def _name(student: Student, member: Member | None) -> str:
    return member.name if member and member.name else student.name


def _placeholders(rows: list[Student]) -> set[str]:
    """Blind marking gives everyone one name."""
    uses = Counter(row.name for row in rows)
    return {"", "Participant", *(name for name, count in uses.items() if count > max(1, len(rows) / 2))}


def _require_removable(ids: Collection[str], earlier: list[Student], replaced: set[str]) -> None:
    known = {row.id for row in earlier if row.work.submitted}
    for student_id in ids:
        if student_id not in known:
            raise UsageError(f"--remove: {unknown('submission in the results with the id', student_id, known)}")
        if student_id in replaced:
            raise UsageError(f"--remove: this class holds work of {student_id}. Take it out of the class first.")
