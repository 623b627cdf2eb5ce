import shutil

import pytest

from tests.helpers.courses import odds_course
from tests.helpers.nbgrader import Classroom
from tests.helpers.work import THREE


@pytest.fixture(scope="session")
def generated(tmp_path_factory):
    """A course with the assignment `lab`, from a kit course that lies within it."""
    room = Classroom(tmp_path_factory.mktemp("generated") / "course")
    room.add("--only", THREE, "--course", odds_course(room.root / "kit", "[limits]\nseconds = 0.5\n"))
    room.nbgrader("generate_assignment", "lab")
    return room.root


@pytest.fixture
def room(generated, tmp_path):
    return Classroom(shutil.copytree(generated, tmp_path / "course"))
