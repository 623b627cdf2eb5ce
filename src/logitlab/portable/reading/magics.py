"""IPython's additions to Python, and what exports make of them. They become Python.

No line is ever added or removed, so line numbers stay those of the student's text.
"""

import ast
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from .formats import plain_text
from .layout import indentation, is_code
from .model import Broken

SHELL = "__ipython__"  # the name under which running code finds the magics
RUNS_PYTHON = {"time", "capture", "prun", "debug", "python", "python3", "memit"}
WRITES_FILE = {"writefile", "file"}
APPENDS = {"-a", "--append"}
COLAB_FOLDER = "/content/"
OTHER_LANGUAGE = {
    *("bash", "sh", "shell", "script", "cmd", "sx", "system", "!", "perl", "ruby", "r", "sql"),
    *("html", "javascript", "js", "latex", "markdown", "svg"),
}

_CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*(?P<line>%%(?P<name>[\w!]+)(?P<arguments>.*))")
_LINE_MAGIC = re.compile(r"(?P<target>[\w, .]+= *)?(?:%%? ?(?P<name>[A-Za-z_]\w*)|!!?(?!=))")
_HELP = re.compile(r"\?.*|%*[\w.*]+\?\??")
_AUTOMAGIC = re.compile(
    r"(pip3?|conda|cd|ls|mkdir|cp|mv|env|pylab|matplotlib|load_ext|autoreload|run|time|timeit) +[^\s=(]"
)
_PROMPT = re.compile(r"\s*(>>> |In \[\d+\]: )")
_ANY_PROMPT = re.compile(r"^(In \[\d+\]: |\s+\.{3,}: ?|\.{3,}: ?|(>>>|\.\.\.)( |$))")
_COLAB_MARK = "# Commented out IPython magic"
_COLAB_CELL = re.compile(rf"^{_COLAB_MARK}.*\n((?:#.*(?:\n|\Z)|\n+(?=#  ))+)", re.MULTILINE)
_JUPYTER_FILE_CELL = re.compile(r"^get_ipython\(\)\.run_cell_magic(\('writefile', .*\))$", re.MULTILINE)


@dataclass(frozen=True)
class CellMagic:
    name: str
    arguments: list[str]
    body: str  # the cell, with the magic's own line left blank
    call: str  # one line of Python that runs the cell


def cell_magic(text: str) -> CellMagic | None:
    if "%%" not in text or not (match := _CELL_MAGIC.match(text)):
        return None
    arguments = [word.strip("'\"") for word in re.findall(r"\"[^\"]*\"|'[^']*'|\S+", match["arguments"])]
    name, below = match["name"].lower(), text[match.end() :]
    call = f"get_ipython().run_cell_magic({name!r}, {match['arguments']!r}, {below[1:]!r})"
    return CellMagic(name, arguments, text[: match.start("line")] + below, call)


def commented_cells(script: str) -> Iterator[tuple[int, str]]:
    """Yield the line, from 0, and the text of each `%%` cell that Colab's export turned into a comment."""
    line, position = 0, 0
    for match in _COLAB_CELL.finditer(script):
        line, position = line + script.count("\n", position, match.start(1)), match.start(1)
        if cell_magic(text := re.sub(r"(?m)^# ?", "", match[1])):
            yield line, text


def quoted_file_cells(script: str) -> Iterator[str]:
    """Yield each `%%writefile` cell that Jupyter's export turned into a call."""
    for match in _JUPYTER_FILE_CELL.finditer(script):
        with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            name, arguments, body = ast.literal_eval(match[1])
            yield plain_text(f"%%{name} {arguments}\n{body}")


def restore_percent_lines(script: str) -> str:
    """Colab comments out every line that starts with `%`, even the second half of `"..." % values`."""
    return re.sub(r"(?m)^# (?=[ \t]+%)", "", script) if _COLAB_MARK in script else script


def without_prompts(lines: list[str]) -> list[str]:
    """Strip `>>>` and `In [1]:` from code that was pasted from a console."""
    if not _PROMPT.match(next(filter(is_code, lines), "")):
        return lines
    return [_ANY_PROMPT.sub("", line) for line in lines]


def translate(lines: list[str], number: int) -> bool:
    """If this line is a magic, a shell command or a call for help, rewrite it as IPython's call for it."""
    line = lines[number] if 0 <= number < len(lines) else ""
    code, last = f"%{line}" if _AUTOMAGIC.match(line) else line.strip(), number
    if _HELP.fullmatch(code[:200]):
        lines[number] = f"{indentation(line)}get_ipython().run_line_magic('pinfo', '')"
        return True
    if not (magic := _LINE_MAGIC.match(code[:200])):
        return False
    while code.endswith("\\") and last + 1 < len(lines):
        last += 1
        code = f"{code[:-1]} {lines[last].strip()}"
    rest = code[magic.end() :].strip()
    call = f"run_line_magic({magic['name']!r}, {rest!r})" if magic["name"] else f"system({rest!r})"
    rewritten = f"{indentation(line)}{magic['target'] or ''}get_ipython().{call}"
    lines[number : last + 1] = [rewritten, *[""] * (last - number)]
    return True


def expand_calls(module: ast.Module, parse: Callable[[str], list[ast.stmt | Broken]]) -> list[Broken]:
    """Open up the magics that only wrap Python, such as `%time`, and hand the others to `SHELL`."""
    expander = _Expander(parse)
    expander.visit(module)
    return expander.broken


class _Expander(ast.NodeTransformer):
    def __init__(self, parse: Callable[[str], list[ast.stmt | Broken]]) -> None:
        self._parse = parse
        self.broken: list[Broken] = []

    def visit_Expr(self, node: ast.Expr) -> ast.AST | list[ast.stmt]:
        code = _wrapped_python(node.value)
        return self.generic_visit(node) if code is None else self._parsed_at(node, code)

    def visit_Assign(self, node: ast.Assign) -> ast.AST | list[ast.stmt]:
        code = _wrapped_python(node.value)
        return self._parsed_at(node, f"{ast.unparse(node.targets[0])} = {code}") if code else self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node.func:
            case ast.Attribute(ast.Call(ast.Name("get_ipython")) as shell) as method:
                method.value = ast.copy_location(ast.Name(SHELL, ast.Load()), shell)
        return self.generic_visit(node)

    def _parsed_at(self, place: ast.stmt, code: str) -> list[ast.stmt]:
        pieces = self._parse(plain_text(code))
        line = place.lineno
        self.broken += [Broken(line, line, line, p.message, p.defines) for p in pieces if isinstance(p, Broken)]
        statements = [piece for piece in pieces if isinstance(piece, ast.stmt)] or [ast.Pass()]
        for statement in statements:
            for node in ast.walk(statement):
                ast.copy_location(node, place)
        return statements


def _wrapped_python(call: ast.expr) -> str | None:
    match call:
        case ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), method), arguments):
            words = [a.value for a in arguments if isinstance(a, ast.Constant) and isinstance(a.value, str)]
        case _:
            return None
    match method, words:
        case "run_cell_magic", [name, _, body] if name in RUNS_PYTHON:
            return body
        case "run_line_magic", ["time" | "prun" | "memit", statement] if not statement.startswith("-"):
            return statement
    return None
