"""Make what students receive from the solutions, whose docstrings are the only copy of the task text."""

import ast
from collections.abc import Collection
from dataclasses import dataclass

from logitlab.course.layout import Course

BODY = "    raise NotImplementedError"


@dataclass(frozen=True)
class Stubs:
    """One unit, in pieces that a module or a notebook can be made from."""

    lesson: str  # Markdown
    docstring: str  # the lesson as it is written in the source
    imports: str
    functions: dict[str, str]

    @property
    def module(self) -> str:
        return "\n\n\n".join([f"{self.docstring}\n\n{self.imports}".strip(), *self.functions.values()]) + "\n"


def stubs_of(course: Course, unit: str, names: Collection[str]) -> Stubs:
    """Keep the lesson, the signatures and docstrings of `names`, and the imports that these use."""
    source = course.solution_file(unit).read_text(encoding="utf-8-sig")
    tree, lines = ast.parse(source), source.split("\n")

    def text(first: ast.stmt, last_line: int | None) -> str:
        return "\n".join(lines[first.lineno - 1 : last_line])

    functions, shown = {}, {"np"}
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and node.name in names:
            if not ast.get_docstring(node):
                raise ValueError(f"{node.name} in {course.solution_file(unit)} needs a docstring that sets the task")
            functions[node.name] = f"{text(node, node.body[0].end_lineno)}\n{BODY}"
            signature = [*ast.walk(node.args), *(ast.walk(node.returns) if node.returns else ())]
            shown |= {part.id for part in signature if isinstance(part, ast.Name)}

    # Any other import could give the answer away.
    imports = []
    for node in tree.body:
        if isinstance(node, (ast.Import, ast.ImportFrom)) and not getattr(node, "level", 0):
            node.names = [alias for alias in node.names if (alias.asname or alias.name) in shown]
            imports += [ast.unparse(node)] if node.names else []
    standard = [line for line in imports if "numpy" not in line]
    blocks = ["\n".join(standard), "\n".join(line for line in imports if line not in standard)]
    lesson = ast.get_docstring(tree) or ""
    docstring = text(tree.body[0], tree.body[0].end_lineno) if lesson else ""
    return Stubs(lesson, docstring, "\n\n".join(filter(None, blocks)), functions)
