"""Feedback as plain text and as HTML. Every piece of text is made harmless here, before any tag is put round it."""

import re
from collections.abc import Callable
from html import escape

from ..text import printable
from .layout import Block, blocks_of
from .record import Feedback


def as_text(feedback: Feedback) -> str:
    return "".join(parting(block) + "".join(text_of(block)) for block in blocks_of(feedback)).lstrip("\n")


def parting(block: Block) -> str:
    return "\n" if block.follows_on else "\n\n"


def text_of(block: Block) -> tuple[str, str]:
    """Return the label, and the rest."""
    label = f"[{block.label}]" if block.kind == "pitfall" else block.label
    lines = [*block.text.split("\n"), *(f"  {line}" for line in block.lines)]
    return printable(label), " " * bool(label) + "\n".join(map(printable, lines))


def as_html(feedback: Feedback, look: Callable[[str], str] = 'class="{}"'.format) -> str:
    """`look` gives the attribute for a kind of block, or for the `tag` that names a pitfall."""

    def element(block: Block) -> str:
        if block.kind == "evidence":
            return f"<pre {look(block.kind)}>{escape(text_of(block)[1])}</pre>"
        label = escape(printable(block.label))
        lead = f"<span {look('tag')}>{label}</span> " if block.kind == "pitfall" else f"<b>{label}</b> " * bool(label)
        return f"<p {look(block.kind)}>{lead}{inline_html(block.text)}</p>"

    return "".join(map(element, blocks_of(feedback)))


def inline_html(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(" ".join(map(printable, text.split("\n"))), quote=False))
