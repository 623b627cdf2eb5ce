"""`decisions.yaml`: overrides, dropped exercises and late work."""

import re
import shutil

import pytest

from tests.helpers.commands import decide, grade, logitlab, refusal
from tests.helpers.files import write
from tests.helpers.results import column, grades, leave_ungraded, students_in
from tests.helpers.work import FULL, HALF

ROSTER = "id,name,email\nana,Ana Núñez,an1@example.edu\n007,Ben Okafor,bo2@example.edu\ncy,Cy Young,cy3@example.edu\n"
LATE = "time zone: Europe/London\nlate:\n  due: 2027-03-12 23:59\n  penalty: 10%\n"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("decisions")
    grade(folder, {"ana.py": FULL, "007.py": HALF}, "--roster", write(folder / "roster.csv", ROSTER))
    return folder


@pytest.fixture
def out(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "lab") / "out"


def regrade(out, files=None, **options):
    return grade(out.parent, files or {}, "--roster", out.parent / "roster.csv", **options)


def override(student="007", exercise="sigmoid", score="1.5", reason="Appeal upheld"):
    return f"  - student: {student}\n    exercise: {exercise}\n    score: {score}\n    reason: {reason}\n"


def overrides(**fields):
    return "overrides:\n" + override(**fields)


def handed_in(time, student="ana"):
    return f"handed in:\n  - student: {student}\n    at: {time}\n"


def finals(out, text):
    result = decide(out, text)
    assert result.returncode == 0, result.stderr
    return column(out, "final")


def test_the_template_changes_nothing_and_all_its_examples_work(out):
    assert column(out, "final") == {"007": "2", "ana": "4", "cy": ""}
    text = (out / "decisions.yaml").read_text().split("\n", 3)[3]
    text = re.sub(r"(?m)^# ", "", text).replace("[EXERCISE]", "[odds_to_probability]")
    assert finals(out, text.replace("EXERCISE", "sigmoid").replace("ID", "ana")) == {
        "007": "1",
        "ana": "2.5",
        "cy": "0",
    }


def test_an_override_survives_a_regrade_and_leaves_the_earned_mark(out):
    text = overrides(reason="Appeal #12 upheld")
    decide(out, text)
    printed = regrade(out).stdout
    row = grades(out)["007"]
    assert (row["sigmoid"], row["earned"], row["final"]) == ("1.5", "2", "3.5")
    assert row["adjustments"] == "sigmoid changed from 0 to 1.5: Appeal #12 upheld"
    assert "Appeal #12 upheld" in (out / "feedback/007.html").read_text(encoding="utf-8")
    assert re.search(r"Ben Okafor +2/4 +3.5/4", printed) and "changed since" not in printed
    assert (out / "decisions.yaml").read_text() == text
    assert students_in(out)["007"]["score"] == 2


@pytest.mark.parametrize("name", ["007", "7", "BO2@example.edu", "ben okafor", "Okafor, Ben", "“Ben Okafor”"])
def test_a_student_is_named_by_id_email_or_name(out, name):
    assert finals(out, overrides(student=name, score="1,5"))["007"] == "3.5"


def test_an_override_of_work_that_changed_is_pointed_out_until_it_is_edited(out):
    decide(out, overrides() + override(exercise="probability_to_odds", score=0.5))
    warning = "line 2: the override for Ben Okafor (007) was written for work that has changed since"
    for printed in (regrade(out, {"007.py": FULL}).stdout, regrade(out).stdout, logitlab("report", out).stdout):
        assert warning in printed and printed.count("changed since") == 1
    assert "changed since" not in decide(out, overrides(reason="Looked again")).stdout
    assert "changed since" not in regrade(out).stdout


def test_a_dropped_exercise_counts_for_no_one(out):
    assert "has no effect, since sigmoid is dropped" in decide(out, "dropped: [Sigmoid]\n" + overrides()).stdout
    row = grades(out)["ana"]
    assert (row["earned"], row["final"], row["max_score"]) == ("2", "2", "2") and "sigmoid" not in row


def test_no_submission_is_blank_until_decided(out):
    assert "gives no final mark" in decide(out, overrides(student="cy")).stdout
    assert column(out, "final")["cy"] == ""
    assert finals(out, overrides(student="cy", exercise="total", score=3))["cy"] == "3"
    assert finals(out, "no submission: zero")["cy"] == "0"
    assert column(out, "earned")["cy"] == ""


def test_a_stray_submission_holds_the_zeros_back(out):
    decide(out, "no submission: zero")
    assert "waits until every submission matches" in regrade(out, {"cyy.py": FULL}).stdout
    assert column(out, "final")["cy"] == ""


def test_ungraded_is_no_zero_until_overridden_or_dropped(out):
    leave_ungraded(out, "ana", "sigmoid")
    assert finals(out, "no submission: zero")["ana"] == "ungraded"
    assert finals(out, overrides(student="ana"))["ana"] == "3.5"
    assert finals(out, "dropped: sigmoid")["ana"] == "2"


@pytest.mark.parametrize(
    ("policy", "time", "final"),
    [
        ("", "2027-03-12 23:59:59", "4"),
        ("", "2027-03-13 00:00", "3.6"),
        ("", "2027-03-20 00:00", "3.6"),
        ("", "2027-03-13 00:59+01:00", "4"),
        ("", "2027-03-12T19:00-05:00", "3.6"),
        ("", "Saturday, 13 March 2027, 9:00 AM", "3.6"),
        ("  grace: 15 minutes\n", "2027-03-13 00:14", "4"),
        ("  grace: 15 minutes\n", "2027-03-13 00:15", "3.6"),
        ("  per: day\n", "2027-03-13 23:59", "3.6"),
        ("  per: day\n", "2027-03-14 00:00", "3.2"),
        ("  per: day\n  grace: 1h\n", "2027-03-14 00:30", "3.6"),
        ("  per: hour\n", "2027-03-13 02:00", "2.8"),
        ("  per: day\n  at most: 25%\n", "2027-03-20 00:00", "3"),
        ("  per: day\n", "2027-04-20 00:00", "0"),
        ("extensions:\n  - student: ana\n    until: 2027-03-15 12:00\n", "2027-03-15 12:00", "4"),
        ("  per: day\nextensions:\n  - student: ana\n    until: 2027-03-15 12:00\n", "2027-03-15 12:01", "3.6"),
        (overrides(student="ana", exercise="total", score=3), "2027-03-20 00:00", "3"),
        (overrides(student="ana", score=1), "2027-03-20 00:00", "2.6"),
    ],
)
def test_the_late_policy(out, policy, time, final):
    assert finals(out, LATE + policy + handed_in(time))["ana"] == final


@pytest.mark.parametrize(
    ("policy", "final"), [("10%", "1.6"), ("10%\n  percent of: earned", "1.8"), ("0.5 points", "1.5")]
)
def test_what_a_penalty_is_taken_from(out, policy, final):
    assert finals(out, LATE.replace("10%", policy) + handed_in("2027-03-13 09:00", "007"))["007"] == final


@pytest.mark.parametrize(
    ("due", "per", "time", "final"),
    [
        ("2027-07-01 12:00", "day", "2027-07-01 11:01 UTC", "3.6"),  # noon is 11:00 UTC in summer
        ("2027-03-27 23:59", "day", "2027-03-29 00:30", "3.2"),  # 23.5 hours, but past the second midnight
        ("2027-10-30 23:59", "day", "2027-10-31 23:30", "3.6"),  # 24.5 hours, but before it
        ("2027-03-28 00:30", "hour", "2027-03-28 02:30", "3.6"),  # one real hour
    ],
)
def test_daylight_saving(out, due, per, time, final):
    assert finals(out, LATE.replace("2027-03-12 23:59", due) + f"  per: {per}\n" + handed_in(time))["ana"] == final


def test_a_policy_with_too_little_to_go_on_says_so(out):
    printed = decide(out, LATE + handed_in("2026-03-12 20:00")).stdout
    assert "No time is known, so counted as on time: Ben Okafor (007)." in printed
    assert "Nothing was handed in within 365 days of 2027-03-12 23:59 GMT" in printed


def test_the_time_comes_from_the_export_unless_the_instructor_gives_one(tmp_path):
    files = {"ana/lab/lab.py": FULL, "ana/lab/timestamp.txt": "2027-03-14 08:00:00 UTC"}
    grade(tmp_path, files, "--assignment", "lab")
    assert finals(tmp_path / "out", LATE + "  per: day\n") == {"ana": "3.2"}
    explanation = "2 days late (handed in 2027-03-14 08:00 GMT, due 2027-03-12 23:59 GMT): 0.8 deducted"
    assert column(tmp_path / "out", "adjustments") == {"ana": explanation}
    assert finals(tmp_path / "out", LATE + handed_in("2027-03-12 10:00")) == {"ana": "4"}
    assert "needs `due" in refusal(decide(tmp_path / "out", "late:\n  penalty: 10%"))


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (overrides(student="Ben Okafur"), 2, "Did you mean 'Ben Okafor'?"),
        (overrides(exercise="sigmod"), 3, "Did you mean 'sigmoid'?"),
        (overrides(score=15), 4, "from 0 to 2"),
        (overrides(score=-1), 4, "from 0 to 2"),
        (overrides(score="nan"), 4, "from 0 to 2"),
        (overrides(reason=""), 2, "needs `reason"),
        (overrides(reason="Appeal: upheld"), 5, "put quotes round"),
        (overrides(reason='"Appeal') + "\n\n", 5, "put quotes round"),
        (overrides() + override(), 6, "line 2 already overrides"),
        (overrides() + override(student="ana").replace("-", " "), 6, "`student` is already on line 2"),
        (overrides().replace("score", "scor"), 4, "Did you mean 'score'?"),
        ("# Lab 1\noverides:\n", 2, "Did you mean 'overrides'?"),
        ("dropped:sigmoid", 1, "space after the colon"),
        ("dropped: [logit]", 1, "no graded exercise 'logit'"),
        ("dropped: sigmoid, probability_to_odds, odds_to_probability", 1, "every exercise is dropped"),
        ("no submission: none", 1, "must be blank or zero"),
        (handed_in("2027-03-12 10:00Z"), 2, "without a `late` policy"),
        (LATE.replace("London", "Londn"), 1, "Did you mean 'Europe/London'?"),
        (LATE.replace("Europe/London", "EST"), 1, "like Europe/London"),
        (LATE.partition("\n")[2], 2, "needs a time zone"),
        (LATE.replace("10%", "10"), 4, "like 10% or 2 points"),
        (LATE + "  grace: 15\n", 5, "like 15 minutes"),
        (LATE + "  per: week\n", 5, "day or hour"),
        (LATE + "extensions:\n  - student: ana\n    until: 2026-03-15 12:00\n", 7, "ends before the deadline"),
        *(
            (LATE + handed_in(time), 7, cause)
            for time, cause in {
                "2027-02-30 10:00": "is not a date",
                "2027-03-12 23:5": "is not a date",
                "2027-03-12 23:59 EST": "is not a date",
                "2027-03-12 23:59 UTC+2": "is not a date",
                "2027-03-12": "no time of day",
                "12 March 23:59": "no year",
                "0227-03-12 23:59": "no year",
                "03/04/2027 10:00": "which day and month",
                "Monday 12 March 2027 10:00": "that date is a Friday",
                "2027-03-28 01:30": "does not exist in Europe/London",
                "2027-10-31 01:30": "2027-10-31 01:30+01:00 or 2027-10-31 01:30+00:00",
            }.items()
        ),
    ],
)
def test_a_mistake_names_its_line(out, text, line, cause):
    message = refusal(decide(out, text))
    assert f"decisions.yaml, line {line}: " in message and cause in message


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_file_as_an_editor_saves_it(out, encoding):
    text = "Overrides:\r\n\t- Student:\xa0Ana Núñez\r\n\t\texercise: sigmoid\r\n\t\tscore: 1\r\n\t\treason: Copied\r\n"
    (out / "decisions.yaml").write_bytes(text.encode(encoding))
    assert logitlab("report", out).returncode == 0
    assert column(out, "final")["ana"] == "3"


def test_a_mistake_is_reported_before_grading(out):
    before = (out / "results.json").read_bytes()
    decide(out, overrides(student="nobody"))
    assert "line 2" in refusal(regrade(out, {"cy.py": FULL}, status=2))
    assert (out / "results.json").read_bytes() == before and not (out / ".journal.jsonl").exists()
