"""Canvas's and Moodle's downloads, in which each file's name tells whose it is."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace

from logitlab.intake import canvas, unpacked
from logitlab.intake.entry import Entry, Export, Part
from logitlab.portable.reading.names import stem, tidied
from logitlab.portable.reading.tree import Folder, Node

_MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z0-9]+(?:_(?P<file>.*)|[ .(-].*)?")


def recognise(nodes: list[Node], layout: str | None, canvas_users: Collection[str] = ()) -> Export | None:
    """`layout` settles whose download it is."""
    nodes = _with_downloads_opened(nodes)
    if layout != "canvas" and (export := _sort(nodes, _moodle_entry)).entries:
        return export
    if layout == "moodle" or not (export := _sort(nodes, canvas.entry_of)).entries:
        return None
    guess = canvas.guess(export.entries, len(export.strays), canvas_users)
    if layout or guess == (True, False):
        return export
    if not guess.is_canvas:
        return None
    doubt = _doubt(export, "Canvas's, and joined by student", "plain", "canvas")
    return replace(export, entries=[replace(entry, doubt=doubt) for entry in export.entries])


def doubts(nodes: list[Node]) -> dict[str, str]:
    """Say, by name, which entries of a plain class may not be one student each."""
    found = {}
    export = _sort(nodes, canvas.entry_of)
    if canvas.guess(export.entries, len(export.strays)).in_doubt:
        doubt = _doubt(export, "a student each, though Canvas names files so", "canvas", "plain")
        found = {part.node.name: doubt for entry in export.entries for part in entry.parts}
    for node in nodes:
        if _students_in(node) > 1:
            advice = "Grade it on its own, or confirm with --layout plain."
            found[node.name] = f"{tidied(node.name)} is graded as one student, but holds a platform's files. {advice}"
    for node in unpacked.members_among(nodes, nodes):
        advice = "Keep one of the two, or confirm with --layout plain."
        found[node.name] = f"{tidied(node.name)} is graded as a student, but came out of a zip beside it. {advice}"
    return found


def other_ids(entry: Entry) -> set[tuple[str, str]]:
    """Return the platform and id that the entry's files would have in another layout."""
    nodes = [part.node for part in entry.parts]
    if entry.platform:
        return {("", tidied(name)) for node in nodes for name in (node.name, stem(node.name))}
    readings = (read(node) for node in nodes for read in (canvas.entry_of, _moodle_entry))
    return {(other.platform, other.id) for other in readings if other}


def _moodle_entry(node: Node) -> Entry | None:
    if match := _MOODLE.fullmatch(node.name):
        return Entry(match["id"], (Part(node, match["file"] or ""),), tidied(match["name"]), platform="moodle")
    return None


def _sort(nodes: list[Node], entry_of: Callable[[Node], Entry | None]) -> Export:
    """Join the files of each student. What was unpacked from a student's zip is no stray."""
    groups: dict[tuple[str, str], list[Entry]] = {}
    strays = []
    for node in nodes:
        if entry := entry_of(node):
            groups.setdefault((entry.id, entry.name), []).append(entry)
        else:
            strays.append(node)
    students = [
        replace(group[0], parts=tuple(e.parts[0] for e in group), late=any(e.late for e in group))
        for group in groups.values()
    ]
    copies = unpacked.members_among(strays, (part.node for student in students for part in student.parts))
    return Export(students, [node for node in strays if node not in copies])


def _with_downloads_opened(nodes: list[Node]) -> list[Node]:
    """Read a download that lies within the class as part of it, unless most of the class is plain.

    Of two files with one name, the one that is not packed counts.
    """
    plain = [node for node in nodes if not _moodle_entry(node) and not canvas.entry_of(node)]
    sizes = {node.name: size for node in plain if (size := _students_in(node)) > 1}
    if not sizes or sum(sizes.values()) < len(plain) - len(sizes):
        return nodes
    opened = [node for node in nodes if node.name not in sizes]
    for download in sorted((node for node in nodes if node.name in sizes), key=lambda n: not isinstance(n, Folder)):
        names = {node.name for node in opened}
        opened += [node for node in unpacked.contents(download) if node.name not in names]
    return opened


def _students_in(node: Node) -> int:
    """Count the students in a folder or zip that is surely a download."""
    inside = unpacked.contents(node)
    if students := _sort(inside, _moodle_entry).entries:
        return len(students)
    export = _sort(inside, canvas.entry_of)
    return len(export.entries) * (canvas.guess(export.entries, len(export.strays)) == (True, False))


def _doubt(export: Export, reading: str, other: str, same: str) -> str:
    example = tidied(max(export.entries, key=lambda entry: len(entry.parts)).parts[0].node.name)
    return (
        f"The layout is in doubt: files like {example} were read as {reading}. "
        f"If that is wrong, grade again with --layout {other}; if it is right, --layout {same} confirms it."
    )
