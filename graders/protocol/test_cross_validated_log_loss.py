"""The grader for `cross_validated_log_loss`."""

from functools import partial

import numpy as np
from hypothesis import strategies as st

from graders.protocol.inputs import sites, with_a_gap, with_a_rare_feature
from graders.protocol.variants import SOLVER_TOLERANCE, SOLVERS, error_rate, log_loss, newton, scikit_solver
from graders.protocol.wrong_answers import cross_validate, library_folds, loss_of_decisions
from logitlab.authoring import Exercise
from solutions import protocol

cross_validated_log_loss = Exercise(
    protocol.cross_validated_log_loss,
    points=3,
    tolerance=SOLVER_TOLERANCE,
    seconds=20,
    hints=[
        "Write it for one fold first: fit on the first indices, and predict probabilities for the second.",
        "The scaler belongs inside the loop. `make_pipeline` ties it to the model, so that one `fit` does both.",
        "Take one log-loss for each fold, then the plain mean of those.",
    ],
)
cross_validated_log_loss.check(
    "folds from different populations",
    # On fewer rows or features, or at a more extreme C, an unseeded sag or saga can stop outside the tolerance.
    st.tuples(sites((44, 20, 30), 3, 0.1), sites((56, 24), 3, 0.3), sites((60, 44), 3, 2.5)).map(list),
    cases=2,
)
cross_validated_log_loss.check(
    "folds that leave rows out, and a confident mistake",
    sites((70, 60), 3, 0.3).map(with_a_gap),
    cases=1,
    weight=0.25,
    edge=True,
)
cross_validated_log_loss.check(
    "a column that is constant within a fold",
    sites((60, 50), 3, 0.3).map(with_a_rare_feature),
    cases=1,
    weight=0.25,
    edge=True,
)
cross_validated_log_loss.mistake(
    "leak-scaler",
    "The scaler is fitted on all the rows, so it has seen the ones that each fold holds out. The loss then no "
    "longer tells how the model copes with rows that are new to it.",
    "Fit a new scaler in each fold, on that fold's training rows, or cross-validate a pipeline of both steps.",
    partial(cross_validate, cv_scaler="train"),
    voids=True,
)
cross_validated_log_loss.mistake(
    "test-scaled-separately",
    "The held-out rows are scaled by their own mean and deviation, which hides how they differ from the rows "
    "that the model learnt from.",
    "In each fold, fit the scaler once. The held-out rows get `transform`, not `fit_transform`.",
    partial(cross_validate, cv_scaler="separate"),
    voids=True,
)
cross_validated_log_loss.mistake(
    "scored-on-train",
    "The model is scored on rows that it was fitted on. That loss is too low, and always favours the weakest penalty.",
    "In each fold, which indices go to the fit, and which to the loss?",
    *(
        partial(cross_validate, split=split)
        for split in (
            lambda study, y: [(fit, fit) for fit, _ in study.folds],
            lambda study, y: [(held, held) for _, held in study.folds],
            lambda study, y: [(np.arange(len(y)), held) for _, held in study.folds],
            lambda study, y: [(fit, np.arange(len(y))) for fit, _ in study.folds],
        )
    ),
    partial(cross_validate, c_scored_on="train"),
)
cross_validated_log_loss.mistake(
    "class-not-probability",
    "The score is computed from predicted classes, or is an accuracy. The log-loss needs probabilities: from a "
    "0 or a 1, each error counts as being certain and wrong.",
    "`predict` gives classes, and `cross_val_score` reports accuracy unless told otherwise. What gives probabilities?",
    *(partial(cross_validate, score=loss_of_decisions(eps)) for eps in (np.finfo(float).eps, 1e-15, 1e-12, 1e-9, 1e-7)),
    partial(cross_validate, score=error_rate),
    partial(cross_validate, score=lambda y, p: 1 - error_rate(y, p)),
    partial(cross_validate, score=lambda y, p: error_rate(y, p) - 1),
)
cross_validated_log_loss.mistake(
    "sign-flipped",
    'The loss is negative. scikit-learn\'s scorers are all "higher is better", so "neg_log_loss" is minus the loss.',
    "A log-loss is never below 0. Where does your sign come from?",
    partial(cross_validate, score=lambda y, p: -log_loss(y, p)),
)
cross_validated_log_loss.mistake(
    "not-scaled",
    "Raw features reach the model. The penalty then depends on their units, and a model that was fitted on "
    "scaled rows cannot read raw ones.",
    "Follow both sets of rows into `fit` and `predict_proba`. A pipeline scales them for you.",
    partial(cross_validate, cv_scaler="none"),
    partial(cross_validate, cv_scaler="none", fit=scikit_solver("lbfgs")),
    partial(cross_validate, cv_scaler="fit only"),
)
cross_validated_log_loss.mistake(
    "c-as-strength",
    "C is converted before the model gets it. scikit-learn's C is already the inverse of the penalty's strength.",
    "Pass C on as it is.",
    partial(cross_validate, fit=lambda Z, y, Cs: newton(Z, y, 1 / Cs)),
    partial(cross_validate, fit=lambda Z, y, Cs: newton(Z, y, 1 / (Cs * len(y)))),
)
cross_validated_log_loss.mistake(
    "default-c",
    "The model never receives C, so it uses scikit-learn's default of 1.",
    "Where in your function is the argument `C` used?",
    partial(cross_validate, default_c_in=("cv",)),
)
cross_validated_log_loss.mistake(
    "folds-ignored",
    "The loss comes from a split of your own, from other training rows than those given, or from just one fold.",
    "Every pair in `folds` must count once. scikit-learn's `cv` argument accepts such a list.",
    partial(cross_validate, split=lambda study, y: study.folds[-1:]),
    partial(cross_validate, split=lambda study, y: study.folds[:1]),
    partial(cross_validate, split=lambda study, y: [(np.delete(np.arange(len(y)), v), v) for _, v in study.folds]),
    *(
        partial(cross_validate, split=partial(library_folds, k=k, stratified=s))
        for k in (5, None)
        for s in (True, False)
    ),
)
cross_validated_log_loss.mistake(
    "folds-pooled",
    "All held-out rows go into one loss, so a large fold counts for more than a small one.",
    "Take one loss for each fold, then the plain mean of those.",
    partial(cross_validate, average=lambda losses, sizes: np.average(losses, axis=0, weights=sizes)),
)
cross_validated_log_loss.mistake(
    "sum-not-mean",
    "Losses are added up where they should be averaged, over the folds or over a fold's rows.",
    "There are two means here: one within each fold, and one across the folds.",
    partial(cross_validate, average=lambda losses, sizes: losses.sum(axis=0)),
    partial(cross_validate, score=lambda y, p: len(y) * log_loss(y, p)),
)
cross_validated_log_loss.mistake(
    "positive-class-swapped",
    "You score the probability of class 0 as if it were that of class 1.",
    "`predict_proba` has a column for each label, in the order of `classes_`. Which one is the event?",
    partial(cross_validate, class_0_in=("cv",)),
)
cross_validated_log_loss.mistake(
    "intercept-penalized",
    "The intercept is penalised, as the liblinear solver does. That pulls every probability towards 0.5.",
    "Leave `solver` at its default.",
    partial(cross_validate, fit=partial(newton, penalized_intercept=True)),
)
cross_validated_log_loss.mistake(
    "class-weights",
    "The classes are reweighted, so the probabilities describe a world in which both are equally common.",
    "Fit the plain model, without `class_weight`.",
    partial(cross_validate, fit=partial(newton, balanced=True)),
)
cross_validated_log_loss.mistake(
    "zero-division",
    "A feature that is 0 on all the rows of a fit has a deviation of 0 there, and dividing by that gives nan or inf.",
    "`StandardScaler` divides such a column by 1. What does your scaling do with it?",
    partial(cross_validate, cv_scaler="unguarded"),
    symptom="anything",
)
cross_validated_log_loss.unsound(
    partial(cross_validate, score=lambda y, p: log_loss(y, np.clip(p, 1e-6, 1 - 1e-6))),
    partial(cross_validate, split=lambda study, y: [(held, fit) for fit, held in study.folds]),
    partial(cross_validate, split=lambda study, y: study.folds[:2]),
    partial(cross_validate, average=lambda losses, sizes: np.median(losses, axis=0)),
)
cross_validated_log_loss.sound(
    *(partial(cross_validate, fit=fit) for fit in SOLVERS),
    partial(cross_validate, score=lambda y, p: log_loss(y, np.clip(p, 1e-7, 1 - 1e-7))),
)
