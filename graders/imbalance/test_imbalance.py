"""Graders for the unit on rare events and shifting prevalence."""

from collections import Counter
from fractions import Fraction
from functools import partial

import numpy as np
from scipy import special
from sklearn.utils.class_weight import compute_class_weight

from graders.imbalance.inputs import (
    extreme,
    labels,
    likeliest_prevalence,
    quick_populations,
    shifts,
    slow_populations,
    two_kinds,
)
from graders.imbalance.wrong_answers import CAPS, adjust, below, em, flagged_share, odds, on_the_odds, weights
from graders.shared.float32 import float32_slips
from logitlab.authoring import Exercise, Tolerance
from solutions import imbalance

BANNED = ["sklearn"]


balanced_class_weights = Exercise(
    imbalance.balanced_class_weights,
    hints=[
        "Count the cases of each class.",
        "A class's weight times its count must come to half of n. Solve that for the weight.",
    ],
)
balanced_class_weights.check(
    "ordinary labels",
    labels((7, 5, 10, 16, 31)),
    cases=38,
    weight=3,
    examples=[np.array(y) for y in ([0, 0, 0, 1], [1, 0, 0, 0, 0], [0, 1, 1])],
)
balanced_class_weights.check(
    "even, very uneven and long",
    labels((60, 301)),
    cases=10,
    edge=True,
    examples=[
        *(np.array(y) for y in ([0, 1], [1, 0], [1, 1, 0, 0])),
        *(np.repeat([0, 1], sizes) for sizes in [(2500, 1), (1, 2500), (400, 300)]),
    ],
)
balanced_class_weights.mistake(
    "positive-class-swapped",
    "The two weights have changed places, at least for some labels. The weight of class 0 always comes first, "
    "and the rarer class gets the larger weight.",
    "Which count stands under each weight? Order by label, not by frequency or by first appearance.",
    partial(weights, sizes=lambda y: np.bincount(y)[::-1]),
    partial(weights, sizes=lambda y: np.sort(np.bincount(y))),
    partial(weights, sizes=lambda y: np.sort(np.bincount(y))[::-1]),
    partial(weights, sizes=lambda y: np.array(list(Counter(y).values()))),
)
balanced_class_weights.mistake(
    "missing-half",
    "A factor of 2 is missing or misplaced. Each class should carry half of n. If the total weight is not n, the "
    "loss is rescaled and the penalty's strength changes with it.",
    "For classes of equal size, both weights must be 1. What do you get?",
    *(partial(weights, factors=factors) for factors in [(1, 1), (1, 0.5), (0.5, 1), (2, 2)]),
)
balanced_class_weights.mistake(
    "weights-not-inverted",
    "Your weights grow with the size of the class, which makes the imbalance worse. The rare class needs the "
    "larger weight.",
    "Does the count end up under the fraction bar? Mind that `n / 2 * count` multiplies by it.",
    *(partial(weights, weigh=lambda sizes, k=k: k * sizes / sizes.sum()) for k in (2, 4, 1)),
    partial(weights, weigh=lambda sizes: sizes.sum() * sizes),
)
balanced_class_weights.mistake(
    "weights-wrongly-scaled",
    "The ratio of your weights is right, but their size is not. All the cases together must weigh n, or the "
    "penalty's strength changes.",
    "Multiply each weight by the count of its class. Do you get n / 2 both times?",
    lambda y: tuple(1 / np.bincount(y)),
    lambda y: tuple(0.5 / np.bincount(y)),
    lambda y: (y.mean(), 1 - y.mean()),
    lambda y: (2 * y.mean(), 2 - 2 * y.mean()),
    lambda y: (1.0, 1 / odds(y.mean())),
    lambda y: tuple(np.bincount(y).max() / np.bincount(y)),
)
balanced_class_weights.unsound(
    lambda y: tuple(len(y) // 2 / np.bincount(y)),
    lambda y: tuple(np.minimum(weights(y), 1000)),
    partial(weights, sizes=lambda y: np.bincount(y) + 1e-6),
    partial(weights, sizes=lambda y: np.bincount(y) % 256),
)
balanced_class_weights.sound(
    weights,
    lambda y: compute_class_weight("balanced", classes=np.array([0, 1]), y=y),
    lambda y: [0.5 / (1 - y.mean()), 0.5 / y.mean()],
)


def adjusted_in_fractions(p, old, new):
    return [float(adjust(Fraction(risk), Fraction(old), Fraction(new))) for risk in p]


adjust_to_prevalence = Exercise(
    imbalance.adjust_to_prevalence,
    points=2,
    hints=[
        "A change of prevalence has the same effect on every case, but only on one scale. Which?",
        "Turn p, old and new into odds. By what factor have the prior odds changed?",
        "Apply that factor to each case's odds, and go back to a probability.",
    ],
)
adjust_to_prevalence.check(
    "ordinary shifts",
    shifts(),
    cases=28,
    weight=3,
    examples=[(np.array([0.5]), 0.2, 0.6), (np.array([0.5, 0.9]), 0.5, 0.1), (np.array([0.3, 0.8, 0.3]), 0.3, 0.5)],
)
adjust_to_prevalence.check(
    "extreme probabilities and prevalences",
    shifts(extreme(1e-6), extreme(1e-4)) | shifts(prevalences=extreme(1e-4)),
    cases=16,
    edge=True,
    examples=[
        (np.array([0.2, 0.7]), 0.3, 0.3),
        (np.array([0.2, 0.7]), 0.3, 0.300001),
        (np.array([5e-8, 1e-6, 0.5]), 1e-4, 0.5),
        (np.array([1 - 1e-7, 1 - 1e-6, 0.5]), 0.99, 1e-3),
        (np.array([1e-5, 0.5]), 2e-7, 0.01),
        (np.array([1e-3, 0.999]), 0.5, 2e-7),
        *((np.array([end, 0.5]), end, 0.3) for end in (1e-8, 1 - 1e-8)),
        (np.array([1e-6, 0.5]), 0.5, 1 - 1e-8),
        (np.linspace(0.01, 0.99, 1100), 0.5, 0.03),
    ],
)
adjust_to_prevalence.mistake(
    "prevalence-ignored",
    "One or both of the prevalences have no effect on your result. The old prior odds are built into p and must "
    "come out, even when they are not 50:50, and the new ones must go in.",
    "A case with p = old must get exactly `new`. Do both arguments reach your result?",
    partial(adjust, priors=lambda old, new: (old, old)),
    partial(adjust, priors=lambda old, new: (0.5, new)),
    partial(adjust, priors=lambda old, new: (old, 0.5)),
)
adjust_to_prevalence.mistake(
    "not-renormalized",
    "You rescale the event's probability, but do not make the two classes add up to 1 again. The result can pass 1.",
    "The probability of no event changes too, by its own factor. What must each case's two numbers be divided by?",
    partial(adjust, prior_odds=lambda q: q, apply=np.multiply),
    *(partial(adjust, prior_odds=lambda q: q, apply=cap) for cap in CAPS),
    lambda p, old, new: p * old / new,
    lambda p, old, new: p * new / p.mean(),
    lambda p, old, new: p / p.sum(),
    lambda p, old, new: p * new / old / np.sum(p * new / old + (1 - p) * (1 - new) / (1 - old)),
)
adjust_to_prevalence.mistake(
    "prevalences-swapped",
    "The correction goes the wrong way, from `new` to `old`. If the event becomes rarer, every probability must fall.",
    "Which prior odds are already in p, and must be divided out?",
    partial(adjust, priors=lambda old, new: (new, old)),
    lambda p, old, new: on_the_odds(p, old / new * (1 - new) / (1 - old)),
    lambda p, old, new: on_the_odds(p, new / old * (1 - new) / (1 - old)),
    lambda p, old, new: on_the_odds(p, old / new),
    lambda p, old, new: p * old / new,
)
adjust_to_prevalence.mistake(
    "odds-ratio-as-probability",
    "You found the ratio of the prior odds, but multiplied the probability by it. It acts on the odds; applied to "
    "a probability, it can push the result past 1.",
    "What are each case's odds before and after, and which probability has those odds?",
    partial(adjust, apply=np.multiply),
    *(partial(adjust, apply=cap) for cap in CAPS),
)
adjust_to_prevalence.mistake(
    "negative-class-ignored",
    "Your factor is new / old, a ratio of probabilities. The share of non-events changes as well, so the factor "
    "must be a ratio of odds.",
    "A case with p = old must get exactly `new`. Where do 1 - old and 1 - new come in?",
    partial(adjust, prior_odds=lambda q: q),
)
adjust_to_prevalence.mistake(
    "odds-as-probability",
    "One of the two conversions between probability and odds is missing.",
    "Follow the units: probability, odds, new odds, new probability. Which step does your code skip?",
    partial(adjust, apply=lambda p, factor: odds(p) * factor),
    partial(adjust, apply=lambda p, factor: p * factor / (1 + p * factor)),
)
adjust_to_prevalence.mistake(
    "logit-as-probability",
    "A probability and a logit are mixed up. The shift is added to the logit of p, and that sum is a logit too.",
    "With new = old you must get p back. Which function takes p to its logit, and which one back?",
    partial(adjust, apply=lambda p, factor: np.log(odds(p) * factor)),
    partial(adjust, apply=lambda p, factor: special.expit(p + np.log(factor))),
    partial(adjust, prior_odds=np.exp),
)
adjust_to_prevalence.mistake(
    "linear-in-probability",
    "You add the same amount to every probability. The shift is the same for every case only on the log-odds scale.",
    "What would your formula do to p = 0.01 when the prevalence falls from 0.5 to 0.1?",
    lambda p, old, new: p + new - old,
    lambda p, old, new: np.clip(p + new - old, 0, 1),
)
adjust_to_prevalence.unsound(
    *float32_slips(imbalance.adjust_to_prevalence),
    lambda p, old, new: adjust(np.clip(p, 1e-7, 1), old, new),
    lambda p, old, new: adjust(np.clip(p, 0, 1 - 1e-6), old, new),
    lambda p, old, new: np.clip(adjust(p, old, new), 1e-8, 1),
    lambda p, old, new: adjust(p, max(old, 1e-6), max(new, 1e-6)),
    lambda p, old, new: adjust(p, *np.clip([old, new], 1e-7, 1 - 1e-7)),
    lambda p, old, new: p if np.isclose(old, new) else adjust(p, old, new),
    lambda p, old, new: adjust(p, old, new).squeeze(),
)
adjust_to_prevalence.sound(
    adjusted_in_fractions,
    lambda p, old, new: special.expit(np.clip(special.logit(p) - special.logit(old) + special.logit(new), -30, 30)),
    lambda p, old, new: on_the_odds(np.clip(p, 1e-12, 1 - 1e-12), new * (1 - old) / (old * (1 - new))),
)


estimate_prevalence = Exercise(
    imbalance.estimate_prevalence,
    points=3,
    tolerance=Tolerance(relative=0, absolute=1e-3, near=1e-9),  # only rounding to two places is near
    seconds=15,  # an answer may take thousands of steps, each through a stand-in helper
    hints=[
        "Suppose that you knew the new prevalence. How would you correct p, and what would its mean then be?",
        "Loop over two steps: adjust_to_prevalence with the current guess, then a mean for the next guess.",
        "Only the guess changes from step to step. p and old stay as they were given.",
    ],
)
estimate_prevalence.check(
    "strong evidence",
    quick_populations(),
    cases=14,
    weight=2,
    examples=[(np.array([0.9, 0.1, 0.1]), 0.5), (np.array([0.9, 0.8, 0.02]), 0.2)],
)
estimate_prevalence.check(
    "weak evidence, which takes many steps",
    slow_populations(),
    cases=8,
    edge=True,
    examples=[two_kinds(0.01, 3, 2, 2.2), two_kinds(0.99, 2, 3, 2.2)],
)
estimate_prevalence.check(
    "no shift, and extreme prevalences",
    edge=True,
    weight=0.5,
    examples=[
        (np.array([0.9, 0.1]), 0.5),
        (np.array([0.6, 0.05, 0.1]), 0.25),
        two_kinds(0.3, 1, 199, 2000),
        two_kinds(0.6, 199, 1, 2000),
        two_kinds(2e-4, 2, 3, 30),
        two_kinds(0.4, 500, 550, 2000),
    ],
)
estimate_prevalence.mistake(
    "prevalence-ignored",
    "Your estimate does not allow for the old prevalence that is built into p. The plain mean of p, for instance, "
    "is pulled towards `old`, and shows only a part of the shift.",
    "Adjust p from `old` to your estimate, and take the mean again. Does it move? Repeat until it does not.",
    lambda p, old: p.mean(),
    lambda p, old: old,
    partial(em, priors=lambda old, guess: (0.5, guess)),
)
estimate_prevalence.mistake(
    "class-not-probability",
    "You count the cases above a threshold. That ignores all the events among the less likely cases: a hundred "
    "cases at p = 0.2 hold twenty events, and none is counted.",
    "The expected number of events is the sum of the probabilities. Average them without rounding.",
    lambda p, old: flagged_share(p),
    flagged_share,
    partial(em, summary=flagged_share),
    lambda p, old: flagged_share(adjust(p, old, em(p, old))),
    lambda p, old: flagged_share(adjust(p, old, p.mean())),
)
estimate_prevalence.mistake(
    "not-converged",
    "Your loop stops before the guess has settled. With weak evidence each step is small, even when the limit is "
    "still far away.",
    "Allow at least 100 steps. If you stop early, test the absolute change against a limit far below 1e-3.",
    *(partial(em, steps=steps) for steps in (2, 1, 3, 4, 5, 6, 8, 10, 15, 20, 25, 30, 40, 50)),
    *(partial(em, steps=steps, start=0.5) for steps in (3, 5, 10, 20)),
    *(partial(em, stop=below(limit)) for limit in (0.05, 1e-2, 5e-3, 1e-3, 5e-4)),
    partial(em, stop=lambda change: change < 1e-8),
    partial(em, stop=lambda change: change > -1e-8),
    symptom="close",
)
estimate_prevalence.mistake(
    "adjustment-compounded",
    "Each step corrects probabilities that were corrected already, as if they still belonged to `old`. The "
    "corrections pile up, and drive the estimate to 0 or 1.",
    "Inside the loop, only the guess should change. Does any line assign to p?",
    partial(em, restart=(False, True)),
)
estimate_prevalence.mistake(
    "prevalences-swapped",
    "Each step adjusts from the guess to `old`. It should go from `old` to the guess.",
    "Check the order of the two prevalences in the adjustment.",
    partial(em, priors=lambda old, guess: (guess, old)),
)
estimate_prevalence.mistake(
    "negative-class-ignored",
    "Each step reweights the events, but leaves the non-events as they were. Their share changes with the guess too.",
    "Where do 1 - old and 1 - guess come in? adjust_to_prevalence does the whole step.",
    partial(em, prior_odds=lambda q: q),
)
# Left to the symptom, rounding would be taken for stopping early.
estimate_prevalence.imprecise(lambda p, old: round(em(p, old), 2))
estimate_prevalence.unsound(
    lambda p, old: np.clip(em(p, old), 0.01, 0.99),
    lambda p, old: em(np.clip(p, 1e-3, 1 - 1e-3), old),
    lambda p, old: em(np.unique(p), old),
    lambda p, old: em(p[:1000], old),
    partial(em, summary=np.median),
)
estimate_prevalence.sound(
    likeliest_prevalence,
    partial(em, steps=100),
    partial(em, steps=100, start=0.5),
    partial(em, stop=below(1e-5)),
    partial(em, restart=(False, False)),
)
for steps in (199, 201):
    estimate_prevalence.equivalent(f"range(200) -> range({steps})", "100 steps already reach the limit")
