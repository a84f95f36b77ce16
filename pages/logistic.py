"""Logistic regression: the same penalties hold a classifier's boundary and its confidence."""

from dataclasses import replace
from typing import Any

import numpy as np

from genlab.charts import classes, heatmaps, weights
from genlab.charts import logistic as charts
from genlab.charts.panels import UNVERIFIED, Chart, Verdict
from genlab.data import Dataset
from genlab.language import _, later, ngettext, say
from genlab.lessons import logistic
from genlab.lessons.plane import plane
from genlab.numerals import number, percent, short
from genlab.settings import Choice, Slider, Switch, Values
from genlab.ui import common
from genlab.ui.lesson import Click, Lesson, Row, each

NAMES = {"none": later("None"), "l2": "L2", "l1": "L1", "elasticnet": later("Elastic net")}
C_SIDE = heatmaps.Side(
    "C", later("C (weaker penalty →)"), logistic.CS, [1e-3, 0.1, 10, 1e3], log=True
)
PENALTY_SIDE = heatmaps.Side("penalty", later("penalty"), logistic.PENALTIES, labels=NAMES)
TABLES = {"gaussians": later("20 correlated"), "cancer": later("Breast cancer")}
FIRST_C = {"boundary": 1000, "separable": 1, "weights": 0.1}
in_plane, on_table = common.viewing("boundary"), common.viewing("weights")


def penalised(s: Values) -> bool:
    return s.penalty != "none" or on_table(s)


SETTINGS = [
    common.tabs(
        boundary=later("The boundary"),
        separable=later("Separable data"),
        weights=later("L1 against L2"),
    ),
    replace(common.DEGREE, default=8, min=1, max=logistic.DEGREES[-1], shown=in_plane),
    Slider(
        "steps",
        later("Steps"),
        logistic.STEPS,
        10,
        logistic.STEPS,
        0.05,
        log=True,
        play=True,
        shown=common.viewing("separable"),
    ),
    Choice("penalty", later("Penalty"), "l2", NAMES, shown=lambda s: not on_table(s)),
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
        help=later("The inverse of the penalty's strength: a small C is a strong penalty."),
    ),
    replace(
        common.FOLDS,
        shown=common.viewing("boundary", "weights"),
        adapt=lambda s: {"max": min(10, len(table(s)) if on_table(s) else s.rows)},
    ),
    Switch(
        "penalize_intercept",
        later("Penalise the intercept"),
        False,
        enabled=penalised,
        help=(
            later(
                "As scikit-learn's liblinear solver does. "
                "It matters most on columns that are not centred."
            )
        ),
    ),
    Switch(
        "standardize",
        later("Standardise the columns"),
        True,
        shown=on_table,
        adapt=lambda s: {"default": s.table != "gaussians"},
    ),
    Choice(
        "data", later("Data"), "circles", common.SHAPES, "menu", group=later("Data"), shown=in_plane
    ),
    Choice(
        "table",
        later("Data"),
        "gaussians",
        TABLES,
        "menu",
        group=later("Data"),
        adapt=common.with_own(TABLES, 2),
        shown=on_table,
    ),
    replace(
        common.ROWS,
        default=120,
        max=300,
        shown=lambda s: not on_table(s),
        help=later("Training rows."),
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
    label = say(common.FITNESS[fitness])
    sentence = _(
        "It misreads {train} of its training rows and {new} of new ones; "
        "the best unpenalised degree, {degree}, misreads {best}.",
        train=percent(model.train),
        new=percent(model.new),
        degree=best.degree,
        best=percent(best.new),
    )
    detail = ""
    if logistic.fit(shapes(s)[0], s.degree, settings(s)).separable[0]:
        detail = _(
            "At this degree the rows can be separated, "
            "so with no penalty there is no finite optimum. This is one separating fit of many."
        )
    return Verdict(label, sentence, detail, "good" if fitness == "good" else "bad")


def chances(s: Values) -> Chart:
    train = shapes(s)[0]
    figure = classes.chance_figure(*logistic.log_odds(train, s.degree, settings(s)), train)
    converged = logistic.fit(train, s.degree, settings(s)).converged[0]
    return Chart(
        _("The chance of each class"),
        figure,
        _("The deeper the colour, the surer the model."),
        "" if converged else say(UNVERIFIED),
    )


def misread(s: Values) -> Chart:
    errors = logistic.by_degree(*shapes(s), settings(s))
    return Chart(_("Errors against degree"), charts.misread_figure(errors, s.degree))


def heat_map(s: Values) -> Chart:
    data, degree = (table(s), 1) if on_table(s) else (shapes(s)[0], s.degree)
    result = logistic.surface(data, degree, settings(s, "l2"), s.folds)
    now = (s.C, "l1" if on_table(s) else s.penalty) if penalised(s) else None
    note = ngettext(
        "Lowest: {penalty} at C = {C}. {count} near-tie. Click a cell.",
        "Lowest: {penalty} at C = {C}. {count} near-ties. Click a cell.",
        int(result.near_best.sum()) - 1,
        penalty=NAMES[result.best["penalty"]],
        C=short(result.best["C"]),
    )
    figure = heatmaps.heat_figure(result, C_SIDE, PENALTY_SIDE, now)
    return Chart(
        _("CV log loss (lower is better)"),
        figure,
        note,
        "" if result.converged.all() else say(UNVERIFIED),
    )


def training(s: Values, kind: str = "") -> logistic.Training:
    return logistic.training(logistic.separable(s.rows, s.seed), settings(s, kind))


def optimum(s: Values) -> float:
    """The length of the solver's weights. There is none without a penalty."""
    fit = logistic.fit(logistic.separable(s.rows, s.seed), 1, settings(s))
    return np.nan if fit.separable[0] else float(np.linalg.norm(fit.standardized()))


def growth_verdict(s: Values) -> Verdict:
    step = round(s.steps)
    sentence = _(
        "After {step:,} steps with no penalty, "
        "the weights have length {size} and are still growing.",
        step=step,
        size=number(training(s, "none").size[step]),
    )
    detail = _("Choose a penalty to hold them.")
    if penalised(s):
        detail = _(
            "With {penalty} at C = {C} they are at {size}; "
            "the solver puts the optimum at {optimum}.",
            penalty=NAMES[s.penalty],
            C=short(s.C),
            size=number(training(s).size[step]),
            optimum=number(optimum(s)),
        )
    return Verdict(_("No finite optimum."), sentence, detail)


def trained(s: Values, which: str) -> Chart:
    kind, data = "none" if which == "free" else s.penalty, logistic.separable(s.rows, s.seed)
    w, area = training(s, kind).weights[round(s.steps)], plane(data.X, 84, 64)
    title = (
        _("No penalty")
        if kind == "none"
        else _("{penalty} at C = {C}", penalty=NAMES[kind], C=short(s.C))
    )
    return Chart(title, classes.chance_figure(area, w[0] + area.points @ w[1:], data))


def growth(s: Values) -> Chart:
    return Chart(
        _("The weights grow"),
        charts.growth_figure(training(s, "none"), training(s), optimum(s), s.steps),
    )


def loss(s: Values) -> Chart:
    return Chart(
        _("The training loss never reaches zero"),
        charts.loss_figure(training(s, "none"), training(s), s.steps),
    )


def table(s: Values) -> Dataset:
    return logistic.gaussians(s.seed) if s.table == "gaussians" else common.table(s, s.table)


def bars(s: Values, kind: str) -> Chart:
    fits = {name: logistic.fit(table(s), 1, settings(s, name)) for name in ("l1", "l2")}
    values = {name: fit.standardized()[0, 0] for name, fit in fits.items()}
    scale = weights.Scale.holding(np.concatenate(list(values.values())), 3)
    title = _(
        "{penalty}: {zeros} of {count} weights at zero",
        penalty=NAMES[kind],
        zeros=(values[kind] == 0).sum(),
        count=len(values[kind]),
    )
    note = _(
        "Per standard deviation of each column. The intercept is {intercept}.",
        intercept=number(fits[kind].unscaled()[1][0, 0]),
    )
    figure = weights.bar_figure(values[kind], scale, table(s).columns, _("column"))
    return Chart(title, figure, note, "" if fits[kind].converged[0] else say(UNVERIFIED))


def bars_verdict(s: Values) -> Verdict:
    kept = {
        kind: np.count_nonzero(logistic.fit(table(s), 1, settings(s, kind)).weights)
        for kind in ("l1", "l2")
    }
    sentence = _(
        "At C = {C}, L1 keeps {l1} of the {count} columns and L2 keeps {l2}.",
        C=short(s.C),
        l1=kept["l1"],
        count=len(table(s).columns),
        l2=kept["l2"],
    )
    detail = say(table(s).credit) or _(
        "The columns are strongly correlated, so a few can stand in for the rest."
    )
    return Verdict(_("L1 selects, L2 spreads."), sentence, detail)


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
    title=later("Logistic regression"),
    lead={
        "boundary": (
            later(
                "A boundary can overfit just as a curve can. Here a small C is the strong penalty."
            )
        ),
        "separable": later(
            "When a line separates the classes, being surer always lowers the loss."
        ),
        "weights": later("Two penalties can score alike with very different weights."),
    },
    settings=SETTINGS,
    layout=lambda s: LAYOUTS[s.view],
    clicks={heat_map: set_cell, misread: lambda s, at: {"degree": round(at.x)}},
    explanation=later("""
Logistic regression turns a weighted sum into a probability, and is fitted by **log loss**, which
punishes confident mistakes. Higher degrees bend the boundary. Once it separates the training rows,
doubling every weight moves nothing but lowers the loss, so training never ends and the model grows
certain of everything. Any penalty stops that.
"""),
    formula=later(
        r"\min_w\; C \sum_i \log\bigl(1 + e^{-y_i\, w \cdot x_i}\bigr) + \text{penalty}(w)"
    ),
    things_to_try=[
        later("Take **Degree** from 1 to 10, then lower **C** until the islands melt away."),
        later(
            "On separable data, press **Play**. One map keeps sharpening while the other settles."
        ),
        later(
            "Under L1 against L2, switch **Penalise the intercept** on. L1 picks different columns."
        ),
    ],
    method=later(
        """
In the formula y is ±1. The penalty is ½‖w‖² for L2, ‖w‖₁ for L1, and half of each for the elastic
net, as in scikit-learn. Every fit is checked against its optimality conditions.

The test errors use {fresh_rows:,} fresh rows, and the verdict follows the Overfitting
page's rule on the share misread, with one point to spare. The heat map uses stratified folds of
the training rows, and dots the cells within one standard error of the best.
""",
        fresh_rows=logistic.FRESH_ROWS,
    ),
)
