"""What a student wrote in a cell of the released notebook."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from nbformat import NotebookNode

from logitlab.intake import Entry, fetch
from logitlab.portable.reading import formats
from logitlab.portable.reading.limits import TooLarge, Unreadable


class WrittenCell(NamedTuple):
    id: object  # of the released cell that it was
    is_code: bool
    text: str


class Written:
    """Reads the student's files only when it is asked."""

    def __init__(self, released: NotebookNode, entry: Entry) -> None:
        self._released, self._entry = released.cells, entry

    @property
    def has_files(self) -> bool:
        return bool(self._files)

    def cell(self, released: NotebookNode) -> str | None:
        """Return the text of the cells with this one's id, in the likeliest final notebook that has any."""
        wanted = released.metadata.nbgrader.grade_id
        found = ([cell.text for cell in cells if cell.id == wanted] for cells in self._notebooks)
        return _joined(next(filter(None, found), []), released)

    def answer(self, released: NotebookNode) -> str | None:
        """Where the ids are lost, the answer is the cell with the task's first line, or else that above the check."""
        if (text := self.cell(released)) is not None:
            return text
        summary = re.search(r'"""\s*(\S.*)', released.source)
        after = next((below.source for cell, below in pairwise(self._released) if cell is released), None)
        others = {cell.source for cell in self._released if cell is not released}
        for cells in self._notebooks:
            quoting = [cell for cell in cells if summary and summary[1] in cell.text]
            above = [cell for cell, below in pairwise(cells) if below.text.strip() == after and cell.is_code]
            if texts := [cell.text for cell in quoting or above if cell.text not in others]:
                return _joined(texts, released)
        return None

    @cached_property
    def _files(self) -> list[bytes]:
        return [content for path, content in fetch(self._entry).files.items() if path != "timestamp.txt"]

    @cached_property
    def _notebooks(self) -> list[list[WrittenCell]]:
        return [list(_cells(content)) for content in self._files]


def _joined(texts: list[str], released: NotebookNode) -> str | None:
    """An untouched copy of the cell says nothing beside one that was written in."""
    changed = [text for text in texts if text.split() != released.source.split()]
    return "\n\n".join(dict.fromkeys(changed or texts[:1])) if texts else None


def _cells(content: bytes) -> Iterator[WrittenCell]:
    with suppress(ValueError, TypeError, LookupError, RecursionError, Unreadable, TooLarge):
        for cell in json.loads(formats.decode(content), strict=False)["cells"]:
            with suppress(TypeError, LookupError, AttributeError):
                yield WrittenCell(_id(cell), cell.get("cell_type") == "code", "".join(cell["source"]))


def _id(cell: Any) -> object:
    """Our cells' own ids equal their `grade_id`s."""
    with suppress(TypeError, LookupError):
        return cell["metadata"]["nbgrader"]["grade_id"]
    return cell.get("id")
