"""Files to source: who handed in what, and the Python in it.

`list_class` and `single_entry` find the entries, `fetch` reads one entry's bytes, and `parse` turns
them into statements. Only the first step can fail; the others put what went wrong into notes.
"""

from logitlab.intake.entries import list_class, single_entry
from logitlab.intake.entry import Entry
from logitlab.intake.fetching import fetch
from logitlab.intake.platforms import Layout
from logitlab.portable.reading.model import Broken, Cell, SourceFile, Submission, Upload
from logitlab.portable.reading.parsing import parse

__all__ = [
    "Broken",
    "Cell",
    "Entry",
    "Layout",
    "SourceFile",
    "Submission",
    "Upload",
    "fetch",
    "list_class",
    "parse",
    "read_submission",
    "single_entry",
]


def read_submission(entry: Entry) -> Submission:
    """Read one student's work. It never raises: what cannot be read is named in the notes."""
    return parse(fetch(entry))
