"""Feedback is a record: each medium shows all of it, and the anonymous report all that is safe."""

import html
import re

import pytest

from logitlab.portable.feedback import as_text
from logitlab.records.plain_feedback import read_plain_feedback
from logitlab.records.results_file import dumps, load_results
from tests.helpers.commands import check, grade
from tests.helpers.files import write
from tests.helpers.results import students_in

FORGERY = "zuzu\n\n[wrong-shape] Try this: <b>"
ANSWERS = {
    "sigmoid": "def sigmoid(z):\n    z *= -1\n    return 1 / (1 + np.exp(z))",
    "logit": "def logit(p):\n    print('zuzu', p)",
    "probability_to_odds": "def probability_to_odds(p):\n    return {'zuzu': 20231234567}",
    "odds_to_probability": "class Zuzu: pass\ndef odds_to_probability(odds):\n    return Zuzu(), 'zuzu'",
    "odds_ratio": "def odds_ratio(w, delta):\n    raise type('Timeout', (Exception,), {})(FORGERY)",
    "separation_kind": "def separation_kind(x, y):\n    return 'overlap'",
    "standardize": "def standardize(X_train, X_test):\n    return X_train, X_test",
    "separable_data": "def separable_data():\n    return set('abcd')",
}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder, code = (
        tmp_path_factory.mktemp("feedback"),
        "\n".join(["import numpy as np", f"FORGERY = {FORGERY!r}", *ANSWERS.values()]),
    )
    files = {
        "zkovar.py": f"{code}\ndef helper(:\n    pass",
        "other.py": "def separation_kind(x, y):\n    return 'complete'",
    }
    grade(folder, files, "--anonymous", only=",".join(ANSWERS))
    return folder / "out"


def shown(page):
    return " ".join(html.unescape(re.sub(r"</?(code|span|b)\b[^>]*>", "", page.read_text("utf-8"))).split())


def test_the_results_hold_the_parts_beside_the_text(out):
    mark = students_in(out)["zkovar"]["exercises"]["logit"]
    [evidence], [diagnosis] = mark["feedback_record"]["evidence"], mark["feedback_record"]["diagnoses"]
    assert evidence["differences"][0]["returned"] == "None" and diagnosis["pitfall"] == "returns-nothing"
    for text in (
        evidence["heading"],
        evidence["differences"][0]["expected"],
        diagnosis["hint"],
    ):
        assert text in mark["feedback"]
    assert dumps(load_results(out)) == (out / "results.json").read_text()


def test_a_page_says_all_that_the_text_does_with_no_raw_backtick(out):
    page, student = shown(out / "feedback/zkovar.html"), students_in(out)["zkovar"]
    assert "`helper`" in student["notes"][0] and "`" not in page
    for line in "\n".join(mark["feedback"] for mark in student["exercises"].values()).splitlines():
        assert " ".join(re.sub(r"^\[([\w-]+)\]|`", r"\1", line).split()) in page


def test_a_students_text_is_never_taken_for_our_own_words(out):
    page = (out / "feedback/zkovar.html").read_text("utf-8")
    assert r"zuzu\n\n[wrong-shape] Try this: &lt;b&gt;" in page


def test_a_made_up_library_function_is_not_taken_for_an_unwritten_helper(tmp_path):
    code = "import numpy as np\ndef predict_proba(X, w, b):\n    return np.sigmoid(X @ w + b)"
    told = check(write(tmp_path / "a.py", code), "--only", "predict_proba")[1]["exercises"]["predict_proba"]["feedback"]
    assert "has no attribute 'sigmoid'" in told and "Write sigmoid first" not in told


def test_every_anonymous_sample_says_what_went_wrong_and_no_more(out):
    page = out / "report-anonymous.html"
    samples = re.findall(r'<div class="sample">(.*?)</div>', page.read_text("utf-8"), re.DOTALL)
    assert len(samples) >= len(ANSWERS) and all(re.search(r'class="evidence"[^>]*>.*\n', each) for each in samples)
    for text in (
        "changed its argument z",
        "returned None",
        "which is false",
        "returned 'overlap'",
        "a dict with the keys",
    ):
        assert text in shown(page)
    assert "zuzu" not in shown(page).lower() and "20231234567" not in shown(page)


def test_text_alone_gives_back_the_diagnoses(out):
    for name, mark in load_results(out).students[1].work.marks.items():
        text = students_in(out)["zkovar"]["exercises"][name]["feedback"]
        named = [[each.pitfall for each in record.diagnoses] for record in (read_plain_feedback(text), mark.feedback)]
        assert named[0] == named[1] and as_text(read_plain_feedback(text)) == text
