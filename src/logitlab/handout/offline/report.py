"""What a public check found, as plain text and as a panel in a notebook."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Literal

from ...checking.text import printable

State = Literal["passed", "failed", "missing", "unchecked", "note"]

# The colours show on light and dark themes alike; all text keeps the theme's own.
LOOKS = {
    "passed": ("passed", "#2e9e5b"),
    "failed": ("not right yet", "#e0523f"),
    "missing": ("not written yet", "#8a919c"),
    "unchecked": ("answered", "#3d85d9"),
    "note": ("", "#d9962b"),
}
PANEL = "border-left:4px solid {0};background:{0}14;padding:8px 14px;margin:4px 0;max-width:860px;line-height:1.5"
CALL = "margin:8px 0;padding:6px 10px;background:#8882;white-space:pre-wrap;overflow-wrap:anywhere;color:inherit"


@dataclass(frozen=True)
class Report:
    name: str
    state: State
    text: str = ""
    interrupted: bool = False  # by the user, who wants no further check either

    @property
    def fine(self) -> bool:
        return self.state in ("passed", "unchecked")

    @property
    def heading(self) -> str:
        return f"{printable(self.name)}: {LOOKS[self.state][0]}".removesuffix(": ")

    def __str__(self) -> str:
        body = "\n".join(f"    {printable(line)}".rstrip() for line in self.text.split("\n"))
        return f"{self.heading}\n{body}".rstrip()

    def html(self) -> str:
        body = "".join(map(_paragraph, filter(None, self.text.split("\n\n"))))
        return _panel(self.state, f"<b>{escape(self.heading)}</b>{body}")


@dataclass(frozen=True)
class Summary:
    """Many reports: a line for each, and the first failure in full."""

    reports: Sequence[Report]

    @property
    def tally(self) -> str:
        checked = [report for report in self.reports if report.state != "unchecked"]
        passed, others = sum(report.fine for report in checked), len(self.reports) - len(checked)
        parts = [f"{passed} of {len(checked)} passed"] if checked else []
        return ", ".join(parts + ([f"{others} answered but not marked here"] if others else []))

    @property
    def first_failure(self) -> list[Report]:
        failures = [report for report in self.reports if report.state == "failed"]
        return [report for report in failures if report.interrupted] or failures[:1]

    def __str__(self) -> str:
        lines = "\n".join(f"{LOOKS[report.state][0]:17}{report.name}" for report in self.reports)
        return "\n\n".join([lines, *map(str, self.first_failure), self.tally])

    def html(self) -> str:
        rows = "".join(
            f'<div><span style="display:inline-block;width:9em;color:{LOOKS[r.state][1]}">{LOOKS[r.state][0]}</span>'
            f"{escape(r.name)}</div>"
            for r in self.reports
        )
        state = "passed" if all(report.fine for report in self.reports) else "note"
        return _panel(state, f"<b>{self.tally}</b>{rows}") + "".join(r.html() for r in self.first_failure)


def _panel(state: str, content: str) -> str:
    # The two classes keep MathJax, in its two versions, from reading a `$` in the student's text.
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{PANEL.format(LOOKS[state][1])}">{content}</div>'


def _paragraph(text: str) -> str:
    """A line with indented lines under it is a call and its outcome. All else is prose."""
    html = ""
    for block in re.split(r"\n(?!  )", text):
        lines = [escape(printable(line)) for line in block.split("\n")]
        if len(lines) > 1:
            html += f'<pre style="{CALL}">' + "\n".join(lines) + "</pre>"
        else:
            line = re.sub(r"^(\[[\w-]+\]|Try this:|Right on:|Not yet on:)", r"<b>\1</b>", lines[0])
            html += "<div>" + re.sub(r"`([^`]+)`", r"<code>\1</code>", line) + "</div>"
    return f'<div style="margin-top:6px">{html}</div>'
