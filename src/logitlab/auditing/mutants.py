"""Small automatic changes to a solution: operators, comparisons, constants, axes and reductions."""

import ast
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.USub: [ast.UAdd],
    ast.Invert: [ast.UAdd],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
}
PAIRS = [("min", "max"), ("minimum", "maximum"), ("argmin", "argmax"), ("sum", "mean"), ("zeros", "ones")]
NAMES = dict(PAIRS) | {second: first for first, second in PAIRS} | {"log": "log2", "log1p": "log", "exp": "expm1"}


def mutants_of(statements: Sequence[ast.stmt]) -> Iterator[str]:
    """Change the trees in place, yield the change's name, undo it, and go on to the next."""
    seen: Counter[str] = Counter()
    for statement in statements:
        for node, context in _walk(statement, statement):
            for attribute, value in _changes(node):
                before, original = ast.unparse(context), getattr(node, attribute)
                setattr(node, attribute, value)
                try:
                    name = f"{before} -> {ast.unparse(context)}"
                    seen[name] += 1
                    yield name if seen[name] == 1 else f"{name} ({seen[name]})"
                finally:
                    setattr(node, attribute, original)


def _walk(node: ast.AST, context: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Yield each node with enough of its surroundings to name it. Annotations are no part of the behaviour."""
    yield node, context
    for name, value in ast.iter_fields(node):
        for child in (value if isinstance(value, list) else [value]) if name not in ("annotation", "returns") else ():
            if isinstance(child, ast.AST):
                is_leaf = isinstance(child, (ast.Constant, ast.Name, ast.Attribute, ast.UnaryOp, ast.Slice))
                has_body = hasattr(context, "body") and isinstance(context, ast.stmt)
                yield from _walk(child, context if is_leaf and not has_body else child)


def _changes(node: ast.AST) -> list[tuple[str, Any]]:
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op) | ast.UnaryOp(op=op):
            return [("op", other()) for other in OPERATORS.get(type(op), [])]
        case ast.Compare(ops=[op, *rest]):
            return [("ops", [other(), *rest]) for other in OPERATORS.get(type(op), [])]
        case ast.Constant(value=bool(value)):
            return [("value", not value)]
        case ast.Constant(value=int(value) | float(value)):
            return [("value", value + 1), ("value", value - 1)]
        case ast.Attribute(attr=name) if name in NAMES:
            return [("attr", NAMES[name])]
        case ast.Name(id="min" | "max" as name):
            return [("id", NAMES[name])]
    return []
