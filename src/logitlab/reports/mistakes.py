"""What the class got wrong: named misconceptions, and groups of unnamed answers that behave alike."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from logitlab.course.teaching import TeachingNote
from logitlab.records.gradebook import Gradebook
from logitlab.records.results import Mark


class MarkedAnswer(NamedTuple):
    student: int  # an index into the gradebook's rows
    exercise: str
    mark: Mark


@dataclass(frozen=True)
class Sample:
    student: int
    exercise: str
    code: str
    evidence: str  # the failing call, what came back and what was expected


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
        for name, mark in row.student.exercises.items()
        if mark.status not in ("passed", "missing") and name in row.scores
    ]


def _typical(answers: Sequence[MarkedAnswer]) -> MarkedAnswer:
    """Return the shortest of the answers that behave in the commonest way. Code tells more than a question does."""
    answers = [answer for answer in answers if f"def {answer.exercise}()" not in answer.mark.code] or answers
    ways = Counter((answer.exercise, answer.mark.fingerprint) for answer in answers)
    return min(answers, key=lambda answer: (-ways[answer.exercise, answer.mark.fingerprint], len(answer.mark.code)))


def _sample(answer: MarkedAnswer, pitfall: str = "") -> Sample:
    """The evidence is the feedback's first paragraph or, for a question, the one on the option that was chosen."""
    paragraphs = answer.mark.feedback.split("\n\n")
    told = next((each for each in paragraphs if f"\n[{pitfall}] " in each), paragraphs[0])
    evidence = told.partition("\nTry this:")[0].replace(f"[{pitfall}] ", "")
    return Sample(answer.student, answer.exercise, answer.mark.code, evidence)


def _graders_lesson(pitfall: str, mark: Mark) -> TeachingNote:
    """Stand in for a lesson that the course lacks."""
    title = pitfall.replace("-", " ").capitalize()
    told = re.search(rf"^\[{re.escape(pitfall)}\] (.*)\nTry this: (.*)", mark.feedback, re.MULTILINE)
    return TeachingNote(title, f"Students were told: “{told[1]} {told[2]}”" if told else "")
