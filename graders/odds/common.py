"""The checks that several exercises on odds share."""

import numpy as np
from hypothesis import strategies as st

from graders.odds.inputs import extreme_logits, logits
from graders.shared.inputs import arrays, numbers


def check_elementwise(exercise, plain, harsh, *, examples, edges, edge_name):
    """Add the checks of a function that takes one number or an array of any shape."""
    exercise.check("single numbers", numbers(plain), cases=14, examples=examples)
    long = st.one_of(arrays(plain), arrays(plain), arrays(plain, [(260,), (20, 15)]))
    shaped = [np.array(examples), np.array([examples[:2]] * 2), plain(np.random.default_rng(0), 200)]
    exercise.check("arrays of any shape", long, cases=14, examples=shaped)
    harsh_inputs = st.one_of(numbers(harsh), arrays(harsh))
    exercise.check(edge_name, harsh_inputs, cases=16, examples=[*edges, np.array(edges + examples)], edge=True)


def check_on_logits(exercise):
    edges = [
        1000.0,
        -1000.0,
        1e4,
        -1e4,
        710.0,
        -710.0,
        400.0,
        -400.0,
        36.0,
        -36.0,
        19.0,
        -19.0,
        12.0,
        -12.0,
        1e-6,
    ]
    check_elementwise(
        exercise,
        logits,
        extreme_logits,
        examples=[2.0, -1.5, 0.0, 0.25],
        edges=edges,
        edge_name="extreme logits",
    )
