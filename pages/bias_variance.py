"""Bias and variance: a model can be wrong on average, or different every time."""

from dataclasses import replace
from typing import Any

import numpy as np

from genlab.charts import decomposition, errors, fits
from genlab.charts import figure as draw
from genlab.charts.panels import Chart, Verdict
from genlab.evaluation.bias_variance import BiasVariance
from genlab.language import _, later, ngettext
from genlab.lessons import bias_variance as lesson
from genlab.lessons import samples
from genlab.lessons.samples import LINE
from genlab.numerals import estimate, number, short
from genlab.settings import Choice, Slider, Values
from genlab.ui import common
from genlab.ui.lesson import Click, Lesson, Row

SHOWN = 25  # fits in a cloud
DIALS = {"degree": later("Degree"), "alpha": later("Ridge"), "k": later("Neighbours")}
trade_off = common.viewing("tradeoff")


def turning(dial: str) -> Any:
    return lambda s: trade_off(s) and s.dial == dial


SETTINGS = [
    common.tabs(tradeoff=later("The trade-off"), limits=later("Where “simpler is better” fails")),
    Choice("dial", later("What sets the flexibility"), "degree", DIALS, shown=trade_off),
    replace(common.DEGREE, default=5, max=lesson.TOP_DEGREE, shown=turning("degree")),
    replace(
        common.ALPHA,
        default=1e-4,
        shown=turning("alpha"),
        help=later("Ridge's alpha at degree {degree}.", degree=lesson.RIDGE_DEGREE),
    ),
    Slider(
        "k",
        "k",
        2,
        1,
        lesson.TOP_K,
        shown=turning("k"),
        adapt=lambda s: {"max": min(lesson.TOP_K, s.rows)},
    ),
    Slider("x", later("Dartboard at x"), 0.6, -3, 3, 0.05, shown=trade_off),
    Slider(
        "features",
        later("Features"),
        150,
        1,
        lesson.TOP_FEATURES,
        play=True,
        shown=common.viewing("limits"),
    ),
    replace(common.curve_menu("sine"), shown=trade_off),
    replace(
        common.ROWS, default=25, max=lesson.ROW_COUNTS[-1], help=later("In each training set.")
    ),
    common.NOISE,
    common.SEED,
]


def design(s: Values, data: str = "") -> lesson.Design:
    return lesson.Design(samples.curve(data or s.data, s.noise), s.rows, s.seed)


def current(s: Values) -> BiasVariance:
    return lesson.decompose(design(s), s.dial, (getattr(s, s.dial),), keep=True)


def place(s: Values) -> int:
    return int(np.abs(LINE - s.x).argmin())


def verdict(s: Values) -> Verdict:
    row = current(s).table.iloc[0]
    bias2, variance, noise = (round(row[name], 3) for name in ("bias2", "variance", "noise"))
    label = (
        _("Mostly bias.")
        if bias2 > 2 * variance
        else _("Mostly variance.")
        if variance > 2 * bias2
        else _("Balanced.")
    )
    sentence = _(
        "Bias² {bias2} + variance {variance} + noise {noise} = {total}.",
        bias2=number(bias2),
        variance=number(variance),
        noise=number(noise),
        total=number(bias2 + variance + noise),
    )
    detail = _(
        "Measured on fresh rows, over {draws} training sets, the error is {error}.",
        draws=lesson.DRAWS,
        error=estimate(row["error"], row["se"]),
    )
    return Verdict(label, sentence, detail)


def cloud(s: Values) -> Chart:
    result, curve = current(s), design(s).curve
    shown = result.predictions[0, :SHOWN]
    behind = [
        fits.cloud(curve, shown, _("one fit")),
        draw.upright(LINE[place(s)], fits.truth_range(curve), "faint"),
    ]
    figure = fits.curves_figure(curve, behind, result.mean[0], _("mean fit"), "bias")
    note = _(
        "The gap between the mean and the truth is bias; the spread is variance. "
        "Click to move the dartboard."
    )
    return Chart(
        _("Fits to {shown} training sets", shown=SHOWN),
        figure,
        note,
        fits.escape_flag(curve, shown),
    )


def dartboard(s: Values) -> Chart:
    result, curve, at = current(s), design(s).curve, place(s)
    truth = curve.truth(LINE)[at]
    misses, bias = result.predictions[0, :, at] - truth, result.mean[0, at] - truth
    reach = 3 * max(s.noise, 0.5)
    note = _(
        "Off centre by {bias}, with a scatter of {scatter}.",
        bias=number(round(bias, 9)),
        scatter=number(round(misses.std(), 9)),
    )
    flag = _("Most darts miss the board") if np.median(np.abs(misses)) > reach else ""
    return Chart(
        _("Predictions at x = {x}", x=short(round(LINE[at], 2))),
        decomposition.dartboard_figure(misses, bias, reach),
        note,
        flag,
    )


def stack(s: Values) -> Chart:
    values, curve = lesson.dial_values(s.dial, s.rows), design(s).curve
    table = lesson.decompose(design(s), s.dial, tuple(values)).table
    if s.dial == "alpha":
        x = errors.alpha_axis(np.array(values))
    else:
        x = draw.axis(
            _("degree (more flexible →)") if s.dial == "degree" else _("k (stiffer →)"),
            (values[0] - 0.2, values[-1] + 0.2),
        )
    top = 1.5 * curve.noise_floor + 1.05 * samples.signal_variance(curve)
    figure = decomposition.stack_figure(table, getattr(s, s.dial), top, x)
    return Chart(_("The three parts stack up to the measured error"), figure)


def rivals(s: Values) -> Chart:
    cubic = design(s, "cubic")
    result = lesson.decompose(cubic, "degree", (1, 3), keep=True)
    behind = [
        fits.cloud(cubic.curve, result.predictions[0, :12], _("lines"), "bias"),
        fits.cloud(cubic.curve, result.predictions[1, :12], _("cubics")),
    ]
    return Chart(
        _("A cubic truth, fitted by lines and by cubics"),
        fits.curves_figure(cubic.curve, behind, None),
    )


def rival_errors(s: Values) -> Chart:
    curve = design(s, "cubic").curve
    figure = decomposition.rivals_figure(curve, lesson.line_against_cubic(curve), s.rows)
    return Chart(_("More rows never rescue the line"), figure)


def rival_verdict(s: Values) -> Verdict:
    table = lesson.decompose(design(s, "cubic"), "degree", (1, 3), keep=True).table
    line, cubic = (table["bias2"] + table["variance"] + table["noise"]).round(12)
    sentence = _(
        "The line’s true MSE is {line}, of which {bias2} is bias². The cubic’s is {cubic}.",
        line=number(line),
        bias2=number(table["bias2"][0]),
        cubic=number(cubic),
    )
    return Verdict(_("Too simple is wrong too."), sentence)


def descent(s: Values) -> lesson.Descent:
    return lesson.double_descent(design(s, "sine"))


def descent_verdict(s: Values) -> Verdict:
    true = descent(s).true
    peak = s.rows // 2 + int(true[s.rows // 2 :].argmax())
    sentence = _(
        "True MSE peaks at {top} with {peak} features. With {features} it is {now}.",
        top=number(true[peak]),
        peak=peak + 1,
        features=s.features,
        now=number(true[s.features - 1]),
    )
    return Verdict(_("Double descent."), sentence)


def descent_fit(s: Values) -> Chart:
    result, curve = descent(s), design(s, "sine").curve
    rows, fit = draw.points(result.x, result.y, "train", _("train")), result.curves[s.features - 1]
    title = ngettext(
        "The smallest-weights fit on {count} wave",
        "The smallest-weights fit on {count} waves",
        s.features,
    )
    return Chart(title, fits.curves_figure(curve, [rows], fit), flag=fits.escape_flag(curve, fit))


def descent_errors(s: Values) -> Chart:
    figure = decomposition.descent_figure(design(s, "sine").curve, descent(s), s.features)
    return Chart(_("The error falls twice"), figure)


def set_dial(s: Values, click: Click) -> dict[str, Any]:
    warp = np.log if s.dial == "alpha" else float
    return {
        s.dial: min(lesson.dial_values(s.dial, s.rows), key=lambda v: abs(warp(v) - warp(click.x)))
    }


LAYOUTS = {
    "tradeoff": [
        Row([verdict], height=0),
        Row([cloud, dartboard], widths=(1.8, 1), height=1.25),
        Row([stack]),
    ],
    "limits": [
        Row([rival_verdict, descent_verdict], height=0),
        Row([rivals, descent_fit]),
        Row([rival_errors, descent_errors]),
    ],
}

LESSON = Lesson(
    title=later("Bias and variance"),
    lead={
        "tradeoff": (
            later(
                "Fit the same model to many training sets. Is it wrong on average, "
                "or different every time?"
            )
        ),
        "limits": (
            later(
                "Simplicity is no virtue in itself, and counting weights is a poor measure of it."
            )
        ),
    },
    settings=SETTINGS,
    layout=lambda s: LAYOUTS[s.view],
    clicks={
        cloud: lambda s, at: {"x": round(LINE[np.abs(LINE - at.x).argmin()], 2)},
        stack: set_dial,
    },
    explanation=later("""
Your training set is one of many that you might have drawn. **Bias** is how far the average of all
their fits is from the truth. **Variance** is how far they scatter around that average. Flexibility
usually trades the first for the second, and the noise is there whatever you do.

Yet with far more features than rows, many fits are perfect, and taking the one with the smallest
weights acts as a penalty. So the error can fall a second time.
"""),
    formula=(
        r"\mathbb E\,(y - \hat f)^2 = (\mathbb E \hat f - f)^2 + \operatorname{Var}\hat f + "
        r"\sigma^2"
    ),
    things_to_try=[
        later(
            "Drag **Degree** from 0 to 20. The darts go from a tight bunch off centre to a "
            "wide one "
            "on it."
        ),
        later(
            "Choose the **Cubic**. From degree 3 on the bias is gone, "
            "and each further degree only adds variance."
        ),
        later(
            "In the second view, **Play** the features. "
            "The wildest fit is the one that only just reaches every point."
        ),
    ],
    method=later(
        """
All {draws} training sets have the same evenly spaced x and fresh noise. These models'
predictions are linear in y, so bias², variance and the mean fit are exact; the dots are measured
separately, on fresh noisy rows.

Each dart takes its two coordinates from the misses of two different fits. The random features are
ever faster, fainter cosines with random phases, and their errors are medians over
{feature_draws} draws.
""",
        draws=lesson.DRAWS,
        feature_draws=lesson.FEATURE_DRAWS,
    ),
)
