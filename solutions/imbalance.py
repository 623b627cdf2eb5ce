r"""# Rare events and shifting prevalence

When 3% of the cases are events, a model that never flags anything is 97% accurate, and even a good one seldom
gives a probability above 0.5. The simplest cure is to lower the threshold, which leaves the probabilities alone.

Another is to train with *class weights*, so that each class carries half of the loss. The model then behaves as
if the *prevalence*, the share of events, were 50%, and its probabilities come out far too high. The same happens
when you train on a resampled set, or use a model in a population where the event is commoner or rarer.

That can be undone, provided that each class still looks the same and only their mix has changed. By Bayes' rule,

$$\text{odds of the event, given } x = \text{prior odds} \times \frac{P(x \mid y = 1)}{P(x \mid y = 0)}$$

where the prior odds are the odds of the prevalence. The fraction is the evidence in the features, and it does not
depend on the mix. So take out the old prior odds, and put in the new.

What if the new prevalence is unknown, and there are no labels? The mean prediction is a poor guess, as it is
pulled towards the old prevalence. But the right guess agrees with itself: adjust the probabilities to it, and
their mean is that guess again. Saerens, Latinne and Decaestecker (2002) find it by *expectation-maximisation* (EM):

1. Start with the old prevalence as the guess.
2. Adjust the model's original probabilities from the old prevalence to the guess.
3. Take their mean as the next guess, and go back to step 2 until it settles.

Throughout this unit, prevalences and probabilities lie strictly between 0 and 1.
"""

import numpy as np

from .odds import odds_to_probability, probability_to_odds


def balanced_class_weights(y: np.ndarray) -> tuple[float, float]:
    """Return `(weight_0, weight_1)`, the weight of each case of class 0 and of class 1.

    Choose them so that the cases of each class weigh n / 2 together. The total stays n, so a penalty keeps its
    strength. Both classes are present, and either may be the rarer.

    >>> [round(float(weight), 4) for weight in balanced_class_weights(np.array([0, 0, 1, 0, 0]))]
    [0.625, 2.5]
    """
    half = len(y) / 2
    return half / np.sum(y == 0), half / np.sum(y == 1)


def adjust_to_prevalence(p: np.ndarray, old: float, new: float) -> np.ndarray:
    """Correct the probabilities `p` of a model trained at prevalence `old`, for use at prevalence `new`.

    The result has shape (n,). A case with p = old carries no evidence either way, so it must get `new`. The
    ranking of the cases does not change. Any of the inputs may be as close as 1e-8 to 0 or 1.

    >>> np.round(adjust_to_prevalence(np.array([0.5, 0.9]), 0.5, 0.1), 4)
    array([0.1, 0.5])
    """
    return odds_to_probability(probability_to_odds(p) * probability_to_odds(new) / probability_to_odds(old))


def estimate_prevalence(p: np.ndarray, old: float) -> float:
    """Estimate the prevalence in a new, unlabelled population, by the EM of the lesson.

    `p` holds the predictions for that population from a model trained at prevalence `old`. Start at `old`, and
    return the value on which the guesses settle, to within 1e-3. That limit is unique and strictly between 0
    and 1, and 100 steps get there. The steps can be small while it is still far off, so do not stop too soon.

    >>> round(float(estimate_prevalence(np.array([0.9, 0.1, 0.1, 0.1]), 0.5)), 2)  # the mean of p is 0.3
    0.19
    """
    guess = old
    for _ in range(200):
        guess = adjust_to_prevalence(p, old, guess).mean()
    return guess
