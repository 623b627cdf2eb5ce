"""The assignment's source notebook: the handout's cells, with nbgrader's metadata. It holds no solution."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from logitlab.authoring.stubs import BODY
from logitlab.course import Assignment
from logitlab.handout import Piece, notebook_of, notebook_pieces, prepare_handout

TAG = "logitlab"  # in the metadata of our cells
SET_UP = Path(__file__).with_name("set_up.py.txt")


def source_notebook(assignment: Assignment, begin: str, end: str) -> str:
    """`begin` and `end` are the course's solution delimiters, without which nbgrader would drop the signatures."""
    points = {task.name: task.points for task in assignment.tasks}
    pieces = notebook_pieces(prepare_handout(assignment))
    for piece in pieces:
        cell = piece.cell
        if piece.role == "set-up":
            cell["source"] += SET_UP.read_text(encoding="utf-8")
        elif piece.role == "answer":
            cell["source"] = f"{cell['source'].removesuffix(BODY)}    ### {begin}\n{BODY}\n    ### {end}"
        cell["metadata"][TAG] = {"role": piece.role, "exercise": piece.exercise}
        if flags := _flags(piece, points):
            plain = {"schema_version": 3, "grade_id": cell["id"], "grade": False, "solution": False, "locked": False}
            cell["metadata"]["nbgrader"] = plain | flags
    return notebook_of(pieces)


def _flags(piece: Piece, points: Mapping[str, float]) -> dict[str, Any]:
    if piece.role == "answer":
        return {"solution": True}
    if piece.role == "public check" and piece.exercise:
        return {"grade": True, "locked": True, "points": points[piece.exercise]}
    return {"locked": True} if piece.role == "set-up" else {}
