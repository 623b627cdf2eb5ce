"""What a public check found, as plain text and as a panel in a notebook."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from html import escape
from typing import Literal

from ..checking.calling import Failure
from ..feedback import Feedback, Remark, as_html, as_text
from ..text import printable
from .timing import BY_THE_USER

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
CALL = "margin:8px 0;padding:6px 10px;background:#8882;color:inherit;font-family:monospace;white-space:pre-wrap"
PARAGRAPH = "margin:6px 0 0"
STYLES = {"evidence": CALL, "tag": "font-weight:bold"}


@dataclass(frozen=True)
class Notice:
    name: str
    state: State
    feedback: Feedback = Feedback()
    stop: Failure | None = None  # what cut the check short
    warnings: bool = False  # the feedback ends in some

    @property
    def interrupted(self) -> bool:
        return self.stop is not None and self.stop.message == BY_THE_USER

    @property
    def label(self) -> str:
        return LOOKS[self.state][0]

    @property
    def fine(self) -> bool:
        return self.state in ("passed", "unchecked")

    @property
    def heading(self) -> str:
        return f"{printable(self.name)}: {self.label}".removesuffix(": ")

    @staticmethod
    def saying(name: str, state: State, *texts: str) -> "Notice":
        return Notice(name, state, Feedback.saying(*texts))

    def adding(self, *remarks: Remark) -> "Notice":
        return replace(self, feedback=self.feedback.adding(*remarks))

    def warning(self, warnings: Sequence[str]) -> "Notice":
        return replace(self.adding(*map(Remark, warnings)), warnings=bool(warnings))

    def __str__(self) -> str:
        body = "\n".join(f"    {line}".rstrip() for line in as_text(self.feedback).split("\n"))
        return f"{self.heading}\n{body}".rstrip()

    def rich(self) -> dict[str, str]:
        return {"text/html": self.html()}

    def html(self) -> str:
        body = as_html(self.feedback, lambda kind: f'style="{STYLES.get(kind, PARAGRAPH)}"')
        return _panel(self.state, f"<b>{escape(self.heading)}</b>{body}")


def blaming(name: str, helpers: Sequence[str], check: Callable[[str], Notice]) -> Notice:
    """The grader would put a right helper in place of a wrong one. Here, the student is sent to mend it."""
    culprit = next((notice for notice in map(check, helpers) if not notice.fine), None)
    # A helper that does not end would only be waited for again.
    if not (culprit and culprit.stop) and ((notice := check(name)).state != "failed" or notice.stop or not culprit):
        return notice
    advice = f"{name} calls {culprit.name}, which is {culprit.label}. Start there: the fault may be all in it."
    return Notice(name, "failed", culprit.feedback.after(advice), culprit.stop)


@dataclass(frozen=True)
class Summary:
    """Many notices: a line for each, and in full the first failure and the first that did not end."""

    notices: Sequence[Notice]

    @staticmethod
    def of(names: Iterable[str], check: Callable[[str], Notice]) -> "Summary":
        """Check each exercise, until the user interrupts one."""
        notices = []
        for name in names:
            notices.append(check(name))
            if notices[-1].interrupted:
                break
        return Summary(notices)

    @property
    def fine(self) -> bool:
        return all(notice.fine for notice in self.notices)

    @property
    def interrupted(self) -> bool:
        return any(notice.interrupted for notice in self.notices)

    @property
    def warned(self) -> list[Notice]:
        return [notice for notice in self.notices if notice.warnings]

    @property
    def tally(self) -> str:
        checked = [notice for notice in self.notices if notice.state != "unchecked"]
        passed, others = sum(notice.fine for notice in checked), len(self.notices) - len(checked)
        parts = [f"{passed} of {len(checked)} passed"] if checked else []
        return ", ".join(parts + ([f"{others} answered but not marked here"] if others else []))

    @property
    def first_failure(self) -> list[Notice]:
        failures = [notice for notice in self.notices if notice.state == "failed"]
        stopped = [notice for notice in failures if notice.interrupted] or [each for each in failures if each.stop]
        return list(dict.fromkeys([*stopped[:1], *failures[: not self.interrupted]]))

    def __str__(self) -> str:
        lines = "\n".join(f"{notice.label:17}{notice.name}" for notice in self.notices)
        return "\n\n".join([lines, *map(str, self.first_failure + self.warned), self.tally])

    def rich(self) -> dict[str, str]:
        rows = "".join(
            f'<div><span style="display:inline-block;width:9em;color:{LOOKS[r.state][1]}">{r.label}</span>'
            f"{escape(r.name)}</div>"
            for r in self.notices
        )
        state = "passed" if self.fine else "note"
        panels = [
            _panel(state, f"<b>{self.tally}</b>{rows}"),
            *(notice.html() for notice in self.first_failure + self.warned),
        ]
        return {"text/html": "".join(panels)}


def _panel(state: str, content: str) -> str:
    # The two classes keep MathJax, in its two versions, from reading a `$` in the student's text.
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{PANEL.format(LOOKS[state][1])}">{content}</div>'
