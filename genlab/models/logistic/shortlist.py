"""An L1 path on a wide table works on a shortlist of its columns, and then checks the others."""

from dataclasses import replace
from math import isqrt

import numpy as np

from genlab.arrays import Floats
from genlab.models.logistic.loss import LogLoss, Point

WIDE = 400  # columns; with fewer, copying some costs more than it saves
MOST = 0.4  # of the columns; a longer list is not worth its copy
CLOSE = 0.9  # a column that pulls with this share of l1 may soon be needed


class Shortlist:
    """`listed` numbers columns of the weights, the intercept's as 0. `loss` has only those."""

    def __init__(self, whole: LogLoss, *, sparse: bool) -> None:
        self.whole = self.loss = whole
        self.listed = np.arange(1 + (columns := whole.design.shape[1]))
        self.pulls: dict[float, Floats] = {}  # on all columns, at the latest two strengths
        if sparse and columns > WIDE:
            self.listed, self.loss = self.listed[:1], replace(whole, design=whole.design[:, :0])

    def foresee(self, l1: float) -> bool:
        """List the columns whose pull is on course to reach `l1`, and say if there were any."""
        if self.loss is self.whole or not self.pulls:
            return False
        *earlier, (last, pulls) = self.pulls.items()
        for before, then in earlier:
            pulls = pulls + (pulls - then) * ((l1 - last) / (last - before))
        return self._add(pulls, l1)

    def check(self, l1: float, point: Point) -> bool:
        """List the columns whose weights should not be zero here, and say if there were any."""
        if self.loss is self.whole:
            return False
        self.pulls[l1] = point.residual.dot(self.whole.design)
        self.pulls = dict(list(self.pulls.items())[-2:])
        return self._add(self.pulls[l1], l1)

    def _add(self, pulls: Floats, l1: float) -> bool:
        pulls = np.abs(pulls)
        pulls[:, self.listed[1:] - 1] = 0.0
        if not pulls.max() > l1:
            return False
        pull = pulls.max(axis=0)
        # Some that pull less come too, as each new list costs a copy and a Hessian.
        close = min(int(np.count_nonzero(pull > CLOSE * l1)), len(self.listed))
        count = max(isqrt(len(pull)), len(self.listed) // 4, close)
        if len(self.listed) + count > MOST * len(pull):
            self.listed, self.loss = np.arange(1 + len(pull)), self.whole
        else:
            chosen = (pull >= np.partition(pull, -count)[-count]) & (pull > 0)
            self.listed = np.union1d(self.listed, 1 + np.flatnonzero(chosen))
            self.loss = replace(self.whole, design=self.whole.design.T[self.listed[1:] - 1].T)
        return True
