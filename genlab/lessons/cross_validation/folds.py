"""One sample cut into folds in four ways, with each fold's fit and score."""

from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import TimeSeriesSplit

from genlab.arrays import Floats, Ints
from genlab.data import Curve, Dataset
from genlab.evaluation.scores import mse
from genlab.evaluation.splits import Split, make_splits
from genlab.evaluation.sweep import Sweep, sweep
from genlab.evaluation.verdicts import best_degree
from genlab.experiments.sources import Source, line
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
    curves: Floats  # over the source's line, shaped (folds, degrees, points)
    # Each degree's error when fitted on all of `data`: the true one, or on the rest of a table.
    true: Floats
    held_out: int  # the rows in that rest; 0 for a curve

    @property
    def pick(self) -> int:
        return best_degree(self.result.validation)


@background
def fold(source: Source, rows: int, seed: int, scheme: str, folds: int) -> CrossValidation:
    if isinstance(source, Curve):
        data = source.sample(rows, seed)
    else:
        order = np.random.RandomState(seed).permutation(len(source.data))
        data, rest = source.data.take(order[:rows]), source.data.take(order[rows:])
    data, kinds = data.take(data.X[:, 0].argsort(kind="stable")), None
    if scheme == "stratified":
        kinds = data.y.argsort(kind="stable").argsort() * STRATA // rows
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
        model.solve(data.X[train], data.y[train], degree=DEGREES).predict(line(source)[:, None])
        for train, _ in splits
    ]
    predict = model.solve(data.X, data.y, degree=DEGREES).predict
    if isinstance(source, Curve):
        true, held_out = source.true_error(predict), 0
    else:
        true, held_out = mse(rest.y, predict(rest.X)), len(rest)
    result = sweep(model, data.X, data.y, {"degree": DEGREES}, cv=splits, progress=report)
    return CrossValidation(data, kinds, splits, result, np.array(curves), true, held_out)
