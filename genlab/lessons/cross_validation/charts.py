"""Folds and their scores, graded protocols, and leakage."""

import numpy as np

from genlab.arrays import Floats
from genlab.charts import axes, draw, fits, sources
from genlab.charts.classes import class_points
from genlab.charts.errors import MSE
from genlab.charts.figure import Figure
from genlab.charts.panels import Chart, Table
from genlab.data import Dataset
from genlab.experiments.sources import Source, line
from genlab.language import _, pgettext, translate
from genlab.lessons.cross_validation import leakage, protocols
from genlab.lessons.cross_validation.folds import DEGREES, CrossValidation
from genlab.numerals import estimate, number


def _fold_ticks(folds: int) -> dict[float, str]:
    return {i: str(i) for i in range(1, folds + 1) if folds <= 10 or i == 1 or i % 10 == 0}


def _yardstick(cv: CrossValidation) -> str:
    return _("on the other rows") if cv.held_out else _("true")


def diagram_figure(cv: CrossValidation) -> Figure:
    """A line for each fold and a cell for each row. Strata or groups are marked along the top."""
    folds, rows = len(cv.splits), len(cv.data)
    roles = np.zeros((folds, rows), dtype=np.intp)
    for fold, (train, held) in zip(roles, cv.splits, strict=True):
        fold[train], fold[held] = 1, 2
    cells = draw.cells(
        range(1, rows + 1),
        range(1, folds + 1),
        roles,
        _("role"),
        (0, 2),
        ["paper", "sure1", "validation"],
        names=[_("unused"), _("train"), _("validation")],
        xgap=1,
        ygap=1 if folds <= 30 else 0,
    )
    series = [
        cells,
        draw.key("sure1", _("train")),
        draw.key("validation", _("validation")),
    ]
    above = 0.5 - 0.05 * folds
    for kind in range(0 if cv.kinds is None else 3):
        x = 1 + np.flatnonzero(np.asarray(cv.kinds) % 3 == kind)
        series.append(draw.points(x, np.full(len(x), above), f"class{kind}", size=6))
    x_axis = axes.linear(_("rows, in order of x"), (0.5, rows + 0.5), showgrid=False)
    ys = (folds + 0.5, 0.5 if cv.kinds is None else 0.5 - 0.1 * folds)
    return Figure(
        series,
        x_axis,
        axes.linear(_("fold"), ys, _fold_ticks(folds), showgrid=False),
        margin={"l": 3.4},
    )


def fold_fits_chart(source: Source, cv: CrossValidation, degree: int) -> Chart:
    data, curves = cv.data, cv.curves[:, degree]
    behind = [
        fits.row_points(data.X[:, 0], data.y, pgettext("not their number", "rows")),
        draw.line(line(source), curves, "fit", _("a fold’s fit"), width=1),
    ]
    note = _("{folds} fits, each scored on the rows that it did not see.", folds=len(curves))
    unique = all(len(np.unique(data.X[train])) > degree for train, _held in cv.splits)
    flag = sources.escape_flag(source, curves) if unique else translate(fits.NOT_UNIQUE)
    return Chart(_("Each fold’s fit"), sources.curves_figure(source, behind, None), note, flag)


def fold_scores_chart(source: Source, cv: CrossValidation, degree: int) -> Chart:
    scores, true = (
        np.asarray(cv.result.fold_scores)[degree],
        cv.true[degree],
    )
    xs, ys = (0.4, len(scores) + 0.6), sources.error_range(source)
    ys = (ys[0] / 4, ys[1] / 2)
    series = [
        draw.points(
            np.arange(1, len(scores) + 1),
            scores,
            "validation",
            _("fold"),
            size=8,
            at_edge=True,
        ),
        draw.level(scores.mean(), "validation", _("mean")),
        draw.level(true, "truth", _yardstick(cv)),
    ]
    x = axes.linear(_("fold"), xs, _fold_ticks(len(scores)))
    note = _(
        "From {least} to {most}. Those off the scale sit at its edge.",
        least=number(scores.min()),
        most=number(scores.max()),
    )
    return Chart(_("Each fold’s score"), Figure(series, x, axes.log(MSE, ys)), note)


def cv_degree_figure(source: Source, cv: CrossValidation, degree: int) -> Figure:
    result, xs, ys = cv.result, (-0.4, DEGREES[-1] + 0.4), sources.error_range(source)
    mean, best = result.validation, cv.pick
    series = [
        draw.line(DEGREES, mean, "validation", _("CV ± SE")).between(
            mean - result.se, mean + result.se, "upright bars"
        ),
        draw.line(DEGREES, cv.true, "truth", _yardstick(cv)),
        *sources.noise_floor(source),
        draw.upright(degree),
        draw.points([best], [mean[best]], "ink", _("pick"), size=12, symbol="star"),
    ]
    return Figure(series, axes.linear(_("degree"), xs), axes.log(MSE, ys))


def _scattered(values: Floats) -> tuple[Floats, Floats]:
    """Each column's values, and places spread out around its number so that all of them show."""
    spread = np.linspace(-0.25, 0.25, len(values))[:, None]
    return values.ravel(), (np.arange(values.shape[1]) + spread).ravel()


def protocol_figure(trials: protocols.Trials) -> Figure:
    misses, places = trials.optimism, np.arange(len(protocols.NAMES))
    reach = 1.1 * max(np.quantile(np.abs(misses), 0.98), 1e-9)
    series = [
        draw.points(*_scattered(misses), "muted", _("one sample"), size=3.5, opacity=0.5),
        draw.upright(0, "truth", _("honest")),
        draw.points(misses.mean(axis=0), places, "fit", _("mean"), size=13, symbol="diamond"),
    ]
    x = axes.linear(
        _("← too gloomy          true MSE minus reported MSE          flatters →"), (-reach, reach)
    )
    y = axes.categories(_("method"), protocols.NAMES, down=True)
    return Figure(series, x, y, margin={"l": 11.5})


def protocol_table(trials: protocols.Trials) -> Table:
    columns = {
        _("Method"): map(translate, protocols.NAMES),
        _("Flatters by (0 is honest)"): map(
            estimate, trials.optimism.mean(axis=0), trials.se, strict=True
        ),
        _("Varies by (SD) ↓"): map(number, trials.optimism.std(axis=0, ddof=1)),
        _("True MSE of its pick ↓"): map(number, trials.true.mean(axis=0)),
        _("Fits ↓"): map("{:,}".format, trials.fits),
    }
    return Table(list(columns), list(zip(*columns.values(), strict=True)))


def leak_figure(scores: Floats, kept: int) -> Figure:
    xs, ys, counts = (0.95, 1.05 * leakage.KEPT[-1]), (0.2, 1.02), leakage.KEPT
    low, high = np.quantile(scores, [0.1, 0.9], axis=1)
    series = [draw.level(0.5, "truth", _("chance"), width=1.5), draw.upright(kept)]
    for side, (role, name) in enumerate(
        [("test", _("before the split")), ("validation", _("inside the folds"))]
    ):
        mean = draw.line(counts, scores[..., side].mean(axis=1), role, name)
        series.append(mean.between(low[:, side], high[:, side]))
    y = axes.linear(_("CV accuracy (higher is better)"), ys, tickformat=".0%")
    return Figure(series, axes.log(_("features kept"), xs, most=7), y)


def selected_features_figure(data: Dataset) -> Figure:
    reach = max(6, 3 * np.ceil(np.abs(data.X).max() / 2.9))
    x, y = (axes.linear(name, (-reach, reach)) for name in data.columns)
    return Figure(class_points(data, size=9), x, y, margin={"l": 3.6})
