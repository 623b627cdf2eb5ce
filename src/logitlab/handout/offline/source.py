"""One saved module or notebook, parsed. It stands in for `intake`, which needs more than NumPy and Python 3.10."""

import ast
import json
import re
from collections.abc import Iterator
from pathlib import Path

from ...portable.reading import layout
from ...portable.reading.model import Broken, Cell, SourceFile

CELL_MAGIC = re.compile(r"\s*%%(?!(time|capture|prun)\b)")  # of a cell that is not run as it stands
LINE_MAGIC = re.compile(r"\s*(\w+ *= *)?[%!?]|\s*[\w.]+\?+\s*$|(pip3?|conda|cd|ls) +[^\s=(]")


def read_source(path: Path) -> SourceFile:
    """Raises OSError, ValueError, LookupError or TypeError for a file that cannot be read."""
    text = path.read_text(json.detect_encoding(path.read_bytes()), errors="replace")
    if ".ipynb" not in path.name.lower():
        return SourceFile(path.name, [_cell(None, text)])
    cells = enumerate(json.loads(text)["cells"], 1)
    texts = {number: "".join(cell["source"]) for number, cell in cells if cell["cell_type"] == "code"}
    return SourceFile(path.name, [_cell(number, code) for number, code in texts.items() if not CELL_MAGIC.match(code)])


def _cell(number: int | None, text: str) -> Cell:
    if isinstance(statements := _parse([text]), list):
        return Cell(number, text, statements)
    lines = [layout.with_tabs_as_spaces(line, 4) for line in layout.visible(text).split("\n")]
    indent = layout.indentation(next(filter(layout.is_code, lines), ""))  # Jupyter forgives an indented cell
    end = next(layout.statement_starts(lines), len(lines))
    pieces = list(_salvage([line.removeprefix(indent) for line in lines[:end]] + lines[end:]))
    broken = [piece for piece in pieces if isinstance(piece, Broken)]
    return Cell(number, text, [piece for piece in pieces if isinstance(piece, ast.stmt)], broken)


def _salvage(lines: list[str]) -> Iterator[ast.stmt | Broken]:
    """Parse a statement at a time, so that a syntax error costs only the one that has it."""
    cuts = [*layout.statement_starts(lines), len(lines)]
    first = 0
    while ends := [cut for cut in cuts if cut > first]:
        end, result = ends[0], _parse_with_magics(lines, first, ends[0])
        if isinstance(result, SyntaxError) and re.search("never closed|triple-quoted", result.msg):
            # The string or bracket may only have a line at the margin.
            longer = ((cut, _parse_with_magics(lines, first, cut)) for cut in ends[1:])
            end, result = next((pair for pair in longer if isinstance(pair[1], list)), (end, result))
        if isinstance(result, SyntaxError):
            name = next((layout.defined_name(line) for line in lines[first:end] if not line.startswith("@")), None)
            yield Broken(first + 1, end, result.lineno or end, result.msg, name)
        else:
            yield from result
        first = end


def _parse_with_magics(lines: list[str], first: int, end: int) -> list[ast.stmt] | SyntaxError:
    """Take a line for one of IPython's only if Python rejects it: `%z` may be the end of `"%s" %z`."""
    code = [""] * first + lines[first:end]
    while isinstance(result := _parse(code), SyntaxError):
        number = min(result.lineno or end, end) - 1
        if not LINE_MAGIC.match(line := code[number]):
            break
        timed, run = re.match(r"\s*%time +(.+)", line), re.match(r"%run +(\w+)", line)
        code[number] = layout.indentation(line) + (timed[1] if timed else f"from {run[1]} import *" if run else "pass")
    return result


def _parse(lines: list[str]) -> list[ast.stmt] | SyntaxError:
    try:
        return ast.parse("\n".join(lines)).body
    except SyntaxError as error:
        return error
