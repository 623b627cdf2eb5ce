"""Results of 0.1.0 hold feedback as text alone. It is read into a record once, here, and no word of it is lost."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import lru_cache
from typing import Any

from logitlab.portable.feedback import Diagnosis, Difference, Evidence, Feedback, Remark, as_text

PITFALL = re.compile(r"(?:(?P<lead>.+)\n)?\[(?P<id>[\w-]+)\] (?P<explanation>.*)\nTry this: (?P<hint>.*)")
TALLY = re.compile(r"Right on: (.*)\.\nNot yet on: (.*)\.")
CALL = re.compile(r"(?P<heading>(?P<is_call>\w+\()?.*)(?P<lines>(\n  .*)*)(\nTry this: (?P<hint>.*))?")
VALUES = re.compile(r"\n  (?:([\w ]+): )?(printed something, but )?returned (.*)(?:,|\n ) expected (.*)")
CHANGED = re.compile(r"\n  changed its argument (.*)")
FAILURE = re.compile(r"\n  (?:raised (\w+)(?:: )?)?(.*)(?:\n  at (.*))?")
NUMERIC = re.compile(r"([-+\d.,e ()\[\]]|nan|inf|None|True|False|at index|which is|an array of shape|a single number)*")


@lru_cache(maxsize=4096)
def read_plain_feedback(text: str) -> Feedback:
    paragraphs, fields = list(filter(None, text.split("\n\n"))), defaultdict[str, Any](tuple)
    is_diagnosed = any(map(PITFALL.fullmatch, paragraphs))  # then all that comes before that is evidence
    for paragraph in paragraphs:
        if pitfall := PITFALL.fullmatch(paragraph):
            own = Evidence(pitfall["lead"]) if pitfall["lead"] else next(iter(fields.pop("stops", ())), None)
            fields["diagnoses"] += (Diagnosis(pitfall["id"], pitfall["explanation"], pitfall["hint"], own),)
        elif tally := TALLY.fullmatch(paragraph):
            fields["right_on"], fields["not_yet_on"] = (tuple(each.split("; ")) for each in tally.groups())
        elif paragraph.startswith("Try this: "):
            fields["hint"] = paragraph.removeprefix("Try this: ")
        elif (call := CALL.fullmatch(paragraph)) and (call["is_call"] or is_diagnosed and "diagnoses" not in fields):
            fields["stops" if "diagnoses" in fields or "hint" in fields else "evidence"] += (_evidence(call),)
        else:
            fields["remarks" if fields.keys() - {"causes"} else "causes"] += (_remark(paragraph),)
    feedback = Feedback(**fields)
    return feedback if as_text(feedback) == text else Feedback(causes=tuple(map(_remark, paragraphs)))


def _evidence(call: re.Match[str]) -> Evidence:
    evidence, lines = Evidence(call["heading"], hint=call["hint"] or ""), call["lines"]
    if not call["is_call"]:
        return replace(evidence, observed=tuple(lines.split("\n  ")[1:]))
    if changed := CHANGED.fullmatch(lines):
        return replace(evidence, changed=tuple(changed[1].split(" and ")))
    if VALUES.sub("", lines) and (failure := FAILURE.fullmatch(lines)):
        return replace(evidence, exception=failure[1] or "", message=failure[2], where=failure[3] or "")
    differences = (
        Difference(returned, expected, part, is_numeric=bool(NUMERIC.fullmatch(returned)), was_printed=bool(printed))
        for part, printed, returned, expected in VALUES.findall(lines)
    )
    return replace(evidence, differences=tuple(differences))


def _remark(paragraph: str) -> Remark:
    text, *quotes = paragraph.split("\n  ")
    return Remark(text, tuple(quotes))
