"""How long each top-level statement may run."""

from ..checking.calling import TIMEOUT, Failure
from ..running.protocol import Step

BUDGET = 2  # for one run of a file, in limits of a statement
IMPORT_PATIENCE = 6  # a large library loads slowly, and an interrupt would leave it broken
BRIEF = 0.25  # seconds: enough to set a constant
MOST_RUNS = 10  # budgets that all the runs of one student may use
MOST_DROPPED = 5  # statements that had to be ended by force

NO_TIME = Failure(TIMEOUT, "came after the file had used up its time")


class Pace:
    """Serves all the processes of one student, so that what hung or crashed once does not do so again."""

    def __init__(self, seconds: float) -> None:
        self.slow: set[str] = set()
        self.dropped: dict[str, Failure] = {}
        self.used_before = 0.0  # by processes that have ended
        self._seconds, self._budget = seconds, BUDGET * seconds

    @property
    def is_hopeless(self) -> bool:
        return len(self.dropped) > 2 * MOST_DROPPED

    def is_overspent(self, used: float) -> bool:
        return used > (4 + IMPORT_PATIENCE) * self._budget

    def grant(self, step: Step, used: float) -> float | Failure:
        """Past the budget, scratch work gets a moment each, and then nothing. What the answers need runs on."""
        if step.key in self.dropped:
            return self.dropped[step.key]
        if self.used_before > MOST_RUNS * self._budget or len(self.dropped) > MOST_DROPPED:
            used += 2 * self._budget
        brief = min(BRIEF, self._seconds)
        if step.key in self.slow:
            return brief
        if step.kind == "import":
            return float(IMPORT_PATIENCE * self._seconds)
        if used < (2 if step.kind == "needed" else 1) * self._budget:
            return float(self._seconds)
        return brief if step.kind == "needed" or used < 2 * self._budget else NO_TIME
