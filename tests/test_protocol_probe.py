"""The leak probe costs a right answer nothing, accuses nobody by chance, and copes with junk."""

import numpy as np
import pytest

from graders.protocol_model import Recipe, Study, error_rate
from graders.protocol_probe import find_leaks
from logitlab.checking.calling import Outcome, call_all
from logitlab.course import open_assignment

RIGHT = Recipe(tie_breaks=[min])


@pytest.fixture(scope="module")
def sheet():
    return open_assignment(None, "train_and_evaluate", None).bank.sheet("train_and_evaluate")


def probe(sheet, answer):
    """Return the pitfalls that the probe proves, and how often the answer was called in all."""
    made = []

    def call(calls):
        made.extend(calls)
        return call_all(answer, calls)

    outcomes = [call([case.args for case in check.cases]) for check in sheet.checks]
    return [finding.pitfall for finding in find_leaks(call, sheet, outcomes)], len(made)


def test_a_right_answer_is_called_three_times(sheet):
    assert probe(sheet, RIGHT) == ([], 3)


def test_a_wrong_but_honest_answer_is_not_accused(sheet):
    assert probe(sheet, Recipe(score=error_rate, final_rows="train", tie_breaks=[max]))[0] == []


@pytest.mark.parametrize("seed", range(10))
def test_a_coin_is_not_taken_for_a_leak(sheet, seed):
    rng = np.random.default_rng(seed)
    coin = Recipe(threshold=lambda study: study.thresholds[rng.integers(2)])
    assert probe(sheet, coin)[0] in ([], ["not-reproducible"])


def test_a_leak_is_proved_though_lopsided_labels_make_the_answer_raise(sheet):
    def answer(*args):
        assert np.bincount(Study(*args).y_test).min() > 1
        return tuple(Recipe(final_rows="train+val+test", tie_breaks=[min])(*args).values())

    assert probe(sheet, answer)[0] == ["leak-training"]


JUNK = [None, "C", 1.0, np.nan, 1e308, True, [], {}, {1}, [[1], [1, 2]], np.ones((40, 0)), np.full((40, 2, 3), 0.5)]


@pytest.mark.parametrize("junk", JUNK, ids=lambda junk: repr(junk)[:12])
def test_junk_proves_nothing(sheet, junk):
    for value in junk, (junk, junk), dict.fromkeys(["C", "threshold", "test_probabilities"], junk):
        assert probe(sheet, lambda *args, value=value: value)[0] == []


def test_a_stopped_process_proves_nothing(sheet):
    leaky = Recipe(final_rows="train+val+test", tie_breaks=[min])
    outcomes = call_all(leaky, [case.args for case in sheet.checks[0].cases])
    for made in outcomes, outcomes[:1], []:
        assert find_leaks(lambda calls: [Outcome()] * len(calls), sheet, [made]) == []
