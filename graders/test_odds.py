"""Graders for the unit on probability, odds and log-odds."""

import math
from functools import partial

import numpy as np
from hypothesis import strategies as st
from scipy import special, stats

from graders.inputs import LARGE_SIZES, arrays, linear_models, log_uniform, numbers, sigma, signs
from graders.precision import float32_slips, in_float32
from logitlab.authoring import Exercise, drawn
from solutions import odds

BANNED = ["sklearn"]


def logits(rng, shape):
    return rng.uniform(-7, 7, shape)


def extreme_logits(rng, shape):
    return signs(rng, shape) * log_uniform(rng, 7, 1e4, shape)


def probabilities(rng, shape):
    return rng.uniform(0.03, 0.97, shape)


def extreme_probabilities(rng, shape):
    tail = log_uniform(rng, 1e-6, 0.03, shape)
    return np.where(rng.random(shape) < 0.5, tail, 1 - tail)


def check_elementwise(exercise, plain, harsh, *, examples, edges, edge_name):
    """Add the checks of a function that takes one number or an array of any shape."""
    exercise.check("single numbers", numbers(plain), cases=14, examples=examples)
    long = st.one_of(arrays(plain), arrays(plain), arrays(plain, [(260,), (20, 15)]))
    shaped = [np.array(examples), np.array([examples[:2]] * 2), plain(np.random.default_rng(0), 200)]
    exercise.check("arrays of any shape", long, cases=14, examples=shaped)
    harsh_inputs = st.one_of(numbers(harsh), arrays(harsh))
    exercise.check(edge_name, harsh_inputs, cases=16, examples=[*edges, np.array(edges + examples)], edge=True)


def check_on_logits(exercise):
    edges = [
        1000.0,
        -1000.0,
        1e4,
        -1e4,
        710.0,
        -710.0,
        400.0,
        -400.0,
        36.0,
        -36.0,
        19.0,
        -19.0,
        12.0,
        -12.0,
        1e-6,
    ]
    check_elementwise(
        exercise,
        logits,
        extreme_logits,
        examples=[2.0, -1.5, 0.0, 0.25],
        edges=edges,
        edge_name="extreme logits",
    )


sigmoid = Exercise(
    odds.sigmoid,
    points=2,
    tags=["core"],
    banned=["scipy.special.expit"],
    hints=[
        "Start from the formula, and use NumPy's exp so that it works on a whole array at once.",
        "Try z = 1000 and z = -1000. Does any step divide inf by inf, or multiply inf by 0?",
        "An overflow is harmless in a denominator, where it gives 0. Keep every exp there, or out of range.",
    ],
)
check_on_logits(sigmoid)
sigmoid.mistake(
    "sigmoid-sign",
    "Your curve is mirrored: this is σ(-z), which equals 1 - σ(z). A larger logit must give a larger probability.",
    "As z grows, the term beside the 1 in the denominator must shrink. Check the exponent's sign in every branch.",
    lambda z: sigma(-z),
    lambda z: sigma(np.abs(z)),
    lambda z: sigma(-np.abs(z)),
)
sigmoid.mistake(
    "missing-brackets",
    "Division comes before addition, so `1 / 1 + e` is 1 + e. The result is above 1, and so no probability.",
    "Which terms belong in the denominator?",
    lambda z: 1 + np.exp(-z),
)
sigmoid.mistake(
    "odds-as-probability",
    "e^z is the odds, which have no upper limit. The sigmoid goes one step further, to the probability.",
    "Odds of 3 are a probability of 3/4. Do the same for odds of e^z.",
    np.exp,
)
sigmoid.mistake(
    "overflow",
    "The formula is right on paper, but e^z is too large for a float beyond z = 709. In NumPy it becomes inf, "
    "and inf / inf or 0 * inf is nan; `math.exp` raises an error.",
    "Find a form of the sigmoid in which an infinite term can only end up alone in a denominator.",
    lambda z: np.exp(z) / (1 + np.exp(z)),
    np.vectorize(lambda z: 1 / (1 + math.exp(-z))),
    symptom="not-finite",
)
sigmoid.unsound(
    *float32_slips(odds.sigmoid),
    lambda z: sigma(np.clip(z, -18, 18)),
    lambda z: np.clip(sigma(z), 1e-8, 1),
    lambda z: np.where(z == 0, 0.0, sigma(z)),
    lambda z: np.where(np.abs(z) < 1e-4, 0.5, sigma(z)),
    lambda z: np.ravel(sigma(z)) if np.ndim(z) > 2 else sigma(z),
)
sigmoid.sound(special.expit, lambda z: (1 + np.tanh(z / 2)) / 2, lambda z: 1 / (1 + np.exp(-np.clip(z, -30, 30))))


sigmoid_derivative = Exercise(
    odds.sigmoid_derivative,
    hints=[
        "You can call your own sigmoid here.",
        "The argument is a logit, not a probability. Turn it into one first.",
        "Compute p = σ(z) once, and build the result from p alone: then nothing can overflow.",
    ],
)
check_on_logits(sigmoid_derivative)
sigmoid_derivative.mistake(
    "logit-as-probability",
    "This is z(1 - z). The rule p(1 - p) is about the sigmoid's output, but the argument here is its input.",
    "What must happen to z before it can play the part of p?",
    lambda z: z * (1 - z),
    lambda z: sigma(z) * (1 - z),
    lambda z: z * (1 - sigma(z)),
    lambda z: sigma(z) * sigma(1 - z),
)
sigmoid_derivative.mistake(
    "sign-flipped",
    "Your slope is negative, but the sigmoid rises everywhere.",
    "Check the order of the subtraction, or the two minus signs that the chain rule gives.",
    lambda z: -sigma(z) * sigma(-z),
)
sigmoid_derivative.mistake(
    "overflow",
    "Far from 0, an exponential is too large for a float. It becomes inf, and inf / inf is nan where the slope "
    "should be 0.",
    "Write the slope in terms of the sigmoid's value, which always lies between 0 and 1.",
    lambda z: np.exp(-z) / (1 + np.exp(-z)) ** 2,
    lambda z: np.exp(z) / (1 + np.exp(z)) ** 2,
    symptom="not-finite",
)
sigmoid_derivative.unsound(
    *float32_slips(odds.sigmoid_derivative),
    lambda z: np.maximum(sigma(z) * sigma(-z), 1e-8),
    lambda z: np.where(np.abs(z) > 18, 0.0, sigma(z) * sigma(-z)),
    lambda z: (sigma(z + 1e-2) - sigma(z - 1e-2)) / 2e-2,
)
sigmoid_derivative.sound(stats.logistic.pdf, lambda z: (p := special.expit(np.clip(z, -30, 30))) * (1 - p))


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


def predict_with(X, w, b, *, link=sigma, intercept=1.0, slope=1.0):
    return link(slope * (X @ w) + intercept * b)


predict_proba = Exercise(
    odds.predict_proba,
    points=2,
    hints=[
        "There are two steps: a logit for each row, then a probability for each logit.",
        "X has shape (n, d) and w has shape (d,). Which product of the two has shape (n,)?",
        "Add the intercept before the sigmoid, not after it.",
    ],
)
predict_proba.check(
    "ordinary logits",
    linear_models(),
    cases=30,
    weight=2,
    examples=[
        (np.array([[1.0], [-2.0]]), np.array([1.0]), 0.5),
        (np.array([[0.0, 0.0]]), np.array([1.0, 2.0]), 0.0),
    ],
)
predict_proba.check(
    "large and unscaled data",
    linear_models(sizes=LARGE_SIZES, scales=(1e-6, 1e6)),
    cases=4,
    examples=[
        (np.linspace(-3, 3, 1100)[:, None], np.array([0.5]), 0.25),
        (np.array([[100.1]]), np.array([1.1]), -109.7),
    ],
    edge=True,
)
predict_proba.check(
    "extreme logits",
    linear_models(reach=(10, 1e4)),
    cases=16,
    edge=True,
    examples=[(np.array([[x], [-x]]), np.array([10.0]), 0.0) for x in (100.0, 1000.0, 1.9, 1.2)],
)
predict_proba.mistake(
    "logit-as-probability",
    "These are the logits. A logit can be any number, so it is not yet a probability.",
    "Which function of this unit takes any number to the range from 0 to 1?",
    partial(predict_with, link=lambda z: z),
)
predict_proba.mistake(
    "clipped-linear",
    "The linear score is cut off at 0 and 1. That claims certainty beyond the cut, and it is not the logistic "
    "model, in which the score is the log-odds.",
    "A score of 0 must give 0.5, and no finite score gives exactly 1. Which function does that?",
    partial(predict_with, link=lambda z: np.clip(z, 0, 1)),
    partial(predict_with, link=lambda z: np.clip(z + 0.5, 0, 1)),
    partial(predict_with, link=lambda z: np.clip(z / 4 + 0.5, 0, 1)),
)
predict_proba.mistake(
    "missing-intercept",
    "The intercept does not reach the logit. It sets the probability of a row whose features are all 0.",
    "What does your function return for a row of zeros, and what should it return?",
    partial(predict_with, intercept=0.0),
    lambda X, w, b: sigma(X @ w) + b,
)
predict_proba.mistake(
    "class-not-probability",
    "These are class labels. Rounding to 0 or 1 throws away how sure the model is, which the loss and the "
    "choice of a threshold both need.",
    "Leave out the comparison or the rounding, and return the sigmoid's value.",
    partial(predict_with, link=lambda z: (z >= 0) * 1.0),
    partial(predict_with, link=lambda z: (z > 0) * 1.0),
)
predict_proba.mistake(
    "sigmoid-sign",
    "A sign is wrong inside the sigmoid, so a term that should raise the probability lowers it. In "
    "`exp(-X @ w + b)`, for instance, the minus does not reach b.",
    "Compute the logit on a line of its own, then negate the whole of it.",
    partial(predict_with, link=lambda z: sigma(-z)),
    partial(predict_with, intercept=-1.0),
    partial(predict_with, slope=-1.0),
)
predict_proba.mistake(
    "overflow",
    "On a large logit, an exponential is too large for a float: inf / inf is nan, and `math.exp` raises an error.",
    "Call a sigmoid that copes with z = 1000 and z = -1000.",
    lambda X, w, b: np.exp(X @ w + b) / (1 + np.exp(X @ w + b)),
    symptom="not-finite",
)
predict_proba.unsound(
    *float32_slips(odds.predict_proba),
    lambda X, w, b: sigma((X.T if X.shape[0] == X.shape[1] else X) @ w + b),
    lambda X, w, b: sigma((X.T if X.shape[0] < X.shape[1] else X) @ w + b),
    partial(predict_with, link=lambda z: np.clip(sigma(z), 1e-8, 1)),
    partial(predict_with, link=lambda z: np.squeeze(sigma(z))),
)
predict_proba.sound(
    lambda X, w, b: special.expit(np.c_[np.ones(len(X)), X] @ np.r_[b, w]),
    lambda X, w, b: [1 / (1 + math.exp(-max(-30, min(30, math.fsum(row * w) + b)))) for row in X],
)


@drawn
def effects(draw, rng, reach):
    """`(w, delta)`, of either sign, whose product has a size within `reach`."""
    product = signs(rng) * log_uniform(rng, *reach)
    w = signs(rng) * log_uniform(rng, *draw(st.sampled_from([(0.2, 3), (0.2, 3), (1e-4, 30)])))
    return float(w), float(product / w)


odds_ratio = Exercise(
    odds.odds_ratio,
    hints=[
        "By how much does the log-odds change when the feature grows by delta?",
        "Adding to a logarithm multiplies the number itself. By what factor?",
    ],
)
odds_ratio.check("a rise of one unit", st.tuples(numbers(logits), st.just(1.0)), cases=10, examples=[(0.5, 1.0)])
odds_ratio.check(
    "any change",
    effects((0.05, 4)),
    weight=2,
    examples=[(0.5, 2.0), (0.5, -2.0), (0.0, 3.0), (0.7, 0.0), (-1.0, 0.5)],
)
odds_ratio.check(
    "tiny and huge effects",
    effects((4, 30)) | effects((1e-6, 0.01)),
    cases=12,
    edge=True,
    examples=[(30.0, 1.0), (-30.0, 1.0), (15.0, -1.0), (-30.0, -1.0), (-30.0, 0.1), (0.001, 30000.0), (0.7, 41.3)],
)
odds_ratio.mistake(
    "odds-ratio-as-probability",
    "The odds ratio has been turned into a probability or a percentage. It is a plain factor: 1 means no "
    "effect, and it has no upper limit.",
    "If the odds go from 2 to 3, the answer is 1.5. Leave the factor as it is.",
    lambda w, delta: sigma(w * delta),
    lambda w, delta: 100 * np.expm1(w * delta),
    lambda w, delta: np.expm1(w * delta),
    lambda w, delta: 100 * np.exp(w * delta),
    lambda w, delta: sigma(w * delta) / 0.5,
)
odds_ratio.mistake(
    "effects-add",
    "Each unit multiplies the odds by e^w, so two units multiply them by e^w twice. Your effects add up, and "
    "they should compound.",
    "If one unit triples the odds, what do two units do? Where does delta belong, then?",
    lambda w, delta: delta * np.exp(w),
    lambda w, delta: 1 + delta * np.expm1(w),
)
odds_ratio.mistake(
    "log-odds-as-odds",
    "This is the amount added to the log-odds. The question is the factor on the odds themselves.",
    "With w = 0 nothing changes, so the factor is 1. What undoes a logarithm?",
    lambda w, delta: w * delta,
    lambda w, delta: 1 + w * delta,
)
odds_ratio.mistake(
    "odds-inverted",
    "This is the old odds divided by the new. When its feature grows, a positive coefficient gives a factor above 1.",
    "Check the exponent's sign: the minus belongs to the sigmoid, not to the odds.",
    lambda w, delta: np.exp(-w * delta),
)
odds_ratio.mistake(
    "delta-ignored",
    "This is the factor for a rise of one unit, whatever delta is.",
    "By how much does the log-odds change when the feature grows by delta?",
    lambda w, delta: np.exp(w),
)
odds_ratio.unsound(
    *float32_slips(odds.odds_ratio),
    lambda w, delta: np.exp(w * abs(delta)),
    lambda w, delta: np.exp(np.clip(w * delta, -29, 29)),
    lambda w, delta: np.exp(w * (delta or 1)),
    lambda w, delta: (p := special.expit(w * delta)) / (1 - p),
    lambda w, delta: 2.71828 ** (w * delta),
)
odds_ratio.sound(lambda w, delta: math.exp(w) ** delta, lambda w, delta: math.e ** (w * delta))


def changes(fill, reach):
    return st.tuples(numbers(fill), effects(reach)).map(lambda drawn: (drawn[0], *drawn[1]))


def after_change(p, w, delta, *, factor=lambda w, delta: np.exp(w * delta), back=lambda o: o / (1 + o)):
    return back(p / (1 - p) * factor(w, delta))


probability_after_change = Exercise(
    odds.probability_after_change,
    points=3,
    tags=["core"],
    hints=[
        "On which scale does a coefficient have the same effect wherever you start?",
        "Go from the probability to the odds, apply the change there, and come back.",
        "The earlier functions of this unit do those three steps, one each.",
    ],
)
probability_after_change.check(
    "a rise of one unit",
    st.tuples(numbers(probabilities), numbers(lambda rng, _: rng.uniform(-2, 2)), st.just(1.0)),
    cases=16,
    examples=[(0.6, 0.7, 1.0), (0.2, 0.1, 1.0)],
)
probability_after_change.check(
    "any change",
    changes(probabilities, (0.05, 4)),
    cases=20,
    examples=[(0.6, 0.7, 2.0), (0.6, 0.7, -2.0), (0.3, 0.0, 2.0), (0.3, 0.5, 0.0), (0.5, -1.0, 0.5)],
)
probability_after_change.check(
    "extreme probabilities and effects",
    changes(extreme_probabilities, (0.5, 30)),
    cases=14,
    edge=True,
    examples=[
        *((p, w, 1.0) for p in (1e-6, 1 - 1e-6) for w in (30.0, -30.0, 14.0, -14.0, 22.0, -22.0)),
        (0.5, 30.0, 0.1),
        (0.5, 0.001, 2000.0),
        (0.5, 1e-5, 1.0),
        (1e-6, 0.3, 41.3),
    ],
)
probability_after_change.mistake(
    "odds-ratio-as-probability",
    "You multiplied the probability by e^(w·delta). That factor is an odds ratio: it acts on the odds. Applied to "
    "a probability it overstates the effect, and can push the result past 1.",
    "What are the odds at p, what are they after the change, and which probability has those odds?",
    lambda p, w, delta: p * np.exp(w * delta),
    lambda p, w, delta: min(1.0, p * np.exp(w * delta)),
    lambda p, w, delta: min(0.999, p * np.exp(w * delta)),
    lambda p, w, delta: p * np.exp(w) * delta,
    lambda p, w, delta: p * np.exp(w),
    lambda p, w, delta: p * sigma(w * delta),
)
probability_after_change.mistake(
    "odds-as-probability",
    "One of the two conversions between probability and odds is missing. The factor acts on odds, and the "
    "answer must be a probability again.",
    "Follow the units: probability, odds, new odds, new probability. Which step does your code skip?",
    partial(after_change, back=lambda o: o),
    partial(after_change, back=lambda o: min(o, 1.0)),
    lambda p, w, delta: (o := p * np.exp(w * delta)) / (1 + o),
)
probability_after_change.mistake(
    "linear-in-probability",
    "You added the effect to the probability, as in linear regression. In the logistic model it is added to the "
    "log-odds, so the change in probability depends on where you start.",
    "What would your formula give from p = 0.95 with a large effect? Move to the log-odds first.",
    lambda p, w, delta: p + w * delta,
    lambda p, w, delta: np.clip(p + w * delta, 0, 1),
    lambda p, w, delta: min(p + w * delta, 1.0),
    lambda p, w, delta: p + p * (1 - p) * w * delta,
    lambda p, w, delta: np.clip(p + p * (1 - p) * w * delta, 0, 1),
    lambda p, w, delta: p * (1 + w * delta),
)
probability_after_change.mistake(
    "effects-add",
    "Each unit multiplies the odds by e^w, so delta units multiply them by e^w, delta times over. Your effects "
    "add up, and they should compound.",
    "With delta = 0 the probability must not move. Does yours? Where does delta belong?",
    partial(after_change, factor=lambda w, delta: delta * np.exp(w)),
    partial(after_change, factor=lambda w, delta: 1 + delta * np.expm1(w)),
    lambda p, w, delta: (o := p / (1 - p) + np.exp(w * delta)) / (1 + o),
    lambda p, w, delta: p + delta * (after_change(p, w, 1.0) - p),
)
probability_after_change.mistake(
    "logit-as-probability",
    "A probability and a logit are mixed up. w·delta is added to the logit of p, and that sum is a logit too.",
    "With w = 0 the probability must not move. Which function takes p to its logit, and which one back?",
    lambda p, w, delta: sigma(p + w * delta),
    lambda p, w, delta: special.logit(p) + w * delta,
)
probability_after_change.mistake(
    "log-odds-as-odds",
    "Odds and log-odds are mixed up. The odds are multiplied by e^(w·delta); the log-odds have w·delta added.",
    "Choose one of the two scales, and use its own way there, its own change and its own way back.",
    partial(after_change, factor=lambda w, delta: w * delta),
    partial(after_change, back=sigma),
    lambda p, w, delta: sigma(p / (1 - p) + w * delta),
    lambda p, w, delta: (o := p / (1 - p) + w * delta) / (1 + o),
    lambda p, w, delta: sigma(special.logit(p) * np.exp(w * delta)),
)
probability_after_change.mistake(
    "odds-inverted",
    "The odds are upside down at one step, so the probability moves the wrong way or belongs to the other class.",
    "With w = 0 you must get p back, and a positive w·delta must raise it. Which of the two fails?",
    partial(after_change, factor=lambda w, delta: np.exp(-w * delta)),
    partial(after_change, back=lambda o: 1 / (1 + o)),
    lambda p, w, delta: after_change(1 - p, w, delta),
)
probability_after_change.mistake(
    "delta-ignored",
    "This is the probability after a rise of one unit, whatever delta is.",
    "By how much does the log-odds change when the feature grows by delta?",
    partial(after_change, factor=lambda w, delta: np.exp(w)),
)
probability_after_change.unsound(
    *float32_slips(odds.probability_after_change),
    lambda p, w, delta: after_change(p, w, abs(delta)),
    lambda p, w, delta: after_change(np.clip(p, 1e-5, 1 - 1e-5), w, delta),
    lambda p, w, delta: after_change(p, np.clip(w * delta, -20, 20), 1.0),
    lambda p, w, delta: np.clip(after_change(p, w, delta), 1e-8, 1),
)
probability_after_change.sound(
    lambda p, w, delta: special.expit(np.clip(special.logit(p) + w * delta, -30, 30)),
    lambda p, w, delta: p / (p + (1 - p) * math.exp(-w * delta)),
)


@drawn
def standardised_models(draw, rng, scales, centred=False):
    d = draw(st.sampled_from([2, 1, 3, 5, 12]))
    scale = log_uniform(rng, *scales, d)
    mean = np.zeros(d) if centred else scale * rng.normal(0, 3, d)
    return rng.normal(size=d), float(rng.normal()), mean, scale


def in_original_units(w, b, mean, scale, *, power=-1, shift_power=None, shift=-1.0):
    return w * scale**power, b + shift * (w * scale ** (power if shift_power is None else shift_power)) @ mean


coefficients_in_original_units = Exercise(
    odds.coefficients_in_original_units,
    points=2,
    parts={"w": 1, "b": 1},
    hints=[
        "Write out the logit for one feature: w * (x - mean) / scale + b.",
        "Multiply out. What multiplies x is the new weight; all that is left over is the new intercept.",
    ],
)
coefficients_in_original_units.check(
    "ordinary scales",
    standardised_models((0.2, 20)),
    cases=32,
    weight=3,
    examples=[
        (np.array([3.0]), 1.0, np.array([4.0]), np.array([2.0])),
        (np.ones(2), 0.0, np.ones(2), np.ones(2)),
        (np.array([1.0, 0.0, 2.0]), 0.0, np.array([0.0, 3.0, -1.0]), np.array([2.0, 1.0, 4.0])),
    ],
)
coefficients_in_original_units.check(
    "tiny and huge scales",
    standardised_models((1e-9, 1e7)) | standardised_models((0.01, 100), True),
    cases=20,
    edge=True,
    examples=[
        (np.array([1.1]), 31.7, np.array([20.3]), np.array([0.7])),
        (np.array([1.5, 2.0]), 0.5, np.array([3e-9, 2e7]), np.array([2e-9, 1e7])),
    ],
)
coefficients_in_original_units.mistake(
    "scale-inverted",
    "The scale is used the wrong way round, or not at all. If one standard deviation is 100 euros, a single "
    "euro has a hundredth of its effect.",
    "Multiply out w * (x - mean) / scale. What multiplies x, and what multiplies the mean?",
    partial(in_original_units, power=1),
    partial(in_original_units, shift_power=1),
    partial(in_original_units, power=1, shift_power=-1),
    partial(in_original_units, shift_power=0),
    partial(in_original_units, power=1, shift_power=0),
    partial(in_original_units, power=1, shift=1.0),
    partial(in_original_units, power=1, shift_power=0, shift=1.0),
)
coefficients_in_original_units.mistake(
    "missing-intercept",
    "The intercept is left as it was. It was the logit of an average row; in raw units it must be the logit of a "
    "row of zeros.",
    "Put x = 0 into w * (x - mean) / scale + b. What is left?",
    partial(in_original_units, shift=0.0),
)
coefficients_in_original_units.mistake(
    "sign-flipped",
    "The correction to the intercept has the wrong sign.",
    "A row equal to the mean must still get the logit b. Does it, with your two results?",
    partial(in_original_units, shift=1.0),
)
coefficients_in_original_units.unsound(*float32_slips(coefficients_in_original_units.solution))
coefficients_in_original_units.unsound(
    lambda w, b, mean, scale: in_original_units(w, b, mean * mean.all(), scale),
    lambda w, b, mean, scale: (w / scale, b - np.mean(w * mean / scale)),
    lambda w, b, mean, scale: in_original_units(w, b, mean, np.maximum(scale, 1e-6)),
    lambda w, b, mean, scale: in_original_units(w, b, mean, scale + 1e-12),
)
coefficients_in_original_units.sound(lambda w, b, mean, scale: (list(w * (1 / scale)), b - math.fsum(mean / scale * w)))
