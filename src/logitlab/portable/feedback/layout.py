"""Put feedback in its order, and word what the record leaves to be said. Every medium shows these same blocks."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ..text import printable
from .record import Difference, Evidence, Feedback, Remark


@dataclass(frozen=True)
class Block:
    kind: Literal["evidence", "pitfall", "hint", "tally", "prose"]
    text: str
    label: str = ""  # which leads the text, and stands out
    lines: tuple[str, ...] = ()  # under the text of evidence
    follows_on: bool = False  # in the paragraph of the block before


def blocks_of(feedback: Feedback) -> list[Block]:
    blocks = list(map(_remark, feedback.causes))
    blocks += [block for evidence in feedback.evidence for block in _evidence(evidence)]
    for diagnosis in feedback.diagnoses:
        own = list(_evidence(diagnosis.evidence)) if diagnosis.evidence else []
        is_led_in = bool(own) and own[-1].kind == "prose"
        blocks += [*own, Block("pitfall", diagnosis.explanation, diagnosis.pitfall, follows_on=is_led_in)]
        blocks.append(_hint(diagnosis.hint))
    blocks += [_hint(feedback.hint, follows_on=False)] if feedback.hint else []
    blocks += [block for evidence in feedback.stops for block in _evidence(evidence)]
    if feedback.right_on:
        blocks.append(Block("tally", f"{'; '.join(feedback.right_on)}.", "Right on:"))
        blocks.append(Block("tally", f"{'; '.join(feedback.not_yet_on)}.", "Not yet on:", follows_on=True))
    return blocks + list(map(_remark, feedback.remarks))


def _hint(text: str, follows_on: bool = True) -> Block:
    return Block("hint", text, "Try this:", follows_on=follows_on)


def _remark(remark: Remark) -> Block:
    return Block("evidence" if remark.quotes else "prose", remark.text, lines=remark.quotes)


def _evidence(evidence: Evidence) -> Iterator[Block]:
    lines = [f"{'' if number else 'printed':8} {line}" for number, line in enumerate(evidence.printed)]
    lines += [line for difference in evidence.differences for line in _difference(difference)]
    if evidence.has_ties and lines:
        lines[-1] += " (or another answer that ties with it)"
    if evidence.exception:
        lines.append(f"raised {evidence.exception}: {evidence.message}".removesuffix(": "))
    elif evidence.message:
        lines.append(evidence.message)
    lines += [f"at {evidence.where}"] if evidence.where else []
    lines += [f"changed its argument {' and '.join(evidence.changed)}"] if evidence.changed else []
    yield _remark(Remark(evidence.heading, tuple(map(printable, [*lines, *evidence.observed]))))
    if evidence.hint:
        yield _hint(evidence.hint)


def _difference(difference: Difference) -> list[str]:
    def value(text: str, form: str) -> str:
        return f"{text}, which is {form}" if form else text

    returned = f"returned {value(difference.returned, difference.returned_form)}"
    returned += f" at index {list(difference.index)}" if difference.index else ""
    lines = [f"printed something, but {returned}" if difference.was_printed else returned]
    lines.append(f"expected {value(difference.expected, difference.expected_form)}")
    return [f"{difference.part}: {', '.join(lines)}"] if difference.part else lines
