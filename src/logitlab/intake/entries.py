"""Who is in a class: one entry a student, with ids that never clash."""

import os
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from logitlab.errors import UsageError
from logitlab.intake import archives, downloads, platforms, unpacked
from logitlab.intake.entry import Entry, Part
from logitlab.intake.platforms import Layout
from logitlab.portable.reading import formats, limits
from logitlab.portable.reading.limits import TooLarge, Unreadable
from logitlab.portable.reading.names import backup_of, stem, tidied
from logitlab.portable.reading.tree import DiskFile, Folder, Node, PackedFolder, disk_node


def single_entry(path: Path) -> Entry:
    """Return the entry for one submission: a file, a folder or an archive."""
    return _plain_entry(_locate(path))


def list_class(path: Path, layout: Layout | None = None) -> list[Entry]:
    """List a folder or zip of submissions, or a platform's export, sorted by id. It parses no work."""
    try:
        if (path / "_checks").is_dir():
            raise UsageError(f"{path} is one student's handout, not a class. Use `logitlab check`.")
        entries = _entries(_open_class(path), layout or Layout())
    except OSError as error:
        raise UsageError(f"{error.filename or path} cannot be read: {error.strerror}") from error
    except Unreadable as cause:
        raise UsageError(f"{path} {str(cause).partition('. ')[0]}") from cause
    except TooLarge as cause:
        raise UsageError(f"{path} is too large: {cause}; unpack it and name the folder") from cause
    if not entries:
        raise UsageError(f"{path} holds no submissions")
    return sorted(_with_distinct_ids(entries), key=lambda entry: entry.id)


def _locate(path: Path) -> Node:
    """Find what the user named. A link that they name themselves is followed."""
    try:
        path.stat()
    except OSError as error:
        absent = isinstance(error, FileNotFoundError | NotADirectoryError)
        cause = "does not exist" if absent else f"cannot be read: {error.strerror}"
        raise UsageError(f"{path} {cause}") from error
    node = disk_node(path.resolve())
    return replace(node, name=disk_node(Path(os.path.normpath(path.absolute()))).name)


def _open_class(path: Path) -> Folder:
    node = _locate(path)
    if isinstance(node, Folder):
        return node
    if folder := _as_zip(node):
        return folder
    raise UsageError(f"{path} is one file, not a folder or zip of submissions; `logitlab check` grades one")


def _as_zip(node: Node) -> Folder | None:
    if not isinstance(node, DiskFile):
        return None
    kind = formats.archive_kind(node.name, node.read(formats.HEAD_BYTES))
    is_zip = kind == "zip" or node.name.lower().endswith(".zip")
    return archives.open_zip(stem(node.name), node, limits.CLASS_INDEX_BYTES) if is_zip else None


def _entries(top: Folder, layout: Layout) -> list[Entry]:
    """An export may lie up to three lone folders or zips down."""
    levels = [(top.name, _submissions(top))]
    while len(levels) < 4 and (outer := _only_folder(levels[-1][1])):
        levels.append((outer.name, _submissions(outer)))
    for name, nodes in levels:
        if export := platforms.recognise(name, nodes, layout):
            return [*export.entries, *map(_plain_entry, export.strays)]
    if layout.assignment is not None and layout.binding:
        raise UsageError(f"--assignment is for an nbgrader `submitted` folder, and {top.name} is not one")
    if layout.name not in (None, "plain"):
        if layout.binding:
            raise UsageError(f"--layout {layout.name} does not fit: nothing in {top.name} is laid out that way")
        return _entries(top, replace(layout, name=None))
    # Zipping a folder wraps it in its name. On disk, a lone folder is a class of one.
    wrapped = len(levels) > 1 and isinstance(top, PackedFolder)
    _, nodes = levels[1 if wrapped else 0]
    doubts = {} if layout.name else downloads.doubts(nodes)
    return [_plain_entry(node, doubts.get(node.name, "")) for node in nodes]


def _only_folder(nodes: list[Node]) -> Folder | None:
    """Return the lone folder or zip among the nodes: it may wrap the class."""
    if len(nodes) != 1:
        return None
    with suppress(Unreadable, TooLarge, OSError):  # then it is one student's, and gets its row
        folder = nodes[0] if isinstance(nodes[0], Folder) else _as_zip(nodes[0])
        return PackedFolder(folder.name, tuple(folder.children())) if folder else None
    return None


def _submissions(folder: Folder) -> list[Node]:
    """List a class. A backup keeps its row unless the original is there too."""
    nodes = folder.children()
    names = {node.name for node in nodes}
    return unpacked.without_unpacked_folders([node for node in nodes if backup_of(node.name) not in names])


def _plain_entry(node: Node, doubt: str = "") -> Entry:
    return Entry(tidied(stem(node.name)).strip() or "unnamed", (Part(node, ""),), doubt=doubt)


def _with_distinct_ids(entries: list[Entry]) -> list[Entry]:
    """Give entries that share an id, as some file system would see it, their whole names as ids."""
    uses = Counter(entry.id.casefold() for entry in entries)
    taken = {key for key, times in uses.items() if times == 1}
    distinct = []
    for entry in entries:
        if uses[entry.id.casefold()] > 1:
            whole = entry.id if entry.platform else tidied(entry.parts[0].node.name)
            options = (f"{whole} ({n})" if n > 1 else whole for n in count(1))
            free = next(option for option in options if option.casefold() not in taken)
            taken.add(free.casefold())
            note = f"Another entry also has the id {entry.id}. Each is graded alone, this one as {free}."
            entry = replace(entry, id=free, notes=(*entry.notes, note))
        distinct.append(entry)
    return distinct
