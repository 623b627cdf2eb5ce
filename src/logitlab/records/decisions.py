"""What the instructor has decided."""

from dataclasses import dataclass, field

from logitlab.records.lateness import LatePolicy
from logitlab.records.overrides import Override

FILE_NAME = "decisions.yaml"


@dataclass(frozen=True)
class Decisions:
    dropped: set[str] = field(default_factory=set)
    counts_anyway: set[str] = field(default_factory=set)  # though nobody attempted them
    overrides: dict[str, dict[str, Override]] = field(default_factory=dict)  # by student id, then by exercise
    zero_for_nothing: bool = False
    late: LatePolicy | None = None
    lacks_count: bool = False  # an answer that fails for want of a library has failed
