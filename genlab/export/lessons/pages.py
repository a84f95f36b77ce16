"""For each page and view: its template, and the choices that depend on its rows.

Of a page's slow results, a script waits only for the verdict, whose advice it checks.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import ceil
from typing import Any

import numpy as np

from genlab.arrays import Labels
from genlab.data import DATASETS, gaussians
from genlab.data.generators import SPAN
from genlab.evaluation import verdicts
from genlab.evaluation.splits import make_splits
from genlab.export.lessons import solvers
from genlab.export.lessons.assembly import Script
from genlab.lessons import (
    bias_variance,
    folds,
    fragility,
    geometry,
    grid_search,
    leakage,
    learning_curves,
    logistic,
    overfitting,
    priors,
    protocols,
    regularization,
    samples,
)
from genlab.lessons.fitting import Penalty
from genlab.settings import Values

SEARCHED = 15  # degrees that are enough to show where the error turns up
KINDS = {"none": "no penalty", "l2": "ridge", "l1": "lasso", "elasticnet": "elastic net"}


def _overfitting(s: Values) -> Script:
    drawn = overfitting.drawn(s)
    sample = overfitting.sample(s)
    sets, count = [sample.train], min(overfitting.FOLDS, len(sample.train))
    if not sample.curve:
        sets += [sample.train.take(rows) for rows, _ in make_splits(count, sample.train.y)]
    found = overfitting.judge(sample, s.degree, Penalty.of(s.penalty, s.alpha, s.l1_ratio))
    penalty = Penalty.of(s.penalty if s.degree else "none", s.alpha, s.l1_ratio)
    advised = Penalty.of(s.penalty if found.degree else "none", found.strength, s.l1_ratio)
    best = verdicts.best_degree(overfitting.by_degree(sample, Penalty()).new)
    needed = max(best, 0 if penalty.kind else s.degree, 0 if advised.kind else found.degree)
    safe = solvers.safe_degree((data.X for data in sets), max(needed, SEARCHED))
    fitter = solvers.regressor(sets, s.degree, penalty)
    values = {
        "folds": count,
        "safe": safe,
        "top": safe if needed <= safe else overfitting.DEGREES[-1],
        "most": overfitting.DEGREES[-1],
        # Otherwise the model is one of those that the search over degrees tries.
        "own": fitter if penalty.kind or fitter.reason == solvers.PERFECT else None,
        "overshoots": _overshoots(drawn, s.test),
        "spared": list(sample.spared),
        "found": found,
        "advised": advised.kind and solvers.regressor(sets, found.degree, advised),
    }
    return Script("overfitting", "Overfitting: one polynomial's errors, old rows and new.", values)


def _learning_curves(s: Values) -> Script:
    knn = s.model == "knn"
    setup = learning_curves.experiment(samples.curve(s.data, s.noise), knn, s.seed)
    levels = (
        (s.k_simple, s.k, s.k_complex) if knn else (s.degree_simple, s.degree, s.degree_complex)
    )
    advised = {
        name: better
        for name, level in zip(("simple", "middling", "complex"), levels, strict=True)
        if (better := learning_curves.forecast(setup, s.rows, level).advised) is not None
    }
    values: dict[str, Any] = {"lesson": learning_curves, "advised": advised}
    if not knn:
        top = max(*levels, *advised.values())
        safe = solvers.safe_degree((data.X[: s.rows] for data in setup.sets[0]), top)
        values |= {"safe": safe, "top": top}
    return Script("learning_curves", "Learning curves: would more rows help?", values)


def _bias_variance(s: Values) -> Script:
    values: dict[str, Any] = {"lesson": bias_variance, "line": samples.LINE}
    if s.view == "limits":
        return Script("limits", "Two cases in which simpler is not better.", values)
    values["safe"] = solvers.safe_degree([np.linspace(*SPAN, s.rows)[:, None]], s.degree)
    return Script("tradeoff", "Bias and variance: one model on many training sets.", values)


def _cross_validation(s: Values) -> Script:
    if s.view == "protocols":
        title = "Five ways to choose a model and report its error."
        return Script("protocols", title, {"lesson": protocols})
    if s.view == "leakage":
        return Script("leakage", "Leakage: skill out of pure noise.", {"lesson": leakage})
    found = folds.fold(samples.curve(s.data, s.noise), s.rows, s.seed, s.split, s.folds)
    values = {
        "lesson": folds,
        "safe": solvers.safe_degree((found.data.X[r] for r, _ in found.splits), folds.DEGREES[-1]),
        "plentiful": found.kinds is not None and _plentiful(found.kinds, s.folds),
    }
    return Script("folds", "Cross-validation: its estimate against the true error.", values)


def _grid_search(s: Values) -> Script:
    sample, search = grid_search.sample(s), grid_search.Search.of(s)
    train, knn = sample.train, s.model == "knn"
    values = {
        "lesson": grid_search,
        "grid": search.grid,
        # Measurements are rounded, and rows without noise repeat, so their distances tie.
        "ties": knn and (s.data in DATASETS or s.noise == 0),
        "plentiful": _plentiful(train.y, s.folds),
        "overshoots": _overshoots(sample, grid_search.TEST_SHARE),
    }
    return Script("grid_search", "Grid search: by cross-validation, and on the test set.", values)


def _regularization(s: Values) -> Script:
    if s.view == "twins":
        twins = {"lesson": fragility, "stalls": s.unlike < solvers.LEAST_UNLIKE}
        return Script("twins", "Which near-duplicates does lasso keep?", twins)
    penalties = {kind: regularization.penalty(s, kind, s.alpha) for kind in KINDS}
    train, standardize = samples.chosen(s).train, penalties["l2"].standardize
    values: dict[str, Any] = {
        "standardize": standardize,
        "fitters": {
            KINDS[kind]: solvers.regressor([train], s.degree, penalty)
            for kind, penalty in penalties.items()
        },
    }
    if s.view == "jitter":
        return Script("jitter", "Weights amplify noise in the inputs.", values)
    top = regularization.top_degree(s)
    plain = s.penalty == "l2" and solvers.well_conditioned(train.X, top, 1e-6, standardize)
    values |= {"top": top, "plain": plain}
    return Script("penalties", "Regularization: four fits, and the choice of alpha.", values)


def _geometry(s: Values) -> Script:
    titles = {"shapes": "Three penalties on two weights.", "descent": "Three ways to descend."}
    return Script("geometry", titles[s.view], {"lesson": geometry})


def _logistic(s: Values) -> Script:
    settings = partial(logistic.Settings.of, s)
    values: dict[str, Any] = {"lesson": logistic, "switches": solvers.switches(settings("l2"))}
    if s.view == "separable":
        if s.penalty != "none":
            data = logistic.separable(s.rows, s.seed)
            values["fitter"] = solvers.classifier(data, None, settings(s.penalty))
        return Script("separable", "On separable rows, only a penalty holds the weights.", values)
    if s.view == "weights":
        data = logistic.table(s)
        fitters = {k.upper(): solvers.classifier(data, None, settings(k)) for k in ("l1", "l2")}
        values |= {"fitters": fitters, "gaussians": gaussians}
        title = "Logistic regression: L1 selects, L2 spreads."
    else:
        data, fresh = logistic.shapes(s.data, s.rows, s.noise, s.seed)
        found = logistic.judge(data, fresh, s.degree, settings(s.penalty))
        advised = replace(settings(s.penalty), C=found.strength)
        values |= {"found": found, "advised": solvers.classifier(data, found.degree, advised)}
        values["fitter"] = solvers.classifier(data, s.degree, settings(s.penalty))
        title = "Logistic regression: a boundary can overfit too."
    return Script(s.view, title, values)


def _priors(s: Values) -> Script:
    return Script("priors", "A prior on the weight is a penalty.", {"lesson": priors})


def _overshoots(sample: samples.Sample, share: float) -> bool:
    """Whether scikit-learn would hold out a row too many, as it does for 0.55 of 100."""
    return ceil(share * len(sample.data)) != len(sample.test)


def _plentiful(y: Labels, count: int) -> bool:
    return bool(np.unique(y, return_counts=True)[1].min() >= count)


PAGES: dict[str, Callable[[Values], Script]] = {
    "overfitting": _overfitting,
    "learning_curves": _learning_curves,
    "bias_variance": _bias_variance,
    "cross_validation": _cross_validation,
    "grid_search": _grid_search,
    "regularization": _regularization,
    "geometry": _geometry,
    "logistic": _logistic,
    "priors": _priors,
}
