"""Fill the templates."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from logitlab import tokens
from logitlab.portable.feedback import as_text
from logitlab.records import attempts
from logitlab.records.gradebook import Gradebook, Row
from logitlab.records.text import counted, points
from logitlab.reports import charts, markup, similarity, statistics
from logitlab.reports.anonymity import Mask
from logitlab.reports.attention import concerns
from logitlab.reports.mistakes import Sample, misconceptions, unnamed_groups
from logitlab.reports.overlap import SOLUTIONS

TEMPLATES = Path(__file__).with_name("templates")
MOST_GROUPS = 60


def feedback_page(gradebook: Gradebook, row: Row) -> str:
    """Return one student's page. The template is given nothing of anyone else."""
    results = gradebook.results
    provenance = None if row.student.work.stale else results.provenance
    return _render("feedback.html", row=row, title=results.title, maximum=gradebook.max_score, provenance=provenance)


def class_page(gradebook: Gradebook, links: Sequence[str]) -> str:
    """`links` lead to the rows' own pages."""
    figures = _figures(gradebook, lambda sample: sample)
    # For the table's filter: the numbers of the concerns, misconceptions and groups that each student is in.
    tags: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for prefix, name in {"c": "concerns", "m": "misconceptions", "g": "groups"}.items():
        for number, each in enumerate(figures[name]):
            for student in each.students:
                tags[student][prefix].append(number)
    sections = sorted(dict.fromkeys(filter(None, (row.student.section for row in gradebook.rows))), key=str.lower)
    return _render(
        "named.html",
        **figures,
        rows=gradebook.rows,
        links=links,
        tags=tags,
        sections={section: number for number, section in enumerate(sections)},
        warnings=gradebook.warnings,
        pairs=similarity.pairs_worth_a_look(gradebook),
        solution_hashes=gradebook.results.solution_hashes,
    )


def anonymous_page(gradebook: Gradebook) -> str:
    """Return the report for the lecture hall. The template is given no rows, and prints samples through the mask."""
    return _render("report.html", **_figures(gradebook, Mask(gradebook)))


def _figures(gradebook: Gradebook, shown: Callable[[Sample], Sample]) -> dict[str, Any]:
    results, rows, maximum = gradebook.results, gradebook.rows, gradebook.max_score
    handed_in = [index for index, row in enumerate(rows) if row.student.work.submitted]
    ranked = sorted(handed_in, key=lambda index: -(rows[index].earned or 0))
    groups = unnamed_groups(gradebook)
    return {
        "title": results.title,
        "provenance": results.provenance,
        "maximum": maximum,
        "enrolled": len(rows),
        "handed_in": len(handed_in),
        "final": statistics.spread([rows[index].final for index in handed_in], maximum),
        "earned": statistics.spread([rows[index].earned for index in handed_in], maximum),
        "analysis": statistics.analyse(gradebook),
        "misconceptions": misconceptions(gradebook),
        "groups": groups[:MOST_GROUPS],
        "group_count": len(groups),
        "concerns": concerns(gradebook),
        "unattempted": gradebook.unattempted,
        "only_advice": attempts.advice(results, gradebook.unattempted) if gradebook.unattempted else "",
        "ranks": {index: rank for rank, index in enumerate(ranked)},
        "strips": {
            exercise.name: "".join(statistics.outcome(rows[i].student.work.marks[exercise.name]) for i in ranked)
            for exercise in results.exercises
        },
        "shown": shown,
    }


def compile_templates() -> None:
    """Pay ahead for what the first page would."""
    for name in _environment().list_templates(["html"]):
        _environment().get_template(name)


def _render(template: str, **context: Any) -> str:
    return _environment().get_template(template).render(context)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        optimized=False,  # compiling a template takes longer than filling it
    )
    environment.filters |= {
        "code": markup.code,
        "marked_code": markup.marked_code,
        "prose": markup.prose,
        "feedback": markup.feedback,
        "as_text": as_text,
        "outcome": statistics.outcome,
        "run_hashes": tokens.run_hashes,
        "shared_lines": similarity.shared_lines,
        "points": _points,
        "percent": lambda share: f"{share:.0%}",
        "counted": counted,
        "sha256": lambda text: base64.b64encode(hashlib.sha256(text.encode()).digest()).decode(),
    }
    environment.globals |= {
        "asset": _asset,
        "charts": charts,
        "OUTCOMES": statistics.OUTCOMES,
        "FEWEST_STUDENTS": statistics.FEWEST_STUDENTS,
        "SOLUTIONS": SOLUTIONS,
    }
    return environment


@cache
def _asset(name: str) -> Markup:
    return Markup((TEMPLATES / name).read_text(encoding="utf-8"))


def _points(value: float | None, digits: int = 3) -> str:
    return "–" if value is None else points(round(value, digits))
