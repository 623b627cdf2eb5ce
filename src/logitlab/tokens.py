"""Read code as a row of tokens, to compare, colour or mask it.

One regular expression does it, since `tokenize` refuses broken code and is too slow for a whole class.
"""

import builtins
import keyword
import re
import zlib
from functools import lru_cache

RUN = 8  # tokens in a run, the unit in which code is compared

COMMENT = r"#[^\n]*"
STRING = (
    r"""[rRbBfFuU]{0,2}(?:(?s:\"{3}(?:\\.?|[^\\])*?(?:\"{3}|\Z)|'{3}(?:\\.?|[^\\])*?(?:'{3}|\Z))"""
    r"""|"(?:\\(?s:.)|[^"\n])*"?|'(?:\\(?s:.)|[^'\n])*'?)"""
)
NUMBER = r"\.?\d(?:[eE][-+]\d|[\w.])*"
TOKEN = re.compile(rf"[(),=:*+/@-]|{COMMENT}|{STRING}|{NUMBER}|\.?\w+|\S")  # the commonest come first
PYTHON_WORDS = frozenset([*keyword.kwlist, *dir(builtins)])

_SIGNATURE = re.compile(r"^def \w+ ?\([^#]{0,600}?\)(?: ?->[^:\n]{0,200})?:", re.MULTILINE)
_STRING = re.compile(STRING)


def is_string(token: str) -> bool:
    return _STRING.match(token) is not None


def shape(code: str) -> str:
    """Return a character for each token, the same whatever the names, comments, strings and layout.

    The first line of a function is left out: it comes from the stub.
    """
    return "".join(map(_symbol, TOKEN.findall(_SIGNATURE.sub("", code)))).replace(",)", ")")


def runs(symbols: str) -> set[str]:
    """Return every run of consecutive tokens in a shape."""
    return {symbols[start : start + RUN] for start in range(len(symbols) - RUN + 1)}


def run_hash(run: str) -> int:
    return zlib.crc32(run.encode(errors="surrogatepass"))


def run_hashes(code: str) -> set[int]:
    return set(map(run_hash, runs(shape(code))))


def symbol_lines(code: str) -> list[int]:
    """Return the line, counted from 0, of each character of the code's shape."""
    body = _SIGNATURE.sub(lambda signature: "\n" * signature[0].count("\n"), code)
    found: list[tuple[str, int]] = []
    line = position = 0
    for token in TOKEN.finditer(body):
        line, position = line + body.count("\n", position, token.start()), token.start()
        if symbol := _symbol(token[0]):
            if symbol == ")" and found and found[-1][0] == ",":
                found.pop()
            found.append((symbol, line))
    return [line for _, line in found]


@lru_cache(maxsize=20_000)
def _symbol(token: str) -> str:
    if token[0] in "#;\\":
        return ""
    if is_string(token):
        return "" if token.endswith(('"""', "'''")) else "S"
    if token.isidentifier() and token not in PYTHON_WORDS:
        return "V"
    if len(token) == 1 and not token.isdigit():
        return token
    return chr(0x10000 + run_hash(token.removesuffix(".0").removesuffix(".")) % 0x100000)
