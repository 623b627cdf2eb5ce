"""`--anonymous`: nothing in the page's source may tell who wrote what."""

import pytest

from tests.helpers.commands import grade
from tests.helpers.results import mark, report, student
from tests.helpers.work import THREE

SIGNED = '''\
import numpy as np

zuzuScale = 20417733


def helper_by_zuzana(z):
    """By Zuzana Kovářová."""
    return np.exp(z)  # zkovar@example.org


def sigmoid(z):
    label = "Kovářová", f'{z} for zuzu', zuzuScale
    return 1 / (1 + helper_by_zuzana(z))


def probability_to_odds(p):
    raise ValueError("Zuzana was here")


def odds_to_probability(odds):
    return "zuzu"


def logit(p):
    class ZuzanaError(Exception): pass
    raise ZuzanaError


def odds_ratio(w, delta):
    zuzana's answer, by Kovářová
'''


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("anonymous")
    (folder / "roster.csv").write_text(
        "id,name,section\nzkovar,Zuzana Kovářová,Tuesday\nqabs,Quentin Absent,Tuesday\n", "utf-8"
    )
    files = {"zkovar/zuzu_final.py": SIGNED, "zkovar/other.py": "x = (", "wunread.pdf": "%PDF-1.4"}
    only = f"{THREE},logit,odds_ratio"
    grade(folder, files, "--roster", folder / "roster.csv", "--anonymous", only=only)
    return folder / "out"


def test_it_holds_no_name_id_file_or_link(out):
    named, anonymous = ((out / name).read_text("utf-8").lower() for name in ("report.html", "report-anonymous.html"))
    for private in ("zuzana", "kovářová", "zkovar", "zuzu", "20417733", "quentin", "wunread", "tuesday", "feedback/"):
        assert private in named and private not in anonymous


def test_it_still_teaches(out):
    page = (out / "report-anonymous.html").read_text("utf-8")
    for text in ("The sigmoid runs backwards", "np.exp(z)", "1 / (1 + name_", "raised ValueError", "Unreadable"):
        assert text in page


def test_a_name_is_hidden_however_many_write_it(tmp_path):
    wrong = mark(0, pitfalls=["slip"], code="def task_0(z):\n    slope = z * JoseScale + 4711\n    return slope")
    students = [student(f"{4711 + n}", wrong, name="José Silva" if n == 5 else "") for n in range(6)]
    assert "slope = z * name_1 + …" in report(tmp_path, students, "report-anonymous.html")


def test_it_is_kept_current_once_it_exists(tmp_path):
    report(tmp_path, [student("ana", 1)])
    assert not (tmp_path / "report-anonymous.html").exists()
    report(tmp_path, [student("ana", 1)], "report-anonymous.html")
    report(tmp_path, [student("ana", mark(1, pitfalls=["new-slip"]))])
    assert "New slip" in (tmp_path / "report-anonymous.html").read_text("utf-8")
