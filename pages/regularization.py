"""Regularization: a price on large weights tames a flexible model."""

from dataclasses import replace
from typing import Any

import numpy as np

from genlab.charts import errors, fits, heatmaps, weights
from genlab.charts.panels import UNVERIFIED, Chart, Verdict
from genlab.charts.words import counted, number, short
from genlab.evaluation.sweep import Sweep
from genlab.lessons import fitting, regularization, samples
from genlab.lessons.regularization import ALPHAS
from genlab.models.terms import term_names
from genlab.settings import Choice, Switch, Values
from genlab.ui import common
from genlab.ui.lesson import Click, Lesson, Panel, Row

KINDS = {"none": "No penalty", **common.PENALTIES}
TITLES = {"none": "No penalty", "l2": "Ridge (L2)", "l1": "Lasso (L1)", "elasticnet": "Elastic net"}
TABLES = {"diabetes": "Diabetes", "mpg": "Auto MPG"}
ALPHA_SIDE = heatmaps.Side("alpha", "alpha", ALPHAS.tolist(), [1e-6, 1e-3, 1, 1e3, 1e6], log=True)


def top_degree(s: Values) -> int:
    return 30 if common.generated(s) else 3


SETTINGS = [
    replace(
        common.DEGREE,
        min=1,
        adapt=lambda s: {"max": top_degree(s), "default": 20 if common.generated(s) else 2},
    ),
    common.ALPHA,
    common.L1_RATIO,
    Switch(
        "standardize",
        "Standardise the terms",
        True,
        shown=lambda s: not common.generated(s),
        help="Off, the penalty falls hardest on the terms with the smallest units.",
    ),
    Choice("penalty", "Penalty to tune", "l1", common.PENALTIES, group="Choosing alpha"),
    replace(
        common.FOLDS, group="Choosing alpha", adapt=lambda s: {"max": min(20, len(sample(s).train))}
    ),
    Choice("data", "Data", "line", common.CURVES | TABLES, "menu", group="Data"),
    *(
        replace(each, shown=common.generated)
        for each in (common.ROWS, common.NOISE, common.OUTLIERS)
    ),
    common.SEED,
]


def sample(s: Values) -> samples.Sample:
    if not common.generated(s):
        return samples.draw(s.data, seed=s.seed)
    return samples.draw(s.data, rows=s.rows, noise=s.noise, outliers=s.outliers, seed=s.seed)


def penalty(s: Values, kind: str, alpha: float | None = None) -> fitting.Penalty:
    return fitting.Penalty.of(kind, alpha, s.l1_ratio, s.standardize or common.generated(s))


def fitted(s: Values, kind: str) -> fitting.Fit:
    return fitting.fit(sample(s), s.degree, penalty(s, kind, s.alpha))


def path(s: Values) -> regularization.Path:
    return regularization.path(sample(s), s.degree, penalty(s, s.penalty))


def surface(s: Values) -> Sweep:
    return regularization.surface(sample(s), top_degree(s), penalty(s, s.penalty), s.folds)


def verdict(s: Values) -> Verdict:
    result = regularization.along_alpha(surface(s), s.degree)
    assert result.simplest is not None
    best, simple = result.best["alpha"], result.simplest["alpha"]
    kept = np.count_nonzero(row := path(s).weights[simple == ALPHAS])
    sentence = (
        f"Cross-validation is lowest at alpha {short(best)} (MSE "
        f"{number(result.validation.min())}). "
        f"The strongest penalty within one standard error is {short(simple)}, "
        f"with {kept} of {counted(row.size, 'weight')} left."
    )
    return Verdict(f"{KINDS[s.penalty]}, degree {s.degree}.", sentence, conversion(s))


def conversion(s: Values) -> str:
    other = regularization.lambdas(s.penalty, s.alpha, s.l1_ratio, sample(s).train.y)
    textbook = {
        "l2": f"λ = {short(other.l2)} in the textbook’s RSS + λΣw²",
        "l1": f"λ = {short(other.l1)} in the textbook’s RSS + λΣ|w|",
        "elasticnet": (
            f"λ₁ = {short(other.l1)} and λ₂ = {short(other.l2)} in the textbook’s RSS + λ₁Σ|w| "
            "+ λ₂Σw²"
        ),
    }[s.penalty]
    glmnet = f"lambda = {short(other.glmnet)} with alpha = {short(other.glmnet_mix)}"
    return f"Your alpha of {short(s.alpha)} is {textbook}, and {glmnet} in glmnet."


def fit_panel(kind: str) -> Panel:
    def panel(s: Values) -> Chart:
        rows, fit = sample(s), fitted(s, kind)
        note = f"MSE: train {number(fit.train.mse)}, test {number(fit.test.mse)}"
        if common.generated(s):
            figure = fits.fit_figure(rows, fit, small=True)
        else:
            figure = fits.residual_figure(rows, fit)
            note += f"\nR²: train {number(fit.train.r2)}, test {number(fit.test.r2)}"
        # The four charts share one legend, spread along the row.
        listed = {"none": ["train", "test"], "l2": ["truth", "fit"], "l1": ["extrapolation"]}
        for trace in figure["data"]:
            trace["showlegend"] = trace["name"] in listed.get(kind, [])
        return Chart(TITLES[kind], figure, note, fits.fit_flag(rows, fit))

    panel.__name__ = f"fit_{kind}"
    return panel


def weight_panel(kind: str) -> Panel:
    def panel(s: Values) -> Chart:
        rows, fit = sample(s), fitted(s, kind)
        # The three penalties share a scale, so that their bars can be compared.
        peers = [fit] if kind == "none" else [fitted(s, other) for other in common.PENALTIES]
        scale = weights.Scale.holding(
            np.concatenate([p.weights for p in peers]), rows.variance**0.5
        )
        names = () if common.generated(s) else term_names(rows.data.columns, s.degree)
        title = f"{(fit.weights == 0).sum()} of {counted(len(fit.weights), 'weight')} at zero"
        tie = "lowest degree" if common.generated(s) else "smallest weights"
        flag = "" if fit.unique else f"No unique fit: {tie} shown"
        return Chart(title, weights.bar_figure(fit.weights, scale, names), flag=flag)

    panel.__name__ = f"weights_{kind}"
    return panel


def paths(s: Values) -> Chart:
    result, now = path(s), fitted(s, s.penalty).weights
    scale = weights.Scale.holding(result.weights, sample(s).variance ** 0.5)
    figure = weights.path_figure(
        result.weights, ALPHAS, s.alpha, now, scale, errors.alpha_axis(ALPHAS)
    )
    note = sample(s).data.credit or "One line for each weight. Click to set alpha."
    return Chart(f"{KINDS[s.penalty]} paths", figure, note, unverified(result.converged))


def cv_curve(s: Values) -> Chart:
    whole, top = surface(s), 1.7 * sample(s).variance
    result = regularization.along_alpha(whole, s.degree)
    limits = max(0.7 * whole.validation.min(), 1e-4 * top), max(top, 2 * whole.validation.min())
    figure = errors.cv_figure(
        result, ALPHAS, s.alpha, limits, np.count_nonzero(path(s).weights, axis=1)
    )
    note = "Bars: one standard error. Top: weights left."
    return Chart("Cross-validation", figure, note, unverified(result.converged))


def degree_side(s: Values) -> heatmaps.Side:
    ticks = [1, 10, 20, 30] if common.generated(s) else []
    return heatmaps.Side("degree", "degree", range(1, top_degree(s) + 1), ticks)


def heat_map(s: Values) -> Chart:
    result = surface(s)
    figure = heatmaps.heat_figure(result, ALPHA_SIDE, degree_side(s), (s.alpha, s.degree))
    note = (
        f"Lowest at degree {result.best['degree']}, alpha {short(result.best['alpha'])}. "
        "Click a cell to go there."
    )
    return Chart("CV MSE at every degree", figure, note, unverified(result.converged))


def unverified(converged: Any) -> str:
    return "" if converged.all() else f"{UNVERIFIED} ({(~converged).sum()} of {converged.size})"


def set_alpha(s: Values, click: Click) -> dict[str, Any]:
    return {"alpha": ALPHA_SIDE.value_at(ALPHA_SIDE.position(click.x))}


def set_cell(s: Values, click: Click) -> dict[str, Any]:
    return {"alpha": ALPHA_SIDE.value_at(click.x), "degree": degree_side(s).value_at(click.y)}


ROWS = [
    Row([verdict], height=0),
    Row([fit_panel(kind) for kind in KINDS], height=1.1),
    Row([weight_panel(kind) for kind in KINDS], height=0.75),
    Row([paths, cv_curve, heat_map], widths=(1, 1.05, 1.25), height=1.25),
]

LESSON = Lesson(
    title="Regularization",
    lead="Wild curves need huge weights. Put a price on the weights, and the curve calms down.",
    settings=SETTINGS,
    layout=lambda s: ROWS,
    clicks={paths: set_alpha, cv_curve: set_alpha, heat_map: set_cell},
    explanation="""
A penalty makes the fit pay for its weights. **Ridge** charges their squares, which shrinks them
all and zeroes none. **Lasso** charges their sizes, which sets many to exactly zero. The **elastic
net** mixes the two. Too small an alpha overfits and too large a one underfits, so choose it by
cross-validation.
""",
    formula=r"""\begin{aligned}
\text{ridge:}\quad & \text{RSS} + \alpha \textstyle\sum w_j^2 \\
\text{lasso:}\quad & \text{RSS}/2n + \alpha \textstyle\sum |w_j|
\end{aligned}""",
    things_to_try=[
        "Drag **Alpha** from end to end. Lasso goes flat long before ridge: "
        "its loss is divided by 2n.",
        "Click along the heat map. With the right alpha, how much does a high degree still cost?",
        "On **Auto MPG** at degree 1, raise alpha and switch standardising off and on. "
        "Unscaled, the penalty picks columns by their units.",
    ],
    method="""
Every fit is the exact optimum, checked against its optimality conditions; a chart says so where
rounding prevents that. The terms are standardised inside each fold, the intercept is free, and the
bars show the weight for one standard deviation of each term.

Cross-validation uses only the training rows, three quarters of the whole. Scores near the minimum
cannot be told apart, so the **one-standard-error rule** takes the strongest penalty among them.
""",
)
