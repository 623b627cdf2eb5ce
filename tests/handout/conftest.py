import shutil
import sysconfig
import venv
from pathlib import Path

import pytest
from student import Student

from logitlab.course import open_assignment
from logitlab.handout import write_handout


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
    root = tmp_path_factory.mktemp("environment")
    venv.create(root, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(root)}))
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if "logitlab" not in entry.name:
            (packages / entry.name).symlink_to(entry)
    python = root / "bin" / "python"
    attempt = Student(root, python).run("-c", "import numpy, logitlab")
    assert "No module named 'logitlab'" in attempt.stderr
    return python


@pytest.fixture
def student(released, bare_python, tmp_path):
    return Student(shutil.copytree(released[1], tmp_path / "my work é"), bare_python)
