"""The autograded notebook, which the formgrader and the feedback page show.

It starts from the released notebook, so it has each cell once and nothing secret. Of the student's, it takes only text.
"""

import copy
import textwrap
from collections.abc import Iterator, Mapping
from html import escape

from nbformat import NotebookNode, from_dict
from nbgrader.utils import is_grade, is_solution, is_task

from logitlab.intake import Entry
from logitlab.integrations.nbgrader.source import TAG
from logitlab.integrations.nbgrader.written import Written
from logitlab.portable.feedback import as_text, inline_html
from logitlab.portable.text import printable
from logitlab.records.marks import GradedWork, Mark

COLUMNS = 100  # the feedback page does not wrap a cell's output
LONGEST_ANSWER = 50_000
PRE = '<pre style="white-space:pre-wrap;margin:0">{}</pre>'
NOT_FINAL = "**The score above is not final.** It leaves out an exercise that could not be graded yet."
NOT_FOUND = "# This cell was not found. Look for the answer in the files that were handed in."


def exercise_of(cell: NotebookNode) -> str | None:
    """Return the exercise that a cell of ours answers or checks. A copy that became a manual question has none."""
    role = cell.metadata.get(TAG, {}).get("role")
    wanted = {"answer": (True, False), "public check": (False, True)}.get(role)
    return cell.metadata[TAG].get("exercise") if wanted == (is_solution(cell), is_grade(cell)) else None


def marked_notebook(released: NotebookNode, work: GradedWork, entry: Entry) -> NotebookNode:
    cells = [_markdown("not-final", NOT_FINAL)] if work.ungraded else []
    if work.notes:
        notes = PRE.format("<br>".join(map(inline_html, work.notes)))
        cells.append(_markdown("notes", f"## Notes on your files\n\n{notes}"))
    written = Written(released, entry)
    for cell in released.cells:
        cells += _marked(cell, work.marks, written)
    return NotebookNode(released | {"cells": cells, "metadata": copy.deepcopy(released.metadata)})


def _marked(released: NotebookNode, marks: Mapping[str, Mark], written: Written) -> Iterator[NotebookNode]:
    if TAG in released.metadata and not (is_solution(released) or is_grade(released) or is_task(released)):
        return  # the lessons, the set-up and the plots
    cell, exercise = copy.deepcopy(released), exercise_of(released)
    if exercise and is_solution(cell):
        yield _markdown(f"heading-{list(marks).index(exercise)}", f"## `{exercise}`")
        if marks[exercise].status != "missing" or marks[exercise].code:
            cell.source = _harmless(marks[exercise].code)
        elif written.has_files:
            _show(cell, written.answer(released))
    elif exercise:
        cell.source, cell.outputs = f"# {exercise}, on the full set of cases", [_verdict(marks[exercise])]
    elif is_solution(cell):
        _show(cell, written.cell(released))
    yield cell


def _show(cell: NotebookNode, answer: str | None) -> None:
    """A cell that stays as it was released gets nbgrader's "No response."."""
    text = NOT_FOUND if answer is None else answer
    if text.split() != cell.source.split():
        cell.source = (_harmless if cell.cell_type == "code" else _as_html)(text[:LONGEST_ANSWER])


def _verdict(mark: Mark) -> NotebookNode:
    heading = "UNGRADED" if mark.status == "ungraded" else f"{mark.status} ({mark.score:g}/{mark.max_score:g})"
    lines = _harmless(f"{heading}\n\n{as_text(mark.feedback)}".strip()).split("\n")
    text = "\n".join(textwrap.fill(line, COLUMNS, break_on_hyphens=False) for line in lines)
    output: NotebookNode = from_dict({"output_type": "stream", "name": "stdout", "text": text})
    return output


def _markdown(id: str, source: str) -> NotebookNode:
    cell: NotebookNode = from_dict({"cell_type": "markdown", "id": f"{TAG}-{id}", "metadata": {}, "source": source})
    return cell


def _harmless(text: str) -> str:
    return "\n".join(map(printable, text.expandtabs(4).split("\n")))


def _as_html(text: str) -> str:
    """Return one line, since Markdown resumes after a blank one."""
    return PRE.format(escape(_harmless(text)).replace("\n", "<br>"))
