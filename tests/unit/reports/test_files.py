"""What `logitlab report` writes, and what it leaves alone."""

import re
import shutil
import unicodedata
from urllib.parse import unquote

import pytest

from logitlab.assignments import open_assignment
from logitlab.course.teaching import teaching_notes
from logitlab.portable.checking.general import GENERAL
from tests.helpers.commands import grade, logitlab
from tests.helpers.courses import COURSE, LESSONS, odds_course
from tests.helpers.files import write
from tests.helpers.results import made_up, mark, report, student
from tests.helpers.work import script, with_sigmoid


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.html")}


def test_the_pages_are_rebuilt_from_the_results_alone(tmp_path):
    course = odds_course(tmp_path / "course")
    write(course, {LESSONS: '[sigmoid-sign]\ntitle = "Backwards"\nadvice = "Plot `it`."\n'})
    files = {"ana.py": with_sigmoid("return 1 / (1 + np.exp(z))"), "bo.py": with_sigmoid("print(z)")}
    grade(tmp_path, files, "--course", course)
    copy = tmp_path / "copy"
    copy.mkdir()
    shutil.copy(tmp_path / "out" / "results.json", copy)
    shutil.rmtree(course)
    assert logitlab("report", copy).returncode == 0
    assert contents(copy) == contents(tmp_path / "out") and len(contents(copy)) == 3
    assert (copy / "grades.csv").read_bytes() == (tmp_path / "out" / "grades.csv").read_bytes()
    page = (copy / "report.html").read_text(encoding="utf-8")
    assert "Backwards" in page and "Plot <code>it</code>." in page
    assert "Returns nothing" in page and "Your function returns None." in page  # no lesson, so the grader's words
    assert "logaddexp" not in (copy / "results.json").read_text()  # as the solution has it


@pytest.mark.parametrize("text", ['[overflow]\ntitle = "No advice"\n', "[overflow\n", "overflow = 3\n"])
def test_a_faulty_lesson_is_refused_before_grading(tmp_path, text):
    course = write(odds_course(tmp_path / "course"), {LESSONS: text})
    submissions = write(tmp_path / "class", {"ana.py": script()})
    run = logitlab("grade", submissions, "--out", tmp_path / "out", "--course", course)
    assert run.returncode == 2 and "teaching.toml" in run.stderr and run.stderr.count("\n") == 1


def test_every_pitfall_of_the_course_has_a_lesson():
    named = {pitfall for listing in open_assignment().catalogue.values() for pitfall in listing.pitfalls}
    assert (named | set(GENERAL)) - set(teaching_notes(COURSE)) == set()


def test_a_folder_without_results_is_refused(tmp_path):
    run = logitlab("report", tmp_path)
    assert run.returncode == 2 and "results.json" in run.stderr and not list(tmp_path.iterdir())


def test_every_id_gets_a_page_of_its_own_on_any_system(tmp_path):
    ids = ["ana", "Bo", "bo", "../up", "..", "/abs", "a/b", "a\\b", "a_b", "CON", "nul.txt", "COM1", "x.", "x", "", " "]
    ids += [
        "é",
        "e\u0301",
        "a:b?*",
        "50%#1",
        "長" * 300,
        "長" * 301,
        "\ud800",
        "a\nb",
        "Straße",
        "STRASSE",
        "-rf",
        "李",
    ]
    page = report(tmp_path, [student(each, mark(1, code=f"code_{n}_")) for n, each in enumerate(ids)])
    links = re.findall(r'<th scope="row"><a href="([^"]+)"', page)
    names = [unquote(link).removeprefix("feedback/") for link in links]
    assert names[0] == "ana.html" and names[-1] == "李.html"
    assert sorted(names) == sorted(path.name for path in (tmp_path / "feedback").iterdir())
    assert len({unicodedata.normalize("NFC", name.casefold()) for name in names}) == len(ids)
    for n, name in enumerate(names):
        assert len(name.encode()) < 140 and not re.search(r'[<>:"/\\|?*\x00-\x1f]|^[. -]|^(?i:con|nul|com\d)\.', name)
        assert re.findall(r"code_\d+_", (tmp_path / "feedback" / name).read_text(encoding="utf-8")) == [f"code_{n}_"]


def test_only_our_own_stale_pages_are_removed(tmp_path):
    report(tmp_path, [student("stays", 1), student("leaves", 2)])
    write(tmp_path / "feedback", {"mine.html": "<p>Mine</p>", "notes.txt": "Mine"})
    report(tmp_path, [student("stays", 1)])
    assert {path.name for path in (tmp_path / "feedback").iterdir()} == {"stays.html", "mine.html", "notes.txt"}


@pytest.mark.parametrize("name", ["report.html", "feedback/ana.html", "report-anonymous.html"])
def test_someone_elses_page_is_not_overwritten(tmp_path, name):
    made_up(write(tmp_path, {name: "<p>Mine</p>"}), [student("ana", 1)])
    run = logitlab("report", tmp_path, "--anonymous")
    assert run.returncode == 2 and "not written by logitlab" in run.stderr
    assert (tmp_path / name).read_text() == "<p>Mine</p>"


def test_a_students_page_shows_both_marks_and_nothing_of_anyone_else(tmp_path):
    override = "  - {{student: {0}, exercise: task_0, score: 3, reason: Reason of {0}}}\n"
    (tmp_path / "decisions.yaml").write_text("overrides:\n" + override.format("first") + override.format("second"))
    marks = {n: mark(1, code=f"code_of_{n}", feedback=f"About {n}", fingerprint="same") for n in ("first", "second")}
    report(tmp_path, [student(n, marks[n], 4, name=f"Name {n}", notes=[f"Note on {n}"]) for n in marks])
    page = (tmp_path / "feedback" / "first.html").read_text(encoding="utf-8")
    for text in ("Name first", "code_of_first", "About first", "Note on first", "Reason of first", "Earned: 5"):
        assert text in page
    assert 'id="final">7<' in page and "second" not in page and "report.html" not in page


def test_students_count_once_and_unnamed_answers_are_grouped_by_their_values(tmp_path):
    slip, fine = mark(0, pitfalls=["slip"], fingerprint="a", code="named"), mark()
    unnamed = [mark(0, fingerprint=values, code=f"answer_{n}") for n, values in enumerate("bccc")]
    students = [student("twice", slip, slip), student("once", fine, slip)]
    page = report(tmp_path, students + [student(f"other{n}", each, fine) for n, each in enumerate(unnamed)])
    assert re.search(r'<h3>Slip</h3>\s*<span class="held"><span><b>2</b> of 6', page)
    groups = page.partition('id="unnamed"')[2].partition("</section>")[0]
    assert re.findall(r"<b>(\d)</b> of 6|(answer_\d)", groups) == [
        ("3", ""),
        ("", "answer_1"),
        ("1", ""),
        ("", "answer_0"),
    ]


def test_a_dropped_exercise_counts_neither_for_the_maps_order_nor_as_passed(tmp_path):
    (tmp_path / "decisions.yaml").write_text("dropped: task_0")
    page = report(tmp_path, [student("ana", 4, 1), student("ben", 0, 4)])
    rows = re.findall(r'data-rank="(\d)".*?<bdi>(\w+).*?"number wide">(\d)', page)
    assert rows == [("1", "ana", "0"), ("0", "ben", "1")]


def test_a_folder_that_cannot_be_looked_at_gets_one_line(tmp_path):
    run = logitlab("report", tmp_path / ("a" * 300))
    assert run.returncode == 2 and "Cannot read" in run.stderr


def test_the_first_screen_lists_what_needs_attention(tmp_path):
    nothing = mark(0, status="missing")
    page = report(
        tmp_path,
        [
            student("fine", 4),
            student("slow", mark(0, status="timeout")),
            student("unlucky", mark(0, status="ungraded"), readable=False),
            student("scanned", nothing, readable=False, notes=["It is a PDF."]),
            student("blank", nothing),
            student("absent", nothing, submitted=False, notes=["Nothing was handed in."]),
            student("stranger", 4, on_roster=False),
            student("untidy", 4, notes=["A line was skipped."]),
        ],
    )
    attention = page.partition('id="attention"')[2].partition("</section>")[0]
    assert re.findall(r"<h3>(.*?)</h3>.*?<bdi>(\w+)", attention, re.DOTALL) == [
        ("Ungraded", "unlucky"),
        ("Unreadable", "scanned"),
        ("Not on the roster", "stranger"),
        ("Timed out", "slow"),
        ("No answers found", "blank"),
        ("Read with a note", "untidy"),
        ("Nothing handed in", "absent"),
    ]
    assert attention.count("<bdi>") == 7 and "It is a PDF." in attention
    assert "Not graded yet" in (tmp_path / "feedback" / "unlucky.html").read_text(encoding="utf-8")
