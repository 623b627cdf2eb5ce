"""The report's figures, against calculations that share no code with it."""

import random
import re
import statistics

import pytest

from logitlab.reports.statistics import analyse, spread
from tests.helpers.results import POINTS, made_up, mark, report, student


@pytest.fixture
def scores():
    rng = random.Random(5)
    skills = [rng.random() for _ in range(40)]
    return [[min(max(round(8 * skill + rng.gauss(0, 2)) / 2, 0), POINTS) for _ in range(6)] for skill in skills]


def class_of(scores):
    return [student(f"student{n}", *row) for n, row in enumerate(scores)]


def alpha_by_covariances(scores):
    columns = list(zip(*scores, strict=True))
    cells = [(i == j, statistics.covariance(a, b)) for i, a in enumerate(columns) for j, b in enumerate(columns)]
    between = statistics.mean(value for diagonal, value in cells if not diagonal)
    return len(columns) ** 2 * between / sum(value for _, value in cells)


def test_item_figures_and_reliability(tmp_path, scores):
    analysis = analyse(made_up(tmp_path, class_of(scores)))
    for n, item in enumerate(analysis.items):
        own, rest = [row[n] for row in scores], [sum(row) - row[n] for row in scores]
        assert item.difficulty == pytest.approx(statistics.mean(own) / POINTS)
        assert item.discrimination == pytest.approx(statistics.correlation(own, rest))
    alpha = alpha_by_covariances(scores)
    assert analysis.alpha == pytest.approx(alpha)
    assert analysis.standard_error == pytest.approx(statistics.stdev(map(sum, scores)) * (1 - alpha) ** 0.5)


def test_the_page_shows_those_figures(tmp_path, scores):
    page, totals = report(tmp_path, class_of(scores)), [sum(row) for row in scores]
    lower, median, upper = statistics.quantiles(totals, method="inclusive")
    expected = {"lower_quartile": lower, "median": median, "upper_quartile": upper, "highest": max(totals)}
    expected |= {"mean": statistics.mean(totals), "deviation": statistics.stdev(totals), "count": 40}
    for key, value in expected.items():
        cells = re.findall(r'"number">([\d.]+)<', re.search(rf'<tr id="{key}">.*', page)[0])
        assert list(map(float, cells)) == pytest.approx([value, value], abs=0.0051)
    assert f'id="alpha">{alpha_by_covariances(scores):.2f}<' in page


def test_blank_absent_and_ungraded_work_moves_no_item_figure(tmp_path, scores):
    nothing = [mark(0, status="missing")] * 6
    others = [student("blank", *nothing), student("absent", *nothing, submitted=False)]
    others.append(student("unlucky", mark(0, status="ungraded"), *[POINTS] * 5))
    assert analyse(made_up(tmp_path, class_of(scores) + others)) == analyse(made_up(tmp_path, class_of(scores)))


def test_a_dropped_exercise_is_out_of_the_total(tmp_path, scores):
    (tmp_path / "decisions.yaml").write_text("dropped: [task_0]\n")
    analysis = analyse(made_up(tmp_path, class_of(scores)))
    assert analysis.alpha == pytest.approx(alpha_by_covariances([row[1:] for row in scores]))
    kept = [sum(row[1:]) for row in scores]
    assert analysis.items[0].discrimination == pytest.approx(statistics.correlation([row[0] for row in scores], kept))


def test_a_mark_on_an_edge_counts_in_the_bin_above():
    assert spread([0, 0.3, 0.1 + 0.7, 0.79, 1, None], 1).histogram == [1, 0, 0, 1, 0, 0, 0, 1, 1, 1]


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ([[1, 2]], "at least 20 students"),
        ([[n % 5, n % 3] for n in range(19)], "at least 20 students"),
        ([[n % 5] for n in range(30)], "at least 2 exercises"),
        ([[0.1, 0.7]] * 30, "marks that differ"),
        ([[0, 0]] * 30, "marks that differ"),
    ],
)
def test_reliability_is_withheld_where_it_means_nothing(tmp_path, rows, reason):
    page = report(tmp_path, class_of(rows))
    assert 'id="alpha">withheld<' in page and reason in page
    assert not re.search(r"\b(nan|inf|None)\b", page.partition("<body>")[2].partition("<script>")[0])


def test_an_empty_class_gets_a_page_that_says_so(tmp_path):
    assert "No submissions were graded" in report(tmp_path, [])


def test_a_class_with_no_marks_or_no_exercises_left(tmp_path):
    assert "no marks to summarise" in report(tmp_path, [student("unlucky", mark(0, status="ungraded"), 4)])
    (tmp_path / "decisions.yaml").write_text("dropped: [task_0]\n")
    assert "Dropped" in report(tmp_path, [student("alone", 1, 4)])
