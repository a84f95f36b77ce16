"""Logistic regression: the same penalties hold a classifier's boundary and its confidence."""

from dataclasses import replace
from typing import Any

import numpy as np

from genlab.charts import advice, classes
from genlab.charts import logistic as charts
from genlab.charts.logistic import C_SIDE, NAMES, PENALTY_SIDE
from genlab.charts.panels import Chart, Verdict, unverified
from genlab.data import Dataset
from genlab.language import _, lazy_gettext, translate
from genlab.lessons import logistic
from genlab.lessons.logistic import Settings, table
from genlab.models.logistic.estimator import LogisticFits
from genlab.numerals import number, percent, short
from genlab.settings import Choice, Slider, Switch, Values
from genlab.ui import common
from genlab.ui.lesson import Click, Lesson, Row, each

TABLES = {"gaussians": lazy_gettext("20 correlated"), "cancer": lazy_gettext("Breast cancer")}
FIRST_C = {"boundary": 1000, "separable": 1, "weights": 0.1}
in_plane, on_table = common.viewing("boundary"), common.viewing("weights")


def penalised(s: Values) -> bool:
    return s.penalty != "none" or on_table(s)


SETTINGS = [
    common.tabs(
        boundary=lazy_gettext("The boundary"),
        separable=lazy_gettext("Separable data"),
        weights=lazy_gettext("L1 against L2"),
    ),
    replace(common.DEGREE, default=8, min=1, max=logistic.DEGREES[-1], shown=in_plane),
    Slider(
        "steps",
        lazy_gettext("Steps"),
        logistic.STEPS,
        10,
        logistic.STEPS,
        0.05,
        log=True,
        play=True,
        shown=common.viewing("separable"),
    ),
    Choice("penalty", lazy_gettext("Penalty"), "l2", NAMES, shown=lambda s: not on_table(s)),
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
        help=lazy_gettext("The inverse of the penalty's strength: a small C is a strong penalty."),
    ),
    replace(
        common.FOLDS,
        shown=common.viewing("boundary", "weights"),
        adapt=lambda s: {"max": min(10, len(table(s)) if on_table(s) else s.rows)},
    ),
    Switch(
        "penalize_intercept",
        lazy_gettext("Penalise the intercept"),
        False,
        enabled=penalised,
        help=(
            lazy_gettext(
                "As scikit-learn's liblinear solver does. "
                "It matters most on columns that are not centred."
            )
        ),
    ),
    Switch(
        "standardize",
        lazy_gettext("Standardise the columns"),
        True,
        shown=on_table,
        adapt=lambda s: {"default": s.table != "gaussians"},
    ),
    *common.only(in_plane, common.data_menu("circles", common.SHAPES)),
    *common.only(on_table, common.data_menu("gaussians", TABLES, own=[2], name="table")),
    replace(
        common.ROWS,
        default=120,
        max=300,
        shown=lambda s: not on_table(s),
        help=lazy_gettext("Training rows."),
    ),
    replace(common.NOISE, shown=in_plane),
    replace(common.SEED, enabled=lambda s: not (on_table(s) and s.table != "gaussians")),
]


def shapes(s: Values) -> tuple[Dataset, Dataset]:
    return logistic.shapes(s.data, s.rows, s.noise, s.seed)


def fitted(s: Values) -> LogisticFits:
    return logistic.fit(shapes(s)[0], s.degree, Settings.of(s))


def verdict(s: Values) -> Verdict:
    detail = ""
    if fitted(s).separable[0]:
        detail = _(
            "At this degree the rows can be separated, "
            "so with no penalty there is no finite optimum. This is one separating fit of many."
        )
    found = logistic.judge(*shapes(s), s.degree, Settings.of(s))
    remedy = _("The best setting gets {best}.", best=percent(found.advised))
    if found.fitness != "good":
        remedy = advice.remedy(
            percent(found.advised), degree=(s.degree, found.degree), C=(s.C, found.strength)
        )
    sentence = _(
        "It misclassifies {train} of its training rows and {new} of new ones. {remedy}",
        train=percent(found.train),
        new=percent(found.new),
        remedy=remedy,
    )
    if found.fitness == "neither":
        return Verdict(_("It could fit better."), sentence, detail, "bad")
    if found.fitness == "good" and found.new > logistic.POOR:
        return Verdict(_("No degree fits well."), sentence, detail)
    return common.judged(found.fitness, sentence, detail)


def chances(s: Values) -> Chart:
    train, note = shapes(s)[0], _("The deeper the colour, the surer the model.")
    figure = classes.chance_figure(*logistic.log_odds(train, s.degree, Settings.of(s)), train)
    return Chart(_("The chance of each class"), figure, note, unverified(fitted(s).converged))


def misread(s: Values) -> Chart:
    errors = logistic.by_degree(*shapes(s), Settings.of(s))
    return Chart(_("Errors against degree"), charts.misread_figure(errors, s.degree))


def heat_map(s: Values) -> Chart:
    data, degree = (table(s), 1) if on_table(s) else (shapes(s)[0], s.degree)
    now = (s.C, "l2" if s.penalty == "none" else s.penalty) if penalised(s) else None
    return charts.surface_chart(logistic.surface(data, degree, Settings.of(s, "l2"), s.folds), now)


def separable(s: Values) -> Dataset:
    return logistic.separable(s.rows, s.seed)


def trainings(s: Values) -> tuple[logistic.Training, logistic.Training | None]:
    """With no penalty, and with the chosen one."""
    free = logistic.training(separable(s), Settings())
    return free, logistic.training(separable(s), Settings.of(s)) if penalised(s) else None


def optimum(s: Values) -> float:
    return logistic.optimum(separable(s), Settings.of(s))


def growth_verdict(s: Values) -> Verdict:
    step, (free, held) = round(s.steps), trainings(s)
    sentence = _(
        "After {step:,} steps with no penalty, "
        "the weights have length {size} and are still growing.",
        step=step,
        size=number(free.size[step]),
    )
    detail = _("Choose a penalty to hold them.")
    if held:
        detail = _(
            "With {penalty} at C = {C} they are at {size}; "
            "the solver puts the optimum at {optimum}.",
            penalty=NAMES[s.penalty],
            C=short(s.C),
            size=number(held.size[step]),
            optimum=number(optimum(s)),
        )
    return Verdict(_("No finite optimum."), sentence, detail)


def trained(s: Values, which: str) -> Chart:
    kind, data = "none" if which == "free" else s.penalty, separable(s)
    title = _("{penalty} at C = {C}", penalty=NAMES[kind], C=short(s.C))
    odds = logistic.log_odds_after(data, Settings.of(s, kind), round(s.steps))
    return Chart(_("No penalty") if kind == "none" else title, classes.chance_figure(*odds, data))


def growth(s: Values) -> Chart:
    return Chart(_("The weights grow"), charts.growth_figure(*trainings(s), optimum(s), s.steps))


def loss(s: Values) -> Chart:
    figure = charts.loss_figure(*trainings(s), s.steps)
    return Chart(_("The training loss never reaches zero"), figure)


def rivals(s: Values) -> dict[str, LogisticFits]:
    return {kind: logistic.fit(table(s), 1, Settings.of(s, kind)) for kind in ("l1", "l2")}


def bars(s: Values, kind: str) -> Chart:
    return charts.weights_chart(table(s), rivals(s), kind)


def bars_verdict(s: Values) -> Verdict:
    l1, l2 = (np.count_nonzero(fit.weights) for fit in rivals(s).values())
    label = _("L1 selects, L2 spreads.")
    if l1 in (0, l2):
        label = _("Too weak to select.") if l1 else _("Too strong for L1.")
    sentence = _(
        "At C = {C}, L1 keeps {l1} of the {count} columns and L2 keeps {l2}.",
        C=short(s.C),
        l1=l1,
        count=len(table(s).columns),
        l2=l2,
    )
    detail = translate(table(s).credit)
    if s.table == "gaussians":
        detail = _("The columns are strongly correlated, so a few can stand in for the rest.")
    return Verdict(label, sentence, detail)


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
    title=lazy_gettext("Logistic regression"),
    lead={
        "boundary": (
            lazy_gettext(
                "Can a boundary overfit as a curve does? Here a small C is the strong penalty."
            )
        ),
        "separable": lazy_gettext(
            "When a line separates the classes, being surer always lowers the loss."
        ),
        "weights": lazy_gettext("Two penalties can score alike with very different weights."),
    },
    settings=SETTINGS,
    layout=lambda s: LAYOUTS[s.view],
    clicks={heat_map: set_cell, misread: common.sets("degree", 1, logistic.DEGREES[-1])},
    explanation=lazy_gettext("""
Logistic regression turns a weighted sum into a probability, and is fitted by **log loss**, which
punishes confident mistakes. Higher degrees bend the boundary. Once it separates the training rows,
doubling every weight leaves the boundary where it is and lowers the loss. So there is no best fit,
and the model grows certain on both sides of the boundary. Any penalty stops that.
"""),
    formula=lazy_gettext(
        r"\min_{w,b}\; C \sum_i \log\bigl(1 + e^{-y_i (w \cdot x_i + b)}\bigr) + \text{penalty}(w)"
    ),
    things_to_try=[
        lazy_gettext("Take **Degree** from 1 to 10, then lower **C** until the islands melt away."),
        lazy_gettext(
            "On separable data, press **Play**. One map keeps sharpening while the other settles."
        ),
        lazy_gettext(
            "Under L1 against L2, switch **Penalise the intercept** on. L1 picks different columns."
        ),
    ],
    method=lazy_gettext(
        """
In the formula y is ±1, x holds the terms and b is the intercept. The penalty is ½‖w‖² for L2, ‖w‖₁
for L1, and half of each for the elastic net, as in scikit-learn. Every fit is checked against its
optimality conditions.

The test errors use {fresh_rows:,} fresh rows. The verdict tries every degree and, with a penalty,
values of C across the slider. It follows the Overfitting page's rule on the error rate, with one
percentage point to spare, and calls nothing above {poor:.0%} a good fit. The heat map uses
stratified folds of the training rows, and dots the cells within one standard error of the best.
""",
        fresh_rows=logistic.FRESH_ROWS,
        poor=logistic.POOR,
    ),
)
