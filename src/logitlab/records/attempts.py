"""Exercises that look as if they were never set, and the `--only` that was probably meant."""

from collections import Counter
from statistics import median_low

from logitlab.records import decisions
from logitlab.records.marks import GradedExercise
from logitlab.records.results import Results
from logitlab.records.text import counted, listed

FEW = 0.2  # of those who attempted the most popular exercise: the keen, who do more than was set
# The share of the points that most students may leave out because it is hard, with and without an --only.
HARD_IF_CHOSEN, HARD_BY_DEFAULT = 3 / 4, 1 / 4


def unattempted(results: Results) -> set[str]:
    """Return the exercises that nobody attempted, and those that only the keen did if they weigh much."""
    marks = (pair for student in results.students if student.work.submitted for pair in student.work.marks.items())
    missing, attempts = {name for name, mark in marks if mark.status == "missing"}, _attempts(results)
    half = max(attempts.values(), default=0) / 2
    rare = {name for name in missing if attempts[name] < half or attempts[name] == half and not results.chosen}
    points = {exercise.name: exercise.points for exercise in results.exercises}
    most = sum(points.values()) * (HARD_IF_CHOSEN if results.chosen else HARD_BY_DEFAULT)
    return rare if sum(points[name] for name in rare) > most else missing - set(attempts)


def advice(results: Results, exercises: list[GradedExercise]) -> str:
    """Say what to do about these unattempted exercises."""
    attempts = _attempts(results)
    if not attempts:
        return "Nobody attempted any exercise. Check that the class, --only and --course are the right ones."
    names = [exercise.name for exercise in exercises]
    it, counts = ("it", "counts") if len(names) == 1 else ("they", "count")
    keen = max(attempts[name] for name in names)
    nobody, few = ([name for name in names if (name in attempts) == tried] for tried in (False, True))
    groups = {"nobody": nobody, f"at most {counted(keen, 'student')}": few}
    who = "; ".join(f"{group} attempted {listed(left)}" for group, left in groups.items() if left)
    only = _probable_only(results, attempts, [attempts[name] for name in names])
    covered = {member for each in only for member in results.groups.get(each, [each])}
    left_out = [exercise.name for exercise in results.exercises if exercise.name in attempts.keys() - covered - {*few}]
    aside = f" (that also leaves out what few attempted: {listed(left_out)})" if left_out else ""
    return (
        f"{who[0].upper()}{who[1:]}, and {it} still {counts} against everyone. "
        f"You probably meant to grade with --only {','.join(only)}{aside}. "
        f"Otherwise use `dropped` or `counts anyway` in {decisions.FILE_NAME}."
    )


def _attempts(results: Results) -> Counter[str]:
    marks = (pair for student in results.students for pair in student.work.marks.items())
    return Counter(name for name, mark in marks if mark.status not in ("missing", "ungraded") or mark.needs)


def _probable_only(results: Results, attempts: Counter[str], unset: list[int]) -> list[str]:
    """Cover what many attempted with units and tags, and the rest by name.

    A unit may hold a hard exercise, if more attempted it than the typical one of the `unset`, which are counts.
    """
    few, typical = max(*unset, FEW * max(attempts.values())), median_low(unset)
    popular = {name for name, count in attempts.items() if count > few}
    groups = {
        each: set(members)
        for each, members in results.groups.items()
        if all(attempts[name] > typical for name in members) and 2 * len(popular.intersection(members)) > len(members)
    }
    chosen = set()
    while best := max(groups, key=lambda each: (len(groups[each] & popular), -len(groups[each])), default=None):
        if not groups[best] & popular:
            break
        chosen.add(best)
        popular -= groups.pop(best)
    rest = [exercise.name for exercise in results.exercises if exercise.name in popular]
    return [each for each in results.groups if each in chosen] + rest
