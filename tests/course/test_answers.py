"""The bundled course, against its audit and against model-written, model-labelled answers."""

import pytest
from kit import grade, logitlab
from samples import ANSWERS

from logitlab.assignments import open_assignment
from logitlab.course import Course, bank
from logitlab.handout.schemes import stored_scheme

# Noted while collecting, since the first command that runs would renew them.
COURSE = Course.open()
STALE_AT_START = bank.stale_units(COURSE, COURSE.bank_folder, COURSE.seed, COURSE.units)
WHOLE = open_assignment()
STALE_AT_START += [name for name in WHOLE.catalogue if not stored_scheme(WHOLE, name)]


@pytest.fixture(scope="module", params=[0, 1], ids="seed {}".format)
def students(request, tmp_path_factory):
    """Student k hands in the k-th answer to every function."""
    count = max(map(len, ANSWERS.values()))
    sources = ([answers[k][2] for answers in ANSWERS.values() if k < len(answers)] for k in range(count))
    files = {f"{k}.py": "\n".join(["import numpy as np", *each]) for k, each in enumerate(sources)}
    return grade(tmp_path_factory.mktemp("answers"), files, "--seed", request.param, only=",".join(ANSWERS))


def marks_of(students, function):
    for k, (verdict, note, _) in enumerate(ANSWERS[function]):
        yield verdict, note, students[str(k)]["exercises"][function]


@pytest.mark.parametrize("function", ANSWERS)
def test_every_answer_gets_the_right_mark(students, function):
    misses = []
    for verdict, note, mark in marks_of(students, function):
        fails = mark["status"] in ("failed", "error", "timeout") and mark["score"] < mark["max_score"]
        if not (mark["status"] == "passed" if verdict == "right" else fails):
            misses.append(f"{verdict} | {note}: {mark['status']}")
    assert misses == []


def test_pitfalls_are_among_the_first_two_named(request, students):
    """The stored bank names them all. On a drawn one, an answer that diverges can match no trace."""
    marks = [each for function in ANSWERS for each in marks_of(students, function)]
    labelled = [(verdict, note, mark["pitfalls"]) for verdict, note, mark in marks if verdict not in ("right", "wrong")]
    misses = [(verdict, note, named) for verdict, note, named in labelled if verdict not in named[:2]]
    allowed = len(labelled) // 200 if request.node.callspec.params["students"] else 0
    assert len(misses) <= allowed, misses


def test_the_audit_passes():
    run = logitlab("audit")
    assert run.returncode == 0, run.stdout


def test_the_stored_bank_is_up_to_date():
    """An installed course is read-only, so its bank and its public cases must never need drawing again."""
    assert STALE_AT_START == []
