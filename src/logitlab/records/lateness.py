"""The late policy: who was late, and what it costs."""

import math
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from logitlab.records.identity import described
from logitlab.records.students import Student
from logitlab.records.text import counted, listed, points
from logitlab.records.times import read_clock, shown

IMPLAUSIBLE = timedelta(days=120)


@dataclass(frozen=True)
class Amount:
    value: float
    is_percent: bool

    def of(self, whole: float) -> float:
        return self.value * whole / 100 if self.is_percent else self.value


@dataclass(frozen=True)
class Dated:
    """A time that the instructor gave for one student."""

    time: datetime
    reason: str

    def note(self, what: str, zone: ZoneInfo | None) -> str:
        return f"{what} {shown(self.time, zone)}" + (f": {self.reason}" if self.reason else "")


@dataclass(frozen=True)
class LatePolicy:
    penalty: Amount
    per: str | None  # "day" or "hour"; None for a penalty that is taken once
    at_most: Amount | None
    of_earned: bool  # whether a percentage is of the student's own mark, and not of the maximum
    due: datetime | None
    grace: timedelta
    zone: ZoneInfo | None
    extensions: dict[str, Dated] = field(default_factory=dict)  # by student id
    handed_in: dict[str, Dated] = field(default_factory=dict)

    def apply(self, student: Student, mark: float, max_score: float) -> tuple[float, list[str]]:
        """Return the mark after any penalty, and the lines that explain it."""
        dates = [(self.extensions, "Extension until"), (self.handed_in, "Counted as handed in at")]
        notes = [given[student.id].note(what, self.zone) for given, what in dates if student.id in given]
        time, due = self.time_of(student), self._due(student)
        if time and due:
            steps = self._steps(time, due)
            late = f"{counted(steps, self.per)} late" if self.per else "Late"
            cause = f"{late} (handed in {shown(time, self.zone)}, due {shown(due, self.zone)})"
        else:
            steps = int(student.receipt.late and student.id not in self.extensions)
            cause = f"Marked late by {student.person.platform.title()}"
        if not steps:
            return mark, notes
        whole = mark if self.of_earned else max_score
        cost = round(min(steps * self.penalty.of(whole), self.at_most.of(whole) if self.at_most else mark, mark), 3)
        return round(mark - cost, 6), [*notes, f"{cause}: {points(cost)} deducted"]

    def time_of(self, student: Student) -> datetime | None:
        if student.id in self.handed_in:
            return self.handed_in[student.id].time
        if student.receipt.at:
            return datetime.fromisoformat(student.receipt.at)
        if student.enrolment and student.enrolment.handed_in and self.zone:
            with suppress(ValueError):  # `doubts` names those who are left without a time
                time = read_clock(student.enrolment.handed_in)
                return time.replace(tzinfo=time.tzinfo or self.zone)
        return None

    def doubts(self, students: list[Student]) -> list[str]:
        """Say where the policy had too little to go on."""
        times = {student.id: self.time_of(student) for student in students}
        untimed = [student for student in students if not times[student.id]]
        marked = [student for student in untimed if student.receipt.late]
        cases = {
            "No time is known, so counted as on time": [
                s for s in untimed if s.person.platform != "canvas" and not s.receipt.late
            ],
            "Marked late with no time, and taken to have met their extension": [
                student for student in marked if student.id in self.extensions
            ],
            "Marked late with no time, so penalised once, however late they were": [
                student for student in marked if student.id not in self.extensions and (self.per or self.grace)
            ],
        }
        doubts = [
            f"{case}: {listed([described(student) for student in group])}. Give the times under `handed in`."
            for case, group in cases.items()
            if group
        ]
        gaps = [abs(time - self.due) for time in times.values() if time and self.due]
        if self.due and gaps and min(gaps) > IMPLAUSIBLE:
            doubts.append(f"Nothing was handed in within {min(gaps).days} days of {shown(self.due, self.zone)}.")
        return doubts

    def _due(self, student: Student) -> datetime | None:
        return self.extensions[student.id].time if student.id in self.extensions else self.due

    def _steps(self, time: datetime, due: datetime) -> int:
        """Count the days or hours begun since the grace period ended. 23:59:40 still meets 23:59."""
        time = time.astimezone(UTC).replace(second=0, microsecond=0)
        deadline = due.astimezone(UTC) + self.grace
        if time <= deadline:
            return 0
        if self.per == "hour":
            return math.ceil((time - deadline) / timedelta(hours=1))
        if self.per == "day":
            # Within one zone, Python subtracts as the clocks read, so a day may have 23 or 25 hours.
            zone = self.zone or UTC
            return max(1, math.ceil((time.astimezone(zone) - deadline.astimezone(zone)) / timedelta(days=1)))
        return 1
