"""Judge one answer: its status, its share of the points, its pitfalls and its feedback."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from ..feedback import Evidence, Feedback
from ..text import printable
from .attempt import Attempt
from .calling import TIMEOUT, Outcome
from .choices import chosen_letters, mark_choices
from .compare import Level, flatten
from .diagnose import diagnose
from .explaining import diagnosis, explain, explain_failure
from .general import GENERAL, IMPRECISE, LIBRARY_SHORTCUT
from .scheme import Scheme
from .show import show

Status = Literal["passed", "failed", "error", "timeout", "missing", "ungraded"]

DEDUCTION = 0.25  # for a wrong shape, and again for a changed argument
NEAR_CREDIT = 0.75  # for a check that only imprecision fails


@dataclass(frozen=True)
class Finding:
    """A pitfall that an exercise's probe has proved, and what it saw."""

    pitfall: str
    evidence: str


@dataclass(frozen=True)
class Verdict:
    status: Status
    credit: float = 0.0  # from 0 to 1
    pitfalls: list[str] = field(default_factory=list)
    feedback: Feedback = Feedback()
    fingerprint: str = ""  # equal for answers that return the same wrong values


def judge(
    scheme: Scheme,
    outcomes: Sequence[Sequence[Outcome]],
    shortcuts: Sequence[str] = (),
    findings: Sequence[Finding] | None = None,
) -> Verdict:
    """`shortcuts` are the banned calls that the answer made. `findings` is None where no probe ran."""
    if shortcuts:
        called = Evidence(f"{scheme.name} calls {printable(', '.join(shortcuts), 200)}.")
        feedback = Feedback(evidence=(called,), diagnoses=(diagnosis(LIBRARY_SHORTCUT),))
        return Verdict("failed", 0.0, [LIBRARY_SHORTCUT.id], feedback)
    if scheme.options:
        return _judge_question(scheme, outcomes[0][0])

    attempt = Attempt(scheme, outcomes)
    complete = all(map(attempt.finished, range(len(scheme.checks))))
    if complete and not (any(attempt.wrong) or attempt.misshapen or attempt.mutating or findings):
        return Verdict("passed", 1.0)

    known = GENERAL | scheme.pitfalls
    names = diagnose(attempt)
    if findings is not None:  # where there is a probe, only the probe may void an answer
        names = [finding.pitfall for finding in findings] or [name for name in names if not known[name].voids]
    pitfalls = [known[name] for name in names]
    feedback = explain(attempt, pitfalls, [finding.evidence for finding in findings or ()])
    # An epsilon that caps a result on harsh input also blurs it on plain input, which is no second mistake.
    shares = _shares(attempt, lenient=IMPRECISE.id in names or any(p.symptom == "too-small" for p in pitfalls))
    if findings or any(pitfall.voids for pitfall in pitfalls):
        credit = 0.0
    else:
        credit = _credit(attempt, shares)
        feedback = _with_tally(feedback, scheme, shares)
    return Verdict(_status(attempt), credit, names, feedback, _fingerprint(attempt))


def _shares(attempt: Attempt, lenient: bool) -> list[float]:
    """Return the share of each check's weight that the answer earned."""
    scheme, shares = attempt.scheme, []
    for check, wrong in enumerate(attempt.wrong):
        if not attempt.finished(check):
            shares.append(0.0)
        elif not wrong:
            shares.append(1.0)
        elif lenient and all(trial.agreement.level == Level.NEAR for trial in wrong):
            shares.append(NEAR_CREDIT)
        elif scheme.parts and all(parts := [attempt.wrong_parts(trial) for trial in wrong]):
            lost, weights = set().union(*filter(None, parts)), list(scheme.parts.values())
            shares.append(1 - sum(weights[part] for part in lost) / sum(weights))
        else:
            shares.append(0.0)
    # Harsh input alone can be passed by coincidence: at huge logits, rounding looks like a sigmoid.
    pairs = list(zip(scheme.checks, shares, strict=True))
    footing = max(share for check, share in pairs if not check.edge)
    return [min(share, footing) if check.edge else share for check, share in pairs]


def _credit(attempt: Attempt, shares: list[float]) -> float:
    weights = [check.weight for check in attempt.scheme.checks]
    earned = sum(weight * share for weight, share in zip(weights, shares, strict=True)) / sum(weights)
    return earned * (1 - DEDUCTION * (attempt.only_misshapen + bool(attempt.mutating)))


def _with_tally(feedback: Feedback, scheme: Scheme, shares: list[float]) -> Feedback:
    passed = tuple(check.name for check, share in zip(scheme.checks, shares, strict=True) if share == 1)
    others = tuple(check.name for check in scheme.checks if check.name not in passed)
    return replace(feedback, right_on=passed, not_yet_on=others) if passed and others else feedback


def _status(attempt: Attempt) -> Status:
    if any(trial.outcome.failure and trial.outcome.failure.kind == TIMEOUT for trial in attempt):
        return "timeout"
    first = next(filter(None, attempt.wrong), [])
    return "error" if first and all(trial.outcome.failure for trial in first) else "failed"


def _fingerprint(attempt: Attempt) -> str:
    digest = hashlib.sha256()
    check = attempt.first_below(Level.RIGHT)
    if check is None:
        return ""
    for trial in attempt.wrong[check]:
        failure, numbers = trial.outcome.failure, flatten(trial.outcome.value)
        values = (
            show(trial.outcome.value) if numbers is None else [f"{round(x, 9) + 0:.4g}" for x in numbers[:8].tolist()]
        )
        digest.update(repr((check, trial.index, failure.kind if failure else values)).encode())
    return digest.hexdigest()[:16]


def _judge_question(scheme: Scheme, outcome: Outcome) -> Verdict:
    if failure := outcome.failure:
        status: Status = "timeout" if failure.kind == TIMEOUT else "error"
        return Verdict(status, feedback=explain_failure(f"{scheme.name}()", failure))
    credit, pitfalls, feedback = mark_choices(scheme, outcome.value)
    if credit == 1:
        return Verdict("passed", 1.0)
    fingerprint = "".join(sorted(chosen_letters(scheme, outcome.value) or ()))
    return Verdict("failed", credit, pitfalls, feedback, fingerprint)
