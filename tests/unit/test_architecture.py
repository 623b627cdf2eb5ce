"""Data flows one way, and the engine names no exercise."""

import ast
import re
from collections import Counter
from graphlib import TopologicalSorter
from importlib.util import resolve_name

from tests.helpers.files import ROOT

ENGINE = ROOT / "src" / "logitlab"
SHARED = ["errors", "files", "tokens", "workers"]


def layers():
    """Read the order from the table in the docs."""
    table = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8").split("| Package |")[1].split("\n\n")[0]
    return [*SHARED, *(name for row in table.splitlines()[2:] for name in re.findall(r"`(\w+)`", row.split("|")[1]))]


def module_of(path):
    return ".".join(path.relative_to(ENGINE.parent).with_suffix("").parts).removesuffix(".__init__")


def imports_of(path):
    """Yield the engine's modules that a file imports, also within its functions."""
    package = ".".join(path.parent.relative_to(ENGINE.parent).parts)
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            yield from (inner if (inner := f"{base}.{alias.name}") in MODULES else base for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


MODULES = {module_of(path): path for path in ENGINE.rglob("*.py")}
IMPORTS = {module: set(imports_of(path)) & MODULES.keys() for module, path in MODULES.items()}


def test_a_package_imports_only_those_before_it():
    def rank(module):
        return [*layers(), "__main__"].index(module.split(".")[1])

    assert [(own, other) for own, others in IMPORTS.items() for other in others if rank(other) > rank(own)] == []


def test_no_modules_import_each_other_in_a_circle():
    assert set(TopologicalSorter(IMPORTS).static_order()) == MODULES.keys()


def test_no_two_classes_share_a_name():
    nodes = (node for path in MODULES.values() for node in ast.parse(path.read_bytes()).body)
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_a_units_graders_use_only_the_public_api_and_no_other_unit():
    for path in (ROOT / "graders").rglob("*.py"):
        allowed = {"logitlab.authoring", "graders.shared", f"graders.{path.parent.name}"}
        for module in re.findall(r"(?m)^\s*(?:from|import) ((?:logitlab|graders)[\w.]*)", path.read_text("utf-8")):
            assert module in allowed or module.startswith("graders.") and module.rpartition(".")[0] in allowed, path


def test_the_engine_names_no_exercise(assignment):
    """Comments and messages may use one as an example, but no code may depend on one."""
    names = set(assignment.catalogue)
    for path in ENGINE.rglob("*.py"):
        constants = {node.value for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Constant)}
        assert names.isdisjoint(constants), path
