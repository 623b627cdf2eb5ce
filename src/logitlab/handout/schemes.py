"""The public schemes. Drawing one runs every known mistake, which is slow, so each is kept beside the course's bank."""

import gzip
import hashlib
import json
import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from logitlab.assignments import Assignment
from logitlab.authoring.loading import blaming, load_unit
from logitlab.course import Bank, Course
from logitlab.errors import UsageError
from logitlab.files import write_atomically
from logitlab.handout.cases import public_scheme
from logitlab.portable.checking.scheme import Scheme
from logitlab.workers import run_all

DRAWN_BY = ("cases.py", "variants.py")


def public_schemes(assignment: Assignment, names: Sequence[str]) -> dict[str, Scheme]:
    """Read these exercises' schemes. One that is absent or out of date is drawn, on all cores."""
    schemes = {name: scheme for name in names if (scheme := stored_scheme(assignment, name))}
    stale = [name for name in reversed(names) if name not in schemes]  # the late exercises are the costly ones
    for name, scheme in run_all(partial(_draw, assignment.course, assignment.bank), stale):
        schemes[name] = scheme
        document = {"origin": _origin(assignment.bank, name), "scheme": scheme.to_json()}
        with suppress(UsageError):  # an installed course may be read-only
            write_atomically(_path(assignment, name), gzip.compress(json.dumps(document).encode(), mtime=0))
    return {name: schemes[name] for name in names}


def stored_scheme(assignment: Assignment, name: str) -> Scheme | None:
    with suppress(OSError, EOFError, ValueError, zlib.error):
        document = json.loads(gzip.decompress(_path(assignment, name).read_bytes()))
        if document["origin"] == _origin(assignment.bank, name):
            return Scheme.from_json(document["scheme"])
    return None


def _path(assignment: Assignment, name: str) -> Path:
    return assignment.course.bank_folder / "public" / f"{name}.json.gz"


def _origin(bank: Bank, name: str) -> str:
    """Digest what a scheme is drawn from. A unit's bank changes with its grader, its solutions and its seed."""
    code = "".join(Path(__file__).with_name(file).read_text(encoding="utf-8") for file in DRAWN_BY)
    return hashlib.sha256(code.encode() + bank.units[bank.listings[name].unit]).hexdigest()


def _draw(course: Course, bank: Bank, name: str) -> Scheme:
    unit = bank.listings[name].unit
    with blaming(course, course.grader_file(unit)):
        [exercise] = [exercise for exercise in load_unit(course, unit) if exercise.name == name]
        return public_scheme(exercise, bank.scheme(name))
