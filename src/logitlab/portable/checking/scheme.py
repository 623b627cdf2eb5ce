"""A mark scheme: all that is needed to judge one exercise, as data."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass, field
from functools import cached_property
from typing import Any, Literal

from .calling import Outcome
from .compare import Tolerance as Tolerance
from .compare import blew_up
from .plain import pack, unpack

Symptom = Literal["not-finite", "too-small", "close", "anything"]


@dataclass(frozen=True)
class Case:
    args: tuple[Any, ...]
    accepted: list[Any]  # more than one where there is a tie


@dataclass(frozen=True)
class Check:
    """A named group of cases that earns its weight when all of them pass."""

    name: str
    weight: float
    edge: bool  # earns only once an ordinary check has passed
    cases: list[Case]


@dataclass(frozen=True)
class Pitfall:
    id: str
    explanation: str
    hint: str
    symptom: Symptom | None = None  # recognises the spellings that no trace matches
    voids: bool = False  # the answer earns nothing, and no stand-in helper lifts it


@dataclass(frozen=True)
class WrongResult:
    """What a mistake gives on one case."""

    case: int
    values: list[Any]  # more than one where there is a tie
    raises: str | None = None

    @cached_property
    def blows_up(self) -> bool:
        return blew_up(Outcome(self.values[0]))


@dataclass(frozen=True)
class Trace:
    """The behaviour of one spelling of a mistake (or of two at once), check by check."""

    pitfalls: list[str]
    wrong_on: list[list[int]]
    results: list[list[WrongResult]]


@dataclass(frozen=True)
class Wording:
    """All that a grader says of one exercise. It is stored apart from the cases, so mending it moves no mark."""

    checks: list[str]  # their names
    pitfalls: dict[str, dict[str, str]]  # by id: the explanation and the hint
    hints: list[str] = field(default_factory=list)  # from gentle to strong

    @staticmethod
    def of(checks: list[str], pitfalls: Iterable[Pitfall], hints: Iterable[str] = ()) -> "Wording":
        return Wording(checks, {p.id: {"explanation": p.explanation, "hint": p.hint} for p in pitfalls}, list(hints))


@dataclass(frozen=True)
class Scheme:
    name: str
    parameters: list[str]
    checks: list[Check]
    tolerance: Tolerance = Tolerance()
    parts: dict[str, float] = field(default_factory=dict)  # names and weights of a tuple's or dict's parts
    pitfalls: dict[str, Pitfall] = field(default_factory=dict)
    traces: list[Trace] = field(default_factory=list)
    options: dict[str, str | None] = field(default_factory=dict)  # a question's letters, and their pitfalls

    @property
    def wording(self) -> Wording:
        return Wording.of([check.name for check in self.checks], self.pitfalls.values())

    def to_json(self) -> dict[str, Any]:
        """Return all but the wording."""
        return {
            "name": self.name,
            "parameters": self.parameters,
            "tolerance": list(astuple(self.tolerance)),
            "parts": list(map(list, self.parts.items())),
            "options": self.options,
            "pitfalls": {id: [each.symptom, each.voids] for id, each in self.pitfalls.items()},
            "checks": [[c.weight, c.edge, [pack([each.args, each.accepted]) for each in c.cases]] for c in self.checks],
            "traces": [
                [t.pitfalls, t.wrong_on, [[[r.case, pack(r.values), r.raises] for r in each] for each in t.results]]
                for t in self.traces
            ],
        }

    @staticmethod
    def from_json(data: dict[str, Any], wording: Wording | None) -> "Scheme":
        """With no `wording`, its texts are empty."""

        def check(position: int, weight: float, edge: bool, cases: Any) -> Check:
            name = wording.checks[position] if wording else ""
            return Check(name, weight, edge, [Case(*map(unpack, case)) for case in cases])

        def pitfall(id: str, symptom: Symptom | None, voids: bool) -> Pitfall:
            texts = wording.pitfalls[id] if wording else {}
            return Pitfall(id, texts.get("explanation", ""), texts.get("hint", ""), symptom, voids)

        def trace(pitfalls: list[str], wrong_on: list[list[int]], results: Any) -> Trace:
            return Trace(pitfalls, wrong_on, [[WrongResult(c, unpack(v), r) for c, v, r in each] for each in results])

        return Scheme(
            data["name"],
            data["parameters"],
            [check(position, *each) for position, each in enumerate(data["checks"])],
            Tolerance(*data["tolerance"]),
            dict(data["parts"]),
            {id: pitfall(id, *each) for id, each in data["pitfalls"].items()},
            [trace(*each) for each in data["traces"]],
            data["options"],
        )
