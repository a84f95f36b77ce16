"""Does the search beat chance? Two permutation tests share the 5% level.

The first reruns a whole search, choice of the winner included, on reordered targets. Its models
are linear in the target, so that all the reruns are a few matrix products. The second is for what
only boosting, or only the full number of rows, can find. It takes the untuned models, whose
predictions for a fold owe nothing to that fold's targets, and reorders those targets alone.

Both test whether the columns say anything about the target. So however many models the comparison
tries, it claims skill on at most 5% of unrelated targets. In a panel, the columns must say
something that a series' own past does not.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import pandas as pd
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse import csr_array
from scipy.stats import norm, rankdata

from genlab.analysis.planning.encoder import MANY_LEVELS, Encoder, as_targets, unit_columns
from genlab.analysis.planning.plan import Plan, no_progress
from genlab.analysis.planning.structure import Grouping
from genlab.analysis.search import baseline
from genlab.analysis.search.candidates import MAX_WEIGHTS
from genlab.analysis.search.comparison import Comparison
from genlab.analysis.search.permutations import panel_shuffler, shuffler
from genlab.analysis.search.trials import ModelTrial, subprogress
from genlab.analysis.text.notes import shared_drift
from genlab.arrays import EPS, Floats, Ints, Labels
from genlab.evaluation.resample import Progress
from genlab.language import _
from genlab.models.neighbors.estimators import NeighborsRegressor
from genlab.models.terms import Terms, term_count

LEVEL = 0.05
# Shares of the level. The rest is a margin for groups and series, where the tests are not exact.
SEARCH_SHARE, UNTUNED_SHARE = 0.6, 0.2
RERUNS = 199
SEARCH_ROWS = 2500
MAX_OUTPUTS = 10
MIN_FOLD_ROWS = 3  # rows, for there to be orders enough within the folds
MIN_PANEL_FOLD_ROWS = 30  # rows, for the fit to their past to cost few degrees of freedom
WANDERING = 0.85  # the correlation from row to row of errors that are like a random walk
SERIES_AT_ONCE = 50  # a sample of a panel takes so many whole series at a time


@dataclass(frozen=True)
class Skill:
    claimed: bool | None  # None: too few to tell
    p_value: float | None
    sentence: str
    drifts: bool = False  # skill is denied because the predictions only drift with the target


def skill(plan: Plan, comparison: Comparison, *, progress: Progress = no_progress) -> Skill:
    """Skill is claimed if the search beats chance, and the chosen model is not the baseline."""
    if plan.too_few:
        return Skill(None, None, _("Too few to tell skill from luck: {why}.", why=plan.too_few))
    if len(comparison.trials) == 1:
        return Skill(False, None, _("No skill: nothing is left to predict from."))
    rng = np.random.default_rng([plan.options.seed, 2])
    gains, rows = search_gains(plan, rng, subprogress(progress, 0, 0.7))
    matched = int(np.count_nonzero(gains[1:] >= gains[0] - 1e-12))
    p = min(round((1 + matched) / (1 + RERUNS) / SEARCH_SHARE, 12), 1.0)
    counts = {"matched": matched, "reruns": RERUNS, "rows": rows}
    if rows < len(plan.rows):
        evidence = _(
            "of {reruns} random reorderings of the target, {matched} let a quick model search "
            "do as well as on the real one, in a sample of {rows:,} rows",
            **counts,
        )
    else:
        evidence = _(
            "of {reruns} random reorderings of the target, {matched} let a quick model search "
            "do as well as on the real one",
            **counts,
        )
    untuned = [t for t in comparison.trials if t.setting.kind == "boosting" or _is_plain(t)]
    # A block may hold several subjects, whose edges a reordering within one fold would blur.
    if p > LEVEL and untuned and plan.split != Grouping("group"):
        second = fold_p_value(plan, untuned, rng, subprogress(progress, 0.7, 1)) / UNTUNED_SHARE
        if second <= LEVEL:
            p, evidence = (
                second,
                _(
                    "the predictions match the held-out targets better than they match "
                    "reordered ones"
                ),
            )
    progress(1.0)
    evidence = _("{evidence} (p = {p:.2g}, adjusted for two tests)", evidence=evidence, p=p)
    if p > LEVEL:
        return Skill(
            False, p, _("No skill shown: {evidence}, so any lead may be luck.", evidence=evidence)
        )
    if comparison.chosen is comparison.baseline:
        sentence = _(
            "No skill shown: the columns carry some signal (p = {p:.2g}), "
            "but no model clearly beats the baseline.",
            p=p,
        )
        return Skill(False, p, sentence)
    if _only_drifts_along(plan, comparison.chosen):
        return Skill(False, p, shared_drift(), drifts=True)
    return Skill(True, p, _("It beats chance: {evidence}.", evidence=evidence))


def _only_drifts_along(plan: Plan, trial: ModelTrial) -> bool:
    """Whether a series' errors wander, and the predictions do not follow its steps.

    That is the mark of a spurious regression: unrelated series often drift the same way for long.
    """
    if not plan.folds.forward or plan.classes or plan.panel:
        return False
    y, fold = plan.y[plan.folds.scored], plan.folds.fold[plan.folds.scored]
    steps = np.diff(np.column_stack([y, trial.predictions]), axis=0)[np.diff(fold) == 0]
    if len(steps) < MIN_FOLD_ROWS:
        return False
    error_steps, errors = steps[:, 0] - steps[:, 1], y - trial.predictions
    if np.mean(error_steps**2) >= 2 * (1 - WANDERING) * np.mean(errors**2):
        return False
    actual, predicted = unit_columns(rankdata(steps, axis=0)).T
    return bool(actual @ predicted * np.sqrt(len(steps)) < norm.isf(LEVEL))


def _is_plain(trial: ModelTrial) -> bool:
    return trial.setting.kind == "linear" and trial.setting.penalty is None


def _outputs(plan: Plan, y: Labels) -> tuple[Floats, Labels]:
    """The targets as columns, and the classes that they stand for: at most the commonest few."""
    targets = as_targets(y, len(plan.classes))
    kept = np.argsort(-targets.sum(axis=0), kind="stable")[:MAX_OUTPUTS]
    return targets[:, kept], kept + (len(plan.classes) == 2)


def search_gains(plan: Plan, rng: np.random.Generator, progress: Progress) -> tuple[Floats, int]:
    """The share of the baseline's squared error that the search saves; first on the real target."""
    folds, most = plan.folds, int(np.clip(2e6 / plan.width, 500, SEARCH_ROWS))
    rows, within = rng.permutation(len(plan.rows)), None
    if plan.classes and plan.split.kind == "shuffled":
        # Taking the classes in turn keeps a rare one in the sample. It would spoil groups or time.
        turn = pd.Series(rows).groupby(plan.y[rows]).cumcount()
        rows = rows[np.argsort(turn.to_numpy(), kind="stable")]
        # The real classes are balanced over the folds, so reordered ones must be too.
        within = folds.fold if len(rows) >= MIN_FOLD_ROWS * folds.count else None
    if plan.panel:
        batch = rng.permutation(plan.series.max() + 1) // SERIES_AT_ONCE
        rows = rows[np.argsort(batch[plan.series[rows]], kind="stable")]
    rows = np.sort(rows[:most])
    within = None if within is None else within[rows]
    series = np.unique(plan.series[rows], return_inverse=True)[1]
    if plan.panel:
        draw = panel_shuffler(plan.units[rows], series)
    else:
        draw = shuffler(plan.units[rows], forward=folds.forward, within=within)
    orders = np.column_stack([np.arange(len(rows)), *(draw(rng) for _ in range(RERUNS))])
    targets = unit_columns(_outputs(plan, plan.y[rows])[0])[orders].reshape(len(rows), -1)
    # Encoding by the target would have to be redone for each order, so the commonest levels serve.
    inputs = tuple(replace(each, levels=each.levels[:MANY_LEVELS]) for each in plan.inputs)
    errors: dict[str, Floats] = {}
    for k in range(folds.count):
        train, held = np.isin(rows, folds.train(k)), folds.fold[rows] == k
        if train.sum() < 2 or not held.any():
            continue
        encoder = Encoder(inputs)
        X = encoder.fit_transform(plan.X[rows[train]], plan.y[rows[train]])
        new, train_series, held_series = (
            encoder.transform(plan.X[rows[held]]),
            series[train],
            series[held],
        )
        known, truth = _centred(targets[train], targets[held], train_series, held_series)
        if plan.panel:
            X, new = _centred(X, new, train_series, held_series)
        constants = _baseline_predictions(
            known, train_series, held_series, baseline.windows(series) * folds.forward
        )
        for name, guess in chain(constants, quick_predictions(X, known, new)):
            squares = ((truth - guess) ** 2).sum(axis=0).reshape(1 + RERUNS, -1).sum(axis=1)
            errors[name] = errors.get(name, 0) + squares
            progress(k / folds.count)
    if not errors:
        return np.zeros(1 + RERUNS), len(rows)
    plain, search = (
        np.min([e for name, e in errors.items() if name.startswith("constant") == side], axis=0)
        for side in (True, False)
    )
    saved = np.divide(plain - search, plain, out=np.zeros(1 + RERUNS), where=plain > EPS)
    return saved, len(rows)


def _centred(
    known: Floats, new: Floats, train_series: Ints, held_series: Ints
) -> tuple[Floats, Floats]:
    """Training and validation rows, less the training mean of their series."""
    means = baseline.means(known, train_series)
    return known - baseline.of_series(means, train_series), new - baseline.of_series(
        means, held_series
    )


def _baseline_predictions(
    Y: Floats, train_series: Ints, held_series: Ints, windows: list[int]
) -> Iterator[tuple[str, Floats]]:
    """Each baseline's predictions for the centred targets."""
    yield "constant", np.zeros(Y.shape[1])
    for count in windows:
        yield (
            f"constant {count}",
            baseline.of_series(baseline.means(Y, train_series, count), held_series),
        )


def quick_predictions(X: Floats, Y: Floats, new: Floats) -> Iterator[tuple[str, Floats]]:
    """Each quick model's predictions for all the centred targets in Y's columns at once."""
    for degree in (1, 2) if term_count(X.shape[1], 2) <= MAX_WEIGHTS else (1,):
        terms, design = Terms.learn(X, degree, standardize=True)
        columns, products = terms(new), design.T @ Y
        if degree == 1:  # the best single column, which is where the lasso starts
            best = np.abs(products).argmax(axis=0)
            yield "single", columns[:, best] * products[best, np.arange(len(best))] / len(X)
        if len(design) >= design.shape[1]:
            ridges = _ridges(columns, design.T @ design, products, len(X))
        else:  # the same models, by the smaller system
            ridges = _ridges(columns @ design.T, design @ design.T, Y, len(X))
        yield from ((f"ridge {degree} {alpha}", guess) for alpha, guess in ridges)
    nearest = NeighborsRegressor(min(30, len(X))).solve(X, Y[:, 0]).neighbors(new, 2)[0]
    for k in (3, 10, 30):
        near = nearest[:, :k]
        ends = np.arange(len(new) + 1) * near.shape[1]
        votes = csr_array((np.ones(near.size), near.ravel(), ends), shape=(len(new), len(X)))
        yield f"neighbours {k}", votes @ Y / near.shape[1]


def _ridges(left: Floats, gram: Floats, right: Floats, rows: int) -> Iterator[tuple[float, Floats]]:
    """left (gram + alpha rows I)⁻¹ right, solved on whichever side is narrower."""
    for alpha in (0.001, 0.1, 1, 10):
        factor = cho_factor(gram + alpha * rows * np.eye(len(gram)))
        if len(left) < right.shape[1]:
            yield alpha, cho_solve(factor, left.T).T @ right
        else:
            yield alpha, left @ cho_solve(factor, right)


def _innovations(plan: Plan, k: int, parts: list[Floats], classes: Labels) -> Iterator[Floats]:
    """A panel's values in fold k, without what each date shares or a series' past foretells.

    That leaves a residual for the first row of each series, and steps for its later ones.
    """
    train, held = plan.folds.train(k), plan.folds.held[k]
    known = plan.y[train, None] == classes if plan.classes else plan.y[train, None]
    train_series, series, dates = plan.series[train], plan.series[held], plan.units[held]
    levels = (
        baseline.means(1.0 * known, train_series, count)
        for count in (None, *baseline.windows(train_series))
    )
    history = np.hstack([baseline.of_series(each, series) for each in levels])
    history, *parts = (e - baseline.means(e, dates)[dates] for e in (history, *parts))
    for each in parts:
        left = pd.DataFrame(each - history @ np.linalg.lstsq(history, each)[0])
        yield left.groupby(series).diff().fillna(left).to_numpy()


def fold_p_value(
    plan: Plan, trials: list[ModelTrial], rng: np.random.Generator, progress: Progress
) -> float:
    """The least p-value of any fold, times the number of folds. 1 once it cannot be low enough."""
    count, fold = plan.folds.count, plan.folds.fold[plan.folds.scored]
    reruns = round(2 * count / (LEVEL * UNTUNED_SHARE))  # so that one match is allowed
    for k, held in enumerate(plan.folds.held):
        targets, classes = _outputs(plan, plan.y[held])
        if len(held) < (MIN_PANEL_FOLD_ROWS if plan.panel else MIN_FOLD_ROWS):
            continue
        guesses = [trial.predictions[fold == k] for trial in trials]
        guesses = [each[:, classes] if plan.classes else each[:, None] for each in guesses]
        if plan.panel:
            targets, *guesses = _innovations(plan, k, [targets, *guesses], classes)
            draw = shuffler(plan.series[held], forward=False)
        elif plan.folds.forward:  # two series that both drift agree by accident; their steps do not
            targets, *guesses = (np.diff(each, axis=0) for each in (targets, *guesses))
            draw = shuffler(plan.units[held[1:]], forward=True)
        else:
            draw = shuffler(plan.units[held], forward=False)
        # Ranks, so that a few extreme rows do not decide.
        targets, *guesses = (unit_columns(rankdata(each, axis=0)) for each in (targets, *guesses))
        flat = np.reshape(guesses, (len(guesses), -1))
        real, matched = (flat @ targets.ravel()).max(), 0
        for rerun in range(reruns):
            progress((k + rerun / reruns) / count)
            matched += int((flat @ targets[draw(rng)].ravel()).max() >= real - 1e-12)
            if matched > 1:
                break
        else:
            return count * (1 + int(matched)) / (1 + reruns)
    return 1.0
