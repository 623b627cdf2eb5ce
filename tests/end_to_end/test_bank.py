"""Which edits of a course change its inputs, its expected values, or neither; and who may write into it."""

import json
import shutil
import zipfile

import pytest

from logitlab.assignments import open_assignment
from logitlab.authoring.drawing import key_of
from logitlab.authoring.loading import load_unit
from logitlab.course import Course
from tests.helpers.commands import check, logitlab, refusal
from tests.helpers.courses import bank_file
from tests.helpers.files import contents_of, edit, write
from tests.helpers.results import students_in

SOLUTION, GRADER, INPUTS = "solutions/lines.py", "graders/lines/test_lines.py", "graders/lines/inputs.py"
COURSE = {
    "course.toml": "",
    "solutions/slope.txt": "2",
    SOLUTION: '''
from pathlib import Path


def line(x: float) -> float:
    """Return the line's height at x."""
    return float(Path(__file__).with_name("slope.txt").read_text()) * x
''',
    INPUTS: """
from logitlab.authoring import drawn

WIDEST = 9


def between(rng, low):
    return rng.uniform(low, WIDEST)


@drawn
def numbers(draw, rng, low=1):
    return between(rng, low)
""",
    GRADER: """
from hypothesis import strategies as st

from graders.lines import inputs
from logitlab.authoring import Exercise
from solutions import lines

line = Exercise(lines.line, hints=["Look at the slope."])
line.check("small numbers", inputs.numbers(), cases=5, examples=[0.5])
line.check("negative numbers", st.floats(1, 9).map(lambda x: -x), cases=5)
line.mistake("flat", "Your line is flat.", "Try two numbers.", lambda x: 1.0)
""",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("lines"), COURSE)
    assert logitlab("build", "--course", folder).returncode == 0
    return folder


@pytest.fixture
def course(built, tmp_path):
    return shutil.copytree(built, tmp_path / "course")


def scheme(course):
    return open_assignment(course).bank.scheme("line")


def inputs(course):
    return [[key_of(case.args) for case in check.cases] for check in scheme(course).checks]


def slope(course):
    [(x,), (height,)] = vars(scheme(course).checks[1].cases[0]).values()
    return height / x


def test_wording_is_mended_at_once_and_is_no_part_of_the_bank(built, course, tmp_path):
    for old, new in {"small numbers": "little ones", "line is flat": "line is level", "the slope": "the rise"}.items():
        edit(course / GRADER, old, new)
    edit(course / INPUTS, "    return rng", '    """Any at all."""\n    # a comment\n    return rng')
    before = contents_of(course)
    _, student = check(write(tmp_path / "a.py", "def line(x):\n    return 1.0"), "--course", course)
    assert "line is level" in student["exercises"]["line"]["feedback"]
    hint = logitlab("hint", "line", "--course", course)
    assert "the rise" in hint.stdout and "logitlab build" in hint.stderr
    assert logitlab("handout", tmp_path / "handout", "--course", course).returncode == 0
    assert "line is level" in (tmp_path / "handout/_checks/cases/line.json").read_text()
    assert contents_of(course) == before

    assert logitlab("build", "--course", course).stdout.split() == ["Wrote", str(course / "graders/wording/lines.json")]
    assert logitlab("list", "--course", course).stderr == ""
    with zipfile.ZipFile(course / bank_file("lines")) as bank:
        assert not any(word in bank.read(name) for name in bank.namelist() for word in (b"numbers", b"Your", b"Look"))


def test_mended_wording_makes_no_earlier_mark_stale_but_a_mended_solution_does(course, tmp_path):
    def stale_after(student):
        folder = write(tmp_path / student, {f"{student}.py": "def line(x):\n    return 1.0"})
        logitlab("grade", folder, "--out", tmp_path / "out", "--course", course)
        return [id for id, each in students_in(tmp_path / "out").items() if each["stale"]]

    assert stale_after("ana") == []
    edit(course / GRADER, "line is flat", "line is level")
    assert stale_after("bo") == []
    edit(course / SOLUTION, "* x", "* x * 2")
    assert stale_after("cy") == ["ana", "bo"]


def test_a_check_keeps_its_inputs_under_another_name_place_and_weight(built, course):
    lines = (course / GRADER).read_text().splitlines()
    lines[-3:-1] = lines[-2].replace('"negative numbers"', '"minus"'), lines[-3].replace("cases", "weight=2, cases")
    write(course / GRADER, "\n".join(lines).replace("graders.lines import inputs", "graders.shared import x as inputs"))
    write(course / "graders/shared/x.py", COURSE[INPUTS])
    (course / INPUTS).unlink()
    assert inputs(course) == inputs(built)[::-1]


@pytest.mark.parametrize(
    ("file", "old", "new", "changed"),
    [
        (INPUTS, "WIDEST = 9", "WIDEST = 8", 0),
        (INPUTS, "uniform(low,", "uniform(2 * low,", 0),
        (INPUTS, "low=1", "low=2", 0),
        (GRADER, "numbers()", "numbers(low=3)", 0),
        (GRADER, "x: -x", "x: -2 * x", 1),
    ],
)
def test_only_a_changed_check_is_drawn_again(built, course, file, old, new, changed):
    edit(course / file, old, new)
    before, after = inputs(built), inputs(course)
    assert after[1 - changed] == before[1 - changed] and after[changed] != before[changed]


STRATEGIES = {
    "indentation": ("def f(x):\n    if x > 5:\n        x += 1\n{}return x + 1\n    return x", "        ", "    "),
    "a bound near 1": ("def f(x, top=1 - {}):\n    return top * x", "1e-12", "1e-15"),
    "a type": ("KIND = {}\ndef f(x):\n    return float(KIND(x))", "float", "int"),
    "an object": (
        "class K:\n    def __init__(self, k):\n        self.k = k\nk = K({})\nf = lambda x: k.k * x",
        "2",
        "3",
    ),
    "a space": ("f = lambda x: len({}) * x", "'ab'", "'ab '"),
}


@pytest.mark.parametrize(("code", "old", "new"), STRATEGIES.values(), ids=STRATEGIES)
def test_a_small_change_to_a_strategy_is_noticed(course, code, old, new):
    def fingerprint(value):
        write(course / GRADER, f"{COURSE[GRADER]}{code.format(value)}\nline.check('more', st.floats(1, 9).map(f))")
        return load_unit(Course.open(course), "lines")[0].fingerprints[-1]

    assert fingerprint(old) == fingerprint(old) != fingerprint(new)


def test_a_check_is_the_same_wherever_the_course_lies(course, tmp_path):
    reads = "HERE = Path(__file__).parent\nf = lambda x: x * len(HERE.name) * len(Path(__file__).name)"
    edit(course / GRADER, None, f"from pathlib import Path\n{reads}\nline.check('more', st.floats(1, 9).map(f))")
    here, there = (
        load_unit(Course.open(each), "lines")[0] for each in (course, shutil.copytree(course, tmp_path / "b"))
    )
    assert here.fingerprints == there.fingerprints


def test_checks_with_one_strategy_keep_their_own_inputs_when_they_change_places(course):
    twins = [f"line.check('{name}', st.floats(20, 30), cases=3, weight={len(name)})" for name in ("one", "other")]
    write(course / GRADER, "\n".join([COURSE[GRADER], *twins]))
    one, other = inputs(course)[2:]
    write(course / GRADER, "\n".join([COURSE[GRADER], *reversed(twins)]))
    assert inputs(course)[2:] == [other, one] != [one, other]


def test_a_checks_name_that_the_solution_uses_is_code_there(course):
    edit(course / SOLUTION, "* x", '* x * len("small numbers") / 13')
    assert slope(course) == pytest.approx(2)
    edit(course / SOLUTION, "small numbers", "negative numbers")
    assert slope(course) == pytest.approx(2 * 16 / 13)


def test_a_file_that_is_saved_during_a_renewal_counts(course):
    saves = f"Path({str(course / SOLUTION)!r}).write_text({COURSE[SOLUTION].replace('* x', '* x * 2')!r})"
    edit(course / GRADER, None, f"from pathlib import Path\n{saves}")
    assert slope(course) == pytest.approx(4)


def test_an_authors_own_tests_are_no_part_of_grading(course):
    write(course / "graders/lines/test_own.py", "import pytest\npytest.importorskip('nope')\ndef test_it(): pass")
    run = logitlab("list", "--course", course)
    assert (run.returncode, run.stderr) == (0, "")
    edit(course / GRADER, None, "import pytest\npytest.importorskip('nope')")
    assert "test_lines.py, line 14: Skipped" in refusal(logitlab("list", "--course", course))


def test_a_new_check_or_example_leaves_the_drawn_inputs_and_build_stores_what_was_graded_on(built, course):
    edit(course / GRADER, "examples=[0.5]", "examples=[0.25, 0.75]")
    edit(course / GRADER, None, 'line.check("more", inputs.numbers(), cases=5)')
    (small, negative), graded_on = inputs(built), inputs(course)
    assert graded_on[:2] == [[key_of(0.25), key_of(0.75), *small[1:]], negative]
    assert set(graded_on[2]).isdisjoint(small)
    assert logitlab("build", "--course", course).stdout.count("Drew the inputs of line's check") == 1
    assert inputs(course) == graded_on


@pytest.mark.parametrize(("file", "old", "new"), [(SOLUTION, "* x", "* x * 3"), ("solutions/slope.txt", "2", "6")])
def test_a_changed_solution_or_data_file_renews_the_values_on_the_same_inputs(built, course, tmp_path, file, old, new):
    work = write(tmp_path / "a.py", "def line(x):\n    return 6 * x")
    edit(course / file, old, new)
    assert inputs(course) == inputs(built) and slope(course) == pytest.approx(6)
    assert check(work, "--course", course)[0] == 0
    logitlab("gradescope", tmp_path / "a.zip", "--course", course)
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        archive.extractall(tmp_path / "image")
    run = logitlab("check", work, "--course", tmp_path / "image/course")
    assert (run.returncode, run.stderr) == (0, "")


def test_a_stored_input_that_is_now_disputed_is_kept_until_a_redraw_is_asked_for(built, course):
    disputed = scheme(built).checks[0].cases[2].args[0]
    edit(course / GRADER, None, f"line.sound(lambda x: 2 * x + (x == {disputed!r}))")
    run = logitlab("list", "--course", course)
    assert run.returncode == 3 and "test_lines.py, line 13" in run.stderr and "--redraw --only line" in run.stderr
    assert logitlab("build", "--course", course, "--redraw", "--only", "line").returncode == 0
    assert key_of(disputed) not in inputs(course)[0]


def test_lost_wording_is_made_again_with_the_same_inputs(built, course):
    shutil.rmtree(course / "graders/wording")
    assert inputs(course) == inputs(built) and scheme(course).pitfalls["flat"].hint == "Try two numbers."


def test_a_cache_that_cannot_be_written_costs_only_time(built, course, tmp_path, monkeypatch):
    monkeypatch.setenv("LOGITLAB_CACHE", str(write(tmp_path / "a-file", "")))
    edit(course / SOLUTION, "* x", "* x * 2")
    assert logitlab("handout", tmp_path / "handout", "--course", course).returncode == 0


def test_a_damaged_scheme_is_not_blamed_on_its_grader(built, course):
    with (
        zipfile.ZipFile(built / bank_file("lines")) as sound,
        zipfile.ZipFile(course / bank_file("lines"), "w") as bank,
    ):
        bank.writestr("index.json", sound.read("index.json"))
        bank.writestr("line.json", "{}")
    assert "lines.zip is damaged" in refusal(logitlab("list", "--course", course))


def test_a_bank_that_cannot_be_read_gets_one_line_and_is_left_alone(course):
    with zipfile.ZipFile(path := course / bank_file("lines"), "w") as bank:
        bank.writestr("index.json", json.dumps({"format": 99, "new": []}))
    for command in ("list", "build"):
        assert "lines.zip has the format 99" in (line := refusal(logitlab(command, "--course", course)))
        assert "Upgrade logitlab" in line
    write(path, cut := path.read_bytes()[:40])
    assert "lines.zip is damaged. Restore it" in refusal(logitlab("list", "--course", course))
    assert path.read_bytes() == cut
