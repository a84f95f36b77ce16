"""Dependence between rows that no date or identifier announces, found in the rows themselves.

Shuffled folds assume independent rows. Where rows come in series or from the same subjects, a model
scores well on them by recognising a row's relatives, even if the target is pure noise.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.signal import correlate
from scipy.spatial.distance import cdist
from scipy.stats import rankdata
from sklearn.preprocessing import SplineTransformer

from genlab.analysis.planning import checks
from genlab.analysis.planning.checks import Finding
from genlab.analysis.planning.columns import to_array
from genlab.analysis.planning.encoder import MANY_LEVELS, Encoder, as_targets, unit_columns
from genlab.analysis.planning.plan import ENOUGH_ROWS, Plan
from genlab.analysis.planning.structure import IN_ORDER, MIN_GROUPS, MIN_STEPS, Grouping
from genlab.analysis.text.wording import paragraph, quoted
from genlab.arrays import Floats, Ints, Mask
from genlab.language import _

SAMPLE = 1500  # rows whose residuals are examined
MAX_COLUMNS = 50
FOLDS = 5
# Correlations between neighbouring rows: worth a closer look, and enough by itself.
WEAK, STRONG = 0.2, 0.6
# The same for inputs, where the target is sorted and so cannot tell: by a number, and by class.
ALIKE_INPUTS, ALIKE_IN_CLASS = 0.4, 0.7
CLEARLY_WORSE = 0.08  # the fall in R² from shuffled to contiguous folds
LOCAL = 8  # rows over which the effect of a column that they are sorted by hardly changes
FEW_VALUES = 12
NAME_SHARE = 0.1  # of the target's variation, left by a label that is no input


@dataclass(frozen=True, eq=False)
class Dependence:
    """The split that dependent rows call for."""

    split: Grouping
    finding: Finding
    key: pd.Series | None = None  # each row's group or time, where no column holds it
    series: str | None = None  # the label of series that take turns


def find_dependence(plan: Plan) -> Dependence | None:
    """Examine a plan with shuffled folds. Only its rows outside the test set show their targets."""
    if plan.used < ENOUGH_ROWS:
        return None
    first = np.sort(np.unique(plan.units, return_index=True)[1])  # copies are alike for nothing
    targets = as_targets(plan.y[first], len(plan.classes))
    return _in_codes(plan, plan.rows[first], targets) or _in_order(plan, first, targets)


def equal_blocks(rows: int) -> pd.Series:
    """A key that cuts the rows into about as many stretches as each has rows, and at most 25."""
    return pd.Series(np.arange(rows) * int(np.clip(np.sqrt(rows), 4, 25)) // rows)


def _in_codes(plan: Plan, rows: Ints, targets: Floats) -> Dependence | None:
    """A code with many repeating values that gives the target away marks subjects."""
    exact = checks.EXACT_CLASS if plan.classes else checks.EXACT_ALONE
    least = max(MIN_GROUPS, 3 * len(plan.classes))
    found = []
    for name, key, whole in _codes(plan):
        codes, values = pd.factorize(key.iloc[rows], sort=True)
        known, count = codes >= 0, len(values)
        if count < least or known.sum() - count < max(MIN_STEPS, len(rows) / 4):
            continue
        if not (spread := targets[known].var(axis=0).sum()):
            continue
        means = pd.DataFrame(targets[known]).groupby(codes[known]).mean().to_numpy()
        left = np.square(targets[known] - means[codes[known]]).sum() / (known.sum() - count)
        limit = exact if plan.roles[name] in ("numeric", "category") else NAME_SHARE
        # A quantity that the target follows is a leak. A code's neighbouring values are unrelated.
        jumps = np.square(np.diff(means, axis=0)).sum() / (count - 1)
        follows = key.dtype.kind == "f" and (jumps < spread or count < 2 * least)
        if left <= limit * spread and not follows:
            found.append((key.dtype.kind == "f", count, name, whole, key))
    if not found:
        return None
    *_order, name, whole, key = min(found, key=lambda each: each[:2])
    if whole:
        fact = _(
            "Rows with the same {column} have the same target, so it marks groups.",
            column=quoted(name),
        )
        return Dependence(Grouping("group", name), _finding(fact, "group", name))
    fact = _(
        "Rows whose {column} starts alike, as with {example}, have the same target.",
        column=quoted(name),
        example=quoted(key.dropna().iloc[0]),
    )
    return Dependence(Grouping("group"), _finding(fact, "group", name), key)


def _codes(plan: Plan) -> Iterator[tuple[str, pd.Series, bool]]:
    """Columns that could be codes, and the starts of names such as rec_S07_3; and if whole."""
    head = plan.frame.iloc[:20].select_dtypes("floating")
    fractions = set(head.columns[(head.to_numpy() % 1 > 0).any(axis=0)])
    for name, role in plan.roles.items():
        if name in (plan.target, *plan.options.keep) or name in fractions:
            continue
        if role not in ("constant", "date"):
            yield name, plan.frame[name], True
        if role in ("id", "text") and plan.frame[name].dtype.kind != "f":
            stem = plan.frame[name]
            for _cut in range(3):
                stem = stem.str.replace(r"[^\pL\pN]*(\pL+|\pN+)[^\pL\pN]*$", "", regex=True)
                yield name, stem, False


def _in_order(plan: Plan, first: Ints, targets: Floats) -> Dependence | None:
    """Neighbouring rows resemble each other in ways that the columns do not account for."""
    rows = plan.rows[first]
    if not plan.inputs or len(rows) < ENOUGH_ROWS * 0.75:
        return None
    lag, alike = _closest_lag(rankdata(targets, axis=0), rows)
    chance = 1 / np.sqrt(len(rows))
    if alike < max(WEAK, (2 if lag == 1 else 4) * chance):
        return None
    # Series that take turns are put one after another.
    taken = np.lexsort((rows, rows % lag))
    if len(taken) > SAMPLE:  # stretches from all over the table
        starts = np.linspace(0, len(taken) - SAMPLE // 10, 10).astype(int)
        taken = taken[np.unique(starts[:, None] + np.arange(SAMPLE // 10))]
    X, y, targets = plan.X[first[taken]], plan.y[first[taken]], targets[taken]
    sorted_target = _is_sorted(y) or _runs(y) <= 2 * len(np.unique(y)) <= 2 * FEW_VALUES
    if sorted_target:
        numbers = _filled(X[:, [not each.levels for each in plan.inputs]])
        left = _without(numbers, _effect(y, bool(plan.classes)))
        enough = ALIKE_IN_CLASS if plan.classes else max(ALIKE_INPUTS, 3 * chance)
        likeness = _likeness(rankdata(left.round(9), axis=0))
        if not left.size or (alike := np.quantile(likeness, 0.6)) < enough:
            return None
    else:
        inputs = tuple(replace(each, levels=each.levels[:MANY_LEVELS]) for each in plan.inputs)
        most = min(MAX_COLUMNS, plan.width)
        design = Encoder(inputs, plan.classes, most=most).fit_transform(X, y)
        targets = targets if plan.classes else _tamed(targets)
        effects = _sort_effects(plan, rows[taken])
        left_over = _residual_likeness(design, targets, effects)
        if left_over < max(WEAK, (3.5 if effects else 2) * chance):
            return None
        if left_over < STRONG and _fall(design, targets) < CLEARLY_WORSE:
            return None

    if lag > 1:
        return _taking_turns(plan, lag, alike)
    fact = _(
        "Neighbouring rows resemble each other (correlation {alike:.2f}) more than the columns "
        "account for, so shuffled folds would flatter.",
        alike=alike,
    )
    if (blocks := _blocks(plan, X, first, sorted_target)) is not None:
        return Dependence(Grouping("group"), _finding(fact, "group"), blocks)
    return Dependence(Grouping("time"), _finding(fact, "time"))


def _taking_turns(plan: Plan, lag: int, alike: float) -> Dependence:
    """Every `lag`th row belongs to one series, as in a panel that is sorted by date."""
    fact = _(
        "Rows that are {lag:,} apart resemble each other (correlation {alike:.2f}) more than the "
        "columns account for, so shuffled folds would flatter.",
        lag=lag,
        alike=alike,
    )
    places = pd.Series(np.arange(len(plan.frame)))
    labels = (
        name
        for name in plan.features
        if (column := plan.frame[name]).nunique() == lag
        and (column == column.shift(lag)).iloc[lag:].mean() >= IN_ORDER
    )
    label = next(labels, None)
    if lag < MIN_GROUPS or (label and len(places) >= MIN_STEPS * lag):
        return Dependence(Grouping("time"), _finding(fact, "time"), places // lag, label)
    return Dependence(Grouping("group"), _finding(fact, "group"), places % lag)


def _finding(fact: str, kind: str, *columns: str) -> Finding:
    done = (
        _("Each fold learns from the rows above it and is scored on those that follow.")
        if kind == "time"
        else _("Each group stays whole, so no model is scored on a group that it has seen.")
    )
    undo = _("If the rows are independent, choose the shuffled split.")
    return Finding("dependent_rows", columns, paragraph(fact, done, undo))


def _closest_lag(values: Floats, rows: Ints) -> tuple[int, float]:
    """The distance at which rows are most alike, and their correlation. 1 wins unless far worse."""
    values, present = unit_columns(values[:, :10]) * np.sqrt(len(rows)), np.zeros(rows[-1] + 1)
    spaced = np.zeros((len(present), values.shape[1]))
    spaced[rows], present[rows] = values, 1
    most = max(min(len(present) // 2, 5000), 1)

    def products(series: Floats) -> Floats:
        return correlate(series, series, method="fft")[len(series) :][:most]

    pairs = np.round(products(present))
    alike = np.mean([products(each) for each in spaced.T], axis=0) / np.maximum(pairs, 1)
    evidence = alike * np.sqrt(pairs)
    if pairs[0] < MIN_STEPS:  # a thin sample of the rows: the next one stands for the neighbour
        return 1, float(_likeness(values).mean())
    best = int(np.argmax(evidence >= 0.8 * evidence.max())) if evidence.max() > 0 else 0
    if evidence[0] >= evidence.max() / 2 or evidence[best] < 4.5:
        best = 0
    return best + 1, float(min(alike[best], 1))


def _likeness(values: Floats, against: int | None = None) -> Floats:
    """Each column's correlation from row to row, from the size of its steps.

    They are set against the steps between any two rows, or between rows `against` apart.
    """
    near = np.square(np.diff(values, axis=0)).mean(axis=0)
    far = 2 * values.var(axis=0)
    if against:
        far = np.square(values[against:] - values[:-against]).mean(axis=0)
    return 1 - np.divide(near, far, out=np.ones_like(far), where=far > 1e-18)


def _runs(values: Floats) -> int:
    return 1 + int(np.count_nonzero(np.diff(values)))


def _is_sorted(values: Floats) -> bool:
    """In either direction, and also within the values of another column."""
    steps = np.sign(np.diff(values))
    return bool(abs(steps.sum()) >= (2 * IN_ORDER - 1) * max(np.abs(steps).sum(), MIN_STEPS))


def _sort_effects(plan: Plan, rows: Ints) -> list[Floats]:
    """For each column that the rows are sorted by, terms that can describe its effect."""
    effects = []
    for name, role in plan.roles.items():
        if name == plan.target or role not in ("numeric", "category"):
            continue
        values = pd.factorize(plan.frame[name].iloc[rows], sort=True)[0]
        count = len(np.unique(values))
        as_levels = count <= (len(rows) / 4 if role == "category" else FEW_VALUES)
        if count > 1 and (_runs(values) <= 2 * count if as_levels else _is_sorted(values)):
            numbers = (
                values if as_levels else _filled(plan.frame[[name]].iloc[rows].to_numpy())[:, 0]
            )
            effects.append(_effect(numbers, as_levels))
    return effects[:6]


def _effect(values: Floats, as_levels: bool) -> Floats:
    """Indicators of the values, or a smooth curve in them and their ranks."""
    if as_levels or len(np.unique(values)) <= FEW_VALUES:
        return (values[:, None] == np.unique(values)).astype(np.float64)
    knots = int(np.clip(len(values) // 25, 2, 12))
    return SplineTransformer(knots).fit_transform(np.column_stack([values, rankdata(values)]))


def _without(values: Floats, terms: Floats) -> Floats:
    terms = np.column_stack([terms, np.ones(len(terms))])
    return values - terms @ np.linalg.lstsq(terms, values, rcond=1e-3)[0]


def _filled(values: Floats) -> Floats:
    """Standardised, with the mean in each gap."""
    frame = pd.DataFrame(np.where(np.isfinite(values), values, np.nan))
    return np.nan_to_num(((frame - frame.mean()) / frame.std()).to_numpy(), posinf=0, neginf=0)


def _tamed(targets: Floats) -> Floats:
    """Standardised, and such that a few extreme rows do not decide."""
    return _filled(np.clip(targets, *np.quantile(targets, [0.01, 0.99])))


def _residual_likeness(X: Floats, Y: Floats, sort_effects: list[Floats]) -> float:
    """The correlation from row to row of what ridge leaves on contiguous folds."""
    if sort_effects:
        X, Y = (_without(each, np.hstack(sort_effects)) for each in (X, Y))
    left = Y - _ridge(X, Y, np.arange(len(Y)) * 2 * FOLDS // len(Y))
    # In sorted rows, a curve that the terms miss is no dependence. It moves slowly.
    alike = _likeness(rankdata(left.round(9), axis=0), LOCAL if sort_effects else None)
    return float(np.average(alike, weights=left.var(axis=0) + 1e-18))


def _ridge(X: Floats, Y: Floats, fold: Ints) -> Floats:
    predicted = np.empty_like(Y)
    for held in fold == np.unique(fold)[:, None]:
        centred, level = X - X[~held].mean(axis=0), Y[~held].mean(axis=0)
        known = centred[~held]
        gram = known.T @ known + 0.01 * len(known) * np.eye(X.shape[1])
        predicted[held] = level + centred[held] @ np.linalg.solve(gram, known.T @ Y[~held])
    return predicted


def _fall(X: Floats, Y: Floats) -> float:
    """How much lower R² is on contiguous folds than on shuffled ones, for the best quick model."""
    contiguous = np.arange(len(Y)) * FOLDS // len(Y)
    # The columns in which neighbours are alike are those that a model can recognise them by.
    spaces = [cdist(part, part) for part in (X, X * np.maximum(_likeness(X), 0))]

    def error(fold: Ints) -> float:
        guesses = [_ridge(X, Y, fold)]
        for distances in spaces:
            nearest = np.argsort(np.where(fold[:, None] == fold, np.inf, distances))[:, :10]
            guesses += [Y[nearest[:, :k]].mean(axis=1) for k in (1, 3, 10)]
        return min(float(np.square(Y - guess).sum()) for guess in guesses)

    shuffled = np.random.default_rng(0).permutation(contiguous)
    return (error(contiguous) - error(shuffled)) / (len(Y) * Y.var(axis=0).sum() or np.inf)


def _blocks(plan: Plan, sample: Floats, first: Ints, sorted_target: bool) -> pd.Series | None:
    """Each row's block, if the inputs rest and then jump as from one subject to the next.

    A jump is about as long as the step between two random rows. None if the rows drift instead.
    """
    alike = _likeness(_filled(sample))
    steady = [
        plan.inputs[at]
        for at in np.argsort(-alike)[:20]
        if alike[at] >= 1.5 * WEAK and not plan.inputs[at].levels and not _is_sorted(sample[:, at])
    ]
    if not steady:
        return None
    X = _filled(to_array(plan.frame, steady, np.arange(len(plan.frame))))
    apart = np.square(X - np.random.default_rng(0).permutation(X)).sum(axis=1)
    steps = np.square(np.diff(X, axis=0)).sum(axis=1)
    jumps: Mask = steps >= np.clip(20 * np.median(steps), np.median(apart) / 4, np.median(apart))
    # Where steps of all lengths occur, a cut might part one subject's rows.
    if jumps.all() or np.quantile(steps, 0.25) > np.median(apart) / 5:
        return None
    blocks = np.append(0, np.cumsum(jumps))
    if blocks[-1] + 1 < MIN_GROUPS or np.bincount(blocks).max() > len(blocks) / 2:
        return None
    if not sorted_target:  # the target must start afresh too
        targets = rankdata(as_targets(plan.y[first], len(plan.classes)), axis=0)
        across = np.diff(targets, axis=0)[np.diff(blocks[plan.rows[first]]) != 0]
        if not len(across) or np.square(across).sum(axis=1).mean() < targets.var(axis=0).sum():
            return None
    return pd.Series(blocks)
