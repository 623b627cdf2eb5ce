import shutil

import pytest

from tests.helpers.handouts import Student
from tests.helpers.machines import twin_environment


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
