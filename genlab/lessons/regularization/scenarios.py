"""The scenarios of the Regularization lesson."""

from collections.abc import Sequence

import numpy as np

from genlab.experiments import fitting
from genlab.language import _, lazy_gettext
from genlab.lessons.regularization.settings import RegularizationSettings, fitted, penalty, sample
from genlab.numerals import number
from genlab.teaching.lesson import Scenario

PUBLISHED_LASSO_MSE = 1.149608084325997


def faint_ridge(s: RegularizationSettings) -> str:
    return _(
        "Even this faint ridge penalty takes test MSE from {plain} to {test}, because the wild "
        "curve needed enormous weights.",
        plain=number(fitted(s, "none").test.mse),
        test=number(fitted(s, "l2").test.mse),
    )


def faint_lasso(s: RegularizationSettings) -> str:
    return _(
        "Lasso already sets most weights to zero. Its test MSE is {test}; the published "
        "{published} comes from a solver that stopped short of the optimum.",
        test=format(fitted(s, "l1").test.mse, ".4f"),
        published=format(PUBLISHED_LASSO_MSE, ".4f"),
    )


def sparse_lasso(s: RegularizationSettings) -> str:
    fit = fitted(s, "l1")
    return _(
        "Lasso keeps {kept} of the 20 weights and draws nearly the true line, with a test MSE "
        "of {test}. Ridge keeps them all.",
        kept=np.count_nonzero(fit.weights),
        test=number(fit.test.mse),
    )


def same_alpha(s: RegularizationSettings) -> str:
    return _(
        "One alpha, two meanings: ridge does well with a test MSE of {ridge}, while lasso has "
        "no weight left and predicts the mean, for {lasso}.",
        ridge=number(fitted(s, "l2").test.mse),
        lasso=number(fitted(s, "l1").test.mse),
    )


def strong_ridge(s: RegularizationSettings) -> str:
    return _(
        "Ridge is now too stiff, with a test MSE of {test}. Type 1e6 for alpha: the curve goes "
        "flat and scores {flat}, yet no weight is exactly zero.",
        test=number(fitted(s, "l2").test.mse),
        flat=number(fitting.fit(sample(s), s.degree, penalty(s, "l2", 1e6)).test.mse),
    )


SCENARIOS: Sequence[Scenario[RegularizationSettings]] = (
    Scenario(
        "faint-ridge",
        lazy_gettext("Ridge 0.0001"),
        {"alpha": "0.0001", "penalty": "l2"},
        faint_ridge,
    ),
    Scenario("faint-lasso", lazy_gettext("Lasso 0.01"), {"alpha": "0.01"}, faint_lasso),
    Scenario("sparse-lasso", lazy_gettext("Lasso 0.1"), {}, sparse_lasso),
    Scenario(
        "same-alpha",
        lazy_gettext("Both at 1"),
        {"alpha": "1", "penalty": "l2"},
        same_alpha,
    ),
    Scenario(
        "strong-ridge",
        lazy_gettext("Ridge 100"),
        {"alpha": "100", "penalty": "l2"},
        strong_ridge,
    ),
)
