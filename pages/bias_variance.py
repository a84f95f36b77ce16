"""Bias and variance: a model can be wrong on average, or different every time."""

from genlab.charts.heatmaps import Parameter
from genlab.charts.panels import Chart, Verdict
from genlab.experiments.samples import LINE
from genlab.language import _, lazy_gettext
from genlab.lessons.bias_variance import charts, compute
from genlab.lessons.bias_variance.scenarios import SCENARIOS
from genlab.lessons.bias_variance.script import script
from genlab.lessons.bias_variance.settings import BiasVarianceSettings, design, value
from genlab.numerals import estimate, number
from genlab.teaching.lesson import Changes, Click, Lesson, Row, View


def current(s: BiasVarianceSettings) -> compute.Decomposition:
    return compute.at(design(s), s.dial, value(s))


def direction(s: BiasVarianceSettings) -> str:
    richer, simpler = {
        "degree": (_("A higher degree"), _("A lower degree")),
        "alpha": (_("A smaller alpha"), _("A larger alpha")),
        "k": (_("A smaller k"), _("A larger k")),
    }[s.dial]
    return {
        "good": _("No other setting does much better."),
        "underfit": _("{move} can do better.", move=richer),
        "overfit": _("{move} can do better.", move=simpler),
        "neither": _("Both simpler and richer settings can do better."),
    }[compute.judge(design(s), s.dial, value(s))]


def verdict(s: BiasVarianceSettings) -> Verdict:
    now = current(s)
    bias2, variance, noise = (round(part, 3) for part in (now.bias2, now.variance, now.noise))
    if bias2 > 2 * variance:
        label = _("More bias than variance.")
    elif variance > 2 * bias2:
        label = _("More variance than bias.")
    else:
        label = _("Balanced.") if bias2 else _("No bias and no variance.")
    sentence = _(
        "Bias² {bias2} + variance {variance} + noise {noise} = {total}.",
        bias2=number(bias2),
        variance=number(variance),
        noise=number(noise),
        total=number(bias2 + variance + noise),
    )
    detail = _(
        "Measured on fresh rows, over {draws} training sets, the error is {error}. {advice}",
        draws=compute.DRAWS,
        error=estimate(now.error, now.se),
        advice=direction(s),
    )
    return Verdict(label, sentence, detail)


def cloud(s: BiasVarianceSettings) -> Chart:
    unique = s.dial != "degree" or s.degree < s.rows
    return charts.cloud_chart(design(s).curve, current(s), s.x, unique)


def dartboard(s: BiasVarianceSettings) -> Chart:
    return charts.dartboard_chart(design(s).curve, current(s), s.x)


def stack(s: BiasVarianceSettings) -> Chart:
    table = compute.along(design(s), s.dial).table
    figure = charts.stack_figure(design(s).curve, table, s.dial, value(s))
    return Chart(_("The three parts stack up to the measured error"), figure)


def rival_verdict(s: BiasVarianceSettings) -> Verdict:
    line, cubic = compute.line_and_cubic(design(s, "cubic"))
    sentence = _(
        "The line’s true MSE is {line}, of which {bias2} is bias². The cubic’s is {cubic}.",
        line=number(line.total),
        bias2=number(line.bias2),
        cubic=number(round(cubic.total, 12)),
    )
    if line.total <= cubic.total:
        return Verdict(_("With this much noise, the line wins."), sentence)
    return Verdict(_("Too simple is wrong too."), sentence)


def rivals(s: BiasVarianceSettings) -> Chart:
    cubic = design(s, "cubic")
    figure = charts.line_and_cubic_figure(cubic.curve, *compute.line_and_cubic(cubic))
    return Chart(_("A cubic truth, fitted by lines and by cubics"), figure)


def rival_errors(s: BiasVarianceSettings) -> Chart:
    curve = design(s, "cubic").curve
    figure = charts.errors_by_rows_figure(curve, compute.line_against_cubic(curve), s.rows)
    return Chart(_("More rows never rescue the line"), figure)


def descent(s: BiasVarianceSettings) -> compute.Descent:
    return compute.double_descent(design(s, "sine"))


def descent_verdict(s: BiasVarianceSettings) -> Verdict:
    true, peak = descent(s).true, descent(s).peak
    facts = {"features": s.features, "now": number(true[s.features - 1])}
    if peak is None:
        sentence = _(
            "True MSE has no clear second fall. With {features} features it is {now}.", **facts
        )
        return Verdict(_("No double descent here."), sentence)
    sentence = _(
        "True MSE peaks at {top} with {peak} features. With {features} it is {now}.",
        top=number(true[peak - 1]),
        peak=peak,
        **facts,
    )
    return Verdict(_("Double descent."), sentence)


def descent_fit(s: BiasVarianceSettings) -> Chart:
    return charts.descent_fit_chart(design(s, "sine").curve, descent(s), s.features)


def descent_errors(s: BiasVarianceSettings) -> Chart:
    figure = charts.descent_figure(design(s, "sine").curve, descent(s), s.features)
    return Chart(_("Error against features"), figure)


def set_parameter(s: BiasVarianceSettings, click: Click) -> Changes:
    values = compute.values_of(s.dial, s.rows)
    return {
        BiasVarianceSettings.declared[s.dial]: Parameter(
            s.dial, "", values, log=s.dial == "alpha"
        ).nearest(click.x)
    }


VIEWS = {
    "tradeoff": View(
        lazy_gettext(
            "Fit the same model to many training sets. Is it wrong on average, "
            "or different every time?"
        ),
        [
            Row([verdict], height=0),
            Row([cloud, dartboard], widths=(1.8, 1), height=1.25),
            Row([stack]),
        ],
    ),
    "limits": View(
        lazy_gettext(
            "Is the model with fewer weights always the safer one? Here are two test cases."
        ),
        [
            Row([rival_verdict, descent_verdict], height=0),
            Row([rivals, descent_fit]),
            Row([rival_errors, descent_errors]),
        ],
    ),
}

LESSON = Lesson(
    title=lazy_gettext("Bias and variance"),
    settings=BiasVarianceSettings,
    view=lambda s: VIEWS[s.view],
    scenarios=SCENARIOS,
    script=script,
    clicks={
        cloud: lambda s, at: {BiasVarianceSettings.x: round(LINE[charts.nearest(at.x)], 2)},
        stack: set_parameter,
    },
    explanation=lazy_gettext("""
Your training set is one of many that you might have drawn. **Bias** is how far the average of all
their fits is from the truth. **Variance** is their mean squared distance from that average.
Flexibility usually lowers the first and raises the second, and the noise is there whatever you do.

Yet with far more features than rows, many fits are perfect, and taking the one with the smallest
weights acts as a penalty. So the error can fall a second time.
"""),
    formula=(
        r"\mathbb E\,(y - \hat f)^2 = (\mathbb E \hat f - f)^2 + \operatorname{Var}\hat f + "
        r"\sigma^2"
    ),
    things_to_try=[
        lazy_gettext(
            "Drag **Degree** from 0 to 20. The darts go from a tight bunch off centre to a wide "
            "one around it."
        ),
        lazy_gettext(
            "Choose the **Cubic**. From degree 3 on the bias is gone, "
            "and each further degree only adds variance."
        ),
        lazy_gettext(
            "In the second view, **Play** the features. "
            "The wildest fits are those that only just reach every point."
        ),
    ],
    method=lazy_gettext(
        """
The formula holds at each x, over training sets and a new y; the page averages it over x. All
{draws} training sets have the same evenly spaced x and fresh noise. These models' predictions are
linear in y, so bias², variance and the mean fit are exact; the dots are measured separately, on
fresh noisy rows. Which way to move the slider is decided by the Overfitting page's rule, on the
sum of the three parts.

Each dart takes its two coordinates from the misses of two different fits. The random features are
ever faster, fainter cosines with random phases, and their errors are medians over {feature_draws}
draws.
""",
        draws=compute.DRAWS,
        feature_draws=compute.FEATURE_DRAWS,
    ),
)
