"""What can be told of Python that does not parse, from the shape of its lines."""

import re
from bisect import bisect_right
from collections.abc import Iterator

CONFLICT_OPENS = "<<<<<<<"

_INVISIBLE = {
    **dict.fromkeys([0xA0, 0x1680, *range(0x2000, 0x200B), 0x2028, 0x2029, 0x202F, 0x205F, 0x3000], " "),
    **dict.fromkeys([0, 0x1A, 0xAD, *range(0x200B, 0x2010), *range(0x202A, 0x202F), 0x2060, 0xFEFF]),
}
_AT_MARGIN = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
_DEFINITION = re.compile(r"\s*(?:async\s+)?(?:def|class)\s+(\w+)")
_HEADING = re.compile(r"(async +)?def +\w+ *\(|class +\w+ *[(:]|import +\w|from +[\w.]+ +import ")
_ASSIGNMENT = re.compile(r"\s*(\w+)\s*(?::[^=]+)?=(?!=)")
_MISSPELT_DEF = re.compile(r"\s*(?!(?:if|elif|while|for|with|except)\b)(?:\w+ +)?(\w+) *\(.*\).*:\s*$")


def visible(text: str) -> str:
    """Replace the odd spaces, and drop the unseen marks, that come with text pasted from a page."""
    return text.translate(_INVISIBLE)


def is_code(line: str) -> bool:
    return line.lstrip()[:1] not in ("", "#")


def is_heading(line: str) -> bool:
    """Tell whether a line at the margin plainly begins a function, a class or an import."""
    return bool(_HEADING.match(line))


def defined_name(line: str) -> str | None:
    """Return the name that a statement's first line tries to define."""
    start = line[:300]
    match = _DEFINITION.match(start) or _ASSIGNMENT.match(start) or _MISSPELT_DEF.match(start)
    return match[1] if match else None


def indentation(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def with_tabs_as_spaces(line: str, width: int) -> str:
    return indentation(line).expandtabs(width) + line.lstrip()


def statement_starts(lines: list[str]) -> Iterator[int]:
    """Yield the lines that begin at the margin, but for those after a decorator or in a merge conflict."""
    conflict_ends = [n for n, line in enumerate(lines) if line.startswith(">>>>>>>")]
    decorated, resume = False, 0
    for number, line in enumerate(lines):
        if number < resume or not _AT_MARGIN.match(line):
            continue
        if line.startswith(CONFLICT_OPENS) and conflict_ends and conflict_ends[-1] > number:
            resume = conflict_ends[bisect_right(conflict_ends, number)] + 1
            inside = (text for text in lines[number + 1 : resume - 1] if not text.startswith("======="))
            if not _AT_MARGIN.match(next(filter(is_code, inside), "pass")):
                continue  # the conflict lies within the statement above
        if not (decorated and line.startswith(("@", "def", "class", "async"))):
            yield number
        decorated = line.startswith("@")
