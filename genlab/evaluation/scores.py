"""Scores, each computed for many settings' predictions at once."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from genlab.arrays import EPS, Floats, Labels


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
    return 1 - mse / (y.var() if np.ptp(y) else np.nan)


def accuracy(y: Labels, predicted: Labels) -> Floats:
    return (predicted == y).mean(axis=-1)


def balanced_accuracy(y: Labels, predicted: Labels) -> Floats:
    recalls = [(predicted[..., y == label] == label).mean(axis=-1) for label in np.unique(y)]
    return np.mean(recalls, axis=0)


def log_loss(y: Labels, chances: Floats) -> Floats:
    """`y` holds positions on the last axis of `chances`, which are clipped as scikit-learn does."""
    return -np.log(np.clip(chances[..., np.arange(len(y)), y], EPS, 1 - EPS)).mean(axis=-1)


def roc_auc(y: Labels, chances: Floats) -> Floats:
    """With several classes, the mean over each class against the rest. NaN with only one."""
    present = np.unique(y)
    if len(present) < 2:
        return np.full(chances.shape[:-2], np.nan)
    areas = []
    for label in present[1:] if chances.shape[-1] == 2 else present:
        inside = np.count_nonzero(y == label)
        ranks = rankdata(chances[..., label], axis=-1)[..., y == label].sum(axis=-1)
        areas.append((ranks - inside * (inside + 1) / 2) / (inside * (len(y) - inside)))
    return np.mean(areas, axis=0)


@dataclass(frozen=True)
class Score:
    """A score, and what a fold must hold for it to mean anything there."""

    compute: Callable[[Labels, Labels], Floats]
    higher_is_better: bool
    for_classes: bool = False
    uses_chances: bool = False
    suits: Callable[[Labels, int], bool] = lambda y, classes: True
    from_mse: Callable[[Floats, Floats], Floats] | None = None  # for scores that follow from it

    @property
    def name(self) -> str:
        return self.compute.__name__


def _has_every_class(y: Labels, classes: int) -> bool:
    return len(np.unique(y)) == classes


SCORES = {
    score.name: score
    for score in (
        Score(mse, False, from_mse=lambda y, mse: mse),
        Score(rmse, False, suits=lambda y, classes: len(y) > 1, from_mse=lambda y, mse: mse**0.5),
        Score(mae, False),
        Score(r2, True, suits=lambda y, classes: bool(np.ptp(y)), from_mse=_explained),
        Score(accuracy, True, for_classes=True),
        Score(balanced_accuracy, True, for_classes=True, suits=_has_every_class),
        Score(log_loss, False, for_classes=True, uses_chances=True),
        Score(roc_auc, True, for_classes=True, uses_chances=True, suits=_has_every_class),
    )
}


def choose_score(name: str | None, *, for_classes: bool) -> Score:
    """The score called `name`; by default accuracy for classes and MSE for numbers."""
    valid = [key for key, score in SCORES.items() if score.for_classes == for_classes]
    if name is not None and name not in valid:
        kind = "classifier" if for_classes else "regressor"
        raise ValueError(
            f"scoring for a {kind} must be one of {', '.join(map(repr, valid))}, not {name!r}."
        )
    return SCORES[name or valid[0]]
