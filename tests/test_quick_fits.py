"""scikit-learn gives the same results in the warm interpreter as outside it, however a fit is repeated."""

import subprocess
import sys

from kit import grade

FITS = """
import sys, warnings
import numpy as np, pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, log_loss
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from logitlab.portable.checking.calling import quiet
from logitlab.sandbox.warming import warm_up

warm_up(sys.argv[1:])
X = np.random.default_rng(0).normal(size=(30, 3)) * [1, 5, 0.2]
y, seen = 1 * (X[:, 0] + X[:, 1] / 4 > X[::-1, 0]), []

def see(model):
    seen.append(np.round(model.coef_, 10).tolist())
    model.coef_ *= 2  # no later fit may show this

np.random.seed(0)
with quiet():
    warm = LogisticRegression(warm_start=True, max_iter=2)
    for _ in range(2):
        for solver in ("lbfgs", "newton-cg", "newton-cholesky", "sag", "saga", "liblinear"):
            see(LogisticRegression(solver=solver, max_iter=5).fit(X, y))
        for data in ((X, 1 - y), (X[::-1], y), (X, y, np.arange(30.0)), (X.astype("f4"), y), (X.tolist(), y)):
            see(LogisticRegression().fit(*data))
        see(LogisticRegression(C=0.1).fit(X, y))
        see(LogisticRegression().fit(X, y, sample_weight=np.arange(30.0)[::-1]))
        see(LogisticRegression(class_weight={0: 1, 1: 3}).fit(X, y))
        see(warm.fit(X, y))
        model = make_pipeline(StandardScaler(), LogisticRegression())
        see(GridSearchCV(model, {"logisticregression__C": [0.1, 9]}, cv=2).fit(X, y).best_estimator_[-1])
        seen.append(StandardScaler().fit(X).partial_fit(X + 1).mean_.round(10).tolist())
        seen.append(hasattr(StandardScaler().fit(pd.DataFrame(X, columns=[*"abc"])).fit(X), "feature_names_in_"))
        for labels in ([0, 1], [1, 0], None):
            table = confusion_matrix(y, X[:, 0] > 0, labels=labels)
            seen += [table.tolist(), log_loss(y, np.linspace(0.1, 0.9, 30), labels=labels)]
            table += 1
        with warnings.catch_warnings(record=True, action="always") as heard:
            LogisticRegression(max_iter=5).fit(X, y)
        seen.append([warning.category.__name__ for warning in heard])
        for C, rows in ((-1.0, X), (1.0, X * np.nan)):
            try:
                LogisticRegression(C=C).fit(rows, y)
            except ValueError as error:
                seen.append(str(error))
print(*seen, np.random.random(), sep="\\n")
"""


def test_no_result_warning_or_error_changes():
    plain, warmed = (
        subprocess.run([sys.executable, "-c", FITS, *modules], capture_output=True, text=True, check=True).stdout
        for modules in ([], ["sklearn.linear_model"])
    )
    assert plain.count("ConvergenceWarning") == 2
    assert warmed == plain


def test_a_banned_call_is_seen_though_it_repeats_an_earlier_one(tmp_path):
    """The last line makes the grader read the file both ways, and so run the same calls twice."""
    answer = """
        from sklearn import linear_model, metrics
        def confusion_counts(y, p, threshold, unused=linear_model):
            cells = {(a, b): metrics.confusion_matrix([a], [b], labels=[0, 1]) for a in (0, 1) for b in (0, 1)}
            tn, fp, fn, tp = sum(cells[a, int(b)] for a, b in zip(y, p >= threshold)).ravel()
            return tp, fp, fn, tn
        confusion_counts = (lambda f: f)(confusion_counts)
    """
    mark = grade(tmp_path, {"ana.py": answer}, only="confusion_counts")["ana"]["exercises"]["confusion_counts"]
    assert (mark["score"], mark["pitfalls"]) == (0, ["library-shortcut"])
