"""What a submission's text tells of each answer, as plain data. It is drawn up before any of the code runs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from .. import versions
from ..feedback import Remark
from ..reading.model import Broken, Cell, Submission
from . import remarks
from .script import Script
from .statements import FUNCTIONS
from .uses import Uses, View
from .work import Work

# Imported ahead, off the student's clock, for code that names a package on the left. The groups are few and fixed:
# what one student imports must not reach another, so each choice of them needs a warm interpreter of its own.
_SCIPY = "scipy.special scipy.linalg scipy.optimize scipy.integrate"
_SKLEARN = "sklearn.linear_model sklearn.metrics sklearn.model_selection sklearn.pipeline sklearn.preprocessing"
LIBRARIES = {"scipy": _SCIPY, "sklearn": f"{_SCIPY} {_SKLEARN}", "pandas matplotlib": "pandas matplotlib.pyplot"}
SOURCES_OF_RANDOMNESS = "random urandom secrets uuid time datetime id"
SIGNS_OF_PLOTTING = "matplotlib pylab seaborn plt plot savefig"


@dataclass(frozen=True)
class Found:
    state: Literal["missing", "broken", "written"]
    code: str = ""  # the answer and its own helpers, as written
    doubts: list[Remark] = field(default_factory=list)  # what to say of it, unless it passes
    views: list[View] = field(default_factory=list)  # the first is Python's own
    helpers: list[str] = field(default_factory=list)  # the other exercises that it may call
    libraries: list[str] = field(default_factory=list)
    names_randomness: bool = False  # its text names a source of random numbers
    plots: bool = False
    imports: list[str] = field(default_factory=list)  # the full names of what it uses
    newer_python: str = ""  # the requirement under which some unreadable part of it may be sound


@dataclass(frozen=True)
class Outline:
    readable: bool  # False if no Python code could be read
    notes: list[str]
    answers: dict[str, Found]

    @staticmethod
    def of(submission: Submission, work: Work, names: Sequence[str], uses: Callable[[str], Uses]) -> "Outline":
        unasked = work.exercises.keys() - names
        answers = {name: _found(work, name, uses, unasked) for name in names}
        rivals = [note for name in answers for note in remarks.rival_attempts(work, name)]
        return Outline(bool(submission.files), [*submission.notes, *rivals], answers)

    @staticmethod
    def from_json(data: dict[str, Any]) -> "Outline":
        def found(fields: dict[str, Any]) -> Found:
            fields["views"] = [View(*view) for view in fields["views"]]
            fields["doubts"] = list(map(Remark.from_json, fields["doubts"]))
            return Found(**fields)

        answers = {name: found(fields) for name, fields in data["answers"].items()}
        return Outline(data["readable"], data["notes"], answers)


def _found(work: Work, name: str, uses: Callable[[str], Uses], unasked: set[str]) -> Found:
    if not (answer := work.answers.get(name)):
        advice, code = remarks.near_miss(work, name) or (remarks.why_missing(work, name), "")
        return Found("missing", code, [advice])
    if answer.broken:
        cell, broken = answer.broken
        code, python = cell.lines(broken.first_line, broken.last_line), _python(work.scripts[answer.home], cell, broken)
        why = [remarks.why_unreadable(work, answer)]
        return Found("broken", code, why, newer_python=python)
    return _written(work, uses(name), unasked)


def _written(work: Work, uses: Uses, unasked: set[str]) -> Found:
    answer = uses.answer
    unreadable = [
        (script, *script.broken[name]) for script in uses.scripts for name in uses.names & script.broken.keys()
    ]
    return Found(
        "written",
        uses.code(),
        list(remarks.on_form(work, answer)),
        uses.views,
        uses.helpers,
        _libraries(uses.scripts, unasked),
        not uses.mentions.isdisjoint(SOURCES_OF_RANDOMNESS.split()),
        not uses.mentions.isdisjoint(SIGNS_OF_PLOTTING.split()),
        uses.imports,
        max((_python(*each) for each in unreadable), default=""),
    )


def _libraries(scripts: list[Script], unasked: set[str]) -> list[str]:
    """The answers to other exercises do not count, unless the rest of the code names one."""
    statements = [statement for script in scripts for statement in script.statements]
    wanted = (each for each in statements if not (isinstance(each.node, FUNCTIONS) and each.node.name in unasked))
    words = frozenset().union(*(statement.mentions for statement in wanted))
    if words & unasked:
        words = words.union(*(script.mentions for script in scripts))
    if any("pylab" in script.words for script in scripts):
        words |= {"matplotlib"}
    return sorted({name for roots, names in LIBRARIES.items() if words & set(roots.split()) for name in names.split()})


def _python(script: Script, cell: Cell, broken: Broken) -> str:
    return versions.newer_syntax(cell.lines(broken.error_line, broken.last_line), script.source.python)
