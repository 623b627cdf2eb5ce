"""One saved module or notebook, as top-level statements. A syntax error costs only the statement that has it."""

import ast
import json
import re
import tokenize
import warnings
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ...checking.calling import Failure

MAGIC = re.compile(r"^([ \t]*)(\w+ *= *)?[%!]+[A-Za-z].*", re.MULTILINE)
NEW_STATEMENT = re.compile(r"^(?=def |class |import \w|from [\w.]+ import )", re.MULTILINE)


@dataclass(eq=False)
class Statement:
    node: ast.stmt
    place: str  # the file, and the cell; it is the file name in tracebacks

    @cached_property
    def defines(self) -> str | None:
        """The name that it gives to a def or a lambda."""
        match self.node:
            case ast.FunctionDef(name=name) | ast.Assign(targets=[ast.Name(id=name)], value=ast.Lambda()):
                return name
        return None

    @cached_property
    def sets(self) -> set[str]:
        """The names that it binds or fills in. A star import sets "*"."""
        if isinstance(self.node, (ast.FunctionDef, ast.ClassDef)):
            return {self.node.name}
        names = set()
        for node in ast.walk(self.node):
            match node:
                case ast.alias():
                    names.add(node.asname or node.name.partition(".")[0])
                case (
                    ast.FunctionDef(name=name)
                    | ast.Name(id=name, ctx=ast.Store())
                    | ast.Subscript(value=ast.Name(id=name), ctx=ast.Store())
                    | ast.Expr(value=ast.Call(func=ast.Attribute(ast.Name(id=name), "append" | "extend" | "update")))
                ):
                    names.add(name)
        return names

    @cached_property
    def reads(self) -> set[str]:
        """The names that it may take from the top level."""
        nodes = list(ast.walk(self.node))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        own = {node.arg for node in nodes if isinstance(node, ast.arg)}
        own |= {name.id for name in names if self.defines and isinstance(name.ctx, ast.Store)}
        if not isinstance(self.node, ast.FunctionDef):
            return {name.id for name in names} - own
        shared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
        defaults = {node.id for node in ast.walk(self.node.args) if isinstance(node, ast.Name)}
        return {name.id for name in names} - own | shared | defaults

    @property
    def passes_on(self) -> set[str]:
        """The bare names on the right of `f = g` or `f = wrapper(g)`."""
        value = getattr(self.node, "value", None)
        return {node.id for node in getattr(value, "args", [value]) if isinstance(node, ast.Name)}

    def may_give_function(self, name: str) -> bool:
        match self.node:
            case ast.Assign(value=ast.Call(func=ast.Name(id=callee))) if callee == name:
                return False  # the scratch line `f = f(2)`
            case ast.ImportFrom(names=aliases):
                return any(alias.asname == name != alias.name for alias in aliases)
        return isinstance(self.node, ast.Assign) and isinstance(self.node.value, (ast.Call, ast.Name, ast.Attribute))

    @property
    def is_stub(self) -> bool:
        body = self.node.body if isinstance(self.node, ast.FunctionDef) else [self.node]
        code = [node for node in body if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))]
        return all(ast.unparse(node).removesuffix("()") in ("pass", "raise NotImplementedError") for node in code)


class Source:
    def __init__(self, path: Path) -> None:
        """Raises OSError, ValueError, LookupError or SyntaxError for a file that is neither text nor a notebook."""
        self.name = path.name
        self.statements: list[Statement] = []
        self.broken: dict[str, Failure] = {}  # syntax errors, by the function that has them
        self.texts = _texts(path)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            for place, text in self.texts.items():
                self._read(place, text)

    def locate(self, place: str, line: int) -> str | None:
        if place not in self.texts:
            return None
        return f"{place}, line {line}: " + "".join(self.texts[place].split("\n")[line - 1 : line]).strip()

    def defines(self, name: str) -> bool:
        return any(statement.defines for statement in self.attempt(name))

    def attempt(self, name: str) -> list[Statement]:
        """Return the last def or lambda that is no stub, with any later wrapper; or else the plain assignments."""
        setters = [statement for statement in self.statements if name in statement.sets]
        defs = [statement for statement in setters if statement.defines == name and not statement.is_stub]
        if not defs:
            return [statement for statement in setters if statement.may_give_function(name)]
        own = {statement.defines for statement in self.statements}
        later = setters[setters.index(defs[-1]) + 1 :]
        return [defs[-1], *(s for s in later if s.may_give_function(name) and s.passes_on & own)]

    def code_of(self, name: str) -> list[str]:
        return [ast.dump(statement.node) for statement in self.attempt(name)]

    def needed_by(self, name: str, exercises: Collection[str]) -> list[Statement]:
        """Return the attempt and the statements that set what it reads. Other exercises are looked up later."""
        needed = [*self.attempt(name), *(statement for statement in self.statements if "*" in statement.sets)]
        for statement in needed:
            names = statement.reads.difference(exercises)
            needed += [other for other in self.statements if other.sets & names and other not in needed]
        return sorted(needed, key=self.statements.index)

    def _read(self, place: str, text: str) -> None:
        if not self._parse(place, text) or not self._parse(place, text := MAGIC.sub(r"\1pass", text)):
            return
        blank_lines = ""
        for part in NEW_STATEMENT.split(text):
            # The error may be in scratch work below a sound function.
            head = re.split(r"\n(?=[^\s#)])", part, maxsplit=1)[0]
            error = self._parse(place, blank_lines + part) and self._parse(place, blank_lines + head)
            if error and (heading := re.match(r"def +(\w+)", head)):
                where = self.locate(place, error.lineno or 1) or place
                self.broken[heading[1]] = Failure(type(error).__name__, error.msg, where)
            blank_lines += "\n" * part.count("\n")

    def _parse(self, place: str, code: str) -> SyntaxError | None:
        try:
            self.statements += [Statement(node, place) for node in ast.parse(code).body]
        except SyntaxError as error:
            return error
        return None


def _texts(path: Path) -> dict[str, str]:
    if path.suffix.lower() != ".ipynb":
        with tokenize.open(path) as file:
            return {path.name: file.read()}
    cells = enumerate(json.loads(path.read_bytes())["cells"], 1)
    return {f"{path.name}, cell {n}": "".join(cell["source"]) for n, cell in cells if cell["cell_type"] == "code"}
