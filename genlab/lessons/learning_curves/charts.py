"""Training and test error against the number of rows, over many training sets."""

from genlab.arrays import Floats
from genlab.charts import axes, draw
from genlab.charts.errors import MSE, curve_error_range, noise_floor
from genlab.charts.figure import Figure
from genlab.data import Curve
from genlab.language import _
from genlab.lessons.learning_curves.compute import SIZES


def band_figure(curve: Curve, bands: Floats, rows: int) -> Figure:
    """Learning curves from percentiles shaped (low, middle or high; `SIZES`; train or test)."""
    low, middle, high = bands
    series = [noise_floor(curve), draw.upright(rows)]
    for side, role in enumerate(("train", "test")):
        line = draw.line(SIZES, middle[:, side], role, draw.ROW_SETS[role])
        series.append(line.between(low[:, side], high[:, side]))
    x = axes.log(_("training rows"), (1.9, SIZES[-1] * 1.05))
    return Figure(series, x, axes.log(MSE, curve_error_range(curve)))
