"""Permutation importance of the original columns, on held-out rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from genlab.analysis.explain.columns import Column, Rows
from genlab.analysis.explain.held_out import predict_each, replaced
from genlab.analysis.final import FittedModel
from genlab.analysis.planning.plan import Plan
from genlab.arrays import Floats, Ints
from genlab.evaluation.resample import Progress, jackknife_se
from genlab.evaluation.scores import SCORES, Score

MAX_COLUMNS, MAX_COLUMNS_IF_WIDE, WIDE = 100, 30, 1000
MAX_PREDICTIONS, MAX_CELLS = 100_000, 20_000_000
MIN_ROWS, MAX_REPEATS, SCREEN_ROWS = 100, 5, 12
BLOCKS = 20  # of the jackknife
FALSE_DISCOVERIES = 0.025
ALIKE = 0.64  # of one column's variance that another explains: a correlation of 0.8
ALIKE_ROWS, ALIKE_LEVELS = 2000, 12


@dataclass(frozen=True)
class Reliance:
    """How much worse the held-out score gets when these columns are shuffled together."""

    columns: tuple[str, ...]
    importance: float
    se: float
    clear: bool  # beyond chance, allowing for the number of columns


@dataclass(frozen=True)
class Importance:
    score: str  # whose units the figures are in
    columns: tuple[Reliance, ...]  # one column each, most important first
    groups: tuple[Reliance, ...]  # columns that stand in for each other
    rows: int  # held-out rows that were used
    repeats: int  # shuffles of each column


def error_score(plan: Plan) -> Score:
    """The plan's score, but in the target's units where that is a number."""
    return SCORES["rmse"] if plan.score.name in ("mse", "r2") else plan.score


def screen(rows: Rows, columns: Sequence[Column], model: FittedModel) -> list[Column]:
    """The columns to measure: all, or of very many, those that move the predictions most.

    Blocks of columns are shuffled and the liveliest third is kept, until few are left. No target
    is read, so the choice does not favour columns that are lucky on held-out rows.
    """
    most, kept = MAX_COLUMNS_IF_WIDE if len(columns) > WIDE else MAX_COLUMNS, list(columns)
    X = rows.X[rows.sample(SCREEN_ROWS)]
    donors = np.roll(X, len(X) // 2, axis=0)
    while len(kept) > most:
        blocks = np.array_split(np.arange(len(kept)), min(3 * most, len(kept)))
        places = [[at for i in block for at in rows.places[kept[i].name]] for block in blocks]
        tables = (replaced(X, each, donors[:, each]) for each in [[], *places])
        before, *after = predict_each(model, tables)
        moves = np.array([np.abs(each - before).sum() for each in after])
        liveliest = np.sort(np.argsort(-moves, kind="stable")[:most])
        kept = [kept[i] for at in liveliest for i in blocks[at]]
    return kept


def stand_ins(rows: Rows, columns: Sequence[Column]) -> list[tuple[str, ...]]:
    """Groups of columns in which, on average, one of each pair explains `ALIKE` of the other."""
    sample = rows.sample(ALIKE_ROWS)
    if len(columns) < 2:
        return []
    parts = [_centred(each, rows.values(each.name)[sample]) for each in columns]
    bases = [_basis(part) for part in parts]
    part_of, basis_of = (
        np.repeat(np.eye(len(columns)), [each.shape[1] for each in blocks], axis=0)
        for blocks in (parts, bases)
    )
    explained = basis_of.T @ (np.hstack(bases).T @ np.hstack(parts)) ** 2 @ part_of
    explained /= np.maximum([np.sum(part**2) for part in parts], 1e-12)
    freedom = np.maximum(len(sample) - 1 - basis_of.sum(axis=0), 1)[:, None]
    unexplained = (1 - explained) * (len(sample) - 1) / freedom  # as in the adjusted R²
    distances = squareform(np.minimum(unexplained, unexplained.T).clip(0), checks=False)
    group = hierarchy.fcluster(hierarchy.linkage(distances, "average"), 1 - ALIKE, "distance")
    members = (np.flatnonzero(group == each).tolist() for each in np.unique(group))
    return [tuple(columns[at].name for at in each) for each in members if len(each) > 1]


def _centred(column: Column, numbers: Floats) -> Floats:
    """Ranks of numbers, or indicators of the commonest levels."""
    if column.levels:
        part = numbers[:, None] == np.arange(min(len(column.levels), ALIKE_LEVELS))
    else:
        part = stats.rankdata(np.nan_to_num(numbers, nan=column.typical))[:, None]
    return part - part.mean(axis=0)


def _basis(part: Floats) -> Floats:
    vectors, sizes, _ = np.linalg.svd(part, full_matrices=False)
    return vectors[:, sizes > 1e-8]


def measure(
    rows: Rows, columns: Sequence[Column], models: Sequence[FittedModel], progress: Progress
) -> Importance:
    """Shuffle each column, and each group of stand-ins, and let the folds' models predict.

    Values are shuffled across the folds. Within one, a column that changes only from group to
    group or over time would barely vary, and would seem not to matter.
    """
    plan, score = rows.plan, error_score(rows.plan)
    sets = [(each.name,) for each in columns] + stand_ins(rows, columns)
    each_set = min(MAX_PREDICTIONS, MAX_CELLS // max(plan.width, 1)) // max(len(sets), 1)
    held = plan.folds.sample(plan.folds.scored, max(each_set, MIN_ROWS))
    repeats = int(np.clip(each_set // len(held), 1, MAX_REPEATS))
    X, y, fold = rows.X[held], plan.y[held], plan.folds.fold[held]
    rng = np.random.default_rng([plan.options.seed, 5])
    orders = [rng.permutation(len(held)) for _ in range(repeats)]
    places = [[], *([at for name in names for at in rows.places[name]] for names in sets)]
    shape = (len(places), repeats, len(held), *([len(plan.classes)] if plan.classes else []))
    predictions = np.empty(shape)
    for k in np.unique(fold):
        own = np.flatnonzero(fold == k)
        inside = X[own]
        tables = (replaced(inside, at, X[np.ix_(o[own], at)]) for at in places for o in orders)
        for done, predicted in enumerate(predict_each(models[k], tables)):
            progress((k + done / len(places) / repeats) / len(models))
            predictions[done // repeats, done % repeats, own] = predicted

    def worsening(kept: Ints) -> Floats:
        scores = score.compute(y[kept], predictions[:, :, kept]).mean(axis=1)
        return (scores[1:] - scores[0]) * (-1 if score.higher_is_better else 1)

    def standard_error(part: Ints) -> Floats:
        if len(parts := np.unique(part)) < 2:
            return np.full(len(sets), np.nan)
        return jackknife_se(np.column_stack([worsening(np.flatnonzero(part != p)) for p in parts]))

    blocks = plan.independent_blocks(plan.units[held])
    blocks = blocks * BLOCKS // (blocks.max() + 1)
    # The folds show how the fitted models differ, but are too few to trust when they agree.
    errors = np.fmax(standard_error(fold), standard_error(blocks))
    values = worsening(np.arange(len(held)))
    values[np.abs(values) < 1e-12 * np.abs(score.compute(y, predictions[0, 0]))] = 0  # rounding
    with np.errstate(divide="ignore", invalid="ignore"):
        chances = stats.t.sf(values / errors, len(np.unique(blocks)) - 1)
    clear = stats.false_discovery_control(np.nan_to_num(chances, nan=1)) < FALSE_DISCOVERIES
    found = [
        Reliance(sets[at], float(values[at]), float(errors[at]), bool(clear[at]))
        for at in np.argsort(-values, kind="stable")
    ]
    singles, groups = ([r for r in found if (len(r.columns) > 1) == many] for many in (False, True))
    return Importance(score.name, tuple(singles), tuple(groups), len(held), repeats)
