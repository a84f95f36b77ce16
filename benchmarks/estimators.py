"""`sweep` against `GridSearchCV` on scikit-learn's own estimators, with the same answers."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.testing import assert_allclose
from sklearn import datasets, ensemble
from sklearn.base import is_classifier
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeClassifier

from benchmarks.timing import Result, best_time, speedup
from genlab import sweep

FOLDS = KFold(3, shuffle=True, random_state=0)


def run() -> Iterator[Result]:
    """No search over an ensemble's size can gain more than the sizes' sum over their largest."""
    cancer, diabetes = (
        load(return_X_y=True) for load in (datasets.load_breast_cancer, datasets.load_diabetes)
    )
    classes = datasets.make_classification(1200, 30, n_informative=10, random_state=1)
    numbers = datasets.make_friedman1(1000, noise=1, random_state=1)
    rounds, trees = range(2, 61, 2), {"n_estimators": range(4, 61, 4)}
    for what, model, data, name in [
        ("Gradient boosting", ensemble.GradientBoostingRegressor, diabetes, "n_estimators"),
        ("Histogram boosting", ensemble.HistGradientBoostingRegressor, diabetes, "max_iter"),
        ("AdaBoost", ensemble.AdaBoostClassifier, cancer, "n_estimators"),
    ]:
        yield _compare(f"{what}, 30 round counts", model(random_state=0), data, {name: rounds}, 10)
    for what, model, data in [
        ("Random forest", ensemble.RandomForestClassifier, cancer),
        ("Extra trees", ensemble.ExtraTreesRegressor, diabetes),
    ]:
        yield _compare(f"{what}, 15 sizes", model(random_state=0), data, trees, 5)
    for name, model, data in [("svc", SVC(), classes), ("svr", SVR(), numbers)]:
        grid = {f"{name}__C": np.logspace(-2, 3, 6), f"{name}__gamma": np.logspace(-4, 1, 6)}
        what = f"{name.upper()} in a pipeline, 6 C x 6 gamma"
        yield _compare(what, make_pipeline(StandardScaler(), model), data, grid, 3)
    grid = {"max_depth": range(1, 9), "min_samples_leaf": [1, 5, 20]}
    tree = DecisionTreeClassifier(random_state=0)
    yield _compare("One tree (no shared work), 24 settings", tree, cancer, grid, 1)


def _compare(what: str, model: Any, data: Any, grid: dict[str, Any], target: float) -> Result:
    scoring = "accuracy" if is_classifier(model) else "r2"
    ours, result = best_time(lambda: sweep(model, *data, grid, cv=FOLDS, scoring=scoring), 2)
    search = GridSearchCV(model, grid, cv=FOLDS, scoring=scoring, refit=False)
    theirs, search = best_time(lambda: search.fit(*data), 1)
    assert_allclose(result.validation, search.cv_results_["mean_test_score"], atol=1e-9)
    return speedup(f"{what} x 3 folds", "GridSearchCV", ours, theirs, target)
