"""Data flows one way, and the engine names no exercise."""

import ast
import re

from tests.helpers.files import ROOT

ENGINE = ROOT / "src" / "logitlab"
SHARED = ["errors", "files", "tokens", "workers"]


def layers():
    """Read the order from the table in the docs."""
    table = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8").split("| Package |")[1].split("\n\n")[0]
    return [*SHARED, *(name for row in table.splitlines()[2:] for name in re.findall(r"`(\w+)`", row.split("|")[1]))]


def test_a_package_imports_only_those_before_it():
    order, backwards = [*layers(), "__init__", "__main__"], set()
    for path in ENGINE.rglob("*.py"):
        own = path.relative_to(ENGINE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and (node.module or "").partition(".")[0] == "logitlab":
                others = node.module.split(".")[1:2] or [alias.name for alias in node.names]
                backwards |= {(own, other) for other in others if order.index(other) > order.index(own)}
    assert backwards == {("course", "authoring")}


def test_the_engine_names_no_exercise(assignment):
    """Comments and messages may use one as an example, but no code may depend on one."""
    names = set(assignment.catalogue)
    for path in ENGINE.rglob("*.py"):
        constants = {node.value for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Constant)}
        assert names.isdisjoint(constants), path
