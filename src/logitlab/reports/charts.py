"""The charts, as SVG that the page's style sheet colours."""

import math
import re
from collections.abc import Sequence
from xml.etree import ElementTree

import leather
from markupsafe import Markup

from logitlab.reports.statistics import BINS, Item

WIDTH, HEIGHT = 560, 280


def histogram(counts: Sequence[int]) -> Markup:
    edges = [100 * i // BINS for i in range(BINS + 1)]
    bands = [f"{low}–{high}" for low, high in zip(edges, edges[1:], strict=False)]
    chart = leather.Chart()
    chart.add_columns(list(zip(bands, counts, strict=True)))
    chart.add_x_axis(name="Final mark, % of the maximum")
    size = 10 ** math.floor(math.log10(max(max(counts) / 4, 1)))
    step = next(size * factor for factor in (1, 2, 5, 10) if 4 * size * factor >= max(counts))
    chart.add_y_scale(0, 4 * step)
    chart.add_y_axis(ticks=list(range(0, 5 * step, step)), name="Students")
    labels = [f"{band}%: {count}" for band, count in zip(bands, counts, strict=True)]
    return _svg(chart, "Students by final mark. " + "; ".join(labels), labels)


def item_plot(items: Sequence[Item]) -> Markup | None:
    dots = {
        item.exercise.name: (100 * item.difficulty, item.discrimination)
        for item in items
        if item.difficulty is not None and item.discrimination is not None
    }
    if not dots:
        return None
    chart = leather.Chart()
    chart.add_dots([(min(x, 100), y) for x, y in dots.values()], radius=5)
    chart.add_x_scale(0, 100)
    chart.add_x_axis(ticks=[0, 25, 50, 75, 100], name="Mean score, %")
    lowest = min(0, math.floor(4 * min(y for _, y in dots.values())))  # in quarters
    chart.add_y_scale(lowest / 4, 1)
    chart.add_y_axis([quarter / 4 for quarter in range(lowest, 5)], lambda y, *_: f"{y:.2f}", "Discrimination")
    labels = [f"{name}: {x:.0f}%, {y:.2f}" for name, (x, y) in dots.items()]
    return _svg(chart, "Each exercise's discrimination against its mean score. The table has the figures.", labels)


def strip(outcomes: str, key: str) -> str:
    """Return one row of the map as an SVG path, with a stroke over each stretch of students that has this outcome."""
    return "".join(f"M{run.start()} 0h{len(run[0])}" for run in re.finditer(f"{key}+", outcomes))


def _svg(chart: leather.Chart, description: str, labels: Sequence[str]) -> Markup:
    """Scale the chart with its box, and give each mark a tooltip."""
    root = ElementTree.Element("svg", {"class": "chart", "viewBox": f"0 10 {WIDTH} {HEIGHT - 20}", "role": "img"})
    root.set("aria-label", description)
    root.append(chart.to_svg_group(WIDTH, HEIGHT))
    series = next(group for group in root.iter("g") if group.get("class", "").startswith("series"))
    for mark, label in zip(series, labels, strict=True):
        ElementTree.SubElement(mark, "title").text = label
    return Markup(re.sub(r"(\.\d\d)\d{6,}", r"\1", ElementTree.tostring(root, encoding="unicode")))
