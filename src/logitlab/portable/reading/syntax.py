"""Text to statements, such that a statement that is not valid Python costs only itself.

Python's own parser judges every statement, so nothing is accepted or lost by a second grammar.
Text that it rejects is cut wherever a top-level statement may begin, and each stretch is compiled alone.
"""

import ast
import re
import tokenize
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from . import layout, limits, magics
from .layout import is_code, is_heading
from .limits import Budget
from .model import Broken

Piece = ast.stmt | Broken

_TOKEN = re.compile(r"\w{1,64}|\S|\n")
_CONFLICT = "a merge conflict (<<<<<<<) is not resolved; keep one version and delete the markers"
_TAB_WIDTHS = (4, 8, 2)
_QUOTES = ('"""', "'''")


class Parser:
    """Parses one submission's code, within its limits."""

    def __init__(self) -> None:
        tokens = limits.CODE_TOKENS
        self._tokens = Budget(tokens, f"its code has more than {tokens:,} words and symbols")
        self._effort = Budget(limits.PARSED_BYTES, "its code is too long, or too much of it is not Python")
        self._look_ahead = limits.LOOK_AHEAD_BYTES
        self.guessed_tab_width: int | None = None  # set when another width would give other code

    def admit(self, text: str) -> None:
        """Count text towards the limit on code, before anything is built from it."""
        self._tokens.spend(_TOKEN.subn("", text, count=self._tokens.left + 1)[1])

    def parse(self, text: str) -> list[Piece]:
        """Return the top-level statements, sound or broken, with the text's own line numbers."""
        if isinstance(whole := self._compile(text), list):
            return whole
        lines = self._dedented(magics.without_prompts(layout.visible(text).split("\n")))
        return list(self._salvage(lines))

    def _compile(self, text: str) -> list[Piece] | SyntaxError:
        self._effort.spend(len(text) + limits.PARSE_OVERHEAD_BYTES)
        try:
            module = ast.parse(text)
            broken = magics.expand_calls(module, self.parse) if "get_ipython" in text else []
            compile(module, "<submission>", "exec", dont_inherit=True)  # finds a stray `return` or `await`
        except SyntaxError as error:
            return error
        except (RecursionError, MemoryError):
            return SyntaxError("it is nested too deeply")
        except ValueError as error:
            return SyntaxError(str(error))
        return [*module.body, *broken]

    def _compile_leniently(self, lines: list[str]) -> list[Piece] | SyntaxError:
        """Compile lines that may hold magics, or mix tabs with spaces."""
        lines = lines.copy()
        widths = iter(_TAB_WIDTHS if any("\t" in layout.indentation(line) for line in lines) else ())
        width = None
        while True:
            spaced = [layout.with_tabs_as_spaces(line, width) for line in lines] if width else lines
            result = self._compile("\n".join(spaced) + "\n")
            if isinstance(result, list):
                if width and any(self._reads_otherwise(lines, other, result) for other in widths):
                    self.guessed_tab_width = width
                return result
            if isinstance(result, IndentationError) and (width := next(widths, None)):
                continue
            if not magics.translate(lines, (result.lineno or 1) - 1):
                return result

    def _reads_otherwise(self, lines: list[str], width: int, pieces: list[Piece]) -> bool:
        other = self._compile("\n".join(layout.with_tabs_as_spaces(line, width) for line in lines) + "\n")
        return isinstance(other, list) and _shape(other) != _shape(pieces)

    def _dedented(self, lines: list[str]) -> list[str]:
        """Take the first line's indentation off a cell, as Jupyter does, unless that harms later lines."""
        if not (indent := layout.indentation(next(filter(is_code, lines), ""))):
            return lines
        shifted = [line.removeprefix(indent) for line in lines]
        if isinstance(self._compile_leniently(shifted), list):
            return shifted
        end = next(layout.statement_starts(lines), len(lines))
        return shifted[:end] + lines[end:]

    def _salvage(self, lines: list[str]) -> Iterator[Piece]:
        cuts = [*layout.statement_starts(lines), len(lines)]
        first = 0
        while first < len(lines):
            end = cuts[bisect_right(cuts, first)]
            result = self._compile_leniently(lines[first:end])
            if isinstance(result, SyntaxError) and (further := self._closed_at(lines, cuts, first, end)) > end:
                longer = self._compile_leniently(lines[first:further])
                if _is_one_statement(lines[first:further], end - first, longer):
                    end, result = further, longer
            if isinstance(result, SyntaxError) and 0 < (line := (result.lineno or 1) - 1) < end - first:
                above = self._compile_leniently(lines[first : first + line])
                if isinstance(above, list) and above and _is_stray(lines[first + line], above[-1], result):
                    end, result = first + line, above
            pieces = result if isinstance(result, list) else _broken(lines[first:end], result)
            yield from (_moved_down(piece, first) for piece in pieces)
            first = end

    def _closed_at(self, lines: list[str], cuts: list[int], first: int, end: int) -> int:
        """Return the first cut outside all strings and brackets, or `end` if one is never closed."""

        def feed() -> Iterator[str]:
            for number in range(first, len(lines)):
                self._look_ahead -= len(lines[number]) + 20  # a line costs the tokenizer about that
                if self._look_ahead < 0:
                    return
                yield lines[number].lstrip() + "\n"

        opening = ""  # the logical line's first token
        with suppress(tokenize.TokenError, SyntaxError, ValueError):
            for token in tokenize.generate_tokens(feed().__next__):
                if token.type not in (tokenize.NL, tokenize.COMMENT):
                    opening = opening or token.string
                if token.type == tokenize.NEWLINE and (below := first + token.start[0]) <= len(lines):
                    cut = cuts[bisect_right(cuts, below - 1)]
                    if opening != "@" and not any(is_code(lines[n]) for n in range(below, cut)):
                        return cut
                    opening = ""
        return end


def _shape(pieces: list[Piece]) -> list[int]:
    """Return the length of each block."""
    nodes = (node for piece in pieces if isinstance(piece, ast.stmt) for node in ast.walk(piece))
    return [len(body) for node in nodes if isinstance(body := getattr(node, "body", None), list)]


def _is_one_statement(lines: list[str], cut: int, result: list[Piece] | SyntaxError) -> bool:
    """Tell a statement with lines at the margin from one left open, which swallows good functions."""
    if not any(map(is_heading, lines[cut:])):
        return True
    if isinstance(result, SyntaxError):
        return result.msg.startswith("(unicode error)")  # LaTeX in a text cell that an export made a string
    last = next(filter(is_code, reversed(lines))).strip()
    closes_one_and_opens_the_next = lines[0].strip() in _QUOTES and last.startswith(_QUOTES) and last[3:]
    return not closes_one_and_opens_the_next


def _is_stray(line: str, above: Piece, error: SyntaxError) -> bool:
    """Tell whether a faulty line is no part of the sound statement above it."""
    if not hasattr(above, "body") or line.startswith((")", "]", "}")):
        return True
    return error.msg.startswith("unindent") and is_heading(line.lstrip())


def _broken(lines: list[str], error: SyntaxError) -> list[Broken]:
    code = {number: line for number, line in enumerate(lines, 1) if is_code(line)} or {1: ""}
    first, last = min(code), max(code)
    if marker := next((n for n, line in code.items() if line.startswith(layout.CONFLICT_OPENS)), None):
        names = dict.fromkeys(layout.defined_name(line) for line in code.values() if is_heading(line))
        each = [Broken(first, last, marker, _CONFLICT, name) for name in names if name]
        return each or [Broken(first, last, marker, _CONFLICT)]
    header = next((line for line in code.values() if not line.startswith("@")), "")
    message = re.sub(r" \(detected at line \d+\)", "", error.msg)
    return [Broken(first, last, min(max(error.lineno or 1, first), last), message, layout.defined_name(header))]


def _moved_down(piece: Piece, by: int) -> Piece:
    if isinstance(piece, ast.stmt):
        return ast.increment_lineno(piece, by)
    return replace(
        piece,
        first_line=piece.first_line + by,
        last_line=piece.last_line + by,
        error_line=piece.error_line + by,
        message=re.sub(r"(?<=on line )\d+", lambda line: str(int(line[0]) + by), piece.message),
    )
