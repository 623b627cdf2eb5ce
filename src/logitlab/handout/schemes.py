"""The public schemes. Drawing one runs every known mistake, which is slow, so each is kept.

`logitlab build` stores them beside the course's bank. Any other command keeps those that it draws in the user's cache.
"""

import gzip
import hashlib
import json
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from logitlab.assignments import Assignment
from logitlab.authoring.loading import blaming, load_unit
from logitlab.authoring.renewing import cache_folder
from logitlab.course import Bank, Course
from logitlab.course.bank import Store
from logitlab.errors import UsageError
from logitlab.files import write_atomically
from logitlab.handout.cases import public_scheme
from logitlab.portable.checking.scheme import Scheme
from logitlab.workers import run_all

PUBLIC = "public"


def public_schemes(assignment: Assignment, names: Sequence[str]) -> dict[str, Scheme]:
    """Read these exercises' schemes. One that is absent or out of date is drawn, on all cores."""
    bank, cache = assignment.bank, cache_folder(assignment.course)
    schemes = {name: found for name in names if (found := stored_scheme(assignment, name) or _read(bank, name, cache))}
    stale = [name for name in reversed(names) if name not in schemes]  # the late exercises are the costly ones
    for name, scheme in run_all(partial(_draw, assignment.course, bank), stale):
        schemes[name] = scheme
        with suppress(UsageError):  # without a cache, it is only slower
            _write(bank, scheme, cache)
    return {name: schemes[name] for name in names}


def store_public_schemes(assignment: Assignment) -> list[Path]:
    """Return the files that have changed."""
    stale = [task.name for task in assignment.tasks if not stored_scheme(assignment, task.name)]
    folder = Store.of(assignment.course).cases
    return [_write(assignment.bank, scheme, folder) for scheme in public_schemes(assignment, stale).values()]


def stored_scheme(assignment: Assignment, name: str) -> Scheme | None:
    return _read(assignment.bank, name, Store.of(assignment.course).cases)


def _read(bank: Bank, name: str, folder: Path) -> Scheme | None:
    """It takes its wording from the hidden scheme, whose checks are its own but for some that it may lack."""
    with suppress(OSError, EOFError, ValueError, LookupError, TypeError, zlib.error):
        document = json.loads(gzip.decompress((folder / PUBLIC / f"{name}.json.gz").read_bytes()))
        if document["origin"] == _origin(bank, name):
            wording = bank.wording(name)
            checks = [wording.checks[position] for position in document["checks"]]
            return Scheme.from_json(document["scheme"], replace(wording, checks=checks))
    return None


def _write(bank: Bank, scheme: Scheme, folder: Path) -> Path:
    path, names = folder / PUBLIC / f"{scheme.name}.json.gz", bank.wording(scheme.name).checks
    checks = [names.index(check.name) for check in scheme.checks]
    document = {"origin": _origin(bank, scheme.name), "checks": checks, "scheme": scheme.to_json()}
    write_atomically(path, gzip.compress(json.dumps(document).encode(), mtime=0))
    return path


def _origin(bank: Bank, name: str) -> str:
    """A public scheme lasts as long as the hidden one, and the unit's code but for its wording."""
    unit = bank.unit_of(name)
    assert unit.wording
    return hashlib.sha256(unit.member(name) + unit.wording.sources.behaviour.encode()).hexdigest()


def _draw(course: Course, bank: Bank, name: str) -> Scheme:
    unit = bank.listings[name].unit
    with blaming(course, course.grader_files(unit)[0]):
        [exercise] = [exercise for exercise in load_unit(course, unit) if exercise.name == name]
        return public_scheme(course, exercise, bank.scheme(name))
