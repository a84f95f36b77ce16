"""Overfitting: training error only falls with the degree, while the error on new rows turns up."""

from dataclasses import replace
from typing import Any

from genlab.charts import errors, fits, weights
from genlab.charts.panels import Chart, Table, Verdict
from genlab.evaluation.verdicts import MARGIN, NEGLIGIBLE
from genlab.language import _, lazy_gettext
from genlab.lessons import fitting, overfitting, samples
from genlab.lessons.overfitting import sample
from genlab.numerals import number, percent
from genlab.settings import Choice, Items, Slider, Values
from genlab.ui import common
from genlab.ui.lesson import Click, Lesson, Row

DATA = {**common.CURVES, "mpg": lazy_gettext("Auto MPG")}

SETTINGS = [
    replace(common.DEGREE, default=20),
    Choice(
        "penalty",
        lazy_gettext("Penalty"),
        "none",
        {"none": lazy_gettext("None"), **common.PENALTIES},
    ),
    replace(common.ALPHA, enabled=lambda s: s.penalty != "none"),
    replace(common.L1_RATIO, shown=lambda s: s.penalty == "elasticnet"),
    common.data_menu("parabola", DATA, own=[0]),
    common.column_menu("x", "x", 0),
    replace(
        common.ROWS,
        adapt=lambda s: (
            {}
            if samples.generated(s)
            else dict.fromkeys(["default", "max"], len(samples.table(s, s.data)))
        ),
    ),
    common.NOISE,
    common.OUTLIERS,
    Slider(
        "test",
        lazy_gettext("Test share"),
        0.25,
        0.05,
        0.6,
        0.05,
        group=common.DATA,
        help=lazy_gettext("The rows that no fit sees."),
    ),
    common.SEED,
    Items(
        "added",
        lazy_gettext("Clear added points"),
        (),
        2,
        group=common.DATA,
        shown=lambda s: bool(s.added),
        cleared_by=("data", "x"),
    ),
    Items(
        "removed",
        lazy_gettext("Restore removed points"),
        (),
        1,
        group=common.DATA,
        shown=lambda s: bool(s.removed),
        cleared_by=("data", "seed"),
    ),
]


def penalty(s: Values) -> fitting.Penalty:
    return fitting.Penalty.of(s.penalty, s.alpha, s.l1_ratio)


def fitted(s: Values) -> fitting.Fit:
    return fitting.fit(sample(s), s.degree, penalty(s))


def verdict(s: Values) -> Verdict:
    detail = blame(fitted(s))
    fitness, model, best = overfitting.judge(sample(s), s.degree, penalty(s))
    facts = {
        "error": _("true MSE") if sample(s).curve else _("cross-validated MSE"),
        "new": number(model.new),
        "train": number(model.train),
        "rival": _("degree {degree}", degree=best.degree)
        if s.penalty == "none"
        else _("unpenalised degree {degree}", degree=best.degree),
        "best": number(best.new),
    }
    if fitness == "overfit" and sample(s).floor:
        sentence = _(
            "It has learned the noise: training MSE is {train}, but {error} is {new}, "
            "where {rival} gets {best}.",
            **facts,
        )
    elif fitness == "overfit":
        sentence = _(
            "Even with no noise it strays between its rows: training MSE is {train}, but {error} "
            "is {new}, where {rival} gets {best}.",
            **facts,
        )
    elif fitness == "underfit":
        sentence = _(
            "It is too stiff for the pattern: training MSE is {train} and {error} is {new}, "
            "where {rival} gets {best}.",
            **facts,
        )
    elif overfitting.out_of_reach(sample(s), model.new):
        sentence = _(
            "Its {error} is {new}, far above the noise floor, but from these rows no "
            "unpenalised degree does much better.",
            **facts,
        )
        return Verdict(_("The best of a poor lot."), sentence, detail)
    elif (model.degree, s.penalty) == (best.degree, "none"):
        sentence = _("No degree does better on new rows: {error} is {new}.", **facts)
    else:
        sentence = _(
            "It holds up on new rows: {error} is {new}, where {rival} gets {best}, "
            "the best of any degree.",
            **facts,
        )
    return common.judged(fitness, sentence, detail)


def blame(fit: fitting.Fit) -> str:
    if (point := fit.culprit) is None:
        return ""
    facts = {"x": number(point.x), "share": percent(point.share, 0), "mse": number(fit.test.mse)}
    if point.extrapolated:
        return _(
            "One extrapolated point, ringed at x = {x}, causes {share} of the test MSE of {mse}.",
            **facts,
        )
    return _("One point, ringed at x = {x}, causes {share} of the test MSE of {mse}.", **facts)


def scores(s: Values) -> Table:
    fit = fitted(s)
    rows = [
        [name, number(side.mse), number(side.mse**0.5), fits.r2_text(side)]
        for name, side in ((_("Train"), fit.train), (_("Test"), fit.test))
    ]
    return Table([_("Better is"), "MSE ↓", "RMSE ↓", "R² ↑"], rows)


def fit(s: Values) -> Chart:
    rows, result = sample(s), fitted(s)
    note = _("Click to add a training point. Click a point to remove it, or drag it.")
    if not result.unique:
        note = _("No unique fit: this is the lowest-degree curve through the mean at each x.")
    return Chart(_("The fit"), fits.fit_figure(rows, result), note, fits.fit_flag(rows, result))


def error_by_degree(s: Values) -> Chart:
    return errors.degree_chart(sample(s), overfitting.by_degree(sample(s), penalty(s)), s.degree)


def learning_curve(s: Values) -> Chart:
    return errors.learning_chart(sample(s), overfitting.by_rows(sample(s), s.degree, penalty(s)))


def coefficients(s: Values) -> Chart:
    values = fitted(s).weights
    scale = weights.Scale.holding(values, sample(s).variance ** 0.5)
    note = _("Degree 0 has no weights: it predicts the training mean.")
    if s.degree:
        note = _(
            "The largest is {largest}; {zeros} of {count} are exactly zero.",
            largest=number(abs(values).max()),
            zeros=(values == 0).sum(),
            count=s.degree,
        )
    return Chart(_("Weights of the standardised powers"), weights.bar_figure(values, scale), note)


def edit_points(s: Values, click: Click) -> dict[str, Any]:
    to = None if click.to_x is None or click.to_y is None else (click.to_x, click.to_y)
    pixel = click.x_per_pixel, click.y_per_pixel
    edits = samples.clicked(overfitting.drawn(s), s.added, s.removed, (click.x, click.y), to, pixel)
    return dict(zip(("added", "removed"), edits, strict=True))


LESSON = Lesson(
    title=lazy_gettext("Overfitting"),
    lead=lazy_gettext(
        "A more flexible curve never fits its own rows worse. New rows are another matter."
    ),
    settings=SETTINGS,
    layout=lambda s: [
        Row([verdict, scores], widths=(2, 1), height=0),
        Row([fit, error_by_degree], height=1.2),
        Row([coefficients, learning_curve]),
    ],
    clicks={fit: edit_points, error_by_degree: lambda s, at: {"degree": errors.degree_at(at.x)}},
    draggable=[fit],
    explanation=lazy_gettext("""
The rows are a pattern plus noise. A curve of too low a degree cannot follow the pattern: it
**underfits**, and is wrong on old and new rows alike. Each further power is one more way to bend
towards the training rows, and the fit cannot tell their noise from their pattern. New rows share
only the pattern, so on them those bends are mistakes: the curve **overfits**.

Training error therefore flatters an overfit. Only rows that the fit has never seen expose it, and
on those no model beats the **noise floor**, the noise's variance, except by luck.
"""),
    formula=r"\text{MSE} = \frac{1}{n}\sum_{i=1}^{n}\bigl(y_i - \hat f(x_i)\bigr)^2",
    things_to_try=[
        lazy_gettext(
            "Drag **Degree** up from 0. Training error never rises. Where does the true error turn?"
        ),
        lazy_gettext(
            "Choose the **Line** at degree 20 and find the one point behind the test error. "
            "Click it away: the test error drops, and the model is no better."
        ),
        lazy_gettext(
            "Mend a high degree in two ways: with more **Rows**, then with a **Ridge** penalty."
        ),
    ],
    method=lazy_gettext(
        """
The verdict compares the model with the unpenalised degree that does best on new rows. It is
**good** within {margin:.0%} of that error (plus {negligible:.1%} of the variance of y). Otherwise
it is **underfit** if its degree is no higher, or if at least half its extra error already shows on
the training rows; and **overfit** if neither holds. A good one whose true error is still over
twice the noise floor is only the best of a poor lot.

A small test set misleads, so the verdict never uses it. It uses the true error, integrated against
the known truth, or on a table {folds}-fold cross-validation of the training rows.
""",
        margin=MARGIN,
        negligible=NEGLIGIBLE,
        folds=overfitting.FOLDS,
    ),
)
