"""From files and folders to a submission's bytes, within the limits."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

from . import formats, limits
from .limits import MB, Budget, Skipped, TooLarge, Unreadable
from .model import Upload
from .names import backup_of, finality, holds_no_answer, is_code_name, path_parts, tidied, uncounted
from .tree import File, Folder, Node

Unpack = Callable[[File, str, Budget], Node]  # opens an archive of the given kind


class Walk:
    """Finds a submission's files, and then reads them, code first. Both steps may raise `TooLarge`."""

    def __init__(self, unpack: Unpack | None = None) -> None:
        self._unpack = unpack
        self._notes: list[str] = []
        self._skipped: dict[str, str] = {}  # notes, by path
        self._found: list[tuple[str, int, File, bytes]] = []  # path, upload, file, its first bytes
        self._entries = Budget(limits.ENTRIES, f"it has more than {limits.ENTRIES:,} files and folders")
        self._bytes = Budget(limits.UNPACKED_BYTES, f"it unpacks to over {limits.UNPACKED_BYTES // MB} MB")

    def visit(self, node: Node, path: str = "", upload: int = 0, nesting: int = 0) -> None:
        self._entries.spend(1)
        if path.count("/") > limits.FOLDER_DEPTH:
            raise TooLarge(f"its folders lie more than {limits.FOLDER_DEPTH} deep")
        with self._noting(path or node.name):
            if isinstance(node, Folder):
                for child in node.children(hidden=True):
                    if not backup_of(child.name):
                        self.visit(child, f"{path}/{child.name}", upload, nesting)
                return
            head = node.read(formats.HEAD_BYTES)
            if self._unpack and (kind := formats.archive_kind(node.name, head)):
                if nesting >= limits.ARCHIVE_DEPTH:
                    raise TooLarge(f"its archives lie more than {limits.ARCHIVE_DEPTH} within each other")
                self.visit(self._unpack(node, kind, self._bytes), path, upload, nesting + 1)
            else:
                safe_path = tidied("/".join(path_parts(path or node.name))) or "file"
                self._found.append((safe_path, upload, node, head))

    def read(self) -> Upload:
        files: dict[str, bytes] = {}
        newest: dict[str, int] = {}
        room, too_large = limits.DATA_BYTES, set()
        for path, upload, file, head in sorted(self._found, key=lambda found: finality(*found[:2])):
            with self._noting(path):
                if formats.foreign_format(path, head):
                    data = head  # enough to say what it is
                elif is_code_name(path) or formats.is_notebook(head):
                    if file.size() > limits.FILE_BYTES:
                        raise TooLarge(f"{path} is larger than {limits.FILE_BYTES // MB} MB")
                    data = read_whole(file, self._bytes)
                elif file.size() <= room:
                    data = read_whole(file, self._bytes)
                    room -= len(data)
                else:
                    too_large.add(path)
                    raise Skipped(f"was left out: files besides code may take {limits.DATA_BYTES // MB} MB.")
                # Canvas calls a second upload of `util.py` `util-1.py`, and an import must find that one.
                is_replaced = newest.setdefault(uncounted(path), upload) > upload and path == uncounted(path)
                files[_moved_aside(path, files) if is_replaced or path in files else path] = data
        data_files = {
            path: note for path, note in self._skipped.items() if path in too_large or files and holds_no_answer(path)
        }
        skipped = tuple(note for path, note in self._skipped.items() if path not in data_files)
        return Upload(files, tuple(self._notes), skipped, data_files)

    @contextmanager
    def _noting(self, path: str) -> Iterator[None]:
        """Let a file that cannot be read cost only itself."""
        try:
            yield
        except (Unreadable, OSError) as error:
            cause = f"could not be read: {error.strerror}." if isinstance(error, OSError) else error
            self._notes.append(note := f"{path.lstrip('/')} {cause}")
            if isinstance(error, (Skipped, OSError)):
                self._skipped[path] = note


def read_whole(file: File, budget: Budget) -> bytes:
    budget.spend(size := file.size())
    return file.read(size)


def _moved_aside(path: str, taken: dict[str, bytes]) -> str:
    """Keep both of two files with one path, as from two uploads: the less final moves to a folder."""
    return next(moved for n in count(len(taken)) if (moved := f"earlier-{n}/{path}") not in taken)
