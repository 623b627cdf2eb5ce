"""Text to statements, such that a statement that is not valid Python costs only itself.

Python's own parser judges every statement, so nothing is accepted or lost by a second grammar.
"""

import ast
import re
import tokenize
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress

from logitlab.intake import magics
from logitlab.intake.model import Broken

_INVISIBLE = {
    **dict.fromkeys([0xA0, 0x1680, *range(0x2000, 0x200B), 0x2028, 0x2029, 0x202F, 0x205F, 0x3000], " "),
    **dict.fromkeys([0, 0x1A, 0xAD, *range(0x200B, 0x2010), *range(0x202A, 0x202F), 0x2060, 0xFEFF]),
}
_STARTS = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
_DEFINITION = re.compile(r"\s*(?:async\s+)?(?:def|class)\s+(\w+)")
_HEADING = re.compile(r"(?:async\s+)?(?:def|class)\s+(\w+)|(?:import|from)\s")
_NAME_BOUND = re.compile(r"\s*(\w+)\s*(?::[^=]+)?=(?!=)|\s*(?:(?i:def)\s*)?(\w+)\s*\(.*\)\s*:\s*$")
_CONFLICT = "a merge conflict (<<<<<<<) is not resolved; keep one version and delete the markers"
_LOOK_AHEAD = 200_000  # lines that one cell's unclosed brackets and strings may send us through


def parse_code(text: str) -> tuple[list[ast.stmt], list[Broken]]:
    """Return the top-level statements that compile, and those that do not, with the text's line numbers."""
    with suppress(SyntaxError):
        return _compiled(text), []
    lines = _dedented(magics.without_prompts(text.translate(_INVISIBLE).split("\n")))
    statements: list[ast.stmt] = []
    broken: list[Broken] = []
    for piece in _Salvage(lines).pieces():
        (broken if isinstance(piece, Broken) else statements).append(piece)  # type: ignore[arg-type]
    return statements, broken


def _compiled(text: str) -> list[ast.stmt]:
    try:
        module = ast.parse(text)
        if "get_ipython" in text:
            module = magics.expand_calls(module)
        compile(module, "<submission>", "exec", dont_inherit=True)  # finds a `return` outside a function
    except (RecursionError, MemoryError) as error:
        raise SyntaxError("it is nested too deeply") from error
    except ValueError as error:
        raise SyntaxError(str(error)) from error
    return module.body


def _is_code(line: str) -> bool:
    return line.lstrip()[:1] not in ("", "#")


def _dedented(lines: list[str]) -> list[str]:
    """Take the first line's indentation off a cell, as Jupyter does, unless that harms later lines."""
    first = next(filter(_is_code, lines), "")
    indent = first[: len(first) - len(first.lstrip())]
    if not indent:
        return lines
    shifted = [line.removeprefix(indent) for line in lines]
    with suppress(SyntaxError):
        _compiled("\n".join(shifted))
        return shifted
    end = next((n for n, line in enumerate(lines) if _STARTS.match(line)), len(lines))
    return shifted[:end] + lines[end:]


class _Salvage:
    """Cuts lines where a top-level statement may begin, and compiles each stretch alone."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._starts = [*_statement_starts(lines), len(lines)]
        self._look_ahead = _LOOK_AHEAD

    def pieces(self) -> Iterator[ast.stmt | Broken]:
        first = 0
        while first < len(self._lines):
            end = self._next_start(first)
            result = self._compile(first, end)
            if isinstance(result, SyntaxError) and (further := self._closed_at(first, end)) > end:
                # The cut may lie inside a string or brackets. If not, it must not swallow good functions.
                longer = self._compile(first, further)
                if isinstance(longer, list) or not any(map(_HEADING.match, self._lines[end:further])):
                    end, result = further, longer
            if isinstance(result, IndentationError) and (stray := self._stray_line(first, end, result)):
                end, result = stray, self._compile(first, stray)
            yield from result if isinstance(result, list) else self._broken(first, end, result)
            first = end

    def _next_start(self, after: int) -> int:
        return self._starts[bisect_right(self._starts, after)]

    def _compile(self, first: int, end: int) -> list[ast.stmt] | SyntaxError:
        """Compile some lines. An error's line counts from `first`."""
        lines = self._lines[first:end]
        errors = []
        for tab in (0, 4, 8, 2) if any("\t" in line for line in lines) else (0,):
            try:
                statements = _with_magics([line.expandtabs(tab) if tab else line for line in lines])
                return [ast.increment_lineno(statement, first) for statement in statements]
            except SyntaxError as error:
                errors.append(error)
        return next((error for error in errors if not isinstance(error, IndentationError)), errors[0])

    def _closed_at(self, first: int, end: int) -> int:
        """Return the first cut outside all strings and brackets, or `end` if one is never closed."""

        def feed() -> Iterator[str]:
            for number in range(first, len(self._lines)):
                self._look_ahead -= number >= end
                if self._look_ahead < 0:
                    return
                yield self._lines[number].lstrip() + "\n"

        cut = end
        with suppress(tokenize.TokenError, SyntaxError, ValueError):
            for token in tokenize.generate_tokens(feed().__next__):
                if token.type == tokenize.NEWLINE:
                    line = first + token.start[0]
                    cut = self._next_start(line - 1)
                    if not any(_is_code(self._lines[n]) for n in range(line, cut)):
                        return cut
        return end

    def _stray_line(self, first: int, end: int, error: SyntaxError) -> int | None:
        """Find a wrongly indented line that is no part of the sound statement above it."""
        line = first + (error.lineno or 1) - 1
        if not first < line < end or not isinstance(above := self._compile(first, line), list) or not above:
            return None
        has_block = hasattr(above[-1], "body")
        outdented = "unindent" in error.msg and _DEFINITION.match(self._lines[line])
        return line if outdented or not has_block else None

    def _broken(self, first: int, end: int, error: SyntaxError) -> list[Broken]:
        code = [n for n in range(first, end) if _is_code(self._lines[n])] or [first]
        start, last = code[0] + 1, code[-1] + 1
        lines = [self._lines[n] for n in code if not self._lines[n].startswith("@")] or [""]
        if marker := next((n + 1 for n in code if self._lines[n].startswith("<<<<<<<")), None):
            names = dict.fromkeys(match[1] for match in map(_HEADING.match, lines) if match and match[1])
            return [Broken(start, last, marker, _CONFLICT, name) for name in [*names] or [None]]
        message = re.sub(r" \(detected at line \d+\)", "", error.msg)
        message = re.sub(r"(?<=on line )\d+", lambda line: str(first + int(line[0])), message)
        match = _DEFINITION.match(lines[0]) or _NAME_BOUND.match(lines[0][:500])
        name = match[match.lastindex or 0] if match else None
        return [Broken(start, last, min(max(first + (error.lineno or 1), start), last), message, name)]


def _with_magics(lines: list[str]) -> list[ast.stmt]:
    """Compile lines, translating each that Python rejects and IPython knows."""
    for _ in range(magics.PER_STATEMENT):
        try:
            return _compiled("\n".join(lines) + "\n")
        except SyntaxError as error:
            if not magics.translate(lines, (error.lineno or 1) - 1):
                raise
    return _compiled("\n".join(lines) + "\n")


def _statement_starts(lines: list[str]) -> Iterator[int]:
    """Yield the lines that begin at the margin, but for those after a decorator or in a merge conflict."""
    decorated = False
    conflict_ends = [n for n, line in enumerate(lines) if line.startswith(">>>>>>>")]
    resume = 0
    for number, line in enumerate(lines):
        if number < resume or not _STARTS.match(line):
            continue
        if line.startswith("<<<<<<<") and conflict_ends and conflict_ends[-1] > number:
            resume = conflict_ends[bisect_right(conflict_ends, number)] + 1
            inside = (text for text in lines[number + 1 : resume - 1] if not text.startswith("======="))
            if not _STARTS.match(next(filter(_is_code, inside), "pass")):
                continue  # the conflict lies within the statement above
        if not (decorated and line.startswith(("@", "def", "class", "async"))):
            yield number
        decorated = line.startswith("@")
