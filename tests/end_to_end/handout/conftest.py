import shutil

import pytest
from student import Student

from logitlab.assignments import open_assignment
from logitlab.handout import write_handout
from tests.kit import twin_environment


@pytest.fixture(scope="session")
def assignment():
    return open_assignment()


@pytest.fixture(scope="session")
def released(assignment, tmp_path_factory):
    """The whole course's handout, and its folder."""
    folder = tmp_path_factory.mktemp("released")
    return write_handout(assignment, folder), folder


@pytest.fixture(scope="session")
def bare_python(tmp_path_factory):
    """A new environment with links to all of this one's packages but logitlab."""
    python = twin_environment(root := tmp_path_factory.mktemp("environment"), without=["logitlab"])
    attempt = Student(root, python).run("-c", "import numpy, logitlab")
    assert "No module named 'logitlab'" in attempt.stderr
    return python


@pytest.fixture
def student(released, bare_python, tmp_path):
    return Student(shutil.copytree(released[1], tmp_path / "my work é"), bare_python)
