"""Axes for errors, and scores along one parameter."""

import numpy as np

from genlab.arrays import Floats
from genlab.charts import axes, draw
from genlab.charts.axes import Axis, Range
from genlab.charts.draw import Series
from genlab.charts.figure import Figure
from genlab.data import Curve
from genlab.evaluation.sweep import Sweep
from genlab.experiments.samples import signal_variance
from genlab.language import _, lazy_gettext

MSE = lazy_gettext("MSE (lower is better)")
ACCURACY = lazy_gettext("accuracy (higher is better)")
ALPHA_HOVER = f"alpha {draw.X}: {draw.Y}"


def error_range(floor: float, variance: float) -> Range:
    """A log range that depends on the data alone, so that it holds still as the model changes."""
    return axes.steady_log((max(floor, 1e-3 * variance) / 4, max(variance, floor) * 9))


def curve_error_range(curve: Curve) -> Range:
    return error_range(curve.noise_floor, signal_variance(curve) + curve.noise_floor)


def noise_floor(curve: Curve | None) -> Series:
    """The least error that any model can expect, where it is known and above zero."""
    return draw.level((curve and curve.noise_floor) or None, "faint", _("noise floor"), width=1.5)


def alpha_axis(alphas: Floats, title: str = lazy_gettext("alpha (stronger penalty →)")) -> Axis:
    return axes.log(title, (alphas[0] / 1.5, alphas[-1] * 1.5), most=5)


def sweep_figure(result: Sweep, parameter: str, now: float, x: Axis, title: str) -> Figure:
    """Training and validation scores along one parameter."""
    values, train = result.table[parameter].to_numpy(), result.table["train"].to_numpy()
    mean, se = result.validation, np.nan_to_num(result.se)
    if result.scoring.endswith("accuracy"):
        step = 0.02 if mean.min() > 0.9 else 0.1
        low = np.floor(min(train.min(), (mean - se).min()) / step - 0.01) * step
        y = axes.linear(title, (low, 1 + 0.04 * (1 - low)), tickformat=".1~%")
    else:
        # A setting that blows up runs off the chart.
        best, reach = mean[result.best_index], 3 * max(abs(np.median(mean)), 1e-12)
        y = axes.linear(
            title,
            axes.padded(np.clip([train, mean - se, mean + se], best - reach, best + reach)),
        )
    series = [
        draw.line(values, train, "train", _("train")),
        draw.line(values, mean, "validation", _("validation")).between(mean - se, mean + se),
        draw.upright(now),
        draw.points(values[values == now], train[values == now], "train", size=8),
        draw.points(values[values == now], mean[values == now], "validation", size=8),
    ]
    return Figure(series, x, y)
