"""Whether a script fits with scikit-learn or with genlab. scikit-learn is used where it is right.

- Least squares: while the standardised terms' condition number is at most `MOST_CONDITION` on
  every training set, which leaves six digits or more, and unless some weights are exactly zero.
- A penalised or logistic fit: if, tried here with tight tolerances on the same rows, it converges
  to genlab's weights within `AGREEMENT` of the largest, with the same zeros.
- Lasso on near-duplicates: while 1 - correlation is at least `LEAST_UNLIKE`.

Searches that reach faint L1 penalties or separable degrees always go to genlab, and so do
neighbours among rows whose distances tie.
"""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.linear_model import ElasticNet, Lasso, LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from genlab.arrays import Floats
from genlab.data import Dataset
from genlab.experiments.fitting import LogisticOptions, Penalty
from genlab.models.terms import Terms

MOST_CONDITION, AGREEMENT = 1e9, 1e-6
LEAST_UNLIKE = 1e-3
DESCENT = {"tol": 1e-12, "max_iter": 100_000, "precompute": True}

IMPRECISE = "These terms are too alike or too large for scikit-learn: rounding spoils its fit."
PERFECT = "A lower degree fits perfectly, and scikit-learn would leave rounding in place of zeros."
STALLED = "scikit-learn's solver stops short of the optimum here, even with tight tolerances."
FREE_INTERCEPT = "scikit-learn has no setting that penalises the intercept."
SEPARABLE = "The rows can be separated, so no fit is best and scikit-learn would stop elsewhere."


@dataclass(frozen=True)
class Fitter:
    """A model as source code. With a `reason` it is genlab's; without, a pipeline's last step."""

    source: str
    reason: str = ""


def well_conditioned(X: Floats, degree: int, alpha: float = 0.0, standardize: bool = True) -> bool:
    """Whether least squares, or ridge at `alpha`, keeps its digits on the plain terms."""
    if degree == 0:
        return True
    terms = Terms.learn(X, degree, standardize=standardize)[1]
    values = np.linalg.svd(terms, compute_uv=False)
    least = values[-1] if terms.shape[1] < len(X) else 0.0
    return bool(values[0] < MOST_CONDITION * np.hypot(least, alpha**0.5))


def safe_degree(training_sets: Iterable[Floats], top: int) -> int:
    """The highest degree up to `top` at which scikit-learn's least squares is right on them all."""
    for X in training_sets:
        while not well_conditioned(X, top):
            top -= 1
    return top


def regressor(sets: Sequence[Dataset], degree: int, penalty: Penalty) -> Fitter:
    """A regression that is to be fitted on each of `sets`."""
    if penalty.kind is None:
        ours = "genlab.PolynomialRegression(DEGREE)"
        if not all(well_conditioned(data.X, degree) for data in sets):
            return Fitter(ours, IMPRECISE)
        if not penalty.model(degree).solve(sets[0].X, sets[0].y).standardized().all():
            return Fitter(ours, PERFECT)
        return Fitter("LinearRegression(tol=1e-14)")
    named = {"alpha": penalty.alpha} | _mix(penalty.kind, penalty.l1_ratio)
    peers: dict[str, tuple[Any, dict[str, Any]]] = {
        "l2": (Ridge, {"solver": "svd"}),
        "l1": (Lasso, DESCENT),
        "elasticnet": (ElasticNet, DESCENT),
    }
    peer, options = peers[penalty.kind]
    if all(_agrees(peer(**named, **options), penalty.model(degree), data) for data in sets):
        return Fitter(_call(peer.__name__, *_constants(named), **options))
    options = {"penalty": penalty.kind} | ({} if penalty.standardize else {"standardize": False})
    source = _call("genlab.PolynomialRegression", "DEGREE", *_constants(named), **options)
    return Fitter(source, IMPRECISE if penalty.kind == "l2" else STALLED)


def classifier(data: Dataset, degree: int | None, model: LogisticOptions) -> Fitter:
    """A logistic regression; on the columns as they are if `degree` is None."""
    ours, first = model.model(degree or 1), ["DEGREE"] * (degree is not None)
    options = {"penalty": model.penalty} | switches(model)
    strength = ["C=C"] if model.penalty else []
    source = _call("genlab.PolynomialLogistic", *first, *strength, **options)
    if model.penalty is None and ours.solve(data.X, data.y).separable[0]:
        return Fitter(source, SEPARABLE)
    if model.penalize_intercept and model.penalty:
        return Fitter(source, FREE_INTERCEPT)
    share = {"l1": 1, "elasticnet": model.l1_ratio}.get(model.penalty or "", 0)
    solver = "newton-cd-gram" if share else "newton-cholesky"
    options = {"l1_ratio": share, "solver": solver, "tol": 1e-10}
    if _agrees(LogisticRegression(alpha=1 / (model.C or np.inf), **options), ours, data):
        alpha = "alpha=1 / C" if model.penalty else "alpha=0"
        return Fitter(_call("LogisticRegression", alpha, **options))
    return Fitter(source, STALLED)


def switches(model: LogisticOptions) -> dict[str, Any]:
    """Those of a logistic model's switches that are not at their defaults."""
    names = ("standardize", "penalize_intercept")
    return {name: v for name in names if (v := vars(model)[name]) != vars(LogisticOptions())[name]}


def _agrees(peer: Any, ours: Any, data: Dataset) -> bool:
    steps = [PolynomialFeatures(ours.degree, include_bias=False)]
    terms = make_pipeline(*steps, *[StandardScaler()] * ours.standardize)
    with warnings.catch_warnings(action="ignore"):  # failing is one of the two answers
        try:
            columns = terms.fit_transform(data.X)
            weights = np.ravel(peer.fit(columns, data.y).coef_) * columns.std(axis=0)
        except ValueError:  # the powers overflowed
            return False
    if peer.n_iter_ is not None and np.max(peer.n_iter_) >= peer.max_iter:
        return False
    exact = np.ravel(ours.solve(data.X, data.y).standardized())
    close = np.abs(weights - exact).max() <= AGREEMENT * np.abs(exact).max()
    return bool(close and np.array_equal(weights == 0, exact == 0))


def _mix(kind: str, l1_ratio: float) -> dict[str, Any]:
    return {"l1_ratio": l1_ratio} if kind == "elasticnet" else {}


def _constants(names: Iterable[str]) -> list[str]:
    return [f"{name}={name.upper()}" for name in names]


def _call(name: str, *arguments: str, **options: Any) -> str:
    spelt = (f"{key}={value!r}".replace("'", '"') for key, value in options.items())
    return f"{name}({', '.join([*arguments, *spelt])})"
