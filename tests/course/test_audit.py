"""The bundled course passes its audit, and its stored files are up to date."""

from logitlab.assignments import open_assignment
from logitlab.course import bank
from logitlab.handout.schemes import stored_scheme
from tests.helpers.commands import launch
from tests.helpers.courses import COURSE

# Noted while collecting, since the first command that runs would renew them.
STALE_AT_START = bank.stale_units(COURSE, COURSE.bank_folder, COURSE.seed, COURSE.units)
WHOLE = open_assignment()
STALE_AT_START += [name for name in WHOLE.catalogue if not stored_scheme(WHOLE, name)]


def test_the_audit_passes():
    run = launch("audit")
    assert run.returncode == 0, run.stdout


def test_the_stored_bank_is_up_to_date():
    """An installed course is read-only, so its bank and its public cases must never need drawing again."""
    assert STALE_AT_START == []
