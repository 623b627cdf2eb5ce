"""A public scheme is drawn once, and again only when it has to be."""

import pytest

from logitlab.assignments import open_assignment
from logitlab.handout.schemes import public_schemes
from tests.helpers.courses import grader_file, public_file, tiny_course
from tests.helpers.files import edit


@pytest.fixture
def course(tmp_path):
    return tiny_course(tmp_path)


def scheme_of(course):
    return public_schemes(open_assignment(course, "sigmoid"), ["sigmoid"])["sigmoid"]


def test_it_is_kept_until_it_is_damaged_or_its_grader_changes(course):
    drawn, stored = scheme_of(course).to_json(), course / public_file("sigmoid")
    written, sound = stored.stat().st_mtime_ns, stored.read_bytes()
    assert scheme_of(course).to_json() == drawn and stored.stat().st_mtime_ns == written

    stored.write_bytes(sound[:100])
    assert scheme_of(course).to_json() == drawn and stored.read_bytes() == sound

    edit(course / grader_file("odds"), None, "sigmoid.mistake('brand-new', 'Why.', 'How.', lambda p: 7 * p)")
    assert "brand-new" in scheme_of(course).pitfalls


def test_a_course_that_cannot_keep_it_still_gives_it(course):
    (course / public_file("sigmoid")).parent.write_text("not a folder")
    assert scheme_of(course).checks
