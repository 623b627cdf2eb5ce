"""What the class got wrong: named misconceptions, and groups of unnamed answers that behave alike."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from logitlab.course.teaching import TeachingNote
from logitlab.portable.feedback import Evidence, Feedback
from logitlab.records.gradebook import Gradebook
from logitlab.records.marks import Mark


class MarkedAnswer(NamedTuple):
    student: int  # an index into the gradebook's rows
    exercise: str
    mark: Mark


@dataclass(frozen=True)
class Sample:
    student: int
    exercise: str
    code: str
    feedback: Feedback  # no more than the failing call, what came back and what was expected


@dataclass(frozen=True)
class Misconception:
    id: str
    lesson: TeachingNote
    students: set[int]
    exercises: list[tuple[str, int]]  # where it shows and how often, the commonest first
    sample: Sample


@dataclass(frozen=True)
class Group:
    students: set[int]
    sample: Sample


def misconceptions(gradebook: Gradebook) -> list[Misconception]:
    """Return the commonest first. A student counts once, however many of their answers show the pitfall."""
    answers = defaultdict(list)
    for answer in _wrong_answers(gradebook):
        for pitfall in answer.mark.pitfalls:
            answers[pitfall].append(answer)
    found = []
    for pitfall, shown in answers.items():
        typical = _typical([answer for answer in shown if answer.mark.pitfalls == [pitfall]] or shown)
        lesson = gradebook.results.lessons.get(pitfall) or _graders_lesson(pitfall, typical.mark)
        exercises = Counter(answer.exercise for answer in shown).most_common()
        students = {answer.student for answer in shown}
        found.append(Misconception(pitfall, lesson, students, exercises, _sample(typical, pitfall)))
    return sorted(found, key=lambda each: (-len(each.students), -len(answers[each.id]), each.id))


def unnamed_groups(gradebook: Gradebook) -> list[Group]:
    """Return the largest first. Answers that never ran, or ran out of time, gave no values to compare."""
    groups = defaultdict(list)
    for answer in _wrong_answers(gradebook):
        if answer.mark.fingerprint and not answer.mark.pitfalls and answer.mark.status != "timeout":
            groups[answer.exercise, answer.mark.fingerprint].append(answer)
    largest = sorted(groups.values(), key=lambda group: (-len(group), group[0].mark.status == "error"))
    return [Group({answer.student for answer in group}, _sample(_typical(group))) for group in largest]


def _wrong_answers(gradebook: Gradebook) -> list[MarkedAnswer]:
    """Leave out dropped exercises, where the fault may be the task's."""
    return [
        MarkedAnswer(index, name, mark)
        for index, row in enumerate(gradebook.rows)
        for name, mark in row.student.work.marks.items()
        if mark.status not in ("passed", "missing") and name in row.scores
    ]


def _typical(answers: Sequence[MarkedAnswer]) -> MarkedAnswer:
    """Return the shortest of the answers that behave in the commonest way. Code tells more than a question does."""
    answers = [answer for answer in answers if f"def {answer.exercise}()" not in answer.mark.code] or answers
    ways = Counter((answer.exercise, answer.mark.fingerprint) for answer in answers)
    return min(answers, key=lambda answer: (-ways[answer.exercise, answer.mark.fingerprint], len(answer.mark.code)))


def _sample(answer: MarkedAnswer, pitfall: str = "") -> Sample:
    """Show what proves this pitfall, or else the first failing call. A question's is the option that was chosen."""
    feedback = answer.mark.feedback
    own = next((each for each in feedback.diagnoses if each.pitfall == pitfall and each.evidence), None)
    evidence = own.evidence if own else next(iter(feedback.evidence), None)
    if own and evidence and evidence == Evidence(evidence.heading):
        evidence = replace(evidence, heading=f"{evidence.heading}\n{own.explanation}")
    shown = Feedback(evidence=(replace(evidence, hint=""),)) if evidence else Feedback(causes=feedback.causes[:1])
    return Sample(answer.student, answer.exercise, answer.mark.code, shown)


def _graders_lesson(pitfall: str, mark: Mark) -> TeachingNote:
    """Stand in for a note that the course lacks."""
    told = (f"Students were told: “{d.explanation} {d.hint}”" for d in mark.feedback.diagnoses if d.pitfall == pitfall)
    return TeachingNote(pitfall.replace("-", " ").capitalize(), next(told, ""))
