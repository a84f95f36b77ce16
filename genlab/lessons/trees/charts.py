"""Trees' fits, and their errors along the depth, the number of trees and the rounds."""

import numpy as np

from genlab.arrays import Floats, Ints
from genlab.charts import axes, draw, errors, fits
from genlab.charts.axes import Axis
from genlab.charts.draw import Series
from genlab.charts.figure import Figure
from genlab.experiments.samples import Sample
from genlab.language import _
from genlab.lessons.trees import compute
from genlab.lessons.trees.compute import DEPTHS, GRID, ROUNDS, TREES, BoostingRun, Errors, ForestRun
from genlab.numerals import number

SHOWN_TREES = 10


def _over_x(series: list[Series], y: Axis) -> Figure:
    return Figure(series, axes.linear("x", axes.padded(GRID, 0.025)), y, margin={"l": 3.6})


def _with_truth(sample: Sample, behind: Series, *front: Series) -> Figure:
    truth = draw.line(*sample.truth, "truth", _("truth"), width=1.5)
    return _over_x([behind, truth, *front], axes.linear("y", fits.target_range(sample)))


def fit_figure(sample: Sample, curve: Floats, name: str) -> Figure:
    rows = fits.row_points(sample.train.X[:, 0], sample.train.y, size=5)
    return _with_truth(sample, rows, draw.line(GRID, curve, "fit", name))


def other_trees_figure(sample: Sample, curves: Floats) -> Figure:
    return _with_truth(sample, draw.line(GRID, curves, "fit-faint", _("single trees"), width=1))


def members_figure(sample: Sample, forest: ForestRun, depth: int, trees: int) -> Figure:
    shown = forest.members[depth - 1, : min(trees, SHOWN_TREES)]
    return _with_truth(
        sample,
        draw.line(GRID, shown, "fit-faint", _("single trees"), width=1),
        draw.line(GRID, forest.curve(depth, trees), "fit", _("forest")),
    )


def round_figure(sample: Sample, boosting: BoostingRun, rounds: int) -> Figure:
    reach = np.abs(boosting.targets[0]).max() or 1.0
    series = [
        fits.row_points(sample.train.X[:, 0], boosting.targets[rounds - 1], _("residual"), 5),
        draw.line(GRID, boosting.added[rounds - 1], "fit", _("this round’s tree")),
    ]
    return _over_x(series, axes.linear(_("residual"), axes.steady((-1.1 * reach, 1.1 * reach))))


def _depth_axis() -> Axis:
    ticks = {float(depth): str(depth) for depth in DEPTHS}
    return axes.linear(_("depth"), (0.6, compute.TOP_DEPTH + 0.4), ticks)


def _count_axis(title: str, counts: Ints) -> Axis:
    return axes.log(title, (0.92, 1.08 * counts[-1]))


def _error_axis(sample: Sample) -> Axis:
    """From zero, where a training error ends up, to past what memorising the noise scores."""
    top = max(2.6 * sample.floor, 0.3 * sample.variance)
    return axes.linear(errors.MSE, (0, axes.steady((0, top))[1]))


def error_flag(sample: Sample, true: Floats) -> str:
    """For the present model, where its true error is above the error charts."""
    off = true > _error_axis(sample).limits[1]
    return _("Off the chart to {furthest}", furthest=number(float(true))) if off else ""


def _error_figure(
    sample: Sample, values: Ints, found: Errors, now: int, x: Axis, *more: Series
) -> Figure:
    series = [
        errors.noise_floor(sample.curve),
        draw.line(values, found.train, "train", _("train")),
        draw.line(values, found.true, "truth", _("true MSE")),
        *more,
        draw.upright(now),
    ]
    return Figure(series, x, _error_axis(sample), margin={"l": 3.6})


def depth_figure(sample: Sample, found: Errors, depth: int) -> Figure:
    held = draw.line(DEPTHS, found.validation, "validation", _("validation"))
    return _error_figure(sample, DEPTHS, found, depth, _depth_axis(), held)


def trees_figure(sample: Sample, found: Errors, trees: int) -> Figure:
    held = draw.line(TREES, found.validation, "validation", _("validation"))
    return _error_figure(sample, TREES, found, trees, _count_axis(_("trees"), TREES), held)


def rounds_figure(sample: Sample, boosting: BoostingRun, rounds: int) -> Figure:
    found, stop = boosting.errors, boosting.stop
    held = draw.line(ROUNDS, found.validation, "validation", _("validation"))
    mark = draw.points(
        [stop], [found.validation[stop - 1]], "validation", _("early stop"), size=10, at_edge=True
    )
    x = _count_axis(_("rounds"), ROUNDS)
    return _error_figure(sample, ROUNDS, found, rounds, x, held, mark)


def leaves_figure(sample: Sample, leaves: Ints, depth: int) -> Figure:
    rows = len(sample.train)
    series = [
        draw.bars(DEPTHS, leaves, "fit-faint", _("leaves"), offset=-0.375),
        draw.bars([depth], [leaves[depth - 1]], "fit", "", offset=-0.375),  # on top, not beside
        draw.level(rows, "train", _("a leaf for every training row"), width=1.5),
    ]
    y = axes.linear(_("leaves"), (0, 1.08 * rows))
    return Figure(series, _depth_axis(), y, margin={"l": 3.6})


def averaging_figure(sample: Sample, forest: ForestRun, depth: int, trees: int) -> Figure:
    alone = forest.alone[:, :trees].mean(axis=1)
    series = [
        errors.noise_floor(sample.curve),
        draw.line(DEPTHS, alone, "variance", _("its trees, each alone"), dash="dot"),
        draw.line(DEPTHS, forest.errors.true[:, trees - 1], "fit", _("forest")),
        draw.upright(depth),
    ]
    return Figure(series, _depth_axis(), _error_axis(sample), margin={"l": 3.6})


def travel_figure(sample: Sample, boosting: BoostingRun, rounds: int) -> Figure:
    true, stop = float(compute.travel(compute.truth(sample))), boosting.stop
    series = [
        draw.level(true, "truth", _("truth"), width=1.5),
        draw.line(ROUNDS, boosting.travel, "fit", _("fit")),
        draw.points([stop], [boosting.travel[stop - 1]], "validation", _("early stop"), size=10),
        draw.upright(rounds),
    ]
    top = axes.steady((0, 1.05 * max(true, boosting.travel.max())))[1]
    y = axes.linear(_("total rise and fall"), (0, top))
    return Figure(series, _count_axis(_("rounds"), ROUNDS), y, margin={"l": 3.6})
