"""Graders for `probability_to_odds`, `odds_to_probability` and `logit`."""

import numpy as np
from scipy import special

from graders.odds.common import check_elementwise
from graders.odds.inputs import extreme_probabilities, probabilities
from graders.shared.float32 import float32_slips, in_float32
from graders.shared.inputs import log_uniform, signs
from graders.shared.maths import sigma
from logitlab.authoring import Exercise
from solutions import odds

BANNED = ["sklearn"]


probability_to_odds = Exercise(
    odds.probability_to_odds,
    tags=["core"],
    hints=[
        "Out of 10 cases with p = 0.8, how many have the event, and how many do not?",
        "The odds are the chance that it happens, divided by the chance that it does not.",
    ],
)
check_elementwise(
    probability_to_odds,
    probabilities,
    extreme_probabilities,
    examples=[0.8, 0.25, 0.5],
    edges=[0.0, 1 - 1e-6, 1e-6, 1e-8, 0.9999],
    edge_name="probabilities near 0 and 1",
)
probability_to_odds.mistake(
    "odds-inverted",
    "These are the odds against the event, as a bookmaker quotes them. In regression, odds are in its favour: "
    "a likely event has odds above 1.",
    "At p = 0.8 the event happens 8 times for every 2 that it does not. Which count goes on top?",
    lambda p: (1 - p) / p,
    lambda p: 1 / p,
)
probability_to_odds.mistake(
    "log-odds-as-odds",
    "A logarithm or an exponential has crept in. The odds are a plain ratio, never negative; their logarithm is "
    "the logit.",
    "Stop one step earlier: which ratio would you take the logarithm of?",
    special.logit,
    lambda p: np.log10(p / (1 - p)),
    lambda p: np.exp(p / (1 - p)),
    np.exp,
)
probability_to_odds.mistake(
    "odds-as-probability",
    "This is the conversion in the other direction, from odds to a probability. Odds can exceed 1; yours cannot.",
    "If the event has probability p, what is the probability that it does not happen?",
    lambda p: p / (1 + p),
)
probability_to_odds.unsound(
    *float32_slips(odds.probability_to_odds),
    lambda p: p / np.maximum(1 - p, 1e-5),
    lambda p: np.maximum(p, 1e-8) / (1 - p),
    lambda p: p / (1 - p + 1e-12),
    lambda p: 1 / (1 / p - 1),
)
probability_to_odds.sound(lambda p: 1 / (1 - p) - 1, lambda p: np.exp(special.logit(p)))


odds_to_probability = Exercise(
    odds.odds_to_probability,
    tags=["core"],
    hints=[
        "Odds of 3 stand for 3 cases with the event and 1 without. How many cases is that in all?",
        "Solve odds = p / (1 - p) for p, in a form that also works when the odds are 0.",
    ],
)
check_elementwise(
    odds_to_probability,
    lambda rng, shape: log_uniform(rng, 0.05, 12, shape),
    lambda rng, shape: log_uniform(rng, 12, 1e6, shape) ** signs(rng, shape),
    examples=[3.0, 0.25, 1.0, 1.17],
    edges=[0.0, 1e6, 1e-8, 1000.0],
    edge_name="tiny and huge odds",
)
odds_to_probability.mistake(
    "odds-inverted",
    "You have read the odds as being against the event. Here they are in its favour, so higher odds mean a "
    "higher probability.",
    "Odds of 3 stand for 3 cases with the event and 1 without. What share of them have it?",
    lambda o: 1 / (1 + o),
    lambda o: 1 / o,
)
odds_to_probability.mistake(
    "log-odds-as-odds",
    "Odds and log-odds are mixed up. The sigmoid takes log-odds; plain odds need no exp and no log.",
    "Odds of 1 mean as likely as not, so they must give 0.5. Which ratio does that?",
    sigma,
    lambda o: sigma(-o),
    np.log,
    lambda o: np.log(o) / (1 + np.log(o)),
)
odds_to_probability.mistake(
    "odds-as-probability",
    "The odds are being treated as if they were a probability already. Odds can be any positive number, and "
    "the result must lie between 0 and 1.",
    "Divide the cases with the event by all the cases, with it and without.",
    lambda o: np.divide(o, 1 - o),
    lambda o: o,
    lambda o: np.minimum(o, 1.0),
)
odds_to_probability.unsound(
    in_float32(odds.odds_to_probability),
    lambda o: np.minimum(o / (1 + o), 1 - 1e-5),
    lambda o: np.maximum(o / (1 + o), 1e-8),
    lambda o: 1 / (1 + 1 / o),
)
odds_to_probability.sound(lambda o: 1 - 1 / (1 + o), lambda o: special.expit(np.log(o)))


logit = Exercise(
    odds.logit,
    banned=["scipy.special.logit"],
    hints=[
        "The other name for the logit is the log-odds. Take that name literally.",
        "Check it against your sigmoid: sigmoid(logit(0.8)) must give 0.8 back.",
    ],
)
check_elementwise(
    logit,
    probabilities,
    extreme_probabilities,
    examples=[0.8, 0.25, 0.5],
    edges=[1e-6, 1 - 1e-6, 0.5001],
    edge_name="probabilities near 0 and 1",
)
logit.mistake(
    "wrong-log-base",
    "A logarithm has another base. Only the natural logarithm undoes the e in the sigmoid.",
    "In NumPy, which of log, log2 and log10 is the natural one?",
    lambda p: np.log10(p / (1 - p)),
    lambda p: np.log2(p / (1 - p)),
    *(lambda p, log=log: log(p) - np.log(1 - p) for log in (np.log10, np.log2)),
    *(lambda p, log=log: np.log(p) - log(1 - p) for log in (np.log10, np.log2)),
)
logit.mistake(
    "odds-inverted",
    "The sign is reversed, because the odds are upside down. A probability above 0.5 has a positive logit.",
    "The odds are in favour of the event. Which of p and 1 - p goes on top?",
    lambda p: -special.logit(p),
)
logit.mistake(
    "log-odds-as-odds",
    "These are the odds, which are never negative. The logit is one step further, on a scale centred on 0.",
    "Odds of 1 must become 0, and odds of 4 and 1/4 must become opposites. Which function does that?",
    lambda p: p / (1 - p),
)
logit.mistake(
    "missing-brackets",
    "The logarithm is applied to a part of the odds, and it must take the whole ratio.",
    "Compute the odds on a line of their own, then take their logarithm.",
    lambda p: np.log(p) / (1 - p),
    lambda p: np.log(p) / np.log(1 - p),
    np.log,
)
logit.unsound(
    *float32_slips(odds.logit),
    lambda p: special.logit(np.clip(p, 2e-6, 1)),
    lambda p: special.logit(np.clip(p, 0, 1 - 2e-6)),
    lambda p: np.log(p / (1 - p + 1e-10)),
)
logit.sound(special.logit, lambda p: -np.log(1 / p - 1), lambda p: 2 * np.arctanh(2 * p - 1))
