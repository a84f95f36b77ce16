"""Logistic regression: the same penalties hold a classifier's boundary and its confidence."""

from dataclasses import replace
from typing import Any

import numpy as np

from genlab.charts import classes, heatmaps, weights
from genlab.charts import logistic as charts
from genlab.charts.panels import UNVERIFIED, Chart, Verdict
from genlab.charts.words import counted, number, percent, short
from genlab.data import Dataset
from genlab.lessons import logistic
from genlab.lessons.plane import plane
from genlab.settings import Choice, Slider, Switch, Values
from genlab.ui import common
from genlab.ui.lesson import Click, Lesson, Row, each

NAMES = {"none": "None", "l2": "L2", "l1": "L1", "elasticnet": "Elastic net"}
C_SIDE = heatmaps.Side("C", "C (weaker penalty →)", logistic.CS, [1e-3, 0.1, 10, 1e3], log=True)
PENALTY_SIDE = heatmaps.Side("penalty", "penalty", logistic.PENALTIES, labels=NAMES)
TABLES = {"gaussians": "20 correlated", "cancer": "Breast cancer"}
FIRST_C = {"boundary": 1000, "separable": 1, "weights": 0.1}
in_plane, on_table = common.viewing("boundary"), common.viewing("weights")


def penalised(s: Values) -> bool:
    return s.penalty != "none" or on_table(s)


SETTINGS = [
    common.tabs(boundary="The boundary", separable="Separable data", weights="L1 against L2"),
    replace(common.DEGREE, default=8, min=1, max=logistic.DEGREES[-1], shown=in_plane),
    Slider(
        "steps",
        "Steps",
        logistic.STEPS,
        10,
        logistic.STEPS,
        0.05,
        log=True,
        play=True,
        shown=common.viewing("separable"),
    ),
    Choice("penalty", "Penalty", "l2", NAMES, shown=lambda s: not on_table(s)),
    Slider(
        "C",
        "C",
        1,
        1e-3,
        1e4,
        0.1,
        log=True,
        enabled=penalised,
        adapt=lambda s: {"default": FIRST_C[s.view]},
        help="The inverse of the penalty's strength: a small C is a strong penalty.",
    ),
    replace(
        common.FOLDS,
        shown=common.viewing("boundary", "weights"),
        adapt=lambda s: {"max": min(10, len(table(s)) if on_table(s) else s.rows)},
    ),
    Switch(
        "penalize_intercept",
        "Penalise the intercept",
        False,
        enabled=penalised,
        help=(
            "As scikit-learn's liblinear solver does. "
            "It matters most on columns that are not centred."
        ),
    ),
    Switch(
        "standardize",
        "Standardise the columns",
        True,
        shown=on_table,
        adapt=lambda s: {"default": s.table != "gaussians"},
    ),
    Choice("data", "Data", "circles", common.SHAPES, "menu", group="Data", shown=in_plane),
    Choice(
        "table",
        "Data",
        "gaussians",
        TABLES,
        "menu",
        group="Data",
        adapt=common.with_own(TABLES, 2),
        shown=on_table,
    ),
    replace(
        common.ROWS, default=120, max=300, shown=lambda s: not on_table(s), help="Training rows."
    ),
    replace(common.NOISE, shown=in_plane),
    replace(common.SEED, enabled=lambda s: not (on_table(s) and s.table != "gaussians")),
]


def settings(s: Values, kind: str = "") -> logistic.Settings:
    if (kind := kind or s.penalty) == "none":
        return logistic.Settings()
    standardize = s.standardize or not on_table(s)
    return logistic.Settings(
        kind, s.C, standardize=standardize, penalize_intercept=s.penalize_intercept
    )


def shapes(s: Values) -> tuple[Dataset, Dataset]:
    return logistic.shapes(s.data, s.rows, s.noise, s.seed)


def verdict(s: Values) -> Verdict:
    fitness, model, best = logistic.judge(*shapes(s), s.degree, settings(s))
    label = {"overfit": "Overfit.", "underfit": "Underfit.", "good": "Good fit."}[fitness]
    sentence = (
        f"It misreads {percent(model.train)} of its training rows and {percent(model.new)} of new "
        f"ones; the best unpenalised degree, {best.degree}, misreads {percent(best.new)}."
    )
    detail = ""
    if logistic.fit(shapes(s)[0], s.degree, settings(s)).separable[0]:
        detail = (
            "At this degree the rows can be separated, "
            "so with no penalty there is no finite optimum. This is one separating fit of many."
        )
    return Verdict(label, sentence, detail, "good" if fitness == "good" else "bad")


def chances(s: Values) -> Chart:
    train = shapes(s)[0]
    figure = classes.chance_figure(*logistic.log_odds(train, s.degree, settings(s)), train)
    converged = logistic.fit(train, s.degree, settings(s)).converged[0]
    return Chart(
        "The chance of each class",
        figure,
        "The deeper the colour, the surer the model.",
        "" if converged else UNVERIFIED,
    )


def misread(s: Values) -> Chart:
    errors = logistic.by_degree(*shapes(s), settings(s))
    return Chart("Errors against degree", charts.misread_figure(errors, s.degree))


def heat_map(s: Values) -> Chart:
    data, degree = (table(s), 1) if on_table(s) else (shapes(s)[0], s.degree)
    result = logistic.surface(data, degree, settings(s, "l2"), s.folds)
    now = (s.C, "l1" if on_table(s) else s.penalty) if penalised(s) else None
    note = (
        f"Lowest: {NAMES[result.best['penalty']]} at C = {short(result.best['C'])}. "
        f"{counted(result.near_best.sum() - 1, 'near-tie')}. Click a cell."
    )
    figure = heatmaps.heat_figure(result, C_SIDE, PENALTY_SIDE, now)
    return Chart(
        "CV log loss (lower is better)", figure, note, "" if result.converged.all() else UNVERIFIED
    )


def training(s: Values, kind: str = "") -> logistic.Training:
    return logistic.training(logistic.separable(s.rows, s.seed), settings(s, kind))


def optimum(s: Values) -> float:
    """The length of the solver's weights. There is none without a penalty."""
    fit = logistic.fit(logistic.separable(s.rows, s.seed), 1, settings(s))
    return np.nan if fit.separable[0] else float(np.linalg.norm(fit.standardized()))


def growth_verdict(s: Values) -> Verdict:
    step = round(s.steps)
    sentence = (
        f"After {step:,} steps with no penalty, "
        f"the weights have length {number(training(s, 'none').size[step])} and are still growing."
    )
    detail = "Choose a penalty to hold them."
    if penalised(s):
        detail = (
            f"With {NAMES[s.penalty]} at C = {short(s.C)} they are at "
            f"{number(training(s).size[step])}; the solver puts the optimum at "
            f"{number(optimum(s))}."
        )
    return Verdict("No finite optimum.", sentence, detail)


def trained(s: Values, which: str) -> Chart:
    kind, data = "none" if which == "free" else s.penalty, logistic.separable(s.rows, s.seed)
    w, area = training(s, kind).weights[round(s.steps)], plane(data.X, 84, 64)
    title = "No penalty" if kind == "none" else f"{NAMES[kind]} at C = {short(s.C)}"
    return Chart(title, classes.chance_figure(area, w[0] + area.points @ w[1:], data))


def growth(s: Values) -> Chart:
    return Chart(
        "The weights grow",
        charts.growth_figure(training(s, "none"), training(s), optimum(s), s.steps),
    )


def loss(s: Values) -> Chart:
    return Chart(
        "The training loss never reaches zero",
        charts.loss_figure(training(s, "none"), training(s), s.steps),
    )


def table(s: Values) -> Dataset:
    return logistic.gaussians(s.seed) if s.table == "gaussians" else common.table(s, s.table)


def bars(s: Values, kind: str) -> Chart:
    fits = {name: logistic.fit(table(s), 1, settings(s, name)) for name in ("l1", "l2")}
    values = {name: fit.standardized()[0, 0] for name, fit in fits.items()}
    scale = weights.Scale.holding(np.concatenate(list(values.values())), 3)
    title = f"{NAMES[kind]}: {(values[kind] == 0).sum()} of {len(values[kind])} weights at zero"
    note = (
        "Per standard deviation of each column. "
        f"The intercept is {number(fits[kind].unscaled()[1][0, 0])}."
    )
    figure = weights.bar_figure(values[kind], scale, table(s).columns, "column")
    return Chart(title, figure, note, "" if fits[kind].converged[0] else UNVERIFIED)


def bars_verdict(s: Values) -> Verdict:
    kept = {
        kind: np.count_nonzero(logistic.fit(table(s), 1, settings(s, kind)).weights)
        for kind in ("l1", "l2")
    }
    sentence = (
        f"At C = {short(s.C)}, L1 keeps {kept['l1']} of the {len(table(s).columns)} columns and "
        f"L2 keeps {kept['l2']}."
    )
    detail = (
        table(s).credit
        or "The columns are strongly correlated, so a few can stand in for the rest."
    )
    return Verdict("L1 selects, L2 spreads.", sentence, detail)


def set_cell(s: Values, click: Click) -> dict[str, Any]:
    return {"C": C_SIDE.value_at(click.x), "penalty": PENALTY_SIDE.value_at(click.y)}


LAYOUTS = {
    "boundary": [
        Row([verdict], height=0),
        Row([chances, misread], widths=(1.4, 1), height=1.9),
        Row([heat_map]),
    ],
    "separable": [
        Row([growth_verdict], height=0),
        Row(each(trained, ["free", "held"]), height=1.1),
        Row([growth, loss]),
    ],
    "weights": [
        Row([bars_verdict], height=0),
        Row(each(bars, ["l1", "l2"]), height=1.5),
        Row([heat_map]),
    ],
}

LESSON = Lesson(
    title="Logistic regression",
    lead={
        "boundary": (
            "A boundary can overfit just as a curve can. Here a small C is the strong penalty."
        ),
        "separable": "When a line separates the classes, being surer always lowers the loss.",
        "weights": "Two penalties can score alike with very different weights.",
    },
    settings=SETTINGS,
    layout=lambda s: LAYOUTS[s.view],
    clicks={heat_map: set_cell, misread: lambda s, at: {"degree": round(at.x)}},
    explanation="""
Logistic regression turns a weighted sum into a probability, and is fitted by **log loss**, which
punishes confident mistakes. Higher degrees bend the boundary. Once it separates the training rows,
doubling every weight moves nothing but lowers the loss, so training never ends and the model grows
certain of everything. Any penalty stops that.
""",
    formula=r"\min_w\; C \sum_i \log\bigl(1 + e^{-y_i\, w \cdot x_i}\bigr) + \text{penalty}(w)",
    things_to_try=[
        "Take **Degree** from 1 to 10, then lower **C** until the islands melt away.",
        "On separable data, press **Play**. One map keeps sharpening while the other settles.",
        "Under L1 against L2, switch **Penalise the intercept** on. L1 picks different columns.",
    ],
    method=f"""
In the formula y is ±1. The penalty is ½‖w‖² for L2, ‖w‖₁ for L1, and half of each for the elastic
net, as in scikit-learn. Every fit is checked against its optimality conditions.

The test errors use {logistic.FRESH_ROWS:,} fresh rows, and the verdict follows the Overfitting
page's rule on the share misread, with one point to spare. The heat map uses stratified folds of
the training rows, and dots the cells within one standard error of the best.
""",
)
