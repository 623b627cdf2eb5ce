"""A scratch copy of a student's folder."""

import errno
import json
from pathlib import Path, PurePosixPath

from ..reading.model import Document, Texts
from ..reading.names import uncounted

MACHINE_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EIO, errno.EROFS)


class Scratch:
    """Raises OSError only for a fault of the machine. A path that this system cannot hold is left out."""

    def __init__(self, texts: Texts, root: Path) -> None:
        root.mkdir()
        self.root, self._data = root.resolve(), texts.data
        self._files = {document.path: _content(document) for document in texts.documents} | texts.data
        for path, content in self._files.items():
            self._write(self.root / path, content)
        for path, content in texts.data.items():
            self._write(self.root / uncounted(path), content)

    @staticmethod
    def most_room_for(texts: Texts) -> tuple[int, int]:
        """Return the most files and folders, and bytes, that a copy takes. Data may lie there three times."""
        sizes = {document.path: 6 * sum(len(cell.text) + 20 for cell in document.cells) for document in texts.documents}
        sizes |= {path: len(content) for path, content in texts.data.items()}
        return 3 * sum(path.count("/") + 1 for path in sizes), 3 * sum(sizes.values())

    def is_as_handed_in(self, path: str) -> bool:
        return self._files.get(path) == (self.root / path).read_bytes()

    def folder_of(self, path: str) -> Path:
        return next(folder for folder in (self.root / path).parents if folder.is_dir())

    def bring_data(self, folder: Path, text: str) -> None:
        """A script in a subfolder may have been run from the top, so give it the data that its text names."""
        for path, content in self._data.items() if folder != self.root else ():
            if PurePosixPath(path).name in text and not (self.root / path).is_relative_to(folder):
                self._write(folder / path, content)

    @staticmethod
    def _write(path: Path, content: bytes) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                file.write(content)
        except OSError as error:
            if error.errno in MACHINE_FAULTS:
                raise


def _content(document: Document) -> bytes:
    if not document.is_notebook:
        return document.cells[0].text.encode()
    code: dict[str, object] = {"outputs": [], "execution_count": None}
    cells = [
        {"cell_type": c.kind, "source": c.text, "metadata": {}} | (code if c.kind == "code" else {})
        for c in document.cells
    ]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}).encode()
