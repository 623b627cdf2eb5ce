"""Plots for the unit on odds."""

import numpy as np


def sigmoid_curve(figure, sigmoid):
    """### Your sigmoid

    Each marked step is one unit of logit. How much probability does a step buy in the middle, and how much in the tail?
    """
    axes = figure.subplots()
    logits, steps = np.linspace(-7, 7, 281), np.arange(5.0)
    heights = sigmoid(steps)
    axes.plot(logits, sigmoid(logits), linewidth=2)
    axes.step(steps, heights, where="post", color="C1", marker="o")
    for step, low, high in zip(steps[1:], heights, heights[1:], strict=False):
        axes.annotate(f"{high - low:+.2f}", (step, low), xytext=(0, -13), textcoords="offset points", ha="center")
    axes.set(xlabel="logit z", ylabel="probability σ(z)")


def one_coefficient(figure, probability_after_change):
    """### One coefficient, many base rates

    A coefficient multiplies everyone's odds by the same factor, but it does not move everyone's probability by the same
    amount. Who is moved most? Where does the shortcut "multiply the probability" come close, and where is it absurd?
    """
    after, rise = figure.subplots(1, 2)
    before = np.linspace(0.001, 0.999, 200)
    after.plot([0, 1], [0, 1], color="0.6", linewidth=1, label="no change")
    for factor in (2, 5):
        moved = np.array([probability_after_change(float(p), float(np.log(factor)), 1.0) for p in before])
        for axes, values in ((after, moved), (rise, moved - before)):
            axes.plot(before, values, linewidth=2, label=f"odds × {factor}")
    after.plot(before, 2 * before, color="C0", linestyle=":", label="probability × 2")
    after.set(xlabel="probability before", ylabel="probability after", ylim=(0, 1.25))
    rise.set(xlabel="probability before", ylabel="rise in probability")
    after.legend(loc="lower right")
