"""The grader for `separation_kind`."""

from functools import partial

import numpy as np

from graders.fitting.inputs import mirrored, two_classes
from graders.fitting.wrong_answers import kind_by_centre, kind_with
from graders.shared.objective import spellings
from logitlab.authoring import Exercise, Tolerance
from solutions import fitting

BANNED = ["sklearn"]


def kind_by_pairs(x, y):
    orders = {np.sign(a - b) for a in np.unique(x[y == 1]) for b in np.unique(x[y == 0])}
    return "overlap" if {-1, 1} <= orders else "quasi-complete" if 0 in orders else "complete"


separation_kind = Exercise(
    fitting.separation_kind,
    points=2,
    tolerance=Tolerance(near=0),
    hints=[
        "Draw each class as an interval on a line. In which ways can two intervals lie?",
        "Only four numbers matter: each class's minimum and maximum.",
        "Compare the top of one class with the bottom of the other, both ways round. Equality is a case of its own.",
    ],
)
separation_kind.check(
    "classes that lie apart or overlap",
    two_classes([1.0, -0.25, 0.25, -1.75]),
    cases=8,
    examples=mirrored(([1.0, 2.0], [0, 1]), ([1.0, 2.0, 3.0], [0, 1, 0]), ([4.0, 1.0, 3.0, 2.0], [1, 0, 0, 1])),
)
separation_kind.check(
    "classes that share a value",
    two_classes([0.0, -0.5, 0.0, -2.0]),
    cases=8,
    weight=2,
    examples=mirrored(
        ([1.0, 2.0, 2.0], [0, 0, 1]),
        ([1.0, 1.0, 2.0], [0, 1, 1]),
        ([2.0, 3.0, 2.0, 1.0], [1, 1, 0, 0]),
        ([1.0, 2.0, 3.0, 2.0], [0, 0, 0, 1]),
        ([1.0, 2.0, 1.0, 2.0], [0, 0, 1, 1]),
        ([1.0, 2.0, 1.0, 3.0], [0, 0, 1, 1]),
        ([1.0, 3.0, 2.0, 3.0], [0, 0, 1, 1]),
        ([0.0, 0.0, -1.0, 0.0, 0.0, 0.0, 1.0], [0, 1, 0, 0, 1, 0, 1]),
    ),
)
separation_kind.check(
    "near misses and extreme scales",
    two_classes([1e-9, 0.0, -1e-9], scales=(1e-15, 1e15)),
    cases=6,
    edge=True,
    examples=mirrored(
        *(([0.0, 1.0, 1.0 + gap, 2.0], [0, 0, 1, 1]) for gap in (1e-12, -1e-12)),
        *(([scale, 2 * scale], [0, 1]) for scale in (1e-20, 1e20, -1e20)),
        ([0.0] * 150 + [1.0] * 150, [0] * 150 + [1] * 150),
        ([0.0] * 150 + [1.0] * 150 + [2.0], [0] * 150 + [1] * 150 + [0]),
    ),
)
separation_kind.mistake(
    "quasi-separation-ignored",
    "Classes that only touch are taken for one of the other two kinds. No threshold splits them, yet the "
    "unpenalised weight still grows without end, so they are a kind of their own.",
    "Look at your `<` and `<=`. Can the case of equality ever reach its own branch?",
    *spellings(kind_with, {"touch": "complete"}, {"touch": "overlap"}),
)
separation_kind.mistake(
    "one-direction-only",
    "You assume which class is the higher one, in one comparison at least. A feature separates just as well when "
    "class 1 lies below class 0: its weight is then negative.",
    "Swap the labels: the answer must not change. Does each of your comparisons have its mirror image?",
    *(partial(kind_with, apart=[higher], touching=[higher]) for higher in (1, 0)),
    *(partial(kind_with, touching=[higher]) for higher in (1, 0)),
    *(partial(kind_with, apart=[higher]) for higher in (1, 0)),
    *(partial(kind_with, apart=[higher], touching=[higher], touch="complete") for higher in (1, 0)),
)
separation_kind.mistake(
    "shared-value-as-touching",
    "Any value that both classes share is taken for quasi-complete separation. It counts only where it is the top "
    "of one class and the bottom of the other.",
    "Classes at (1, 3) and at (1, 2) share a value. Can one threshold keep them on opposite sides?",
    lambda x, y: "quasi-complete" if set(x[y == 0]) & set(x[y == 1]) else kind_with(x, y),
)
separation_kind.unsound(
    partial(kind_with, slack=1e-15),
    *map(kind_by_centre, (np.median, np.min, np.max)),
    lambda x, y: kind_with(x.astype(np.float32), y),
    lambda x, y: kind_with(np.sort(x), y),
    lambda x, y: "quasi-complete" if len(set(x[y == 0]) & set(x[y == 1])) == 1 else kind_with(x, y),
)
separation_kind.sound(kind_by_pairs, kind_by_centre(np.mean))
