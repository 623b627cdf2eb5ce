"""Adding an assignment to a course that is already in use."""

import json

import pytest

from tests.helpers.files import notebook, write
from tests.helpers.nbgrader import Classroom, nbgrader_cell
from tests.helpers.work import INVERTED, THREE

CONFIG = """\
# Matemática
c = get_config()
c.CourseDirectory.course_id = "stats"
c.CourseDirectory.source_directory = "masters"
c.CourseDirectory.release_directory = "out"
c.CourseDirectory.directory_structure = "{nbgrader_step}/{assignment_id}/{student_id}"
c.CourseDirectory.db_url = "sqlite:///marks.db"
c.CourseDirectory.student_id_exclude = "tutor"
c.ClearSolutions.begin_solution_delimeter = "ANSWER FROM"
c.ClearSolutions.end_solution_delimeter = "ANSWER TO"
c.Autograde.autograde_preprocessors = [
    "nbgrader.preprocessors.Execute", "nbgrader.preprocessors.SaveAutoGrades", "house.Sign"
]"""
HOUSE = """
from nbgrader.preprocessors import NbGraderPreprocessor

class Sign(NbGraderPreprocessor):
    def preprocess(self, nb, resources):
        nb.metadata["signed"] = resources["nbgrader"]["student"]
        return nb, resources
"""


def kernel_notebook(answer):
    cells = [
        nbgrader_cell(answer, solution=True, grade_id="answer"),
        nbgrader_cell("assert get_ipython().kernel and x == 2", grade=True, locked=True, grade_id="test", points=5),
    ]
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    return notebook(*cells, metadata=metadata)


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_an_existing_course_keeps_its_config_its_gradebook_and_its_assignments(tmp_path):
    room = Classroom(tmp_path / "course")
    write(room.root, {"house.py": HOUSE, "masters/lab0/one.ipynb": kernel_notebook("x = 2")})
    config = room.root / "nbgrader_config.py"
    config.write_bytes(CONFIG.replace("\n", "\r\n").encode("utf-8-sig"))
    room.nbgrader("generate_assignment", "lab0")
    before = files_in(room.root)

    assert "Choose another --assignment" in room.add("--force", name="lab0", code=2)
    assert files_in(room.root) == before
    room.add("--only", THREE)
    after = files_in(room.root)
    assert after[config].startswith(before.pop(config)) and before.items() <= after.items()
    assert "Kept" in room.add("--only", THREE) and files_in(room.root) == after

    room.nbgrader("generate_assignment", "lab")
    assert "def sigmoid(" in (room.root / "out/lab/lab.ipynb").read_text()
    room.hand_in("ana", {"one.ipynb": kernel_notebook("x = 2")}, "submitted/lab0/{}")
    for student in ("ana", "tutor"):
        room.hand_in(student, room.answered("out", probability_to_odds=INVERTED), "submitted/lab/{}")
    room.nbgrader("autograde", "lab*")
    assert room.exported() == {("lab0", "ana"): 5, ("lab", "ana"): 3}
    for path in ("lab0/ana/one.ipynb", "lab/ana/lab.ipynb"):
        assert json.loads((room.root / "autograded" / path).read_bytes())["metadata"]["signed"] == "ana"


def test_an_edited_notebook_is_replaced_only_by_force_and_is_kept(room):
    source = room.root / "source/lab/lab.ipynb"
    source.write_text(edited := source.read_text().replace("How to work here", "House rules"))
    room.add()
    assert "--force" in room.add("--only", "sigmoid", code=2)
    assert source.read_text() == edited
    room.add("--only", "sigmoid", "--force")
    assert "odds_to_probability-check" not in source.read_text()
    assert [path.read_text() for path in room.root.glob("logitlab-records/lab/*.ipynb")] == [edited]


def test_the_seed_decides_the_cases_and_stays_out_of_the_release(room):
    room.hand_in("ana", room.answered())
    room.nbgrader("autograde", "lab")
    room.add("--seed", 918273645)
    room.add()
    record = json.loads((room.root / "logitlab-records/lab/assignment.json").read_bytes())
    assert (record["course"], record["seed"], set(record["points"])) == ("kit", 918273645, set(THREE.split(",")))
    assert (room.root / "logitlab-records/lab/bank-918273645/odds.zip").exists()
    assert "Autograded ana: 4 of 4" in room.nbgrader("autograde", "lab")  # not skipped: the cases are others
    room.nbgrader("generate_assignment", "lab", "--force")
    room.nbgrader("generate_feedback", "lab")
    given = files_in(room.root / "release") | files_in(room.root / "feedback")
    assert len(given) == 3 and not any(b"918273645" in content for content in given.values())


@pytest.mark.parametrize("name", ["../lab", "a+b", "lab*", "", ".lab"])
def test_a_name_that_nbgrader_cannot_use_is_refused(tmp_path, name):
    room = Classroom(tmp_path / "course")
    assert room.add(name=name, code=2).count("\n") == 1
    assert not room.root.exists()


def test_a_config_that_does_not_load_is_left_alone(tmp_path):
    room = Classroom(write(tmp_path / "course", {"nbgrader_config.py": "c.CourseDirectory.course_id = (\n"}))
    before = files_in(room.root)
    output = room.add(code=2)
    assert "SyntaxError" in output and output.count("\n") == 1
    assert files_in(room.root) == before
