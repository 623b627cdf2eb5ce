"""The assignment's source notebook: the handout's cells, with nbgrader's metadata. It holds no solution."""

from logitlab.assignments import Assignment
from logitlab.authoring.stubs import BODY
from logitlab.handout import flag_cell, notebook_of, notebook_pieces, prepare_handout

TAG = "logitlab"  # in the metadata of our cells
FLAGS = {"answer": "solution", "set-up": "locked"}


def source_notebook(assignment: Assignment, begin: str, end: str) -> str:
    """`begin` and `end` are the course's solution delimiters, without which nbgrader would drop the signatures."""
    pieces = notebook_pieces(prepare_handout(assignment))
    for piece in pieces:
        cell = piece.cell
        if piece.role == "answer":
            cell["source"] = f"{cell['source'].removesuffix(BODY)}    ### {begin}\n{BODY}\n    ### {end}"
        cell["metadata"][TAG] = {"role": piece.role, "exercise": piece.exercise}
        if flag := FLAGS.get(piece.role):
            flag_cell(cell, **{flag: True})
    return notebook_of(pieces)
