"""Canvas's file names, and how to tell them from plain names that hold numbers, like `lab1_2_20231001_ana.py`."""

import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from logitlab.intake.entry import Entry, Part
from logitlab.portable.reading.names import module_name, tidied
from logitlab.portable.reading.tree import Node

_FILE = r"_(?:(?P<upload>\d{%d,18})_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
_NAMED = r"(?P<name>[^\sA-Z.]*?)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d{%d,})" + _FILE
_PATTERNS = [
    re.compile(r"(?P<late>LATE_)?(?P<name>)anon_(?P<id>[A-Za-z0-9]{5})" + _FILE % 1),
    re.compile(_NAMED % (2, 3)),  # long numbers first, since a name may end in one: `team_1`
    re.compile(_NAMED % (0, 1)),
]
_MARKER = re.compile(r"(^|_)LATE_|^anon_|_\d+_(text|link)\.html$")
_LABEL = re.compile(r"\d|(^|_)(lab|hw|homework|ps|pset|assignment|exercise|project|week|quiz|exam|submission)s?($|_)")
_DATE = re.compile(r"20\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(\d{4}|\d{6})?")
_NO_USER = re.compile(rf"\d\d?|20[2-4]\d|{_DATE.pattern}")  # likelier a section, a year or a date


class Guess(NamedTuple):
    is_canvas: bool
    in_doubt: bool


def entry_of(node: Node) -> Entry | None:
    if match := next(filter(None, (pattern.fullmatch(node.name) for pattern in _PATTERNS)), None):
        part = Part(node, match["file"] or match["typed"], int(match["upload"] or 0))
        return Entry(match["id"], (part,), tidied(match["name"]), bool(match["late"]), platform="canvas")
    return None


def guess(students: list[Entry], others: int, users: Collection[str] = ()) -> Guess:
    """Weigh the students that Canvas's naming would give, beside `others` that do not fit it.

    `users` are ids that are known to be Canvas's.
    """
    if not students:
        return Guess(False, False)
    if 2 * sum(student.id in users for student in students) > len(students):
        return Guess(True, False)
    by_names = _by_names(students)
    if others > sum(len(student.parts) for student in students):
        return Guess(False, by_names.is_canvas or any(map(_has_several, students)))
    return by_names


def _by_names(students: list[Entry]) -> Guess:
    if any(_MARKER.search(part.node.name) for student in students for part in student.parts):
        return Guess(True, False)
    several = [student for student in students if _has_several(student)]
    ids, names = {student.id for student in students}, {student.name for student in students}
    if len(ids) < len(students) or 2 * len(names) <= len(students):  # a user has one name, which few others share
        return Guess(False, bool(several) or len(ids) == len(students))
    if len(students) > 1 and (not several or _files_recur(students)):
        return Guess(True, False)
    odd = sum(len(student.parts) for student in several or students if _is_odd(student))
    is_canvas = 2 * odd < sum(len(student.parts) for student in students)
    return Guess(is_canvas, bool(odd) or 2 * len(several) > len(students))


def _files(student: Entry) -> set[tuple[int, str]]:
    """An archive and the folder that it was unpacked into are one file, as are a notebook and its export."""
    return {(part.upload, re.sub(r" (\d+|copy)$", "", module_name(part.name))) for part in student.parts}


def _has_several(student: Entry) -> bool:
    return len(_files(student)) > 1


def _files_recur(students: list[Entry]) -> bool:
    """Classmates hand in the same few files, each once. A plain name would end in its own student's."""
    files = [[name for _, name in _files(student)] for student in students]
    holders = Counter(name for names in files for name in set(names))
    return all(len(set(names)) == len(names) for names in files) and 2 * len(holders) <= holders.total()


def _is_odd(student: Entry) -> bool:
    """Tell whether these files are likelier several people's, or nobody's on Canvas."""
    uploads = [str(upload) for upload, _ in _files(student)]
    is_repeated, are_dates = len(set(uploads)) < len(uploads), all(map(_DATE.fullmatch, uploads))
    no_user = _NO_USER.fullmatch(student.id) and (len(uploads) > 1 or len(student.id) > 2)
    return bool(is_repeated or are_dates or no_user or _LABEL.search(student.name))
