"""The grader for `reliability_table`."""

from bisect import bisect_right
from functools import partial
from statistics import fmean

import numpy as np

from graders.evaluation.inputs import EXACT_BINS, beside_the_edges, binned, long_predictions, on_the_edges
from graders.evaluation.wrong_answers import rounded_to_class, table
from graders.shared.scores import scored
from logitlab.authoring import Exercise
from solutions import evaluation

BANNED = ["sklearn"]


def table_in_python(y, p, n_bins):
    inner, members = [i / n_bins for i in range(1, n_bins)], {}
    for risk, label in sorted(zip(p, y, strict=True)):
        members.setdefault(bisect_right(inner, risk), []).append((risk, label))
    rows = [[*map(fmean, zip(*group, strict=True)), len(group)] for group in members.values()]
    return list(zip(*rows, strict=True))


def table_from_histograms(y, p, n_bins):
    total_p, events, count = (np.histogram(p, n_bins, (0, 1), weights=weights)[0] for weights in (p, y, None))
    return [column[count > 0] for column in (total_p / count, events / count, count)]


reliability_table = Exercise(
    evaluation.reliability_table,
    points=3,
    parts={"mean_p": 1, "frequency": 1, "count": 1},
    hints=[
        "First give each case the number of its bin. How does that follow from p * n_bins?",
        "Which bin does your rule give to p = 1? And to a p that lies exactly on an edge?",
        "Then go through the bins that have cases, and take two means and a count in each.",
    ],
)
reliability_table.check(
    "every bin has cases",
    binned(),
    cases=18,
    weight=3,
    examples=[scored([0, 1, 0, 1], [0.1, 0.2, 0.45, 0.9], 2), scored([0, 1, 0, 1, 1], [0.3, 0.4, 0.45, 0.6, 0.9], 2)],
)
reliability_table.check(
    "empty bins",
    binned((4, 3, 5, 10, 15), gaps=True),
    cases=10,
    edge=True,
    examples=[scored([0, 1], [0.1, 0.9], 3), scored([1], [0.3], 2), scored([0], [0.7], 2)],
)
reliability_table.check(
    "p = 1",
    binned(EXACT_BINS, special=lambda n_bins: [1.0]),
    cases=6,
    edge=True,
    examples=[scored([0, 0, 1], [0.2, 0.8, 1.0], 2), scored([0, 1], [0.2, 1.0], 2), scored([1, 0], [1.0, 1.0], 1)],
)
reliability_table.check(
    "p = 0 and p on an edge",
    binned(EXACT_BINS, special=on_the_edges),
    cases=6,
    edge=True,
    weight=0.5,
    examples=[
        scored([0, 1, 1], [0.2, 0.5, 0.8], 2),
        scored([1, 0, 1], [0.0, 0.2, 0.8], 2),
        scored([0, 1], [0.0, 0.8], 2),
    ],
)
reliability_table.check(
    "close calls, many bins and long arrays",
    binned((3, 4, 7), special=beside_the_edges),
    cases=4,
    edge=True,
    weight=0.5,
    examples=[
        scored([0, 1, 1, 0], [1e-8, 0.5 - 1e-8, 1 - 1e-8, 0.5 + 1e-8], 2),
        scored([0, 1, 1, 0, 1], [0.3, 0.3, 0.3, 0.4, 0.8], 2),
        scored([1, 0, 0], [0.9, 0.2, 0.1], 1),
        (*long_predictions(12), 300),
        scored([0, 1], [0.12, 0.33], 10),
        scored(np.arange(1100) % 7 > 0, np.resize([0.1, 0.7, 0.8, 0.9], 1100), 2),
    ],
)
reliability_table.mistake(
    "bin-centers",
    "`mean_p` comes from the bin's edges, and not from the predictions in it. These may crowd at one end, so a "
    "calibrated model would look as if it were off.",
    "A bin from 0 to 0.5 holds p = 0.1 and p = 0.2. What did the model predict there, on average?",
    partial(table, mean_p=lambda p, low, high: (low + high) / 2),
    partial(table, mean_p=lambda p, low, high: low),
    partial(table, mean_p=lambda p, low, high: high),
)
reliability_table.mistake(
    "last-bin-open",
    "A case with p = 1 is lost, or gets a bin of its own. The last bin includes 1: the most confident predictions "
    "are the ones that most need checking.",
    "Which bin number does your code give to p = 1, and what is the highest that exists?",
    partial(table, one="lost"),
    partial(table, one="in its own bin"),
    symptom="anything",
)
reliability_table.mistake(
    "empty-bins-kept",
    "Bins with no cases are not simply left out. They have no mean and no frequency, and a 0 or a nan in their "
    "place would be drawn as if it were data.",
    "Look at a bin's count before you add anything for it to the three results.",
    partial(table, empty=np.nan),
    partial(table, empty=0.0),
    symptom="anything",
)
reliability_table.mistake(
    "ranking-as-calibration",
    "`frequency` is the share of right decisions in the bin. Calibration asks something else: how often the event "
    "happened. Near p = 0.1, a calibrated model has frequency 0.1 but accuracy 0.9.",
    "No threshold is needed. What share of the bin's labels are 1?",
    partial(table, frequency=lambda y, p: np.mean(y == (p >= 0.5))),
    partial(table, frequency=lambda y, p: np.mean(y == (p.mean() >= 0.5))),
    partial(table, frequency=lambda y, p: max(y.mean(), 1 - y.mean())),
    lambda y, p, n_bins: table(y == (p >= 0.5), np.maximum(p, 1 - p), n_bins),
)
reliability_table.mistake(
    "class-not-probability",
    "A column is made of the predicted classes. The table sets the probabilities against the true labels, with "
    "no threshold.",
    "Average p itself for `mean_p`, and y for `frequency`.",
    partial(table, frequency=lambda y, p: rounded_to_class(p).mean()),
    partial(table, mean_p=lambda p, low, high: rounded_to_class(p).mean()),
)
reliability_table.mistake(
    "wrong-bin-edge",
    "A probability that lies exactly on an edge is lost, counted twice or put in the bin below. Each bin includes "
    "its lower edge, so the first includes 0.",
    "With two bins, follow p = 0 and p = 0.5 through your code. Each belongs to the bin that starts there.",
    partial(table, inside=lambda p, low, high: (low < p) & (p <= high)),
    partial(table, inside=lambda p, low, high: ((low < p) | (low == 0)) & (p <= high)),
    partial(table, inside=lambda p, low, high: (low <= p) & (p <= high)),
    partial(table, inside=lambda p, low, high: (low < p) & (p < high)),
)
reliability_table.mistake(
    "wrong-bins",
    "Your bins are not `n_bins` equal parts of [0, 1]. They follow the data's range or quantiles, or their number "
    "or position is off.",
    "Print your edges. For 4 bins they must be 0, 0.25, 0.5, 0.75 and 1, whatever p holds.",
    partial(table, edges=lambda p, n: np.linspace(p.min(), p.max(), n + 1)),
    partial(table, edges=lambda p, n: np.quantile(p, np.linspace(0, 1, n + 1))),
    partial(table, edges=lambda p, n: np.linspace(0, 1, n)),
    partial(table, edges=lambda p, n: np.linspace(0, 1, 11)),
    partial(table, edges=lambda p, n: np.r_[0, (np.arange(n - 1) + 0.5) / n, 1]),
)
reliability_table.mistake(
    "sum-not-mean",
    "A bin's total is not divided by the number of cases in that bin.",
    "Both `mean_p` and `frequency` are averages within one bin, so both lie between 0 and 1.",
    partial(table, frequency=lambda y, p: y.sum()),
    partial(table, mean_p=lambda p, low, high: p.sum()),
    partial(table, mean_p=lambda p, low, high: p.sum(), frequency=lambda y, p: y.sum()),
)
reliability_table.mistake(
    "wrong-order",
    "The columns are right, but not in the order (mean_p, frequency, count). scikit-learn's `calibration_curve`, "
    "for one, puts the frequency first.",
    "Set your return line against the docstring.",
    partial(table, order=(1, 0, 2)),
    partial(table, order=(2, 0, 1)),
    partial(table, order=(0, 2, 1)),
)
reliability_table.unsound(
    lambda y, p, n_bins: table(y, p, min(n_bins, len(p))),
    partial(table, count=lambda size, n: size / n),
    partial(table, count=lambda size, n: size % 256),
    partial(table, mean_p=lambda p, low, high: np.median(p)),
    partial(table, mean_p=lambda p, low, high: np.unique(p).mean()),
    partial(table, edges=lambda p, n: np.linspace(0, 1 + 1e-8, n + 1)),
    partial(table, edges=lambda p, n: np.linspace(0, 1, n + 1).round(4)),
    lambda y, p, n_bins: table(y, np.minimum(p, 1 - 1e-6), n_bins),
    lambda *case: [column[table(*case)[0] > 0] for column in table(*case)],
)
reliability_table.sound(table, table_in_python, table_from_histograms)
