"""Five ways to choose a model and report its error, graded against the known true error."""

from dataclasses import dataclass

import numpy as np

from genlab.arrays import Floats, Ints
from genlab.data import Curve, Dataset
from genlab.evaluation.splits import Split
from genlab.evaluation.sweep import sweep, tied_for_least
from genlab.language import lazy_gettext
from genlab.models.neighbors.estimators import NeighborsRegressor
from genlab.runtime.jobs import background, report, report_partial

# Neighbours rather than polynomials: their errors are bounded, so a mean over samples settles.
TOP_K, SAMPLES = 15, 200
NAMES = (
    lazy_gettext("Training score"),
    lazy_gettext("Tune on test"),
    lazy_gettext("Train, validate, test"),
    lazy_gettext("K-fold, then test"),
    lazy_gettext("Nested CV"),
)
NEEDS_TRUTH = lazy_gettext(
    "This view grades each method against the known truth, on many fresh samples. "
    "A table has neither, so choose a curve under Data."
)


@dataclass(frozen=True)
class Trials:
    """Each array is shaped (samples, protocols), in the order of `NAMES`."""

    reported: Floats  # the error that the protocol would have you believe
    true: Floats  # the true error of the model that it hands over
    fits: tuple[int, ...]  # what each protocol costs

    @property
    def optimism(self) -> Floats:
        return self.true - self.reported

    @property
    def se(self) -> Floats:
        return self.optimism.std(axis=0, ddof=1) / np.sqrt(len(self.true))


@background
def trials(curve: Curve, rows: int, folds: int, seed: int) -> Trials:
    ks, outcomes = len(_candidates(rows)), []
    search = folds * ks + 1
    for sample in range(SAMPLES):
        report(sample / SAMPLES)
        outcomes.append(_trial(curve, curve.sample(rows, seed * SAMPLES + sample), folds))
        reported, true = np.transpose(outcomes, (2, 0, 1))
        report_partial(found := Trials(reported, true, (ks, ks, ks, search, (folds + 1) * search)))
    return found


def _candidates(rows: int) -> list[int]:
    return list(range(1, min(TOP_K, rows // 4) + 1))


def _trial(curve: Curve, data: Dataset, folds: int) -> list[tuple[float, float]]:
    """Each protocol's reported and true error. The rows come in random order."""
    model, ks, everything = NeighborsRegressor(), _candidates(len(data)), np.arange(len(data))
    train, validation, test = np.split(everything, [len(data) // 2, len(data) * 3 // 4])
    seen, outer = np.append(train, validation), _folds(everything, folds)
    plans = [
        [(everything, everything)],
        [(seen, test)],
        [(train, validation)],
        [(train, test)],
        _folds(seen, folds),
        outer,
        *(_folds(inside, folds) for inside, _ in outer),
    ]
    splits = [split for plan in plans for split in plan]
    scores = np.asarray(sweep(model, data.X, data.y, {"n_neighbors": ks}, cv=splits).fold_scores)
    parts = np.split(scores, np.cumsum([len(plan) for plan in plans])[:-1], axis=1)
    own, tested, validated, half_tested, seen_cv, outer_cv, *inner_cvs = parts
    true_all, true_seen, true_half = (
        curve.true_error(model.solve(data.X[rows], data.y[rows], n_neighbors=ks).predict)
        for rows in (everything, seen, train)
    )

    def pick(errors: Floats) -> int:
        return int(tied_for_least(errors.mean(axis=1)).argmax())

    nested = np.mean([outer_cv[pick(inner), i] for i, inner in enumerate(inner_cvs)])
    return [
        (own[pick(own), 0], true_all[pick(own)]),
        (tested[pick(tested), 0], true_seen[pick(tested)]),
        (half_tested[pick(validated), 0], true_half[pick(validated)]),
        (tested[pick(seen_cv), 0], true_seen[pick(seen_cv)]),
        (float(nested), true_all[pick(outer_cv)]),
    ]


def _folds(rows: Ints, count: int) -> list[Split]:
    fold = np.arange(len(rows)) % count
    return [(rows[fold != i], rows[fold == i]) for i in range(min(count, len(rows)))]
