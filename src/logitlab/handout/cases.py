"""Draw an exercise's public scheme: a few small cases that tell its mistakes apart, none of them hidden."""

import copy
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

from logitlab.authoring.drawing import CaseMaker, draw_scheme, key_of
from logitlab.authoring.exercise import CheckPlan, Exercise, WrongAnswer
from logitlab.authoring.tracing import is_caught, traces_of
from logitlab.course import Course
from logitlab.errors import CourseError
from logitlab.handout.variants import Args, neighbours, reordered, shortened
from logitlab.portable.checking.compare import Level, compare
from logitlab.portable.checking.scheme import Case, Check, Scheme, Tolerance, Trace
from logitlab.portable.checking.show import MOST_ITEMS, size

PUBLIC_SEED = -1  # a course's seed is never negative
FEWEST_CASES = 5  # of each check
CATCHES = 3  # small cases on which each mistake shows, since on one alone two mistakes may coincide
RESULTS = 4  # of a mistake's values, in the first check that catches it
SMALL = 60  # numbers in a case
ALIKE = Tolerance(relative=0.05, absolute=0.01)  # a shortened case must give nearly the drawn one's result


def public_scheme(course: Course, exercise: Exercise, hidden: Scheme) -> Scheme:
    """`hidden` is the course's own scheme. A question keeps only its letters."""
    if exercise.options:
        return Scheme(exercise.name, [], [], options=dict.fromkeys(exercise.options))
    # The mistakes must be caught, but are traced later, and the sound answers vet each case on its own.
    unnamed = [WrongAnswer((), wrong.function) for wrong in exercise.wrong_answers]
    drawn = draw_scheme(course, _with(exercise, wrong_answers=unnamed, sound_answers=[]), PUBLIC_SEED, {})
    maker = CaseMaker(course, exercise, PUBLIC_SEED)
    taken = {key_of(case.args) for check in hidden.checks for case in check.cases}
    checks: list[Check] = []
    missed = exercise.wrong_answers
    for plan, check in zip(exercise.checks, drawn.checks, strict=True):
        pool = {key_of(case.args): case for case in _candidates(maker, plan, check)}
        edges = {key_of(reordered(case.args)) for case in check.cases[: len(plan.examples)]}
        cases = _choose(exercise, [case for key, case in pool.items() if key not in taken], edges, missed)
        missed = [wrong for wrong in missed if not is_caught(exercise, wrong, cases)]
        taken |= {key_of(case.args) for case in cases}
        checks += [replace(check, cases=cases)] if cases else []
    if all(check.edge for check in checks):
        return Scheme(exercise.name, exercise.parameters, [])
    return replace(drawn, checks=checks, traces=list(map(_thinned, traces_of(exercise, checks))))


def _candidates(maker: CaseMaker, plan: CheckPlan, check: Check) -> Iterator[Case]:
    """Every bank has the examples, so their neighbours stand in for them. Small drawn cases become readable."""
    examples, others = set(map(key_of, plan.examples)), [case.args for case in check.cases]
    for case in check.cases:
        if key_of(case.args) in examples:
            yield from filter(None, (_vetted(maker, args) for args in neighbours(case.args, others)))
            continue
        short = _vetted(maker, shortened(case.args)) if size(case.args) <= 2 * MOST_ITEMS else None
        alike = short and compare(short.accepted[0], case.accepted[0], ALIKE).level == Level.RIGHT
        yield from filter(None, [short if alike else _vetted(maker, case.args)])


def _vetted(maker: CaseMaker, args: Args) -> Case | None:
    """Return the case for these arguments, if the solution and every sound answer agree on it."""
    try:
        case = maker.case(args)
    except (CourseError, ValueError):
        return None
    return None if maker.disagreement([case]) else case


def _choose(exercise: Exercise, pool: Sequence[Case], edges: Collection[str], missed: list[WrongAnswer]) -> list[Case]:
    """Take some small cases, those with the keys `edges`, and then those that the mistakes need in order to show.

    `missed` are the mistakes that no earlier check catches. Only they are worth a large case.
    """
    pool = sorted(pool, key=lambda case: size(case.args))
    if len(pool) <= FEWEST_CASES:
        return pool
    small = [i for i, case in enumerate(pool) if size(case.args) <= SMALL]
    chosen = set(small[:: max(1, len(small) // FEWEST_CASES)][:FEWEST_CASES] or range(len(pool))[:1])
    chosen |= {i for i in small if key_of(pool[i].args) in edges}
    for wrong in exercise.wrong_answers:
        known = wrong not in missed
        if known and not wrong.pitfalls:
            continue
        wanted = CATCHES if wrong.pitfalls and not known else 1
        found = 0
        for i in sorted(range(len(pool)), key=lambda i: i not in chosen):
            if found >= wanted or (found or known) and i not in chosen and i not in small:
                break
            if is_caught(exercise, wrong, [pool[i]]):
                chosen.add(i)
                found += 1
    return [pool[i] for i in sorted(chosen)]


def _thinned(trace: Trace) -> Trace:
    """Keep few results, which are most of a scheme's size. Those after a mistake's first check only rank it."""
    first = next((check for check, results in enumerate(trace.results) if results), None)
    return replace(trace, results=[results[: RESULTS if c == first else 1] for c, results in enumerate(trace.results)])


def _with(exercise: Exercise, **changes: Any) -> Exercise:
    twin = copy.copy(exercise)
    vars(twin).update(changes)
    return twin
