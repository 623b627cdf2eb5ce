"""The cells that a notebook has run, read by the grader's parser."""

from collections.abc import Sequence
from typing import Any

from ..answers.work import Work
from ..reading.decoding import SET_UP
from ..reading.model import Document, TextCell, Texts
from ..reading.parsing import parse
from ..text import printable
from .library import Library

MOST_CELLS = 200


class History:
    """`shell` is IPython's, or None."""

    def __init__(self, shell: Any, namespace: dict[str, Any], library: Library) -> None:
        self._namespace, self._library = namespace, library
        self._cells: list[str] = []
        self._before: dict[str, Any] = {}
        self._failed: dict[str, tuple[Any, str]] = {}  # what each name held when its cell failed, and the error
        if shell:
            self._cells = shell.history_manager.input_hist_raw
            shell.events.register("pre_run_cell", self._note_start)
            shell.events.register("post_run_cell", self._note_end)

    def work(self) -> Work:
        """Return the cells that have run since the restart, as one notebook."""
        cells = [text for text in self._cells if SET_UP not in text and not text.startswith(("check(", "plot("))]
        return self._read(cells[-MOST_CELLS:])

    def failure(self, name: str) -> str | None:
        """Return the error with which the last cell that defines `name` failed, if that left the name as it was."""
        held, error = self._failed.get(name, (None, None))
        return error if held is self._namespace.get(name) else None

    def _note_start(self, *_: Any) -> None:
        self._before = {name: self._namespace.get(name) for name in self._library.exercises}

    def _note_end(self, result: Any) -> None:
        if result and (error := result.error_before_exec or result.error_in_exec) and result.info:
            for name, answer in self._read([result.info.raw_cell]).answers.items():
                if answer.strength and self._namespace.get(name) is self._before.get(name):
                    self._failed[name] = self._before.get(name), printable(f"{type(error).__name__}: {error}", 200)

    def _read(self, cells: Sequence[str]) -> Work:
        document = Document("notebook", [TextCell(None, "code", text) for text in cells], is_notebook=True)
        return Work(parse(Texts([document])), self._library.signatures)
