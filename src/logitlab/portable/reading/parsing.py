"""From a submission's text to its statements, by the Python that will run them."""

import ast
import warnings

from . import magics, notes, retyped
from .limits import TooLarge
from .model import Broken, Cell, Document, SourceFile, Submission, Texts
from .names import is_code_name, is_litter, path_parts, tidied
from .syntax import Parser

_STACKED_MAGICS = 5  # `%%capture` over `%%time` is two


def parse(texts: Texts) -> Submission:
    """It never raises, and runs none of the code."""
    reader = _Reader(texts)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            files = reader.read()
    except TooLarge as refusal:
        return Submission([], notes.capped([refusal.note, *texts.notes]))
    return Submission(files, notes.capped([*texts.notes, *reader.notes]))


class _Reader:
    def __init__(self, texts: Texts) -> None:
        self.notes: list[str] = []
        self._texts, self._handed_in = texts, {document.path for document in texts.documents}
        self._files: dict[str, SourceFile] = {}
        self._reserve: dict[str, list[tuple[str, Cell]]] = {}  # cells that do not run as code, and why
        self._parser = Parser()

    def read(self) -> list[SourceFile]:
        texts = self._texts
        for document in texts.documents:
            self._files[document.path] = SourceFile(document.path, [], document.is_notebook, document.python)
            (self._notebook if document.is_notebook else self._script)(document)
        self._add_retyped_cells()
        files = list(self._files.values())
        self.notes += notes.on_syntax(files)
        if not any(cell.statements or cell.broken for file in files for cell in file.cells):
            self.notes += texts.others
            if files or texts.data or not (self.notes or texts.notes):
                self.notes.append(notes.on_no_code([*self._files, *texts.data]))
        return files

    def _notebook(self, document: Document) -> None:
        path = document.path
        for cell in document.cells:
            if cell.kind == "code":
                self._parser.admit(cell.text)
                if code := self._python_in(document, cell.number, cell.text):
                    self._files[path].cells.append(self._cell(path, cell.number, cell.text, code))
            elif code := retyped.code_in(cell.text):
                self._parser.admit(code)
                self._keep_in_reserve(path, f"is a {cell.kind} cell", self._cell(path, cell.number, cell.text, code))

    def _script(self, document: Document) -> None:
        path, text = document.path, document.cells[0].text
        self._parser.admit(text)
        lines = magics.restore_percent_lines(text).split("\n")
        for first, cell in magics.commented_cells(text):
            if code := self._python_in(document, None, cell):
                restored = code.removesuffix("\n").split("\n")
                lines[first : first + len(restored)] = restored
        for cell in magics.quoted_file_cells(text):
            self._python_in(document, None, cell)
        self._files[path].cells.append(self._cell(path, None, text, "\n".join(lines)))

    def _python_in(self, document: Document, number: int | None, text: str) -> str | None:
        """Return the Python that a code cell runs, and file what its `%%` magic puts elsewhere."""
        code, path = text, document.path
        for _ in range(_STACKED_MAGICS):
            if not (magic := magics.cell_magic(code)):
                break
            code = magic.body
            if magic.name in magics.RUNS_PYTHON:
                continue
            if magic.name in magics.WRITES_FILE:
                self._add_written_file(document, magic, number, text)
            elif magic.name not in magics.OTHER_LANGUAGE:
                self._keep_in_reserve(path, f"is under %%{magic.name}", self._cell(path, number, text, code))
                return None
            return magic.call
        return code

    def _add_written_file(self, writer: Document, magic: magics.CellMagic, number: int | None, text: str) -> None:
        """A module that a cell writes may hold answers."""
        target = next((word for word in magic.arguments if not word.startswith("-")), "")
        parts = path_parts(target.removeprefix(magics.COLAB_FOLDER))
        if not is_code_name(target) or not parts or any(is_litter(part, folder=True) for part in parts[:-1]):
            return
        name = tidied("/".join(parts))
        path = "/".join([*writer.path.split("/")[:-1], name])
        if path in self._handed_in:  # either may be the newer, so both are kept
            path = f"{writer.path}/{name}"
        cells = self._files.setdefault(path, SourceFile(path, [], python=writer.python)).cells
        append = not magics.APPENDS.isdisjoint(magic.arguments)
        cells[len(cells) if append else 0 :] = [self._cell(path, number, text, magic.body)]

    def _keep_in_reserve(self, path: str, state: str, cell: Cell) -> None:
        self._reserve.setdefault(path, []).append((state, cell))

    def _add_retyped_cells(self) -> None:
        if not self._reserve:
            return
        attempted = retyped.defined_names((cell for file in self._files.values() for cell in file.cells), stubs=False)
        for path, reserve in self._reserve.items():
            cells = self._files[path].cells
            known, assigned = attempted | retyped.defined_names(cells, stubs=True), retyped.assigned_names(cells)
            for state, cell in reserve:
                if kept := retyped.missing_from(cell, known, assigned):
                    cells.append(kept)
                    self.notes.append(notes.on_retyped(path, cell, state))
            cells.sort(key=lambda cell: cell.number or 0)

    def _cell(self, path: str, number: int | None, text: str, code: str) -> Cell:
        self._parser.guessed_tab_width = None
        pieces = self._parser.parse(code)
        statements = [piece for piece in pieces if isinstance(piece, ast.stmt)]
        cell = Cell(number, text, statements, [piece for piece in pieces if isinstance(piece, Broken)])
        if width := self._parser.guessed_tab_width:
            self.notes.append(notes.on_tabs(path, cell, width))
        return cell
