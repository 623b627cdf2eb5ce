"""The id, explanation and hint of each pitfall that several exercises on the loss and on fitting share."""

SUM_NOT_MEAN = (
    "sum-not-mean",
    "The rows' losses are added up, in one term at least, where they should be averaged. A sum grows with the "
    "number of rows, so it cannot be compared between data sets.",
    "Repeat every row twice: the result must not change. Is every term divided by n?",
)
WRONG_DIVISOR = (
    "wrong-divisor",
    "The total is divided by something other than the number of rows.",
    "A mean divides by n, once. Look for a second division, a stray 2, or the length of the wrong thing.",
)
NEGATED_LOSS = (
    "sign-flipped",
    "A sign is wrong. Each row costs minus the logarithm of a probability, so its loss is never negative, and "
    "lower is better.",
    "Work out one row with y = 1 and one with y = 0. Is each term positive, and does the minus reach both?",
)
CLASSES_SWAPPED = (
    "positive-class-swapped",
    "The classes have changed places: your loss is small when the model is sure and wrong.",
    "With y = 1, a prediction that strongly favours class 1 must cost almost nothing. Which term handles that row?",
)
WRONG_LOG_BASE = (
    "wrong-log-base",
    "The logarithm has base 2 or 10. The log-loss uses the natural one, which undoes the e^z of the sigmoid.",
    "A coin flip must cost 0.693. Which of NumPy's logarithms gives that?",
)
MISSING_NEGATIVE_TERM = (
    "missing-negative-term",
    "The rows of only one class are charged. A model could then predict that class for everyone, at no cost.",
    "What did the model give to the true class when y = 0, and when y = 1? Both kinds of row need a term.",
)
UNSTABLE = (
    "unstable-bce",
    "The formula is right on paper, but breaks down in floats. Beyond z = 37 a probability rounds to exactly 1, "
    "so ln(1 - p) is -inf; beyond z = 709, e^z itself is inf.",
    "Stay with the logits. For a large z, ln(1 + e^z) is z plus a small remainder. Can you write it so that no "
    "exponent is ever positive?",
)
CLIPPED = (
    "clipped-bce",
    "A clip or an epsilon keeps the loss finite, but changes it. A confident mistake should cost about |z|; with "
    "a cap, a bad model and a terrible one get the same score.",
    "Take out the clip or epsilon, and stay with the logits. Can you write ln(1 + e^z) so that no exponent is "
    "ever positive?",
)
PENALTY_MISSING = (
    "penalty-missing",
    "The penalty is left out, of one step of the calculation at least. It is part of J, and so of each of J's "
    "derivatives.",
    "Follow lam through your code. Does it reach every derivative that you compute, and every helper that you call?",
)
INTERCEPT_PENALIZED = (
    "intercept-penalized",
    "The intercept is penalised along with the weights. J's penalty holds w alone, so it adds no slope and no "
    "curvature in b.",
    "Wherever lam multiplies a whole vector or an identity matrix, look at the intercept's entry.",
)
PENALTY_SCALE = (
    "penalty-scale",
    "The penalty has the wrong size beside the data's term. In J, (lam / 2) · ‖w‖² is added to the mean loss.",
    "Differentiate the penalty again, by hand. Is lam there, with no stray 2 or n? If you sum over the rows "
    "instead of averaging, the penalty must grow n times too.",
)
FIRST_WEIGHT_UNPENALIZED = (
    "first-weight-unpenalized",
    "One weight is left out of the penalty. Only the intercept is spared.",
    "Where in your vector is the intercept? Is that the one entry that the penalty skips?",
)
MISSING_INTERCEPT = (
    "missing-intercept",
    "The intercept is left out of the logits, or never moves. It is spared the penalty, but it is fitted like "
    "any weight.",
    "Treat b as the weight of a feature that is 1 in every row.",
)
IRLS_WEIGHTS = (
    "irls-weights",
    "The rows have the wrong weights. In the Hessian, and only there, each counts by the sigmoid's slope at its logit: "
    "most at p = 0.5, and hardly at all where the model is sure.",
    "The gradient holds p - y. What is its derivative in the logit? That factor must enter each row's term once.",
)
