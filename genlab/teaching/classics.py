"""What to notice in the classic experiments: our numbers, beside published ones that differ.

Each sentence is about its own scenario's settings. Those on the digits may raise `Pending`.
"""

import numpy as np

from genlab.evaluation.sweep import Sweep
from genlab.language import _
from genlab.lessons import fitting, grid_search, logistic, samples
from genlab.models.logistic.estimator import LogisticFits
from genlab.numerals import number, percent
from genlab.settings import Values

PUBLISHED_DEGREE_100_MSE = 14075796419.234262
PUBLISHED_LASSO_MSE = 1.149608084325997
PUBLISHED_TUNED_K, PUBLISHED_TUNED_P = 3, 4
PUBLISHED_CV_ACCURACY = 0.9823599874006478
PUBLISHED_L1_COLUMNS = 8
PUBLISHED_L1_LARGEST = 0.78414305


def _fit(s: Values, kind: str = "none", alpha: float | None = None) -> fitting.Fit:
    return fitting.fit(samples.chosen(s), s.degree, fitting.Penalty.of(kind, alpha, s.l1_ratio))


def _errors(fit: fitting.Fit) -> dict[str, str]:
    return {"train": number(fit.train.mse), "test": number(fit.test.mse)}


def degree_1(s: Values) -> str:
    return _(
        "A line cannot bend, so it is wrong on old and new rows alike: "
        "MSE is {train} in training and "
        "{test} on the test set. This is underfitting.",
        **_errors(_fit(s)),
    )


def degree_2(s: Values) -> str:
    return _(
        "The model has the shape of the truth. Test MSE falls to {test}, "
        "and nearly all that is left is noise, which no model can remove.",
        test=number(_fit(s).test.mse),
    )


def degree_10(s: Values) -> str:
    return _(
        "Against degree 2, training MSE falls to {train} while test MSE rises to {test}: the "
        "extra bends have begun to follow the noise.",
        **_errors(_fit(s)),
    )


def degree_100(s: Values) -> str:
    return _(
        "With more weights than rows, no fit is unique: the lowest-degree one has test MSE "
        "{test}, and the published {published} reflects a solver’s rounding.",
        test=number(_fit(s).test.mse),
        published=number(PUBLISHED_DEGREE_100_MSE),
    )


def wild_line(s: Values) -> str:
    return _(
        "The truth is a line, yet degree 20 has a test MSE of {test}. Nearly all of it comes "
        "from the ringed point, just outside the training rows.",
        test=number(_fit(s).test.mse),
    )


def faint_ridge(s: Values) -> str:
    return _(
        "Even this faint ridge penalty takes test MSE from {plain} to {test}, because the wild "
        "curve needed enormous weights.",
        plain=number(_fit(s).test.mse),
        test=number(_fit(s, "l2", s.alpha).test.mse),
    )


def faint_lasso(s: Values) -> str:
    return _(
        "Lasso already sets most weights to zero. Its test MSE is {test}; the published "
        "{published} comes from a solver that stopped short of the optimum.",
        test=format(_fit(s, "l1", s.alpha).test.mse, ".4f"),
        published=format(PUBLISHED_LASSO_MSE, ".4f"),
    )


def sparse_lasso(s: Values) -> str:
    fit = _fit(s, "l1", s.alpha)
    return _(
        "Lasso keeps {kept} of the 20 weights and draws nearly the true line, with a test MSE "
        "of {test}. Ridge keeps them all.",
        kept=np.count_nonzero(fit.weights),
        test=number(fit.test.mse),
    )


def same_alpha(s: Values) -> str:
    return _(
        "One alpha, two meanings: ridge does well with a test MSE of {ridge}, while lasso has "
        "no weight left and predicts the mean, for {lasso}.",
        ridge=number(_fit(s, "l2", s.alpha).test.mse),
        lasso=number(_fit(s, "l1", s.alpha).test.mse),
    )


def strong_ridge(s: Values) -> str:
    return _(
        "Ridge is now too stiff, with a test MSE of {test}. Type 1e6 for alpha: the curve goes "
        "flat and scores {flat}, yet no weight is exactly zero.",
        test=number(_fit(s, "l2", s.alpha).test.mse),
        flat=number(_fit(s, "l2", 1e6).test.mse),
    )


def _pick(result: Sweep) -> dict[str, int]:
    return {"k": result.best["n_neighbors"], "p": result.best["p"]}


def digits_by_test(s: Values) -> str:
    tuned = grid_search.by_test(s)
    return _(
        "The test set picks k = {k}, p = {p} at {score}. The published k = {their_k}, "
        "p = {their_p} ties with it: two neighbours of one image are equally near, and their "
        "order decides.",
        **_pick(tuned),
        score=percent(tuned.validation.max()),
        their_k=PUBLISHED_TUNED_K,
        their_p=PUBLISHED_TUNED_P,
    )


def digits_by_cv(s: Values) -> str:
    honest = grid_search.by_cv(s)
    tested = grid_search.by_test(s).validation[honest.best_index]
    return _(
        "Cross-validation picks k = {k}, p = {p} at {score} (published: {published}, on folds cut "
        "by an older rule). The untouched test set then gives an honest {test}.",
        **_pick(honest),
        score=percent(honest.validation.max(), 2),
        published=percent(PUBLISHED_CV_ACCURACY, 2),
        test=percent(tested, 2),
    )


def _l1_logistic(s: Values) -> LogisticFits:
    return logistic.fit(logistic.table(s), 1, logistic.Settings.of(s, "l1"))


def l1_against_l2(s: Values) -> str:
    return _(
        "L2 keeps all 20 columns and L1 keeps {kept}. The published L1 fit keeps {published}, "
        "because its solver, liblinear, penalises the intercept too.",
        kept=np.count_nonzero(_l1_logistic(s).weights),
        published=PUBLISHED_L1_COLUMNS,
    )


def as_liblinear(s: Values) -> str:
    weights = _l1_logistic(s).unscaled()[0]
    return _(
        "With the intercept penalised, L1 keeps the published {kept} columns. Its largest "
        "unscaled weight is {largest}; the published solver stopped early, at {published}.",
        kept=np.count_nonzero(weights),
        largest=format(weights.max(), ".4f"),
        published=format(PUBLISHED_L1_LARGEST, ".4f"),
    )
