"""What a student is told of one answer: a record, which is laid out, and only then turned into text or HTML."""

from .layout import Block, blocks_of
from .record import Diagnosis, Difference, Evidence, Feedback, Remark
from .rendering import as_html, as_text, inline_html

__all__ = [
    "Block",
    "Diagnosis",
    "Difference",
    "Evidence",
    "Feedback",
    "Remark",
    "as_html",
    "as_text",
    "blocks_of",
    "inline_html",
]
