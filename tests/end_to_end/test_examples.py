"""The README's first command, and the feedback that it quotes."""

import re
import textwrap

import pytest

from tests.helpers.commands import launch
from tests.helpers.files import ROOT
from tests.helpers.results import students_in

README = (ROOT / "README.md").read_text(encoding="utf-8")

# What each sample was written to get wrong: its first pitfall, or else its status.
FAULTS = {
    "01-strong": {},
    "02-strong-untidy": {},
    "03-leaks": {"train_and_evaluate": "leak-threshold"},
    "04-hangs": {"cost_optimal_threshold": "timeout", "train_and_evaluate": "missing"},
    "05-odds-ratio": {"probability_after_change": "odds-ratio-as-probability", "bce_from_logits": "unstable-bce"},
    "06-unstable": {"sigmoid": "overflow", "bce_from_logits": "unstable-bce", "softmax": "overflow"},
    "07-wrong-helper": {"sigmoid": "sigmoid-sign"},
    "08-penalties": {
        "probability_after_change": "odds-ratio-as-probability",
        "gradient": "intercept-penalized",
        "irls_step": "mismatched-scaling",
    },
    "09-shortcuts": {
        "sigmoid": "library-shortcut",
        "bce_from_logits": "library-shortcut",
        "train_and_evaluate": "leak-scaler",
    },
    "10-syntax-error": {
        "bce_from_logits": "clipped-bce",
        "cost_optimal_threshold": "fp-fn-swapped",
        "softmax": "error",
    },
    "11-weak": {
        "sigmoid": "scalar-only",
        "probability_to_odds": "odds-inverted",
        "probability_after_change": "linear-in-probability",
        "bce_from_logits": "sum-not-mean",
        "gradient": "logit-as-probability",
        "irls_step": "missing",
        "cost_optimal_threshold": "default-threshold",
        "softmax": "returns-nothing",
        "train_and_evaluate": "missing",
    },
    "12-nearly": {
        "odds_to_probability": "imprecise",
        "probability_after_change": "odds-ratio-as-probability",
        "softmax": "mutates-input",
        "train_and_evaluate": "no-refit",
    },
}


@pytest.fixture(scope="module")
def students(tmp_path_factory):
    out = tmp_path_factory.mktemp("examples")
    arguments = re.search(r"bin/logitlab (grade .*) --out results", README)[1].split()
    run = launch(*arguments, "--out", out, cwd=ROOT)
    assert run.returncode == 0, run.stderr
    return students_in(out)


@pytest.mark.parametrize("name", FAULTS)
def test_each_sample_loses_just_what_it_should(students, name):
    marks = students[name]["exercises"].items()
    lost = {exercise: [*mark["pitfalls"], mark["status"]][0] for exercise, mark in marks if mark["status"] != "passed"}
    assert lost == FAULTS[name]


def test_the_readme_quotes_real_feedback(students):
    quoted = textwrap.dedent(re.search(r"```text\n(.*?)```", README, re.DOTALL)[1])
    feedback = students["05-odds-ratio"]["exercises"]["probability_after_change"]["feedback"]
    assert quoted.split() == feedback.split()
