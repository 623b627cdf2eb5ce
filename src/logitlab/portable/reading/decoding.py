"""From a submission's bytes to its text: which files are scripts, which notebooks, and which data."""

import re

from . import formats, limits
from .limits import Budget, TooLarge, Unreadable
from .model import Document, TextCell, Texts, Upload
from .names import is_code_name, is_hidden
from .notebooks import is_notebook_text, read_notebook

_DEFINES_FUNCTION = re.compile(r"^[^\S\n]*(def \w+ *\(|\w+ *= *lambda\b)", re.MULTILINE)
_NEVER_CODE = re.compile(r"\.(csv|tsv|log|pyi|patch|diff|rej)$", re.IGNORECASE)
_PROSE = re.compile(r"(\.([rq]?md|rst|tex)|readme(\.txt)?)$", re.IGNORECASE)
SET_UP = "class _Checks"  # marks a handout's set-up cell, which is most of a notebook, and does nothing here
_PACKED_CHECKS = re.compile(r'(b64decode\(\\?")[A-Za-z0-9+/=]{10000,}')
_SAVE_AGAIN = "Save your work again as .py or .ipynb, and hand that in."


def decode_upload(upload: Upload, guess: formats.Guess = formats.western) -> Texts:
    """It never raises: what cannot be read is named in the notes."""
    texts = Texts([], notes=list(upload.notes))
    cells = Budget(limits.CELLS, f"it has more than {limits.CELLS:,} cells")
    characters = Budget(limits.FILE_BYTES, f"its cells and scripts hold more than {limits.FILE_BYTES // limits.MB} MB")
    for path, data in sorted(upload.files.items(), key=lambda file: bool(_PROSE.search(file[0]))):
        try:
            if document := _document(path, data, guess, only_file=not texts.documents):
                cells.spend(len(document.cells))
                characters.spend(sum(len(cell.text) for cell in document.cells))
                texts.documents.append(document)
            else:
                texts.data[path] = data
        except Unreadable as cause:
            meant_as_code = is_code_name(path) or formats.is_notebook(data)
            (texts.notes if meant_as_code else texts.others).append(f"{path} {cause}")
        except TooLarge as refusal:
            return Texts([], notes=[refusal.note, *upload.notes])
    return texts


def script(path: str, text: str) -> Document:
    return Document(path, [TextCell(None, "code", text)])


def _document(path: str, data: bytes, guess: formats.Guess, only_file: bool) -> Document | None:
    if cause := formats.foreign_format(path, data):
        raise Unreadable(cause)
    named_as_code, binary = is_code_name(path), formats.is_binary(data)
    if binary and named_as_code:
        raise Unreadable(f"is not text. {_SAVE_AGAIN}")
    if binary or _NEVER_CODE.search(path) or is_hidden(path.rpartition("/")[2]):
        return None
    text = formats.decode(data, guess)
    if SET_UP in text:
        text = _PACKED_CHECKS.sub(r"\1", text)
    if is_notebook_text(path, text):
        return read_notebook(path, text)
    only_quotes_code = _PROSE.search(path) and not only_file  # a report counts only if it is all there is
    if (named_as_code and ".ipynb" not in path.lower()) or (not only_quotes_code and _DEFINES_FUNCTION.search(text)):
        return script(path, text)
    if named_as_code:
        raise Unreadable(f"{'is neither a notebook nor Python' if text.strip() else 'is empty'}. {_SAVE_AGAIN}")
    return None
