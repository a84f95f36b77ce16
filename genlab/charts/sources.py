"""Fits and errors for a curve or for a table, which has no truth and no noise floor to draw."""

from genlab.arrays import Floats
from genlab.charts import axes, draw, errors, fits
from genlab.charts.axes import Range
from genlab.charts.draw import Series
from genlab.charts.figure import Figure
from genlab.data import Curve
from genlab.experiments.sources import Source, line
from genlab.language import _


def error_range(source: Source) -> Range:
    if isinstance(source, Curve):
        return errors.curve_error_range(source)
    return errors.error_range(source.floor, source.variance)


def noise_floor(source: Source) -> list[Series]:
    return [errors.noise_floor(source)] if isinstance(source, Curve) else []


def curves_figure(source: Source, behind: list[Series], fit: Floats | None) -> Figure:
    """A curve over `line(source)`, in front of other marks."""
    if isinstance(source, Curve):
        return fits.curves_figure(source, behind, fit)
    front = [] if fit is None else [draw.line(line(source), fit, "fit", _("fit"), width=2.5)]
    x = axes.of_column(source.data.columns[0], axes.padded(source.span, 0.025))
    return Figure(behind + front, x, axes.of_column(source.data.target, fits.target_range(source)))


def escape_flag(source: Source, curves: Floats) -> str:
    """How far off `curves_figure` the curves go, if they do."""
    if isinstance(source, Curve):
        return fits.escape_flag(source, curves)
    return fits.range_flag(curves.ravel(), fits.target_range(source))
