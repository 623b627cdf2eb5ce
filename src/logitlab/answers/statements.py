"""A submission's top-level statements, and the names that each one sets and reads."""

import __future__

import ast
import dis
import marshal
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from types import CodeType

from logitlab.intake import Cell

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
SCOPES = (*FUNCTIONS, ast.ClassDef, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
WARNING_SWITCHES = ("seterr", "filterwarnings", "simplefilter")


@dataclass(eq=False)
class Statement:
    id: int
    file: int
    cell: Cell
    filename: str  # in tracebacks
    node: ast.stmt
    guarded: bool  # by `if __name__ == "__main__"`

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
        """The names that it sets. A star import sets "*"."""
        names = _stored(self._nodes) | self.imports
        return frozenset(names | {n.name for n in self._nodes if isinstance(n, (*FUNCTIONS, ast.ClassDef))})

    @cached_property
    def imports(self) -> set[str]:
        return {n.asname or n.name.partition(".")[0] for n in self._nodes if isinstance(n, ast.alias)}

    @cached_property
    def changes(self) -> set[str]:
        return changed_names(self._nodes)

    @cached_property
    def calls(self) -> list[tuple[str, set[str]]]:
        """The functions that it calls by their bare names, each with the bare names passed to it."""
        calls = (node for node in self._nodes if isinstance(node, ast.Call))
        decorators = [d.func if isinstance(d, ast.Call) else d for d in getattr(self.node, "decorator_list", [])]
        direct = [(call.func.id, _bare_arguments(call)) for call in calls if isinstance(call.func, ast.Name)]
        return direct + [(decorator.id, set()) for decorator in decorators if isinstance(decorator, ast.Name)]

    @cached_property
    def assigned(self) -> set[str]:
        """The names to which it assigns something that could be a function."""
        kinds = (ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.Tuple, ast.IfExp)
        assignments = [
            n for n in self._nodes if isinstance(n, (ast.Assign, ast.AnnAssign)) and isinstance(n.value, kinds)
        ]
        names = _stored(part for node in assignments for part in _in_scope(node))
        return names - {callee for callee, _ in self.calls}  # not `gradient = gradient(X, y, ...)`

    @property
    def raises_warnings(self) -> bool:
        """Whether it turns overflows or warnings into exceptions, which an answer may then catch."""
        is_call = isinstance(self.node, ast.Expr) and not self.mentions.isdisjoint(WARNING_SWITCHES)
        return is_call and not self.strings.isdisjoint(("raise", "error"))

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
    def bytecode(self) -> bytes:
        return marshal.dumps(self._codes[0])

    @property
    def source(self) -> str:
        """The student's text, without the docstring, which is the task and not their work."""
        node = self.node
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        numbers = set(range(first, (node.end_lineno or first) + 1))
        if isinstance(node, FUNCTIONS) and ast.get_docstring(node) and (text := node.body[0]).lineno > node.lineno:
            numbers -= set(range(text.lineno, (text.end_lineno or 0) + 1))
        lines = self.cell.text.split("\n", max(numbers))
        return "\n".join(lines[number - 1] for number in sorted(numbers) if number <= len(lines))

    @cached_property
    def _nodes(self) -> list[ast.AST]:
        return list(_in_scope(self.node))

    @cached_property
    def _codes(self) -> list[CodeType]:
        # A type that the student did not import costs nothing. But a dataclass needs its annotations.
        flags = 0 if isinstance(self.node, ast.ClassDef) else __future__.annotations.compiler_flag
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                codes = [compile(ast.Module([self.node], []), self.filename, "exec", flags, dont_inherit=True)]
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                codes = [compile("raise SyntaxError('this statement cannot be compiled')", self.filename, "exec")]
        for code in codes:
            codes += [value for value in code.co_consts if isinstance(value, CodeType)]
        return codes


def split(nodes: Iterable[ast.stmt], guarded: bool = False) -> Iterator[tuple[ast.stmt, bool]]:
    """Open up the main guard and `import a, b`, so that each part can run, or fail, alone."""
    for node in nodes:
        match node:
            case ast.If(test=ast.Compare(left=ast.Name(id="__name__"), ops=[ast.Eq()])):
                yield from split(node.body, guarded=True)
                yield from split(node.orelse, guarded)
            case ast.Import():
                yield from ((ast.copy_location(ast.Import([alias]), node), guarded) for alias in node.names)
            case ast.ImportFrom():
                parts = (ast.ImportFrom(node.module, [alias], node.level) for alias in node.names)
                yield from ((ast.copy_location(part, node), guarded) for part in parts)
            case _:
                yield node, guarded


def is_stub(function: ast.AST) -> bool:
    """Say whether a function still holds no code of the student's."""

    def is_filler(node: ast.stmt) -> bool:
        match node:
            case ast.Pass() | ast.Expr(value=ast.Constant()) | ast.Return(value=None):
                return True
            case ast.Return(value=ast.Constant(value=value)):
                return value is None or value is ...
            case ast.Raise(exc=ast.Name(id=name) | ast.Call(func=ast.Name(id=name))):
                return name in ("NotImplementedError", "NotImplemented")
        return False

    return isinstance(function, FUNCTIONS) and all(map(is_filler, function.body))


def changed_names(nodes: Iterable[ast.AST]) -> set[str]:
    """Return the names whose objects the nodes may alter, as `table[k] = v` and `table.append(v)` do."""
    names: set[str] = set()
    for node in nodes:
        match node:
            case ast.Global():
                names.update(node.names)
            case ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id="np" | "numpy")), args=[first, *_])):
                names |= _root(first)  # np.fill_diagonal(table, 0)
            case ast.Call(func=ast.Name(id="setattr"), args=[first, *_]):
                names |= _root(first)
            case ast.Expr(value=ast.Call(func=ast.Attribute() as target)):
                names |= _root(target)
            case ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del()):
                names |= _root(node)
            case ast.FunctionDef():  # @function.register
                names.update(*(_root(decorator) for decorator in node.decorator_list if _registers(decorator)))
    return names


def _bare_arguments(call: ast.Call) -> set[str]:
    values = [*call.args, *(keyword.value for keyword in call.keywords)]
    return {value.id for value in values if isinstance(value, ast.Name)}


def _registers(decorator: ast.expr) -> bool:
    return isinstance(decorator.func if isinstance(decorator, ast.Call) else decorator, ast.Attribute)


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
