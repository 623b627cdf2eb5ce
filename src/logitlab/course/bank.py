"""The case bank: one zip a unit, with an index and a mark scheme for each exercise.

Grading reads only the bank. The graders, and Hypothesis, are imported only to draw it, and for a probe.
"""

import hashlib
import io
import json
import zipfile
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from logitlab.course.layout import Course
from logitlab.errors import UsageError
from logitlab.files import write_atomically
from logitlab.portable.checking.scheme import Scheme

FORMAT = 1
INDEX = "index.json"


@dataclass(frozen=True)
class Listing:
    """What is known of an exercise without opening its scheme."""

    name: str
    unit: str
    points: float
    tags: list[str]
    parameters: list[str]
    pitfalls: list[str]
    hints: list[str]
    banned: list[str]
    seconds: float | None
    probe: str | None  # "module:function"


class Bank:
    """Holds its units' bytes, so a change on disk during a run changes no mark."""

    def __init__(self, units: dict[str, bytes]) -> None:
        self.units = units
        entries = (entry for content in units.values() for entry in _read(content, INDEX)["exercises"])
        self.listings: dict[str, Listing] = {}
        for listing in (Listing(**entry) for entry in entries):
            if twin := self.listings.get(listing.name):
                raise UsageError(f"Units {twin.unit} and {listing.unit} both grade {twin.name}. Rename one.")
            self.listings[listing.name] = listing

    @staticmethod
    def open(course: Course, folder: Path, seed: int, units: Iterable[str], redraw: bool = False) -> "Bank":
        """Read the bank in `folder`. A unit that is absent, or older than its grader, is drawn and saved first."""
        paths = {unit: folder / f"{unit}.zip" for unit in units}
        if stale := list(paths) if redraw else stale_units(course, folder, seed, paths):
            from logitlab.authoring.drawing import draw_units

            for unit, content in draw_units(course, stale, seed):
                write_atomically(paths[unit], content)
        return Bank({unit: path.read_bytes() for unit, path in paths.items()})

    @staticmethod
    def of(course: Course, redraw: bool = False) -> "Bank":
        """Read the course's own bank."""
        return Bank.open(course, course.bank_folder, course.seed, course.units, redraw)

    def scheme(self, name: str) -> Scheme:
        return Scheme.from_json(_read(self.units[self.listings[name].unit], f"{name}.json"))

    @property
    def digest(self) -> str:
        return hashlib.sha256(b"".join(self.units.values())).hexdigest()


def stale_units(course: Course, folder: Path, seed: int, units: Iterable[str]) -> list[str]:
    return [unit for unit in units if not _is_current(course, folder / f"{unit}.zip", seed)]


def pack_unit(course: Course, unit: str, seed: int, exercises: list[tuple[Listing, Scheme]]) -> bytes:
    sources = course.sources(unit)
    index = {"format": FORMAT, "seed": seed, "sources": sources, "digest": course.digest(sources)}
    members = {INDEX: index | {"exercises": [asdict(listing) for listing, _ in exercises]}}
    members |= {f"{scheme.name}.json": scheme.to_json() for _, scheme in exercises}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        # A bare ZipInfo has a fixed date, so equal banks have equal bytes.
        for name, member in members.items():
            archive.writestr(zipfile.ZipInfo(name), json.dumps(member, separators=(",", ":")), zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _read(content: bytes, member: str) -> Any:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return json.loads(archive.read(member))


def _is_current(course: Course, path: Path, seed: int) -> bool:
    try:
        index = _read(path.read_bytes(), INDEX)
    except (OSError, KeyError, ValueError, zipfile.BadZipFile):
        return False
    return bool((index["format"], index["seed"], index["digest"]) == (FORMAT, seed, course.digest(index["sources"])))
