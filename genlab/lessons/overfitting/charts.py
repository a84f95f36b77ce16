"""Errors against the degree, and against the number of training rows."""

import numpy as np

from genlab.charts import axes, draw
from genlab.charts.axes import Axis
from genlab.charts.errors import MSE, error_range, noise_floor
from genlab.charts.figure import Figure
from genlab.charts.panels import Chart, unverified
from genlab.experiments.samples import Sample
from genlab.language import _, lazy_gettext, translate
from genlab.lessons.overfitting.compute import DEGREES, ByDegree, ByRows
from genlab.numerals import number

# A square-root scale, which gives the low degrees room.
DEGREE_AXIS = Axis(
    lazy_gettext("degree"),
    (-0.15, DEGREES[-1] ** 0.5 + 0.15),
    {degree: str(degree) for degree in (0, 1, 2, 5, 10, 20, 30, 50, 75, 100)},
    warp=np.sqrt,
)


def degree_at(position: float) -> int:
    return min(round(max(position, 0) ** 2), DEGREES[-1])


def degree_chart(sample: Sample, errors: ByDegree, degree: int) -> Chart:
    ys = error_range(sample.floor, sample.variance)
    new = ("truth", _("true")) if sample.curve else ("validation", _("validation"))
    curves = [
        (errors.train, "train", _("train")),
        (errors.test, "test", _("test")),
        (errors.new, *new),
    ]
    hover = _("degree {degree}: {error}", degree=draw.X, error=draw.Y)
    series = [
        *(draw.line(DEGREES, y, role, name).hovering(hover) for y, role, name in curves),
        noise_floor(sample.curve),
        draw.upright(degree),
        *(draw.points([degree], [y[degree]], role, size=8) for y, role, _name in curves),
    ]
    figure = Figure(series, DEGREE_AXIS, axes.log(MSE, ys))
    note = translate(sample.data.credit) or _(
        "True error is the MSE on endless new rows. Click to choose a degree."
    )
    error = errors.new[degree]
    off = _("Off the chart here: {error}", error=number(error)) if error > ys[1] else ""
    return Chart(_("Error against degree"), figure, note, unverified(errors.converged) or off)


def learning_chart(sample: Sample, errors: ByRows) -> Chart:
    xs, ys = axes.steady((0, len(sample.train))), error_range(sample.floor, sample.variance)
    series = [
        draw.line(errors.rows, errors.train, "train", _("train")),
        draw.line(errors.rows, errors.test, "test", _("test")),
        noise_floor(sample.curve),
    ]
    x = axes.linear(_("training rows"), xs, dtick=1 if len(sample.train) < 10 else None)
    figure = Figure(series, x, axes.log(MSE, ys))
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
