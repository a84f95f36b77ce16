"""Scores, each computed for many settings' predictions at once."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from difflib import get_close_matches
from inspect import isfunction
from typing import Any

import numpy as np
from scipy.stats import rankdata
from sklearn.metrics import get_scorer, get_scorer_names, make_scorer

from genlab.arrays import EPS, Floats, Labels
from genlab.errors import InputError

Scoring = str | Callable[[Any, Any, Any], float] | None
_METRIC_SCORER = type(make_scorer(lambda y, predicted: 0))


def mse(y: Floats, predicted: Floats) -> Floats:
    errors = predicted - y
    return np.einsum("...i,...i->...", errors, errors) / len(y)


def rmse(y: Floats, predicted: Floats) -> Floats:
    return np.sqrt(mse(y, predicted))


def mae(y: Floats, predicted: Floats) -> Floats:
    return np.abs(predicted - y).mean(axis=-1)


def r2(y: Floats, predicted: Floats) -> Floats:
    """1 - MSE / variance of y. It has no value (NaN) where y is constant."""
    return _explained(y, mse(y, predicted))


def _explained(y: Floats, mse: Floats) -> Floats:
    return 1 - mse / (y.var() if _varies(y) else np.nan)


def _varies(y: Floats) -> bool:
    """By more than rounding: 0.1 + 0.2 and 0.3 are one value."""
    return bool(np.ptp(y) > 4 * EPS * abs(y[0]))


def accuracy(y: Labels, predicted: Labels) -> Floats:
    return (predicted == y).sum(axis=-1) / len(y)


def balanced_accuracy(y: Labels, predicted: Labels) -> Floats:
    recalls = [(predicted[..., y == label] == label).mean(axis=-1) for label in np.unique(y)]
    return np.mean(recalls, axis=0)


def log_loss(y: Labels, proba: Floats) -> Floats:
    """`y` holds positions on the last axis of `proba`, which are clipped as scikit-learn does."""
    return -np.log(np.clip(proba[..., np.arange(len(y)), y], EPS, 1 - EPS)).mean(axis=-1)


def roc_auc(y: Labels, proba: Floats) -> Floats:
    """With several classes, the mean over each class against the rest. NaN with only one."""
    if (y == y[0]).all():
        return np.full(proba.shape[:-2], np.nan)
    areas = []
    for label in _ranked_classes(y, proba):
        inside = np.count_nonzero(y == label)
        ranks = rankdata(proba[..., label], axis=-1)[..., y == label].sum(axis=-1)
        areas.append((ranks - inside * (inside + 1) / 2) / (inside * (len(y) - inside)))
    return np.mean(areas, axis=0)


def _ranked_classes(y: Labels, proba: Floats) -> Labels:
    """Of two classes, one's area is the other's."""
    return np.unique(y)[int(proba.shape[-1] == 2) :]


def _sum_of_others(values: Floats) -> Floats:
    """Added up from both ends, since taking a huge value back out would lose the rest."""
    sums = np.zeros(values.shape)
    sums[..., 1:] = values[..., :-1].cumsum(axis=-1)
    sums[..., :-1] += values[..., :0:-1].cumsum(axis=-1)[..., ::-1]
    return sums


def _rmse_without(y: Floats, predicted: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return np.sqrt(_sum_of_others((predicted - y) ** 2) / (len(y) - 1))


def _r2_without(y: Floats, predicted: Floats) -> Floats:
    centred, rest = y - np.median(y), len(y) - 1
    variance = _sum_of_others(centred**2) / rest - (_sum_of_others(centred) / rest) ** 2
    for row in (y.argmin(), y.argmax()):  # only these can leave the others all the same
        if not _varies(np.delete(y, row)):
            variance[row] = np.nan
    return 1 - _rmse_without(y, predicted) ** 2 / variance


def _balanced_without(y: Labels, predicted: Labels) -> Floats:
    right, (_, codes, sizes) = predicted == y, np.unique(y, return_inverse=True, return_counts=True)
    hits = np.array([np.bincount(codes, row) for row in right])
    recalls, rest = hits / sizes, sizes[codes] - 1
    others = recalls.sum(axis=1, keepdims=True) - recalls[:, codes]
    with np.errstate(invalid="ignore"):
        return (others + (hits[:, codes] - right) / rest.clip(1)) / (len(sizes) - (rest == 0))


def _auc_without(y: Labels, proba: Floats) -> Floats:
    total, count = np.zeros(proba.shape[:-1]), np.zeros(len(y))
    for label in _ranked_classes(y, proba):
        inside = y == label
        below = rankdata(proba[..., label], axis=-1)  # becomes the other side's rows below each
        for side in (inside, ~inside):
            below[:, side] -= rankdata(proba[:, side, label], axis=-1)
        size = np.count_nonzero(inside)
        own = np.where(inside, below, size - below)  # the pairs in order that each row is in
        pairs = (size - inside) * (len(y) - size - ~inside)
        total += (below[:, inside].sum(axis=-1, keepdims=True) - own) / pairs.clip(1)
        count += pairs > 0
    return total / np.where(count, count, np.nan)


@dataclass(frozen=True)
class Score:
    """A score, how it pools, and what a fold must hold for it to mean anything there."""

    name: str
    compute: Callable[[Labels, Labels], Floats]
    higher_is_better: bool
    for_classes: bool = False
    uses_proba: bool = False
    is_defined: Callable[[Labels, int], bool] = lambda y, classes: True
    mean: Callable[[Labels, Labels], Floats] | None = None  # over rows; the score follows from it
    from_mean: Callable[[Labels, Floats], Floats] | None = None  # None where the score is that mean
    # The score without each row in turn, in one pass, for the jackknife of pooled predictions.
    without_each: Callable[[Labels, Labels], Floats] | None = None
    ranks: bool = False  # of two classes, a decision function serves it better than probabilities
    scorer: Callable[[Any, Any, Any], float] | None = None  # scikit-learn's, in place of `compute`

    def statistic(self, y: Labels, predicted: Labels) -> Floats:
        """The mean that the score follows from; where there is none, the score itself."""
        return (self.mean or self.compute)(y, predicted)

    def finish(self, y: Labels, statistic: Floats) -> Floats:
        """The score, from its `statistic`."""
        return self.from_mean(y, statistic) if self.from_mean else statistic

    def on_proba(self) -> Score:
        """The same score, but one that takes labels now picks them from probabilities."""
        if self.uses_proba or not self.for_classes:
            return self

        def adapted(function: Any) -> Any:
            return function and (lambda y, proba: function(y, proba.argmax(axis=-1)))

        fields = {
            name: adapted(getattr(self, name)) for name in ("compute", "mean", "without_each")
        }
        return replace(self, uses_proba=True, **fields)


def _has_every_class(y: Labels, classes: int) -> bool:
    return len(np.unique(y)) == classes


SCORES = {
    score.name: score
    for score in (
        Score("mse", mse, False, mean=mse),
        Score(
            "rmse",
            rmse,
            False,
            is_defined=lambda y, classes: len(y) > 1,
            mean=mse,
            from_mean=lambda y, mse: mse**0.5,
            without_each=_rmse_without,
        ),
        Score("mae", mae, False, mean=mae),
        Score(
            "r2",
            r2,
            True,
            is_defined=lambda y, classes: _varies(y),
            mean=mse,
            from_mean=_explained,
            without_each=_r2_without,
        ),
        Score("accuracy", accuracy, True, for_classes=True, mean=accuracy),
        Score(
            "balanced_accuracy",
            balanced_accuracy,
            True,
            for_classes=True,
            is_defined=_has_every_class,
            without_each=_balanced_without,
        ),
        Score("log_loss", log_loss, False, for_classes=True, uses_proba=True, mean=log_loss),
        Score(
            "roc_auc",
            roc_auc,
            True,
            for_classes=True,
            uses_proba=True,
            is_defined=_has_every_class,
            without_each=_auc_without,
        ),
    )
}


def choose_score(scoring: Scoring, *, for_classes: bool) -> Score:
    """genlab's score of that name, or else scikit-learn's scorer. By default, accuracy or MSE."""
    valid = [key for key, score in SCORES.items() if score.for_classes == for_classes]
    if scoring is None or (isinstance(scoring, str) and scoring in valid):
        return SCORES[scoring or valid[0]]
    if callable(scoring):
        if getattr(scoring, "__module__", "").startswith("sklearn.metrics.") and isfunction(
            scoring
        ):
            raise InputError(
                f"{scoring.__name__} is a metric, not a scorer: wrap it in `make_scorer`."
            )
        name = getattr(scoring, "__name__", "score")
        return _from_scorer(name if name.isidentifier() else "score", scoring, for_classes)
    theirs = [name for name in get_scorer_names() if name not in SCORES]
    if isinstance(scoring, str) and scoring in theirs:
        return _from_scorer(scoring, get_scorer(scoring), for_classes)
    near = get_close_matches(str(scoring), valid + theirs, 1)
    raise InputError(
        f"scoring for a {'classifier' if for_classes else 'regressor'} must be one of "
        f"{', '.join(map(repr, valid))}, the name of one of scikit-learn's scorers, or a "
        f"callable; not {scoring!r}." + "".join(f" Did you mean {name!r}?" for name in near)
    )


def needs_estimator(scoring: Scoring) -> bool:
    """Whether it may look at more of a fitted estimator than its predictions."""
    return callable(scoring) and type(scoring) is not _METRIC_SCORER


def _from_scorer(name: str, scorer: Callable[[Any, Any, Any], float], for_classes: bool) -> Score:
    def compute(y: Labels, predicted: Labels) -> Floats:
        raise InputError(f"{name} scores a fitted estimator, so predictions cannot be pooled.")

    return Score(name, compute, True, for_classes=for_classes, scorer=scorer)
