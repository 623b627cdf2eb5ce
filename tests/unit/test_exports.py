"""`logitlab export`, on sheets laid out as Canvas and Moodle write them."""

import csv
import io
import re
import shutil
import zipfile

import pytest

from tests.helpers.commands import decide, grade, logitlab, refusal
from tests.helpers.files import write
from tests.helpers.results import column, leave_ungraded
from tests.helpers.work import FULL, HALF

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (501),Current Score,Final Score (2027)
,,,,,Manual Posting,,
    Points Possible,,,,,15.00,(read only),(read only)
"Núñez, Ana",4021,00123,ana,Stats A,,87.50,80.00
"Okafor, Ben",4022,00124,ben,Stats B,,60.00,55.00
"=""=Müller, Zoë""\",4023,00125,zoe,Stats A,,,
"Student, Test",4999,,9f2c,Stats A and Stats B,,,
"""
MOODLE = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,\
Last modified (submission),Last modified (grade),Feedback comments
Participant 317,Ana Núñez,ana@example.edu,Submitted,,15.00,Yes,"Friday, 12 March 2027, 11:58 PM",-,
Participant 318,Ben O_kafor,ben@example.edu,Submitted,,15.00,Yes,"Sunday, 14 March 2027, 9:00 AM",-,"<p>a,
b</p>"
Participant 319,Zoë Müller,zoe@example.edu,No submission,,15.00,Yes,-,-,
"""
GERMAN = """\
ID,Vollständiger Name,Matrikelnummer,Status,Bewertung,Bestwertung,Bewertung kann geändert werden,\
Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)
Teilnehmer/in317,Ana Núñez,123,Abgegeben,,"15,00",Ja,-,-
Teilnehmer/in318,Ben O_kafor,124,Abgegeben,,"15,00",Ja,-,-
Teilnehmer/in319,Zoë Müller,125,Keine Abgabe,"2,50","15,00",Ja,-,-
"""
CLASSES = {
    "canvas": {"núñezana_4021_98113_lab.py": FULL, "okaforben_LATE_4022_98114_lab.py": HALF},
    "moodle": {"Ana Núñez_317_assignsubmission_file/a.py": FULL, "Ben O kafor_318_assignsubmission_file/a.py": HALF},
    "plain": {"ana.py": FULL, "ben@example.edu.py": HALF, "stray.py": FULL},
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")
    for name, files in CLASSES.items():
        grade(folder / name, files)
    return folder


@pytest.fixture
def canvas(graded, tmp_path):
    return shutil.copytree(graded / "canvas", tmp_path / "canvas")


@pytest.fixture
def moodle(graded, tmp_path):
    return shutil.copytree(graded / "moodle", tmp_path / "moodle")


def export(folder, text, *options, to=None, encoding="utf-8", out="upload.csv"):
    sheet = write(folder / "sheet.csv", text, encoding)
    return logitlab(
        "export", folder / "out", "--to", to or folder.name, "--sheet", sheet, "--out", folder / out, *options
    )


def cells(text, delimiter=","):
    return list(csv.reader(io.StringIO(text), delimiter=delimiter))


def uploaded(folder, delimiter=","):
    return cells((folder / "upload.csv").read_text(encoding="utf-8-sig"), delimiter)


def marks(folder, heading, delimiter=","):
    rows = uploaded(folder, delimiter)
    students = [row for row in rows[1:] if row[0].strip() not in ("", "Points Possible")]
    return [row[rows[0].index(heading)] for row in students]


def through_a_spreadsheet(text):
    rows = [[re.sub(r"^(\d+)\.(\d+)$", r"\1,\2", cell) for cell in row] + [""] for row in cells(text)]
    saved = io.StringIO()
    csv.writer(saved, delimiter=";").writerows([["Lab 1 marks"], [], *rows[:2], [""] * 9, *rows[2:], [""] * 9])
    return saved.getvalue()


def test_canvas_gets_scaled_marks_and_no_other_change(canvas):
    printed = export(canvas, CANVAS).stdout
    expected = cells(CANVAS)
    expected[3][5], expected[4][5] = "15.00", "7.50"
    assert uploaded(canvas) == expected
    assert "Entered 2 marks under Lab 1 (501), scaled from 4 to 15 points." in printed
    assert "with no submission (1):\n  =Müller, Zoë (4023)\n" in printed
    assert (canvas / "sheet.csv").read_text(encoding="utf-8") == CANVAS


def test_moodle_gets_scaled_marks_and_each_student_their_own_page(moodle):
    assert export(moodle, MOODLE).returncode == 0
    expected = cells(MOODLE)
    expected[1][4], expected[2][4] = "15.00", "7.50"
    assert uploaded(moodle) == expected
    with zipfile.ZipFile(moodle / "upload-feedback.zip") as archive:
        pages = {tuple(name.split("_", 4)[1:]): archive.read(name) for name in archive.namelist()}
    assert pages == {
        (who, "assignsubmission", "file", "/feedback.html"): (moodle / f"out/feedback/{who}.html").read_bytes()
        for who in ("317", "318")
    }


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_sheets_that_went_through_a_spreadsheet(canvas, moodle, encoding):
    export(canvas, through_a_spreadsheet(CANVAS), encoding=encoding)
    assert uploaded(canvas, ";")[0] == cells(CANVAS)[0]
    assert marks(canvas, "Lab 1 (501)", ";") == ["15,00", "7,50", "", ""]
    assert marks(canvas, "Student", ";")[0] == "Núñez, Ana"

    # An English Moodle would read 2,50 as 2.
    sheet = through_a_spreadsheet(MOODLE.replace("No submission,", "No submission,2.50"))
    assert "set the separator to semicolon" in export(moodle, sheet, encoding=encoding).stdout
    assert marks(moodle, "Grade", ";") == ["15.00", "7.50", "2.50"]


def test_a_worksheet_in_another_language(moodle):
    export(moodle, GERMAN)
    assert marks(moodle, "Bewertung") == ["15.00", "7.50", "2,50"]


def test_canvas_with_names_in_two_columns_and_a_large_maximum(canvas):
    sheet = 'LastName,FirstName,ID,SIS Login ID,Section,Lab (5)\n    Points Possible,,,,,"1,000.00"\nO,B,4022,b,A,\n'
    export(canvas, sheet)
    assert marks(canvas, "Lab (5)") == ["500.00"]


@pytest.mark.parametrize("name", ["Lab 1", "lab 1", "501", "Lab 1 (501)"])
def test_one_of_several_assignments_must_be_named(canvas, name):
    sheet = CANVAS.replace("Current Score", "Lab 10 (510)")
    assert "--assignment: 'Lab 1 (501)', 'Lab 10 (510)'" in refusal(export(canvas, sheet))
    assert "Did you mean" in refusal(export(canvas, sheet, "--assignment", "Lab 2"))
    export(canvas, sheet, "--assignment", name)
    assert marks(canvas, "Lab 1 (501)")[:2] == ["15.00", "7.50"]
    assert marks(canvas, "Lab 10 (510)")[:2] == ["87.50", "60.00"]


def test_excused_and_locked_marks_stay_and_replaced_ones_are_listed(canvas, moodle):
    printed = export(canvas, CANVAS.replace("A,,87", "A,EX,87").replace("B,,60", "B,3.00,60")).stdout
    assert marks(canvas, "Lab 1 (501)")[:2] == ["EX", "7.50"]
    assert "Núñez, Ana (4021): excused" in printed and "Okafor, Ben (4022): 3.00 -> 7.50" in printed
    assert "Ana Núñez (317): locked" in export(moodle, MOODLE.replace("Yes", "No", 1)).stdout
    assert marks(moodle, "Grade") == ["", "7.50", ""]


def test_ungraded_work_gets_no_mark_and_fails_the_command(canvas):
    leave_ungraded(canvas / "out", "4021", "sigmoid")
    result = export(canvas, CANVAS)
    assert result.returncode == 3 and "UNGRADED (1):\n  Núñez, Ana (4021)" in result.stdout
    assert marks(canvas, "Lab 1 (501)") == ["", "7.50", "", ""]


def test_canvas_from_its_late_marker_to_final_marks(canvas):
    grade(canvas, {}, "--roster", write(canvas / "roster.csv", CANVAS))
    assert column(canvas / "out", "section") == {"4021": "Stats A", "4022": "Stats B", "4023": "Stats A"}
    policy = "no submission: zero\nlate:\n  penalty: 10%\n"
    decide(canvas / "out", policy)
    assert "Okafor, Ben (4022): earned 7.50, final 6.00" in export(canvas, CANVAS).stdout
    assert marks(canvas, "Lab 1 (501)") == ["15.00", "6.00", "0.00", ""]
    assert "penalised once, however late they were: Okafor" in decide(canvas / "out", policy + "  per: day").stdout
    extension = "extensions:\n  - student: ben\n    until: 2027-03-15 12:00Z\n"
    assert "taken to have met their extension: Okafor" in decide(canvas / "out", policy + extension).stdout
    assert column(canvas / "out", "final")["4022"] == "2"


def test_moodle_from_its_worksheet_times_to_final_marks(moodle):
    write(moodle / "out/decisions.yaml", "time zone: UTC\nlate: {due: 2027-03-12 23:59, penalty: 10%, per: day}")
    grade(moodle, {}, "--roster", write(moodle / "roster.csv", MOODLE))
    export(moodle, MOODLE)
    assert marks(moodle, "Grade") == ["15.00", "4.50", ""]


def test_scaling_rounds_halves_up_and_follows_a_dropped_exercise(canvas):
    decide(canvas / "out", "overrides: {student: 4022, exercise: total, score: 0.3, reason: Agreed}")
    export(canvas, CANVAS)
    assert marks(canvas, "Lab 1 (501)")[1] == "1.13"
    decide(canvas / "out", "dropped: odds_to_probability")
    export(canvas, CANVAS.replace("15.00", "10.00"), "--force")
    assert marks(canvas, "Lab 1 (501)")[:2] == ["10.00", "3.33"]


def test_a_plain_class_is_matched_by_login_or_email(graded, tmp_path):
    folder = shutil.copytree(graded / "plain", tmp_path / "plain")
    assert "go nowhere (1):\n  stray: 4 of 4\n" in export(folder, MOODLE, to="moodle").stdout
    assert marks(folder, "Grade") == ["15.00", "7.50", ""]
    grade(folder, {}, "--roster", write(folder / "roster.csv", "email,sid\nben@example.edu,124\n"))
    export(folder, CANVAS, "--force", to="canvas")
    assert marks(folder, "Lab 1 (501)") == ["15.00", "7.50", "", ""]


def test_no_match_is_guessed(tmp_path):
    files = {"zoe.py": FULL, "4022.py": FULL, "ana.py": FULL, "00123.py": HALF, "Ben Okafor.py": FULL}
    grade(tmp_path, files)
    printed = export(tmp_path, CANVAS.replace("00125", "4022"), to="canvas").stdout
    assert marks(tmp_path, "Lab 1 (501)") == ["", "", "", ""]
    assert "not one to one (3)" in printed and "Ben Okafor: 4 of 4" in printed


def test_a_placeholder_is_no_id(tmp_path):
    grade(tmp_path, {"ana.py": FULL, "di.py": FULL}, "--roster", write(tmp_path / "roster.csv", "id,sid\ndi,N/A\n"))
    export(tmp_path, CANVAS.replace("00125", "N/A"), to="canvas")
    assert marks(tmp_path, "Lab 1 (501)") == ["15.00", "", "", ""]


def test_a_moodle_group_does_not_take_the_mark_of_the_participant_with_its_number(tmp_path):
    grade(tmp_path, {f"{who}_assignsubmission_file/a.py": FULL for who in ("Banana Team_317", "Participant_318")})
    assert "Banana Team (317): 4 of 4" in export(tmp_path, MOODLE, to="moodle").stdout
    assert marks(tmp_path, "Grade") == ["", "15.00", ""]


def test_a_forgotten_only_is_refused(canvas):
    grade(canvas, {}, only="sigmoid,logit")
    assert "Nobody attempted logit" in (message := refusal(export(canvas, CANVAS))) and "--only sigmoid" in message
    assert not (canvas / "upload.csv").exists()
    decide(canvas / "out", "counts anyway: logit")
    export(canvas, CANVAS)
    assert marks(canvas, "Lab 1 (501)")[0] == "10.00"


@pytest.mark.parametrize(
    ("to", "sheet", "cause"),
    [
        ("canvas", MOODLE, "Use --to moodle"),
        ("moodle", "id,name\n317,Ana\n", "Download grading worksheet"),
        ("canvas", CANVAS.replace("15.00", "0.00"), "line 3: marks cannot be scaled"),
        ("canvas", re.sub(".*Points Possible.*\n", "", CANVAS), "no row of Points Possible"),
        ("moodle", MOODLE.replace("Maximum Grade", "Scale").replace("15.00", "Pass"), "grade type to Point"),
        ("moodle", MOODLE.replace("15.00", "20.00", 1), "line 3: the maximum differs"),
        ("moodle", MOODLE.replace("Participant 3", "Participant 9"), "Is it this assignment's sheet?"),
    ],
    ids=range(7),
)
def test_a_sheet_that_cannot_be_filled_is_refused(request, to, sheet, cause):
    folder = request.getfixturevalue(to)
    assert cause in refusal(export(folder, sheet))
    assert not list(folder.glob("upload*"))


def test_nothing_is_overwritten_by_accident(moodle):
    assert "is the downloaded sheet" in refusal(export(moodle, MOODLE, "--force", out="out/../sheet.csv"))
    theirs = write(moodle / "upload-feedback.zip", "mine")
    assert "--force" in refusal(export(moodle, MOODLE))
    assert theirs.read_text() == "mine" and not (moodle / "upload.csv").exists()
    assert export(moodle, MOODLE, "--force").returncode == 0
    assert export(moodle, MOODLE).returncode == 0  # the same files again
    assert "upload.csv exists" in refusal(export(moodle, MOODLE.replace("15.00", "20.00")))
