"""Read `decisions.yaml`, and check it against the class and the exercises."""

import re
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from logitlab.errors import unknown
from logitlab.records.decisions import Decisions
from logitlab.records.identity import described, typed_lookup
from logitlab.records.lateness import Amount, Dated, LatePolicy
from logitlab.records.marks import GradedExercise
from logitlab.records.overrides import TOTAL, Override
from logitlab.records.students import Student
from logitlab.records.text import listed, number, points
from logitlab.records.times import read_duration, read_time, read_zone, shown
from logitlab.records.yaml_values import YamlValue

KEYS = (
    *("dropped", "counts anyway", "overrides", "no submission", "missing libraries"),
    *("time zone", "late", "extensions", "handed in"),
)


class DecisionsReader:
    def __init__(self, path: Path, exercises: list[GradedExercise], students: list[Student]) -> None:
        self._top = top = YamlValue.read(path).fields(optional=KEYS)
        self._students, self._meant_by = students, typed_lookup(students)
        self._points = {exercise.name: exercise.points for exercise in exercises}
        self._zone: ZoneInfo | None = top["time zone"].parsed(read_zone) if "time zone" in top else None

    def decisions(self) -> Decisions:
        dropped = self._exercises("dropped")
        if dropped and dropped == set(self._points):
            raise self._top["dropped"].error("every exercise is dropped, so nothing is left to mark.")
        nothing = self._top.get("no submission")
        zero = nothing is not None and nothing.choice("blank", "zero", "0") != "blank"
        lacks = self._top.get("missing libraries")
        count = lacks is not None and lacks.choice("ungraded", "count") == "count"
        return Decisions(dropped, self._exercises("counts anyway"), self._overrides(dropped), zero, self._late(), count)

    def _entries(self, key: str) -> list[YamlValue]:
        return self._top[key].items() if key in self._top else []

    def _exercises(self, key: str) -> set[str]:
        typed = [(item, name) for item in self._entries(key) for name in item.text().replace(",", " ").split()]
        return {self._exercise(item, name) for item, name in typed}

    def _exercise(self, given: YamlValue, typed: str, *others: str) -> str:
        known = {name.lower(): name for name in [*others, *self._points]}
        if typed.lower() not in known:
            raise given.error(unknown("graded exercise", typed, known.values()))
        return known[typed.lower()]

    def _student(self, given: YamlValue) -> Student:
        found = self._meant_by(typed := given.text())
        if not found:
            known = [name for student in self._students for name in (student.id, student.name) if name]
            no_roster = not any(student.enrolment for student in self._students)
            hint = " To name someone who handed in nothing, grade with --roster." if no_roster else ""
            raise given.error(unknown("student", typed, known) + hint)
        if len(found) > 1:
            raise given.error(f"{typed!r} may be any of {listed([described(s) for s in found])}. Give the id.")
        return found[0]

    def _overrides(self, dropped: set[str]) -> dict[str, dict[str, Override]]:
        most = self._points | {TOTAL: round(sum(p for name, p in self._points.items() if name not in dropped), 6)}
        overrides: dict[str, dict[str, Override]] = {}
        for entry in self._entries("overrides"):
            fields = entry.fields(required=("student", "exercise", "score", "reason"))
            own = overrides.setdefault(self._student(fields["student"]).id, {})
            exercise = self._exercise(fields["exercise"], fields["exercise"].text(), TOTAL)
            if exercise in own:
                raise entry.error(f"line {own[exercise].line} already overrides {exercise} for this student.")
            score = number(fields["score"].text())
            if score is None or score > most[exercise]:
                limits = f"a number from 0 to {points(most[exercise])}"
                raise fields["score"].error(f"the score for {exercise} is {limits}, not {fields['score'].text()!r}.")
            own[exercise] = Override(exercise, score, fields["reason"].prose(), entry.line)
        return overrides

    def _late(self) -> LatePolicy | None:
        if "late" not in self._top:
            if idle := self._entries("extensions") + self._entries("handed in"):
                raise idle[0].error(f"`{idle[0].key}` has no effect without a `late` policy. Add one, or remove this.")
            return None
        late = self._top["late"]
        fields = late.fields(required=["penalty"], optional=("due", "grace", "per", "at most", "percent of"))
        due = self._time(fields["due"]) if "due" in fields else None
        policy = LatePolicy(
            penalty=fields["penalty"].parsed(_amount),
            per=fields["per"].choice("day", "hour") if "per" in fields else None,
            at_most=fields["at most"].parsed(_amount) if "at most" in fields else None,
            of_earned="percent of" in fields and fields["percent of"].choice("maximum", "earned") == "earned",
            due=due,
            grace=fields["grace"].parsed(read_duration) if "grace" in fields else timedelta(),
            zone=self._zone,
            extensions=self._dates("extensions", "until", not_before=due),
            handed_in=self._dates("handed in", "at"),
        )
        has_times = any(s.receipt.at or s.enrolment and s.enrolment.handed_in for s in self._students)
        if due is None and (policy.handed_in or has_times):
            raise late.error("`late` needs `due: ...`, to compare with the times at which work was handed in.")
        return policy

    def _dates(self, section: str, key: str, not_before: datetime | None = None) -> dict[str, Dated]:
        dates: dict[str, Dated] = {}
        for entry in self._entries(section):
            fields = entry.fields(required=("student", key), optional=["reason"])
            student, time = self._student(fields["student"]), self._time(fields[key])
            if student.id in dates:
                raise entry.error(f"{described(student)} is under `{section}` twice.")
            if not_before and time < not_before:
                raise fields[key].error(f"this extension ends before the deadline, {shown(not_before, self._zone)}.")
            dates[student.id] = Dated(time, fields["reason"].prose() if "reason" in fields else "")
        return dates

    def _time(self, given: YamlValue) -> datetime:
        return given.parsed(lambda text: read_time(text, self._zone))


def _amount(text: str) -> Amount:
    match = re.fullmatch(r"([\d.,]+) ?(%|percent|points?|marks?)", text.lower())
    value = number(match[1]) if match else None
    if not match or value is None:
        raise ValueError(f"{text!r} is not an amount, like 10% or 2 points.")
    is_percent = match[2] in ("%", "percent")
    if is_percent and value > 100:
        raise ValueError(f"{text!r} is more than 100%.")
    return Amount(value, is_percent)
