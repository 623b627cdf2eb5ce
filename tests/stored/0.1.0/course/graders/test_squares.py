import numpy as np
from hypothesis import strategies as st

from graders.squares_probe import remembers
from logitlab.authoring import Exercise
from logitlab.checking.general import IMPRECISE
from solutions import squares

square = Exercise(squares.square, points=2, hints=["Multiply."])
square.check("small numbers", st.floats(3, 9), cases=6, examples=[5.0])
square.check("negative numbers", st.floats(-9, -3), cases=6)
square.mistake("doubled", "You doubled x.", "Try x = 3.", lambda x: 2 * x)
square.mistake("remembers", "The result depends on earlier calls.", "Keep no global.", lambda x: 0.0, voids=True)
square.mistake(IMPRECISE.id, IMPRECISE.explanation, IMPRECISE.hint, lambda x: x * x + 0.5)
square.probe(remembers)

spread = Exercise(squares.spread)
spread.check("rows", st.lists(st.floats(1, 9), min_size=2, max_size=3, unique=True).map(np.array), cases=6)
spread.mistake("ends", "The values are not sorted.", "Try [2, 1].", lambda v: {"low": v[0], "high": v[-1]})
