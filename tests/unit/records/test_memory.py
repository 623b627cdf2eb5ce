"""A results folder remembers its options and its students."""

import shutil

import pytest

from tests.helpers.commands import logitlab, refusal
from tests.helpers.courses import odds_course, tiny_course
from tests.helpers.files import write
from tests.helpers.results import alter_mark, as_the_first_release_wrote_it, column, grades, students_in
from tests.helpers.work import FULL, HALF, THREE

WORKSHEET = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (submission),Last modified (grade)
Participant 317,Ana Núñez,ana@example.edu,Submitted,,8.00,"Friday, 12 March 2027, 9:00 PM",-
Participant 318,Ben Okafor,ben@example.edu,Submitted,,8.00,"Monday, 15 March 2027, 9:00 PM",-
Participant 319,Cy Young,cy@example.edu,No submission,,8.00,-,-
"""
DECISIONS = "time zone: UTC\nno submission: zero\nlate:\n  due: 2027-03-12 23:59\n  penalty: 50%\n"
FINAL = {"317": "3", "318": "4", "319": "0"}  # of 8: sigmoid has 6 points here, Ana has an override, and Ben is late
OVERRIDE = "overrides:\n  - {student: 317, exercise: sigmoid, score: 1, reason: Appeal}\n"


def moodle(who, work):
    return {f"{who}_assignsubmission_file/lab.py": work}


def grade_from(lab, name, *options, files=None, status=0):
    """Grade from within the folder, with no option but those given."""
    write(lab / name, files or {})
    result = logitlab("grade", name, "--out", "out", "--jobs", 1, *options, cwd=lab)
    assert result.returncode == status, result.stdout + result.stderr
    return refusal(result) if status == 2 else result.stdout


def final(lab):
    return column(lab / "out", "final")


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    lab = tmp_path_factory.mktemp("first") / "lab"
    tiny_course(lab / "course", "[points]\nsigmoid = 6")
    write(lab / "sheet.csv", WORKSHEET)
    write(lab / "out/decisions.yaml", DECISIONS + OVERRIDE)
    files = moodle("Ana Núñez_317", HALF) | moodle("Ben Okafor_318", FULL)
    grade_from(lab, "class", "--course", "course", "--only", THREE, "--roster", "sheet.csv", "--anonymous", files=files)
    assert final(lab) == FINAL
    return lab.rename(lab.with_name("moved"))


@pytest.fixture
def lab(graded, tmp_path):
    """The results have moved, with their course and roster."""
    return shutil.copytree(graded, tmp_path / "lab")


def test_a_regrade_from_elsewhere_needs_no_option_and_changes_nothing(lab):
    before = (lab / "out/results.json").read_bytes()
    printed = logitlab("grade", lab / "class", "--out", lab / "out", cwd="/").stdout
    assert f"As before: --roster {lab / 'sheet.csv'}, --course {lab / 'course'}, 3 exercises." in printed
    assert (lab / "out/results.json").read_bytes() == before and final(lab) == FINAL
    shared = [lab / "out/results.json", *(lab / "out").rglob("*.html")]
    assert not any(str(lab) in path.read_text(encoding="utf-8") for path in shared)


def test_late_work_fills_an_absentees_row_and_keeps_the_others(lab):
    printed = grade_from(lab, "late", files=moodle("Cy Young_319", FULL))
    assert final(lab) == FINAL | {"319": "8"} and "stale marks" not in printed and "has changed since" not in printed
    assert "Kept from earlier runs (2): Ana Núñez (317), Ben Okafor (318)" in printed
    assert (lab / "out/feedback/317.html").exists()
    assert "Young" not in (lab / "out/report-anonymous.html").read_text(encoding="utf-8")
    grade_from(lab, "class")
    assert final(lab) == FINAL | {"319": "8"}


def test_work_under_another_id_replaces_the_row_and_its_decisions_follow(lab):
    extension = "extensions:\n  - {student: 319, until: 2027-03-20 12:00}\n"
    write(lab / "out/decisions.yaml", DECISIONS + OVERRIDE + extension)
    for _ in range(2):
        printed = grade_from(lab, "email", files={"ana@example.edu.py": FULL, "cy.py": FULL})
        assert final(lab) == {"318": "4", "ana@example.edu": "3", "cy": "8"}
        assert "override for Ana Núñez (ana@example.edu) was written for work that has changed" in printed
    assert "Extension until" in grades(lab / "out")["cy"]["adjustments"]


def test_a_namesake_without_a_roster_is_pointed_out(lab):
    printed = grade_from(lab, "email", "--forget", "roster", files={"Okafor Ben.py": FULL})
    assert "Okafor Ben and Ben Okafor (318) may be one student" in printed
    assert final(lab) == {"317": "3", "318": "8", "Okafor Ben": "8"}


def test_someone_else_under_a_kept_id_does_not_replace_it(lab):
    other = moodle("Di Wu_318", HALF)
    assert "318 is Ben Okafor in the results, and Di Wu in this class" in grade_from(
        lab, "other", files=other, status=2
    )
    grade_from(lab, "other", "--remove", "318")
    assert grades(lab / "out")["318"]["name"] == "Di Wu"


def test_removing_takes_a_request(lab):
    write(lab / "late", moodle("Ana Núñez_317", HALF))
    assert "Did you mean '318'?" in grade_from(lab, "late", "--remove", "3188", status=2)
    assert "holds work of 317" in grade_from(lab, "late", "--remove", "317", status=2)
    assert "Ben Okafor (318): gone, had 8" in grade_from(lab, "late", "--remove-others")
    assert grades(lab / "out")["318"]["status"] == "no submission"


@pytest.mark.parametrize("change", ["exercises", "points"])
def test_other_exercises_stop_the_run_if_anyone_would_be_kept(lab, change):
    before = {path: path.read_bytes() for path in (lab / "out").rglob("*.json")}
    options = ["--only", "sigmoid"] if change == "exercises" else []
    write(lab / "course/course.toml", f"[points]\nsigmoid = {6 if options else 7}")
    message = grade_from(lab, "late", *options, files=moodle("Cy Young_319", FULL), status=2)
    assert "(317, 318), and their marks cannot be kept" in message
    assert {path: path.read_bytes() for path in before} == before
    grade_from(lab, "class", *options)
    assert grades(lab / "out")["318"]["max_score"] == ("6" if options else "9")


def test_rows_from_other_cases_are_stale_until_graded_again(lab):
    late = grade_from(lab, "late", "--seed", 5, files=moodle("Cy Young_319", FULL))
    export = logitlab("export", lab / "out", "--to", "moodle", "--sheet", lab / "sheet.csv", "--out", lab / "up.csv")
    for printed in (late, logitlab("report", lab / "out").stdout, export.stdout):
        assert "graded again (2):\n  Ana Núñez (317)\n  Ben Okafor (318)\n" in printed and "stale marks" in printed
    assert export.returncode == 0 and "Stale marks" in (lab / "out/report.html").read_text(encoding="utf-8")

    alter_mark(lab / "out", "318", "sigmoid", feedback="From the other cases")
    printed = grade_from(lab, "class")
    assert "--seed 5" in printed and "stale marks" not in printed
    assert students_in(lab / "out")["318"]["exercises"]["sigmoid"]["feedback"] == ""


def test_a_row_is_no_longer_stale_once_the_course_is_as_it_was(lab):
    write(lab / "course/course.toml", "# edited\n[points]\nsigmoid = 6")
    assert "stale marks" in grade_from(lab, "late", files=moodle("Cy Young_319", FULL))
    write(lab / "course/course.toml", "[points]\nsigmoid = 6")
    assert "stale marks" not in grade_from(lab, "late")


def test_a_roster_is_followed_as_it_is_edited_and_outlives_its_file(lab):
    write(lab / "sheet.csv", WORKSHEET + "Participant 320,Di Wu,di@example.edu,No submission,,8.00,-,-\n")
    assert "has changed since, and is used" in grade_from(lab, "class")
    write(lab / "sheet.csv", WORKSHEET.replace("Participant 3", "Participant 7"))
    assert "no longer lists most of this class" in grade_from(lab, "class", status=2)
    (lab / "sheet.csv").unlink()
    for _ in range(2):
        assert "is gone, so its copy" in grade_from(lab, "class") and final(lab) == FINAL | {"320": "0"}


def test_a_course_that_is_gone_is_asked_for(lab):
    (lab / "course").rename(lab / "kit")
    assert "Give it with --course" in grade_from(lab, "class", status=2)
    grade_from(lab, "class", "--course", "kit")
    alone = (lab / "out").rename(lab.parent / "out")
    assert logitlab("grade", lab / "class", "--out", alone).returncode == 0 and column(alone, "final") == FINAL
    assert logitlab("grade", lab / "class", "--out", alone, "--forget", "course").returncode == 0
    assert grades(alone)["318"]["max_score"] == "4"


def test_another_course_brings_its_own_defaults(tmp_path):
    odds_course(tmp_path / "one", 'exercises = ["sigmoid"]')
    odds_course(tmp_path / "two", 'exercises = ["probability_to_odds"]')
    grade_from(tmp_path, "class", "--course", "one", files={"ana.py": FULL})
    assert "No longer graded: sigmoid" in grade_from(tmp_path, "class", "--course", "two")
    write(tmp_path / "two/course.toml", 'exercises = ["sigmoid"]')
    assert "No earned mark changed" in grade_from(tmp_path, "class")
    assert "Now graded too: sigmoid" in grade_from(tmp_path, "class", "--forget", "only")


@pytest.mark.parametrize("text", ["{", "[]", '{"course": 3}', '{"roster": [1]}', '{"colour": null}'])
def test_damaged_options_are_named(lab, text):
    write(lab / "out/remembered/options.json", text)
    assert "options.json cannot be read" in grade_from(lab, "class", status=2)


def test_a_folder_of_the_first_release_keeps_its_penalties_and_its_course(lab):
    as_the_first_release_wrote_it(lab / "out")
    assert "does not record where its course lies" in grade_from(lab, "class", status=2)
    assert "has no copy of its roster" in grade_from(lab, "class", "--course", "course") and final(lab) == FINAL
    grade_from(lab, "email", files={"cy@example.edu.py": FULL})
    assert column(lab / "out", "name") == {"317": "Ana Núñez", "318": "Ben Okafor", "cy@example.edu": "Cy Young"}
    assert "has no copy" not in grade_from(lab, "class", "--roster", "sheet.csv")
    assert final(lab) == {"317": "3", "318": "4", "cy@example.edu": "8"}


def test_a_folder_of_the_first_release_on_the_bundled_course_needs_no_option(tmp_path):
    grade_from(tmp_path, "class", "--only", THREE, files={"ana.py": FULL})
    as_the_first_release_wrote_it(tmp_path / "out")
    grade_from(tmp_path, "late", files={"ben.py": HALF})
    assert final(tmp_path) == {"ana": "4", "ben": "2"}


def test_a_layout_is_remembered_and_replaces_the_rows_of_another(tmp_path):
    names = ["stats_101_48213_ana", "stats_101_48214_ben"]
    printed = grade_from(tmp_path, "class", "--only", THREE, files={f"{name}.py": FULL for name in names})
    assert all("The layout is in doubt" in each for each in (printed, logitlab("report", tmp_path / "out").stdout))
    assert list(final(tmp_path)) == ["101"]
    assert "doubt" not in grade_from(tmp_path, "class", "--layout", "plain") and list(final(tmp_path)) == names
    grade_from(tmp_path, "late", files={"stats_101_48215_cy.py": FULL})
    assert list(final(tmp_path)) == [*names, "stats_101_48215_cy"]


def test_two_entries_of_one_student_leave_no_row_behind(tmp_path):
    grade_from(tmp_path, "class", "--only", THREE, files={"ana.py": HALF})
    grade_from(tmp_path, "class", files={"ana.txt": FULL})
    before = students_in(tmp_path / "out")
    grade_from(tmp_path, "class")
    assert students_in(tmp_path / "out") == before and list(before) == ["ana.py", "ana.txt"]
    (tmp_path / "class/ana.py").unlink()
    grade_from(tmp_path, "class")
    assert final(tmp_path) == {"ana": "4"}


def test_an_nbgrader_assignment_is_remembered_and_never_mixed_with_another(tmp_path):
    grade_from(tmp_path, "submitted", "--only", THREE, files={"ana/ps1/a.py": FULL, "ben/ps1/a.py": HALF})
    grade_from(tmp_path, "submitted", files={"ana/ps2/a.py": HALF})
    grade_from(tmp_path, "email", files={"cy/src/a.py": FULL})
    assert final(tmp_path) == {"ana": "4", "ben": "2", "cy": "4"}
    assert "the assignment was ps1, not ps2" in grade_from(tmp_path, "submitted", "--assignment", "ps2", status=2)


def test_a_resubmission_that_lacks_earlier_answers_is_pointed_out_until_it_has_them(tmp_path):
    warning = "The new work of ana replaced the earlier, and lacks probability_to_odds, odds_to_probability"
    grade_from(tmp_path, "class", "--only", THREE, files={"ana.py": HALF})
    assert warning in grade_from(tmp_path, "late", files={"ana.py": FULL.partition("def probability_to_odds")[0]})
    assert warning in grade_from(tmp_path, "late") and warning in logitlab("report", tmp_path / "out").stdout
    assert warning not in grade_from(tmp_path, "late", files={"ana.py": FULL})
