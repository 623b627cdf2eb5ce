"""A notebook's cells. The schema is not enforced: editors break it in ways that harm no code."""

import json
import re
from typing import Any

from . import limits
from .formats import plain_text
from .limits import TooLarge, Unreadable
from .model import Document, TextCell

_PROSE = ("markdown", "raw", "heading", "html", "plaintext")
_AGAIN = "Open it in Jupyter or Colab, save it, and hand it in again."


def is_notebook_text(path: str, text: str) -> bool:
    """Tell whether text is, or was once, a notebook's JSON."""
    opens_so = re.match(r"\s*(<{7}.*\s*)?\{", text[:1000])
    return bool(opens_so) and (".ipynb" in path.lower() or '"cell_type"' in text)


def read_notebook(path: str, text: str) -> Document:
    document = _load(text)
    cells = document.get("cells")
    if cells is None and isinstance(sheets := document.get("worksheets"), list):  # formats 2 and 3
        lists = (sheet.get("cells") for sheet in sheets if isinstance(sheet, dict))
        cells = [cell for inner in lists if isinstance(inner, list) for cell in inner]
    if not isinstance(cells, list):
        raise Unreadable(f"has no cells, so it is not a notebook. {_AGAIN}")
    texts = [_cell(number, cell) for number, cell in enumerate(cells, 1) if isinstance(cell, dict)]
    return Document(path, texts, is_notebook=True, python=_recorded_python(document))


def _recorded_python(document: dict[str, Any]) -> tuple[int, int] | None:
    match document:
        case {"metadata": {"colab": _}}:  # which keeps the version of whoever wrote the notebook first
            return None
        case {"metadata": {"language_info": {"version": str(text)}}} if found := re.match(r"3\.(\d\d?)\b", text):
            return 3, int(found[1])
    return None


def _load(text: str) -> dict[str, Any]:
    if text.count("[") + text.count("{") > limits.JSON_BRACKETS:
        raise TooLarge(f"a notebook has over {limits.JSON_BRACKETS:,} brackets; clear its outputs")
    try:
        # Numbers occur only in outputs and metadata, so none is built.
        document: dict[str, Any] = json.loads(text, strict=False, parse_int=bool, parse_float=bool)
    except RecursionError as error:
        raise Unreadable(f"is nested too deeply to be a notebook. {_AGAIN}") from error
    except json.JSONDecodeError as error:
        if re.search(r"^<{7} ", text, re.MULTILINE):
            cause = "has merge conflict markers (<<<<<<<). Resolve the conflict, and hand it in again."
        elif error.pos >= len(text.rstrip()) - len("false") or error.msg.startswith("Unterminated"):
            cause = "is cut off before its end. Download or save it again, and hand in the whole file."
        else:
            cause = f"is a damaged notebook (line {error.lineno} is not valid JSON). {_AGAIN}"
        raise Unreadable(cause) from error
    return document


def _cell(number: int, cell: dict[str, Any]) -> TextCell:
    source = cell.get("source") or cell.get("input") or ""
    lines = [line for line in (source if isinstance(source, list) else [source]) if isinstance(line, str)]
    # Format 2, and some generators, store lines without their ends.
    joint = "" if any("\n" in line or "\r" in line for line in lines) else "\n"
    kind = cell.get("cell_type")
    return TextCell(number, kind if kind in _PROSE else "code", plain_text(joint.join(lines)))
