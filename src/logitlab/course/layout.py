"""Where a course keeps its files. A unit's graders lie in `graders/UNIT/`, or flat, in `graders/test_UNIT.py`."""

import difflib
import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from logitlab.course.settings import SETTINGS, Settings, read_settings
from logitlab.errors import UsageError, unknown
from logitlab.files import PACKAGE

PLOTS = "plots.py"
TEACHING = "teaching.toml"
SHARED = "shared"
DECLARES = re.compile(rb"= *(\w+\.)*(Exercise|Question)\(")
GRADES = re.compile(
    rb"\b(Exercise|Question|BANNED)\b|\.(check|mistake|imprecise|sound|unsound|equivalent|probe|false)\b"
)
OWN_TESTS = re.compile(rb"(?m)^(async def test|def test|class \w*Test)")


@dataclass(frozen=True)
class Course(Settings):
    root: Path
    deleted_units: list[str]  # which the settings still list

    @staticmethod
    def open(root: Path | None = None) -> "Course":
        """Open the course in `root`, or the one that comes with the kit."""
        if root is None:
            root = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
        settings, found = read_settings(root / SETTINGS), _units_in(root)
        if not found:
            raise UsageError(f"{root / 'graders'} holds no grader. Add one, as UNIT/test_UNIT.py.")
        deleted = [unit for unit in settings.units if unit not in found]
        # A listed unit may have been deleted, but one that resembles an unlisted unit is a slip.
        for unit in deleted:
            if unlisted := difflib.get_close_matches(unit.lower(), set(found) - set(settings.units), cutoff=0.75):
                raise UsageError(f"{root / SETTINGS}: {unknown('unit', unit, unlisted)}")
        units = list(dict.fromkeys([unit for unit in settings.units if unit in found] + found))
        return Course(root.resolve(), deleted, **vars(replace(settings, units=units)))

    @property
    def graders(self) -> Path:
        return self.root / "graders"

    def solution_file(self, unit: str) -> Path:
        return self.root / "solutions" / f"{unit}.py"

    def stub_file(self, unit: str) -> Path:
        return self.root / "exercises" / f"{unit}.py"

    def grader_files(self, unit: str) -> list[Path]:
        """Return its test modules, but for those that hold only the author's own tests."""
        modules = [*self.graders.glob(f"test_{unit}.py"), *sorted((self.graders / unit).glob("test_*.py"))]
        texts = {path: path.read_bytes() for path in modules}
        graders = [path for path, text in texts.items() if GRADES.search(text) or not OWN_TESTS.search(text)]
        return graders or modules

    def plot_file(self, unit: str) -> Path | None:
        return next(filter(Path.is_file, [self.graders / unit / PLOTS, self.root / "plots" / f"{unit}.py"]), None)

    @property
    def shared_plot_files(self) -> list[Path]:
        flat = (path for path in (self.root / "plots").glob("*.py") if path.stem not in self.units)
        return [*(self.graders / SHARED).glob(PLOTS), *flat]

    @property
    def teaching_files(self) -> list[Path]:
        """The last, for the whole course, overrules the others."""
        return [*sorted(self.graders.glob(f"*/{TEACHING}")), *self.graders.glob(TEACHING)]

    @property
    def secrets(self) -> list[Path]:
        """What no student's code may read."""
        return [self.root / name for name in ("solutions", "graders", SETTINGS)]

    @property
    def code_files(self) -> list[str]:
        """The settings, and all the code that can decide a mark."""
        files = (path for folder in ("solutions", "graders") for path in (self.root / folder).rglob("*.py"))
        return [SETTINGS, *sorted(self.relative(path) for path in files if path.name != PLOTS)]

    def relative(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def digest(self, files: Iterable[str]) -> str:
        """Return a SHA-256 of the files that is the same on every system's line ends."""
        digest = hashlib.sha256()
        for name in files:
            path = self.root / name
            digest.update(name.encode() + b"\0")
            digest.update(path.read_bytes().replace(b"\r\n", b"\n") if path.is_file() else b"\0")
        return digest.hexdigest()


def unit_of(grader: Path) -> str:
    return grader.stem.removeprefix("test_") if grader.parent.name == "graders" else grader.parent.name


def _units_in(root: Path) -> list[str]:
    """A test module that has no solutions and declares no exercise holds the author's own tests, and is no unit."""

    def is_grader(path: Path) -> bool:
        has_solutions = (root / "solutions" / f"{unit_of(path)}.py").is_file()
        return has_solutions or bool(DECLARES.search(path.read_bytes()))

    modules = [*root.glob("graders/test_*.py"), *root.glob("graders/*/test_*.py")]
    return sorted({unit_of(path) for path in modules if is_grader(path)})
