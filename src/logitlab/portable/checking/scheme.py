"""A mark scheme: all that is needed to judge one exercise, as data."""

from dataclasses import dataclass, field, fields, is_dataclass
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
class Scheme:
    name: str
    parameters: list[str]
    checks: list[Check]
    tolerance: Tolerance = Tolerance()
    parts: dict[str, float] = field(default_factory=dict)  # names and weights of a tuple's or dict's parts
    pitfalls: dict[str, Pitfall] = field(default_factory=dict)
    traces: list[Trace] = field(default_factory=list)
    options: dict[str, str | None] = field(default_factory=dict)  # a question's letters, and their pitfalls

    def to_json(self) -> Any:
        return _to_json(self)

    @staticmethod
    def from_json(data: Any) -> "Scheme":
        scheme: Scheme = _from_json(data)
        return scheme


_RECORDS = {record.__name__: record for record in (Tolerance, Case, Check, Pitfall, WrongResult, Trace, Scheme)}
_RECORDS |= {"Sheet": Scheme, "Sample": WrongResult}
_VALUE_FIELDS = {"args", "accepted", "values"}


def _to_json(item: Any) -> Any:
    if is_dataclass(item):
        values = {f.name: getattr(item, f.name) for f in fields(item)}
        body = {k: pack(v) if k in _VALUE_FIELDS else _to_json(v) for k, v in values.items()}
        return {"record": type(item).__name__, **body}
    if isinstance(item, dict):
        return {"items": [[key, _to_json(value)] for key, value in item.items()]}
    return [_to_json(value) for value in item] if isinstance(item, list) else item


def _from_json(data: Any) -> Any:
    if not isinstance(data, dict):
        return [_from_json(value) for value in data] if isinstance(data, list) else data
    if "items" in data:
        return {key: _from_json(value) for key, value in data["items"]}
    body = {
        k.replace("samples", "results"): unpack(v) if k in _VALUE_FIELDS else _from_json(v)
        for k, v in data.items()
        if k != "record"
    }
    return _RECORDS[data["record"]](**body)
