"""Which of scikit-learn's estimators share work, and across which parameter."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from functools import cache
from typing import Any

from sklearn.base import clone

from genlab.arrays import Labels
from genlab.models.shared_work.ensembles import bagging, boosting, forest, weighted_median
from genlab.models.shared_work.fits import EstimatorFits
from genlab.models.shared_work.svm import svm

type Route = Callable[[Any, Any, Labels, str, Sequence[Any]], EstimatorFits]


@cache
def _routes() -> dict[type, tuple[str, Route]]:
    """By exact type, because a subclass may fit or predict in a way of its own."""
    from sklearn import ensemble  # slow to import, and genlab's own models do without it
    from sklearn.svm import SVC, SVR

    return {
        ensemble.GradientBoostingClassifier: ("n_estimators", boosting),
        ensemble.GradientBoostingRegressor: ("n_estimators", boosting),
        ensemble.HistGradientBoostingClassifier: ("max_iter", boosting),
        ensemble.HistGradientBoostingRegressor: ("max_iter", boosting),
        ensemble.AdaBoostClassifier: ("n_estimators", boosting),
        ensemble.AdaBoostRegressor: ("n_estimators", weighted_median),
        ensemble.RandomForestClassifier: ("n_estimators", forest),
        ensemble.RandomForestRegressor: ("n_estimators", forest),
        ensemble.ExtraTreesClassifier: ("n_estimators", forest),
        ensemble.ExtraTreesRegressor: ("n_estimators", forest),
        ensemble.BaggingClassifier: ("n_estimators", bagging),
        ensemble.BaggingRegressor: ("n_estimators", bagging),
        SVC: ("C", svm),
        SVR: ("C", svm),
    }


def shared_parameters(model: Any) -> tuple[str, ...]:
    """The parameters whose values `fit_estimator` can take all at once."""
    return _routes().get(type(model), ())[:1]


def fit_estimator(
    model: Any, X: Any, y: Labels, axes: Mapping[str, Sequence[Any]]
) -> EstimatorFits:
    """Fit any estimator. `axes` is empty, or holds the values of its shared parameter."""
    for name, values in axes.items():
        if len(values) > 1:
            return _routes()[type(model)][1](model, X, y, name, values)
    setting = {name: values[0] for name, values in axes.items()}
    if False in (getattr(model, "copy_X", None), getattr(model, "copy", None)):
        X = deepcopy(X)  # it may overwrite the rows, which other settings still need
    return EstimatorFits.of(clone(model).set_params(**setting).fit(X, y))
