"""What the measurements on held-out rows share: the folds' models, and blocks of related rows."""

from collections.abc import Iterable, Iterator
from itertools import batched, chain

import numpy as np

from genlab.analysis.final import FittedModel, fit_on
from genlab.analysis.planning.plan import Plan
from genlab.analysis.search.candidates import ModelSetting
from genlab.arrays import Floats
from genlab.evaluation.resample import Progress

BATCH_CELLS = 1_000_000  # predicted in one call, since a call to a forest costs milliseconds


def fold_models(plan: Plan, setting: ModelSetting, progress: Progress) -> list[FittedModel]:
    """The setting, fitted on each fold's training rows as its trial was."""
    models = []
    for k in range(plan.folds.count):
        progress(k / plan.folds.count)
        models.append(fit_on(plan, setting, plan.folds.train(k)))
    return models


def predict(model: FittedModel, X: Floats) -> Floats:
    """Predictions for rows like those of `Rows.X`, where a panel's baseline finds its series."""
    return model.predict(X, X[:, 0].astype(np.intp) if model.setting.per_series else None)


def predict_each(model: FittedModel, tables: Iterable[Floats]) -> Iterator[Floats]:
    """The predictions for each of many arrays of one shape, made in few calls."""
    tables = iter(tables)
    if (first := next(tables, None)) is None:
        return
    size = BATCH_CELLS // max(first.size, 1) + 1
    for batch in batched(chain([first], tables), size, strict=False):
        yield from np.split(predict(model, np.concatenate(batch)), len(batch))


def replaced(X: Floats, places: list[int], values: Floats) -> Floats:
    """A copy of X with other values in some columns."""
    X = X.copy()
    X[:, places] = values
    return X
