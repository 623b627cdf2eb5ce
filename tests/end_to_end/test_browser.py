"""The pages in headless Chromium. Every test also fails on a console error, a dialog or a network request."""

import csv
import os
import shutil

import pytest

from tests.helpers import classmates
from tests.helpers.commands import grade
from tests.helpers.results import mark, report, student, students_in
from tests.helpers.work import script

SCRIPT = "</script></pre></title><img src=x onerror=window.ran=1><script>window.ran=1</script>\"'>"
ROWS = "#students tbody tr:visible"


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not os.environ.get("CI"):
        pytest.importorskip("playwright")
        if not program:
            pytest.skip("there is no Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    # With the pages' own policy off, the escaping alone has to hold.
    with browser.new_context(bypass_csp=True) as context:
        yield from watched(context.new_page())


@pytest.fixture
def strict_page(browser):
    with browser.new_context() as context:
        yield from watched(context.new_page())


def watched(page):
    faults = []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("request", lambda r: r.url.startswith("file:") and r.is_navigation_request() or faults.append(r.url))
    yield page
    assert faults == []


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("browser")
    files = {f"{name}.py": source for name, source in classmates.independent_class(30).items()}
    files["hostile.py"] = script(
        sigmoid=f"def sigmoid(z):\n    return 1 / (1 + np.exp(z))  # {SCRIPT}\n",
        probability_to_odds=f"def probability_to_odds(p):\n    raise ValueError({SCRIPT!r})\n",
        odds_to_probability=f"def odds_to_probability(odds):\n    return {SCRIPT!r}\n",
    )
    people = [["hostile", SCRIPT, SCRIPT], ["absent", "Ángel Núñez", "B"], *([f"s{n:04}", "", "A"] for n in range(30))]
    with (folder / "roster.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["id", "name", "section"], *people])
    grade(folder, files, "--roster", folder / "roster.csv", "--anonymous")
    return folder / "out"


def visit(page, path):
    page.goto(path.as_uri())


def test_students_text_stays_text(page, out):
    visit(page, out / "report.html")
    page.get_by_label("Search").fill("hostile")
    assert SCRIPT in page.locator(ROWS).inner_text()
    assert page.evaluate("[window.ran, document.images.length, document.scripts.length]") == [None, 0, 1]
    page.locator(ROWS).get_by_role("link").click()
    assert page.locator("h1").inner_text() == SCRIPT
    assert f"# {SCRIPT}" in page.locator("#sigmoid").inner_text()
    assert f"ValueError: {SCRIPT}" in page.locator("#probability_to_odds").inner_text()
    assert page.evaluate("[window.ran, document.images.length, document.scripts.length]") == [None, 0, 0]


def test_search_ignores_case_and_accents(strict_page, out):
    visit(strict_page, out / "report.html")
    for text, count in {"NUNEZ angel": 1, "s001": 10, "no such person": 0, "": 25}.items():
        strict_page.get_by_label("Search").fill(text)
        assert strict_page.locator(ROWS).count() == count


def test_sorting_by_keyboard_covers_the_folded_rows_and_keeps_blanks_last(page, out):
    visit(page, out / "report.html")
    marks = sorted(each["score"] for each in students_in(out).values() if each["submitted"])
    heading, cells = page.locator("#students").get_by_role("button", name="Final"), page.locator(f"{ROWS} td b")
    heading.press("Enter")
    assert list(map(float, cells.all_inner_texts())) == marks[:25]
    heading.press("Enter")
    page.get_by_role("button", name="Show all 32").click()
    *shown, blank = cells.all_inner_texts()
    assert (list(map(float, shown)), blank) == (marks[::-1], "–")
    assert page.locator("#students [aria-sort=descending]").inner_text() == "Final"


def test_a_misconception_lists_those_who_hold_it(page, out):
    visit(page, out / "report.html")
    lesson = page.locator("#pitfalls details", has_text="sigmoid-sign")
    lesson.locator("summary").click()
    lesson.get_by_role("link", name="List").click()
    students = students_in(out).values()
    holders = {each["id"] for each in students if "sigmoid-sign" in each["exercises"]["sigmoid"]["pitfalls"]}
    links = page.locator(f"{ROWS} a").evaluate_all("links => links.map(link => link.getAttribute('href'))")
    assert set(links) == {f"feedback/{each}.html" for each in holders}


def test_the_map_leads_to_feedback_by_keyboard_and_pointer(page, tmp_path):
    report(tmp_path, [student("lowest", 0, 1), student("highest", 4, 4), student("middle", 4, 0)])
    visit(page, tmp_path / "report.html")
    page.locator(".map div").last.hover(position={"x": 110, "y": 8})
    assert page.locator("#readout").inner_text() == "lowest · task_1 · Some marks"
    page.mouse.move(0, 0)
    page.locator(".map").press("ArrowLeft")
    assert page.locator("#readout").inner_text() == "middle · task_1 · No marks"
    page.keyboard.press("Enter")
    page.wait_for_url("**/feedback/middle.html#task_1")


@pytest.mark.parametrize("name", ["report.html", "report-anonymous.html", "feedback/hostile.html"])
def test_a_page_fits_a_phone(strict_page, out, name):
    strict_page.set_viewport_size({"width": 360, "height": 740})
    visit(strict_page, out / name)
    assert strict_page.evaluate("document.documentElement.scrollWidth") <= 360


def test_without_scripts_every_student_is_listed(browser, out):
    with browser.new_context(java_script_enabled=False) as context:
        visit(page := context.new_page(), out / "report.html")
        assert page.locator(ROWS).count() == 32


@pytest.mark.parametrize("size", [0, 1, 25])
def test_tiny_and_uniform_classes_open(strict_page, tmp_path, size):
    report(tmp_path, [student(f"student{n}", mark(2, pitfalls=["slip"]), 4) for n in range(size)])
    visit(strict_page, tmp_path / "report.html")
    assert strict_page.locator(ROWS).count() == size
