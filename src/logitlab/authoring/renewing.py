"""Keep a bank in step with its graders. Only `logitlab build` writes into the course; the rest use the user's cache."""

import hashlib
import logging
import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from logitlab.course import Bank, Course
from logitlab.course.bank import FORMAT, Store, UnitBank
from logitlab.errors import UsageError
from logitlab.files import user_cache

PENDING = "pending"


def current_bank(course: Course) -> tuple[Bank, list[str]]:
    """Return the course's bank as `build` would store it, and the units in which the stored one differs."""
    stored = {unit: Store.of(course).read(unit) for unit in course.units}
    banks = _up_to_date(course, course.seed, stored)
    unbuilt = {unit: bank for unit, bank in stored.items() if unit not in banks}
    banks |= _pending(course, unbuilt)
    return Bank({unit: banks[unit] for unit in course.units}), list(unbuilt)


def built_bank(course: Course, redraw: Collection[str] = ()) -> Bank:
    """Return the bank to store, in today's format. The exercises with a label in `redraw` get new inputs."""
    if redraw:
        return Bank(dict(_renew(course, course.seed, {u: _earlier(course, u) for u in course.units}, redraw)))
    banks = current_bank(course)[0].units
    dated = {unit: [bank] for unit, bank in banks.items() if bank.index.format != FORMAT}
    return Bank(banks | dict(_renew(course, course.seed, dated)))


def seeded_bank(course: Course, seed: int, units: Sequence[str], folder: Path) -> Bank:
    """Return the bank for another seed, which is kept up to date in `folder`."""
    store = Store(folder, folder)
    stored = {unit: store.read(unit) for unit in units}
    banks = _up_to_date(course, seed, stored)
    for unit, bank in _renew(course, seed, {unit: [bank] for unit, bank in stored.items() if unit not in banks}):
        store.write(unit, bank)
        banks[unit] = bank
    return Bank({unit: banks[unit] for unit in units})


@cache
def warn_of_unbuilt(course_root: Path, units: tuple[str, ...]) -> None:
    if units:
        advice = f"It is renewed for this machine alone, until you run `logitlab build --course {course_root}`."
        logging.getLogger("logitlab").warning("the stored bank is behind the code of %s. %s", ", ".join(units), advice)


def forget_pending(course: Course) -> None:
    """Call once the course's own bank holds all that the cache does."""
    shutil.rmtree(cache_folder(course) / PENDING, ignore_errors=True)


def cache_folder(course: Course) -> Path:
    return user_cache() / "courses" / hashlib.sha256(bytes(course.root)).hexdigest()[:16]


def _up_to_date(course: Course, seed: int, banks: Mapping[str, UnitBank | None]) -> dict[str, UnitBank]:
    return {unit: bank for unit, bank in banks.items() if bank and bank.is_current(course, unit, seed)}


def _pending(course: Course, stored: Mapping[str, UnitBank | None]) -> dict[str, UnitBank]:
    """Renew these units, or take them from the cache. So what was drawn for a new check stays until it is stored."""
    cached = {unit: _cached(course, unit, bank) for unit, bank in stored.items()}
    banks = _up_to_date(course, course.seed, cached)
    for unit, bank in _renew(course, course.seed, {u: [stored[u], cached[u]] for u in stored if u not in banks}):
        with suppress(UsageError, OSError):  # without a cache, it is only slower
            (cache_folder(course) / PENDING).mkdir(0o700, parents=True, exist_ok=True)
            _cache(course, stored[unit]).write(unit, bank)
        banks[unit] = bank
    return banks


def _earlier(course: Course, unit: str) -> list[UnitBank | None]:
    stored = Store.of(course).read(unit)
    return [stored, _cached(course, unit, stored)]


def _cache(course: Course, stored: UnitBank | None) -> Store:
    """What was renewed from one stored bank must not serve another, such as a colleague's that was pulled since."""
    folder = cache_folder(course) / PENDING / (hashlib.sha256(stored.content).hexdigest()[:16] if stored else "new")
    return Store(folder, folder)


def _cached(course: Course, unit: str, stored: UnitBank | None) -> UnitBank | None:
    with suppress(UsageError):
        return _cache(course, stored).read(unit)
    return None


def _renew(
    course: Course, seed: int, earlier: Mapping[str, Sequence[UnitBank | None]], redraw: Collection[str] = ()
) -> Iterator[tuple[str, UnitBank]]:
    """`earlier` has, for each unit, the banks whose inputs may be kept, the first by preference."""
    if earlier:
        from logitlab.authoring.banking import bank_unit
        from logitlab.workers import run_all

        usable = {unit: [bank for bank in banks if bank and bank.index.seed == seed] for unit, banks in earlier.items()}
        banks = dict(run_all(partial(bank_unit, course, seed, usable, redraw), list(earlier)))
        yield from ((unit, banks[unit]) for unit in earlier)
