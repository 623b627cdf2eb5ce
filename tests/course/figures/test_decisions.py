"""The reference solutions reproduce the published figures on thresholds, metrics and class weights."""

import pytest
from sklearn.datasets import load_breast_cancer, make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from solutions import decisions, evaluation, imbalance, loss


def test_bayes_threshold_when_a_miss_costs_five_false_alarms():
    assert decisions.bayes_threshold(1.0, 5.0) == pytest.approx(1 / 6)


@pytest.fixture(scope="module")
def cancer():
    """Test labels with malignant = 1, and their probabilities."""
    X, benign = load_breast_cancer(return_X_y=True)
    y = 1 - benign
    X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.25, stratify=y, random_state=42)
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(X_train, y_train)
    return y_test, model.predict_proba(X_test)[:, 1]


@pytest.mark.parametrize(
    ("measure", "figure"),
    [(evaluation.roc_auc, 0.9962), (evaluation.average_precision, 0.9943), (evaluation.brier_score, 0.0224)],
)
def test_breast_cancer_measures(cancer, measure, figure):
    assert round(measure(*cancer), 4) == figure


def test_breast_cancer_log_loss(cancer):
    assert round(loss.clipped_log_loss(*cancer, 1e-7), 4) == 0.0776


@pytest.mark.parametrize(("threshold", "counts"), [(0.5, (49, 1, 4, 89)), (0.1, (52, 6, 1, 84))])
def test_breast_cancer_counts(cancer, threshold, counts):
    assert decisions.confusion_counts(*cancer, threshold) == counts


@pytest.fixture(scope="module")
def rare_events():
    """Test labels at 3% prevalence, and the probabilities of a plain and of a class-weighted model."""
    X, y = make_classification(
        n_samples=5000, n_features=10, n_informative=4, weights=[0.97, 0.03], class_sep=1.5, flip_y=0, random_state=0
    )
    X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.3, stratify=y, random_state=0)
    weights = {"plain": None, "balanced": dict(enumerate(imbalance.balanced_class_weights(y_train)))}
    models = {name: LogisticRegression(class_weight=each).fit(X_train, y_train) for name, each in weights.items()}
    return y_test, {name: model.predict_proba(X_test)[:, 1] for name, model in models.items()}


@pytest.mark.parametrize(
    ("model", "threshold", "figures"),
    [("plain", 0.5, (0.583, 0.311)), ("plain", 0.15, (0.383, 0.511)), ("balanced", 0.5, (0.110, 0.733))],
)
def test_precision_and_recall_on_rare_events(rare_events, model, threshold, figures):
    y, p = rare_events
    assert decisions.precision_recall(y, p[model], threshold) == pytest.approx(figures, abs=5e-4)


@pytest.mark.parametrize(("model", "area", "mean_p"), [("plain", 0.354, 0.035), ("balanced", 0.170, 0.295)])
def test_class_weights_change_the_ranking_and_the_probabilities(rare_events, model, area, mean_p):
    y, p = rare_events
    [mean_of_one_bin], _, _ = evaluation.reliability_table(y, p[model], 1)
    assert (evaluation.average_precision(y, p[model]), mean_of_one_bin) == pytest.approx((area, mean_p), abs=5e-4)
