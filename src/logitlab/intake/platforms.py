"""The layouts in which Canvas, Moodle, Gradescope and nbgrader hand over a class."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from logitlab.errors import UsageError
from logitlab.intake import downloads
from logitlab.intake.entry import Entry, Export, Part
from logitlab.portable.reading import formats, limits
from logitlab.portable.reading.limits import Unreadable
from logitlab.portable.reading.names import is_code_name, tidied
from logitlab.portable.reading.tree import File, Folder, Node

_GRADESCOPE_INDEX = "submission_metadata.yml"
_TIMESTAMP = "timestamp.txt"


@dataclass(frozen=True)
class Layout:
    """What the instructor has said about a class."""

    name: str | None = None
    assignment: str | None = None  # nbgrader's
    binding: bool = True  # False if it was said of an earlier class, and holds only where it fits
    canvas_users: Collection[str] = ()  # ids that are known to be Canvas's


def recognise(folder_name: str, nodes: list[Node], layout: Layout) -> Export | None:
    """Read a folder's contents as a platform's export, if they are one."""
    name = layout.name or ("nbgrader" if layout.assignment is not None and layout.binding else None)
    if name in (None, "gradescope") and (export := _gradescope(nodes)):
        return export
    if name in (None, "canvas", "moodle") and (export := downloads.recognise(nodes, name, layout.canvas_users)):
        return export
    return _nbgrader(folder_name, nodes, layout) if name in (None, "nbgrader") else None


def _gradescope(nodes: list[Node]) -> Export | None:
    """Each member of a group gets a row, and a student who is in two submissions gets the newer."""
    index = _named(nodes, _GRADESCOPE_INDEX)
    if not isinstance(index, File):
        return None
    unclaimed = {node.name: node for node in nodes if node is not index}
    entries = []
    try:
        for key, record in _load_yaml(index).items():
            parts = (Part(unclaimed.pop(key), ""),) if key in unclaimed else ()
            time = _iso_time(record.get(":created_at", ""))
            for person in record.get(":submitters") or [{}]:
                sid, email, name = (_yaml_text(person, field) for field in (":sid", ":email", ":name"))
                id_ = sid or email or tidied(key)
                entries.append(Entry(id_, parts, name, submitted_at=time, platform="gradescope"))
    except (AttributeError, TypeError) as error:
        raise UsageError(f"{_GRADESCOPE_INDEX} is not laid out as Gradescope writes it") from error
    entries.sort(key=lambda entry: datetime.fromisoformat(entry.submitted_at or "1970-01-01T00:00Z"))
    newest = {(entry.id, entry.name): entry for entry in entries}
    return Export(list(newest.values()), list(unclaimed.values()))


def _load_yaml(file: File) -> Any:
    import yaml

    # The base loader builds no objects and keeps every value as text, so the id 00123 stays as it is.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        return yaml.load(formats.decode(file.read(limits.CLASS_INDEX_BYTES)), loader)
    except yaml.YAMLError as error:
        raise UsageError(f"{file.name} is damaged; export the submissions again") from error


def _yaml_text(record: dict[str, str], key: str) -> str:
    value = tidied(record.get(key, "")).strip()
    return "" if value in ("~", "null") else value


def _nbgrader(folder_name: str, nodes: list[Node], layout: Layout) -> Export | None:
    submitted = _named(nodes, "submitted")
    course = _named(nodes, "nbgrader_config.py") or _named(nodes, "gradebook.db")
    if isinstance(submitted, Folder) and course:
        folder_name, nodes = submitted.name, submitted.children()
    contents = [(node, _children(node)) for node in nodes]
    work = [(student, node) for student, inside in contents for node in inside if isinstance(node, Folder)]
    assignments = {folder.name for _, folder in work}

    # Most students decide, so that no one student's files change how the class is read.
    voters = sum(1 for node, inside in contents if inside or is_code_name(node.name))
    votes = {student.name for student, folder in work if _named(_children(folder), _TIMESTAMP)}
    shared_names = len(assignments) < len(work) or len(work) == 1
    is_stated = layout.assignment in assignments or (layout.binding and (layout.name or layout.assignment) is not None)
    if is_stated or (folder_name == "submitted" and shared_names):
        votes |= {s.name for s, inside in contents if inside and all(isinstance(n, Folder) for n in inside)}
    if 2 * len(votes) <= voters:
        return None

    chosen = _choose(assignments, layout.assignment)
    entries = [_nbgrader_entry(student, folder) for student, folder in work if folder.name == chosen]
    laid_out = {student.name for student, _ in work}
    strays = [n for n, inside in contents if n.name not in laid_out and (inside or isinstance(n, File))]
    return Export(entries, strays)


def _choose(assignments: set[str], wanted: str | None) -> str:
    listed = tidied(", ".join(sorted(assignments)))
    if wanted is None and len(assignments) > 1:
        raise UsageError(f"this nbgrader folder holds several assignments ({listed}); pick one with --assignment")
    if wanted is not None and wanted not in assignments:
        raise UsageError(f"nobody handed in {wanted}; --assignment may be one of: {listed}")
    return wanted or min(assignments)


def _nbgrader_entry(student: Node, folder: Folder) -> Entry:
    time = None
    if isinstance(stamp := _named(_children(folder), _TIMESTAMP), File):
        with suppress(OSError, Unreadable):
            time = _iso_time(formats.decode(stamp.read(200)))
    return Entry(tidied(student.name), (Part(folder, ""),), submitted_at=time, platform="nbgrader")


def _iso_time(text: str) -> str | None:
    """Read `2025-03-01 14:58:23.9 UTC`, with an offset, a zone's name, or neither, which means UTC."""
    from zoneinfo import ZoneInfo

    match = re.fullmatch(r"(.*?\d)\s*(?:Z|UTC|GMT|([A-Za-z][\w/]+))?", text.strip())
    if not match:
        return None
    try:
        time = datetime.fromisoformat(re.sub(r" (?=[+-])", "", match[1]))
        zone = time.tzinfo or (ZoneInfo(match[2]) if match[2] else UTC)
        return time.replace(tzinfo=zone).isoformat()
    except (ValueError, KeyError, OSError):
        return None


def _named(nodes: list[Node], name: str) -> Node | None:
    return next((node for node in nodes if node.name == name), None)


def _children(node: Node) -> list[Node]:
    """A folder that cannot be listed is its own student's trouble, and is noted when it is read."""
    try:
        return node.children() if isinstance(node, Folder) else []
    except OSError:
        return []
