"""From an entry to its bytes: walk folders and archives, within the limits."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from logitlab.intake import archives
from logitlab.intake.entry import Entry
from logitlab.portable.reading import formats, limits
from logitlab.portable.reading.limits import MB, Budget, TooLarge, Unreadable
from logitlab.portable.reading.model import Upload
from logitlab.portable.reading.names import backup_of, finality, is_code_name, path_parts, tidied
from logitlab.portable.reading.tree import DiskFile, File, Folder, MemoryFile, Node, as_submission


def fetch(entry: Entry) -> Upload:
    """Read what one student handed in. It never raises, and parses nothing."""
    walk = _Walk()
    try:
        for part in entry.parts:
            walk.visit(as_submission(part.node), part.name, part.upload)
        files = walk.read()
    except TooLarge as refusal:
        return Upload({}, (*entry.notes, refusal.note))
    return Upload(files, (*entry.notes, *walk.notes))


class _Walk:
    """Finds a submission's files, and then reads them, code first."""

    def __init__(self) -> None:
        self.notes: list[str] = []
        self._found: list[tuple[str, int, File, bytes]] = []  # path, upload, file, its first bytes
        self._entries = Budget(limits.ENTRIES, f"it has more than {limits.ENTRIES:,} files and folders")
        self._bytes = Budget(limits.UNPACKED_BYTES, f"it unpacks to over {limits.UNPACKED_BYTES // MB} MB")

    def visit(self, node: Node, path: str, upload: int, nesting: int = 0) -> None:
        self._entries.spend(1)
        if path.count("/") > limits.FOLDER_DEPTH:
            raise TooLarge(f"its folders lie more than {limits.FOLDER_DEPTH} deep")
        with self._noting(path or node.name):
            if isinstance(node, Folder):
                for child in node.children():
                    if not backup_of(child.name):
                        self.visit(child, f"{path}/{child.name}", upload, nesting)
                return
            head = node.read(formats.HEAD_BYTES)
            if kind := formats.archive_kind(node.name, head):
                if nesting >= limits.ARCHIVE_DEPTH:
                    raise TooLarge(f"its archives lie more than {limits.ARCHIVE_DEPTH} within each other")
                self.visit(self._unpack(node, kind), path, upload, nesting + 1)
            else:
                safe_path = tidied("/".join(path_parts(path or node.name))) or "file"
                self._found.append((safe_path, upload, node, head))

    def read(self) -> dict[str, bytes]:
        files: dict[str, bytes] = {}
        room = limits.DATA_BYTES
        for path, _, file, head in sorted(self._found, key=lambda found: finality(*found[:2])):
            with self._noting(path):
                if formats.foreign_format(path, head):
                    data = head  # enough for `parse` to say what it is
                elif is_code_name(path) or formats.is_notebook(head):
                    if file.size() > limits.FILE_BYTES:
                        raise TooLarge(f"{path} is larger than {limits.FILE_BYTES // MB} MB")
                    data = self._whole(file)
                elif file.size() <= room:
                    data = self._whole(file)
                    room -= len(data)
                else:
                    raise Unreadable(f"was left out: files besides code may take {limits.DATA_BYTES // MB} MB.")
                files[_free_path(path, files)] = data
        return files

    def _unpack(self, file: File, kind: str) -> Node:
        if kind == "zip":
            return archives.open_zip(file.name, file if isinstance(file, DiskFile) else self._whole(file))
        if kind == "tar":
            data = file.data if isinstance(file, MemoryFile) else self._whole(file)
            return archives.open_tar(file.name, data)
        name = file.name.rpartition(".")[0] or file.name
        return MemoryFile(name, archives.decompress(self._whole(file), self._bytes))

    def _whole(self, file: File) -> bytes:
        size = file.size()
        self._bytes.spend(size)
        return file.read(size)

    @contextmanager
    def _noting(self, path: str) -> Iterator[None]:
        """Let a file that cannot be read cost only itself."""
        try:
            yield
        except Unreadable as cause:
            self.notes.append(f"{path.lstrip('/')} {cause}")
        except OSError as error:
            self.notes.append(f"{path.lstrip('/')} could not be read: {error.strerror}.")


def _free_path(path: str, taken: dict[str, bytes]) -> str:
    """Keep both of two files with one path, as from two uploads: the less final moves to a folder."""
    if path not in taken:
        return path
    return next(moved for n in count(len(taken)) if (moved := f"earlier-{n}/{path}") not in taken)
