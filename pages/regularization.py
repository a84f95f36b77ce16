"""Regularization: a price on large weights tames a flexible model."""

import numpy as np

from genlab.arrays import Floats
from genlab.charts.panels import Chart, Verdict
from genlab.evaluation.sweep import Sweep
from genlab.experiments.fitting import Penalty
from genlab.language import _, lazy_gettext, ngettext
from genlab.lessons.regularization import charts, compute, fragility
from genlab.lessons.regularization.compute import ALPHAS
from genlab.lessons.regularization.fragility_charts import (
    first_picks_figure,
    gain_figure,
    input_noise_chart,
    picks_figure,
)
from genlab.lessons.regularization.scenarios import SCENARIOS
from genlab.lessons.regularization.script import script
from genlab.lessons.regularization.settings import (
    RegularizationSettings,
    fitted,
    penalty,
    sample,
    top_degree,
)
from genlab.numerals import number, short
from genlab.teaching import controls
from genlab.teaching.lesson import Changes, Click, Lesson, Row, View, each

KINDS = {"none": lazy_gettext("No penalty"), **controls.PENALTIES}
SPARSE = ["l1", "elasticnet"]


def path(s: RegularizationSettings, kind: str = "") -> compute.Path:
    return compute.path(sample(s), s.degree, penalty(s, kind or s.penalty))


def surface(s: RegularizationSettings) -> Sweep:
    return compute.surface(sample(s), top_degree(s), penalty(s, s.penalty), s.folds)


def verdict(s: RegularizationSettings) -> Verdict:
    result = compute.along_alpha(surface(s), s.degree)
    sentence = ngettext(
        "Cross-validation is lowest at alpha {best} (MSE {mse}). The strongest penalty within "
        "one standard error is {simple}, with {kept} of {count} weight left.",
        "Cross-validation is lowest at alpha {best} (MSE {mse}). The strongest penalty within "
        "one standard error is {simple}, with {kept} of {count} weights left.",
        path(s).weights.shape[1],
        best=short(ALPHAS[result.best]),
        mse=number(result.mean[result.best]),
        simple=short(ALPHAS[result.simplest]),
        kept=path(s).kept[result.simplest],
    )
    label = _("{penalty}, degree {degree}.", penalty=KINDS[s.penalty], degree=s.degree)
    return Verdict(label, sentence, conversion(s))


def conversion(s: RegularizationSettings) -> str:
    other = compute.lambdas(s.penalty, s.alpha, s.l1_ratio, sample(s).train.y)
    textbook, objective = {
        "l2": (f"λ = {short(other.l2)}", "RSS + λΣw²"),
        "l1": (f"λ = {short(other.l1)}", "RSS + λΣ|w|"),
        "elasticnet": (
            _("λ₁ = {l1} and λ₂ = {l2}", l1=short(other.l1), l2=short(other.l2)),
            "RSS + λ₁Σ|w| + λ₂Σw²",
        ),
    }[s.penalty]
    return _(
        "Your alpha of {alpha} is {textbook} in the textbook’s {objective}, "
        "and lambda = {strength} with alpha = {mix} in glmnet.",
        alpha=short(s.alpha),
        textbook=textbook,
        objective=objective,
        strength=short(other.glmnet),
        mix=short(other.glmnet_mix),
    )


def fit(s: RegularizationSettings, kind: str) -> Chart:
    return charts.fit_chart(sample(s), fitted(s, kind), kind)


def weights(s: RegularizationSettings, kind: str) -> Chart:
    peers = [fitted(s, peer) for peer in ([kind] if kind == "none" else controls.PENALTIES)]
    return charts.weights_chart(sample(s), s.degree, fitted(s, kind), peers, KINDS[kind])


def paths(s: RegularizationSettings) -> Chart:
    return charts.paths_chart(sample(s), path(s), s.alpha, fitted(s, s.penalty), KINDS[s.penalty])


def cv_curve(s: RegularizationSettings) -> Chart:
    whole = surface(s)
    result = compute.along_alpha(whole, s.degree)
    return charts.cv_chart(sample(s), whole, result, path(s), s.alpha, KINDS[s.penalty])


def heat_map(s: RegularizationSettings) -> Chart:
    return charts.surface_chart(surface(s), s.alpha, s.degree, KINDS[s.penalty])


def set_alpha(s: RegularizationSettings, click: Click) -> Changes:
    return {RegularizationSettings.alpha: charts.ALPHA_PARAMETER.nearest(click.x)}


def set_cell(s: RegularizationSettings, click: Click) -> Changes:
    degree = charts.degree_parameter(top_degree(s)).value_at(click.y)
    return {
        RegularizationSettings.alpha: charts.ALPHA_PARAMETER.value_at(click.x),
        RegularizationSettings.degree: degree,
    }


def duplicate_weights(s: RegularizationSettings, kind: str) -> Floats:
    return fragility.duplicate_weights(1 - s.unlike, Penalty.of(kind, s.alpha, s.l1_ratio), s.seed)


def twin_verdict(s: RegularizationSettings) -> Verdict:
    lasso, net = (fragility.Picks.of(duplicate_weights(s, kind)) for kind in SPARSE)
    label = _("A zero does not mean irrelevant.")
    if s.unlike == 1:
        label = _("Here no feature says anything about y.")
    elif lasso.kept == fragility.COPIES:
        label = _("Here lasso drops none of them.")
    sentence = ngettext(
        "Over {samples} samples, lasso keeps {lasso:.1f} of the {twins} copies on average, "
        "and makes {count} distinct choice. The elastic net keeps {net:.1f}.",
        "Over {samples} samples, lasso keeps {lasso:.1f} of the {twins} copies on average, "
        "and makes {count} distinct choices. The elastic net keeps {net:.1f}.",
        lasso.choices,
        samples=fragility.SAMPLES,
        lasso=lasso.kept,
        twins=fragility.COPIES,
        net=net.kept,
    )
    detail = _(
        "Features a1 to a4 are noisy copies of the one cause of y, with a correlation of "
        "{correlation:.4g} between any two; n1 to n4 are pure noise.",
        correlation=1 - s.unlike,
    )
    return Verdict(label, sentence, detail)


def picks(s: RegularizationSettings, kind: str) -> Chart:
    title = _("{penalty} weights, sample by sample", penalty=KINDS[kind])
    return Chart(title, picks_figure(duplicate_weights(s, kind)))


def first_picks(s: RegularizationSettings, kind: str) -> Chart:
    title = _("{penalty} on the first sample", penalty=KINDS[kind])
    return Chart(title, first_picks_figure(duplicate_weights(s, kind)[0]))


def shift(s: RegularizationSettings, kind: str) -> Floats:
    return fragility.shift(fitted(s, kind).weights, len(sample(s).train), s.jitter, s.seed)


def jitter_verdict(s: RegularizationSettings) -> Verdict:
    plain, ridge = (number(np.sqrt(np.mean(shift(s, kind) ** 2))) for kind in ("none", "l2"))
    sentence = _(
        "Noise of {jitter} on each standardised term moves the unpenalised predictions by "
        "{plain} and ridge’s by {ridge} (root mean square).",
        jitter=short(s.jitter),
        plain=plain,
        ridge=ridge,
    )
    detail = _(
        "For scale, the standard deviation of {target} is {spread}.",
        target=sample(s).data.target,
        spread=number(sample(s).variance ** 0.5),
    )
    return Verdict(_("Weights are amplifiers."), sentence, detail)


def shaken(s: RegularizationSettings, kind: str) -> Chart:
    return input_noise_chart(sample(s), fitted(s, kind), shift(s, kind), charts.TITLES[kind])


def gains(s: RegularizationSettings) -> Chart:
    penalised = {name: path(s, kind) for kind, name in controls.PENALTIES.items()}
    figure = gain_figure(s.alpha, fitted(s, "none"), penalised)
    return Chart(_("Input noise is multiplied by the length of the weights"), figure)


VIEWS = {
    "penalties": View(
        lazy_gettext("Wild curves need huge weights. What happens if we put a price on them?"),
        [
            Row([verdict], height=0),
            Row(each(fit, KINDS), height=1.15),
            Row(each(weights, KINDS), height=0.75),
            Row([paths, cv_curve, heat_map], widths=(1, 1.05, 1.25), height=1.25),
        ],
    ),
    "twins": View(
        lazy_gettext("Among features that say the same thing, which one lasso keeps is luck."),
        [
            Row([twin_verdict], height=0),
            Row(each(picks, SPARSE), height=1.8),
            Row(each(first_picks, SPARSE)),
        ],
    ),
    "jitter": View(
        lazy_gettext(
            "Huge weights work only by cancelling, and the least noise upsets the balance."
        ),
        [Row([jitter_verdict], height=0), Row(each(shaken, KINDS)), Row([gains])],
    ),
}

LESSON = Lesson(
    title=lazy_gettext("Regularization"),
    settings=RegularizationSettings,
    view=lambda s: VIEWS[s.view],
    scenarios=SCENARIOS,
    script=script,
    clicks={gains: set_alpha, paths: set_alpha, cv_curve: set_alpha, heat_map: set_cell},
    explanation=lazy_gettext("""
Least squares pays only for RSS, the sum of its squared errors on the n training rows. A penalty
makes it pay for its weights too. **Ridge** charges their squares, which shrinks them overall and
zeroes none. **Lasso** charges their absolute values, which can set many to exactly zero. The
**elastic net** mixes the two. Too small an alpha overfits and too large a one underfits, so choose
it by cross-validation.
"""),
    formula=lazy_gettext(r"""\begin{aligned}
\text{ridge:}\quad & \text{RSS} + \alpha \textstyle\sum w_j^2 \\
\text{lasso:}\quad & \tfrac{1}{2n}\text{RSS} + \alpha \textstyle\sum |w_j|
\end{aligned}"""),
    things_to_try=[
        lazy_gettext(
            "Drag **Alpha** from end to end. Lasso goes flat long before ridge comes close. "
            "Its RSS is divided by 2n, so the same alpha is a far stronger penalty."
        ),
        lazy_gettext(
            "Click along the heat map. With the right alpha, "
            "how much does a high degree still cost?"
        ),
        lazy_gettext(
            "On **Auto MPG** at degree 1, raise alpha and switch standardising off and on. "
            "Unscaled, the penalty picks columns by their units."
        ),
    ],
    method=lazy_gettext("""
Every fit is the exact optimum, checked against its optimality conditions; a chart says so where
rounding prevents that. The terms are standardised inside each fold, the intercept is free, and the
bars show the weight for one standard deviation of each term.

Cross-validation uses only the training rows, three quarters of the whole. Scores near the minimum
cannot be told apart, so the **one-standard-error rule** takes the strongest penalty whose score is
within one standard error of it.

Input noise is added to each term separately. An error in x itself would move all its powers
together, and is magnified only by the curve's slope.
"""),
)
