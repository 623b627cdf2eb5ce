"""Platforms' downloads and archives, to each student's files.

`list_class` and `single_entry` find the entries, `fetch` reads one entry's bytes, and `decode` turns them into text.
Only the first step can fail; the others put what went wrong into notes.
"""

from logitlab.intake.contents import decode, fetch
from logitlab.intake.entries import list_class, single_entry
from logitlab.intake.entry import Entry
from logitlab.intake.platforms import Layout

__all__ = ["Entry", "Layout", "decode", "fetch", "list_class", "single_entry"]
