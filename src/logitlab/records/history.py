"""Regrading: keep the earlier results, and tell what changed."""

import re
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from logitlab.files import write_atomically
from logitlab.records.identity import described
from logitlab.records.marks import Mark
from logitlab.records.results import Results
from logitlab.records.results_file import FILE_NAME
from logitlab.records.students import Student
from logitlab.records.text import listed, points

FOLDER = "history"


@dataclass(frozen=True)
class Changes:
    setup: list[str]  # what differs for the whole class
    students: list[str]  # a line for each student whose earned marks differ
    kept: Path | None  # the copy of the earlier results, if anything differs


def keep_earlier(folder: Path, earlier: Results, results: Results) -> Path | None:
    """Copy the results file that is about to be replaced, unless nothing has changed. Return the copy's path."""
    if _substance(earlier) == _substance(results):
        return None
    current = folder / FILE_NAME
    content = current.read_bytes()
    kept = {int(m[1]): path for path in (folder / FOLDER).glob("*.json") if (m := re.match(r"(\d+)-", path.name))}
    last = max(kept, default=0)
    if kept and kept[last].read_bytes() == content:  # a run that stopped just after this step
        return kept[last]
    copy = folder / FOLDER / f"{last + 1:03}-{datetime.fromtimestamp(current.stat().st_mtime):%Y-%m-%d-%H%M}.json"
    write_atomically(copy, content)
    return copy


def changes(earlier: Results, results: Results, kept: Path | None) -> Changes:
    before = {student.id: student for student in earlier.students if student.work.submitted}
    pairs = [(student.among(before), student) for student in results.students if student.work.submitted]
    present = {old.id for old, _ in pairs if old}
    lines = [_change(old, new) for old, new in pairs if old]
    lines += [f"{described(new)}: new, {_total(new)}" for old, new in pairs if not old]
    lines += [f"{described(old)}: gone, had {_total(old)}" for old in before.values() if old.id not in present]
    renamed = [f"{old.id} is now {new.id}" for old, new in pairs if old and old.id != new.id]
    setup = _setup_changes(earlier, results) + [f"Under another id: {listed(renamed)}."] * bool(renamed)
    return Changes(setup, list(filter(None, lines)), kept)


def _substance(results: Results) -> Results:
    return replace(results, pins={})


def _setup_changes(earlier: Results, results: Results) -> list[str]:
    old, new = earlier.provenance, results.provenance
    before, after = ([exercise.name for exercise in each.exercises] for each in (earlier, results))
    differs = {
        "the kit": old.kit_digest != new.kit_digest,
        "the course": old.course_digest != new.course_digest,
        "the cases": old.bank_digest != new.bank_digest,
        "the libraries": old.libraries != new.libraries or old.packages_digest not in ("", new.packages_digest),
    }
    groups = {
        "Changed": [what for what, changed in differs.items() if changed],
        "Now graded too": [name for name in after if name not in before],
        "No longer graded": [name for name in before if name not in after],
    }
    return [f"{title}: {listed(names)}." for title, names in groups.items() if names]


def _change(old: Student, new: Student) -> str | None:
    moved = [
        f"{name} {_score(old.work.marks[name])} -> {_score(mark)}"
        for name, mark in new.work.marks.items()
        if name in old.work.marks and _score(old.work.marks[name]) != _score(mark)
    ]
    step = round(new.work.score - old.work.score, 3)
    if not moved and not step:
        return None
    amount = "" if old.work.ungraded or new.work.ungraded else f" ({'+' * (step >= 0)}{points(step)})"
    moved += [
        f"{name} {verb} ({_score(mark)})"
        for verb, one, other in (("added", new, old), ("removed", old, new))
        for name, mark in one.work.marks.items()
        if name not in other.work.marks and mark.score
    ]
    cause = "new submission" if old.work.digest and new.work.digest != old.work.digest else "same submission"
    return f"{described(new)}: {_total(old)} -> {_total(new)}{amount}, {cause}: {', '.join(moved)}"


def _score(mark: Mark) -> str:
    return "ungraded" if mark.status == "ungraded" else points(mark.score)


def _total(student: Student) -> str:
    return "ungraded" if student.work.ungraded else points(student.work.score)
