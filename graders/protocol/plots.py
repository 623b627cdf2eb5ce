"""Plots for the unit on the evaluation protocol."""

import numpy as np

from ..shared.plots import fraud_lab


def the_fraud_lab(figure, train_and_evaluate):
    """### Your protocol on the fraud lab

    Your function is given 1,800 simulated transactions, where a false alarm costs 1 and a missed fraud 5. These are the
    450 test cases, scored once. All to the right of the line are flagged. Why does it lie so far to the left?
    """
    lab = fraud_lab()
    result = train_and_evaluate(*lab)
    axes, scores = figure.subplots(), np.asarray(result["test_probabilities"])
    for label, name in enumerate(("honest", "fraud")):
        axes.hist(scores[lab.y_test == label], np.linspace(0, 1, 26), alpha=0.65, label=name)
    axes.axvline(result["threshold"], color="black", label=f"threshold {result['threshold']:.2f}")
    title = f"C = {result['C']:.3g}, test log-loss {result['test_log_loss']:.4f}, test cost {result['test_cost']:.4f}"
    axes.set(title=title, xlabel="predicted probability of fraud", ylabel="transactions")
    axes.legend()
