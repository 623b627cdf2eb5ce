"""Files, words and numbers, as an instructor saves and types them."""

import re
import unicodedata
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from logitlab.errors import UsageError
from logitlab.intake.contents import guess_text
from logitlab.portable.reading import formats

MOST_LISTED = 12


def read_text(path: Path, largest_mb: int, kind: str) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(largest_mb * 2**20 + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > largest_mb * 2**20:
        raise UsageError(f"{path} is larger than the limit of {largest_mb} MB.")
    head = data[: formats.HEAD_BYTES]
    if formats.archive_kind("", head) or formats.foreign_format("", head) or formats.is_binary(head):
        raise UsageError(f"{path} is not {kind}. Save it as {kind}, not in a program's own format.")
    # Names are too little text to tell code pages apart, so only that of Western Excel is taken.
    text = formats.decode(data, partial(guess_text, code_pages=["cp1252"]))
    if text.count("\ufffd") > data.count("\ufffd".encode()):
        raise UsageError(f"{path} is not in UTF-8. Save it as UTF-8, which Excel calls CSV UTF-8.")
    return text


def words(text: str) -> list[str]:
    """Return the runs of letters and digits, in lower case and without accents."""
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in decomposed if not unicodedata.combining(c)))


def label(text: str) -> str:
    """Spell a heading or key one way: `Student_ID` and `student id` are `studentid`."""
    return "".join(words(text))


def number(text: str) -> float | None:
    """Read `7.5`, `7,5`, `1,000.00` or `1.000,00`. `1,000` has two readings, and so none."""
    text = "".join(text.split())
    if grouped := re.fullmatch(r"(\d{1,3}([,.'])\d{3})(?!\2)[.,](\d+)", text):
        return float(f"{grouped[1].replace(grouped[2], '')}.{grouped[3]}")
    if re.fullmatch(r"\d{1,9}([.,]\d*)?|[.,]\d+", text) and not re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        return float(text.replace(",", "."))
    return None


def points(value: float) -> str:
    return f"{round(value, 3) + 0.0:.10g}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def listed(items: Sequence[str]) -> str:
    more = f" and {len(items) - MOST_LISTED} more" if len(items) > MOST_LISTED else ""
    return ", ".join(items[:MOST_LISTED]) + more
