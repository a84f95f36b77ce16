"""Ensembles of many sizes from one fit: a smaller one is the first members of the largest.

That holds because scikit-learn draws the members' seeds one after another from `random_state`.
"""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils.validation import validate_data

from genlab.arrays import Floats, Ints, Labels
from genlab.models.family import whole_numbers
from genlab.models.shared_work.fits import EstimatorFits


def boosting(model: Any, X: Any, y: Labels, name: str, values: Sequence[Any]) -> EstimatorFits:
    """From the staged predictions. A run that stops early would stop there at any larger size."""
    fitted, sizes = _largest(model, X, y, name, values)

    def respond(method: str, X: Any) -> Labels:
        outputs = _at_sizes(getattr(fitted, f"staged_{method}")(X), sizes)
        one_column = method == "decision_function" and outputs.shape[2:] == (1,)
        return outputs[..., 0] if one_column else outputs

    return EstimatorFits(fitted, len(sizes), respond)


def weighted_median(
    model: Any, X: Any, y: Labels, name: str, values: Sequence[Any]
) -> EstimatorFits:
    """For `AdaBoostRegressor`, whose own `staged_predict` asks every member again at each stage."""
    fitted, sizes = _largest(model, X, y, name, values)

    def median(votes: Floats) -> Floats:
        order, rows = votes.argsort(axis=1), np.arange(len(votes))
        weight = fitted.estimator_weights_[order].cumsum(axis=1)
        return votes[rows, order[rows, (weight >= weight[:, -1:] / 2).argmax(axis=1)]]

    def respond(method: str, X: Any) -> Labels:
        X = validate_data(
            fitted, X, reset=False, accept_sparse=["csr", "csc"], allow_nd=True, dtype=None
        )
        votes = np.transpose([member.predict(X) for member in fitted.estimators_])
        return np.array([median(votes[:, :size]) for size in sizes])

    return EstimatorFits(fitted, len(sizes), respond)


def forest(model: Any, X: Any, y: Labels, name: str, values: Sequence[Any]) -> EstimatorFits:
    """From a running sum over the trees, in the forest's own order, so that ties fall alike."""
    if model.categorical_features is not None:  # only the forest can encode rows for its trees
        return bagging(model, X, y, name, values)
    fitted, sizes = _largest(model, X, y, name, values)
    classes = getattr(fitted, "classes_", None)
    output = "predict" if classes is None else "predict_proba"

    def running_means(X: Any) -> Iterator[Floats]:
        total = 0.0
        for i, tree in enumerate(fitted.estimators_):
            total = total + getattr(tree, output)(X, check_input=i == 0)
            yield np.divide(total, i + 1)

    def respond(method: str, X: Any) -> Labels:
        X = validate_data(
            fitted, X, reset=False, dtype=np.float32, accept_sparse="csr", ensure_all_finite=False
        )
        means = _at_sizes(running_means(X), sizes)
        return means if classes is None or method == output else classes[means.argmax(axis=-1)]

    return EstimatorFits(fitted, len(sizes), respond)


def bagging(model: Any, X: Any, y: Labels, name: str, values: Sequence[Any]) -> EstimatorFits:
    """From copies of the largest ensemble that keep only its first members."""
    fitted, sizes = _largest(model, X, y, name, values)
    smaller = [copy(fitted).set_params(n_estimators=size) for size in sizes.tolist()]
    for each in smaller:
        each.estimators_ = fitted.estimators_[: each.n_estimators]
    return EstimatorFits.of(*smaller)


def _largest(model: Any, X: Any, y: Labels, name: str, values: Sequence[Any]) -> tuple[Any, Ints]:
    sizes = whole_numbers(name, values, 1)
    return clone(model).set_params(**{name: int(sizes.max())}).fit(X, y), sizes


def _at_sizes(stages: Iterable[Labels], sizes: Ints) -> Labels:
    """The stages numbered `sizes`, from 1. The last stands in for any beyond it."""
    wanted, kept = set(sizes.tolist()), {}
    for number, stage in enumerate(stages, 1):
        if number in wanted:
            kept[number] = stage
    return np.array([kept.get(size, stage) for size in sizes.tolist()])
