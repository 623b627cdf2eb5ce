"""What to tell a student about where their answer is, or is not."""

import ast
import difflib
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from ..feedback import Remark
from ..reading.model import Broken, Cell
from ..text import printable
from .statements import FUNCTIONS, IMPORTS, Statement, is_stub, is_stubs_raise, parameters
from .work import Answer, Strength, Work

REASONS = (  # one for each of the `Merits`
    "the other only assigns the name",
    "the other is named as a draft or an old version",
    "the other takes other arguments",
    "the other has a syntax error",
    "it is named for that unit, or as final",
    "it imports the other",
)


def near_miss(work: Work, name: str) -> tuple[Remark, str] | None:
    """Point at what was probably meant as the answer. Return the advice, and that code."""
    return next(((Remark(advice), code) for advice, code in _near_misses(work, name)), None)


def why_missing(work: Work, name: str) -> Remark:
    if found := near_miss(work, name):
        return found[0]
    if any(name in script.functions for script in work.scripts):
        return Remark(f"{name} is still the stub.", is_routine=True)
    return Remark(f"No function named {name} was found.", is_routine=True)


def _near_misses(work: Work, name: str) -> Iterator[tuple[str, str]]:
    statements = [statement for script in work.scripts for statement in script.statements]
    exercises = tuple(work.exercises)
    for statement in statements:
        for other, function in statement.functions.items():
            if other not in work.exercises and not is_stub(function) and _nearest(other[:80], exercises) == name:
                found = f"{printable(other, 80)} ({work.place_of(statement, quote=False)})"
                yield f"No attempt at {name} was found, but {found} is close. Rename it to {name}.", statement.source
    for statement in statements:
        match statement.node:
            case ast.Assign(value=ast.Set()) if name in statement.binds:
                advice = f"{name} is a variable here. Keep the function, and put your answer after its `return`."
                yield advice, statement.source
            case ast.ClassDef(body=body) | ast.FunctionDef(body=body):
                for node in (n for n in body if isinstance(n, FUNCTIONS) and n.name == name and not is_stub(n)):
                    place = work.place(statement.file, statement.cell, node.lineno, quote=False)
                    advice = f"{name} ({place}) is inside a class or function. Move it out, to the left margin."
                    yield advice, statement.source
    yield from _disabled(work, name)


def _disabled(work: Work, name: str) -> Iterator[tuple[str, str]]:
    """Find an answer that Python takes for text: in the stub's own docstring, in a string, or in a comment."""
    for script in work.scripts:
        for stub in (statement for statement in script.binders.get(name, []) if is_stub(statement.node)):
            if _ends_in_code(ast.get_docstring(stub.node) or ""):  # type: ignore[arg-type]
                place, code = work.place_of(stub, quote=False), stub.cell.lines(stub.node.lineno, _last(stub.node))
                yield f"Your code for {name} ({place}) is inside its docstring. Move it below the closing quotes.", code
        for cell in (cell for cell in script.source.cells if f"def {name}(" in cell.text):
            strings = [n for n in cell.statements if isinstance(n, ast.Expr) and isinstance(n.value, ast.Constant)]
            for match in re.finditer(rf"^[ \t]*(?:\"{{3}}|'{{3}})?(# *)?def {name}\(", cell.text, re.MULTILINE):
                line = cell.text.count("\n", 0, match.start()) + 1
                place = work.place(script.number, cell, line, quote=False)
                for string in (node for node in strings if node.lineno <= line <= _last(node)):
                    advice = f"{name} ({place}) is inside a string, so Python does not run it. Remove the quotes."
                    yield advice, cell.lines(string.lineno, _last(string))
                if match[1] and (comment := re.match(r"([ \t]*#.*\n?)+", cell.text[match.start() :])):
                    yield f"{name} ({place}) is commented out. Remove the # signs.", comment[0].rstrip()


def _ends_in_code(docstring: str) -> bool:
    with suppress(SyntaxError, ValueError, IndexError, RecursionError, MemoryError):
        return isinstance(ast.parse(docstring.split("\n")[-1].strip()).body[0], ast.Return)
    return False


def _last(node: ast.stmt) -> int:
    return node.end_lineno or node.lineno


@lru_cache(maxsize=10_000)
def _nearest(name: str, exercises: tuple[str, ...]) -> str | None:
    bare = {_bare(exercise): exercise for exercise in exercises}
    close = difflib.get_close_matches(_bare(name), bare, n=1, cutoff=0.78)
    abbreviated = re.compile(r"[a-z]*_".join(map(re.escape, name.lower().split("_"))) + "[a-z]*")  # `prob_to_odds`
    return bare[close[0]] if close else next(filter(abbreviated.fullmatch, exercises if "_" in name[1:] else ()), None)


@lru_cache(maxsize=10_000)
def _bare(name: str) -> str:
    return re.sub(r"^(my|calc|calculate|compute|get)_|_(fn|func|function)$|[\d_]", "", name.lower())


def why_unreadable(work: Work, answer: Answer) -> Remark:
    assert answer.broken
    return Remark(f"Python cannot read {answer.name}:", syntax_error(work, answer.home, *answer.broken))


def syntax_error(work: Work, file: int, cell: Cell, broken: Broken) -> tuple[str, str]:
    return f"SyntaxError: {printable(broken.message, 200)}", f"at {work.place(file, cell, broken.error_line)}"


def pointing_at(work: Work, statement: Statement, text: str) -> Remark:
    return Remark(text, (f"at {work.place_of(statement)}",))


def on_versions(work: Work, answer: Answer) -> Iterator[Remark]:
    """Say so where a mark rests on one of several definitions."""
    name, script = answer.name, work.scripts[answer.home]
    if answer.strength != Strength.DEFINED:
        return
    if unreadable := script.broken.get(name):
        cause = syntax_error(work, answer.home, *unreadable)
        yield Remark(f"Python cannot read one version of {name}, so another was marked:", cause)
    [chosen] = answer.statements
    if others := [other for other in script.definitions(name) if other.source != chosen.source]:
        marked, other = (work.place_of(statement, quote=False) for statement in (chosen, others[-1]))
        if others[-1].index < chosen.index:
            which = f"The later one ({marked}) replaces the earlier ({other})."
        else:
            which = f"The one at {marked} is your answer; that at {other} is an aside."
        yield Remark(f"{name} is defined more than once. {which}")
    for later in script.binders[name]:
        if later.index > chosen.index and isinstance(later.node, IMPORTS):
            yield pointing_at(work, later, f"An import below your {name} replaces it")


def on_form(work: Work, answer: Answer) -> Iterator[Remark]:
    """Explain a failure by the look of the def."""
    for statement in answer.statements:
        if function := statement.functions.get(answer.name):
            actual, expected = parameters(function), work.exercises[answer.name].parameters
            if actual != expected and sorted(actual) == sorted(expected):
                given, wanted = ", ".join(actual), ", ".join(expected)
                yield Remark(f"Your parameters are in the order ({given}); they are passed as ({wanted}).")
            yield from map(Remark, _leftover_raise(work, statement, function))


def _leftover_raise(work: Work, statement: Statement, function: ast.AST) -> Iterator[str]:
    for node in function.body[:-1] if isinstance(function, FUNCTIONS) else ():
        if is_stubs_raise(node):
            place = work.place(statement.file, statement.cell, node.lineno, quote=False)
            yield f"The stub's `raise` ({place}) stands above your code, which is never reached. Delete that line."


def rival_attempts(work: Work, name: str) -> list[str]:
    """Say which attempt was graded, where files disagree."""
    chosen = work.answers.get(name)
    rivals = [a for a in work.attempts[name] if a is not chosen and a.strength != Strength.ASSIGNED]
    if not chosen or not (rivals := [rival for rival in rivals if _shape(rival) != _shape(chosen)]):
        return []
    graded, *others = (printable(work.scripts[a.file].path, 100) for a in (chosen, *rivals[:3]))
    merits = zip(REASONS, work.merits(chosen), max(map(work.merits, rivals)), strict=True)
    reason = next((why for why, own, best in merits if own != best), "it comes first by upload, name and folder")
    return [f"{name} differs in {graded} and {', '.join(others)}: {graded} was graded, because {reason}"]


def _shape(answer: Answer) -> list[str]:
    return [statement.source for statement in answer.statements]
