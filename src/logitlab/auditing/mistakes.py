"""Judge a course's own wrong answers, and make the general ones from any solution."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from logitlab.authoring.exercise import Exercise, Function, WrongAnswer
from logitlab.authoring.loading import run_probe
from logitlab.authoring.tracing import alternatives
from logitlab.course import Course
from logitlab.portable.checking import general
from logitlab.portable.checking.calling import Failure, Outcome, call_all
from logitlab.portable.checking.compare import flatten
from logitlab.portable.checking.scheme import Scheme
from logitlab.portable.checking.verdict import Verdict, judge

TYPOS = ("NameError", "AttributeError", "ImportError", "ModuleNotFoundError", "TypeError")


def verdict_on(course: Course, exercise: Exercise, scheme: Scheme, function: Function) -> Verdict:
    """Judge a function of the course's own, in this process."""

    def call(calls: Sequence[tuple[Any, ...]]) -> list[Outcome]:
        return [alternatives(outcome)[0] for outcome in call_all(function, calls)]

    outcomes = [call([case.args for case in check.cases]) for check in scheme.checks]
    findings = run_probe(course, exercise.prober, call, scheme, outcomes) if exercise.prober else None
    return judge(scheme, outcomes, findings=findings)


def typo_in(wrong: WrongAnswer, scheme: Scheme) -> Failure | None:
    """One that never runs shows no mistake, and would lend its name to any answer with the same exception."""
    outcomes = (call_all(wrong.function, [case.args])[0] for check in scheme.checks for case in check.cases)
    failure = next(outcomes).failure
    if failure and failure.kind in TYPOS and all(outcome.failure == failure for outcome in outcomes):
        return failure
    return None


def general_mistakes(exercise: Exercise, scheme: Scheme) -> Iterator[WrongAnswer]:
    """Yield the general pitfalls that this exercise can have, each as the solution with that one slip."""
    solution, cases = exercise.solution, [case for check in scheme.checks for case in check.cases]

    def floats_in(args: Sequence[Any]) -> list[np.ndarray]:
        return [arg for arg in args if isinstance(arg, np.ndarray) and arg.dtype.kind == "f"]

    def prints(*args: Any) -> None:
        print(solution(*args))

    def overwrites(*args: Any) -> Any:
        result = _each_part(solution(*args), lambda part: np.copy(part) if isinstance(part, np.ndarray) else part)
        for array in floats_in(args):
            array += 1
        return result

    def adds_an_axis(*args: Any) -> Any:
        return _each_part(solution(*args), lambda part: np.asarray(part)[..., None])

    def is_slightly_off(*args: Any) -> Any:
        return _each_part(solution(*args), lambda part: part * (1 + np.sqrt(stated.relative * stated.near) / 3))

    def branches_on_an_array(*args: Any) -> Any:
        return solution(*args) if all(array > -np.inf for array in floats_in(args)) else None

    stated, numeric = scheme.tolerance, flatten(cases[0].accepted[0]) is not None
    yield WrongAnswer((general.RETURNS_NOTHING.id,), prints)
    if numeric:
        yield WrongAnswer((general.WRONG_SHAPE.id,), adds_an_axis)
    if numeric and stated.near > 100 * max(stated.relative, stated.absolute) and stated.relative:
        yield WrongAnswer((general.IMPRECISE.id,), is_slightly_off)
    if any(array.size > 1 for case in cases for array in floats_in(case.args)):
        yield WrongAnswer((general.MUTATES_INPUT.id,), overwrites)
        yield WrongAnswer((general.SCALAR_ONLY.id,), branches_on_an_array)


def _each_part(value: Any, change: Callable[[Any], Any]) -> Any:
    if isinstance(value, dict):
        return {key: change(part) for key, part in value.items()}
    return tuple(map(change, value)) if isinstance(value, tuple) else change(value)
