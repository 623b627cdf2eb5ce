"""Plots for the unit on the loss."""

import numpy as np

from ..shared.plots import risk


def naive_against_stable(figure, bce_from_logits):
    """### Naive against stable

    One case with label 0, as the model grows surer that it is a 1. On paper the three curves are the same. In floats,
    the probability rounds to exactly 1 near z = 37, and its loss becomes infinite. Clipping hides that, but makes the
    loss flat: what would the gradient be there?
    """
    axes = figure.subplots()
    logits = np.linspace(-10, 60, 281)
    left = 1 - risk(logits)
    yours = [bce_from_logits(np.array([z]), np.array([0])) for z in logits]
    with np.errstate(divide="ignore"):
        naive = -np.log(left)
    axes.plot(logits, yours, linewidth=5, alpha=0.45, label="yours, from the logit")
    [line] = axes.plot(logits, naive, label="from the probability")
    axes.plot(logits, -np.log(np.maximum(left, 1e-7)), "--", color="C3", label="from the probability, clipped at 1e-7")
    last = np.flatnonzero(np.isfinite(naive))[-1]
    arrow = {"arrowstyle": "<-", "color": line.get_color()}
    axes.annotate("inf", (logits[last], naive[last]), (logits[last], 57), arrowprops=arrow, ha="center")
    axes.set(xlabel="logit z", ylabel="loss")
    axes.legend()
