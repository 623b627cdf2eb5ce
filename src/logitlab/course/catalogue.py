"""The course's exercises, and choosing among them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from logitlab.errors import UsageError, unknown


@dataclass(frozen=True)
class Listing:
    """What is known of an exercise without opening its scheme."""

    name: str
    unit: str
    points: float
    tags: list[str]
    parameters: list[str]
    pitfalls: list[str]
    banned: list[str]
    seconds: float | None
    probe: str | None  # "module:function"

    @property
    def labels(self) -> set[str]:
        """The names by which `--only` picks it."""
        return {label.lower() for label in (self.name, self.unit, *self.tags)}


def names_in(only: str) -> list[str]:
    return only.replace(",", " ").split() or [only]


def select(catalogue: Mapping[str, Listing], names: Iterable[str], source: str = "--only") -> list[Listing]:
    """Return the exercises with any of these labels, in teaching order. `source` says where the names were given."""
    known, wanted = sorted(set[str]().union(*(listing.labels for listing in catalogue.values()))), set()
    for name in names:
        if name.lower() not in known:
            raise UsageError(f"{source}: {unknown('exercise or unit', name, known)}")
        wanted.add(name.lower())
    return [listing for listing in catalogue.values() if listing.labels & wanted]
