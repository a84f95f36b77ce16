"""Fits under each penalty, their weights, and the choice of alpha."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from genlab.arrays import Mask
from genlab.charts import axes, draw, fits, heatmaps
from genlab.charts.axes import Range
from genlab.charts.draw import Series
from genlab.charts.errors import ALPHA_HOVER, alpha_axis
from genlab.charts.figure import Figure
from genlab.charts.heatmaps import Parameter
from genlab.charts.panels import Chart, unverified
from genlab.charts.weights import Scale, bar_figure
from genlab.evaluation.sweep import Sweep
from genlab.experiments.fitting import Fit
from genlab.experiments.samples import Sample
from genlab.language import _, lazy_gettext, translate
from genlab.lessons.regularization.compute import ALPHAS, TOP_DEGREE, Path, Tuning, names
from genlab.numerals import number, short

TITLES = {
    "none": lazy_gettext("No penalty"),
    "l2": lazy_gettext("Ridge (L2)"),
    "l1": lazy_gettext("Lasso (L1)"),
    "elasticnet": lazy_gettext("Elastic net"),
}
# The four fits share one legend, each showing a part of it.
LEGENDS = {
    "none": [lazy_gettext("train"), lazy_gettext("test")],
    "l2": [lazy_gettext("truth"), lazy_gettext("fit")],
    "l1": [lazy_gettext("extrapolation")],
    "elasticnet": [],
}
ALPHA_PARAMETER = Parameter("alpha", "alpha", ALPHAS.tolist(), [1e-6, 1e-3, 1, 1e3, 1e6], log=True)


def degree_parameter(top: int) -> Parameter:
    return Parameter("degree", _("degree"), range(1, top + 1), [1, 10, 20, 30] * (top > 10))


def fit_chart(sample: Sample, fit: Fit, kind: str) -> Chart:
    """The curve, or on a table the residuals."""
    train, test = fit.train, fit.test
    note = _("MSE: train {train}, test {test}", train=number(train.mse), test=number(test.mse))
    if sample.curve:
        figure = fits.fit_figure(sample, fit, small=True)
    else:
        figure = fits.residual_figure(sample, fit)
        note += "\n" + _(
            "R²: train {train}, test {test}", train=fits.r2_text(train), test=fits.r2_text(test)
        )
    return Chart(translate(TITLES[kind]), figure, note, fits.fit_flag(sample, fit), LEGENDS[kind])


def weights_chart(
    sample: Sample, degree: int, fit: Fit, peers: Sequence[Fit], penalty: str
) -> Chart:
    """On a scale that holds the weights of all `peers`, so that their bars can be compared."""
    scale = Scale.holding(np.concatenate([peer.weights for peer in peers]), sample.variance**0.5)
    title = _(
        "{penalty}: {zeros} of {count} at zero",
        penalty=penalty,
        zeros=np.count_nonzero(fit.weights == 0),
        count=len(fit.weights),
    )
    if sample.curve:
        figure, tie = (
            bar_figure(fit.weights, scale, room=TOP_DEGREE),
            _("Not unique: lowest degree"),
        )
    else:
        figure = bar_figure(fit.weights, scale, names(sample, degree))
        tie = _("Not unique: least norm")
    return Chart(title, figure, flag="" if fit.unique else tie)


def paths_chart(sample: Sample, path: Path, alpha: float, fit: Fit, penalty: str) -> Chart:
    scale = Scale.holding(path.weights, sample.variance**0.5)

    def lines(terms: Mask, role: str, name: str) -> Series:
        numbers = {_("term"): 1 + np.flatnonzero(terms)[:, None]}
        return draw.line(ALPHAS, path.weights.T[terms], role, name, width=1.2).with_columns(numbers)

    zero = fit.weights == 0
    series = [
        lines(zero, "faint", _("zero now")),
        lines(~zero, "fit", _("kept")),
        draw.upright(alpha),
    ]
    figure = Figure(series, alpha_axis(ALPHAS), scale.axis())
    note = translate(sample.data.credit) or _("One line for each weight. Click to set alpha.")
    return Chart(_("{penalty} paths", penalty=penalty), figure, note, unverified(path.converged))


def cv_chart(
    sample: Sample, surface: Sweep, tuning: Tuning, path: Path, alpha: float, penalty: str
) -> Chart:
    """Its axis suits the whole surface, so that it holds still as the degree changes."""
    least, top = surface.validation.min(), 1.6 * sample.variance
    ys = axes.steady_log((max(0.75 * least, 1e-4 * top), max(top, 2 * least)), 8)
    note = _("Bars: one standard error. Top: weights left.")
    figure = _cv_figure(tuning, path, alpha, ys)
    return Chart(_("{penalty} CV", penalty=penalty), figure, note, unverified(tuning.converged))


def _cv_figure(tuning: Tuning, path: Path, alpha: float, ys: Range) -> Figure:
    """glmnet's picture: error bars, both choices, and the non-zero count along the top."""
    mean, se, best, simple = tuning.mean, tuning.se, [tuning.best], [tuning.simplest]
    marked = slice(2, None, 6)
    counts = [str(count) for count in path.kept[marked]]
    whole: dict[str, Any] = {"cliponaxis": False}  # at the chart's edge too
    series = [
        draw.line(ALPHAS, mean, "validation", _("validation"), dash="solid")
        .unlisted()
        .hovering(ALPHA_HOVER)
        .between(mean - se, mean + se, "upright bars")
        .with_columns({_("weights left"): path.kept}),
        draw.upright(alpha),
        draw.points(ALPHAS[best], mean[best], "ink", _("minimum"), size=12, symbol="star", **whole),
        draw.points(
            ALPHAS[simple],
            mean[simple],
            "ink",
            _("one SE"),
            size=11,
            symbol="diamond-open",
            **whole,
        ),
        draw.labels(ALPHAS[marked], [ys[1]] * len(counts), counts, where="top center", **whole),
    ]
    y = axes.log(_("CV MSE (lower is better)"), ys, most=5)
    return Figure(series, alpha_axis(ALPHAS), y, margin={"t": 1.5})


def surface_chart(surface: Sweep, alpha: float, degree: int, penalty: str) -> Chart:
    up, best = degree_parameter(len(surface.positions) // len(ALPHAS)), surface.best
    note = _(
        "Lowest at degree {degree}, alpha {alpha}. Click a cell to go there.",
        degree=best["degree"],
        alpha=short(best["alpha"]),
    )
    figure = heatmaps.heat_figure(surface, ALPHA_PARAMETER, up, (alpha, degree))
    title = _("{penalty} CV by degree", penalty=penalty)
    return Chart(title, figure, note, unverified(surface.converged))
