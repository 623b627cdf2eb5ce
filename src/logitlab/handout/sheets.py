"""The public sheets. Drawing one runs every known mistake, which is slow, so each is kept beside the course's bank."""

import gzip
import hashlib
import json
import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from logitlab.authoring.loading import blaming, load_unit
from logitlab.course import Assignment, Bank, Course
from logitlab.errors import UsageError
from logitlab.files import write_atomically
from logitlab.handout.cases import public_sheet
from logitlab.portable.checking.sheet import Sheet
from logitlab.workers import run_all

DRAWN_BY = ("cases.py", "variants.py")


def public_sheets(assignment: Assignment, names: Sequence[str]) -> dict[str, Sheet]:
    """Read these exercises' sheets. One that is absent or out of date is drawn, on all cores."""
    sheets = {name: sheet for name in names if (sheet := stored_sheet(assignment, name))}
    stale = [name for name in reversed(names) if name not in sheets]  # the late exercises are the costly ones
    for name, sheet in run_all(partial(_draw, assignment.course, assignment.bank), stale):
        sheets[name] = sheet
        document = {"origin": _origin(assignment.bank, name), "sheet": sheet.to_json()}
        with suppress(UsageError):  # an installed course may be read-only
            write_atomically(_path(assignment, name), gzip.compress(json.dumps(document).encode(), mtime=0))
    return {name: sheets[name] for name in names}


def stored_sheet(assignment: Assignment, name: str) -> Sheet | None:
    with suppress(OSError, EOFError, ValueError, zlib.error):
        document = json.loads(gzip.decompress(_path(assignment, name).read_bytes()))
        if document["origin"] == _origin(assignment.bank, name):
            return Sheet.from_json(document["sheet"])
    return None


def _path(assignment: Assignment, name: str) -> Path:
    return assignment.course.bank_folder / "public" / f"{name}.json.gz"


def _origin(bank: Bank, name: str) -> str:
    """Digest what a sheet is drawn from. A unit's bank changes with its grader, its solutions and its seed."""
    code = "".join(Path(__file__).with_name(file).read_text(encoding="utf-8") for file in DRAWN_BY)
    return hashlib.sha256(code.encode() + bank.units[bank.listings[name].unit]).hexdigest()


def _draw(course: Course, bank: Bank, name: str) -> Sheet:
    unit = bank.listings[name].unit
    with blaming(course, course.grader_file(unit)):
        [exercise] = [exercise for exercise in load_unit(course, unit) if exercise.name == name]
        return public_sheet(exercise, bank.sheet(name))
