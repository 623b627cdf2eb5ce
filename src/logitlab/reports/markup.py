"""Turn code and wording into HTML. Every piece of text is escaped, before any tag is put round it."""

import keyword
import re
from collections.abc import Collection
from functools import lru_cache
from html import escape

from markupsafe import Markup

from logitlab import tokens
from logitlab.portable.feedback import Feedback, as_html, inline_html

_COLOURED = re.compile(
    rf"(?=[#'\"]|\b\w\w)(?:(?P<comment>{tokens.COMMENT})|(?P<keyword>{'|'.join(keyword.kwlist)})\b"
    rf"|(?P<string>(?=['\"]){tokens.STRING}))"
)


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
    return Markup(inline_html(text))


@lru_cache(maxsize=4096)
def feedback(record: Feedback) -> Markup:
    return Markup(as_html(record))
