"""Scores, each computed for many settings' predictions at once."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from genlab.arrays import EPS, Floats, Labels
from genlab.errors import InputError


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


def log_loss(y: Labels, chances: Floats) -> Floats:
    """`y` holds positions on the last axis of `chances`, which are clipped as scikit-learn does."""
    return -np.log(np.clip(chances[..., np.arange(len(y)), y], EPS, 1 - EPS)).mean(axis=-1)


def roc_auc(y: Labels, chances: Floats) -> Floats:
    """With several classes, the mean over each class against the rest. NaN with only one."""
    if (y == y[0]).all():
        return np.full(chances.shape[:-2], np.nan)
    areas = []
    for label in _ranked_classes(y, chances):
        inside = np.count_nonzero(y == label)
        ranks = rankdata(chances[..., label], axis=-1)[..., y == label].sum(axis=-1)
        areas.append((ranks - inside * (inside + 1) / 2) / (inside * (len(y) - inside)))
    return np.mean(areas, axis=0)


def _ranked_classes(y: Labels, chances: Floats) -> Labels:
    """Of two classes, one's area is the other's."""
    return np.unique(y)[int(chances.shape[-1] == 2) :]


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


def _auc_without(y: Labels, chances: Floats) -> Floats:
    total, count = np.zeros(chances.shape[:-1]), np.zeros(len(y))
    for label in _ranked_classes(y, chances):
        inside = y == label
        below = rankdata(chances[..., label], axis=-1)  # becomes the other side's rows below each
        for side in (inside, ~inside):
            below[:, side] -= rankdata(chances[:, side, label], axis=-1)
        size = np.count_nonzero(inside)
        own = np.where(inside, below, size - below)  # the pairs in order that each row is in
        pairs = (size - inside) * (len(y) - size - ~inside)
        total += (below[:, inside].sum(axis=-1, keepdims=True) - own) / pairs.clip(1)
        count += pairs > 0
    return total / np.where(count, count, np.nan)


@dataclass(frozen=True)
class Score:
    """A score, and what a fold must hold for it to mean anything there."""

    compute: Callable[[Labels, Labels], Floats]
    higher_is_better: bool
    for_classes: bool = False
    uses_chances: bool = False
    suits: Callable[[Labels, int], bool] = lambda y, classes: True
    from_mse: Callable[[Floats, Floats], Floats] | None = None  # for scores that follow from it
    # The score without each row in turn, in one pass, for the jackknife of pooled predictions.
    without_each: Callable[[Labels, Labels], Floats] | None = None

    @property
    def name(self) -> str:
        return self.compute.__name__


def _has_every_class(y: Labels, classes: int) -> bool:
    return len(np.unique(y)) == classes


SCORES = {
    score.name: score
    for score in (
        Score(mse, False, from_mse=lambda y, mse: mse),
        Score(
            rmse,
            False,
            suits=lambda y, classes: len(y) > 1,
            from_mse=lambda y, mse: mse**0.5,
            without_each=_rmse_without,
        ),
        Score(mae, False),
        Score(
            r2,
            True,
            suits=lambda y, classes: _varies(y),
            from_mse=_explained,
            without_each=_r2_without,
        ),
        Score(accuracy, True, for_classes=True),
        Score(
            balanced_accuracy,
            True,
            for_classes=True,
            suits=_has_every_class,
            without_each=_balanced_without,
        ),
        Score(log_loss, False, for_classes=True, uses_chances=True),
        Score(
            roc_auc,
            True,
            for_classes=True,
            uses_chances=True,
            suits=_has_every_class,
            without_each=_auc_without,
        ),
    )
}


def choose_score(name: str | None, *, for_classes: bool) -> Score:
    """The score called `name`; by default accuracy for classes and MSE for numbers."""
    valid = [key for key, score in SCORES.items() if score.for_classes == for_classes]
    if name is not None and name not in valid:
        kind = "classifier" if for_classes else "regressor"
        raise InputError(
            f"scoring for a {kind} must be one of {', '.join(map(repr, valid))}, not {name!r}."
        )
    return SCORES[name or valid[0]]
