"""The exercises chosen from a course, with their points, limits and cases."""

from dataclasses import dataclass
from pathlib import Path

from logitlab.authoring.renewing import current_bank, seeded_bank, warn_of_unbuilt
from logitlab.course import Bank, Course, Listing
from logitlab.course.catalogue import names_in, select
from logitlab.course.settings import LIMIT_NAMES, SETTINGS
from logitlab.errors import UsageError, unknown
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
    def units(self) -> list[str]:
        return list(dict.fromkeys(task.listing.unit for task in self.tasks))

    @property
    def signatures(self) -> dict[str, Signature]:
        return {name: Signature(listing.unit, listing.parameters) for name, listing in self.catalogue.items()}

    @property
    def limits(self) -> Limits:
        """The course's general ones, which hold for each top-level statement."""
        return _limits(self.course, None)

    @property
    def files(self) -> list[str]:
        """All of the course that decides a mark, besides the bank: its code, and the data that this reads."""
        data = (name for name in sorted(self.bank.sources) if (self.course.root / name).is_file())
        return list(dict.fromkeys([*self.course.code_files, *data]))


def open_assignment(
    root: Path | None = None, only: str | None = None, seed: int | None = None, banks: Path | None = None
) -> Assignment:
    """`only` is what `--only` takes. The bank for another seed than the course's is kept under `banks`."""
    course = Course.open(root)
    bank, unbuilt = current_bank(course)
    catalogue, settings = bank.listings, course.root / SETTINGS
    for name in [*course.points, *(key for key in course.limits if key not in LIMIT_NAMES)]:
        if name not in catalogue:
            raise UsageError(f"{settings}: {unknown('exercise', name, catalogue)} Mend the line, or remove it.")
    chosen = select(catalogue, course.exercises or course.units, str(settings))
    if only is not None:
        chosen = select(catalogue, names_in(only))
    if seed is not None and seed != course.seed:
        assert banks is not None
        bank = seeded_bank(course, seed, list(dict.fromkeys(each.unit for each in chosen)), banks / f"bank-{seed}")
    warn_of_unbuilt(course.root, tuple(unbuilt))
    tasks = [Task(each, float(course.points.get(each.name, each.points)), _limits(course, each)) for each in chosen]
    return Assignment(course, course.seed if seed is None else seed, bank, tasks, catalogue)


def _limits(course: Course, listing: Listing | None) -> Limits:
    """The course's limits, raised to what the grader asks for, unless the course has its own for this exercise."""
    limits = vars(Limits()) | {key: course.limits[key] for key in LIMIT_NAMES if key in course.limits}
    if listing:
        limits["seconds"] = max(limits["seconds"], listing.seconds or 0)
        limits |= course.limits.get(listing.name, {})
    return Limits(limits["seconds"], int(limits["memory_mb"]))
