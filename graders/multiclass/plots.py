"""Plots for the unit on several classes."""

import numpy as np


def temperature(figure, softmax, cross_entropy_from_logits, fit_temperature):
    """### Temperature

    Left: one case's probabilities as its logits are divided by T. Does the favourite ever change? Right: the loss of an
    overconfident model on 1,000 simulated cases, whose logits are 2.5 times too large, and the T that you fit.
    """
    shares, losses = figure.subplots(1, 2)
    temperatures, case = np.geomspace(0.2, 10, 80), np.array([2.0, 1.0, -1.0])
    shares.semilogx(temperatures, softmax(case / temperatures[:, None]), linewidth=2)
    shares.legend([f"logit {z:g}" for z in case])

    rng = np.random.default_rng(0)
    honest = rng.normal(0, 1.5, (1000, 4))
    labels = np.argmax(honest + rng.gumbel(size=honest.shape), axis=1)
    scores, best = 2.5 * honest, fit_temperature(2.5 * honest, labels)
    losses.semilogx(temperatures, [cross_entropy_from_logits(scores / t, labels) for t in temperatures], linewidth=2)
    for t, label, marker in ((1.0, "as it is", "s"), (best, "your fit", "o")):
        losses.plot(t, cross_entropy_from_logits(scores / t, labels), marker, label=f"{label}: T = {t:.2f}")
    losses.legend()
    for axes, ylabel in ((shares, "probability"), (losses, "cross-entropy")):
        axes.set(xlabel="temperature T", ylabel=ylabel)
        axes.set_xticks([0.2, 0.5, 1, 2, 5, 10], ["0.2", "0.5", "1", "2", "5", "10"])
