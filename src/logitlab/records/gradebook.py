"""The marks as they stand: those in `results.json`, with the instructor's decisions applied."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from logitlab.records.attempts import unattempted
from logitlab.records.decisions import FILE_NAME, Decisions
from logitlab.records.decisions_file import read_decisions
from logitlab.records.identity import described
from logitlab.records.marks import GradedExercise
from logitlab.records.overrides import TOTAL, Override
from logitlab.records.results import Results
from logitlab.records.results_file import load_results
from logitlab.records.students import Student
from logitlab.records.text import listed, points


@dataclass(frozen=True)
class Row:
    """A mark is None where nothing was handed in or the kit failed, unless the instructor decided on one."""

    student: Student
    earned: float | None  # on the exercises that count, before any override or penalty
    final: float | None
    scores: dict[str, float | None]  # of each exercise that counts, after overrides
    adjustments: list[str]  # a line for each decision about this student, with its reason; fit for them to read
    is_unmatched: bool  # there is a roster, and they are not on it

    @property
    def passed(self) -> int:
        """How many of the exercises that count."""
        return sum(self.student.work.marks[name].status == "passed" for name in self.scores)


@dataclass(frozen=True)
class Gradebook:
    results: Results
    decisions: Decisions

    @staticmethod
    def open(folder: Path) -> "Gradebook":
        """Read a results folder, or the one that holds a results file."""
        results = load_results(folder)
        folder = folder if folder.is_dir() else folder.parent
        decisions = read_decisions(folder, results.exercises, results.students)
        if decisions.lacks_count:
            students = [replace(student, work=student.work.with_lacks_counted()) for student in results.students]
            results = replace(results, students=students)
        return Gradebook(results, decisions)

    @cached_property
    def exercises(self) -> list[GradedExercise]:
        """Those that count."""
        return [exercise for exercise in self.results.exercises if exercise.name not in self.decisions.dropped]

    @cached_property
    def dropped(self) -> list[GradedExercise]:
        return [exercise for exercise in self.results.exercises if exercise.name in self.decisions.dropped]

    @cached_property
    def max_score(self) -> float:
        return round(sum(exercise.points for exercise in self.exercises), 6)

    @cached_property
    def rows(self) -> list[Row]:
        return [self._row(student) for student in self.results.students]

    @cached_property
    def unmatched(self) -> list[Student]:
        """The submissions that match no one on the roster."""
        return list(filter(self.results.is_unmatched, self.results.students))

    @cached_property
    def stale(self) -> list[Student]:
        """Those who were kept from a run with other cases, graders or libraries."""
        return [student for student in self.results.students if student.work.stale]

    @cached_property
    def unattempted(self) -> list[GradedExercise]:
        """The exercises that still count though they look unset, unless the instructor said that they should."""
        names = unattempted(self.results) - self.decisions.counts_anyway
        return [exercise for exercise in self.exercises if exercise.name in names]

    @cached_property
    def warnings(self) -> list[str]:
        """What needs another look. They name students, so they are for the instructor alone."""
        decisions, students = self.decisions, self.results.students
        warnings = [
            f"{FILE_NAME}, line {override.line}: the override for {described(row.student)} {doubt}"
            for row in self.rows
            for override in decisions.overrides.get(row.student.id, {}).values()
            if (doubt := self._doubt(row, override))
        ]
        warnings += [
            f"The new work of {described(student)} replaced the earlier, and lacks {listed(student.receipt.lost)}, "
            "which had earned points. If only some files were sent again, grade them together with the others."
            for student in students
            if student.receipt.lost
        ]
        warnings += dict.fromkeys(student.person.doubt for student in students if student.person.doubt)
        if self.results.unfinished:
            warnings.append(
                f"A run was stopped before it recorded {listed(self.results.unfinished)} and perhaps others, so nobody "
                "gets 0 for no submission. Grade their class again, or else everyone's with --remove-others."
            )
        if decisions.zero_for_nothing and not self.results.has_roster:
            warnings.append("`no submission: zero` has no effect until you grade with --roster.")
        if decisions.zero_for_nothing and self.unmatched and not all(student.work.submitted for student in students):
            warnings.append("`no submission: zero` waits until every submission matches someone on the roster.")
        if decisions.late:
            open_cases = [s for s in students if s.work.submitted and TOTAL not in decisions.overrides.get(s.id, {})]
            warnings += decisions.late.doubts(open_cases)
        return warnings

    def _row(self, student: Student) -> Row:
        overrides = self.decisions.overrides.get(student.id, {})
        marks = {exercise.name: student.work.marks[exercise.name] for exercise in self.exercises}
        scores = {
            name: m.score if student.work.submitted and m.status != "ungraded" else None for name, m in marks.items()
        }
        earned, lacks = _total(scores.values()), marks.items() if self.decisions.lacks_count else ()
        lines = [
            f"{name} was marked without {', '.join(mark.needs)}, which it needs" for name, mark in lacks if mark.needs
        ]
        # Work that matches no one, or was never recorded, may be this student's, so it holds the zero back.
        may_have_work = student.work.submitted or self.unmatched or self.results.unfinished
        if self.decisions.zero_for_nothing and not (may_have_work or TOTAL in overrides):
            scores = dict.fromkeys(scores, 0.0)
            lines.append("Nothing was handed in, which counts as 0")
        for name in filter(overrides.__contains__, marks):
            lines.append(_override_line(name, scores[name], overrides[name]))
            scores[name] = overrides[name].score
        final = _total(scores.values())
        if TOTAL in overrides:
            lines.append(_override_line("Total", final, overrides[TOTAL]))
            final = overrides[TOTAL].score
        elif self.decisions.late and final is not None:
            final, late_lines = self.decisions.late.apply(student, final, self.max_score)
            lines += late_lines
        return Row(student, earned, final, scores, lines, self.results.is_unmatched(student))

    def _doubt(self, row: Row, override: Override) -> str | None:
        if override.exercise in self.decisions.dropped:
            return f"has no effect, since {override.exercise} is dropped."
        if override.is_outdated(row.student, self.results):
            return "was written for work that has changed since. It still applies: remove it, or reword its reason."
        if row.final is None:
            return "gives no final mark, since other exercises have none. Override the total."
        return None


def _total(scores: Iterable[float | None]) -> float | None:
    every = list(scores)
    return None if None in every else round(sum(score or 0.0 for score in every), 6)


def _override_line(what: str, before: float | None, override: Override) -> str:
    change = "set" if before is None else f"changed from {points(before)}"
    return f"{what} {change} to {points(override.score)}: {override.reason}"
