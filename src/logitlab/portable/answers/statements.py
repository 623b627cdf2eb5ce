"""A file's top-level statements, and the names that each one sets and reads."""

import __future__

import ast
import dis
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from types import CodeType

from ..reading.magics import SHELL
from ..reading.model import Cell
from ..reading.names import module_name

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
ASSIGNMENTS = (ast.Assign, ast.AnnAssign, ast.AugAssign)
IMPORTS = (ast.Import, ast.ImportFrom)
SCOPES = (*FUNCTIONS, ast.ClassDef, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
LAZY_ANNOTATIONS = __future__.annotations.compiler_flag


@dataclass(eq=False)
class Statement:
    file: int
    index: int  # within the file
    cell: Cell
    filename: str  # in tracebacks
    node: ast.stmt
    as_main: bool | None  # True under `if __name__ == "__main__"`, and False under its `else`
    flags: int  # for the compiler

    @cached_property
    def functions(self) -> dict[str, ast.AST]:
        """The defs and lambdas that it gives a name to."""
        found: dict[str, ast.AST] = {}
        for node in self._nodes:
            if isinstance(node, FUNCTIONS) and not (node.name in found and is_stub(node)):
                found[node.name] = node
            elif isinstance(node, (ast.Assign, ast.AnnAssign)) and isinstance(node.value, ast.Lambda):
                found |= dict.fromkeys(_stored(_in_scope(node)), node.value)
        return found

    @cached_property
    def binds(self) -> frozenset[str]:
        """The names that it sets. A star import, or `%run`, sets "*"."""
        names = _stored(self._nodes) | {name for name, _ in self.imports}
        return frozenset(names | {n.name for n in self._nodes if isinstance(n, (*FUNCTIONS, ast.ClassDef))})

    @cached_property
    def imports(self) -> list[tuple[str, str]]:
        """Each name that it imports, with the full name of what that is."""
        found = []
        for node in self._nodes:
            match node:
                case ast.Import(names):
                    found += [(alias.asname or alias.name.partition(".")[0], alias.name) for alias in names]
                case ast.ImportFrom(module, names):
                    found += [(alias.asname or alias.name, f"{module or ''}.{alias.name}") for alias in names]
                case ast.Call(ast.Attribute(ast.Name(owner)), [ast.Constant("run"), ast.Constant(str(line))]):
                    files = [word.strip("'\"") for word in line.split() if owner == SHELL and word[0] != "-"]
                    found += [("*", f"{module_name(file)}.*") for file in files[:1]]
        return found

    @property
    def imported_within(self) -> list[str]:
        """The modules that the functions which it defines import."""
        if "import " not in self.source:
            return []
        imports = (node for node in ast.walk(self.node) if isinstance(node, IMPORTS))
        return [getattr(node, "module", None) or alias.name for node in imports for alias in node.names]

    @cached_property
    def changes(self) -> set[str]:
        """The names whose objects it plainly alters, as `table[k] = v` and `table.append(v)` do."""
        names: set[str] = set()
        for node in self._nodes:
            match node:
                case ast.Expr(ast.Call(ast.Attribute() as target)):
                    names |= _root(target)
                case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                    names |= _root(node)
        return names

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, (*FUNCTIONS, ast.ClassDef, *IMPORTS))

    @property
    def is_inert(self) -> bool:
        """Whether running it does nothing but give a name to a function."""
        if not isinstance(node := self.node, FUNCTIONS) or node.decorator_list:
            return False
        defaults = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
        return all(isinstance(default, ast.Constant) for default in defaults)

    @cached_property
    def mentions(self) -> frozenset[str]:
        """Every global, attribute and module that it names: cheap, and a superset of `reads`."""
        return frozenset(part for code in self._codes for name in code.co_names for part in name.split("."))

    @cached_property
    def reads(self) -> frozenset[str]:
        operations = (op for code in self._codes for op in dis.get_instructions(code))
        return frozenset(op.argval for op in operations if op.opname in ("LOAD_GLOBAL", "LOAD_NAME"))

    @cached_property
    def strings(self) -> set[str]:
        return {value for code in self._codes for value in code.co_consts if isinstance(value, str)}

    @cached_property
    def code(self) -> CodeType:
        return self.compiled(self.flags)

    def compiled(self, flags: int) -> CodeType:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                code: CodeType = compile(ast.Module([self.node], []), self.filename, "exec", flags, dont_inherit=True)
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                code = compile("raise SyntaxError('this statement cannot be compiled')", self.filename, "exec")
        return code

    @cached_property
    def source(self) -> str:
        """The student's text, without the docstring, which is the task and not their work."""
        node = self.node
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        numbers = set(range(first, (node.end_lineno or first) + 1))
        if isinstance(node, FUNCTIONS) and ast.get_docstring(node) and (text := node.body[0]).lineno > node.lineno:
            numbers -= set(range(text.lineno, (text.end_lineno or 0) + 1))
        lines = self.cell.split
        return "\n".join(lines[number - 1] for number in sorted(numbers) if number <= len(lines))

    @cached_property
    def _nodes(self) -> list[ast.AST]:
        return list(_in_scope(self.node))

    @cached_property
    def _codes(self) -> list[CodeType]:
        codes = [self.code]
        for code in codes:
            codes += [value for value in code.co_consts if isinstance(value, CodeType)]
        return codes


def split(nodes: Iterable[ast.stmt], as_main: bool | None = None) -> Iterator[tuple[ast.stmt, bool | None]]:
    """Open up the main guard and `import a, b`, so that each part can run, or fail, alone."""
    for node in nodes:
        match node:
            case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])) if as_main is None:
                yield from split(node.body, True)
                yield from split(node.orelse, False)
            case ast.Import():
                yield from ((ast.copy_location(ast.Import([alias]), node), as_main) for alias in node.names)
            case ast.ImportFrom():
                parts = (ast.ImportFrom(node.module, [alias], node.level) for alias in node.names)
                yield from ((ast.copy_location(part, node), as_main) for part in parts)
            case _:
                yield node, as_main


def is_stub(function: ast.AST) -> bool:
    """Say whether a function still holds no code of the student's."""

    def is_filler(node: ast.stmt) -> bool:
        match node:
            case ast.Pass() | ast.Expr(value=ast.Constant()) | ast.Return(value=None):
                return True
            case ast.Return(value=ast.Constant(value=value)):
                return value is None or value is ...
        return is_stubs_raise(node)

    return isinstance(function, FUNCTIONS) and all(map(is_filler, function.body))


def is_stubs_raise(node: ast.stmt) -> bool:
    match node:
        case ast.Raise(exc=ast.Name(id=name) | ast.Call(func=ast.Name(id=name))):
            return name in ("NotImplementedError", "NotImplemented")
    return False


def parameters(function: ast.AST) -> list[str]:
    arguments: ast.arguments = function.args  # type: ignore[attr-defined]
    return [argument.arg for argument in (*arguments.posonlyargs, *arguments.args)]


def takes(function: ast.AST, count: int) -> bool:
    arguments: ast.arguments = function.args  # type: ignore[attr-defined]
    named = len(parameters(function))
    return named - len(arguments.defaults) <= count and (count <= named or arguments.vararg is not None)


def _root(node: ast.AST) -> set[str]:
    while isinstance(node, (ast.Attribute, ast.Subscript, ast.Call)):
        node = node.func if isinstance(node, ast.Call) else node.value
    return {node.id} if isinstance(node, ast.Name) else set()


def _stored(nodes: Iterable[ast.AST]) -> set[str]:
    return {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}


def _in_scope(statement: ast.AST) -> Iterator[ast.AST]:
    """Walk a statement in source order, without entering the scopes that it opens."""
    pending = [statement]
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, SCOPES):
            pending += reversed(list(ast.iter_child_nodes(node)))
