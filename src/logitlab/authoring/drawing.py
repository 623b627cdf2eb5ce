"""Draw a bank: cases that every sound answer passes, and that catch every known mistake."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from logitlab.authoring.exercise import CheckPlan, Exercise, WrongAnswer
from logitlab.authoring.loading import blaming, load_unit
from logitlab.authoring.strategies import draw_values
from logitlab.authoring.tracing import is_caught, traces_of
from logitlab.course.bank import Listing, pack_unit
from logitlab.course.layout import Course
from logitlab.errors import KitFault, UsageError
from logitlab.portable.checking.calling import Outcome, call_all, fresh
from logitlab.portable.checking.compare import PERFECT, best_match, blew_up
from logitlab.portable.checking.plain import pack, unpack
from logitlab.portable.checking.scheme import Case, Check, Scheme
from logitlab.portable.checking.show import show_call
from logitlab.workers import run_all

MARGIN = 0.5  # the share of the tolerance within which the sound answers must agree
MOST_DROPPED = 0.25  # beyond this share of a check's draws, the disagreement is no rounding accident
ATTEMPTS = 12  # a check with few cases can lose that share by bad luck
TOP_UP_ROUNDS = 20


def draw_units(course: Course, units: Sequence[str], seed: int) -> Iterator[tuple[str, bytes]]:
    return run_all(partial(_draw_unit, course, seed), units)


def _draw_unit(course: Course, seed: int, unit: str) -> bytes:
    with blaming(course, course.grader_file(unit)):
        exercises = load_unit(course, unit)
        return pack_unit(course, unit, seed, [(_listing(e, unit), draw_scheme(e, seed)) for e in exercises])


def _listing(exercise: Exercise, unit: str) -> Listing:
    return Listing(
        name=exercise.name,
        unit=unit,
        points=exercise.points,
        tags=list(exercise.tags),
        parameters=exercise.parameters,
        pitfalls=list(exercise.pitfalls),
        hints=list(exercise.hints),
        banned=list(exercise.banned),
        seconds=exercise.seconds,
        probe=f"{exercise.prober.__module__}:{exercise.prober.__name__}" if exercise.prober else None,
    )


def draw_scheme(exercise: Exercise, seed: int) -> Scheme:
    checks = [Check(plan.name, plan.weight, plan.edge, _first_cases(exercise, plan, seed)) for plan in exercise.checks]
    scheme = Scheme(exercise.name, exercise.parameters, checks, exercise.tolerance, dict(exercise.parts))
    if exercise.options:
        return replace(scheme, pitfalls=exercise.pitfalls, options=exercise.options)
    _top_up(exercise, checks, seed)
    return replace(scheme, pitfalls=exercise.pitfalls, traces=traces_of(exercise, checks))


def _first_cases(exercise: Exercise, plan: CheckPlan, seed: int) -> list[Case]:
    cases = [_case(exercise, example) for example in plan.examples]
    for case in cases:
        if disagreement := _disagreement(exercise, [case]):
            raise KitFault(f"{disagreement}. Mend that answer, the solution or the example.")
    cases += [case for group in _draw(exercise, plan, seed, 0) for case in group]
    return list({json.dumps(pack(case.args)): case for case in cases}.values())


def _draw(exercise: Exercise, plan: CheckPlan, seed: int, round_: int) -> list[list[Case]]:
    """Return groups of cases. Each check has a seed of its own, so editing one leaves the others' cases alone."""
    if plan.strategy is None:
        return []
    for attempt in range(ATTEMPTS):
        label = f"{seed} {round_} {exercise.name} {plan.name}{'!' * attempt}"
        draws = draw_values(plan.strategy, plan.cases, int.from_bytes(hashlib.sha256(label.encode()).digest()[:8]))
        groups = [[_case(exercise, args) for args in (draw if isinstance(draw, list) else [draw])] for draw in draws]
        disagreements = [_disagreement(exercise, group) for group in groups]
        dropped = list(filter(None, disagreements))
        if len(dropped) <= MOST_DROPPED * len(groups):
            return [group for group, disagreement in zip(groups, disagreements, strict=True) if not disagreement]
    raise KitFault(
        f"{dropped[0]}, and so on for {len(dropped)} of {len(groups)} draws of the check {plan.name!r}. "
        "Mend that answer or the solution, or draw better-conditioned inputs."
    )


def _case(exercise: Exercise, drawn: Any) -> Case:
    args = unpack(pack(drawn if isinstance(drawn, tuple) else (drawn,)))
    [outcome] = call_all(exercise.solution, [args])
    if outcome.failure or outcome.value is None or outcome.changed or blew_up(outcome):
        fault = outcome.failure.summary if outcome.failure else "returned None or NaN, or changed an argument"
        call = show_call(exercise.name, exercise.parameters, args)
        cause = " ".join(f"on {call} the solution {fault}".split()).rstrip(".")
        raise UsageError(f"{exercise.solution.__code__.co_filename}: {cause}. Mend it, or its grader's inputs.")
    return Case(args, unpack(pack(list(exercise.ties(*fresh(args))))) if exercise.ties else [outcome.value])


def _disagreement(exercise: Exercise, cases: list[Case]) -> str | None:
    """Describe the first case that a sound answer fails, or only just passes."""
    stated = exercise.tolerance
    strict = replace(stated, relative=stated.relative * MARGIN, absolute=stated.absolute * MARGIN)
    for function in [*([exercise.solution] if exercise.ties else []), *exercise.sound_answers]:
        outcomes: list[Outcome] = call_all(function, [case.args for case in cases])
        for case, outcome in zip(cases, outcomes, strict=True):
            if best_match(outcome, case.accepted, strict) != PERFECT:
                call = show_call(exercise.name, exercise.parameters, case.args)
                return f"{WrongAnswer(('A sound answer',), function)} does not agree on {call}"
    return None


def _top_up(exercise: Exercise, checks: list[Check], seed: int) -> None:
    """Add cases until every known wrong answer fails one."""
    cases = [case for check in checks for case in check.cases]
    missed = [wrong for wrong in exercise.wrong_answers if not is_caught(exercise, wrong, cases)]
    for round_ in range(1, TOP_UP_ROUNDS + 1):
        for plan, check in zip(exercise.checks, checks, strict=True):
            for group in _draw(exercise, plan, seed, round_) if missed else ():
                if caught := [wrong for wrong in missed if is_caught(exercise, wrong, group)]:
                    check.cases.extend(group)
                    missed = [wrong for wrong in missed if wrong not in caught]
    if missed:
        raise KitFault(f"No case of {exercise.name} catches {missed[0]}. Add an example on which it is wrong.")
