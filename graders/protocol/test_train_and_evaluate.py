"""The grader for `train_and_evaluate`."""

from functools import partial

import numpy as np

from graders.protocol.inputs import studies
from graders.protocol.probe import find_leaks
from graders.protocol.variants import (
    SOLVER_TOLERANCE,
    SOLVERS,
    ProtocolVariant,
    average_cost,
    error_rate,
    misranking,
    newton,
    own_folds,
    right_answers,
    scikit_solver,
    swapped_cost,
)
from graders.protocol.wrong_answers import (
    bayes_threshold,
    combinable,
    cost_at_half,
    cost_of_rates,
    costs_in_sorted_order,
    fit_on_a_sample,
    folds_of,
    loss_of_classes,
    minus_f1,
    nearest_threshold,
    scalers,
)
from logitlab.authoring import Exercise
from solutions import protocol

STAGES = ("cv", "tuning", "final")
EVERYTHING = "train+val+test"


train_and_evaluate = Exercise(
    protocol.train_and_evaluate,
    points=6,
    tags=["core"],
    tolerance=SOLVER_TOLERANCE,
    parts={"C": 2, "threshold": 2, "test_probabilities": 2, "test_log_loss": 1, "test_cost": 1},
    ties=right_answers,
    seconds=20,
    hints=[
        "Write the four steps in order, and let no line mention the test set before the last one.",
        "A helper that fits scaler and model on the rows that it is given serves all three kinds of fit.",
        "The threshold comes from a model that has seen the training set alone; the test probabilities come "
        "from a new one that has seen the training and validation sets.",
    ],
)
train_and_evaluate.check("the whole protocol", studies(), cases=1)
train_and_evaluate.probe(find_leaks)

# The choice of C
train_and_evaluate.mistake(
    "worst-c",
    'You picked the C with the highest loss. scikit-learn\'s "neg_log_loss" is the loss with its sign '
    "reversed, so there the largest score is the best; for a plain loss it is the smallest.",
    "Print each C beside its score. Are the scores positive or negative, and which end do you take?",
    combinable(pick_c=lambda Cs, losses: Cs[np.argmax(losses)]),
)
train_and_evaluate.mistake(
    "default-c",
    "A model is built without the C that it should have, so it falls back on scikit-learn's C = 1.",
    "Find every place where a model is built: in the search, for the threshold and for the refit. "
    "Does each one receive its C?",
    combinable(pick_c=lambda Cs, losses: 1.0),
    *(ProtocolVariant(default_c_in=stages) for stages in (STAGES, STAGES[1:], ("cv",), ("tuning",), ("final",))),
)
train_and_evaluate.mistake(
    "c-by-accuracy",
    "C is chosen by accuracy, or by another score that ignores how sure the model is. The threshold and the "
    "costs need good probabilities, and the log-loss is what measures those.",
    "Unless told otherwise, `GridSearchCV`, `cross_val_score` and `.score` all use accuracy. Which `scoring` "
    "do you need?",
    combinable(score=error_rate),
    ProtocolVariant(score=misranking),
)
train_and_evaluate.mistake(
    "folds-ignored",
    "C is not chosen on all the folds that you were given, but on a split of your own, on one fold or on the "
    "validation set. These folds keep related rows together, so another split favours another C.",
    "Every pair in `folds` must count once for every C. scikit-learn's `cv` argument accepts such a list.",
    combinable(split=folds_of(5)),
    ProtocolVariant(split=folds_of(3, seed=0, stratified=False)),
    ProtocolVariant(split=folds_of(5, seed=42, stratified=False)),
    ProtocolVariant(split=lambda study, y: own_folds(y, len(study.folds))),
    ProtocolVariant(split=folds_of(5), cv_rows="train+val"),
    ProtocolVariant(c_scored_on="val"),
    ProtocolVariant(split=lambda study, y: study.folds[:1]),
    ProtocolVariant(split=lambda study, y: study.folds[-1:]),
)
train_and_evaluate.mistake(
    "scored-on-train",
    "Each C is scored on rows that its model was fitted on. The weakest penalty always wins that contest, "
    "because it memorises best.",
    "In each fold, which indices go to the fit, and which to the loss?",
    ProtocolVariant(split=lambda study, y: [(fit, fit) for fit, _ in study.folds]),
    ProtocolVariant(c_scored_on="train"),
)
train_and_evaluate.mistake(
    "scaled-before-folds",
    "The scaler is fitted once, before the cross-validation. So it has seen the rows that each fold holds "
    "out, and the folds no longer show how the model copes with new rows. Here that changes the best C.",
    "Fit a new scaler inside each fold, or cross-validate a pipeline that holds both steps.",
    combinable(cv_scaler="train"),
    ProtocolVariant(**scalers("train+val")),
)

# The choice of the threshold
train_and_evaluate.mistake(
    "default-threshold",
    "Cases are flagged at 0.5, which is what `predict` does. That suits equal costs only: the dearer a miss "
    "is, the sooner it pays to flag.",
    "Try every member of `thresholds` on the validation set, and use the cheapest for the test cost too.",
    combinable(threshold=lambda study: 0.5),
    ProtocolVariant(threshold=lambda study: nearest_threshold(study, 0.5)),
    ProtocolVariant(report=cost_at_half),
)
train_and_evaluate.mistake(
    "threshold-on-train",
    "The threshold is tuned on rows that the model was fitted on: the training set, or the validation set "
    "after the refit. A model is too sure of such rows, so the threshold does not suit new ones.",
    "Which rows has the model seen when you tune? Choose the threshold on the validation set, before the refit.",
    combinable(tuned_on="train"),
    ProtocolVariant(tuning_rows="train+val"),
    ProtocolVariant(tuning_rows="train+val", tuned_on="train+val"),
    ProtocolVariant(tuned_on="train+val"),
)
train_and_evaluate.mistake(
    "fp-fn-swapped",
    "The two costs have changed places. A false positive is a flagged case whose label is 0; a false "
    "negative is a case with label 1 that was not flagged.",
    "Check which count each cost multiplies. scikit-learn's confusion matrix unpacks as tn, fp, fn, tp.",
    combinable(tuning_cost=swapped_cost, test_cost=swapped_cost),
    ProtocolVariant(tuning_cost=swapped_cost),
    ProtocolVariant(test_cost=swapped_cost),
)
train_and_evaluate.mistake(
    "costs-ignored",
    "The threshold is chosen by accuracy, F1 or a like score, which knows nothing of what each error costs.",
    "Do `cost_fp` and `cost_fn` take part in your choice of the threshold?",
    ProtocolVariant(tuning_cost=lambda y, flagged, *costs: average_cost(y, flagged, 1, 1)),
    ProtocolVariant(tuning_cost=minus_f1),
)
train_and_evaluate.mistake(
    "theory-not-data",
    "This is the Bayes threshold, which is the best only if the probabilities are calibrated. A penalised "
    "model's seldom are.",
    "Measure the cost of each member of `thresholds` on the validation set.",
    ProtocolVariant(threshold=bayes_threshold),
    ProtocolVariant(threshold=lambda study: nearest_threshold(study, bayes_threshold(study))),
)
train_and_evaluate.mistake(
    "maximizes-cost",
    "You picked the threshold with the highest cost on the validation set.",
    "A cost is better when it is lower. Check the direction of your comparison.",
    ProtocolVariant(tuning_cost=lambda *args: -average_cost(*args)),
)

# The model
stale_scalers = ProtocolVariant(final_scaler="train"), ProtocolVariant(**scalers("train"))
train_and_evaluate.mistake(
    "stale-scaler",
    "The final model is refitted, but its scaler is still the one from the training set. The penalty acts on "
    "the scaled weights, so another scale gives another model.",
    "The scaler is a part of the model: refit it on the same rows as the weights.",
    *stale_scalers,
)
train_and_evaluate.mistake(
    "no-refit",
    "The final model, or its scaler, was fitted on only one of the two sets. Once C and the threshold "
    "are fixed, the validation rows have done their job, and the final model should learn from them too.",
    "Stack the training and validation rows, and fit once more. A second `fit` forgets the first.",
    combinable(final_rows="train"),
    ProtocolVariant(final_rows="val"),
    *stale_scalers,
)
train_and_evaluate.mistake(
    "not-scaled",
    "Raw features reach a model. The penalty then depends on their units, and a model that was fitted on "
    "scaled rows cannot read raw ones.",
    "Follow each set of rows into `fit` and `predict_proba`. A pipeline scales them all for you.",
    # On raw features a solver stops short of the optimum, so the default one is listed as well.
    combinable(**scalers("none"), fit=scikit_solver("lbfgs")),
    ProtocolVariant(**scalers("none")),
    ProtocolVariant(**scalers("own", "none"), fit=scikit_solver("lbfgs")),
    ProtocolVariant(final_scaler="none", fit=scikit_solver("lbfgs")),
    ProtocolVariant(final_scaler="fit only"),
    ProtocolVariant(tuning_scaler="fit only"),
)
train_and_evaluate.mistake(
    "validation-scaled-separately",
    "The validation rows are scaled by their own mean and deviation. That hides how they differ from the "
    "training rows, so the threshold is tuned on the wrong probabilities.",
    "A scaler is fitted where the model is fitted. On any other rows, call `transform` alone.",
    ProtocolVariant(tuning_scaler="separate"),
)
train_and_evaluate.mistake(
    "positive-class-swapped",
    "You use the probability of class 0 where that of class 1 is needed.",
    "`predict_proba` has a column for each label, in the order of `classes_`. Which one is the event?",
    combinable(class_0_in=STAGES[1:]),
    *(ProtocolVariant(class_0_in=stages) for stages in (STAGES, ("tuning",), ("final",))),
    ProtocolVariant(report=lambda result, study: {"test_probabilities": 1 - result["test_probabilities"]}),
)
train_and_evaluate.mistake(
    "intercept-penalized",
    "The intercept is penalised, as the liblinear solver does. That pulls every probability towards 0.5.",
    "Leave `solver` at its default.",
    ProtocolVariant(fit=partial(newton, penalized_intercept=True)),
)
train_and_evaluate.mistake(
    "class-weights",
    "The classes are reweighted, so the probabilities describe a world in which both are equally common. "
    "The threshold already takes care of the unequal costs.",
    "Fit the plain model, without `class_weight`.",
    ProtocolVariant(fit=partial(newton, balanced=True)),
)
train_and_evaluate.mistake(
    "c-as-strength",
    "The model is given 1/C. scikit-learn's C is already the inverse of the penalty's strength.",
    "Pass each member of `Cs` on as it is.",
    ProtocolVariant(fit=lambda Z, y, Cs: newton(Z, y, 1 / np.asarray(Cs))),
)

# The test scores
train_and_evaluate.mistake(
    "sum-not-mean",
    "A test score is a total where it should be an average, so it grows with the size of the test set.",
    "Both `test_cost` and `test_log_loss` are per test row.",
    combinable(test_cost=lambda y, *rest: len(y) * average_cost(y, *rest)),
    ProtocolVariant(report=lambda result, study: {"test_log_loss": result["test_log_loss"] * len(study.y_test)}),
)
train_and_evaluate.mistake(
    "sign-flipped",
    "The test log-loss is negative. It is minus the mean log of a probability, so it is never below 0.",
    'Is a minus sign missing, or does the value come from "neg_log_loss"?',
    ProtocolVariant(report=lambda result, study: {"test_log_loss": -result["test_log_loss"]}),
)
train_and_evaluate.mistake(
    "class-not-probability",
    "The test log-loss is computed from 0/1 decisions, so each error counts as being certain and wrong.",
    "The threshold belongs to the cost alone. Give the log-loss the probabilities.",
    ProtocolVariant(report=loss_of_classes),
    ProtocolVariant(report=lambda result, study: loss_of_classes(result | {"threshold": 0.5}, study)),
)

# The probe names these. Their variants make sure that the cases show each of them, stage by stage.
train_and_evaluate.mistake(
    "leak-scaler",
    "Test rows reach something that is fitted, most likely a scaler. Its means and deviations carry news of "
    "the test set into the model, even though no label is used.",
    "Look at what each scaler is fitted on. `X_test` may go into `transform` and `predict_proba` only.",
    ProtocolVariant(**scalers(EVERYTHING)),
    *(ProtocolVariant(**{f"{stage}_scaler": sets}) for stage in STAGES for sets in (EVERYTHING, "train+test")),
    voids=True,
)
train_and_evaluate.mistake(
    "leak-threshold",
    "The test set has a say in the threshold, if only to break a tie. The test cost is then the best of "
    "several tries on the same rows, and new cases will cost more than it promises.",
    "Fix the threshold from the validation set alone, before any line reads `X_test` or `y_test`.",
    *(ProtocolVariant(tuned_on=on, tuning_rows=rows) for on in ("test", "val+test") for rows in ("train", "train+val")),
    ProtocolVariant(tuned_on=EVERYTHING),
    ProtocolVariant(tuning_rows="train+test"),
    voids=True,
)
train_and_evaluate.mistake(
    "leak-hyperparameter",
    "The test labels have a say in C. The test set has then become a validation set, and nothing is left to "
    "tell how the chosen model does on new cases.",
    "Choose C from the training set and its folds alone, before any line reads `y_test`.",
    ProtocolVariant(c_scored_on="test"),
    ProtocolVariant(c_scored_on="val+test"),
    ProtocolVariant(c_scored_on="test", score=misranking),
    ProtocolVariant(c_scored_on="test", score=error_rate),
    ProtocolVariant(c_scored_on="test", score=error_rate, pick_c=lambda Cs, losses: Cs[np.lexsort((Cs, losses))[0]]),
    ProtocolVariant(c_scored_on="test", score=error_rate, cv_rows="train+val"),
    ProtocolVariant(c_scored_on="test", cv_rows="train+val"),
    ProtocolVariant(cv_rows=EVERYTHING, split=folds_of(5)),
    voids=True,
)
train_and_evaluate.mistake(
    "leak-training",
    "The model is fitted on the test labels, so it has seen the answers to its own exam. Its test scores "
    "measure memory, not prediction.",
    "Look at the rows in each `fit`. The final model learns from the training and validation sets only.",
    *(ProtocolVariant(final_rows=rows) for rows in (EVERYTHING, "train+test", "test")),
    ProtocolVariant(final_rows=EVERYTHING, tuning_rows="train+test"),
    voids=True,
)
train_and_evaluate.mistake(
    "test-scaled-separately",
    "The test rows are scaled by their own mean and deviation. A case's risk then depends on which other "
    "cases are scored with it, and a real shift in the population is erased.",
    "Scale the test rows with the final model's scaler: `transform`, not `fit_transform`.",
    ProtocolVariant(final_scaler="separate"),
    ProtocolVariant(**scalers("separate")),
    voids=True,
)
train_and_evaluate.mistake(
    "not-reproducible",
    "The same arguments give different results, so nobody could check your scores. Something is left to "
    "chance, such as a shuffled split or a tie, or is remembered from an earlier call.",
    "Use the folds that you are given, break ties by a fixed rule, and keep no state outside the function.",
    ProtocolVariant(fit=fit_on_a_sample),
)

train_and_evaluate.unsound(
    ProtocolVariant(split=lambda study, y: [(held, fit) for fit, held in study.folds]),
    ProtocolVariant(average=lambda losses, sizes: np.average(losses, axis=0, weights=sizes)),
    *(ProtocolVariant(average=lambda losses, sizes, f=f: f(losses, axis=0)) for f in (np.min, np.max, np.median)),
    ProtocolVariant(pick_c=lambda Cs, losses: Cs[-1]),
    ProtocolVariant(pick_c=lambda Cs, losses: Cs.min()),
    ProtocolVariant(cv_scaler="separate"),
    ProtocolVariant(cv_scaler="none"),
    ProtocolVariant(tuning_scaler="train+val"),
    ProtocolVariant(tuning_cost=cost_of_rates),
    ProtocolVariant(tuning_cost=costs_in_sorted_order),
    ProtocolVariant(tuning_cost=lambda y, flagged, *costs: average_cost(y, flagged, 1, 5)),
)
train_and_evaluate.sound(*(ProtocolVariant(fit=fit, tie_breaks=[max]) for fit in SOLVERS))
train_and_evaluate.equivalent(
    "p >= threshold -> p > threshold",
    "Probabilities are right to 2e-3 only, so no case has one on a threshold.",
)
