"""The case bank: for each unit, a zip of inputs, values and ids, and apart from it a file of the wording.

Grading reads only these. The graders, and Hypothesis, are imported only to renew them, and for a probe.
"""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec

from logitlab.course import format_1
from logitlab.course.catalogue import Listing
from logitlab.course.layout import Course
from logitlab.errors import UsageError
from logitlab.files import write_atomically
from logitlab.portable.checking.scheme import Scheme, Wording

FORMAT = 2
INDEX = "index.json"


@dataclass(frozen=True)
class Origin:
    """Where one check's inputs came from."""

    strategy: str | None  # a fingerprint of what drew them, if anything did
    examples: int  # how many of the first cases are the grader's own examples


@dataclass(frozen=True)
class Index:
    format: int
    seed: int
    exercises: list[Listing]
    origins: dict[str, list[Origin]] = field(default_factory=dict)  # by exercise


@dataclass(frozen=True)
class Sources:
    """The course's files that a unit's bank and wording were made from."""

    files: list[str]
    digest: str
    behaviour: str = ""  # a digest that leaves out their comments, docstrings and wording


@dataclass(frozen=True)
class UnitWording:
    sources: Sources
    bank: str  # the SHA-256 of the zip that it belongs to
    exercises: dict[str, Wording]


@dataclass(frozen=True)
class UnitBank:
    """Holds its bytes, so a change on disk during a run changes no mark."""

    content: bytes
    index: Index
    wording: UnitWording | None  # None if that file is lost, or belongs to another zip

    @staticmethod
    def pack(index: Index, schemes: Sequence[Scheme], sources: Sources, wording: dict[str, Wording]) -> "UnitBank":
        members = {INDEX: msgspec.to_builtins(index)} | {f"{scheme.name}.json": scheme.to_json() for scheme in schemes}
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, member in members.items():  # a bare ZipInfo has a fixed date, so equal banks have equal bytes
                archive.writestr(zipfile.ZipInfo(name), json.dumps(member, separators=(",", ":")), zipfile.ZIP_DEFLATED)
        content = buffer.getvalue()
        return UnitBank(content, index, UnitWording(sources, hashlib.sha256(content).hexdigest(), wording))

    def is_current(self, course: Course, unit: str, seed: int) -> bool:
        if self.wording is None or self.index.seed != seed:
            return False
        files = {*self.wording.sources.files, *map(course.relative, course.grader_files(unit))}
        return course.digest(sorted(files)) == self.wording.sources.digest

    def member(self, name: str) -> bytes:
        """Return an exercise's scheme as it is stored."""
        return _member(self.content, f"{name}.json")

    def scheme(self, name: str) -> Scheme:
        data = json.loads(self.member(name))
        if self.index.format == 1:
            return format_1.read_scheme(data)
        return Scheme.from_json(data, self.wording.exercises[name] if self.wording else None)


@dataclass(frozen=True)
class Store:
    """The folders in which a bank lies."""

    cases: Path
    wording: Path

    @staticmethod
    def of(course: Course) -> "Store":
        return Store(course.graders / "bank", course.graders / "wording")

    def read(self, unit: str) -> UnitBank | None:
        path, remedy = self.cases / f"{unit}.zip", "or delete it to have other cases drawn"
        try:
            content = path.read_bytes()
            data = json.loads(_member(content, INDEX))
            if data["format"] not in (1, FORMAT):
                cause = f"has the format {data['format']!r}, which this logitlab cannot read"
                raise UsageError(f"{path} {cause}. Upgrade logitlab, {remedy}.")
            index, digest = msgspec.convert(data, Index), hashlib.sha256(content).hexdigest()
            if index.format == 1:
                wording = UnitWording(Sources(data["sources"], data["digest"]), digest, format_1.read_hints(data))
                return UnitBank(content, index, wording)
            bank = UnitBank(content, index, self._wording(unit, index, digest))
            for listing in () if bank.wording else index.exercises:  # the zip may have been altered
                bank.scheme(listing.name)
            return bank
        except FileNotFoundError:
            return None
        except OSError as error:
            raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
        except (LookupError, TypeError, ValueError, zipfile.BadZipFile, zlib.error, msgspec.MsgspecError) as error:
            raise UsageError(f"{path} is damaged. Restore it, {remedy}.") from error

    def _wording(self, unit: str, index: Index, digest: str) -> UnitWording | None:
        with suppress(OSError, UnicodeDecodeError, msgspec.MsgspecError):
            wording = msgspec.json.decode((self.wording / f"{unit}.json").read_bytes(), type=UnitWording)
            if wording.bank == digest and wording.exercises.keys() == {each.name for each in index.exercises}:
                return wording
        return None

    def files(self, unit: str, bank: UnitBank) -> dict[Path, bytes]:
        files = {self.cases / f"{unit}.zip": bank.content}
        if bank.index.format == FORMAT:
            files[self.wording / f"{unit}.json"] = msgspec.json.format(msgspec.json.encode(bank.wording)) + b"\n"
        return files

    def write(self, unit: str, bank: UnitBank) -> list[Path]:
        """Return the files that have changed."""
        files = self.files(unit, bank)
        changed = [path for path, content in files.items() if not path.is_file() or path.read_bytes() != content]
        for path in changed:
            write_atomically(path, files[path])
        return changed


class Bank:
    """Units that are all up to date."""

    def __init__(self, units: dict[str, UnitBank]) -> None:
        self.units = units
        self.listings: dict[str, Listing] = {}
        for listing in (listing for unit in units.values() for listing in unit.index.exercises):
            if twin := self.listings.get(listing.name):
                raise UsageError(f"Units {twin.unit} and {listing.unit} both grade {twin.name}. Rename one.")
            self.listings[listing.name] = listing

    def unit_of(self, name: str) -> UnitBank:
        return self.units[self.listings[name].unit]

    def scheme(self, name: str) -> Scheme:
        return self.unit_of(name).scheme(name)

    def wording(self, name: str) -> Wording:
        unit = self.unit_of(name)
        assert unit.wording
        wording = unit.wording.exercises[name]
        return wording if unit.index.format == FORMAT else replace(unit.scheme(name).wording, hints=wording.hints)

    @property
    def sources(self) -> set[str]:
        return {file for unit in self.units.values() if unit.wording for file in unit.wording.sources.files}

    @property
    def digest(self) -> str:
        return hashlib.sha256(b"".join(unit.content for unit in self.units.values())).hexdigest()


def _member(content: bytes, name: str) -> bytes:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return archive.read(name)
