"""Grading again into the same folder."""

from tests.helpers.commands import grade
from tests.helpers.results import leave_ungraded
from tests.helpers.work import FULL, HALF


def kept(folder):
    return [path.read_bytes() for path in sorted((folder / "out/history").glob("*"))]


def test_a_regrade_keeps_the_earlier_results_and_prints_what_changed(tmp_path):
    assert "changed" not in grade(tmp_path, {"ana.py": FULL, "ben.py": HALF, "cy.py": FULL, "di.py": HALF}).stdout
    first = (tmp_path / "out/results.json").read_bytes()
    assert "No earned mark changed." in grade(tmp_path, {}).stdout
    assert kept(tmp_path) == []

    (tmp_path / "class/di.py").unlink()
    printed = grade(tmp_path, {"ana.py": HALF, "ben.py": FULL, "ed.py": FULL}, "--remove", "di").stdout
    assert (
        "Earned marks that changed (4):\n"
        "  ana: 4 -> 2 (-2), new submission: sigmoid 2 -> 0\n"
        "  ben: 2 -> 4 (+2), new submission: sigmoid 0 -> 2\n"
        "  ed: new, 4\n"
        "  di: gone, had 2\n"
    ) in printed
    second = (tmp_path / "out/results.json").read_bytes()
    grade(tmp_path, {})
    assert kept(tmp_path) == [first]

    printed = grade(tmp_path, {}, only="probability_to_odds,odds_to_probability").stdout
    assert "No longer graded: sigmoid." in printed
    assert "cy: 4 -> 2 (-2), same submission: sigmoid removed (2)" in printed and "ana:" not in printed
    assert kept(tmp_path) == [first, second]


def test_a_mark_that_was_ungraded_is_not_counted_from_zero(tmp_path):
    grade(tmp_path, {"ana.py": FULL})
    leave_ungraded(tmp_path / "out", "ana", "sigmoid")
    assert "ana: ungraded -> 4, same submission: sigmoid ungraded -> 2" in grade(tmp_path, {}).stdout


def test_results_that_cannot_be_kept_are_not_replaced(tmp_path):
    grade(tmp_path, {"ana.py": FULL})
    before = (tmp_path / "out/results.json").read_bytes()
    (tmp_path / "out/history").write_text("in the way")
    assert "Cannot write" in grade(tmp_path, {"ana.py": HALF}, status=2).stderr
    assert (tmp_path / "out/results.json").read_bytes() == before
