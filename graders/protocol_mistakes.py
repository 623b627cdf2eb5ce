"""The named mistakes of `train_and_evaluate`, each with the recipes that show it."""

from functools import partial

import numpy as np

from graders.protocol_model import (
    Recipe,
    average_cost,
    error_rate,
    follow,
    library,
    log_loss,
    misranking,
    newton,
    own_folds,
    swapped_cost,
)

STAGES = ("cv", "tuning", "final")
EVERYTHING = "train+val+test"


def common(**switches):
    """A recipe that is also recognised together with any other common one."""
    return partial(follow, **switches)


def scalers(cv, tuning=None, final=None):
    return {"cv_scaler": cv, "tuning_scaler": tuning or cv, "final_scaler": final or tuning or cv}


def folds_of(k, seed=None, stratified=True):
    return lambda study, y: own_folds(y, k, seed, stratified)


def bayes(study):
    return study.cost_fp / (study.cost_fp + study.cost_fn)


def nearest(study, threshold):
    return study.thresholds[np.argmin(np.abs(study.thresholds - threshold))]


def minus_f1(y, flagged, *costs):
    return -2 * (flagged & (y == 1)).sum(axis=-1) / (flagged.sum(axis=-1) + y.sum())


def cost_of_rates(y, flagged, cost_fp, cost_fn):
    return average_cost(y, flagged, cost_fp / np.mean(y == 0), cost_fn / np.mean(y == 1))


def costs_in_sorted_order(y, flagged, *costs):
    """The costs follow the sorted thresholds, but their argmin is looked up in the unsorted ones."""
    return average_cost(y, flagged, *costs)[np.argsort(-flagged.sum(axis=1), kind="stable")]


def cost_at_half(result, study):
    return {"test_cost": average_cost(study.y_test, result["test_probabilities"] >= 0.5, study.cost_fp, study.cost_fn)}


def loss_of_classes(result, study):
    return {"test_log_loss": log_loss(study.y_test, 1.0 * (result["test_probabilities"] >= result["threshold"]))}


def fit_on_a_sample(Z, y, Cs, rng=np.random.default_rng(0)):  # noqa: B008 (the shared state is the mistake)
    rows = rng.permutation(len(y))[3:]
    return newton(Z[rows], y[rows], Cs)


def declare_mistakes(exercise):
    for declare in (_choice_of_c, _choice_of_threshold, _model, _scores, _proved_by_the_probe):
        declare(exercise.mistake)
    exercise.unsound(
        Recipe(split=lambda study, y: [(held, fit) for fit, held in study.folds]),
        Recipe(average=lambda losses, sizes: np.average(losses, axis=0, weights=sizes)),
        *(Recipe(average=lambda losses, sizes, f=f: f(losses, axis=0)) for f in (np.min, np.max, np.median)),
        Recipe(pick_c=lambda Cs, losses: Cs[-1]),
        Recipe(pick_c=lambda Cs, losses: Cs.min()),
        Recipe(cv_scaler="separate"),
        Recipe(cv_scaler="none"),
        Recipe(tuning_scaler="train+val"),
        Recipe(tuning_cost=cost_of_rates),
        Recipe(tuning_cost=costs_in_sorted_order),
        Recipe(tuning_cost=lambda y, flagged, *costs: average_cost(y, flagged, 1, 5)),
    )


def _choice_of_c(mistake):
    mistake(
        "worst-c",
        'You picked the C with the highest loss. scikit-learn\'s "neg_log_loss" is the loss with its sign '
        "reversed, so there the largest score is the best; for a plain loss it is the smallest.",
        "Print each C beside its score. Are the scores positive or negative, and which end do you take?",
        common(pick_c=lambda Cs, losses: Cs[np.argmax(losses)]),
    )
    mistake(
        "default-c",
        "A model is built without the C that it should have, so it falls back on scikit-learn's C = 1.",
        "Find every place where a model is built: in the search, for the threshold and for the refit. "
        "Does each one receive its C?",
        common(pick_c=lambda Cs, losses: 1.0),
        *(Recipe(default_c_in=stages) for stages in (STAGES, STAGES[1:], ("cv",), ("tuning",), ("final",))),
    )
    mistake(
        "c-by-accuracy",
        "C is chosen by accuracy, or by another score that ignores how sure the model is. The threshold and the "
        "costs need good probabilities, and the log-loss is what measures those.",
        "Unless told otherwise, `GridSearchCV`, `cross_val_score` and `.score` all use accuracy. Which `scoring` "
        "do you need?",
        common(score=error_rate),
        Recipe(score=misranking),
    )
    mistake(
        "folds-ignored",
        "C is not chosen on all the folds that you were given, but on a split of your own, on one fold or on the "
        "validation set. These folds keep related rows together, so another split favours another C.",
        "Every pair in `folds` must count once for every C. scikit-learn's `cv` argument accepts such a list.",
        common(split=folds_of(5)),
        Recipe(split=folds_of(3, seed=0, stratified=False)),
        Recipe(split=folds_of(5, seed=42, stratified=False)),
        Recipe(split=lambda study, y: own_folds(y, len(study.folds))),
        Recipe(split=folds_of(5), cv_rows="train+val"),
        Recipe(c_scored_on="val"),
        Recipe(split=lambda study, y: study.folds[:1]),
        Recipe(split=lambda study, y: study.folds[-1:]),
    )
    mistake(
        "scored-on-train",
        "Each C is scored on rows that its model was fitted on. The weakest penalty always wins that contest, "
        "because it memorises best.",
        "In each fold, which indices go to the fit, and which to the loss?",
        Recipe(split=lambda study, y: [(fit, fit) for fit, _ in study.folds]),
        Recipe(c_scored_on="train"),
    )
    mistake(
        "scaled-before-folds",
        "The scaler is fitted once, before the cross-validation. So it has seen the rows that each fold holds "
        "out, and the folds no longer show how the model copes with new rows. Here that changes the best C.",
        "Fit a new scaler inside each fold, or cross-validate a pipeline that holds both steps.",
        common(cv_scaler="train"),
        Recipe(**scalers("train+val")),
    )


def _choice_of_threshold(mistake):
    mistake(
        "default-threshold",
        "Cases are flagged at 0.5, which is what `predict` does. That suits equal costs only: the dearer a miss "
        "is, the sooner it pays to flag.",
        "Try every member of `thresholds` on the validation set, and use the cheapest for the test cost too.",
        common(threshold=lambda study: 0.5),
        Recipe(threshold=lambda study: nearest(study, 0.5)),
        Recipe(report=cost_at_half),
    )
    mistake(
        "threshold-on-train",
        "The threshold is tuned on rows that the model was fitted on: the training set, or the validation set "
        "after the refit. A model is too sure of such rows, so the threshold does not suit new ones.",
        "Which rows has the model seen when you tune? Choose the threshold on the validation set, before the refit.",
        common(tuned_on="train"),
        Recipe(tuning_rows="train+val"),
        Recipe(tuning_rows="train+val", tuned_on="train+val"),
        Recipe(tuned_on="train+val"),
    )
    mistake(
        "fp-fn-swapped",
        "The two costs have changed places. A false positive is a flagged case whose label is 0; a false "
        "negative is a case with label 1 that was not flagged.",
        "Check which count each cost multiplies. scikit-learn's confusion matrix unpacks as tn, fp, fn, tp.",
        common(tuning_cost=swapped_cost, test_cost=swapped_cost),
        Recipe(tuning_cost=swapped_cost),
        Recipe(test_cost=swapped_cost),
    )
    mistake(
        "costs-ignored",
        "The threshold is chosen by accuracy, F1 or a like score, which knows nothing of what each error costs.",
        "Do `cost_fp` and `cost_fn` take part in your choice of the threshold?",
        Recipe(tuning_cost=lambda y, flagged, *costs: average_cost(y, flagged, 1, 1)),
        Recipe(tuning_cost=minus_f1),
    )
    mistake(
        "theory-not-data",
        "This is the Bayes threshold, which is the best only if the probabilities are calibrated. A penalised "
        "model's seldom are.",
        "Measure the cost of each member of `thresholds` on the validation set.",
        Recipe(threshold=bayes),
        Recipe(threshold=lambda study: nearest(study, bayes(study))),
    )
    mistake(
        "maximizes-cost",
        "You picked the threshold with the highest cost on the validation set.",
        "A cost is better when it is lower. Check the direction of your comparison.",
        Recipe(tuning_cost=lambda *args: -average_cost(*args)),
    )


def _model(mistake):
    stale_scalers = Recipe(final_scaler="train"), Recipe(**scalers("train"))
    mistake(
        "stale-scaler",
        "The final model is refitted, but its scaler is still the one from the training set. The penalty acts on "
        "the scaled weights, so another scale gives another model.",
        "The scaler is a part of the model: refit it on the same rows as the weights.",
        *stale_scalers,
    )
    mistake(
        "no-refit",
        "The final model, or its scaler, was fitted on only one of the two sets. Once C and the threshold "
        "are fixed, the validation rows have done their job, and the final model should learn from them too.",
        "Stack the training and validation rows, and fit once more. A second `fit` forgets the first.",
        common(final_rows="train"),
        Recipe(final_rows="val"),
        *stale_scalers,
    )
    mistake(
        "not-scaled",
        "Raw features reach a model. The penalty then depends on their units, and a model that was fitted on "
        "scaled rows cannot read raw ones.",
        "Follow each set of rows into `fit` and `predict_proba`. A pipeline scales them all for you.",
        # On raw features a solver stops short of the optimum, so the default one is listed as well.
        common(**scalers("none"), fit=library("lbfgs")),
        Recipe(**scalers("none")),
        Recipe(**scalers("own", "none"), fit=library("lbfgs")),
        Recipe(final_scaler="none", fit=library("lbfgs")),
        Recipe(final_scaler="fit only"),
        Recipe(tuning_scaler="fit only"),
    )
    mistake(
        "validation-scaled-separately",
        "The validation rows are scaled by their own mean and deviation. That hides how they differ from the "
        "training rows, so the threshold is tuned on the wrong probabilities.",
        "A scaler is fitted where the model is fitted. On any other rows, call `transform` alone.",
        Recipe(tuning_scaler="separate"),
    )
    mistake(
        "positive-class-swapped",
        "You use the probability of class 0 where that of class 1 is needed.",
        "`predict_proba` has a column for each label, in the order of `classes_`. Which one is the event?",
        common(class_0_in=STAGES[1:]),
        *(Recipe(class_0_in=stages) for stages in (STAGES, ("tuning",), ("final",))),
        Recipe(report=lambda result, study: {"test_probabilities": 1 - result["test_probabilities"]}),
    )
    mistake(
        "intercept-penalized",
        "The intercept is penalised, as the liblinear solver does. That pulls every probability towards 0.5.",
        "Leave `solver` at its default.",
        Recipe(fit=partial(newton, penalized_intercept=True)),
    )
    mistake(
        "class-weights",
        "The classes are reweighted, so the probabilities describe a world in which both are equally common. "
        "The threshold already takes care of the unequal costs.",
        "Fit the plain model, without `class_weight`.",
        Recipe(fit=partial(newton, balanced=True)),
    )
    mistake(
        "c-as-strength",
        "The model is given 1/C. scikit-learn's C is already the inverse of the penalty's strength.",
        "Pass each member of `Cs` on as it is.",
        Recipe(fit=lambda Z, y, Cs: newton(Z, y, 1 / np.asarray(Cs))),
    )


def _scores(mistake):
    mistake(
        "sum-not-mean",
        "A test score is a total where it should be an average, so it grows with the size of the test set.",
        "Both `test_cost` and `test_log_loss` are per test row.",
        common(test_cost=lambda y, *rest: len(y) * average_cost(y, *rest)),
        Recipe(report=lambda result, study: {"test_log_loss": result["test_log_loss"] * len(study.y_test)}),
    )
    mistake(
        "sign-flipped",
        "The test log-loss is negative. It is minus the mean log of a probability, so it is never below 0.",
        'Is a minus sign missing, or does the value come from "neg_log_loss"?',
        Recipe(report=lambda result, study: {"test_log_loss": -result["test_log_loss"]}),
    )
    mistake(
        "class-not-probability",
        "The test log-loss is computed from 0/1 decisions, so each error counts as being certain and wrong.",
        "The threshold belongs to the cost alone. Give the log-loss the probabilities.",
        Recipe(report=loss_of_classes),
        Recipe(report=lambda result, study: loss_of_classes(result | {"threshold": 0.5}, study)),
    )


def _proved_by_the_probe(mistake):
    """The probe names these. Their recipes make sure that the cases show each of them, stage by stage."""
    mistake(
        "leak-scaler",
        "Test rows reach something that is fitted, most likely a scaler. Its means and deviations carry news of "
        "the test set into the model, even though no label is used.",
        "Look at what each scaler is fitted on. `X_test` may go into `transform` and `predict_proba` only.",
        Recipe(**scalers(EVERYTHING)),
        *(Recipe(**{f"{stage}_scaler": sets}) for stage in STAGES for sets in (EVERYTHING, "train+test")),
        voids=True,
    )
    mistake(
        "leak-threshold",
        "The test set has a say in the threshold, if only to break a tie. The test cost is then the best of "
        "several tries on the same rows, and new cases will cost more than it promises.",
        "Fix the threshold from the validation set alone, before any line reads `X_test` or `y_test`.",
        *(Recipe(tuned_on=on, tuning_rows=rows) for on in ("test", "val+test") for rows in ("train", "train+val")),
        Recipe(tuned_on=EVERYTHING),
        Recipe(tuning_rows="train+test"),
        voids=True,
    )
    mistake(
        "leak-hyperparameter",
        "The test labels have a say in C. The test set has then become a validation set, and nothing is left to "
        "tell how the chosen model does on new cases.",
        "Choose C from the training set and its folds alone, before any line reads `y_test`.",
        Recipe(c_scored_on="test"),
        Recipe(c_scored_on="val+test"),
        Recipe(c_scored_on="test", score=misranking),
        Recipe(c_scored_on="test", score=error_rate),
        Recipe(c_scored_on="test", score=error_rate, pick_c=lambda Cs, losses: Cs[np.lexsort((Cs, losses))[0]]),
        Recipe(c_scored_on="test", score=error_rate, cv_rows="train+val"),
        Recipe(c_scored_on="test", cv_rows="train+val"),
        Recipe(cv_rows=EVERYTHING, split=folds_of(5)),
        voids=True,
    )
    mistake(
        "leak-training",
        "The model is fitted on the test labels, so it has seen the answers to its own exam. Its test scores "
        "measure memory, not prediction.",
        "Look at the rows in each `fit`. The final model learns from the training and validation sets only.",
        *(Recipe(final_rows=rows) for rows in (EVERYTHING, "train+test", "test")),
        Recipe(final_rows=EVERYTHING, tuning_rows="train+test"),
        voids=True,
    )
    mistake(
        "test-scaled-separately",
        "The test rows are scaled by their own mean and deviation. A case's risk then depends on which other "
        "cases are scored with it, and a real shift in the population is erased.",
        "Scale the test rows with the final model's scaler: `transform`, not `fit_transform`.",
        Recipe(final_scaler="separate"),
        Recipe(**scalers("separate")),
        voids=True,
    )
    mistake(
        "not-reproducible",
        "The same arguments give different results, so nobody could check your scores. Something is left to "
        "chance, such as a shuffled split or a tie, or is remembered from an earlier call.",
        "Use the folds that you are given, break ties by a fixed rule, and keep no state outside the function.",
        Recipe(fit=fit_on_a_sample),
    )
