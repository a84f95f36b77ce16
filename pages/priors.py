"""Priors: a penalty is a belief about the weights, held before seeing the data."""

from genlab.charts.panels import Chart, Verdict
from genlab.language import _, lazy_gettext
from genlab.lessons.priors import charts, compute
from genlab.lessons.priors.scenarios import SCENARIOS
from genlab.lessons.priors.script import script
from genlab.lessons.priors.settings import PriorsSettings, evidence, prior
from genlab.numerals import number, short
from genlab.teaching import controls
from genlab.teaching.lesson import Lesson, Row, View


def verdict(s: PriorsSettings) -> Verdict:
    rows, belief = evidence(s), prior(s)
    name, rule = (_("lasso"), "σ²/(n·b)") if belief.laplace else (_("ridge"), "σ²/τ²")
    sentence = _(
        "The rows alone say {mle} (the MLE). The prior pulls that to {mode} (the MAP).",
        mle=number(rows.mle),
        mode=number(rows.mode(belief)),
    )
    detail = _(
        "The {name} solver, at alpha = {rule} = {alpha}, "
        "knows nothing of priors and finds {solved}.",
        name=name,
        rule=rule,
        alpha=short(rows.alpha(belief)),
        solved=number(rows.solved(belief)),
    )
    label = (
        _("A Laplace prior gives lasso.") if belief.laplace else _("A Gaussian prior gives ridge.")
    )
    return Verdict(label, sentence, detail)


def densities(s: PriorsSettings) -> Chart:
    off = abs(mle := evidence(s).mle) > charts.WEIGHTS[1]
    figure = charts.density_figure(evidence(s), prior(s), s.weight)
    return Chart(
        _("Prior × likelihood ∝ posterior"),
        figure,
        flag=_("The MLE is off the chart, at {mle}", mle=number(mle)) if off else "",
    )


def costs(s: PriorsSettings) -> Chart:
    return Chart(_("Minus their logs"), charts.cost_figure(evidence(s), prior(s)))


def lines(s: PriorsSettings) -> Chart:
    return Chart(
        _("The rows and both estimates"),
        charts.lines_figure(evidence(s), prior(s), s.weight),
    )


def growth(s: PriorsSettings) -> Chart:
    estimates = compute.estimates(s.weight, s.noise, s.seed, prior(s))
    return Chart(
        _("With more rows, the prior matters less"),
        charts.growth_figure(estimates, s.rows, s.weight),
    )


VIEW = View(
    lazy_gettext(
        "Where do penalties come from? Believe that weights are small, "
        "and take the most probable ones."
    ),
    [
        Row([verdict], height=0),
        Row([densities, costs], widths=(1.3, 1), height=1.15),
        Row([growth, lines], widths=(1.3, 1)),
    ],
)

LESSON = Lesson(
    title=lazy_gettext("Priors"),
    settings=PriorsSettings,
    view=lambda s: VIEW,
    scenarios=SCENARIOS,
    script=script,
    clicks={growth: controls.sets(PriorsSettings.rows)},
    explanation=lazy_gettext("""
The **likelihood** says how well each weight explains the rows; its peak is the maximum likelihood
estimate, the **MLE**, which under Gaussian noise is least squares. The **prior** says what you
believed before. Their product, rescaled, is the **posterior**, whose peak is the maximum a
posteriori estimate, the **MAP**. Take minus the log, and the product becomes a sum: squared error
plus a penalty. With a Gaussian prior the MAP is ridge, and with a Laplace prior it is lasso.
"""),
    formula=lazy_gettext(r"""\begin{aligned}
\text{Gaussian:}\quad & \text{RSS}/(2\sigma^2) + w^2/(2\tau^2) \\
\text{Laplace:}\quad & \text{RSS}/(2\sigma^2) + |w|/b
\end{aligned}"""),
    things_to_try=[
        lazy_gettext("Press **Play**. The likelihood narrows, and the MAP closes in on the MLE."),
        lazy_gettext(
            "Choose **Laplace** and narrow the prior until the MAP snaps to zero. "
            "Can the Gaussian do that?"
        ),
        lazy_gettext(
            "Set the **True weight** near 0 and press **New sample** a few times. "
            "Which estimate is closer?"
        ),
    ],
    method=lazy_gettext("""
The rows follow y = w·x + noise, with Gaussian noise of known size σ. The intercept is fitted too,
with a flat prior, just as the penalties leave it free.

The MAP is worked out from the posterior alone, and the solver's answer from alpha alone, on
unscaled x. The Laplace prior's zero belongs to the peak alone: the posterior gives a weight of
exactly zero no probability, and its mean is not zero.
"""),
)
