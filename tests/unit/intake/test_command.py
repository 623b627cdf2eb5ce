"""What intake learns of a class reaches `results.json`, and a damaged file changes no other row."""

from tests.helpers.commands import logitlab
from tests.helpers.files import notebook, write, zipped
from tests.helpers.results import results_in

RIGHT = "def probability_to_odds(p):\n    return p / (1 - p)\n"
WRONG = "def probability_to_odds(p):\n    return p\n"


def test_a_canvas_export_is_graded_as_it_comes(tmp_path):
    export = {
        "doejane_LATE_4021_99_lab.py": WRONG,
        "doejane_LATE_4021_100_lab-1.py": ("!ls\n" + RIGHT).encode("utf-16"),
        "roejo_4022_101_lab.ipynb": notebook(RIGHT)[:-40],
        "sáana_4023_102_lab.zip": zipped({"lab/a.ipynb": notebook("print((", "%%time\n" + RIGHT)}),
    }
    export = write(tmp_path / "submissions.zip", zipped(export))
    run = logitlab("grade", export, "--out", tmp_path / "out", "--only", "probability_to_odds", "--no-sandbox")
    assert run.returncode == 0, run.stderr
    students = results_in(tmp_path / "out")["students"]
    rows = [(s["id"], s["name"], s["late"], s["exercises"]["probability_to_odds"]["status"]) for s in students]
    assert rows == [
        ("4021", "doejane", True, "passed"),
        ("4022", "roejo", False, "missing"),
        ("4023", "sáana", False, "passed"),
    ]
    assert "cut off" in students[1]["notes"][0]
