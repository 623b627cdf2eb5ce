r"""# An honest protocol

A test score is a promise about cases that the model has never seen. It holds only if the test set had no
say in anything: not in the weights, not in $C$, not in the threshold, and not in the means and deviations
that scale the features. When it has a say, that is a *leak*, and the score flatters the model.

So each set of rows has one job:

| rows | job |
|---|---|
| training | fit models, and choose $C$ by cross-validation |
| validation | choose the threshold, with a model that has not seen these rows |
| test | be scored once, when every choice has been made |

In *cross-validation*, each fold fits a model on some of the training rows and scores it on the others.
The scaler is a part of the model: it learns from data too, so it is fitted afresh wherever the weights are,
on the same rows, and only *applied* to the rows that are scored.

scikit-learn is the tool in this unit. **The model** is `StandardScaler` followed by `LogisticRegression(C=C)`,
with any solver that leaves the intercept unpenalised (so not liblinear). A smaller $C$ is a stronger penalty.
`folds` is a list of `(train_indices, validation_indices)`, in which each row is held out once. Use them as
they are: they may keep a hospital's or a month's rows together, which a split of your own would mix.

You can test for a leak as the grader does. Replace the test labels and most of the test rows, and run again:
$C$, the threshold and the probabilities of the rows that you kept must not move.
"""

import numpy as np


def standardize(X_train: np.ndarray, X_test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return `(Z_train, Z_test)`: both sets, scaled with what the training set alone can tell.

    From each column subtract its training mean, then divide by its training deviation (the population
    one, which divides by n). A column whose training values are all equal is centred, then divided by 1.
    That value lies within ±100 and may be one such as 0.1, whose computed deviation is not quite 0. Any
    other column keeps its own deviation, which may be as small as 1e-10. Either set may have a single row.

    >>> Z_train, Z_test = standardize(np.array([[1.0, 5.0], [5.0, 5.0]]), np.array([[9.0, 6.0]]))
    >>> Z_train.tolist(), Z_test.tolist()
    ([[-1.0, 0.0], [1.0, 0.0]], [[3.0, 1.0]])
    """
    raise NotImplementedError


def event_probability(proba: np.ndarray, classes: np.ndarray, event: int | str) -> np.ndarray:
    """Return the probability of the label `event` for each row, as an array of shape (n,).

    A classifier's `predict_proba` gives `proba`, of shape (n, K), and its `classes_` say which label each
    column stands for. The event that you care about need not be in column 1. `classes` holds K different
    integers or strings, not always sorted, and `event` is one of them.

    >>> event_probability(np.array([[0.9, 0.1], [0.3, 0.7]]), np.array(["fraud", "honest"]), "fraud")
    array([0.9, 0.3])
    """
    raise NotImplementedError


def cross_validated_log_loss(
    X: np.ndarray, y: np.ndarray, C: float, folds: list[tuple[np.ndarray, np.ndarray]]
) -> float:
    """Return the mean over the folds of the model's log-loss on the rows that each fold holds out.

    For each `(train_indices, validation_indices)`, fit the whole model, scaler included, on the first and
    score its probabilities on the second. Folds count equally, whatever their sizes. Both classes occur
    on both sides of every fold. A rare 0/1 feature may be 0 on all the rows of a fit; no other column is
    constant. Logits lie within ±15, and the result must be right to 2e-3.

    >>> X, y = np.arange(8.0).reshape(8, 1), np.array([0, 0, 0, 1, 0, 1, 1, 1])
    >>> a, b = np.array([0, 3, 4, 7]), np.array([1, 2, 5, 6])
    >>> round(cross_validated_log_loss(X, y, 1.0, [(a, b), (b, a)]), 2)
    0.49
    """
    raise NotImplementedError


def train_and_evaluate(
    X_train: np.ndarray,
    y_train: np.ndarray,
    X_val: np.ndarray,
    y_val: np.ndarray,
    X_test: np.ndarray,
    y_test: np.ndarray,
    Cs: np.ndarray,
    folds: list[tuple[np.ndarray, np.ndarray]],
    thresholds: np.ndarray,
    cost_fp: float,
    cost_fn: float,
) -> dict[str, float | np.ndarray]:
    """Choose C and a threshold, fit the final model, and score it on the test set, with no leak.

    1. Pick the member of `Cs` with the lowest `cross_validated_log_loss` on the training set.
    2. Fit the model with that C on the training set. Pick the member of `thresholds` with the lowest
       average cost on the validation set: (cost_fp * FP + cost_fn * FN) / n, flagging when p >= threshold.
    3. Refit scaler and model on the training and validation sets together.
    4. Score the test set, once.

    Return a dict with the keys `C`, `threshold`, `test_probabilities` (of class 1, one for each test row),
    `test_log_loss` and `test_cost` (the average cost at your threshold), right to 2e-3. `Cs` and
    `thresholds` need not be sorted. Break a tie as you like, but the same way each time and without the
    test set, however close the contest. An answer that leaks earns nothing.

    Both classes occur in each set and on both sides of every fold. No column is constant on the rows of
    a fit, and the final model's logits lie within ±15.

    >>> X, y = np.arange(8.0).reshape(8, 1), np.array([0, 0, 0, 1, 0, 1, 1, 1])
    >>> a, b = np.array([0, 3, 4, 7]), np.array([1, 2, 5, 6])
    >>> validation = np.array([[1.0], [3.0], [6.0]]), np.array([0, 1, 1])
    >>> test = np.array([[0.0], [4.0]]), np.array([1, 0])
    >>> Cs, thresholds = np.array([0.01, 1.0]), np.array([0.5, 0.3, 0.1])
    >>> result = train_and_evaluate(X, y, *validation, *test, Cs, [(a, b), (b, a)], thresholds, 1.0, 5.0)
    >>> {key: np.round(value, 2).tolist() for key, value in result.items()}
    {'C': 1.0, 'threshold': 0.3, 'test_probabilities': [0.15, 0.64], 'test_log_loss': 1.46, 'test_cost': 3.0}
    """
    raise NotImplementedError
