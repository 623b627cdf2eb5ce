"""A public scheme is drawn once, and again only when it has to be."""

import pytest

from logitlab.assignments import open_assignment
from logitlab.handout.schemes import public_schemes, stored_scheme
from tests.helpers.commands import logitlab
from tests.helpers.courses import grader_file, public_file, tiny_course
from tests.helpers.files import edit


@pytest.fixture
def course(tmp_path):
    return tiny_course(tmp_path)


def scheme_of(course):
    return public_schemes(open_assignment(course, "sigmoid"), ["sigmoid"])["sigmoid"]


def test_build_stores_it_and_it_serves_until_it_is_damaged_or_its_grader_changes(course):
    drawn, stored = scheme_of(course).to_json(), course / public_file("sigmoid")
    assert not stored.exists()
    logitlab("build", "--course", course, "--only", "sigmoid")
    assert stored_scheme(open_assignment(course), "sigmoid").to_json() == drawn

    stored.write_bytes(damaged := stored.read_bytes()[:100])
    assert scheme_of(course).to_json() == drawn and stored.read_bytes() == damaged

    edit(course / grader_file("odds"), None, "sigmoid.mistake('brand-new', 'Why.', 'How.', lambda p: 7 * p)")
    assert scheme_of(course).pitfalls["brand-new"].hint == "How."
