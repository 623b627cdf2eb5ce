"""Turn code and feedback into HTML. Every piece of text is escaped here, before any tag is put round it."""

import keyword
import re
from collections.abc import Collection
from functools import lru_cache
from html import escape

from markupsafe import Markup

from logitlab import tokens

_COLOURED = re.compile(
    rf"(?=[#'\"]|\b\w\w)(?:(?P<comment>{tokens.COMMENT})|(?P<keyword>{'|'.join(keyword.kwlist)})\b"
    rf"|(?P<string>(?=['\"]){tokens.STRING}))"
)
_PITFALL = re.compile(r"\[([\w-]+)\] (.*)")
_LABELS = ("Try this:", "Right on:", "Not yet on:")


@lru_cache(maxsize=4096)
def code(text: str) -> Markup:
    """Colour Python. No tag spans a line end."""

    def colour(match: re.Match[str]) -> str:
        return "\n".join(f'<span class="{match.lastgroup}">{line}</span>' for line in match[0].split("\n"))

    return Markup(_COLOURED.sub(colour, escape(text, quote=False)))


def marked_code(text: str, marked: Collection[int]) -> Markup:
    lines = enumerate(str(code(text)).split("\n"))
    return Markup("".join(f"<mark>{line}\n</mark>" if number in marked else f"{line}\n" for number, line in lines))


def prose(text: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text, quote=False)))


@lru_cache(maxsize=4096)
def feedback(text: str) -> Markup:
    return Markup("".join(map(_paragraph, filter(None, text.split("\n\n")))))


def _paragraph(text: str) -> str:
    """A line with indented lines under it is a call and its outcome. All else is prose."""
    html = []
    for block in re.split(r"\n(?! )", text):
        label = next((label for label in _LABELS if block.startswith(label)), None)
        if "\n" in block:
            html.append(f'<pre class="evidence">{escape(block)}</pre>')
        elif pitfall := _PITFALL.fullmatch(block):
            html.append(f'<p><span class="tag">{pitfall[1]}</span> {prose(pitfall[2])}</p>')
        elif label:
            kind = "hint" if label == _LABELS[0] else "tally"
            html.append(f'<p class="{kind}"><b>{label}</b>{prose(block.removeprefix(label))}</p>')
        else:
            html.append(f"<p>{prose(block)}</p>")
    return "".join(html)
