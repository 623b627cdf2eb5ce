"""The parts of feedback. Values are held as they are shown, and wording may have `code` between backticks."""

from dataclasses import dataclass, replace
from typing import Any

from ..text import printable

LONGEST_REMARK = 1000
MOST_QUOTES = 4


@dataclass(frozen=True)
class Difference:
    """A value that is wrong, or one wrong part of it."""

    returned: str
    expected: str
    part: str = ""  # the key or position in a dict or tuple
    index: tuple[int, ...] = ()  # where an array that is too large to show is furthest off
    returned_form: str = ""  # both are given where the forms differ, unless the value tells it
    expected_form: str = ""
    is_numeric: bool = False  # so `returned` holds no word of the student's
    was_printed: bool = False  # the answer printed something, and returned None


@dataclass(frozen=True)
class Evidence:
    """What an answer did. The heading, usually a call, is the course's own text."""

    heading: str
    printed: tuple[str, ...] = ()
    differences: tuple[Difference, ...] = ()
    has_ties: bool = False
    exception: str = ""  # its class
    message: str = ""  # the exception's or, with none, how the call was stopped
    where: str = ""  # the student's line
    changed: tuple[str, ...] = ()  # arguments
    observed: tuple[str, ...] = ()  # by a probe
    hint: str = ""


@dataclass(frozen=True)
class Diagnosis:
    pitfall: str
    explanation: str
    hint: str
    evidence: Evidence | None = None  # where the feedback's first does not show this pitfall


@dataclass(frozen=True)
class Remark:
    text: str
    quotes: tuple[str, ...] = ()  # lines that stand under it, such as a place in the student's code
    is_routine: bool = False  # it says no more than the status does

    @staticmethod
    def from_json(data: Any) -> "Remark":
        """Read what `asdict` gives, which may come from a student's process."""
        quotes = tuple(printable(str(line), LONGEST_REMARK) for line in data["quotes"][:MOST_QUOTES])
        return Remark(printable(str(data["text"]), LONGEST_REMARK), quotes, bool(data["is_routine"]))


@dataclass(frozen=True)
class Feedback:
    causes: tuple[Remark, ...] = ()  # why the answer was not run, or has no mark
    evidence: tuple[Evidence, ...] = ()  # the smallest failing call, or what a probe saw
    diagnoses: tuple[Diagnosis, ...] = ()
    hint: str = ""  # where there is no diagnosis
    stops: tuple[Evidence, ...] = ()  # a later call that hung or crashed
    right_on: tuple[str, ...] = ()  # the checks, if only some of them were passed
    not_yet_on: tuple[str, ...] = ()
    remarks: tuple[Remark, ...] = ()  # on how the answer was found and marked

    @staticmethod
    def saying(*texts: str) -> "Feedback":
        return Feedback(causes=tuple(map(Remark, texts)))

    def __bool__(self) -> bool:
        return any(vars(self).values())

    @property
    def is_routine(self) -> bool:
        """Whether it says no more than the status does."""
        remarks = (*self.causes, *self.remarks)
        return all(remark.is_routine for remark in remarks) and not replace(self, causes=(), remarks=())

    def after(self, cause: str) -> "Feedback":
        return replace(self, causes=(Remark(cause), *self.causes))

    def adding(self, *remarks: Remark) -> "Feedback":
        return replace(self, remarks=(*self.remarks, *remarks))
