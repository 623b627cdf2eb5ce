"""Plots for the unit on decisions."""

from ..shared.plots import fraud_lab, validation_risks


def cost_against_threshold(figure, average_cost, bayes_threshold, cost_optimal_threshold):
    """### What a threshold costs

    A model scores 338 simulated transactions that it was not trained on. A false alarm costs 1, and a missed fraud 5.
    How much does the habit of 0.5 cost? Why do the theory and the data not pick quite the same threshold?
    """
    lab = fraud_lab()
    y, p, costs = lab.y_val, validation_risks(lab), (lab.cost_fp, lab.cost_fn)
    axes = figure.subplots()
    axes.plot(lab.thresholds, [average_cost(y, p, float(t), *costs) for t in lab.thresholds], linewidth=2)
    choices = {
        "cheapest on these data": (cost_optimal_threshold(y, p, lab.thresholds.copy(), *costs), "o"),
        "theory": (bayes_threshold(*costs), "D"),
        "habit": (0.5, "s"),
    }
    for label, (threshold, marker) in choices.items():
        cost = average_cost(y, p, threshold, *costs)
        axes.plot(threshold, cost, marker, markersize=8, label=f"{label}: {threshold:.3f} costs {cost:.3f}")
    axes.set(xlabel="threshold", ylabel="average cost of a transaction", ylim=(0, None))
    axes.legend()
