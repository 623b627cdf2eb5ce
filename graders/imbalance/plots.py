"""Plots for the unit on imbalance."""

import numpy as np


def shifted_prevalence(figure, adjust_to_prevalence):
    """### From a balanced sample to the real world

    A model was trained on equal numbers of both classes. Where the event is rare, what is its "90%" really worth? Do
    any two cases change places in the ranking?
    """
    axes = figure.subplots()
    scores = np.linspace(0.001, 0.999, 500)
    for prevalence in (0.5, 0.2, 0.05, 0.01):
        adjusted = adjust_to_prevalence(scores.copy(), 0.5, prevalence)
        axes.plot(scores, adjusted, linewidth=2, label=f"used where the prevalence is {prevalence:.0%}")
    axes.set(xlabel="probability from the balanced model", ylabel="adjusted probability")
    axes.legend()
