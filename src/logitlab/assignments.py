"""The exercises chosen from a course, with their points, limits and cases."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from logitlab.course.bank import Bank, Listing
from logitlab.course.layout import LIMIT_NAMES, SETTINGS, Course, unknown
from logitlab.errors import UsageError
from logitlab.portable.answers.work import Signature
from logitlab.portable.running.protocol import Limits


@dataclass(frozen=True)
class Task:
    listing: Listing
    points: float
    limits: Limits

    @property
    def name(self) -> str:
        return self.listing.name


@dataclass(frozen=True)
class Assignment:
    course: Course
    seed: int
    bank: Bank  # holds at least the tasks' schemes
    tasks: list[Task]  # in teaching order
    catalogue: dict[str, Listing]  # every exercise of the course, chosen or not

    @property
    def signatures(self) -> dict[str, Signature]:
        return {name: Signature(listing.unit, listing.parameters) for name, listing in self.catalogue.items()}

    @property
    def limits(self) -> Limits:
        """The course's general ones, which hold for each top-level statement."""
        return _limits(self.course, None)

    @property
    def course_digest(self) -> str:
        return self.course.digest(self.course.source_files)


def open_assignment(
    root: Path | None = None, only: str | None = None, seed: int | None = None, banks: Path | None = None
) -> Assignment:
    """`only` is what `--only` takes. The bank for another seed than the course's is kept under `banks`."""
    course = Course.open(root)
    bank = Bank.of(course)
    catalogue, settings = bank.listings, course.root / SETTINGS
    for name in [*course.points, *(key for key in course.limits if key not in LIMIT_NAMES)]:
        if name not in catalogue:
            raise UsageError(f"{settings}: {unknown('exercise', name, catalogue)}")
    chosen = _select(catalogue, course.exercises or course.units, f"{settings}: ")
    if only is not None:
        chosen = _select(catalogue, only.replace(",", " ").split() or [only], "--only: ")
    if seed is not None and seed != course.seed:
        assert banks is not None
        bank = Bank.open(course, banks / f"bank-{seed}", seed, dict.fromkeys(listing.unit for listing in chosen))
    tasks = [Task(each, float(course.points.get(each.name, each.points)), _limits(course, each)) for each in chosen]
    return Assignment(course, course.seed if seed is None else seed, bank, tasks, catalogue)


def _select(catalogue: dict[str, Listing], names: Iterable[str], source: str) -> list[Listing]:
    labels = {name: {name.lower(), each.unit.lower(), *map(str.lower, each.tags)} for name, each in catalogue.items()}
    known = sorted(set().union(*labels.values()))
    wanted = set()
    for name in names:
        if name.lower() not in known:
            raise UsageError(source + unknown("exercise or unit", name, known))
        wanted.add(name.lower())
    return [listing for name, listing in catalogue.items() if labels[name] & wanted]


def _limits(course: Course, listing: Listing | None) -> Limits:
    """The course's limits, raised to what the grader asks for, unless the course has its own for this exercise."""
    limits = vars(Limits()) | {key: course.limits[key] for key in LIMIT_NAMES if key in course.limits}
    if listing:
        limits["seconds"] = max(limits["seconds"], listing.seconds or 0)
        limits |= course.limits.get(listing.name, {})
    return Limits(limits["seconds"], int(limits["memory_mb"]))
