"""The bundled course, against model-written, model-labelled answers."""

import pytest

from tests.helpers.commands import graded_students
from tests.helpers.samples import ANSWERS


@pytest.fixture(scope="module", params=[0, 1], ids="seed {}".format)
def students(request, tmp_path_factory):
    """Student k hands in the k-th answer to every function."""
    count = max(map(len, ANSWERS.values()))
    sources = ([answers[k][2] for answers in ANSWERS.values() if k < len(answers)] for k in range(count))
    files = {f"{k}.py": "\n".join(["import numpy as np", *each]) for k, each in enumerate(sources)}
    return graded_students(tmp_path_factory.mktemp("answers"), files, "--seed", request.param, only=",".join(ANSWERS))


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
