"""How long each top-level statement may run."""

from ..checking.calling import TIMEOUT, Failure
from ..running.protocol import Step

BUDGET = 2  # for one run of a file, in limits of a statement
IMPORT_PATIENCE = 6  # a large library loads slowly, and an interrupt would leave it broken
BRIEF = 0.25  # seconds: enough to set a constant
PATIENCE = 10  # budgets that all the runs of one student may use before each starts with its budget spent
MOST_DROPPED = 10  # statements that had to be ended by force

NO_TIME = Failure(TIMEOUT, "came after the file had used up its time")


class Pace:
    """Serves all the processes of one student, so that what hung or crashed once does not do so again."""

    def __init__(self, seconds: float) -> None:
        self.slow: set[str] = set()
        self.dropped: dict[str, Failure] = {}
        self.used_before = 0.0  # by processes that have ended
        self._seconds, self._budget = float(seconds), BUDGET * seconds

    def is_hopeless(self, used: float) -> bool:
        """Only definitions that hang or crash, again and again, come to this."""
        return used > PATIENCE * self._budget or len(self.dropped) > 2 * MOST_DROPPED

    def grant(self, step: Step, used: float) -> float | Failure:
        """Past the budget, scratch work gets a moment each, and in the end nothing. What the answers need runs on."""
        if step.key in self.dropped:
            return self.dropped[step.key]
        if step.kind == "other" and (used > 3 * self._budget or len(self.dropped) > MOST_DROPPED):
            return NO_TIME
        if step.kind == "import" and step.key not in self.slow:
            return IMPORT_PATIENCE * self._seconds
        used += self._budget * (self.used_before > PATIENCE * self._budget)
        has_time = used < (2 if step.kind == "needed" else 1) * self._budget and step.key not in self.slow
        return self._seconds if has_time else min(BRIEF, self._seconds)
