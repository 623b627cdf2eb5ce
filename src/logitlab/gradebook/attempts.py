"""Exercises that nobody attempted, and the `--only` that was probably meant."""

from collections import Counter

from logitlab.gradebook import decisions
from logitlab.gradebook.text import listed
from logitlab.results import Exercise, Results

FEW = 0.2  # of those who attempted the most popular exercise: the keen, who do more than was set


def unattempted(results: Results) -> set[str]:
    marks = (pair for student in results.students if student.submitted for pair in student.exercises.items())
    return {name for name, mark in marks if mark.status == "missing"} - set(_attempts(results))


def advice(results: Results, exercises: list[Exercise]) -> str:
    """Say what to do about these unattempted exercises."""
    attempts = _attempts(results)
    if not attempts:
        return "Nobody attempted any exercise. Check that the class, --only and --course are the right ones."
    names = [exercise.name for exercise in exercises]
    it, counts = ("it", "counts") if len(names) == 1 else ("they", "count")
    only = _probable_only(results, attempts)
    covered = {member for each in only for member in results.groups.get(each, [each])}
    left_out = [exercise.name for exercise in results.exercises if exercise.name in attempts.keys() - covered]
    aside = f" (that also leaves out what few attempted: {listed(left_out)})" if left_out else ""
    return (
        f"Nobody attempted {listed(names)}, and {it} still {counts} against everyone. "
        f"You probably meant to grade with --only {','.join(only)}{aside}. "
        f"Otherwise use `dropped` or `counts anyway` in {decisions.FILE_NAME}."
    )


def _attempts(results: Results) -> Counter[str]:
    marks = (pair for student in results.students for pair in student.exercises.items())
    return Counter(name for name, mark in marks if mark.status not in ("missing", "ungraded"))


def _probable_only(results: Results, attempts: Counter[str]) -> list[str]:
    """Cover what many attempted with units and tags, and the rest by name. A unit may hold a hard exercise."""
    popular = {name for name, count in attempts.items() if count > FEW * max(attempts.values())}
    groups = {
        each: set(members)
        for each, members in results.groups.items()
        if all(name in attempts for name in members) and 2 * len(popular.intersection(members)) > len(members)
    }
    chosen = set()
    while best := max(groups, key=lambda each: (len(groups[each] & popular), -len(groups[each])), default=None):
        if not groups[best] & popular:
            break
        chosen.add(best)
        popular -= groups.pop(best)
    rest = [exercise.name for exercise in results.exercises if exercise.name in popular]
    return [each for each in results.groups if each in chosen] + rest
