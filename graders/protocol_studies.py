"""The cases of `train_and_evaluate`: vetted data, which a seed only permutes and rescales."""

import numpy as np

from graders.inputs import log_uniform, signs
from graders.protocol_data import FIRST, SECOND, UNITS
from graders.protocol_model import Study
from logitlab.authoring import drawn


@drawn
def studies(draw, rng):
    """A study with tied thresholds, its twin with another test set, and a study with another best C."""
    # A loss that is remembered from the first study makes their shared C win the second.
    second = SECOND | {"Cs": [*SECOND["Cs"], min(FIRST["Cs"])]}
    return [*_disguised(rng, FIRST, ["test", "twin"]), *_disguised(rng, second, ["test"])]


def _disguised(rng, data, test_sets):
    columns = rng.permutation(len(UNITS))
    units = UNITS * signs(rng, len(UNITS)) * log_uniform(rng, 0.95, 1.05, len(UNITS)) / 100
    tables = {name: _table(data[name]) for name in ("train", "val", *test_sets)}
    train, val, test = (rng.permutation(len(tables[name])) for name in ("train", "val", "test"))

    def rows(name, order):
        return (tables[name][order, 1:] * units)[:, columns].copy(), tables[name][order, 0]

    site = np.repeat(range(len(data["sites"])), data["sites"])[train]
    folds = [(np.flatnonzero(site != k), np.flatnonzero(site == k)) for k in np.unique(site)]
    choices = np.array(data["Cs"]), folds, np.array(data["thresholds"]), *data["costs"]
    return [tuple(Study(*rows("train", train), *rows("val", val), *rows(name, test), *choices)) for name in test_sets]


def _table(text):
    return np.array(text.split(), dtype=int).reshape(-1, 1 + len(UNITS))
