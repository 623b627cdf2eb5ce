"""Run one student's answers in the sandbox, and bring back what they did."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from logitlab.answers import Slice
from logitlab.course import Task
from logitlab.portable.checking.calling import CRASH, OUT_OF_MEMORY, TIMEOUT, Failure, Outcome
from logitlab.sandbox.host import Sandbox
from logitlab.sandbox.protocol import Calls
from logitlab.sandbox.session import Helper, Session, Stopped
from logitlab.sandbox.watchdog import Allowance

MOST_STEPS_DROPPED = 4
SOURCES_OF_CHANCE = "random urandom secrets uuid time datetime id"

# Imported ahead of the fork, off the student's clock, for code that names both the package and the module.
# The list is fixed, since an import in the warm interpreter reaches every later student.
LIBRARIES = """
    scipy.special scipy.linalg scipy.optimize scipy.integrate scipy.stats sklearn sklearn.linear_model
    sklearn.metrics sklearn.model_selection sklearn.pipeline sklearn.preprocessing pandas matplotlib.pyplot
"""


def libraries_for(piece: Slice) -> frozenset[str]:
    return frozenset(name for name in LIBRARIES.split() if piece.mentions.issuperset(name.split(".")))


@dataclass
class Run:
    """One answer, loaded and ready to be called."""

    piece: Slice
    session: Session
    allowance: Allowance
    stand_in: Helper
    fresh: bool  # no other answer has run in its process
    is_function: bool = False
    failed_steps: dict[int, Failure] = field(default_factory=dict)

    def call(self, calls: Calls) -> list[Outcome]:
        """Return the outcomes, which end early, or are none, once the process has been stopped."""
        outcomes = self.session.call(calls, self.allowance, self.stand_in) if self.session.alive else []
        locate = self.piece.work.locate
        return [replace(o, failure=replace(f, where=locate(f.where))) if (f := o.failure) else o for o in outcomes]

    def deserves_a_fresh_process(self, failures: list[Failure]) -> bool:
        """Say whether an earlier answer could have caused this one's failure, or a stop has lost its outcomes."""
        if self.fresh:
            return False
        if not self.session.alive:
            return self.session.lost_reply or any(failure.kind in (CRASH, OUT_OF_MEMORY) for failure in failures)
        return self.session.cannot_rule_out("patched", self.allowance)

    def may_be_random(self) -> bool:
        """Say whether the answer names a source of chance, or a library has drawn random numbers for it."""
        named = not self.piece.mentions.isdisjoint(SOURCES_OF_CHANCE.split())
        return named or self.session.cannot_rule_out("drew_lots", self.allowance)


class Runner:
    """Keeps one process for a student, and replaces it whenever an answer has ended or spoilt it."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._session: Session | None = None
        self._memory_mb, self._libraries = 0, frozenset[str]()
        self.dropped: dict[int, Failure] = {}  # top-level statements that hang or crash

    @contextmanager
    def load(self, piece: Slice, task: Task, stand_ins: dict[str, int], stand_in: Helper) -> Iterator[Run]:
        """Run what the answer needs. A statement that hangs or crashes is left out, and the clock starts again."""
        drops = 0
        while True:
            earlier = self._session
            session = self._process(task.limits.memory_mb, libraries_for(piece))
            fresh = session is not earlier
            with self._sandbox.watchdog.allow(task.limits) as allowance:
                run = Run(piece, session, allowance, stand_in, fresh, failed_steps=dict(self.dropped))
                program = piece.program(task.listing.banned, stand_ins, skip=self.dropped)
                try:
                    loaded = session.load(program, allowance, stand_in)
                except Stopped as stop:
                    if session.step is not None and (fresh or stop.failure.kind == TIMEOUT):
                        self.dropped[session.step] = stop.failure
                        drops += 1
                    if drops > MOST_STEPS_DROPPED or fresh and session.step is None:
                        raise
                    continue
                if loaded is None:
                    if fresh:
                        raise Stopped(Failure(CRASH, "left its process unusable"))
                    self.close()
                    continue
                run.is_function = loaded.callable
                run.failed_steps |= loaded.failures
                yield run
                return

    def close(self) -> None:
        if self._session:
            self._session.close()

    def _process(self, memory_mb: int, libraries: frozenset[str]) -> Session:
        suits = self._memory_mb == memory_mb and self._libraries >= libraries
        if self._session and self._session.alive and suits:
            return self._session
        self.close()
        self._session = self._sandbox.start(memory_mb, self._libraries | libraries)
        self._memory_mb, self._libraries = memory_mb, self._sandbox.warm
        return self._session
