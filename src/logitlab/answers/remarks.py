"""What to tell a student about where their answer is, or is not."""

import ast
import difflib
import re
from collections.abc import Collection, Mapping, Sequence

from logitlab.answers.finding import Answer, Strength, Work, parameters
from logitlab.answers.statements import FUNCTIONS, Statement, is_stub
from logitlab.intake import Broken, Cell
from logitlab.portable.checking.calling import Failure
from logitlab.portable.checking.text import printable


def why_missing(work: Work, name: str) -> str:
    """Point at a function that was probably meant as the answer, or else say that there is none."""
    own = {
        other: statement
        for statement in work.statements
        for other, function in statement.functions.items()
        if other not in work.exercises and not is_stub(function)
    }
    for other, statement in own.items():
        if _nearest_exercise(work, other) == name:
            place = _place(work, statement, quote=False)
            return (
                f"No attempt at {name} was found, but {printable(other, 80)} ({place}) is close. Rename it to {name}."
            )
    for statement in work.statements:
        match statement.node:
            case ast.Assign(value=ast.Set()) if name in statement.binds:
                return f"{name} is a variable here. Keep the function, and put your answer after its `return`."
            case ast.ClassDef(body=body) | ast.FunctionDef(body=body):
                for node in body:
                    if isinstance(node, FUNCTIONS) and node.name == name and not is_stub(node):
                        place = work.place(statement.file, statement.cell, node.lineno, quote=False)
                        return f"{name} ({place}) is inside a class or function. Move it out, to the left margin."
    if any(name in script.functions for script in work.scripts):
        return f"{name} is still the stub."
    return f"No function named {name} was found."


def _nearest_exercise(work: Work, name: str) -> str | None:
    def bare(text: str) -> str:
        return re.sub(r"^(my|calc|calculate|compute|get)_|_(fn|func|function)$|[\d_]", "", text.lower())

    exercises = {bare(exercise): exercise for exercise in work.exercises}
    close = difflib.get_close_matches(bare(name[:80]), exercises, n=1, cutoff=0.78)
    return exercises[close[0]] if close else None


def why_unreadable(work: Work, answer: Answer) -> str:
    assert answer.broken
    return f"Python cannot read {answer.name}:\n{_syntax_error(work, answer.file, *answer.broken)}"


def why_not_loaded(work: Work, answer: Answer, failed_steps: Mapping[int, Failure]) -> str | None:
    """Explain a def that could not be run. Return None if the name was only ever a scratch value."""
    statement = answer.statements[0]
    failure = failed_steps.get(statement.id)
    if answer.strength == Strength.ASSIGNED and not (
        failure and statement.mentions & work.scripts[answer.file].functions.keys()
    ):
        return None
    cause = failure.summary if failure else "is never reached, or does not give a function"
    traced = why_failing(work, failure, failed_steps) if failure else []
    return "\n\n".join([f"The definition of {answer.name} {cause}\n  at {_place(work, statement)}", *traced])


def unwritten_helpers(work: Work, answer: Answer, helpers: Collection[str], failure: Failure) -> list[str]:
    """Say which exercises must be written before this one can run."""
    unwritten = [name for name in work.exercises if name in helpers and not work.attempts[name]]
    if failure.kind != "NotImplementedError":
        unwritten = [name for name in unwritten if f"name '{name}'" in failure.message]
    return [f"Write {' and '.join(unwritten)} first: {answer.name} builds on it."] if unwritten else []


def earlier_version(work: Work, answer: Answer) -> list[str]:
    if not (unreadable := work.scripts[answer.file].broken.get(answer.name)):
        return []
    cause = _syntax_error(work, answer.file, *unreadable)
    return [f"Python cannot read one version of {answer.name}, so another was marked:\n{cause}"]


def stood_in(helpers: Sequence[str]) -> str:
    names = " and ".join(helpers)
    return f"This answer was marked with a right {names} in place of yours, so that one mistake costs only once."


def skipped_statements(work: Work, dropped: Mapping[int, Failure]) -> list[str]:
    statements = (statement for statement in work.statements if statement.id in dropped)
    return [f"{_place(work, s, quote=False)} {dropped[s.id].summary}, and was skipped" for s in statements]


def parameter_order(answer: Answer, expected: Sequence[str]) -> list[str]:
    function = answer.statements[0].functions.get(answer.name)
    actual = parameters(function) if function else list(expected)
    if actual == list(expected) or sorted(actual) != sorted(expected):
        return []
    return [f"Your parameters are in the order ({', '.join(actual)}); they are passed as ({', '.join(expected)})."]


def why_failing(work: Work, failure: Failure, failed_steps: Mapping[int, Failure]) -> list[str]:
    """Trace a NameError back to the line that should have set the name."""
    found = re.search(r"name '(\w+)'", failure.message) if failure.kind in ("NameError", "ImportError") else None
    name = found[1] if found else None
    for file, script in enumerate(work.scripts):
        if name in script.broken:
            cause = _syntax_error(work, file, *script.broken[name])
            return [f"{name} is not defined because Python cannot read its code:\n{cause}"]
    for statement in work.statements:
        if name in statement.binds and (earlier := failed_steps.get(statement.id)):
            return [
                f"{name} is not defined because the line that sets it {earlier.summary}\n  at {_place(work, statement)}"
            ]
    return []


def rival_attempts(work: Work, name: str) -> list[str]:
    """Say which attempt was graded, where files disagree."""
    chosen = work.answer(name)
    rivals = [a for a in work.attempts[name] if a is not chosen and a.strength != Strength.ASSIGNED]
    if not chosen or not (rivals := [rival for rival in rivals if _shape(rival) != _shape(chosen)]):
        return []
    graded, *others = (printable(work.scripts[a.file].source.path, 100) for a in (chosen, *rivals[:3]))
    reasons = ("the other takes other arguments", "the other has a syntax error", "it is that unit's own file")
    merits = zip(reasons, work.merits(chosen), max(map(work.merits, rivals)), strict=True)
    reason = next((why for why, own, best in merits if own != best), "it comes first by upload, name and folder")
    return [f"{name} differs in {graded} and {', '.join(others)}: {graded} was graded, because {reason}"]


def _shape(answer: Answer) -> list[str]:
    return [statement.source for statement in answer.statements]


def _place(work: Work, statement: Statement, quote: bool = True) -> str:
    return work.place(statement.file, statement.cell, statement.node.lineno, quote)


def _syntax_error(work: Work, file: int, cell: Cell, broken: Broken) -> str:
    return f"  SyntaxError: {printable(broken.message, 200)}\n  at {work.place(file, cell, broken.error_line)}"
