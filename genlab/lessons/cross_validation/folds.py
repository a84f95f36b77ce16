"""One sample cut into folds in four ways, with each fold's fit and score."""

from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import TimeSeriesSplit

from genlab.arrays import Floats, Ints
from genlab.data import Curve, Dataset
from genlab.evaluation.splits import Split, make_splits
from genlab.evaluation.sweep import Sweep, sweep
from genlab.evaluation.verdicts import best_degree
from genlab.experiments.samples import LINE
from genlab.models.linear.regression import PolynomialRegression
from genlab.runtime.jobs import background, report

DEGREES = range(16)
GROUP_SIZE, STRATA = 2, 3


def most_folds(scheme: str, rows: int) -> int:
    return {"grouped": -(-rows // GROUP_SIZE), "time": rows - 1}.get(scheme, rows)


@dataclass(frozen=True)
class CrossValidation:
    data: Dataset  # in order of x
    kinds: Ints | None  # each row's stratum or group
    splits: list[Split]
    result: Sweep  # over `DEGREES`
    curves: Floats  # over `LINE`, shaped (folds, degrees, points)
    true: Floats  # the true error of each degree, fitted on all the rows

    @property
    def pick(self) -> int:
        return best_degree(self.result.validation)


@background
def fold(curve: Curve, rows: int, seed: int, scheme: str, folds: int) -> CrossValidation:
    data = curve.sample(rows, seed)
    data, kinds = data.take(data.X[:, 0].argsort()), None
    if scheme == "stratified":
        kinds = data.y.argsort().argsort() * STRATA // rows
        splits = make_splits(folds, kinds, stratify=True, seed=seed)
    elif scheme == "grouped":
        kinds = np.arange(rows) // GROUP_SIZE
        splits = make_splits(folds, data.y, groups=kinds, seed=seed)
    else:
        splits = make_splits(
            TimeSeriesSplit(folds) if scheme == "time" else folds, data.y, seed=seed
        )
    splits.sort(key=lambda split: split[1].min())

    model = PolynomialRegression()
    curves = [
        model.solve(data.X[train], data.y[train], degree=DEGREES).predict(LINE[:, None])
        for train, _ in splits
    ]
    true = curve.true_error(model.solve(data.X, data.y, degree=DEGREES).predict)
    result = sweep(model, data.X, data.y, {"degree": DEGREES}, cv=splits, progress=report)
    return CrossValidation(data, kinds, splits, result, np.array(curves), true)
