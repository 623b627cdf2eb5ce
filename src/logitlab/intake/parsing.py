"""From a submission's bytes to its source files, data files and notes."""

import re
import warnings
from itertools import islice

from logitlab.intake import formats, limits, magics, retyped
from logitlab.intake.limits import Budget, TooLarge, Unreadable
from logitlab.intake.model import Cell, SourceFile, Submission, Upload
from logitlab.intake.names import is_code_name, path_parts, printable
from logitlab.intake.notebooks import notebook_cells
from logitlab.intake.syntax import parse_code

_DEFINES_FUNCTION = re.compile(r"^[^\S\n]*(def \w+ *\(|\w+ *= *lambda\b)", re.MULTILINE)
_NEVER_CODE = re.compile(r"\.(csv|tsv|log|pyi|patch|diff|rej)$", re.IGNORECASE)
_PROSE = re.compile(r"(\.([rq]?md|rst|tex)|readme(\.txt)?)$", re.IGNORECASE)
_TOKEN = re.compile(r"\w{1,64}|\S|\n")


def parse(upload: Upload) -> Submission:
    """Parse what one student handed in. It never raises, and runs none of their code."""
    reader = _Reader(upload)
    try:
        with warnings.catch_warnings(action="ignore"):
            files = reader.read()
    except TooLarge as refusal:
        return Submission([], {}, _capped([*upload.notes, refusal.note]), upload.digest)
    return Submission(files, reader.data, _capped([*upload.notes, *reader.notes]), upload.digest)


class _Reader:
    def __init__(self, upload: Upload) -> None:
        self.data: dict[str, bytes] = {}
        self.notes: list[str] = []
        self._upload = upload
        self._cells: dict[str, list[Cell]] = {}  # by path, in the order of the upload
        self._reserve: dict[str, list[tuple[str, Cell]]] = {}  # cells that did not run as code, and why
        self._tokens = Budget(
            limits.CODE_TOKENS, f"its code has over {limits.CODE_TOKENS:,} words and symbols"
        )
        self._cell_count = Budget(limits.CELLS, f"it has more than {limits.CELLS:,} cells")

    def read(self) -> list[SourceFile]:
        others = []  # what the other files are, which matters only if there is no code
        for path, data in sorted(self._upload.files.items(), key=lambda file: bool(_PROSE.search(file[0]))):
            try:
                self._file(path, data)
            except Unreadable as cause:
                meant_as_code = is_code_name(path) or formats.is_notebook(data)
                (self.notes if meant_as_code else others).append(f"{path} {cause}")
        self._add_retyped_cells()
        files = [SourceFile(path, cells) for path, cells in self._cells.items()]
        self.notes += [note for file in files for note in _syntax_notes(file)]
        if not any(cell.statements or cell.broken for file in files for cell in file.cells):
            self.notes += others
            if not self.notes and not self._upload.notes or self.data:
                found = ", ".join(islice(self._upload.files, 5))
                cause = f"No Python code was found in {found}" if found else "The submission is empty"
                self.notes.append(f"{cause}. Hand in the .py or .ipynb file with your answers.")
        return files

    def _file(self, path: str, data: bytes) -> None:
        if cause := formats.foreign_format(path, data):
            raise Unreadable(cause)
        if is_code_name(path):
            if formats.is_binary(data):
                raise Unreadable("is not text. Save your work again as .py or .ipynb, and hand that in.")
            text = formats.decode(data)
            if formats.is_notebook(data) or (".ipynb" in path.lower() and re.match(r"\s*(\{|<{7})", text)):
                self._notebook(path, text)
            else:
                self._script(path, text)
        elif formats.is_notebook(data) and re.search(r'"(cells|worksheets)"', text := formats.decode(data)):
            self._notebook(path, text)
        elif self._may_be_script(path, data) and _DEFINES_FUNCTION.search(text := formats.decode(data)):
            self._script(path, text)
        else:
            self.data[path] = data

    def _may_be_script(self, path: str, data: bytes) -> bool:
        """Code under another name counts, but code quoted in a report does only if there is no other."""
        quoted = _PROSE.search(path) and self._cells
        return not (quoted or _NEVER_CODE.search(path) or formats.is_binary(data))

    def _notebook(self, path: str, text: str) -> None:
        cells = notebook_cells(text)
        self._cell_count.spend(len(cells))
        self._cells[path] = []
        for cell in cells:
            if cell.kind != "code":
                self._keep_in_reserve(path, f"is a {cell.kind} cell", cell.number, cell.text, cell.text)
            elif code := self._python_in(path, cell.number, cell.text):
                self._cells[path].append(self._cell(cell.number, cell.text, code))

    def _script(self, path: str, text: str) -> None:
        self._cells[path] = []
        self._count_tokens(text, spend=False)
        lines = magics.restore_percent_lines(text).split("\n")
        for first, cell in magics.exported_cells(text):
            self._tokens.spend(first // 10)  # for the blank lines that keep its place
            if code := self._python_in(path, None, "\n" * first + cell):
                restored = code.removesuffix("\n").split("\n")[first:]
                lines[first : first + len(restored)] = restored
        self._cells[path].append(self._cell(None, text, "\n".join(lines)))

    def _python_in(self, path: str, number: int | None, text: str) -> str | None:
        """Return the Python that a code cell runs, and file what its `%%` magic puts elsewhere."""
        code = text
        while magic := magics.cell_magic(code):
            self._cell_count.spend(1)
            code = magic.body
            if magic.name in magics.RUNS_PYTHON:
                continue
            if magic.name in magics.WRITES_FILE:
                self._write_file(path, magic, number, text)
            elif magic.name not in magics.OTHER_LANGUAGE:
                self._keep_in_reserve(path, f"is under %%{magic.name}", number, text, code)
            return None
        return code

    def _write_file(self, notebook: str, magic: magics.CellMagic, number: int | None, text: str) -> None:
        target = next((word for word in magic.arguments if not word.startswith("-")), "")
        name = printable("/".join(path_parts(target.removeprefix("/content/"))))  # Colab's working folder
        if not name:
            return
        path = "/".join([*notebook.split("/")[:-1], name])
        append = not {"-a", "--append"}.isdisjoint(magic.arguments)
        if is_code_name(name):
            if path in self._upload.files:  # both count, and the notes will say which was graded
                path = f"{notebook}/{name}"
            earlier = self._cells.get(path, []) if append else []
            self._cells[path] = [*earlier, self._cell(number, text, magic.body)]
        elif path not in self._upload.files:
            self.data[path] = (self.data.get(path, b"") if append else b"") + magic.body.lstrip("\n").encode()

    def _keep_in_reserve(self, path: str, why: str, number: int | None, text: str, body: str) -> None:
        if code := retyped.code_in(body):
            self._reserve.setdefault(path, []).append((why, self._cell(number, text, code)))

    def _add_retyped_cells(self) -> None:
        if not self._reserve:
            return
        attempted = retyped.defined((cell for cells in self._cells.values() for cell in cells), stubs=False)
        for path, reserve in self._reserve.items():
            cells = self._cells[path]
            known = attempted | retyped.defined(cells, stubs=True)
            assigned = retyped.values(cells)
            for why, cell in reserve:
                if kept := retyped.missing_from(cell, known, assigned):
                    cells.append(kept)
                    self.notes.append(
                        f"{_place(path, cell)} {why}. It was read, as no other cell has its code."
                    )
            cells.sort(key=lambda cell: cell.number or 0)

    def _cell(self, number: int | None, text: str, code: str) -> Cell:
        self._count_tokens(code)
        return Cell(number, text, *parse_code(code))

    def _count_tokens(self, code: str, spend: bool = True) -> None:
        tokens = (
            len(_TOKEN.findall(code, 0, 64 * limits.CODE_TOKENS))
            if len(code) < 10**5
            else sum(1 for _ in islice(_TOKEN.finditer(code), self._tokens.left + 1))
        )
        if spend or tokens > self._tokens.left:
            self._tokens.spend(tokens)


def _place(path: str, cell: Cell) -> str:
    return path if cell.number is None else f"{path}, cell {cell.number}"


def _syntax_notes(file: SourceFile) -> list[str]:
    notes = []
    for cell in file.cells:
        for broken in cell.broken:
            skipped = f"`{broken.defines}`" if broken.defines else "That statement"
            cause = broken.message if broken.message.endswith("?") else broken.message.rstrip(".") + "."
            notes.append(
                f"{_place(file.path, cell)}, line {broken.error_line}: {cause} {skipped} was skipped."
            )
    return notes


def _capped(notes: list[str]) -> list[str]:
    if len(notes) > limits.NOTES:
        notes = [*notes[: limits.NOTES - 1], f"{len(notes) - limits.NOTES + 1:,} more notes were left out."]
    return [printable(_shortened(note)) for note in notes]


def _shortened(note: str) -> str:
    """Cut from the middle, since a note opens with its file and closes with what to do."""
    half = limits.NOTE_LENGTH // 2
    return note if len(note) <= limits.NOTE_LENGTH else f"{note[: half - 1]}…{note[-half:]}"
