"""The id, explanation and hint of each pitfall that several exercises on fitting share."""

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
