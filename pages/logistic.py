"""Logistic regression: the same penalties hold a classifier's boundary and its confidence."""

import numpy as np

from genlab.charts import advice, classes
from genlab.charts.panels import Chart, Verdict, unverified
from genlab.experiments.fitting import LogisticOptions
from genlab.language import _, lazy_gettext, translate
from genlab.lessons.logistic import charts, compute
from genlab.lessons.logistic.charts import C_PARAMETER, NAMES, PENALTY_PARAMETER
from genlab.lessons.logistic.scenarios import SCENARIOS
from genlab.lessons.logistic.script import script
from genlab.lessons.logistic.settings import (
    LogisticSettings,
    on_table,
    options,
    penalised,
    separable,
    shapes,
    table,
)
from genlab.models.logistic.estimator import LogisticFits
from genlab.numerals import number, percent, short
from genlab.teaching import controls
from genlab.teaching.lesson import Changes, Click, Lesson, Row, View, each


def fitted(s: LogisticSettings) -> LogisticFits:
    return compute.fit(shapes(s)[0], s.degree, options(s))


def verdict(s: LogisticSettings) -> Verdict:
    detail = ""
    if fitted(s).separable[0]:
        detail = _(
            "At this degree the rows can be separated, "
            "so with no penalty there is no finite optimum. This is one separating fit of many."
        )
    found = compute.judge(*shapes(s), s.degree, options(s))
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
    if found.fitness == "good" and found.new > compute.POOR:
        return Verdict(_("No degree fits well."), sentence, detail)
    return advice.judged(found.fitness, sentence, detail)


def chances(s: LogisticSettings) -> Chart:
    train, note = shapes(s)[0], _("The deeper the colour, the surer the model.")
    figure = classes.probability_figure(*compute.log_odds(train, s.degree, options(s)), train)
    return Chart(_("The chance of each class"), figure, note, unverified(fitted(s).converged))


def misread(s: LogisticSettings) -> Chart:
    errors = compute.by_degree(*shapes(s), options(s))
    return Chart(_("Errors against degree"), charts.misread_figure(errors, s.degree))


def heat_map(s: LogisticSettings) -> Chart:
    data, degree = (table(s), 1) if on_table(s) else (shapes(s)[0], s.degree)
    now = (s.C, "l2" if s.penalty == "none" else s.penalty) if penalised(s) else None
    return charts.surface_chart(compute.surface(data, degree, options(s, "l2"), s.folds), now)


def trainings(s: LogisticSettings) -> tuple[compute.Training, compute.Training | None]:
    """With no penalty, and with the chosen one."""
    free = compute.training(separable(s), LogisticOptions())
    return free, compute.training(separable(s), options(s)) if penalised(s) else None


def optimum(s: LogisticSettings) -> float:
    return compute.optimum(separable(s), options(s))


def growth_verdict(s: LogisticSettings) -> Verdict:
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


def trained(s: LogisticSettings, which: str) -> Chart:
    kind, data = "none" if which == "free" else s.penalty, separable(s)
    title = _("{penalty} at C = {C}", penalty=NAMES[kind], C=short(s.C))
    odds = compute.log_odds_after(data, options(s, kind), round(s.steps))
    return Chart(
        _("No penalty") if kind == "none" else title, classes.probability_figure(*odds, data)
    )


def growth(s: LogisticSettings) -> Chart:
    return Chart(_("The weights grow"), charts.growth_figure(*trainings(s), optimum(s), s.steps))


def loss(s: LogisticSettings) -> Chart:
    figure = charts.loss_figure(*trainings(s), s.steps)
    return Chart(_("The training loss never reaches zero"), figure)


def l1_and_l2(s: LogisticSettings) -> dict[str, LogisticFits]:
    return {kind: compute.fit(table(s), 1, options(s, kind)) for kind in ("l1", "l2")}


def bars(s: LogisticSettings, kind: str) -> Chart:
    return charts.weights_chart(table(s), l1_and_l2(s), kind)


def bars_verdict(s: LogisticSettings) -> Verdict:
    l1, l2 = (np.count_nonzero(fit.weights) for fit in l1_and_l2(s).values())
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


def set_cell(s: LogisticSettings, click: Click) -> Changes:
    return {
        LogisticSettings.C: C_PARAMETER.value_at(click.x),
        LogisticSettings.penalty: PENALTY_PARAMETER.value_at(click.y),
    }


VIEWS = {
    "boundary": View(
        lazy_gettext(
            "Can a boundary overfit as a curve does? Here a small C is the strong penalty."
        ),
        [
            Row([verdict], height=0),
            Row([chances, misread], widths=(1.4, 1), height=1.9),
            Row([heat_map]),
        ],
    ),
    "separable": View(
        lazy_gettext("When a line separates the classes, being surer always lowers the loss."),
        [
            Row([growth_verdict], height=0),
            Row(each(trained, ["free", "held"]), height=1.1),
            Row([growth, loss]),
        ],
    ),
    "weights": View(
        lazy_gettext("Two penalties can score alike with very different weights."),
        [
            Row([bars_verdict], height=0),
            Row(each(bars, ["l1", "l2"]), height=1.5),
            Row([heat_map]),
        ],
    ),
}

LESSON = Lesson(
    title=lazy_gettext("Logistic regression"),
    settings=LogisticSettings,
    view=lambda s: VIEWS[s.view],
    scenarios=SCENARIOS,
    script=script,
    clicks={heat_map: set_cell, misread: controls.sets(LogisticSettings.degree)},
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
        fresh_rows=compute.FRESH_ROWS,
        poor=compute.POOR,
    ),
)
