"""The bundled course passes its audit, and its stored files are up to date."""

from logitlab.authoring.loading import load_unit
from logitlab.authoring.renewing import current_bank
from logitlab.handout.schemes import stored_scheme
from tests.helpers.commands import launch
from tests.helpers.courses import COURSE


def test_the_audit_passes():
    run = launch("audit")
    assert run.returncode == 0, run.stdout


def test_the_stored_bank_is_up_to_date(assignment):
    """An installed course is read-only, so its bank and its public cases must never need drawing again."""
    assert current_bank(COURSE)[1] == []
    assert [name for name in assignment.catalogue if not stored_scheme(assignment, name)] == []


def test_its_checks_are_recognised_with_the_installed_libraries(assignment):
    """Or the first edit of a copy would draw their inputs again."""
    for unit, bank in assignment.bank.units.items():
        for exercise in load_unit(COURSE, unit):
            assert [origin.strategy for origin in bank.index.origins[exercise.name]] == exercise.fingerprints
