"""What a class receives: stubs, notebooks, and public checks that need no logitlab."""

from logitlab.handout.contents import Handout, prepare_handout
from logitlab.handout.notebooks import Piece, flag_cell, notebook_of, notebook_pieces
from logitlab.handout.writing import write_handout

__all__ = ["Handout", "Piece", "flag_cell", "notebook_of", "notebook_pieces", "prepare_handout", "write_handout"]
