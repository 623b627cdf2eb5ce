"""From a submission's bytes to its source files, data files and notes."""

import ast
import re
import warnings

from . import formats, limits, magics, notes, retyped
from .limits import Budget, TooLarge, Unreadable
from .model import Broken, Cell, SourceFile, Submission, Upload
from .names import is_code_name, is_litter, path_parts, tidied
from .notebooks import is_notebook_text, notebook_cells
from .syntax import Parser

_DEFINES_FUNCTION = re.compile(r"^[^\S\n]*+(def \w+ *\(|\w++ *= *lambda\b)", re.MULTILINE)
_NEVER_CODE = re.compile(r"\.(csv|tsv|log|pyi|patch|diff|rej)$", re.IGNORECASE)
_PROSE = re.compile(r"(\.([rq]?md|rst|tex)|readme(\.txt)?)$", re.IGNORECASE)
_STACKED_MAGICS = 5  # `%%capture` over `%%time` is two
_SAVE_AGAIN = "Save your work again as .py or .ipynb, and hand that in."


def parse(upload: Upload) -> Submission:
    """Parse what one student handed in. It never raises, and runs none of their code."""
    reader = _Reader(upload)
    try:
        with warnings.catch_warnings(action="ignore"):
            files = reader.read()
    except TooLarge as refusal:
        return Submission([], {}, notes.capped([refusal.note, *upload.notes]), upload.digest)
    return Submission(files, reader.data, notes.capped([*upload.notes, *reader.notes]), upload.digest)


class _Reader:
    def __init__(self, upload: Upload) -> None:
        self.data: dict[str, bytes] = {}
        self.notes: list[str] = []
        self._upload = upload
        self._cells: dict[str, list[Cell]] = {}  # by path, in the order of the upload
        self._reserve: dict[str, list[tuple[str, Cell]]] = {}  # cells that do not run as code, and why
        self._parser = Parser()
        self._cell_count = Budget(limits.CELLS, f"it has more than {limits.CELLS:,} cells")

    def read(self) -> list[SourceFile]:
        others: list[str] = []  # what the other files are, which matters only if there is no code
        for path, data in sorted(self._upload.files.items(), key=lambda file: bool(_PROSE.search(file[0]))):
            try:
                self._file(path, data)
            except Unreadable as cause:
                meant_as_code = is_code_name(path) or formats.is_notebook(data)
                (self.notes if meant_as_code else others).append(f"{path} {cause}")
        self._add_retyped_cells()
        files = [SourceFile(path, cells) for path, cells in self._cells.items()]
        self.notes += notes.on_syntax(files)
        if not any(cell.statements or cell.broken for file in files for cell in file.cells):
            self.notes += others
            if files or self.data or not (self.notes or self._upload.notes):
                self.notes.append(notes.on_no_code([*self._cells, *self.data]))
        return files

    def _file(self, path: str, data: bytes) -> None:
        if cause := formats.foreign_format(path, data):
            raise Unreadable(cause)
        named_as_code, binary = is_code_name(path), formats.is_binary(data)
        if binary and named_as_code:
            raise Unreadable(f"is not text. {_SAVE_AGAIN}")
        text = "" if binary or _NEVER_CODE.search(path) else formats.decode(data)
        only_quotes_code = _PROSE.search(path) and self._cells  # a report counts only if it is all there is
        if is_notebook_text(path, text):
            self._notebook(path, text)
        elif (named_as_code and ".ipynb" not in path.lower()) or (
            not only_quotes_code and _DEFINES_FUNCTION.search(text)
        ):
            self._script(path, text)
        elif named_as_code:
            state = "is neither a notebook nor Python" if text.strip() else "is empty"
            raise Unreadable(f"{state}. {_SAVE_AGAIN}")
        else:
            self.data[path] = data

    def _notebook(self, path: str, text: str) -> None:
        cells = notebook_cells(text)
        self._cell_count.spend(len(cells))
        self._cells[path] = []
        for cell in cells:
            if cell.kind == "code":
                self._parser.admit(cell.text)
                if code := self._python_in(path, cell.number, cell.text):
                    self._cells[path].append(self._cell(path, cell.number, cell.text, code))
            elif code := retyped.code_in(cell.text):
                self._parser.admit(code)
                self._keep_in_reserve(path, f"is a {cell.kind} cell", self._cell(path, cell.number, cell.text, code))

    def _script(self, path: str, text: str) -> None:
        self._cells[path] = []
        self._parser.admit(text)
        lines = magics.restore_percent_lines(text).split("\n")
        for first, cell in magics.commented_cells(text):
            if code := self._python_in(path, None, cell):
                restored = code.removesuffix("\n").split("\n")
                lines[first : first + len(restored)] = restored
        for cell in magics.quoted_file_cells(text):
            self._python_in(path, None, cell)
        self._cells[path].append(self._cell(path, None, text, "\n".join(lines)))

    def _python_in(self, path: str, number: int | None, text: str) -> str | None:
        """Return the Python that a code cell runs, and file what its `%%` magic puts elsewhere."""
        code = text
        for _ in range(_STACKED_MAGICS):
            if not (magic := magics.cell_magic(code)):
                break
            code = magic.body
            if magic.name in magics.RUNS_PYTHON:
                continue
            if magic.name in magics.WRITES_FILE:
                self._write_file(path, magic, number, text)
            elif magic.name not in magics.OTHER_LANGUAGE:
                self._keep_in_reserve(path, f"is under %%{magic.name}", self._cell(path, number, text, code))
            return None
        return code

    def _write_file(self, notebook: str, magic: magics.CellMagic, number: int | None, text: str) -> None:
        target = next((word for word in magic.arguments if not word.startswith("-")), "")
        parts = path_parts(target.removeprefix("/content/"))  # Colab's working folder
        if not parts or any(is_litter(part, folder=True) for part in parts[:-1]):
            return
        name = tidied("/".join(parts))
        path = "/".join([*notebook.split("/")[:-1], name])
        append = not {"-a", "--append"}.isdisjoint(magic.arguments)
        if is_code_name(name):
            if path in self._upload.files:  # either may be the newer, so both are kept
                path = f"{notebook}/{name}"
            cells = self._cells.setdefault(path, [])
            cells[len(cells) if append else 0 :] = [self._cell(path, number, text, magic.body)]
        elif path not in self._upload.files:
            self.data[path] = (self.data.get(path, b"") if append else b"") + magic.body.lstrip("\n").encode()

    def _keep_in_reserve(self, path: str, state: str, cell: Cell) -> None:
        self._reserve.setdefault(path, []).append((state, cell))

    def _add_retyped_cells(self) -> None:
        if not self._reserve:
            return
        attempted = retyped.defined_names((cell for cells in self._cells.values() for cell in cells), stubs=False)
        for path, reserve in self._reserve.items():
            cells = self._cells[path]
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
