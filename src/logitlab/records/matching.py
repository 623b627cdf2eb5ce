"""Which person on a list a submission belongs to."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from logitlab.portable.reading.names import nfc, stem
from logitlab.records.people import ClassList, Person
from logitlab.records.results import Student
from logitlab.records.text import label, words


class Directory:
    """Looks a student up. A result of several people means that it cannot be told which."""

    def __init__(self, class_list: ClassList) -> None:
        self._platform, self._people = class_list.platform, class_list.people
        self._ids = self._index(lambda person: [id_key(person.id)])
        self._aliases = self._index(lambda person: map(id_key, class_list.portable_ids(person)))
        self._mailboxes = self._index(lambda p: (id_key(a.partition("@")[0]) for a in class_list.portable_ids(p)))
        self._names = self._index(lambda person: name_forms(person.name))

    def by_id(self, student: Student) -> list[Person]:
        """A platform's own ids are small numbers that mean nothing elsewhere, so a name must bear them out."""
        own = id_key(student.id)
        if student.platform == self._platform == "canvas":
            return self._find(self._ids, [own])
        if student.platform == self._platform == "moodle" or (student.platform == "canvas" and not self._platform):
            places = self._places(self._ids if self._platform else self._aliases, [own])
            return [self._people[place] for place in sorted(places) if _may_be(student, self._people[place])]
        # Two entries of one student are called `ana.py` and `ana.ipynb`, or `4021` and `4021 (2)`.
        keys = [] if student.platform in ("canvas", "moodle") else [own, id_key(stem(uncounted(student.id)))]
        places = self._places(self._aliases, [*keys, *map(id_key, student.aliases)])
        if not student.platform:
            places |= {place for place in self._places(self._ids, keys) if _may_be(student, self._people[place])}
        return [self._people[place] for place in sorted(places)] or self._find(self._mailboxes, keys)

    def by_name(self, student: Student) -> list[Person]:
        return self._find(self._names, name_forms(student.name or student.id))

    def _index(self, keys: Callable[[Person], Iterable[str]]) -> dict[str, set[int]]:
        index = defaultdict(set)
        for place, person in enumerate(self._people):
            for key in filter(None, keys(person)):
                index[key].add(place)
        return index

    def _find(self, index: dict[str, set[int]], keys: Iterable[str]) -> list[Person]:
        return [self._people[place] for place in sorted(self._places(index, keys))]

    @staticmethod
    def _places(index: dict[str, set[int]], keys: Iterable[str]) -> set[int]:
        return {place for key in keys for place in index.get(key, ())}


def id_key(text: str) -> str:
    """Spell an id one way, whatever a spreadsheet did to it: `00123` and `123.0` are `123`."""
    return re.sub(r"^0*(\d+)(?:[.,]0+)?$", r"\1", nfc(text).strip().casefold())


def name_forms(name: str) -> set[str]:
    """`Jane Doe`, `Doe, Jane` and Canvas's `doejane` have a form in common."""
    parts = words(name)[:12]
    return {"".join(parts[turn:] + parts[:turn]) for turn in range(len(parts))}


def described(who: Student | Person) -> str:
    return f"{who.name} ({who.id})" if who.name and who.name != who.id else who.id


def uncounted(student_id: str) -> str:
    return re.sub(r" \(\d+\)$", "", student_id)


def _may_be(student: Student, person: Person) -> bool:
    """Tell whether the names share a word. Under blind marking, that is Moodle's word for "Participant"."""
    if not student.name or not person.name:
        return True
    ours = label(student.name) if student.platform == "canvas" else words(student.name)  # Canvas joins the words
    theirs = [word for word in words(f"{person.name} {person.record.text(0)}") if len(word) > 1 and word.isalpha()]
    return any(word in ours for word in theirs) or bool(name_forms(student.name) & name_forms(person.name))
