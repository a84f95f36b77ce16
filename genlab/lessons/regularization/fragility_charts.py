"""Weights across samples, and predictions under input noise."""

from dataclasses import replace
from typing import Any

import numpy as np

from genlab.arrays import Floats
from genlab.charts import axes, draw
from genlab.charts.errors import alpha_axis
from genlab.charts.figure import Figure
from genlab.charts.panels import Chart
from genlab.charts.weights import Scale, bar_figure
from genlab.experiments.fitting import Fit
from genlab.experiments.samples import Sample
from genlab.language import _, translate
from genlab.lessons.regularization.compute import ALPHAS, Path
from genlab.lessons.regularization.fragility import NAMES
from genlab.numerals import number


def picks_figure(weights: Floats) -> Figure:
    """A line for each sample and a cell for each feature. An exact zero is blank."""
    features, samples = range(1, len(NAMES) + 1), range(1, len(weights) + 1)
    gaps: dict[str, Any] = {"xgap": 2, "ygap": 1}
    series = [
        draw.cells(features, samples, np.zeros_like(weights), "", (0, 1), ["wash", "wash"], **gaps),
        draw.cells(
            features,
            samples,
            weights,
            _("weight"),
            (0, 1.6),
            ["heat2", "heat1", "heat0"],
            shade=lambda weights: np.where(weights == 0, np.nan, np.abs(weights)),
            hovertemplate="%{z:.3~g}<extra></extra>",
            hoverongaps=False,
            **gaps,
        ),
        draw.key("wash", _("zero")),
        draw.key("heat2", _("small")),
        draw.key("heat0", _("large")),
    ]
    names: dict[Any, str] = dict(enumerate(NAMES, 1))
    x = axes.linear(_("feature"), (0.3, len(NAMES) + 0.7), names, showgrid=False, ticklen=0)
    y = axes.linear(_("sample"), (len(weights) + 0.5, 0.5), showgrid=False, ticklen=0)
    return Figure(series, replace(x, names=names), y)


def input_noise_chart(sample: Sample, fit: Fit, shift: Floats, title: str) -> Chart:
    clean, limits = fit.train.predicted, axes.steady(axes.padded(sample.data.y, 0.03))
    series = [
        draw.line(limits, limits, "faint", width=1.5),
        draw.points(clean, clean + shift, "fit", _("train"), size=5, opacity=0.6).unlisted(),
    ]
    x = axes.linear(_("prediction, clean inputs"), limits)
    figure = Figure(series, x, axes.linear(_("prediction, noisy inputs"), limits))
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
    series = [
        draw.level(plain, "ink", _("No penalty"), dash="dash"),
        *(
            draw.line(ALPHAS, gain, role, name, dash=dash)
            for (name, gain), (role, dash) in zip(gains.items(), styles, strict=True)
        ),
        draw.upright(alpha),
    ]
    return Figure(
        series, alpha_axis(ALPHAS), axes.log(_("noise out ÷ noise in (lower is calmer)"), ys)
    )


def first_picks_figure(weights: Floats) -> Figure:
    scale = Scale(2.5) if np.abs(weights).max() <= 2.5 else Scale.holding(weights, 5)
    return bar_figure(weights, scale, NAMES, _("feature"))
