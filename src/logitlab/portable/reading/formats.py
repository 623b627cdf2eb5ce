"""What a file's bytes are, whatever it is called, and the text that they spell."""

import json
import re
from collections.abc import Callable

from .names import is_code_name

HEAD_BYTES = 4096  # enough to tell any format

_INSTEAD = "Hand in the .py or .ipynb file itself."
_DATA_ARCHIVES = re.compile(r"\.(npz|xls[xm]|ods|pth?|keras|whl|(csv|tsv|pkl|npy|joblib)\.\w+)$", re.I)
_ARCHIVES = {
    "zip": rb"PK(\x03\x04|\x05\x06|\x07\x08)",
    "compressed": rb"\x1f\x8b\x08|BZh\d1AY&SY|\xfd7zXZ",
    "tar": rb"(?s).{257}ustar(\x0000|  \x00)",
}
_DOCUMENTS = {
    rb"\s*%PDF-": "a PDF",
    rb"(?s)PK\x03\x04.{26}(\[Content_Types\]|_rels/|docProps/|word/|mimetype)": "an office document",
    rb"\xd0\xcf\x11\xe0": "an office document",
    rb"\{\\rtf": "rich text (RTF), not plain text",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|(?s:....)ftyp(hei|mp4|iso|qt)": "a picture or a video",
    rb"Rar!\x1a": "a RAR archive",
    rb"7z\xbc\xaf": "a 7z archive",
    rb"(?s).[\x0c-\x0f]\r\n[\x00-\x03]\x00\x00\x00": "compiled Python (.pyc)",
    rb"L\0\0\0\x01\x14\x02\0|book\0\0\0\0mark|\[InternetShortcut\]": "a shortcut to a file",
    rb"\0\x05\x16\x07": "a macOS note about a file",
    rb"version https://git-lfs": "a Git LFS pointer to a file",
}
_WEB_PAGE = re.compile(r"\s*<(!doctype|!--|\?xml|html|head|body|meta|script|div|pre|p)(?![a-z])", re.I)
_NOTEBOOK = re.compile(r'\s*\{\s*"(cells|metadata|nbformat|nbformat_minor|worksheets)"\s*:')

Guess = Callable[[bytes], str | None]  # reads bytes that are not Unicode


def archive_kind(name: str, head: bytes) -> str | None:
    """Return "zip", "tar" or "compressed" if the file is an archive that may hold the work."""
    if _DATA_ARCHIVES.search(name) or foreign_format(name, head):
        return None
    return next((kind for kind, magic in _ARCHIVES.items() if re.match(magic, head)), None)


def foreign_format(name: str, head: bytes) -> str | None:
    """If the file was plainly meant for people and not for Python, say what it is and what to do."""
    if _DATA_ARCHIVES.search(name):
        return None
    for magic, kind in _DOCUMENTS.items():
        if re.match(magic, head):
            return f"is {kind}. {_INSTEAD}"
    if _WEB_PAGE.match(_start(head)):
        advice = "Download the file itself (File > Download), not the page that shows it."
        return f"is a web page (HTML). {advice if is_code_name(name) else _INSTEAD}"
    return None


def is_notebook(head: bytes) -> bool:
    """Tell a likely notebook from its first bytes."""
    return bool(_NOTEBOOK.match(_start(head)))


def is_binary(head: bytes) -> bool:
    start = _start(head).rstrip("\0")
    return len(re.findall(r"[\0-\x08\x0e-\x19]", start)) > max(2, len(start) // 50)


def western(data: bytes) -> str:
    return data.decode("cp1252", errors="replace")


def decode(data: bytes, guess: Guess = western) -> str:
    """Return a file's text, with U+FFFD for what cannot be read. A coding line is no proof: editors ignore it."""
    encoding = json.detect_encoding(data)  # tells UTF-8, -16 and -32 apart, with or without a BOM
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:  # only now, since a guess misreads many a short UTF-8 file
        text = encoding == "utf-8" and guess(data) or data.decode(encoding, errors="replace")
    return plain_text(text).lstrip("\ufeff").rstrip("\0\x1a")


def plain_text(text: str) -> str:
    """End lines in the Unix way, and replace the lone surrogates that an escape can spell."""
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text if text.isascii() else text.encode(errors="replace").decode()


def _start(head: bytes) -> str:
    return head[:HEAD_BYTES].decode(json.detect_encoding(head), errors="replace")
