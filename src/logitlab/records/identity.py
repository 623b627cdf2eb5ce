"""Who is who: the one place where ids and names are compared."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Generic, TypeVar

from logitlab.portable.reading.names import nfc, stem
from logitlab.records.class_list import ClassList, Member
from logitlab.records.students import Student
from logitlab.records.text import label, words

T = TypeVar("T")


class Lookup(Generic[T]):
    """Finds the items that have any of some keys, in their own order."""

    def __init__(self, items: Sequence[T], keys: Callable[[T], Iterable[Hashable]]) -> None:
        self._items, self._places = items, defaultdict[Hashable, set[int]](set)
        for place, item in enumerate(items):
            for key in filter(None, keys(item)):
                self._places[key].add(place)

    def __call__(self, *keys: Hashable) -> list[T]:
        return [self._items[place] for place in sorted({place for key in keys for place in self._places.get(key, ())})]


class Directory:
    """Looks a student up on a class list. A result of several members means that it cannot be told which."""

    def __init__(self, class_list: ClassList) -> None:
        self._platform, members, portable = class_list.platform, class_list.members, class_list.portable_ids
        self._with_id = Lookup(members, lambda member: [id_key(member.id)])
        self._with_alias = Lookup(members, lambda member: map(id_key, portable(member)))
        self._with_mailbox = Lookup(members, lambda member: (id_key(a.partition("@")[0]) for a in portable(member)))
        self._with_name = Lookup(members, lambda member: name_forms(member.name))

    def by_id(self, student: Student) -> list[Member]:
        """A platform's own ids are small numbers that mean nothing elsewhere, so a name must bear them out."""
        own, platform = id_key(student.id), student.person.platform
        if platform == self._platform == "canvas":
            return self._with_id(own)
        if platform == self._platform == "moodle" or (platform == "canvas" and not self._platform):
            found = (self._with_id if self._platform else self._with_alias)(own)
            return [member for member in found if _bears_out(student, member)]
        keys = [] if platform in ("canvas", "moodle") else [own, id_key(stem(_uncounted(student.id)))]
        found = self._with_alias(*keys, *map(id_key, student.aliases))
        if not platform:
            found += [member for member in self._with_id(*keys) if member not in found and _bears_out(student, member)]
        return found or self._with_mailbox(*keys)

    def by_name(self, student: Student) -> list[Member]:
        return self._with_name(*name_forms(student.name or student.id))


def identify(students: Sequence[Student], roster: ClassList | None) -> tuple[dict[str, Member], dict[str, Member]]:
    """Return whom each student's id fits, and else their whole name, if neither side has it twice."""
    if roster is None:
        return {}, {}
    directory = Directory(roster)
    found = {student.id: directory.by_id(student) for student in students}
    by_id = {student_id: members[0] for student_id, members in found.items() if len(members) == 1}
    namesakes = {student.id: directory.by_name(student) for student in students if not found[student.id]}
    claims = Counter(member.id for members in [by_id.values(), *namesakes.values()] for member in members)
    by_name = {key: each[0] for key, each in namesakes.items() if len(each) == 1 and claims[each[0].id] == 1}
    return by_id, by_name


def typed_lookup(students: Sequence[Student]) -> Callable[[str], list[Student]]:
    """Return what finds the students whom an instructor may mean: by their very id, by any id, or by name."""
    with_very_id = Lookup(students, lambda student: [student.id])
    with_label = Lookup(students, lambda s: [*map(id_key, [*s.person.ids, *s.aliases]), _in_any_order(s.name)])
    return lambda typed: with_very_id(typed) or with_label(id_key(typed)) or with_label(_in_any_order(typed))


def id_key(text: str) -> str:
    """Spell an id one way, whatever a spreadsheet did to it: `00123` and `123.0` are `123`."""
    return re.sub(r"^0*(\d+)(?:[.,]0+)?$", r"\1", nfc(text).strip().casefold())


def bare_id(student: Student) -> str:
    """Undo what keeps two entries apart: `ana.py` is `ana`, and Canvas's `4021 (2)` is `4021`."""
    whole = _uncounted(student.id)
    return id_key(whole if student.person.platform else stem(whole) if stem(whole) != whole else student.id)


def name_forms(name: str) -> set[str]:
    """`Jane Doe`, `Doe, Jane` and Canvas's `doejane` have a form in common."""
    parts = words(name)[:12]
    return {"".join(parts[turn:] + parts[:turn]) for turn in range(len(parts))}


def is_same_name(first: str, second: str) -> bool:
    return bool(name_forms(first) & name_forms(second))


def may_be_one(first: str, second: str) -> bool:
    """Either name may be Canvas's."""
    return _shares_a_word(first, label(second)) or _shares_a_word(second, label(first)) or is_same_name(first, second)


def described(who: Student | Member) -> str:
    return f"{who.name} ({who.id})" if who.name and who.name != who.id else who.id


def _bears_out(student: Student, member: Member) -> bool:
    """Tell whether the names share a word. Under blind marking, that is Moodle's word for "Participant"."""
    if not student.name or not member.name:
        return True
    ours = label(student.name) if student.person.platform == "canvas" else words(student.name)
    theirs = " ".join(filter(str.isalpha, words(f"{member.name} {member.row.text(0)}")))
    return _shares_a_word(theirs, ours) or is_same_name(student.name, member.name)


def _shares_a_word(name: str, other: str | list[str]) -> bool:
    """`other` is a name's words or, as Canvas writes it, those words joined."""
    return any(len(word) > 1 and word in other for word in words(name))


def _uncounted(student_id: str) -> str:
    return re.sub(r" \(\d+\)$", "", student_id)


def _in_any_order(name: str) -> str:
    return " ".join(sorted(words(name)))
