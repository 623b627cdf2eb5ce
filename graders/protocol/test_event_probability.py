"""The grader for `event_probability`."""

import numpy as np

from graders.protocol.inputs import TWO_ROWS, predictions
from graders.protocol.wrong_answers import column
from logitlab.authoring import Exercise
from solutions import protocol

event_probability = Exercise(
    protocol.event_probability,
    hints=[
        "A label is a name, not a position. `classes[k]` says which label column k stands for.",
        "Find the position of `event` in `classes`, as one integer, and take that column.",
    ],
)
event_probability.check(
    "sorted labels",
    predictions(shuffled=False),
    weight=2,
    examples=[
        (TWO_ROWS, np.array(labels), event)
        for labels, event in [([0, 1], 0), ([0, 1], 1), ([1, 2], 1), ([-1, 1], -1), (["fraud", "honest"], "fraud")]
    ]
    + [(np.array([[0.2, 0.5, 0.3]]), np.array([1, 2, 3]), 2)],
)
event_probability.check(
    "labels in any order",
    predictions(shuffled=True),
    examples=[
        (TWO_ROWS, np.array(labels), labels[1])
        for labels in ([1, 0], [10, 1], ["spam?", "spam"], ["not spam", "spam"], ["Spam", "spam"], [1000001, 1000000])
    ]
    + [(np.array([[1.0, 0.0], [0.0, 1.0]]), np.array([1, 0]), 1)],
)
event_probability.mistake(
    "positive-class-swapped",
    'You take a fixed column, or the wrong one of two. With classes ["fraud", "honest"], column 1 is the chance '
    "of being honest, so every risk comes out reversed.",
    "Let `classes` and `event` decide the column.",
    *(column(lambda classes, event, k=k: k) for k in (1, -1, 0)),
    column(lambda classes, event: -1 - classes.index(event)),
    column(lambda classes, event: int(classes[0] != event)),
    column(lambda classes, event: int(classes[1] == event)),
    column(lambda classes, event: classes.index(max(classes))),
    lambda *args: 1 - protocol.event_probability(*args),
)
event_probability.mistake(
    "label-as-index",
    "The label, or its rank, is used as a column number. That works only while the classes are 0, 1, 2, ... in "
    "order, and they may be any integers or strings, in any order.",
    "Search `classes`, as it is given, for the place where `event` stands.",
    column(lambda classes, event: event),
    column(lambda classes, event: int(event)),
    column(lambda classes, event: classes.index(event) if isinstance(event, str) else event),
    column(lambda classes, event: classes[event]),
    column(lambda classes, event: sorted(classes).index(event)),
    column(np.searchsorted),
)
event_probability.mistake(
    "wrong-axis",
    "You take a row of `proba`, which is one case. A class is a column.",
    "The result has one number for each case. Which index runs over the cases?",
    lambda proba, classes, event: proba[list(classes).index(event)],
)
event_probability.unsound(
    lambda proba, classes, event: proba[:, classes == event].squeeze(),
    lambda *args: np.clip(protocol.event_probability(*args), 1e-6, 1),
    column(lambda classes, event: [str(event) in str(label) for label in classes].index(True)),
    column(lambda classes, event: [str(label).lower() for label in classes].index(str(event).lower())),
)
event_probability.sound(
    lambda proba, classes, event: proba @ (classes == event),
    lambda proba, classes, event: [dict(zip(classes, row, strict=True))[event] for row in proba],
)
