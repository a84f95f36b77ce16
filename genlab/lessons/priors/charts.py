"""Prior, likelihood and posterior for one weight."""

import numpy as np

from genlab.arrays import Floats
from genlab.charts import axes, draw
from genlab.charts.draw import Series
from genlab.charts.figure import Figure
from genlab.language import _
from genlab.lessons.priors.compute import MOST_ROWS, SIZES, Evidence, Prior

WEIGHTS = (-4.0, 4.0)


def _costs(evidence: Evidence, prior: Prior) -> tuple[Floats, list[Floats]]:
    """Weights, dense around each peak, and minus the log of each curve, with its least at zero."""
    near = np.linspace(-4, 4, 41)
    peaks = [peak + near / evidence.precision**0.5 for peak in (evidence.mle, evidence.mode(prior))]
    w = np.unique(np.concatenate([np.linspace(*WEIGHTS, 201), near * prior.scale, *peaks]))
    both = prior.cost(w) + evidence.cost(w)
    return w, [prior.cost(w), evidence.cost(w), both - both.min()]


def _curves(w: Floats, heights: list[Floats], names: tuple[str, str, str]) -> list[Series]:
    styles = [("class2", "longdash"), ("train", "solid"), ("fit", "solid")]
    return [
        draw.line(w, height, role, name, dash=dash, width=3 if role == "fit" else 2)
        for height, name, (role, dash) in zip(heights, names, styles, strict=True)
    ]


def _estimates(evidence: Evidence, prior: Prior, slope: float) -> list[Series]:
    mle, mode = evidence.mle, evidence.mode(prior)
    return [
        draw.upright(slope, "truth", _("true weight")),
        draw.points([mle], [1], "train", size=9),
        draw.points([mode], [1], "fit", size=9),
        draw.labels(
            [mle], [1.1 if abs(mle - mode) < 0.5 else 1.02], ["MLE"], "train", "top center"
        ),
        draw.labels([mode], [1.02], ["MAP"], "fit", "top center"),
    ]


def density_figure(evidence: Evidence, prior: Prior, slope: float) -> Figure:
    (w, costs), ys = _costs(evidence, prior), (0, 1.22)
    heights = [np.exp(-cost) for cost in costs]
    series = [
        draw.area(np.r_[w[0], w, w[-1]], np.r_[0, heights[2], 0], "fit-faint"),
        *_curves(w, heights, (_("prior"), _("likelihood"), _("posterior"))),
        *_estimates(evidence, prior, slope),
    ]
    y = axes.linear(_("density, scaled to a peak of 1"), ys, {0: "0", 0.5: "0.5", 1: "1"})
    return Figure(series, axes.linear(_("weight w"), WEIGHTS), y, margin={"l": 3.6})


def cost_figure(evidence: Evidence, prior: Prior) -> Figure:
    (w, costs), ys = _costs(evidence, prior), (-0.4, 10)
    series = _curves(w, costs, (_("penalty"), _("loss"), _("their sum")))
    series.append(draw.points([evidence.solved(prior)], [0], "test", _("solver"), size=11))
    y = axes.linear(_("minus log density, above its least"), ys)
    return Figure(series, axes.linear(_("weight w"), WEIGHTS), y, margin={"l": 3.6})


def lines_figure(evidence: Evidence, prior: Prior, slope: float) -> Figure:
    xs, reach = (
        np.array([-3.2, 3.2]),
        3 * float(np.ceil(np.hypot(slope, evidence.noise) - 0.1) or 1),
    )
    centred = xs - evidence.x.mean()
    series = [
        draw.points(evidence.x, evidence.y, "train", _("data"), opacity=0.6).unlisted(),
        draw.line(xs, slope * xs, "truth", _("truth"), width=1.5),
        draw.line(xs, evidence.y.mean() + evidence.mle * centred, "train", "MLE"),
        draw.line(xs, evidence.y.mean() + evidence.mode(prior) * centred, "fit", "MAP", width=3),
    ]
    return Figure(
        series, axes.linear("x", tuple(xs)), axes.linear("y", (-reach, reach)), margin={"l": 3.6}
    )


def growth_figure(estimates: Floats, rows: int, slope: float) -> Figure:
    xs, ys = (1.9, 1.05 * MOST_ROWS), (np.floor(min(slope, 0)) - 1.2, np.ceil(max(slope, 0)) + 1.2)
    series = [
        draw.level(slope, "truth", _("truth"), width=1.5),
        draw.line(SIZES, estimates[:, 0], "train", "MLE"),
        draw.line(SIZES, estimates[:, 1], "fit", "MAP", width=3),
        draw.upright(rows, "ink"),
    ]
    return Figure(
        series, axes.log(_("rows"), xs), axes.linear(_("estimate of w"), ys), margin={"l": 3.6}
    )
