"""The functions of the unit on imbalance, with a switch for each slip. The defaults give the right answer."""

import numpy as np


def weights(y, *, sizes=np.bincount, weigh=lambda sizes: sizes.sum() / sizes, factors=(0.5, 0.5)):
    return tuple(weigh(sizes(y)) * factors)


def odds(p):
    return p / (1 - p)


def on_the_odds(p, factor):
    return p * factor / (p * factor + 1 - p)


def capped(margin):
    return lambda p, factor: np.clip(p * factor, margin, 1 - margin)


CAPS = [capped(margin) for margin in (0, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2)]


def adjust(p, old, new, *, priors=lambda old, new: (old, new), prior_odds=odds, apply=on_the_odds):
    old, new = priors(old, new)
    return apply(p, prior_odds(new) / prior_odds(old))


def em(p, old, *, steps=200, stop=lambda change: False, start=None, summary=np.mean, restart=(True, True), **slips):
    """`restart` says whether each step starts from the original p, and from the original prevalence."""
    guess = np.float64(old if start is None else start)
    for _ in range(steps):
        adjusted = adjust(p, old, guess, **slips)
        p, old = p if restart[0] else adjusted, old if restart[1] else guess
        last, guess = guess, np.clip(summary(adjusted), 1e-12, 1 - 1e-12)
        if stop(guess - last):
            break
    return guess


def below(limit):
    return lambda change: abs(change) < limit


def flagged_share(p, threshold=0.5):
    return np.mean(p >= threshold)
