"""Whether out-of-fold probabilities can be taken at face value, and how well they rank rows."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import stats
from sklearn import metrics

from genlab.analysis.planning.plan import Plan
from genlab.analysis.thresholds import rarest_class
from genlab.arrays import Floats, Ints

BIN_ROWS, MAX_BINS = 40, 10
MIN_OUTCOMES = 10  # of each kind, for a verdict that all is well
SIGNIFICANCE = 0.01
TOLERATED_GAP = 0.03  # or a quarter of the rarer outcome's share, if that is less
MAX_POINTS = 300


@dataclass(frozen=True, eq=False)
class Calibration:
    """Rows in bins of like probability: what was predicted, and how often it came true."""

    label: str | None  # the rarer of two classes; None for each row's likeliest of several
    predicted: Floats
    observed: Floats
    se: Floats  # of `observed`, if the probabilities are right
    counts: Ints
    gap: float  # the mean distance between the two (expected calibration error)
    verdict: Literal["calibrated", "miscalibrated", "unknown"]


@dataclass(frozen=True, eq=False)
class Ranking:
    """The rarest class against the rest, as the threshold falls: ROC and precision-recall."""

    label: str
    base_rate: float
    recall: Floats
    false_alarms: Floats  # the share of the other rows that are flagged
    precision: Floats
    auc: float
    average_precision: float
    imbalanced: bool  # precision then says more than false alarms do


def calibration_of(plan: Plan, proba: Floats) -> Calibration:
    """Miscalibrated means a gap that is both beyond chance and large enough to matter."""
    y, two = plan.y[plan.folds.scored], len(plan.classes) == 2
    code = rarest_class(plan)[0]
    chance, came_true = (proba[:, code], y == code) if two else (proba.max(1), proba.argmax(1) == y)
    count = int(np.clip(len(y) // BIN_ROWS, 2, MAX_BINS))
    edges = np.quantile(chance, np.arange(1, count) / count)
    bins = np.unique(np.searchsorted(edges, chance), return_inverse=True)[1]
    counts = np.bincount(bins)
    predicted, observed = (np.bincount(bins, each) / counts for each in (chance, came_true))
    # Rows of one group miss together, so their misses are added up before they are squared.
    cells = plan.independent_blocks(plan.units[plan.folds.scored]) * len(counts) + bins
    misses = np.bincount(cells, came_true - chance)
    clustered = np.bincount(np.arange(len(misses)) % len(counts), misses**2)
    se = np.sqrt(np.maximum(np.bincount(bins, chance * (1 - chance)), clustered)) / counts
    distance = np.sum(((observed - predicted) / np.maximum(se, 1e-12)) ** 2)
    gap = float(np.average(np.abs(observed - predicted), weights=counts))
    rarer = min(came_true.mean(), 1 - came_true.mean())
    verdict: Literal["calibrated", "miscalibrated", "unknown"] = "calibrated"
    if stats.chi2.sf(distance, len(counts)) < SIGNIFICANCE and gap > min(TOLERATED_GAP, rarer / 4):
        verdict = "miscalibrated"
    elif round(rarer * len(y)) < MIN_OUTCOMES or gap > 2 * TOLERATED_GAP:
        verdict = "unknown"
    label = plan.classes[code] if two else None
    return Calibration(label, predicted, observed, se, counts, gap, verdict)


def ranking_of(plan: Plan, proba: Floats) -> Ranking | None:
    """None where the held-out rows lack the rarest class, or hold nothing else."""
    code = rarest_class(plan)[0]
    inside, chance = plan.y[plan.folds.scored] == code, proba[:, code]
    if inside.all() or not inside.any():
        return None
    false_alarms, recall, _ = metrics.roc_curve(inside, chance, drop_intermediate=False)
    rate = float(inside.mean())
    precision = rate * recall[1:] / (rate * recall[1:] + (1 - rate) * false_alarms[1:])
    precision = np.append(precision[0], precision)
    along = np.linspace(0, 2, MAX_POINTS)  # evenly along the curve, however rare the class
    kept = np.unique(np.searchsorted(recall + false_alarms, along))
    return Ranking(
        plan.classes[code],
        rate,
        recall[kept],
        false_alarms[kept],
        precision[kept],
        float(metrics.auc(false_alarms, recall)),
        float(np.diff(recall) @ precision[1:]),
        plan.imbalanced,
    )
