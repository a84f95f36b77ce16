"""Errors and accuracies against complexity and against rows."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from genlab.arrays import Floats, Ints
from genlab.charts import figure as draw
from genlab.charts.exact import exact
from genlab.charts.figure import Figure, Range, Trace
from genlab.charts.panels import Chart, unverified
from genlab.data import Curve
from genlab.evaluation.sweep import Sweep
from genlab.language import _, lazy_gettext, translate
from genlab.lessons.overfitting import DEGREES, ByDegree, ByRows
from genlab.lessons.samples import Sample, signal_variance
from genlab.numerals import number

MSE = lazy_gettext("MSE (lower is better)")
ACCURACY = lazy_gettext("accuracy (higher is better)")


def error_range(floor: float, variance: float) -> Range:
    """A log range that depends on the data alone, so that it holds still as the model changes."""
    return draw.steady_log((max(floor, 1e-3 * variance) / 4, max(variance, floor) * 9))


def curve_error_range(curve: Curve) -> Range:
    return error_range(curve.noise_floor, signal_variance(curve) + curve.noise_floor)


def noise_floor(curve: Curve | None, xs: Range) -> list[Trace]:
    x = xs if curve and curve.noise_floor else ()
    return [draw.level(curve.noise_floor if curve else 0, x, "faint", _("noise floor"), width=1.5)]


def degree_position(degree: ArrayLike) -> Floats:
    """A square-root scale, which gives the low degrees room."""
    return np.asarray(degree) if exact() else np.sqrt(degree)


def degree_at(position: float) -> int:
    return min(round(max(position, 0) ** 2), DEGREES[-1])


def degree_chart(sample: Sample, errors: ByDegree, degree: int) -> Chart:
    x, ys = degree_position(DEGREES), error_range(sample.floor, sample.variance)
    xs = (-0.15, x[-1] + 0.15)
    new = ("truth", _("true")) if sample.curve else ("validation", _("validation"))
    curves = [
        (errors.train, "train", _("train")),
        (errors.test, "test", _("test")),
        (errors.new, *new),
    ]
    hover: dict[str, Any] = {
        "customdata": list(DEGREES),
        "hovertemplate": _("degree {degree}: {error}", degree="%{customdata}", error="%{y:.4~g}"),
    }
    traces = [
        *(draw.line(x, draw.floored(y, ys), role, name, **hover) for y, role, name in curves),
        *noise_floor(sample.curve, xs),
        draw.cursor(x[degree], ys),
        *(draw.points([x[degree]], [y[degree]], role, size=8) for y, role, _name in curves),
    ]
    ticks = {float(x[d]): str(d) for d in (0, 1, 2, 5, 10, 20, 30, 50, 75, 100)}
    figure = draw.figure(traces, draw.axis(_("degree"), xs, ticks), draw.log_axis(MSE, ys))
    note = translate(sample.data.credit) or _(
        "True error is the MSE on endless new rows. Click to choose a degree."
    )
    error = errors.new[degree]
    off = _("Off the chart here: {error}", error=number(error)) if error > ys[1] else ""
    return Chart(_("Error against degree"), figure, note, unverified(errors.converged) or off)


def learning_chart(sample: Sample, errors: ByRows) -> Chart:
    xs, ys = draw.steady((0, len(sample.train))), error_range(sample.floor, sample.variance)
    traces = [
        draw.line(errors.rows, draw.floored(errors.train, ys), "train", _("train")),
        draw.line(errors.rows, draw.floored(errors.test, ys), "test", _("test")),
        *noise_floor(sample.curve, xs),
    ]
    x = draw.axis(_("training rows"), xs, dtick=1 if len(sample.train) < 10 else None)
    figure = draw.figure(traces, x, draw.log_axis(MSE, ys))
    note = _(
        "Fitted on more and more of the training rows, and always scored on the whole test set."
    )
    last = errors.test[-1]
    off = (
        _("Test error ends above the chart, at {error}", error=number(last)) if last > ys[1] else ""
    )
    return Chart(
        _("Error against training rows"), figure, note, unverified(errors.converged) or off
    )


def alpha_axis(
    alphas: Floats, title: str = lazy_gettext("alpha (stronger penalty →)")
) -> draw.Axis:
    return draw.log_axis(title, (alphas[0] / 1.5, alphas[-1] * 1.5), most=5)


def sweep_figure(result: Sweep, parameter: str, now: float, x: draw.Axis, title: str) -> Figure:
    """Training and validation scores along one parameter."""
    values, train = result.table[parameter].to_numpy(), result.table["train"].to_numpy()
    mean, se = result.validation, np.nan_to_num(result.se)
    if result.scoring.endswith("accuracy"):
        step = 0.02 if mean.min() > 0.9 else 0.1
        low = np.floor(min(train.min(), (mean - se).min()) / step - 0.01) * step
        y = draw.axis(title, ys := (low, 1 + 0.04 * (1 - low)), tickformat=".1~%")
    else:
        # A setting that blows up runs off the chart.
        best, reach = mean[result.best_index], 3 * max(abs(np.median(mean)), 1e-12)
        y = draw.axis(
            title,
            ys := draw.padded(np.clip([train, mean - se, mean + se], best - reach, best + reach)),
        )
    traces = [
        draw.line(values, draw.tamed(train, ys), "train", _("train")),
        draw.band(values, draw.tamed(mean - se, ys), draw.tamed(mean + se, ys), "validation"),
        draw.line(values, draw.tamed(mean, ys), "validation", _("validation")),
        draw.cursor(now, ys),
        draw.points(values[values == now], train[values == now], "train", size=8),
        draw.points(values[values == now], mean[values == now], "validation", size=8),
    ]
    return draw.figure(traces, x, y)


def band_figure(curve: Curve, sizes: Ints, bands: Floats, rows: int) -> Figure:
    """Learning curves from percentiles shaped (low, middle or high; sizes; train or test)."""
    xs, ys = (1.9, sizes[-1] * 1.05), curve_error_range(curve)
    low, middle, high = draw.clipped(bands, ys[0] / 100, ys[1] * 1e4)
    traces = [*noise_floor(curve, xs), draw.cursor(rows, ys)]
    for side, role in enumerate(("train", "test")):
        traces.append(draw.band(sizes, low[:, side], high[:, side], role))
        traces.append(draw.line(sizes, middle[:, side], role, draw.SIDES[role]))
    return draw.figure(traces, draw.log_axis(_("training rows"), xs), draw.log_axis(MSE, ys))
