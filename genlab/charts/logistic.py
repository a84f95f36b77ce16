"""A logistic model's errors against degree, and its weights as training goes on."""

import numpy as np

from genlab.arrays import Floats
from genlab.charts import figure as draw
from genlab.charts.figure import Axis, Figure
from genlab.language import _
from genlab.lessons.logistic import DEGREES, STEPS, WATCHED, Training


def misread_figure(errors: Floats, degree: int) -> Figure:
    ys = (-0.01, 0.3 if errors.max() < 0.3 else max(0.6, 1.03 * errors.max()))
    traces = [
        draw.line(DEGREES, errors[0], "train", _("train")),
        draw.line(DEGREES, errors[1], "test", _("test")),
        draw.cursor(degree, ys),
    ]
    x = draw.axis(_("degree"), (0.7, DEGREES[-1] + 0.3), dtick=1)
    return draw.figure(traces, x, draw.axis(_("misread (lower is better)"), ys, tickformat=".0%"))


def _over_steps(free: Floats, held: Floats, step: int, ys: draw.Range, y: Axis) -> Figure:
    traces = [
        draw.line(WATCHED, free, "ink", _("no penalty"), dash="longdash"),
        draw.line(WATCHED, held, "fit", _("penalised")),
        draw.upright(step, ys, "muted"),
    ]
    return draw.figure(
        traces, draw.log_axis(_("steps of gradient descent"), (1, 1.05 * STEPS), most=5), y
    )


def growth_figure(free: Training, held: Training, optimum: float, step: int) -> Figure:
    ys = (0, 1.08 * free.size.max())
    figure = _over_steps(
        free.size[WATCHED], held.size[WATCHED], step, ys, draw.axis(_("length of the weights"), ys)
    )
    figure["data"].append(draw.points([STEPS], [optimum], "test", _("solver"), size=10))
    return figure


def loss_figure(free: Training, held: Training, step: int) -> Figure:
    ys = (10 ** np.floor(np.log10(free.loss.min())), 1.0)
    return _over_steps(
        free.loss, held.loss, step, ys, draw.log_axis(_("log loss (lower is better)"), ys)
    )
