"""Weights across samples, and predictions under input noise."""

import numpy as np

from genlab.arrays import Floats
from genlab.charts import figure as draw
from genlab.charts.errors import alpha_axis
from genlab.charts.figure import Figure
from genlab.charts.panels import Chart
from genlab.charts.weights import Scale, bar_figure
from genlab.language import _, translate
from genlab.lessons.fitting import Fit
from genlab.lessons.fragility import NAMES
from genlab.lessons.regularization import ALPHAS, Path
from genlab.lessons.samples import Sample
from genlab.numerals import number


def picks_figure(weights: Floats) -> Figure:
    """A line for each sample and a cell for each feature. An exact zero is blank."""
    z = np.where(weights == 0, np.nan, np.abs(weights))
    hover = {"hoverinfo": None, "hovertemplate": "%{z:.3~g}<extra></extra>", "hoverongaps": False}
    traces = [
        draw.cells(np.zeros_like(z), (0, 1), ["wash", "wash"], x0=1, y0=1, xgap=2, ygap=1),
        draw.meaning(
            draw.cells(
                z, (0, 1.6), ["heat2", "heat1", "heat0"], x0=1, y0=1, xgap=2, ygap=1, **hover
            ),
            lambda: {
                "x": NAMES * len(z),
                "y": np.repeat(1 + np.arange(len(z)), len(NAMES)),
                _("weight"): weights.ravel(),
            },
        ),
        draw.key("wash", _("zero")),
        draw.key("heat2", _("small")),
        draw.key("heat0", _("large")),
    ]
    x = draw.axis(
        _("feature"), (0.3, len(NAMES) + 0.7), dict(enumerate(NAMES, 1)), showgrid=False, ticklen=0
    )
    return draw.figure(
        traces, x, draw.axis(_("sample"), (len(z) + 0.5, 0.5), showgrid=False, ticklen=0)
    )


def shaken_chart(sample: Sample, fit: Fit, shift: Floats, title: str) -> Chart:
    clean, limits = fit.train.predicted, draw.steady(draw.padded(sample.data.y, 0.03))
    traces = [
        draw.line(limits, limits, "faint", width=1.5),
        draw.meaning(
            draw.points(
                draw.tamed(clean, limits),
                draw.tamed(clean + shift, limits),
                "fit",
                size=5,
                opacity=0.6,
            ),
            lambda: {"x": clean, "y": clean + shift},
        ),
    ]
    x = draw.axis(_("prediction, clean inputs"), limits)
    figure = draw.figure(traces, x, draw.axis(_("prediction, noisy inputs"), limits))
    note = _("Length of the weights: {length}", length=number(float(np.linalg.norm(fit.weights))))
    lost = np.count_nonzero((clean + shift < limits[0]) | (clean + shift > limits[1]))
    flag = _("{lost} of {count} off the chart", lost=lost, count=len(clean)) if lost else ""
    return Chart(translate(title), figure, note, flag)


def gain_figure(alpha: float, unpenalised: Fit, paths: dict[str, Path]) -> Figure:
    """The length of the weights is the factor by which they multiply independent input noise."""
    plain = float(np.linalg.norm(unpenalised.weights))
    gains = {name: np.linalg.norm(path.weights, axis=1) for name, path in paths.items()}
    ys = (0.01, 10 ** max(np.ceil(np.log10(max(plain, *map(np.max, gains.values()), 1))), 1) * 2)
    styles = [("class1", "solid"), ("class0", "longdash"), ("class2", "dot")]
    traces = [
        draw.level(plain, (ALPHAS[0], ALPHAS[-1]), "ink", _("No penalty"), dash="dash"),
        *(
            draw.line(ALPHAS, draw.floored(gain, ys), role, name, dash=dash)
            for (name, gain), (role, dash) in zip(gains.items(), styles, strict=True)
        ),
        draw.cursor(alpha, ys),
    ]
    return draw.figure(
        traces, alpha_axis(ALPHAS), draw.log_axis(_("noise out ÷ noise in (lower is calmer)"), ys)
    )


def first_picks_figure(weights: Floats) -> Figure:
    scale = Scale(2.5) if np.abs(weights).max() <= 2.5 else Scale.holding(weights, 5)
    return bar_figure(weights, scale, NAMES, _("feature"))
