"""IPython's additions to Python, and what exports make of them. The Python within them is kept.

No line is ever added or removed, so line numbers stay those of the student's text.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

from logitlab.intake.names import module_name

PER_STATEMENT = 50  # magics within one function or block

RUNS_PYTHON = {"time", "capture", "prun", "debug", "python", "python3", "memit"}
WRITES_FILE = {"writefile", "file"}
OTHER_LANGUAGE = {
    *("bash", "sh", "shell", "script", "cmd", "sx", "system", "!", "perl", "ruby", "r", "sql"),
    *("html", "javascript", "js", "latex", "markdown", "svg"),
}

_CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*+[ \t]*(?P<line>%%(?P<name>[\w!]+)(?P<arguments>.*))")
_MAY_BE_MAGIC = re.compile(r"[%!?]|[\w.*]+\?\??$|[\w, .]+=\s*[%!]")
_AUTOMAGIC = re.compile(r"(pip3?|conda|cd|ls|mkdir|matplotlib|load_ext|autoreload|run|time|timeit) +[^\s=(]")
_PROMPT = re.compile(r"\s*(>>> |In \[\d+\]: )")
_COLAB_BLOCK = re.compile(r"^# Commented out IPython magic.*\n((?:#.*(?:\n|\Z))+)", re.MULTILINE)


@dataclass(frozen=True)
class CellMagic:
    name: str
    arguments: list[str]
    body: str  # the cell, with the magic's own line left blank


def cell_magic(text: str) -> CellMagic | None:
    if "%%" not in text or not (match := _CELL_MAGIC.match(text)):
        return None
    arguments = [word.strip("'\"") for word in re.findall(r"\"[^\"]*\"|'[^']*'|\S+", match["arguments"])]
    return CellMagic(match["name"].lower(), arguments, text[: match.start("line")] + text[match.end() :])


def exported_cells(script: str) -> Iterator[tuple[int, str]]:
    """Yield the line, from 0, and the text of each `%%` cell that an export turned into a comment."""
    line, position = 0, 0
    for match in _COLAB_BLOCK.finditer(script):
        text = re.sub(r"(?m)^# ?", "", match[1])
        line, position = line + script.count("\n", position, match.start(1)), match.start(1)
        if cell_magic(text) or cell_magic(text := re.sub(r"(?m)^# (?=%%)", "", text, count=1)):
            yield line, text


def restore_percent_lines(script: str) -> str:
    """Colab comments out every line that starts with `%`, even the second half of `"..." % values`."""
    return re.sub(r"(?m)^# (?=[ \t]+%)", "", script) if "# Commented out IPython magic" in script else script


def without_prompts(lines: list[str]) -> list[str]:
    """Strip `>>>` and `In [1]:` from code that was pasted from a console."""
    if not _PROMPT.match(next((line for line in lines if line.strip()), "")):
        return lines
    from IPython.core.inputtransformer2 import classic_prompt, ipython_prompt

    return [ipython_prompt([line])[0] for line in _strip_classic(lines, classic_prompt.prompt_re)]


def _strip_classic(lines: list[str], prompt: re.Pattern[str]) -> list[str]:
    return [prompt.sub("", line, count=1) for line in lines]


def translate(lines: list[str], number: int) -> bool:
    """If this line is a magic, a shell command or a call for help, rewrite it as IPython's call for it."""
    code = lines[number].strip() if 0 <= number < len(lines) else ""
    if _AUTOMAGIC.match(code):
        code = "%" + code
    if not _MAY_BE_MAGIC.match(code[:200]):
        return False
    from IPython.core.inputtransformer2 import TransformerManager

    last = number
    while code.endswith("\\") and last + 1 < len(lines):
        last += 1
        code = f"{code[:-1]} {lines[last].strip()}"
    try:
        call = TransformerManager().transform_cell(code).strip()  # type: ignore[no-untyped-call]
    except Exception:  # its tokenizer fails in many ways on what is no magic
        return False
    if call == code or "get_ipython()" not in call or "\n" in call:
        return False
    indent = lines[number][: -len(lines[number].lstrip())]
    lines[number : last + 1] = [indent + call, *[""] * (last - number)]
    return True


def expand_calls(module: ast.Module) -> ast.Module:
    """Replace `get_ipython()` calls, ours and those in Jupyter's exports, with the Python that they run."""
    _Expander().visit(module)
    module.body = [statement for statement in module.body if not isinstance(statement, ast.Pass)]
    return module


class _Expander(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.AST | list[ast.stmt]:
        code = _python_of(node.value)
        return node if code is None else self._parsed_at(node, code)

    def visit_Assign(self, node: ast.Assign) -> ast.AST | list[ast.stmt]:
        code = _python_of(node.value)
        if code is None:
            return node
        return self._parsed_at(node, f"{ast.unparse(node.targets[0])} = {code or '[]'}")

    def _parsed_at(self, place: ast.stmt, code: str) -> list[ast.stmt]:
        from logitlab.intake.syntax import parse_code

        statements = parse_code(code)[0] or [ast.Pass()]
        for statement in statements:
            for node in ast.walk(statement):
                ast.copy_location(node, place)
        return statements


def _python_of(call: ast.expr) -> str | None:
    """Return the Python that a call on `get_ipython()` runs, which may be none, or None for other code."""
    match call:
        case ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), method), arguments):
            words = [a.value for a in arguments if isinstance(a, ast.Constant) and isinstance(a.value, str)]
        case _:
            return None
    match method, words:
        case "run_cell_magic", [name, _, body] if name in RUNS_PYTHON:
            return body
        case "run_line_magic", ["time", statement]:
            return statement
        case "run_line_magic", ["run", line] if files := re.findall(
            r"[^\s'\"]+", re.sub(r"(^|\s)-\w", "", line)
        ):
            module = module_name(files[0])
            return f"from {module} import *" if module.isidentifier() else ""
    return ""
