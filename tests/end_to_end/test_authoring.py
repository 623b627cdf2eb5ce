"""docs/authoring.md, followed through the real commands; then each way in which that course can be broken."""

import json
import re
import shlex
import shutil
import tomllib

import pytest

from logitlab.assignments import open_assignment
from logitlab.authoring import building
from logitlab.course import Course
from tests.helpers.commands import logitlab, refusal
from tests.helpers.courses import grader_file
from tests.helpers.files import ROOT, edit, write

PAGE = (ROOT / "docs" / "authoring.md").read_text(encoding="utf-8")
SOLUTION, GRADER, SETTINGS = "mine/solutions/ridge.py", f"mine/{grader_file('ridge')}", "mine/course.toml"
NOTES = "mine/graders/ridge/teaching.toml"
RIGHT = """
import numpy as np

def fit_ridge(X, y, lam):
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    return Vt.T @ (s / (s**2 + lam) * (U.T @ y))
"""


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def files_of(heading):
    """Return the section's code blocks by the file name that introduces each."""
    section = PAGE.split(f"# {heading}\n")[1].split("\n#")[0]
    return dict(re.findall(r"`([\w/.]+)`:\n\n```\w+\n(.*?)```", section, re.DOTALL))


INIT, BUILD, AUDIT, CHECK = (shlex.split(line)[1:] for block in blocks("sh") for line in block.splitlines())


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = write(
        tmp_path_factory.mktemp("author"), {SETTINGS: "", **files_of("Add an exercise"), **files_of("Teaching notes")}
    )
    run = logitlab(*BUILD, cwd=folder)
    assert run.returncode == 0, run.stderr
    return folder


@pytest.fixture
def desk(built, tmp_path):
    return shutil.copytree(built, tmp_path / "desk")


def add_question(desk):
    edit(desk / NOTES, None, '[penalty-helps-training]\ntitle = "A title"\nadvice = "Some advice."')
    for name, code in files_of("Concept questions").items():
        edit(desk / name, None, code)


def marks(desk):
    return json.loads(logitlab(*CHECK, "--json", cwd=desk).stdout)["students"][0]["exercises"]


def test_the_new_exercise_passes_its_audit(built):
    run = logitlab(*AUDIT, cwd=built)
    assert run.returncode == 0, run.stdout
    assert re.search(r"[1-9]\d* mutants caught", run.stdout)


def test_the_stub_sets_the_task_and_hides_the_solution(built):
    stub = (built / "mine/exercises/ridge.py").read_text(encoding="utf-8")
    assert "Return the w that minimises" in stub and "solve" not in stub


def test_the_wrong_answer_gets_the_feedback_on_the_page(built):
    run = logitlab(*CHECK, cwd=built)
    assert run.returncode == 1
    assert " ".join(blocks("text")[0].split()) in " ".join(run.stdout.split())


def test_a_right_answer_earns_the_points_in_the_settings(desk):
    write(desk, {"answer.py": RIGHT, **files_of("Settings")})
    mark = marks(desk)["fit_ridge"]
    assert (mark["status"], mark["score"]) == ("passed", 5)
    assert open_assignment(desk / "mine").tasks[0].limits.seconds == 20
    assert re.search(r"fit_ridge +5 +penalty-everywhere", logitlab("list", "--course", "mine", cwd=desk).stdout)


def test_the_question_is_audited_and_marked(desk):
    add_question(desk)
    assert [logitlab(*command, cwd=desk).returncode for command in (BUILD, AUDIT)] == [0, 0]
    write(desk, {"answer.py": 'def more_penalty():\n    return {"a", "b"}\n'})
    mark = marks(desk)["more_penalty"]
    assert (mark["score"], mark["pitfalls"]) == (0, ["penalty-helps-training"])


def test_init_copies_the_course_with_a_private_seed(tmp_path, desk):
    """The small course stands in for the bundled one, whose bank is slow to draw."""
    building.copy_course(Course.open(desk / "mine"), tmp_path / "mine")
    settings = tomllib.loads((tmp_path / SETTINGS).read_text(encoding="utf-8"))
    assert settings["points"] == {"fit_ridge": 2}
    assert open_assignment(tmp_path / "mine").bank.digest != open_assignment(desk / "mine").bank.digest
    assert logitlab("check", "mine/solutions", "--course", "mine", cwd=tmp_path).returncode == 0


def test_init_leaves_an_existing_course_alone(desk):
    run = logitlab(*INIT, cwd=desk)
    assert run.returncode == 2 and "not an empty folder" in run.stderr
    assert (desk / SETTINGS).read_text() == ""


def test_a_thin_bank_is_topped_up(desk):
    """The wrong answer is right on just the cases that were first drawn."""

    def penalties():
        [check] = open_assignment(desk / "mine").bank.scheme("fit_ridge").checks
        return [case.args[-1] for case in check.cases]

    edit(desk / GRADER, "cases=50", "cases=2")
    thin = penalties()
    slip = f"(lam if lam in {thin} else 2 * lam)"
    edit(desk / GRADER, None, f"fit_ridge.unsound(lambda X, y, lam: ridge.fit_ridge(X, y, {slip}))")
    assert penalties()[:-1] == thin
    write(desk, {"answer.py": RIGHT.replace("+ lam", f"+ {slip}")})
    assert marks(desk)["fit_ridge"]["status"] == "failed"


TWINS = "for id in ('one', 'two'):\n    fit_ridge.mistake(id, 'Why.', 'How.', fit_ridge.wrong_answers[0].function)"
FAULTS = {
    "a stale stub": (SOLUTION, "There is no intercept", "No intercept", "ridge.py is out of date"),
    "a wrong example": (SOLUTION, "[1.25]", "[1.5]", "example in the solution's docstring is wrong"),
    "a failing solution": (GRADER, "points=2", "banned=['numpy.linalg.solve']", "the solution does not pass"),
    "an uncaught mistake": (GRADER, "+ lam)", "+ lam * np.eye(len(X.T)))", "catches penalty-everywhere"),
    "a misnamed mistake": (GRADER, None, TWINS, "as ['penalty-everywhere', 'one', 'two']"),
    "a surviving mutant": (SOLUTION, "X.T @ y)", "X.T @ y) * 1", "X.T @ y) / 1` passes"),
    "a note for no pitfall": (NOTES, "everywhere]", "everywere]", "Did you mean 'penalty-everywhere'?"),
    "a pitfall with no note": (NOTES, "penalty-everywhere", "imprecise", "penalty-everywhere has no note"),
    "an empty note": (NOTES, "A penalty on every entry", " ", "has an empty title or advice"),
    "a typo in a mistake": (GRADER, "linalg.pinv", "linalg.pinf", "as it does on every case"),
    "a stale equivalent": (GRADER, None, "fit_ridge.equivalent('a -> b', 'Why.')", "`a -> b` is listed as equivalent"),
}


@pytest.mark.parametrize(("name", "old", "new", "fault"), FAULTS.values(), ids=FAULTS)
def test_the_audit_finds(desk, name, old, new, fault):
    edit(desk / name, old, new)
    run = logitlab(*AUDIT, cwd=desk)
    assert run.returncode == 3
    assert fault in run.stdout + run.stderr


def test_the_audit_finds_an_undeclared_option(desk):
    add_question(desk)
    edit(desk / SOLUTION, "    - (b)", "    - (c) Nothing changes.\n    - (b)")
    run = logitlab("audit", "--course", "mine", "--only", "more_penalty", cwd=desk)
    assert run.returncode == 3 and "has the options ['a', 'b', 'c']" in run.stdout


BREAKAGES = {
    "bad TOML": (SETTINGS, None, "title = Ridge", "course.toml is not valid TOML: Invalid value (at line 2"),
    "a mistyped setting": (SETTINGS, None, "sead = 1", "Did you mean 'seed'?"),
    "a mistyped unit": (SETTINGS, None, "units = ['rigde']", "Did you mean 'ridge'?"),
    "a mistyped choice": (SETTINGS, None, "exercises = ['fit_rigde']", "Did you mean 'fit_ridge'?"),
    "mistyped points": (SETTINGS, None, "[points]\nfit_rigde = 1", "Did you mean 'fit_ridge'?"),
    "points in quotes": (SETTINGS, None, "[points]\nfit_ridge = '2'", "`fit_ridge` under [points] must be a positive"),
    "a mistyped limit": (SETTINGS, None, "[limits]\nsecs = 2", "`secs` under [limits] must be `seconds`"),
    "a limit as a table": (SETTINGS, None, "[limits.seconds]\nseconds = 2", "`seconds` under [limits] must be"),
    "a setting in a table": (SETTINGS, None, "[points]\nseed = 1", "Move it above the first [table]"),
    "a syntax error": (GRADER, "def problems(draw, rng):", "def problems(draw, rng)", "line 9: SyntaxError"),
    "an exception": (GRADER, "rng.uniform", "rng.unifrom", "line 11: AttributeError"),
    "an impossible strategy": (GRADER, "problems(), cases", "st.floats(9, 3), cases", "line 15: InvalidArgument"),
    "a sound answer that raises": (GRADER, None, "fit_ridge.sound(lambda X, y, lam: X.nope)", "line 23: on fit_ridge("),
    "a second declaration": (GRADER, None, "again = Exercise(ridge.fit_ridge)", "is also declared in"),
    "too few arguments": (GRADER, ", rng.uniform(0.1, 5)", "", "line 15: ValueError: a case has 2 arguments"),
    "one hint": (GRADER, 'hints=["Set the gradient to 0, and solve for w."]', 'hints="Set it."', "Put it in a list"),
    "an exit": (GRADER, "@drawn", "raise SystemExit\n@drawn", "line 8: SystemExit"),
    "no points": (GRADER, "points=2", "points=0", "Give it a positive number"),
    "a missing function": (GRADER, "ridge.fit_ridge", "ridge.fit_lasso", "has no attribute 'fit_lasso'"),
    "a solution that raises": (SOLUTION, "np.eye(", "np.eyes(", "line 12: on fit_ridge("),
}


def assert_one_line(run, *parts):
    line = refusal(run)
    assert all(part in line for part in parts), line


@pytest.mark.parametrize(("name", "old", "new", "fix"), BREAKAGES.values(), ids=BREAKAGES)
def test_a_broken_course_gets_one_line(desk, name, old, new, fix):
    edit(desk / name, old, new)
    assert_one_line(logitlab(*CHECK, cwd=desk), name, fix)


PROBES = {"return 1 / 0": "line 25: ZeroDivisionError", "return ['leak']": "line 23: the probe returned 'leak'"}


@pytest.mark.parametrize(("body", "cause"), PROBES.items())
def test_a_broken_probe_gets_one_line_in_the_audit(desk, body, cause):
    edit(desk / GRADER, None, f"@fit_ridge.probe\ndef broken(call, scheme, outcomes):\n    {body}")
    logitlab(*BUILD, cwd=desk)
    assert_one_line(logitlab(*AUDIT, cwd=desk), GRADER, cause)


def test_the_audit_finds_misnamed_files(desk):
    files = {"lasso_test.py": "lasso = Exercise(ridge.lasso)", "plot.py": "", "teachings.toml": "", "spare.py": ""}
    write(desk / "mine/graders/ridge", files)
    faults = [line for line in logitlab(*AUDIT, cwd=desk).stdout.splitlines() if "never read" in line]
    assert [re.search(r"ridge/(\S+)", line)[1] for line in faults] == list(files)[:3]


def test_a_note_that_stands_twice_is_found_and_a_deleted_units_shared_note_is_not(desk):
    write(desk, {SETTINGS: "units = ['lasso']", "mine/graders/shared/teaching.toml": (desk / NOTES).read_text()})
    edit(desk / "mine/graders/shared/teaching.toml", None, '[of-lasso]\ntitle = "A title"\nadvice = "Some advice."')
    run = logitlab(*AUDIT, cwd=desk)
    assert "[penalty-everywhere] is also in" in run.stdout and "1 faults" in run.stdout


def test_a_missing_solution_gets_one_line(desk):
    (desk / SOLUTION).unlink()
    assert_one_line(logitlab(*CHECK, cwd=desk), GRADER, "has no solutions. Write them in", SOLUTION)
