"""The declarations that a grader module is made of."""

import inspect
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from logitlab.authoring.fingerprints import fingerprint
from logitlab.portable.checking.calling import Outcome
from logitlab.portable.checking.compare import Level, best_match
from logitlab.portable.checking.general import IMPRECISE
from logitlab.portable.checking.scheme import Case, Pitfall, Scheme, Symptom, Tolerance, Wording
from logitlab.portable.checking.verdict import Finding

if TYPE_CHECKING:  # Hypothesis is slow to import, and a probe does without it
    from hypothesis.strategies import SearchStrategy

Function = Callable[..., Any]
Call = Callable[[Sequence[tuple[Any, ...]]], list[Outcome]]
Probe = Callable[[Call, Scheme, list[list[Outcome]]], list[Finding]]

ANY_OF = "any of"


def any_of(values: Iterable[Any]) -> dict[str, list[Any]]:
    """What a mistake returns where its result depends on how it breaks a tie."""
    return {ANY_OF: list(values)}


def is_right(outcome: Outcome, case: Case, tolerance: Tolerance) -> bool:
    """For a probe: say whether a call returned the right values, in whatever shape."""
    return best_match(outcome, case.accepted, tolerance).level == Level.RIGHT


def described(function: Function) -> str:
    inner = getattr(function, "func", function)
    settings = ", ".join(f"{key}={value!r}" for key, value in getattr(function, "keywords", {}).items())
    return f"{getattr(inner, '__name__', inner)}({settings[:120]})"


def place_of(function: Function) -> str:
    code = getattr(getattr(function, "func", function), "__code__", None)
    return f"{code.co_filename}, line {code.co_firstlineno}" if code else ""


def _caller() -> str:
    """Return the grader's line that is declaring something."""
    frames = (pair for pair in traceback.walk_stack(None) if pair[0].f_globals.get("__name__") != __name__)
    return next(f"{frame.f_code.co_filename}, line {line}" for frame, line in frames)


@dataclass(frozen=True)
class CheckPlan:
    name: str
    strategy: "SearchStrategy[Any] | None"
    cases: int
    examples: Sequence[Any]
    weight: float
    edge: bool
    place: str = field(default_factory=_caller)


@dataclass(frozen=True)
class WrongAnswer:
    """A runnable wrong answer. One with no pitfall must be caught, but has no name."""

    pitfalls: tuple[str, ...]
    function: Function

    def __str__(self) -> str:
        label = " + ".join(self.pitfalls) or "an unsound answer"
        return f"{label} ({', '.join(filter(None, [described(self.function), place_of(self.function)]))})"


@dataclass(eq=False)
class Exercise:
    """How one function is graded. Assign it to a name at the top level of `graders/UNIT/test_*.py`."""

    solution: Function
    points: float = 1
    hints: Sequence[str] = ()  # from gentle to strong
    tags: Sequence[str] = ()  # more names that `--only` accepts
    banned: Sequence[str] = ()  # packages, or single functions by their full names
    tolerance: Tolerance = Tolerance()
    parts: Mapping[str, float] = field(default_factory=dict)  # a tuple's or dict's parts, if they earn separately
    ties: Function | None = None  # returns every right answer, where there can be several
    seconds: float | None = None  # where the course's time limit is too short

    checks: list[CheckPlan] = field(default_factory=list, init=False)
    pitfalls: dict[str, Pitfall] = field(default_factory=dict, init=False)
    wrong_answers: list[WrongAnswer] = field(default_factory=list, init=False)
    sound_answers: list[Function] = field(default_factory=list, init=False)
    equivalents: dict[str, str] = field(default_factory=dict, init=False)
    options: dict[str, str | None] = field(default_factory=dict, init=False)
    prober: Probe | None = field(default=None, init=False)
    place: str = field(default_factory=_caller, init=False)

    @property
    def name(self) -> str:
        return self.solution.__name__

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.solution).parameters)

    @property
    def wording(self) -> Wording:
        return Wording.of([plan.name for plan in self.checks], self.pitfalls.values(), self.hints)

    @cached_property
    def fingerprints(self) -> list[str | None]:
        """For each check that draws inputs, what tells it from the others, and from itself once it has changed."""
        digest = partial(fingerprint, root=Path(self.solution.__code__.co_filename).parents[1], ignored=Exercise)
        return [None if plan.strategy is None else digest((plan.strategy, plan.cases)) for plan in self.checks]

    def check(
        self,
        name: str,
        strategy: "SearchStrategy[Any] | None" = None,
        *,
        cases: int = 25,
        examples: Sequence[Any] = (),
        weight: float = 1,
        edge: bool = False,
    ) -> None:
        """Add a named group of cases. Declare checks from plain to harsh.

        A case is a tuple of arguments, or the one argument. A strategy may also draw a list of related cases.
        Every bank has the `examples`. An `edge` check earns only once an ordinary one has passed.
        """
        from hypothesis.strategies import SearchStrategy

        if strategy is not None and not isinstance(strategy, SearchStrategy):
            raise TypeError(f"the check {name!r} needs a strategy: call the function that makes it")
        if weight <= 0 or strategy is None and not examples:
            raise ValueError(f"the check {name!r} needs a positive weight, and a strategy or examples")
        self.checks.append(CheckPlan(name, strategy, cases, examples, weight, edge))

    def mistake(
        self,
        id: str,
        explanation: str,
        hint: str,
        *spellings: Function,
        symptom: Symptom | None = None,
        voids: bool = False,
    ) -> None:
        """Add a pitfall with the wrong answers that show it. Declare the more specific of two pitfalls first.

        Spellings that are `functools.partial`s of one function are also combined in pairs, to name two slips at once.
        """
        if id in self.pitfalls or not spellings or not all(map(callable, spellings)):
            raise ValueError(f"declare {id!r} once, with its explanation, its hint and at least one function")
        if symptom not in (None, *get_args(Symptom)):
            raise ValueError(f"the symptom of {id!r} must be one of {get_args(Symptom)}")
        self.pitfalls[id] = Pitfall(id, explanation, hint, symptom, voids)
        self.wrong_answers += [WrongAnswer((id,), function) for function in spellings]

    def imprecise(self, *functions: Function) -> None:
        """Add wrong answers that are to be named `imprecise`, though they miss by more than the tolerance's `near`."""
        self.mistake(IMPRECISE.id, IMPRECISE.explanation, IMPRECISE.hint, *functions)

    def unsound(self, *functions: Function) -> None:
        """Add wrong answers that every bank must catch, though they show no misconception with a name."""
        self.wrong_answers += [WrongAnswer((), function) for function in functions]

    def sound(self, *functions: Function) -> None:
        """Add other right answers. A drawn case is kept only if they all agree on it, with room to spare."""
        self.sound_answers += functions

    def equivalent(self, mutant: str, reason: str) -> None:
        """Say why a mutant, named as the audit prints it, is still a right answer."""
        self.equivalents[mutant] = reason

    def probe(self, function: Probe) -> Probe:
        """Add `function(call, scheme, outcomes)`, which may call the answer again to prove a pitfall by behaviour."""
        if not function.__qualname__.isidentifier():
            raise ValueError("a probe must be a `def` at the top level of a module")
        self.prober = function
        return function


@dataclass(eq=False)
class Question(Exercise):
    """A concept question. Its solution's docstring lists the options, and its body returns the true ones."""

    def __post_init__(self) -> None:
        self.check("the choice of options", examples=[()])
        self.options = dict.fromkeys(sorted(self.solution() or ()))
        if not self.options:
            raise ValueError(f"the solution of {self.name} must return the letters of its true options")

    def false(self, letter: str, id: str, explanation: str, hint: str) -> None:
        """Add a false option, and the pitfall of believing it."""
        if letter in self.options:
            raise ValueError(f"option {letter!r} of {self.name} is declared twice, or is in the solution")
        self.mistake(id, explanation, hint, lambda: {letter})
        self.options = dict(sorted((self.options | {letter: id}).items()))
