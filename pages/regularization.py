"""Regularization: a price on large weights tames a flexible model."""

from dataclasses import replace
from typing import Any

import numpy as np

from genlab.arrays import Floats
from genlab.charts import errors, fits, heatmaps
from genlab.charts import figure as draw
from genlab.charts.fragility import gain_figure, picks_figure, shaken_figure
from genlab.charts.panels import UNVERIFIED, Chart, Verdict
from genlab.charts.weights import Scale, bar_figure, path_figure
from genlab.evaluation.sweep import Sweep
from genlab.language import _, later, ngettext, say
from genlab.lessons import fitting, fragility, regularization, samples
from genlab.lessons.regularization import ALPHAS
from genlab.models.terms import term_count
from genlab.numerals import number, short
from genlab.settings import Choice, Slider, Switch, Values
from genlab.ui import common
from genlab.ui.lesson import Click, Lesson, Row, each

KINDS = {"none": later("No penalty"), **common.PENALTIES}
TITLES = {
    "none": later("No penalty"),
    "l2": later("Ridge (L2)"),
    "l1": later("Lasso (L1)"),
    "elasticnet": later("Elastic net"),
}
TABLES = {"diabetes": later("Diabetes"), "mpg": later("Auto MPG")}
DATA = common.CURVES | TABLES
MOST_TERMS = 100
ALPHA_SIDE = heatmaps.Side("alpha", "alpha", ALPHAS.tolist(), [1e-6, 1e-3, 1, 1e3, 1e6], log=True)


def top_degree(s: Values) -> int:
    if common.generated(s):
        return 30
    columns = len(common.table(s, s.data).columns)
    return max(degree for degree in (1, 2, 3) if term_count(columns, degree) <= MOST_TERMS)


def with_rows(s: Values) -> bool:
    return s.view != "twins"


def drawn(s: Values) -> bool:
    return with_rows(s) and common.generated(s)


def degree_range(s: Values) -> dict[str, Any]:
    first = 10 if s.view == "jitter" else 20
    return {"max": top_degree(s), "default": first if common.generated(s) else 2}


tuning = common.viewing("penalties")

SETTINGS = [
    common.tabs(
        penalties=later("Four fits"),
        twins=later("Near-duplicate features"),
        jitter=later("Noisy inputs"),
    ),
    replace(common.DEGREE, min=1, adapt=degree_range, shown=with_rows),
    replace(common.ALPHA, adapt=lambda s: {} if with_rows(s) else {"default": 0.25}),
    common.L1_RATIO,
    Switch(
        "standardize",
        later("Standardise the terms"),
        True,
        shown=lambda s: with_rows(s) and not common.generated(s),
        help=later("Off, the penalty falls hardest on the terms whose values spread least."),
    ),
    Choice(
        "penalty",
        later("Penalty to tune"),
        "l1",
        common.PENALTIES,
        group=later("Choosing alpha"),
        shown=tuning,
    ),
    replace(
        common.FOLDS,
        group=later("Choosing alpha"),
        shown=tuning,
        adapt=lambda s: {"max": min(20, len(sample(s).train))},
    ),
    Choice(
        "data",
        later("Data"),
        "line",
        DATA,
        "menu",
        adapt=common.with_own(DATA, 0),
        group=later("Data"),
        shown=with_rows,
    ),
    Slider(
        "unlike",
        later("1 − correlation"),
        0.001,
        1e-4,
        1,
        0.1,
        log=True,
        group=later("Data"),
        shown=common.viewing("twins"),
        help=later("How much the near-duplicates differ from each other."),
    ),
    Slider(
        "jitter",
        later("Input noise"),
        0.01,
        1e-8,
        1,
        0.1,
        log=True,
        group=later("Data"),
        shown=common.viewing("jitter"),
        help=later("Added to each term, in its own standard deviations."),
    ),
    *(replace(one, shown=drawn) for one in (common.ROWS, common.NOISE, common.OUTLIERS)),
    common.SEED,
]


def sample(s: Values) -> samples.Sample:
    if not common.generated(s):
        return samples.draw(common.table(s, s.data), seed=s.seed)
    return samples.draw(s.data, rows=s.rows, noise=s.noise, outliers=s.outliers, seed=s.seed)


def penalty(s: Values, kind: str, alpha: float | None = None) -> fitting.Penalty:
    return fitting.Penalty.of(kind, alpha, s.l1_ratio, s.standardize or common.generated(s))


def fitted(s: Values, kind: str) -> fitting.Fit:
    return fitting.fit(sample(s), s.degree, penalty(s, kind, s.alpha))


def path(s: Values) -> regularization.Path:
    return regularization.path(sample(s), s.degree, penalty(s, s.penalty))


def surface(s: Values) -> Sweep:
    return regularization.surface(sample(s), top_degree(s), penalty(s, s.penalty), s.folds)


def verdict(s: Values) -> Verdict:
    result = regularization.along_alpha(surface(s), s.degree)
    assert result.simplest is not None
    best, simple = result.best["alpha"], result.simplest["alpha"]
    kept = np.count_nonzero(row := path(s).weights[simple == ALPHAS])
    sentence = ngettext(
        "Cross-validation is lowest at alpha {best} (MSE {mse}). The strongest penalty within "
        "one standard error is {simple}, with {kept} of {count} weight left.",
        "Cross-validation is lowest at alpha {best} (MSE {mse}). The strongest penalty within "
        "one standard error is {simple}, with {kept} of {count} weights left.",
        row.size,
        best=short(best),
        mse=number(result.validation.min()),
        simple=short(simple),
        kept=kept,
    )
    return Verdict(
        _("{penalty}, degree {degree}.", penalty=KINDS[s.penalty], degree=s.degree),
        sentence,
        conversion(s),
    )


def conversion(s: Values) -> str:
    other = regularization.lambdas(s.penalty, s.alpha, s.l1_ratio, sample(s).train.y)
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


def fit(s: Values, kind: str) -> Chart:
    rows, result = sample(s), fitted(s, kind)
    note = _(
        "MSE: train {train}, test {test}",
        train=number(result.train.mse),
        test=number(result.test.mse),
    )
    if common.generated(s):
        figure = fits.fit_figure(rows, result, small=True)
    else:
        figure = fits.residual_figure(rows, result)
        note += "\n" + _(
            "R²: train {train}, test {test}",
            train=number(result.train.r2),
            test=number(result.test.r2),
        )
    listed = {"none": ["train", "test"], "l2": ["truth", "fit"], "l1": ["extrapolation"]}
    return Chart(
        say(TITLES[kind]),
        draw.listing(figure, *listed.get(kind, [])),
        note,
        fits.fit_flag(rows, result),
    )


def weights(s: Values, kind: str) -> Chart:
    rows, result = sample(s), fitted(s, kind)
    # The three penalties share a scale, so that their bars can be compared.
    peers = [result] if kind == "none" else [fitted(s, other) for other in common.PENALTIES]
    scale = Scale.holding(np.concatenate([p.weights for p in peers]), rows.variance**0.5)
    names = () if common.generated(s) else regularization.names(rows, s.degree)
    title = ngettext(
        "{zeros} of {count} weight at zero",
        "{zeros} of {count} weights at zero",
        len(result.weights),
        zeros=(result.weights == 0).sum(),
    )
    tie = _("Not unique: lowest degree") if common.generated(s) else _("Not unique: least norm")
    flag = "" if result.unique else tie
    return Chart(title, bar_figure(result.weights, scale, names), flag=flag)


def paths(s: Values) -> Chart:
    result, now = path(s), fitted(s, s.penalty).weights
    scale = Scale.holding(result.weights, sample(s).variance ** 0.5)
    figure = path_figure(result.weights, ALPHAS, s.alpha, now, scale, errors.alpha_axis(ALPHAS))
    note = say(sample(s).data.credit) or _("One line for each weight. Click to set alpha.")
    return Chart(
        _("{penalty} paths", penalty=KINDS[s.penalty]), figure, note, unverified(result.converged)
    )


def cv_curve(s: Values) -> Chart:
    whole, top = surface(s), 1.7 * sample(s).variance
    result = regularization.along_alpha(whole, s.degree)
    limits = max(0.7 * whole.validation.min(), 1e-4 * top), max(top, 2 * whole.validation.min())
    figure = errors.cv_figure(
        result, ALPHAS, s.alpha, limits, np.count_nonzero(path(s).weights, axis=1)
    )
    note = _("Bars: one standard error. Top: weights left.")
    return Chart(_("Cross-validation"), figure, note, unverified(result.converged))


def degree_side(s: Values) -> heatmaps.Side:
    ticks = [1, 10, 20, 30] if common.generated(s) else []
    return heatmaps.Side("degree", _("degree"), range(1, top_degree(s) + 1), ticks)


def heat_map(s: Values) -> Chart:
    result = surface(s)
    figure = heatmaps.heat_figure(result, ALPHA_SIDE, degree_side(s), (s.alpha, s.degree))
    note = _(
        "Lowest at degree {degree}, alpha {alpha}. Click a cell to go there.",
        degree=result.best["degree"],
        alpha=short(result.best["alpha"]),
    )
    return Chart(_("CV MSE at every degree"), figure, note, unverified(result.converged))


def unverified(converged: Any) -> str:
    return (
        ""
        if converged.all()
        else _(
            "{unverified}: {failed} of {count}",
            unverified=UNVERIFIED,
            failed=(~converged).sum(),
            count=converged.size,
        )
    )


def set_alpha(s: Values, click: Click) -> dict[str, Any]:
    return {"alpha": ALPHA_SIDE.value_at(ALPHA_SIDE.position(click.x))}


def set_cell(s: Values, click: Click) -> dict[str, Any]:
    return {"alpha": ALPHA_SIDE.value_at(click.x), "degree": degree_side(s).value_at(click.y)}


def twin_weights(s: Values, kind: str) -> Floats:
    return fragility.twin_weights(
        1 - s.unlike, fitting.Penalty.of(kind, s.alpha, s.l1_ratio), s.seed
    )


def twin_verdict(s: Values) -> Verdict:
    lasso, net = (twin_weights(s, kind)[:, : fragility.TWINS] != 0 for kind in ("l1", "elasticnet"))
    sentence = ngettext(
        "Over {samples} samples, lasso keeps {lasso:.1f} of the {twins} near-duplicates on "
        "average, and makes {count} distinct choice. The elastic net keeps {net:.1f}.",
        "Over {samples} samples, lasso keeps {lasso:.1f} of the {twins} near-duplicates on "
        "average, and makes {count} distinct choices. The elastic net keeps {net:.1f}.",
        len(np.unique(lasso, axis=0)),
        samples=len(lasso),
        lasso=lasso.sum(axis=1).mean(),
        twins=fragility.TWINS,
        net=net.sum(axis=1).mean(),
    )
    detail = _(
        "The a features are copies of one cause of y, with a correlation of {correlation:.4g}. "
        "The n features are noise.",
        correlation=1 - s.unlike,
    )
    return Verdict(_("A zero does not mean irrelevant."), sentence, detail)


def picks(s: Values, kind: str) -> Chart:
    return Chart(
        _("{penalty} weights, sample by sample", penalty=KINDS[kind]),
        picks_figure(twin_weights(s, kind)),
    )


def first_picks(s: Values, kind: str) -> Chart:
    return Chart(
        _("{penalty} on the first sample", penalty=KINDS[kind]),
        bar_figure(twin_weights(s, kind)[0], Scale(2.5), fragility.NAMES, _("feature")),
    )


def shift(s: Values, kind: str) -> Floats:
    return fragility.shift(fitted(s, kind).weights, len(sample(s).train), s.jitter, s.seed)


def jitter_verdict(s: Values) -> Verdict:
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


def shaken(s: Values, kind: str) -> Chart:
    result, limits = fitted(s, kind), draw.padded(sample(s).data.y)
    noisy = result.train.predicted + shift(s, kind)
    lost = np.count_nonzero((noisy < limits[0]) | (noisy > limits[1]))
    figure = shaken_figure(result.train.predicted, shift(s, kind), limits)
    note = _(
        "Length of the weights: {length}", length=number(float(np.linalg.norm(result.weights)))
    )
    return Chart(
        say(TITLES[kind]),
        figure,
        note,
        _("{lost} of {count} off the chart", lost=lost, count=len(noisy)) if lost else "",
    )


def gains(s: Values) -> Chart:
    lengths = {
        name: np.linalg.norm(
            regularization.path(sample(s), s.degree, penalty(s, kind)).weights, axis=1
        )
        for kind, name in common.PENALTIES.items()
    }
    plain = float(np.linalg.norm(fitted(s, "none").weights))
    return Chart(
        _("Input noise is multiplied by the length of the weights"),
        gain_figure(ALPHAS, s.alpha, plain, lengths),
    )


SPARSE = ["l1", "elasticnet"]
LAYOUTS = {
    "penalties": [
        Row([verdict], height=0),
        Row(each(fit, KINDS), height=1.15),
        Row(each(weights, KINDS), height=0.75),
        Row([paths, cv_curve, heat_map], widths=(1, 1.05, 1.25), height=1.25),
    ],
    "twins": [
        Row([twin_verdict], height=0),
        Row(each(picks, SPARSE), height=1.8),
        Row(each(first_picks, SPARSE)),
    ],
    "jitter": [Row([jitter_verdict], height=0), Row(each(shaken, KINDS)), Row([gains])],
}

LESSON = Lesson(
    title=later("Regularization"),
    lead={
        "penalties": (
            later(
                "Wild curves need huge weights. Put a price on the weights, "
                "and the curve calms down."
            )
        ),
        "twins": later("Among features that say the same thing, which one lasso keeps is luck."),
        "jitter": later(
            "Huge weights work only by cancelling, and the least noise upsets the balance."
        ),
    },
    settings=SETTINGS,
    layout=lambda s: LAYOUTS[s.view],
    clicks={gains: set_alpha, paths: set_alpha, cv_curve: set_alpha, heat_map: set_cell},
    explanation=later("""
A penalty makes the fit pay for its weights. **Ridge** charges their squares, which shrinks them
overall and zeroes none. **Lasso** charges their sizes, which sets many to exactly zero. The
**elastic net** mixes the two. Too small an alpha overfits and too large a one underfits, so choose
it by cross-validation.
"""),
    formula=later(r"""\begin{aligned}
\text{ridge:}\quad & \text{RSS} + \alpha \textstyle\sum w_j^2 \\
\text{lasso:}\quad & \text{RSS}/2n + \alpha \textstyle\sum |w_j|
\end{aligned}"""),
    things_to_try=[
        later(
            "Drag **Alpha** from end to end. Lasso goes flat long before ridge: "
            "its loss is divided by 2n."
        ),
        later(
            "Click along the heat map. With the right alpha, "
            "how much does a high degree still cost?"
        ),
        later(
            "On **Auto MPG** at degree 1, raise alpha and switch standardising off and on. "
            "Unscaled, the penalty picks columns by their units."
        ),
    ],
    method=later("""
Every fit is the exact optimum, checked against its optimality conditions; a chart says so where
rounding prevents that. The terms are standardised inside each fold, the intercept is free, and the
bars show the weight for one standard deviation of each term.

Cross-validation uses only the training rows, three quarters of the whole. Scores near the minimum
cannot be told apart, so the **one-standard-error rule** takes the strongest penalty among them.
"""),
)
