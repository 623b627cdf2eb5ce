import shutil

import pytest

from tests.helpers.handouts import Student, compiled
from tests.helpers.machines import twin_environment


@pytest.fixture(scope="session")
def bare_python(tmp_path_factory):
    """A new environment with links to all of this one's packages but logitlab."""
    python = twin_environment(root := tmp_path_factory.mktemp("environment"), without=["logitlab"])
    attempt = Student(root, python).run("-c", "import numpy, logitlab")
    assert "No module named 'logitlab'" in attempt.stderr
    return python


@pytest.fixture(scope="session")
def handout(released, tmp_path_factory):
    return compiled(shutil.copytree(released[1], tmp_path_factory.mktemp("handout") / "copy"))


@pytest.fixture
def student(handout, bare_python, tmp_path):
    return Student(shutil.copytree(handout, tmp_path / "my work é"), bare_python)
