"""`grade --roster`, `grades.csv`, and exercises that nobody attempted."""

import codecs
import shutil
import unicodedata

import pytest

from tests.helpers.commands import decide, grade, logitlab, refusal
from tests.helpers.courses import odds_course, solution
from tests.helpers.files import write
from tests.helpers.results import column, grades, students_in
from tests.helpers.work import FULL, HALF, RIGHT, THREE

ROSTER = "id,name,section\nana,Ana Núñez,A\nben,Ben Okafor,B\ncy,Zoë Müller,A\n"
NAMES = {"ana": "Ana Núñez", "ben": "Ben Okafor", "cy": "Zoë Müller", "stray": ""}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("roster")
    grade(folder, {"ana.py": FULL, "ben.py": HALF, "stray.py": FULL})
    return folder


@pytest.fixture
def folder(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "lab")


def with_roster(folder, text, files=None, encoding="utf-8", **options):
    return grade(folder, files or {}, "--roster", write(folder / "roster.csv", text, encoding), **options)


def test_a_roster_gives_names_absentees_and_strays(folder):
    printed = with_roster(folder, ROSTER).stdout
    assert (folder / "out/grades.csv").read_bytes() == codecs.BOM_UTF8 + (
        "id,name,section,status,sigmoid,probability_to_odds,odds_to_probability,earned,final,max_score,adjustments\r\n"
        "ana,Ana Núñez,A,graded,2,1,1,4,4,4,\r\n"
        "ben,Ben Okafor,B,graded,0,1,1,2,2,4,\r\n"
        "cy,Zoë Müller,A,no submission,,,,,,4,\r\n"
        'stray,,,"graded, not on the roster",2,1,1,4,4,4,\r\n'
    ).encode()
    assert "Handed in nothing (1): Zoë Müller (cy)" in printed
    assert "Match no one on the roster (1):\n  stray\n" in printed
    assert "Graded 3 of 3, mean 3.3 of 4." in printed
    assert students_in(folder / "out")["cy"]["notes"] == ["Nothing was handed in."]


def test_an_absentee_is_reported_once_and_not_as_graded(folder):
    with_roster(folder, ROSTER)
    report, page = ((folder / "out" / name).read_text(encoding="utf-8") for name in ("report.html", "feedback/cy.html"))
    assert "Nothing handed in" in report and "Read with a note" not in report
    assert page.count("Nothing was handed in") == 1 and "what you handed in" not in page


def test_a_changed_or_withdrawn_roster_leaves_nothing_behind(folder):
    before = students_in(folder / "out")
    with_roster(folder, "id,name,section,email\nana,Ana Núñez,A,an@example.edu\ncy,Cy,A,\n")
    with_roster(folder, "id\nben\n")
    assert column(folder / "out", "name") == column(folder / "out", "section") == {"ana": "", "ben": "", "stray": ""}
    grade(folder, {}, "--forget", "roster")
    assert not (folder / "out/remembered/roster.csv").exists()
    assert students_in(folder / "out") == before


def test_an_absentee_who_hands_in_later_is_graded(folder):
    with_roster(folder, ROSTER)
    assert "Zoë Müller (cy): new, 2" in with_roster(folder, ROSTER, {"cy.py": HALF}).stdout
    assert grades(folder / "out")["cy"]["final"] == "2"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Stats 101;;\r\n;;\r\n" + ROSTER.replace(",", ";").replace("\n", "\r\n;;\r\n") + "Total: 3;;", "cp1252"),
        (ROSTER.replace(",", "\t").replace("id", "Student_ID").replace("\nana", "\n ANA "), "utf-16"),
        (unicodedata.normalize("NFD", ROSTER.replace(",", ", ")), "utf-8-sig"),
        (",Surname,First name,Username\n,Núñez,Ana,ana\n,Okafor,Ben,ben\n,Müller,Zoë,cy\n", "utf-8"),
        ("id,name,email\n1,Ana Núñez,ana@example.edu\n2,Ben Okafor,BEN@example.edu\ncy,Zoë Müller,\n", "utf-8"),
    ],
    ids=["excel", "unicode-text", "typed", "two-names", "emails"],
)
def test_a_roster_as_people_save_it(folder, text, encoding):
    with_roster(folder, text, encoding=encoding)
    assert column(folder / "out", "name") == NAMES


def test_a_student_in_two_sections_has_one_row(folder):
    with_roster(folder, ROSTER + "cy,Zoë Müller,B\n")
    assert grades(folder / "out")["cy"]["section"] == "A, B"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ROSTER + "ana,Someone Else,B\n", "line 5: Someone Else has the id ana, as has Ana Núñez on line 2"),
        (ROSTER.replace("Ben Okafor", "Okafor, Ben"), "line 3: more cells than the header"),
        (ROSTER.replace("Ben Okafor", '"Ben Okafor'), "line 3: a quotation mark"),
        (ROSTER.partition("\n")[2], "has no column named id"),
        ("id,name\n", "lists no students"),
        ("", "is empty"),
        ("PK\x03\x04" + "\0" * 26 + "[Content_Types].xml", "Save it as CSV"),
    ],
)
def test_a_bad_roster_is_refused_before_grading(tmp_path, text, cause):
    assert cause in refusal(with_roster(tmp_path, text, {"ana.py": FULL}, status=2))
    assert not (tmp_path / "out").exists()


def test_a_code_page_is_not_guessed(tmp_path):
    roster = "id;name\nana;Анна Сидорова\nben;Иван Петров\n"
    assert "Save it as UTF-8" in refusal(with_roster(tmp_path, roster, {"ana.py": FULL}, "cp1251", status=2))


def test_ids_survive_a_spreadsheet_and_two_entries_find_their_student(tmp_path):
    with_roster(tmp_path, "id,name\n123,Ana\nben,Ben\n", {"00123.py": FULL, "ben.py": FULL, "ben.txt": HALF})
    assert column(tmp_path / "out", "name") == {"00123": "Ana", "ben.py": "Ben", "ben.txt": "Ben"}


def test_a_moodle_number_is_no_student_number_and_namesakes_are_not_guessed(tmp_path):
    files = {f"{who}_assignsubmission_file/lab.py": FULL for who in ("Ana Núñez_317", "Li Wei_318")}
    with_roster(tmp_path, 'id,name\n317,Ben Okafor\n500,"Núñez, Ana"\n501,Li Wei\n502,Li Wei\n', files)
    assert {key: (row["name"], row["status"]) for key, row in grades(tmp_path / "out").items()} == {
        "317": ("Núñez, Ana", "graded"),
        "317 (roster)": ("Ben Okafor", "no submission"),
        "318": ("Li Wei", "graded, not on the roster"),
        "501": ("Li Wei", "no submission"),
        "502": ("Li Wei", "no submission"),
    }


def test_a_roster_with_numbers_is_not_taken_for_a_worksheet(tmp_path):
    with_roster(tmp_path, "id,name,age,year,section,email\ns17,Ana,19,2,A,a@example.edu\n", {"s17.py": FULL})
    assert column(tmp_path / "out", "section") == {"s17": "A"}


def test_names_stay_text_in_a_spreadsheet_and_on_the_terminal(tmp_path):
    roster = "id,name,section\n=a,+Ana,@A\nb,x;=1+1,-B\nc,[red]Cy\x1b[2J,C\n"
    printed = with_roster(tmp_path, roster, {"=a.py": FULL}).stdout
    rows = grades(tmp_path / "out")
    assert (rows["'=a"]["name"], rows["'=a"]["section"]) == ("'+Ana", "'@A")
    assert (rows["b"]["name"], rows["b"]["section"]) == ("x;'=1+1", "'-B")
    assert "[red]Cy" in printed and "\x1b" not in printed


def test_another_grades_csv_is_left_alone(tmp_path):
    theirs = write(tmp_path / "out/grades.csv", ROSTER)
    assert "grades.csv is not as logitlab writes it" in refusal(grade(tmp_path, {"ana.py": FULL}, status=2))
    assert theirs.read_text(encoding="utf-8") == ROSTER


def test_marks_are_saved_though_the_report_cannot_be(tmp_path):
    write(tmp_path / "out/report.html", "mine")
    grade(tmp_path, {"ana.py": FULL}, status=2)
    assert students_in(tmp_path / "out")["ana"]["score"] == 4


def test_grade_writes_an_anonymous_report_on_request(folder):
    grade(folder, {}, "--anonymous", "--roster", write(folder / "roster.csv", ROSTER))
    assert "Okafor" in (folder / "out/report.html").read_text(encoding="utf-8")
    assert "Okafor" not in (folder / "out/report-anonymous.html").read_text(encoding="utf-8")


def grade_the_unit(folder, files, only=None):
    return grade(folder, files, "--course", odds_course(folder / "course"), only=only)


def test_a_forgotten_only_names_the_unit(tmp_path):
    write(tmp_path / "class", {"ana.py": solution("odds")})
    printed = logitlab("grade", tmp_path / "class", "--out", tmp_path / "out").stdout
    assert "Nobody attempted" in printed and "--only odds." in printed
    assert "Nobody attempted" not in grade_the_unit(tmp_path, {}, only="odds").stdout


def test_the_probable_only_leaves_out_what_one_keen_student_added(tmp_path):
    core = FULL + "\ndef probability_after_change(p, w, delta):\n    return p\n"
    files = {f"s{n}.py": core for n in range(5)} | {"keen.py": core + "\ndef logit(p):\n    return p\n"}
    printed = grade_the_unit(tmp_path, files).stdout
    assert "at most 1 student attempted logit" in printed and "--only core." in printed


@pytest.mark.parametrize(("others", "keen"), [(1, 1), (2, 1), (6, 3)])
def test_keen_students_do_not_hide_a_forgotten_only(tmp_path, others, keen):
    everything = solution("odds")
    files = {f"s{n}.py": FULL for n in range(others)} | {f"keen{n}.py": everything for n in range(keen)}
    sheet = write(tmp_path / "sheet.csv", "Student,ID,Section,Lab (5)\nPoints Possible,,,10\nSam,s0,A,\n")
    line = "export", tmp_path / "out", "--to", "canvas", "--sheet", sheet, "--out", tmp_path / "up.csv"
    for _ in range(2):  # remembered exercises are no more chosen than they were
        assert f"--only {THREE}." in grade_the_unit(tmp_path, files).stdout
        assert f"At most {keen} student" in refusal(logitlab(*line))
    grade_the_unit(tmp_path, {}, only="odds")  # now they are set, and just hard
    assert logitlab(*line).returncode == 0


def test_a_hard_exercise_is_no_forgotten_only(tmp_path):
    everything = solution("odds")
    most = everything.replace("def coefficients_in_original_units", "def scratch")
    assert "attempted" not in grade_the_unit(tmp_path, {"a.py": most, "b.py": most, "c.py": everything}).stdout


def test_an_exercise_that_was_set_can_be_dropped_or_kept(tmp_path):
    printed = grade(tmp_path, {"ana.py": "import numpy as np\n" + RIGHT["sigmoid"]}, only="sigmoid,logit").stdout
    assert "Nobody attempted logit, and it still counts" in printed and "--only sigmoid." in printed
    for decision, maximum in (("dropped", "2"), ("counts anyway", "3")):
        decide(tmp_path / "out", f"{decision}: logit")
        assert "Nobody attempted" not in grade(tmp_path, {}, only="sigmoid,logit").stdout
        assert grades(tmp_path / "out")["ana"]["max_score"] == maximum


def test_no_only_is_suggested_when_nothing_was_attempted(tmp_path):
    assert "Nobody attempted any exercise" in grade(tmp_path, {"ana.py": "x = 1\n"}).stdout
