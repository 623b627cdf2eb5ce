"""Pairs worth a look, on classes that are really graded."""

import random

from logitlab.reports.overlap import SOLUTIONS
from logitlab.reports.similarity import pairs_worth_a_look, shared_lines
from logitlab.tokens import run_hashes
from tests.helpers import classmates
from tests.helpers.commands import grade
from tests.helpers.courses import solution
from tests.helpers.files import ROOT
from tests.helpers.results import gradebook, made_up, mark, student, students_in
from tests.helpers.work import THREE, script

EVERY = ",".join(classmates.EXERCISES)


def pairs_in(folder, sources, only=EVERY):
    grade(folder, {f"{name}.py": source for name, source in sources.items()}, only=only)
    book = gradebook(folder / "out")
    ids = {index: row.student.id for index, row in enumerate(book.rows)} | {SOLUTIONS: "solutions"}
    return [{ids[pair.first], ids[pair.second]} for pair in pairs_worth_a_look(book)]


def test_disguised_copies_rank_first(tmp_path):
    sources, rng = classmates.independent_class(30), random.Random(0)
    originals = list(sources)[:4]
    sources |= {f"copy_{name}": classmates.disguised(sources[name], rng) for name in originals}
    units = ("odds", "loss", "fitting", "decisions", "multiclass")
    solutions = "\n".join(solution(unit) for unit in units)
    sources["from_solutions"] = solutions.replace("lam", "strength")
    planted = [{name, f"copy_{name}"} for name in originals] + [{"from_solutions", "solutions"}]
    found = pairs_in(tmp_path, sources)
    assert sorted(map(sorted, found[:5])) == sorted(map(sorted, planted))
    assert len(found) <= 8  # of 630 possible
    page = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert "<mark>" in page and "and the reference solutions" in page
    marks = students_in(tmp_path / "out")
    assert all(marks[name]["score"] == marks[f"copy_{name}"]["score"] for name in originals)


def test_short_right_answers_and_stubs_are_not_flagged(tmp_path):
    stubs = (ROOT / "exercises" / "odds.py").read_text("utf-8")
    unusual = script(probability_to_odds="def probability_to_odds(p):\n    return np.divide(p, np.subtract(1, p))\n")
    sources = classmates.independent_class(8) | {"a": stubs + unusual, "b": stubs + unusual, "c": stubs, "d": stubs}
    assert pairs_in(tmp_path, sources, "odds") == []


def test_the_same_rare_wrong_values_are_flagged_whatever_the_code(tmp_path):
    def slips(*bodies):
        names = ("probability_to_odds", "odds_to_probability")
        return script(**{name: f"def {name}(x):\n    return {b}\n" for name, b in zip(names, bodies, strict=True)})

    sources = {f"right{n}": script() for n in range(12)}
    sources["a"] = slips("x / (1.37 - x) + 0.2", "x / (3.1 + x) + 0.4")
    sources["b"] = slips("0.2 - np.divide(x, x - 1.37)", "np.add(0.4, x * (x + 3.1) ** -1)")
    sources["c"] = slips("x / (1.5 - x) + 0.7", "x / (2.9 + x) + 0.1")
    assert pairs_in(tmp_path, sources, THREE) == [{"a", "b"}]


def long_answer(seed):
    rng = random.Random(seed)
    return "def task_0(x):\n" + "".join(f"    x = x * {rng.random():.4} - {rng.random():.4}\n" for _ in range(20))


def test_one_long_answer_is_enough_unless_many_have_it(tmp_path):
    seeds = [0, 0, *[1] * 20, *range(2, 30)]
    book = made_up(tmp_path, [student(f"student{n}", mark(code=long_answer(seed))) for n, seed in enumerate(seeds)])
    assert [(pair.first, pair.second) for pair in pairs_worth_a_look(book)] == [(0, 1)]


def test_only_the_lines_in_common_are_marked():
    own = "def f(\n    a,\n):\n    b = np.exp(\n        a * 2.0,\n    ) + 7  # why\n    assert b is not None\n"
    assert shared_lines(own, run_hashes("def g(x):\n    y = np.exp(x * 2) + 7\n    return y")) == {3, 4, 5}
