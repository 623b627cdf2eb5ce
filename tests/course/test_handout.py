"""What a handout holds, and what it must not."""

import ast
import base64
import json
import re
import subprocess
import sys
import zlib

import nbformat
import numpy as np
import pytest

from logitlab.authoring.drawing import draw_scheme, key_of
from logitlab.authoring.loading import load_unit
from logitlab.authoring.tracing import alternatives
from logitlab.handout import notebook_of, notebook_pieces
from logitlab.handout.bundle import PORTABLE
from logitlab.portable.checking.calling import call_all
from logitlab.portable.checking.scheme import Scheme, Wording
from logitlab.portable.checking.verdict import judge
from tests.helpers.courses import UNITS


def texts_in(folder):
    """Return every file's text by name, with the notebooks' cells and the packages packed in them laid open."""
    texts = {}
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        texts[name] = path.read_text(encoding="utf-8")
        if path.suffix == ".ipynb":
            texts[name] = "\n".join(cell.source for cell in nbformat.reads(texts[name], 4).cells)
            [packed] = re.findall(r'b64decode\("(.+?)"', texts[name])
            members = json.loads(zlib.decompress(base64.b64decode(packed)))
            texts |= {f"{name}/{member}": text for member, text in members.items()}
    return texts


def code_lines(path):
    """Return the lines of the functions' bodies, but for those that are too short to be anyone's own."""
    source = path.read_text(encoding="utf-8")
    functions = [node for node in ast.walk(ast.parse(source)) if isinstance(node, (ast.FunctionDef, ast.Lambda))]
    bodies = [[f.body] if isinstance(f, ast.Lambda) else f.body[bool(ast.get_docstring(f)) :] for f in functions]
    lines = source.split("\n")
    found = {line.strip() for body in bodies for line in lines[body[0].lineno - 1 : body[-1].end_lineno]}
    return {line for line in found if len(line) > 16}


def carried(text):
    scheme, wording = json.loads(text)
    return Scheme.from_json(scheme, Wording(**wording))


def leaked(lines, texts):
    shown = {line.strip() for text in texts.values() for line in text.split("\n")}
    return lines & shown


def verdict_on(scheme, function):
    outcomes = [call_all(function, [case.args for case in check.cases]) for check in scheme.checks]
    return judge(scheme, [[alternatives(outcome)[0] for outcome in of_check] for of_check in outcomes])


@pytest.fixture(scope="module")
def texts(released):
    return texts_in(released[1])


@pytest.fixture(scope="module", params=UNITS)
def exercises(request, assignment):
    return load_unit(assignment.course, request.param)


def test_no_line_of_a_solution(texts, assignment):
    lines = set().union(*(code_lines(assignment.course.solution_file(unit)) for unit in UNITS))
    assert len(lines) > 40
    assert not leaked(lines, texts)
    assert leaked(lines, {"a leak": assignment.course.solution_file("odds").read_text(encoding="utf-8")})


def test_no_line_of_a_mistake(texts, assignment):
    lines = set().union(*(code_lines(file) for unit in UNITS for file in assignment.course.grader_files(unit)))
    assert not leaked({line for line in lines if not re.search(r"default_rng|\bimport ", line)}, texts)


def test_no_public_case_is_a_hidden_one(texts, assignment, exercises):
    for exercise in exercises:
        copies = {text for name, text in texts.items() if name.endswith(f"cases/{exercise.name}.json")}
        checks = [check for text in copies for check in carried(text).checks]
        public = {key_of(case.args) for check in checks for case in check.cases}
        hidden = {key_of(case.args) for check in assignment.bank.scheme(exercise.name).checks for case in check.cases}
        assert public or exercise.options
        assert not public & hidden


def test_nor_one_of_another_seed(released, assignment):
    for exercise in load_unit(assignment.course, "odds")[::3]:
        schemes = released[0].schemes[exercise.name], draw_scheme(assignment.course, exercise, 271828, {})
        public, hidden = ({key_of(case.args) for check in s.checks for case in check.cases} for s in schemes)
        assert not public & hidden


def test_a_question_keeps_only_its_letters(texts, assignment):
    everything = "\n".join(texts.values())
    questions = [scheme for name in assignment.catalogue if (scheme := assignment.bank.scheme(name)).options]
    assert questions
    for hidden in questions:
        public = carried(texts[f"_checks/cases/{hidden.name}.json"])
        assert public == Scheme(hidden.name, [], [], options=dict.fromkeys(sorted(hidden.options)))
        assert list(public.options) == sorted(public.options)
        assert not any(json.dumps(pitfall.explanation)[1:-1] in everything for pitfall in hidden.pitfalls.values())


def test_public_checks_pass_sound_answers_and_name_mistakes(released, assignment, exercises):
    unnamed = []
    for exercise in (exercise for exercise in exercises if not exercise.options):
        scheme = released[0].schemes[exercise.name]
        for function in [exercise.solution, *exercise.sound_answers]:
            assert verdict_on(scheme, function).status == "passed", exercise.name
        for spelling in (spelling for spelling in exercise.wrong_answers if spelling.pitfalls):
            verdict = verdict_on(scheme, spelling.function)
            assert verdict.status != "passed", spelling
            # Stored values cannot recognise an answer that differs from call to call.
            if spelling.pitfalls[0] not in verdict.pitfalls and verdict == verdict_on(scheme, spelling.function):
                unnamed.append(f"{exercise.name}: {spelling} is {verdict.status} {verdict.pitfalls}")
    assert not unnamed, "\n".join(unnamed)


def test_the_edges_survive(released):
    def inputs(name):
        return {
            float(x) for check in released[0].schemes[name].checks for c in check.cases for x in np.ravel(c.args[0])
        }

    assert {0.0, 1000.0, -1000.0} <= inputs("sigmoid")
    assert 0.0 in inputs("odds_to_probability")


def test_the_carried_code_is_the_graders_own(texts):
    files = {path.relative_to(PORTABLE).as_posix(): path.read_text(encoding="utf-8") for path in PORTABLE.rglob("*.py")}
    [in_notebook] = {name.split("/")[1] for name in texts if name.startswith("odds.ipynb/")}
    assert "running/loader.py" in files
    for folder in ("_checks", f"odds.ipynb/{in_notebook}"):
        assert {name: texts[f"{folder}/{name}"] for name in files} == files


def test_the_carried_code_is_python_3_10_and_needs_no_logitlab(texts):
    for name in (name for name in texts if name.endswith(".py")):
        tree = ast.parse(texts[name], feature_version=(3, 10))
        imports = [ast.unparse(node) for node in ast.walk(tree) if isinstance(node, (ast.Import, ast.ImportFrom))]
        assert not [line for line in imports if "logitlab" in line], name


def test_the_carried_code_uses_nothing_that_python_3_10_lacks(released, tmp_path):
    options = "--python-version=3.10", "--no-site-packages", "--config-file=", f"--cache-dir={tmp_path}"
    (tmp_path / "too_new.py").write_text("import warnings\nwarnings.catch_warnings(action='ignore')")
    line = [sys.executable, "-m", "mypy", *options, "_checks", tmp_path / "too_new.py"]
    report = subprocess.run(line, cwd=released[1], capture_output=True, text=True).stdout
    absent = re.compile(r'module named "(numpy|matplotlib|IPython|pytest)')
    errors = [line for line in report.split("\n") if ": error: " in line and not absent.search(line)]
    assert errors and all("too_new.py" in error for error in errors), report


def test_notebooks_are_valid_and_small(released):
    for unit in UNITS:
        path = released[1] / f"{unit}.ipynb"
        nbformat.validate(json.loads(path.read_bytes()))
        assert path.stat().st_size < 400_000


def test_one_notebook_for_the_whole_selection(released, assignment):
    pieces = notebook_pieces(released[0])
    nbformat.validate(json.loads(notebook_of(pieces)))
    assert len({piece.cell["id"] for piece in pieces}) == len(pieces)
    assert [piece.role for piece in pieces].count("set-up") == 1
    assert [piece.exercise for piece in pieces if piece.role == "answer"] == [task.name for task in assignment.tasks]
