"""One view of files and folders, whether they lie on disk or in an archive."""

import io
import os
import stat
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from . import limits
from .limits import Skipped
from .names import decode_name, environment_parts, is_hidden, is_litter, nfc


@dataclass(frozen=True)
class File(ABC):
    name: str

    @abstractmethod
    def read(self, limit: int) -> bytes:
        """Return the file's bytes, or the first `limit` of them."""

    @abstractmethod
    def size(self) -> int: ...


@dataclass(frozen=True)
class Folder(ABC):
    name: str

    @abstractmethod
    def listing(self) -> Sequence["Node"]: ...

    def children(self, hidden: bool = False) -> list["Node"]:
        """Return what the folder holds, without litter, in an order that no file system changes."""
        nodes = self.listing()
        environment = environment_parts({node.name for node in nodes})
        kept = (
            node
            for node in nodes
            if node.name not in environment and not is_litter(node.name, folder=isinstance(node, Folder))
            if hidden or not is_hidden(node.name)
        )
        return sorted(kept, key=lambda node: node.name)


Node = File | Folder


@dataclass(frozen=True)
class DiskFile(File):
    path: Path
    root: Path | None  # the folder within which a link may lead; None if it may lead nowhere

    def open(self) -> IO[bytes]:
        self.size()  # refuses what must not be opened
        return self.path.open("rb")

    def read(self, limit: int) -> bytes:
        size = self.size()
        with self.path.open("rb") as stream:
            return stream.read(min(limit, size))

    def size(self) -> int:
        """Only a plain file has one, or a link to a plain file within the root."""
        if _is_link(self.path):
            target = Path(os.path.realpath(self.path))
            if not (self.root and target.is_relative_to(self.root) and target.is_file()):
                raise Skipped("is a link, which was not followed. Put the file itself in its place.")
        status = self.path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise Skipped("is a pipe or a device. Put the .py or .ipynb file in its place.")
        return status.st_size


@dataclass(frozen=True)
class DiskFolder(Folder):
    path: Path
    root: Path | None  # the submission's own folder; None above it

    def listing(self) -> list[Node]:
        return [disk_node(path, self.root) for path in sorted(self.path.iterdir())]


@dataclass(frozen=True)
class MemoryFile(File):
    data: bytes

    def read(self, limit: int) -> bytes:
        return self.data[:limit]

    def size(self) -> int:
        return len(self.data)


@dataclass(frozen=True)
class PackedFolder(Folder):
    nodes: tuple[Node, ...]

    def listing(self) -> tuple[Node, ...]:
        return self.nodes


def disk_node(path: Path, root: Path | None = None) -> Node:
    """A link to a folder counts as a file, which is refused when it is read, unless its name marks it as litter."""
    name = nfc(decode_name(os.fsencode(path.name)))
    if os.path.isdir(path) and (not _is_link(path) or is_litter(name, folder=True)):  # noqa: PTH112
        return DiskFolder(name, path, root)
    return DiskFile(name, path, root)


def as_submission(node: Node) -> Node:
    """Let the links under a folder lead within it, and no further."""
    return DiskFolder(node.name, node.path, node.path) if isinstance(node, DiskFolder) else node


def open_source(source: DiskFile | bytes) -> IO[bytes]:
    return io.BytesIO(source) if isinstance(source, bytes) else source.open()


def pack(name: str, members: Iterable[tuple[list[str], File | None]]) -> Folder:
    """Build a folder from an archive's members: each a path in parts, and its file or None for a folder."""
    files: list[Node] = []
    folders: dict[str, list[tuple[list[str], File | None]]] = {}
    for parts, file in members:
        if file and len(parts) == 1:
            files.append(file)
        elif parts:
            # A path far past the limit is shortened here, and refused when its own submission is read.
            folders.setdefault(parts[0], []).append((parts[1 : 2 * limits.FOLDER_DEPTH], file))
    folder = PackedFolder(name, (*files, *(pack(key, inner) for key, inner in folders.items())))
    return PackedFolder(name, tuple(folder.children(hidden=True)))  # litter would only weigh an Entry down


def _is_link(path: Path) -> bool:
    """Tell a symbolic link, or a Windows junction. What cannot be looked at fails when it is read."""
    try:
        status = path.lstat()
    except OSError:
        return False
    junction = 0xA0000003
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == junction
