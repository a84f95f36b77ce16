"""Training and test error against the number of rows, over many training sets."""

from genlab.arrays import Floats
from genlab.charts import axes, draw, sources
from genlab.charts.errors import MSE
from genlab.charts.figure import Figure
from genlab.language import _
from genlab.lessons.learning_curves.compute import Experiment


def band_figure(setup: Experiment, bands: Floats, rows: int) -> Figure:
    """Learning curves from percentiles shaped (low, middle or high; sizes; train or test)."""
    (low, middle, high), sizes = bands, setup.sizes
    series = [*sources.noise_floor(setup.source), draw.upright(rows)]
    for side, role in enumerate(("train", "test")):
        line = draw.line(sizes, middle[:, side], role, draw.ROW_SETS[role])
        series.append(line.between(low[:, side], high[:, side]))
    x = axes.log(_("training rows"), (1.9, sizes[-1] * 1.05))
    return Figure(series, x, axes.log(MSE, sources.error_range(setup.source)))
