"""A logistic model's probabilities, errors and weights, and those as training goes on."""

import numpy as np

from genlab.arrays import Floats
from genlab.charts import axes, draw, heatmaps, weights
from genlab.charts.axes import Axis
from genlab.charts.draw import Series
from genlab.charts.figure import Figure
from genlab.charts.heatmaps import Parameter
from genlab.charts.panels import Chart, unverified
from genlab.data import Dataset
from genlab.evaluation.sweep import Sweep
from genlab.language import _, lazy_gettext, ngettext
from genlab.lessons.logistic.compute import CS, DEGREES, PENALTIES, PLOTTED_STEPS, STEPS, Training
from genlab.models.logistic.estimator import LogisticFits
from genlab.numerals import number, short

NAMES = {
    "none": lazy_gettext("None"),
    "l2": "L2",
    "l1": "L1",
    "elasticnet": lazy_gettext("Elastic net"),
}
C_PARAMETER = Parameter(
    "C", lazy_gettext("C (weaker penalty →)"), CS, [1e-3, 0.1, 10, 1e3], log=True
)
PENALTY_PARAMETER = Parameter("penalty", lazy_gettext("penalty"), PENALTIES, labels=NAMES)


def surface_chart(result: Sweep, now: tuple[float, str] | None) -> Chart:
    note = ngettext(
        "Lowest: {penalty} at C = {C}, with {count} near-tie. Click a cell.",
        "Lowest: {penalty} at C = {C}, with {count} near-ties. Click a cell.",
        int(result.near_best.sum()) - 1,
        penalty=NAMES[result.best["penalty"]],
        C=short(result.best["C"]),
    )
    figure = heatmaps.heat_figure(result, C_PARAMETER, PENALTY_PARAMETER, now)
    return Chart(_("CV log loss (lower is better)"), figure, note, unverified(result.converged))


def weights_chart(data: Dataset, fits: dict[str, LogisticFits], kind: str) -> Chart:
    """One of `fits`, on a scale that holds them all."""
    values = {name: fit.standardized()[0, 0] for name, fit in fits.items()}
    scale = weights.Scale.holding(np.concatenate(list(values.values())), 3)
    title = _(
        "{penalty}: {zeros} of {count} weights at zero",
        penalty=NAMES[kind],
        zeros=(values[kind] == 0).sum(),
        count=len(values[kind]),
    )
    note = _(
        "Per standard deviation of each column. The intercept is {intercept}, "
        "or {raw} on the raw columns.",
        intercept=number(fits[kind].decision(data.X.mean(axis=0, keepdims=True))[0, 0]),
        raw=number(fits[kind].unscaled()[1][0, 0]),
    )
    figure = weights.bar_figure(values[kind], scale, data.columns, _("column"))
    return Chart(title, figure, note, unverified(fits[kind].converged))


def misread_figure(errors: Floats, degree: int) -> Figure:
    ys = (-0.01, 0.3 if errors.max() < 0.3 else max(0.6, 1.03 * errors.max()))
    series = [
        draw.line(DEGREES, errors[0], "train", _("train")),
        draw.line(DEGREES, errors[1], "test", _("test")),
        draw.upright(degree),
    ]
    x = axes.linear(_("degree"), (0.7, DEGREES[-1] + 0.3), dtick=1)
    return Figure(series, x, axes.linear(_("error rate (lower is better)"), ys, tickformat=".0%"))


def _over_steps(free: Floats, held: Floats, step: float, y: Axis, *more: Series) -> Figure:
    series = [
        draw.line(PLOTTED_STEPS, free, "ink", _("no penalty"), dash="longdash"),
        draw.line(PLOTTED_STEPS[: len(held)], held, "fit", _("penalised")),
        draw.upright(step, "muted"),
        *more,
    ]
    return Figure(series, axes.log(_("steps of gradient descent"), (1, 1.3 * STEPS), most=5), y)


def growth_figure(free: Training, held: Training | None, optimum: float, step: float) -> Figure:
    ys = axes.steady((0, 1.05 * max(free.size.max(), np.nan_to_num(optimum))))
    return _over_steps(
        free.size[PLOTTED_STEPS],
        held.size[PLOTTED_STEPS] if held else np.empty(0),
        step,
        axes.linear(_("length of the weights"), ys),
        draw.points([STEPS] * bool(held), [optimum] * bool(held), "test", _("solver"), size=10),
    )


def loss_figure(free: Training, held: Training | None, step: float) -> Figure:
    y = axes.log(_("log loss (lower is better)"), (10 ** np.floor(np.log10(free.loss.min())), 1.0))
    return _over_steps(free.loss, held.loss if held else np.empty(0), step, y)
