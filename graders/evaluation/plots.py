"""Plots for the unit on evaluation."""

import numpy as np

from ..shared.plots import risk, transactions


def reliability_diagram(figure, reliability_table):
    """### Three models with the same AUC

    They rank 1,800 simulated transactions in the very same order. A model is calibrated when its points lie on the
    diagonal; a larger point holds more cases. Whose "90%" would you trust?
    """
    _, y, logits = transactions()
    models = {"calibrated": logits, "too sure": 3 * logits, "too alarmed": logits + 1.5}
    for axes, (title, scores) in zip(figure.subplots(1, 3, sharey=True), models.items(), strict=True):
        said, seen, count = reliability_table(y, risk(scores), 10)
        axes.plot([0, 1], [0, 1], color="0.6", linewidth=1)
        axes.plot(said, seen)
        axes.scatter(said, seen, s=np.asarray(count) / 4, zorder=3)
        axes.set(title=title, xlabel="predicted probability", aspect="equal")
    figure.axes[0].set_ylabel("share that is fraud")
