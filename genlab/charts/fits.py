"""A fitted curve among its points, and residuals."""

from functools import lru_cache

import numpy as np

from genlab.arrays import Floats
from genlab.charts import figure as draw
from genlab.charts.figure import Figure, Range, Trace
from genlab.charts.panels import unverified
from genlab.charts.words import as_text
from genlab.data import Curve
from genlab.language import _, lazy_gettext
from genlab.lessons.fitting import Fit, Side
from genlab.lessons.samples import LINE, Sample
from genlab.numerals import number

NOT_UNIQUE = lazy_gettext("No unique fit: lowest degree shown")


def target_range(sample: Sample) -> Range:
    """The y axis for the rows as drawn. It grows only for a point added outside it."""
    (low, high), added = sample.heights, sample.data.y[sample.drawn :]
    margin = 0.1 * ((high - low) or 1.0)
    return draw.steady((added.min(initial=low - margin), added.max(initial=high + margin)))


def fit_figure(sample: Sample, fit: Fit, *, small: bool = False) -> Figure:
    assert fit.curve is not None
    train, test = sample.train, sample.test
    xs, ys = draw.padded(sample.span, 0.025), target_range(sample)
    size, blamed = 4 if small else 6.5, [fit.culprit] if fit.culprit else []
    traces = [
        _extrapolation(train.X.min(), train.X.max(), xs, ys),
        row_points(train.X[:, 0], train.y, size=size),
        draw.points(
            test.X[:, 0], test.y, "test", lazy_gettext("test"), size=size + 0.5, opacity=0.85
        ),
        draw.line(sample.line, draw.tamed(fit.curve, ys), "fit", lazy_gettext("fit"), width=2.5),
        draw.points(
            [c.x for c in blamed], [c.y for c in blamed], "test", size=17, symbol="circle-open"
        ),
    ]
    if sample.curve:
        traces.insert(3, draw.line(*sample.truth, "truth", lazy_gettext("truth"), width=1.5))
    return draw.figure(
        traces, draw.axis(as_text(train.columns[0]), xs), draw.axis(as_text(train.target), ys)
    )


def _extrapolation(first: float, last: float, xs: Range, ys: Range) -> Trace:
    x = [[edge, end, end, edge] for edge, end in zip(xs, (first, last), strict=True)]
    y = [[ys[0], ys[0], ys[1], ys[1]]] * 2
    return draw.area(draw.joined(x), draw.joined(y), "shade", lazy_gettext("extrapolation"))


def _residual_ranges(sample: Sample) -> tuple[Range, Range]:
    reach = 3 * sample.variance**0.5
    return draw.padded(sample.heights, 0.1), (-reach, reach)


def residual_figure(sample: Sample, fit: Fit) -> Figure:
    xs, ys = _residual_ranges(sample)
    traces = [
        draw.points(
            draw.tamed(side.predicted, xs),
            draw.tamed(side.residuals, ys),
            role,
            draw.SIDES[role],
            size=4,
            opacity=0.6,
        )
        for role, side in (("train", fit.train), ("test", fit.test))
    ]
    traces.append(draw.line(xs, [0, 0], "truth", width=1))
    x = draw.axis(_("predicted {target}", target=as_text(sample.data.target, 20)), xs)
    return draw.figure(traces, x, draw.axis(_("residual"), ys))


def fit_flag(sample: Sample, fit: Fit) -> str:
    """What the picture alone would not tell."""
    if not fit.converged:
        return unverified(False)
    if fit.curve is None:
        xs, ys = _residual_ranges(sample)
        x, y = fit.test.predicted, fit.test.residuals
        lost = np.count_nonzero((x < xs[0]) | (x > xs[1]) | (np.abs(y) > ys[1]))
        return _("{lost} off the chart", lost=lost) if lost else ""
    return _escape(fit.curve, target_range(sample))


@lru_cache(64)
def truth_range(curve: Curve) -> Range:
    """Room for the truth and nearly all of its noise."""
    truth, reach = curve.truth(LINE), 2.2 * curve.noise_floor**0.5
    return draw.steady(draw.padded([truth - reach, truth + reach], 0.05))


def curves_figure(
    curve: Curve,
    behind: list[Trace],
    fit: Floats | None,
    name: str = lazy_gettext("fit"),
    role: str = "fit",
) -> Figure:
    """A curve over `LINE` and the truth, in front of other marks."""
    ys = truth_range(curve)
    traces = [*behind, draw.line(LINE, curve.truth(LINE), "truth", _("truth"), width=1.5)]
    if fit is not None:
        traces.append(draw.line(LINE, draw.tamed(fit, ys), role, name, width=2.5))
    x = draw.axis("x", draw.padded(LINE, 0.025))
    return draw.figure(traces, x, draw.axis("y", ys), margin={"l": 3.4})


def cloud(curve: Curve, fits: Floats, name: str, role: str = "fit-faint") -> Trace:
    """Many curves over `LINE` as one trace."""
    y = draw.tamed(fits, truth_range(curve))
    x = np.broadcast_to(LINE, y.shape)
    return draw.line(
        draw.joined(x), draw.joined(y), role, name, width=1, hovertemplate=None, hoverinfo="skip"
    )


def row_points(x: Floats, y: Floats, name: str = lazy_gettext("train"), size: float = 6) -> Trace:
    return draw.points(x, y, "train", name, size=size, opacity=0.7)


def escape_flag(curve: Curve, fits: Floats) -> str:
    return _escape(fits.ravel(), truth_range(curve))


def _escape(values: Floats, limits: Range) -> str:
    furthest = values[np.abs(values - sum(limits) / 2).argmax()]
    return (
        ""
        if limits[0] <= furthest <= limits[1]
        else _("Off the chart to {furthest}", furthest=number(furthest))
    )


def r2_text(side: Side) -> str:
    """R² has no value on one row, or where y does not vary."""
    return _("undefined") if np.isnan(side.r2) else number(side.r2)
