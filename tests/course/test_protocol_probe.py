"""The leak probe costs a right answer little, accuses nobody by chance, and copes with junk."""

from dataclasses import replace

import numpy as np
import pytest

from logitlab.assignments import open_assignment
from logitlab.portable.checking.calling import Outcome, call_all
from tests.helpers.commands import graded_students
from tests.helpers.courses import grader_module, solution

model = grader_module("variants")
ProtocolVariant, Study, error_rate, swapped_cost = (
    model.ProtocolVariant,
    model.Study,
    model.error_rate,
    model.swapped_cost,
)
find_leaks = grader_module("probe").find_leaks

RIGHT = ProtocolVariant(tie_breaks=[min])


@pytest.fixture(scope="module")
def scheme():
    return open_assignment(None, "train_and_evaluate", None).bank.scheme("train_and_evaluate")


def probe(scheme, answer, may_be_random=True):
    """Return the pitfalls that the probe proves, and how often the answer was called in all."""
    made = []

    def call(calls):
        made.extend(calls)
        return [replace(outcome, may_be_random=may_be_random) for outcome in call_all(answer, calls)]

    outcomes = [call([case.args for case in check.cases]) for check in scheme.checks]
    return [finding.pitfall for finding in find_leaks(call, scheme, outcomes)], len(made)


def test_a_right_answer_is_called_only_once_more(scheme):
    assert probe(scheme, RIGHT, may_be_random=False) == ([], 4)


def close_to_the_best(study):
    losses = RIGHT.losses(study)
    return study.Cs[losses <= losses.min() + 0.005]


def with_c(choose):
    """The right answer, but for its choice of C from the study."""
    return lambda *args: replace(RIGHT, pick_c=lambda Cs, losses: choose(Study(*args)))(*args)


@pytest.mark.parametrize("may_be_random", [False, True])
def test_the_test_set_may_not_settle_a_close_contest(scheme, may_be_random):
    def by_test_loss(study):
        close = study._replace(Cs=close_to_the_best(study))
        return close.Cs[ProtocolVariant(c_scored_on="test").losses(close).argmin()]

    assert probe(scheme, with_c(by_test_loss), may_be_random)[0] == ["leak-hyperparameter"]
    assert probe(scheme, with_c(lambda study: close_to_the_best(study).min()), may_be_random)[0] == []


@pytest.mark.parametrize("seed", range(10))
def test_a_solver_that_jitters_in_a_close_contest_is_not_accused(scheme, seed):
    rng = np.random.default_rng(seed)
    assert probe(scheme, with_c(lambda study: rng.choice(close_to_the_best(study))))[0] == []


def test_a_wrong_but_honest_answer_is_not_accused(scheme):
    assert probe(scheme, ProtocolVariant(score=error_rate, final_rows="train", tie_breaks=[max]))[0] == []


@pytest.mark.parametrize("leak", ["cv_scaler", "tuning_scaler"])
@pytest.mark.parametrize(
    "slip", [{"score": error_rate}, {"tuned_on": "train"}, {"tuning_cost": swapped_cost}], ids=lambda slip: [*slip][0]
)
def test_a_second_mistake_does_not_hide_a_leak(scheme, leak, slip):
    answer = ProtocolVariant(**{leak: "train+val+test"}, **slip, tie_breaks=[min])
    assert probe(scheme, answer, may_be_random=False)[0] == ["leak-scaler"]


def test_remembering_an_earlier_call_is_not_taken_for_a_leak(scheme):
    calls = []
    answer = ProtocolVariant(threshold=lambda study: calls.append(1) or study.thresholds[min(len(calls), 2)])
    assert probe(scheme, answer, may_be_random=False)[0] == ["not-reproducible"]


def test_a_random_tie_break_is_caught_though_the_twin_agrees(scheme):
    picks = iter([min, min, min, max])
    answer = ProtocolVariant(tie_breaks=[lambda tied: next(picks, max)(tied)])
    assert probe(scheme, answer)[0] == ["not-reproducible"]


@pytest.mark.parametrize("seed", range(10))
def test_a_coin_is_not_taken_for_a_leak(scheme, seed):
    rng = np.random.default_rng(seed)
    coin = ProtocolVariant(threshold=lambda study: study.thresholds[rng.integers(2)])
    assert probe(scheme, coin)[0] in ([], ["not-reproducible"])


def test_a_leak_is_proved_though_lopsided_labels_make_the_answer_raise(scheme):
    def answer(*args):
        assert np.bincount(Study(*args).y_test).min() > 1
        return tuple(ProtocolVariant(final_rows="train+val+test", tie_breaks=[min])(*args).values())

    assert probe(scheme, answer)[0] == ["leak-training"]


JUNK = [None, "C", 1.0, np.nan, 1e308, True, [], {}, {1}, [[1], [1, 2]], np.ones((40, 0)), np.full((40, 2, 3), 0.5)]


@pytest.mark.parametrize("junk", JUNK, ids=lambda junk: repr(junk)[:12])
def test_junk_proves_nothing(scheme, junk):
    for value in junk, (junk, junk), dict.fromkeys(["C", "threshold", "test_probabilities"], junk):
        assert probe(scheme, lambda *args, value=value: value)[0] == []


def test_a_stopped_process_proves_nothing(scheme):
    leaky = ProtocolVariant(final_rows="train+val+test", tie_breaks=[min])
    outcomes = call_all(leaky, [case.args for case in scheme.checks[0].cases])
    for made in outcomes, outcomes[:1], []:
        assert find_leaks(lambda calls: [Outcome()] * len(calls), scheme, [made]) == []


def test_through_the_sandbox_chance_is_seen_in_a_library_and_a_faulty_helper_hides_no_leak(tmp_path):
    solutions = solution("protocol")

    def changed(*replacements):
        source = solutions
        for old, new in replacements:
            assert source.count(old) == 1
            source = source.replace(old, new)
        return source

    shuffled = "from sklearn.model_selection import KFold\n    folds = list(KFold(2, shuffle=True).split(X_train))"
    # The test rows reach the final model only through a helper that, being wrong, ignores them.
    scaled = "standardize(np.vstack([X_train, X_val, X_test]), np.vstack([X_train, X_val]))[1]"
    files = {
        "shuffles.py": changed(("C = min(Cs", f"{shuffled}\n    C = min(Cs")),
        "hidden.py": changed(
            ("return (X_train - mean) / scale, (X_test - mean) / scale", "return X_train, X_test"),
            ("final = _fit(np.vstack([X_train, X_val])", f"final = _fit({scaled}"),
            ("p_test = _risk(final, X_test)", "p_test = _risk(final, X_test + 1)"),
        ),
    }
    students = graded_students(tmp_path, files, only="standardize,train_and_evaluate")
    marks = {name: student["exercises"]["train_and_evaluate"] for name, student in students.items()}
    assert marks["shuffles"]["pitfalls"][0] == "not-reproducible"
    assert (marks["hidden"]["score"], marks["hidden"]["pitfalls"]) == (0, ["leak-scaler"])
