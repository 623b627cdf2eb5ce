"""Archives that were unpacked where they lay, so that a class holds the same work twice."""

from collections.abc import Iterable
from contextlib import suppress

from logitlab.intake import archives
from logitlab.portable.reading import limits
from logitlab.portable.reading.limits import TooLarge, Unreadable
from logitlab.portable.reading.names import stem
from logitlab.portable.reading.tree import DiskFile, File, Folder, Node


def contents(node: Node) -> list[Node]:
    """List a folder, or a zip on disk. One that cannot be listed is its own student's trouble, noted when read."""
    with suppress(Unreadable, TooLarge, OSError):
        if isinstance(node, Folder):
            return node.children()
        if _is_zip(node) and isinstance(node, DiskFile):
            return archives.open_zip(node.name, node).children()
    return []


def without_unpacked_folders(nodes: list[Node]) -> list[Node]:
    """Leave out `ana/` where it holds just what `ana.zip` does."""
    zips = {stem(node.name): node for node in nodes if _is_zip(node)}

    def is_copy(node: Node) -> bool:
        if not isinstance(node, Folder) or node.name not in zips:
            return False
        packed = contents(zips[node.name])
        return _all_same(contents(node), packed) or _all_same([node], packed)

    return [node for node in nodes if not is_copy(node)]


def members_among(nodes: list[Node], sources: Iterable[Node]) -> list[Node]:
    """Return those of the nodes that came out of a zip among the sources, and are unchanged."""
    named = {node.name: node for node in nodes}
    members = (member for source in sources if named and _is_zip(source) for member in contents(source))
    return list({m.name: named[m.name] for m in members if m.name in named and _same(named[m.name], m)}.values())


def _is_zip(node: Node) -> bool:
    return isinstance(node, File) and node.name.lower().endswith(".zip")


def _all_same(ours: list[Node], theirs: list[Node]) -> bool:
    return [node.name for node in ours] == [node.name for node in theirs] and all(map(_same, ours, theirs))


def _same(one: Node, other: Node) -> bool:
    with suppress(Unreadable, TooLarge, OSError):
        if isinstance(one, Folder) and isinstance(other, Folder):
            return _all_same(one.children(), other.children())
        if isinstance(one, File) and isinstance(other, File):
            size = one.size()
            return size == other.size() <= limits.FILE_BYTES and one.read(size) == other.read(size)
    return False
