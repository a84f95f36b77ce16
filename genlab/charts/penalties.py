"""Fits under each penalty, their weights, and the choice of alpha."""

from collections.abc import Sequence

import numpy as np

from genlab.charts import figure as draw
from genlab.charts import fits, heatmaps
from genlab.charts.errors import alpha_axis
from genlab.charts.figure import Figure
from genlab.charts.panels import Chart, unverified
from genlab.charts.weights import Scale, bar_figure, path_figure
from genlab.evaluation.sweep import Sweep
from genlab.language import _, lazy_gettext, ngettext, translate
from genlab.lessons.fitting import Fit
from genlab.lessons.regularization import ALPHAS, TOP_DEGREE, Path, Tuning, names
from genlab.lessons.samples import Sample
from genlab.numerals import number, short

TITLES = {
    "none": lazy_gettext("No penalty"),
    "l2": lazy_gettext("Ridge (L2)"),
    "l1": lazy_gettext("Lasso (L1)"),
    "elasticnet": lazy_gettext("Elastic net"),
}
# The four fits share one legend, each showing a part of it.
LISTED = {"none": ["train", "test"], "l2": ["truth", "fit"], "l1": ["extrapolation"]}
ALPHA_SIDE = heatmaps.Side("alpha", "alpha", ALPHAS.tolist(), [1e-6, 1e-3, 1, 1e3, 1e6], log=True)


def degree_side(top: int) -> heatmaps.Side:
    return heatmaps.Side("degree", _("degree"), range(1, top + 1), [1, 10, 20, 30] * (top > 10))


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
    figure = draw.listing(figure, *LISTED.get(kind, []))
    return Chart(translate(TITLES[kind]), figure, note, fits.fit_flag(sample, fit))


def weights_chart(sample: Sample, degree: int, fit: Fit, peers: Sequence[Fit]) -> Chart:
    """On a scale that holds the weights of all `peers`, so that their bars can be compared."""
    scale = Scale.holding(np.concatenate([peer.weights for peer in peers]), sample.variance**0.5)
    title = ngettext(
        "{zeros} of {count} weight at zero",
        "{zeros} of {count} weights at zero",
        len(fit.weights),
        zeros=np.count_nonzero(fit.weights == 0),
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
    figure = path_figure(path.weights, ALPHAS, alpha, fit.weights, scale, alpha_axis(ALPHAS))
    note = translate(sample.data.credit) or _("One line for each weight. Click to set alpha.")
    return Chart(_("{penalty} paths", penalty=penalty), figure, note, unverified(path.converged))


def cv_chart(sample: Sample, surface: Sweep, tuning: Tuning, path: Path, alpha: float) -> Chart:
    """Its axis suits the whole surface, so that it holds still as the degree changes."""
    least, top = surface.validation.min(), 1.6 * sample.variance
    ys = draw.steady_log((max(0.75 * least, 1e-4 * top), max(top, 2 * least)), 8)
    note = _("Bars: one standard error. Top: weights left.")
    figure = _cv_figure(tuning, path, alpha, ys)
    return Chart(_("Cross-validation"), figure, note, unverified(tuning.converged))


def _cv_figure(tuning: Tuning, path: Path, alpha: float, ys: draw.Range) -> Figure:
    """glmnet's picture: error bars, both choices, and the non-zero count along the top."""
    mean, se, best, simple = tuning.mean, tuning.se, [tuning.best], [tuning.simplest]
    marked, shown = slice(2, None, 6), draw.floored(mean, ys)
    counts = [str(count) for count in path.kept[marked]]
    hover = "alpha %{x:.2~g}: %{y:.4~g}<extra></extra>"
    traces = [
        draw.error_bars(ALPHAS, draw.floored(mean - se, ys), mean + se, "validation"),
        draw.meaning(
            draw.line(ALPHAS, shown, "validation", dash="solid", hovertemplate=hover),
            lambda: {
                "series": _("validation"),
                "x": ALPHAS,
                "y": mean,
                _("weights left"): path.kept,
            },
        ),
        draw.cursor(alpha, ys),
    ]
    marks = [
        draw.points(ALPHAS[best], mean[best], "ink", _("minimum"), size=12, symbol="star"),
        draw.points(
            ALPHAS[simple], mean[simple], "ink", _("one SE"), size=11, symbol="diamond-open"
        ),
        draw.labels(ALPHAS[marked], [ys[1]] * len(counts), counts, where="top center"),
    ]
    traces += [mark | {"cliponaxis": False} for mark in marks]  # whole at the chart's edge too
    y = draw.log_axis(_("CV MSE (lower is better)"), ys, most=5)
    return draw.figure(traces, alpha_axis(ALPHAS), y, margin={"t": 1.5})


def surface_chart(surface: Sweep, alpha: float, degree: int) -> Chart:
    up, best = degree_side(len(surface.positions) // len(ALPHAS)), surface.best
    note = _(
        "Lowest at degree {degree}, alpha {alpha}. Click a cell to go there.",
        degree=best["degree"],
        alpha=short(best["alpha"]),
    )
    figure = heatmaps.heat_figure(surface, ALPHA_SIDE, up, (alpha, degree))
    return Chart(_("CV MSE at every degree"), figure, note, unverified(surface.converged))
