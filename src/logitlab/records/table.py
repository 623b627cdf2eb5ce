"""CSV files, as platforms write them and as spreadsheets save them again."""

import codecs
import csv
import io
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from logitlab.errors import UsageError
from logitlab.records.text import label, read_text

LARGEST_MB = 50
MOST_CELLS = 20_000_000
DELIMITERS = ",;\t|"
HEADER_WITHIN = 50  # rows from the top


@dataclass(frozen=True)
class TableRow:
    line: int
    cells: list[str]  # as in the file, one for each column

    def text(self, column: int | None) -> str:
        """Return a cell's value, without the `="..."` that keeps it text in a spreadsheet."""
        cell = "" if column is None else " ".join(self.cells[column].split())
        return re.sub(r'^="(.*)"$', r"\1", cell)


@dataclass(frozen=True)
class Table:
    """A header and its rows, without the titles, empty rows and empty columns around them."""

    path: Path
    header: list[str]
    rows: list[TableRow]
    delimiter: str
    has_bom: bool

    @staticmethod
    def read(path: Path, headings: Collection[str]) -> "Table":
        """`headings` are labels that the header is likely to hold."""
        text = read_text(path, LARGEST_MB, "CSV")
        csv.field_size_limit(LARGEST_MB * 2**20)  # Moodle puts whole essays in a cell
        delimiter, start, header = _find_header(text, headings)
        spaced = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
        rows = _parse(path, text, delimiter, spaced)[start:]
        rows = [row for row in rows if any(map(str.strip, row.cells))]
        if not rows:
            raise UsageError(f"{path} is empty.")
        width = len(rows[0].cells)
        if width * len(rows) > MOST_CELLS:
            raise UsageError(f"{path} has more than the limit of {MOST_CELLS:,} cells.")
        if long := next((row for row in rows if any(map(str.strip, row.cells[width:]))), None):
            raise UsageError(
                f"{path}, line {long.line}: more cells than the header has. Put quotes round a cell with {delimiter!r}."
            )
        used = sorted({column for row in rows for column, cell in enumerate(row.cells) if cell.strip()})
        head, *rows = (TableRow(r.line, [r.cells[c] if c < len(r.cells) else "" for c in used]) for r in rows)
        with path.open("rb") as file:
            has_bom = file.read(3) == codecs.BOM_UTF8
        return Table(path, head.cells, [r for r in rows if r.cells != head.cells], delimiter, has_bom)

    def columns(self, labels: Sequence[str]) -> list[int]:
        """Return the columns with these labels, in the labels' order."""
        return [column for wanted in labels for column, found in enumerate(self._labels) if found == wanted]

    def column(self, *labels: str) -> int | None:
        return next(iter(self.columns(labels)), None)

    def error(self, row: TableRow, message: str) -> UsageError:
        return UsageError(f"{self.path}, line {row.line}: {message}")

    @cached_property
    def _labels(self) -> list[str]:
        return [label(heading) for heading in self.header]


def to_csv(rows: Iterable[Sequence[str]], delimiter: str = ",", bom: bool = True) -> str:
    """Excel reads UTF-8 only after a byte order mark."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return "\ufeff" * bom + text.getvalue()


def _find_header(text: str, headings: Collection[str]) -> tuple[str, int, list[str]]:
    """Return the delimiter, place and cells of the row with most known headings, or else with most cells."""
    readings = [
        (delimiter, place, cells)
        for delimiter in DELIMITERS
        for place, cells in enumerate(islice(csv.reader(io.StringIO(text), delimiter=delimiter), HEADER_WITHIN))
    ]

    def likeness(reading: tuple[str, int, list[str]]) -> tuple[int, int]:
        filled = [cell for cell in reading[2] if cell.strip()]
        return len({label(cell) for cell in filled}.intersection(headings)), len(filled)

    return max(readings, key=likeness, default=(",", 0, []))


def _parse(path: Path, text: str, delimiter: str, spaced: bool) -> list[TableRow]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=spaced, strict=True)
    rows, line = [], 1
    try:
        for cells in reader:
            rows.append(TableRow(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise UsageError(f"{path}, line {line}: a quotation mark is unclosed or out of place.") from error
    return rows
