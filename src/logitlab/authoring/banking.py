"""Make one unit's bank from its graders. The inputs of a check that has not changed are those that it had."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from logitlab.authoring.drawing import Inputs, draw_scheme, key_of
from logitlab.authoring.exercise import Exercise
from logitlab.authoring.fingerprints import behaviour
from logitlab.authoring.loading import blaming, load_unit, noting_sources
from logitlab.course import Course, Listing
from logitlab.course.bank import FORMAT, Index, Origin, Sources, UnitBank
from logitlab.errors import UsageError
from logitlab.portable.checking.scheme import Scheme, Wording

ATTEMPTS = 4


def bank_unit(
    course: Course, seed: int, earlier: Mapping[str, Sequence[UnitBank]], redraw: Collection[str], unit: str
) -> UnitBank:
    """Start again if a file is saved meanwhile, since the bank would pass for that of the new code."""
    known = [file for bank in earlier[unit] if bank.wording for file in bank.wording.sources.files]
    for _ in range(ATTEMPTS):
        before = {file: course.digest([file]) for file in [*course.code_files, *known]}
        bank = _bank_unit(course, seed, earlier[unit], redraw, unit)
        assert bank.wording
        if all(before[file] == course.digest([file]) for file in bank.wording.sources.files if file in before):
            return bank
    raise UsageError(f"The files of {unit} keep changing while its bank is made. Does its code write to them?")


def _bank_unit(course: Course, seed: int, earlier: Sequence[UnitBank], redraw: Collection[str], unit: str) -> UnitBank:
    with noting_sources(course) as imported:
        exercises = load_unit(course, unit)
    wording = {exercise.name: exercise.wording for exercise in exercises}
    origins = {exercise.name: _origins(exercise) for exercise in exercises}
    index = Index(FORMAT, seed, [_listing(exercise, unit) for exercise in exercises], origins)
    redrawn = {listing.name for listing in index.exercises if listing.labels.intersection(redraw)}

    for bank in (bank for bank in earlier if bank.wording and not redrawn):
        assert bank.wording
        sources = _sources(course, {*imported, *bank.wording.sources.files}, wording)
        if bank.index.format == 1 and bank.is_current(course, unit, seed):
            return UnitBank.pack(index, [bank.scheme(exercise.name) for exercise in exercises], sources, wording)
        if sources.behaviour == bank.wording.sources.behaviour:
            return replace(bank, wording=replace(bank.wording, sources=sources, exercises=wording))

    schemes = []
    with noting_sources(course) as read:
        for exercise in exercises:
            with blaming(course, exercise.place):
                kept = {} if exercise.name in redrawn else _kept_inputs(exercise, earlier)
                schemes.append(draw_scheme(course, exercise, seed, kept))
    return UnitBank.pack(index, schemes, _sources(course, imported | read, wording), wording)


def _sources(course: Course, files: Collection[str], wording: Mapping[str, Wording]) -> Sources:
    of_pitfalls = (text for each in wording.values() for pitfall in each.pitfalls.values() for text in pitfall.values())
    texts = {*of_pitfalls, *(text for each in wording.values() for text in [*each.checks, *each.hints])}
    names = sorted(files)
    return Sources(names, course.digest(names), behaviour([course.root / name for name in names], texts))


def _listing(exercise: Exercise, unit: str) -> Listing:
    return Listing(
        name=exercise.name,
        unit=unit,
        points=exercise.points,
        tags=list(exercise.tags),
        parameters=exercise.parameters,
        pitfalls=list(exercise.pitfalls),
        banned=list(exercise.banned),
        seconds=exercise.seconds,
        probe=f"{exercise.prober.__module__}:{exercise.prober.__name__}" if exercise.prober else None,
    )


def _origins(exercise: Exercise) -> list[Origin]:
    examples = (len(set(map(key_of, plan.examples))) for plan in exercise.checks)
    return list(map(Origin, exercise.fingerprints, examples))


def _kept_inputs(exercise: Exercise, banks: Sequence[UnitBank]) -> dict[int, Inputs]:
    """Return the drawn inputs of each check that is stored, by its position.

    Its strategy tells which check it is. Among checks with one strategy, its name does, or else its order.
    """
    kept: dict[int, Inputs] = {}
    for bank in (bank for bank in reversed(banks) if exercise.name in (each.name for each in bank.index.exercises)):
        scheme = bank.scheme(exercise.name)
        origins = bank.index.origins.get(exercise.name) or list(_guessed_origins(exercise, scheme))
        stored = dict(enumerate(origins)) if len(scheme.parameters) == len(exercise.parameters) else {}
        plans = {position: each for position, each in enumerate(exercise.fingerprints) if each}
        pairs = [(new, old) for new in plans for old in stored if stored[old].strategy == plans[new]]
        for new, old in sorted(pairs, key=lambda pair: exercise.checks[pair[0]].name != scheme.checks[pair[1]].name):
            if new in plans and old in stored:
                del plans[new]
                kept[new] = [case.args for case in scheme.checks[old].cases[stored.pop(old).examples :]]
    return kept


def _guessed_origins(exercise: Exercise, scheme: Scheme) -> Iterator[Origin]:
    """Format 1 has none. A check is taken to be unchanged if it has its old name or, under a new one, its old place."""
    by_name = {plan.name: each for plan, each in zip(exercise.checks, exercise.fingerprints, strict=True)}
    old_names = {check.name for check in scheme.checks}
    new_names = (plan.name for plan in exercise.checks if plan.name not in old_names)
    for check in scheme.checks:
        yield Origin(by_name[check.name] if check.name in by_name else by_name.get(next(new_names, "")), examples=0)
