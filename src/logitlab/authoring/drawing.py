"""Draw an exercise's cases: ones that every sound answer passes, and that catch every known mistake."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from logitlab.authoring.exercise import Exercise, Function, described, place_of
from logitlab.authoring.loading import blaming, locator
from logitlab.authoring.strategies import draw_values
from logitlab.authoring.tracing import is_caught, traces_of
from logitlab.course import Course
from logitlab.errors import CourseError, KitFault
from logitlab.portable.checking.calling import Outcome, call_all, fresh
from logitlab.portable.checking.compare import PERFECT, best_match, blew_up
from logitlab.portable.checking.plain import pack, unpack
from logitlab.portable.checking.scheme import Case, Check, Scheme
from logitlab.portable.checking.show import show_call

MARGIN = 0.5  # the share of the tolerance within which the sound answers must agree on an example or a new case
MOST_DROPPED = 0.25  # beyond this share of a check's draws, the disagreement is no rounding accident
ATTEMPTS = 12  # a check with few cases can lose that share by bad luck
TOP_UP_ROUNDS = 20

Inputs = list[tuple[Any, ...]]


def draw_scheme(course: Course, exercise: Exercise, seed: int, kept: Mapping[int, Inputs]) -> Scheme:
    """A check whose position is in `kept` gets those inputs after its examples, and any other draws its own."""
    maker, checks = CaseMaker(course, exercise, seed), []
    for position, plan in enumerate(exercise.checks):
        examples = maker.agreed(plan.examples, "Mend it, or the example", MARGIN)
        if position in kept:
            remedy = f"Mend it, or draw other inputs with `logitlab build --redraw --only {exercise.name}`"
            drawn = maker.agreed(kept[position], remedy, margin=1)
        else:
            drawn = [case for group in maker.draw(position, 0) for case in group]
        checks.append(Check(plan.name, plan.weight, plan.edge, _distinct([*examples, *drawn])))
    scheme = Scheme(exercise.name, exercise.parameters, checks, exercise.tolerance, dict(exercise.parts))
    if exercise.options:
        return replace(scheme, pitfalls=exercise.pitfalls, options=exercise.options)
    maker.top_up(checks)
    return replace(scheme, pitfalls=exercise.pitfalls, traces=traces_of(exercise, checks))


def key_of(args: Any) -> str:
    return json.dumps(pack(args if isinstance(args, tuple) else (args,)))


def _distinct(cases: Iterable[Case]) -> list[Case]:
    return list({key_of(case.args): case for case in cases}.values())


@dataclass(frozen=True)
class Disagreement:
    """A sound answer fails a case."""

    text: str
    raised: bool

    def error(self, remedy: str) -> Exception:
        return (CourseError if self.raised else KitFault)(f"{self.text}. {remedy}.")


@dataclass(frozen=True)
class CaseMaker:
    course: Course
    exercise: Exercise
    seed: int

    def agreed(self, inputs: Iterable[Any], remedy: str, margin: float) -> list[Case]:
        """Return the cases for given inputs. One that is disputed is an error, and is never dropped in silence."""
        cases = [self.case(args, remedy) for args in inputs]
        if disagreement := self.disagreement(cases, margin):
            raise disagreement.error(remedy)
        return cases

    def draw(self, position: int, round_: int) -> list[list[Case]]:
        """Return groups of cases. Each strategy has a seed of its own, so editing one leaves the others alone."""
        plan, fingerprint = self.exercise.checks[position], self.exercise.fingerprints[position]
        if plan.strategy is None:
            return []
        twins = self.exercise.fingerprints[:position].count(fingerprint)
        for attempt in range(ATTEMPTS):
            label = f"{self.seed} {round_} {self.exercise.name} {fingerprint} {twins} {attempt}"
            with blaming(self.course, plan.place):
                draws = draw_values(
                    plan.strategy, plan.cases, int.from_bytes(hashlib.sha256(label.encode()).digest()[:8])
                )
                groups = [list(map(self.case, draw if isinstance(draw, list) else [draw])) for draw in draws]
            disagreements = list(map(self.disagreement, groups))
            dropped = list(filter(None, disagreements))
            if len(dropped) <= MOST_DROPPED * len(groups):
                return [group for group, disagreement in zip(groups, disagreements, strict=True) if not disagreement]
        raise dropped[0].error(
            f"That goes for {len(dropped)} of {len(groups)} draws of the check {plan.name!r}. "
            "Mend that answer or the solution, or draw better-conditioned inputs"
        )

    def top_up(self, checks: list[Check]) -> None:
        """Add cases until every known wrong answer fails one."""
        exercise, cases = self.exercise, [case for check in checks for case in check.cases]
        missed = [wrong for wrong in exercise.wrong_answers if not is_caught(exercise, wrong, cases)]
        for round_ in range(1, TOP_UP_ROUNDS + 1):
            for position, check in enumerate(checks):
                for group in self.draw(position, round_) if missed else ():
                    if caught := [wrong for wrong in missed if is_caught(exercise, wrong, group)]:
                        check.cases[:] = _distinct([*check.cases, *group])
                        missed = [wrong for wrong in missed if wrong not in caught]
        if missed:
            raise KitFault(f"No case of {exercise.name} catches {missed[0]}. Add an example on which it is wrong.")

    def case(self, drawn: Any, remedy: str = "Mend it, or its grader's inputs") -> Case:
        exercise, args = self.exercise, unpack(pack(drawn if isinstance(drawn, tuple) else (drawn,)))
        if len(args) != len(exercise.parameters):
            raise ValueError(f"a case has {len(args)} arguments, and {exercise.name} takes {len(exercise.parameters)}")
        [outcome] = call_all(exercise.solution, [args], locator(self.course))
        if outcome.failure or outcome.value is None or outcome.changed or blew_up(outcome):
            fault = "returned None or NaN, or changed an argument"
            raise CourseError(f"{self._told(exercise.solution, 'the solution', args, outcome, fault)}. {remedy}.")
        return Case(args, unpack(pack(list(exercise.ties(*fresh(args))))) if exercise.ties else [outcome.value])

    def disagreement(self, cases: list[Case], margin: float = MARGIN) -> Disagreement | None:
        """Describe the first case that a sound answer fails, or passes with less than `margin` to spare."""
        exercise, stated = self.exercise, self.exercise.tolerance
        strict = replace(stated, relative=stated.relative * margin, absolute=stated.absolute * margin)
        for function in [*([exercise.solution] if exercise.ties else []), *exercise.sound_answers]:
            outcomes = call_all(function, [case.args for case in cases], locator(self.course))
            for case, outcome in zip(cases, outcomes, strict=True):
                if best_match(outcome, case.accepted, strict) != PERFECT:
                    who = f"the sound answer {described(function)}"
                    text = self._told(function, who, case.args, outcome, "does not agree with the solution")
                    return Disagreement(text, raised=bool(outcome.failure))
        return None

    def _told(self, function: Function, who: str, args: tuple[Any, ...], outcome: Outcome, fault: str) -> str:
        place = outcome.failure and outcome.failure.where or place_of(function) or self.exercise.place
        call = show_call(self.exercise.name, self.exercise.parameters, args)
        cause = outcome.failure.summary if outcome.failure else fault
        return " ".join(f"{place}: on {call} {who} {cause}".split()).rstrip(".")
