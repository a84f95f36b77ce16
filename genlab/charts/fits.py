"""A fitted curve among its points, and residuals."""

from functools import lru_cache

import numpy as np

from genlab.arrays import Floats
from genlab.charts import axes, draw
from genlab.charts.axes import Range, shortened
from genlab.charts.draw import Series
from genlab.charts.figure import Figure
from genlab.charts.panels import unverified
from genlab.data import Curve
from genlab.experiments.fitting import Fit, Predicted
from genlab.experiments.samples import LINE, Sample
from genlab.language import _, lazy_gettext
from genlab.numerals import number

NOT_UNIQUE = lazy_gettext("No unique fit: lowest degree shown")


def target_range(sample: Sample) -> Range:
    """The y axis for the rows as drawn. It grows only for a point added outside it."""
    (low, high), added = sample.heights, sample.data.y[sample.drawn :]
    margin = 0.1 * ((high - low) or 1.0)
    return axes.steady((added.min(initial=low - margin), added.max(initial=high + margin)))


def fit_figure(sample: Sample, fit: Fit, *, small: bool = False) -> Figure:
    assert fit.curve is not None
    train, test = sample.train, sample.test
    xs, ys = axes.padded(sample.span, 0.025), target_range(sample)
    size, ringed = 4 if small else 6.5, [fit.worst_point] if fit.worst_point else []
    series = [
        _extrapolation(train.X.min(), train.X.max(), xs, ys),
        row_points(train.X[:, 0], train.y, size=size),
        draw.points(
            test.X[:, 0], test.y, "test", lazy_gettext("test"), size=size + 0.5, opacity=0.85
        ),
        draw.line(sample.line, fit.curve, "fit", lazy_gettext("fit"), width=2.5),
        draw.points(
            [c.x for c in ringed], [c.y for c in ringed], "test", size=17, symbol="circle-open"
        ),
    ]
    if sample.curve:
        series.insert(3, draw.line(*sample.truth, "truth", lazy_gettext("truth"), width=1.5))
    return Figure(series, axes.of_column(train.columns[0], xs), axes.of_column(train.target, ys))


def _extrapolation(first: float, last: float, xs: Range, ys: Range) -> Series:
    x = [[edge, end, end, edge] for edge, end in zip(xs, (first, last), strict=True)]
    y = [[ys[0], ys[0], ys[1], ys[1]]] * 2
    return draw.area(x, y, "shade", lazy_gettext("extrapolation"))


def _residual_ranges(sample: Sample) -> tuple[Range, Range]:
    reach = 3 * sample.variance**0.5
    return axes.padded(sample.heights, 0.1), (-reach, reach)


def residual_figure(sample: Sample, fit: Fit) -> Figure:
    xs, ys = _residual_ranges(sample)
    series = [
        draw.points(
            side.predicted,
            side.residuals,
            role,
            draw.ROW_SETS[role],
            size=4,
            opacity=0.6,
        )
        for role, side in (("train", fit.train), ("test", fit.test))
    ]
    series.append(draw.line(xs, [0, 0], "truth", width=1))
    x = axes.linear(_("predicted {target}", target=shortened(sample.data.target, 20)), xs)
    return Figure(series, x, axes.linear(_("residual"), ys))


def fit_flag(sample: Sample, fit: Fit) -> str:
    """What the picture alone would not tell."""
    if not fit.converged:
        return unverified(False)
    if fit.curve is None:
        xs, ys = _residual_ranges(sample)
        x, y = fit.test.predicted, fit.test.residuals
        lost = np.count_nonzero((x < xs[0]) | (x > xs[1]) | (np.abs(y) > ys[1]))
        return _("{lost} off the chart", lost=lost) if lost else ""
    return range_flag(fit.curve, target_range(sample))


@lru_cache(64)
def truth_range(curve: Curve) -> Range:
    """Room for the truth and nearly all of its noise."""
    truth, reach = curve.truth(LINE), 2.2 * curve.noise_floor**0.5
    return axes.steady(axes.padded([truth - reach, truth + reach], 0.05))


def curves_figure(
    curve: Curve,
    behind: list[Series],
    fit: Floats | None,
    name: str = lazy_gettext("fit"),
    role: str = "fit",
) -> Figure:
    """A curve over `LINE` and the truth, in front of other marks."""
    ys = truth_range(curve)
    series = [*behind, draw.line(LINE, curve.truth(LINE), "truth", _("truth"), width=1.5)]
    if fit is not None:
        series.append(draw.line(LINE, fit, role, name, width=2.5))
    x = axes.linear("x", axes.padded(LINE, 0.025))
    return Figure(series, x, axes.linear("y", ys), margin={"l": 3.4})


def cloud(curve: Curve, fits: Floats, name: str, role: str = "fit-faint") -> Series:
    """Many curves over `LINE` as one series."""
    return draw.line(LINE, fits, role, name, width=1)


def row_points(x: Floats, y: Floats, name: str = lazy_gettext("train"), size: float = 6) -> Series:
    return draw.points(x, y, "train", name, size=size, opacity=0.7)


def escape_flag(curve: Curve, fits: Floats) -> str:
    return range_flag(fits.ravel(), truth_range(curve))


def range_flag(values: Floats, limits: Range) -> str:
    """A warning for a curve that leaves `limits`, or ""."""
    furthest = values[np.abs(values - sum(limits) / 2).argmax()]
    return (
        ""
        if limits[0] <= furthest <= limits[1]
        else _("Off the chart to {furthest}", furthest=number(furthest))
    )


def r2_text(side: Predicted) -> str:
    """R² has no value on one row, or where y does not vary."""
    return _("undefined") if np.isnan(side.r2) else number(side.r2)
