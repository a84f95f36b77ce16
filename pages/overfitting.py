"""Overfitting: training error only falls with the degree, while the error on new rows turns up."""

from dataclasses import replace
from math import floor, log10
from typing import Any

from genlab.charts import errors, fits, weights
from genlab.charts.panels import UNVERIFIED, Chart, Table, Verdict
from genlab.evaluation.verdicts import MARGIN, NEGLIGIBLE
from genlab.language import _, later, say
from genlab.lessons import fitting, overfitting, samples
from genlab.numerals import number, percent
from genlab.settings import Choice, Items, Slider, Values
from genlab.ui import common
from genlab.ui.lesson import Click, Lesson, Row

DATA = {**common.CURVES, "mpg": later("Auto MPG")}
REACH = 8  # pixels within which a click hits a point

SETTINGS = [
    replace(common.DEGREE, default=20),
    Choice("penalty", later("Penalty"), "none", {"none": later("None"), **common.PENALTIES}),
    replace(common.ALPHA, enabled=lambda s: s.penalty != "none"),
    replace(common.L1_RATIO, shown=lambda s: s.penalty == "elasticnet"),
    Choice(
        "data",
        later("Data"),
        "parabola",
        DATA,
        "menu",
        group=later("Data"),
        adapt=common.with_own(DATA, 0),
    ),
    common.column_menu("x", "x", 0),
    replace(
        common.ROWS,
        adapt=lambda s: (
            {}
            if common.generated(s)
            else dict.fromkeys(["default", "max"], len(common.table(s, s.data)))
        ),
    ),
    common.NOISE,
    common.OUTLIERS,
    Slider(
        "test",
        later("Test share"),
        0.25,
        0.05,
        0.6,
        0.05,
        group=later("Data"),
        help=later("The rows that no fit sees."),
    ),
    common.SEED,
    Items(
        "added",
        later("Clear added points"),
        (),
        2,
        group=later("Data"),
        shown=lambda s: bool(s.added),
        cleared_by=("data", "x"),
    ),
    Items(
        "removed",
        later("Restore removed points"),
        (),
        1,
        group=later("Data"),
        shown=lambda s: bool(s.removed),
        cleared_by=("data", "seed"),
    ),
]


def drawn(s: Values) -> samples.Sample:
    own = common.table(s, s.data) if s.data == common.OWN else None
    return samples.draw(
        own or s.data,
        columns=(own.columns[int(s.x)] if own else "horsepower",),
        rows=s.rows,
        noise=s.noise,
        outliers=s.outliers,
        test=s.test,
        seed=s.seed,
    )


def sample(s: Values) -> samples.Sample:
    return samples.edit(drawn(s), s.added, s.removed)


def penalty(s: Values) -> fitting.Penalty:
    return fitting.Penalty.of(s.penalty, s.alpha, s.l1_ratio)


def fitted(s: Values) -> fitting.Fit:
    return fitting.fit(sample(s), s.degree, penalty(s))


def verdict(s: Values) -> Verdict:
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
    if fitness == "overfit":
        sentence = _(
            "It has learned the noise: training MSE is {train}, but {error} is {new}, "
            "where {rival} gets {best}.",
            **facts,
        )
    elif fitness == "underfit":
        sentence = _(
            "It is too stiff for the pattern: training MSE is {train} and {error} is {new}, "
            "where {rival} gets {best}.",
            **facts,
        )
    elif (model.degree, s.penalty) == (best.degree, "none"):
        sentence = _("No degree does better on new rows: {error} is {new}.", **facts)
    else:
        sentence = _(
            "It holds up on new rows: {error} is {new}, where {rival} gets {best}, "
            "the best of any degree.",
            **facts,
        )
    label = say(common.FITNESS[fitness])
    return Verdict(label, sentence, blame(fitted(s)), "good" if fitness == "good" else "bad")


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
        [name, number(side.mse), number(side.mse**0.5), number(side.r2)]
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
    rows = sample(s)
    result = overfitting.by_degree(rows, penalty(s))
    note = say(rows.data.credit) or _(
        "True error is the MSE on endless new rows. Click to choose a degree."
    )
    off = result.new[s.degree] > errors.error_range(rows.floor, rows.variance)[1]
    flag = _("Off the chart here: {error}", error=number(result.new[s.degree])) if off else ""
    figure = errors.degree_figure(rows, result, s.degree)
    return Chart(
        _("Error against degree"), figure, note, flag if result.converged else say(UNVERIFIED)
    )


def learning_curve(s: Values) -> Chart:
    rows = sample(s)
    curve = overfitting.by_rows(rows, s.degree, penalty(s))
    last = curve.table["validation"].iloc[-1]
    off = last > errors.error_range(rows.floor, rows.variance)[1]
    flag = _("Test error ends above the chart, at {error}", error=number(last)) if off else ""
    note = _(
        "Fitted on more and more of the training rows, and always scored on the whole test set."
    )
    figure = errors.learning_figure(rows, curve)
    return Chart(
        _("Error against training rows"), figure, note, flag if curve.converged else say(UNVERIFIED)
    )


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
    """A click adds or removes a point. A drag moves one, which makes it an added training point."""
    rows, pixel = sample(s), (click.x_per_pixel, click.y_per_pixel)
    row = samples.row_at(rows, (click.x, click.y), (REACH * pixel[0], REACH * pixel[1]))
    added, removed = s.added, s.removed

    def point(*place: float) -> tuple[float, ...]:
        """With no more digits than a pixel can mean."""
        return tuple(round(v, -floor(log10(step))) for v, step in zip(place, pixel, strict=True))

    if row is not None and row >= rows.drawn:
        added = added[: row - rows.drawn] + added[row - rows.drawn + 1 :]
    elif row is not None:
        removed += ((row,),)
    if click.to_x is None or click.to_y is None:
        added += (point(click.x, click.y),) * (row is None)
    elif row is not None:
        added += (point(click.to_x, click.to_y),)
    samples.edit(drawn(s), added, removed)  # refuses to take the last points away
    return {"added": added, "removed": removed}


LESSON = Lesson(
    title=later("Overfitting"),
    lead=later(
        "A more flexible curve always fits its own rows better. New rows are another matter."
    ),
    settings=SETTINGS,
    layout=lambda s: [
        Row([verdict, scores], widths=(2, 1), height=0),
        Row([fit, error_by_degree], height=1.2),
        Row([coefficients, learning_curve]),
    ],
    clicks={fit: edit_points, error_by_degree: lambda s, at: {"degree": errors.degree_at(at.x)}},
    draggable=[fit],
    explanation=later("""
The rows are a pattern plus noise. A curve of too low a degree cannot follow the pattern: it
**underfits**, and is wrong on all rows alike. One of too high a degree follows the noise as well:
it **overfits**, and looks best on the very rows that it was fitted to. Only rows that the fit has
never seen can tell the two apart, and on average no model beats the noise on those.
"""),
    formula=r"\text{MSE} = \frac{1}{n}\sum_{i=1}^{n}\bigl(y_i - \hat f(x_i)\bigr)^2",
    things_to_try=[
        later(
            "Drag **Degree** up from 0. Training error only falls. Where does the true error turn?"
        ),
        later(
            "Choose the **Line** at degree 20 and find the one point behind the test error. "
            "Click it away: the test error drops, and the model is no better."
        ),
        later("Mend a high degree in two ways: with more **Rows**, then with a **Ridge** penalty."),
    ],
    method=later(
        """
The verdict compares the model with the unpenalised degree that does best on new rows. It is
**good** within {margin:.0%} of that error (plus {negligible:.1%} of the variance of y). Otherwise
it is **underfit** if its degree is no higher, or if half its extra error already shows on the
training rows; and **overfit** if neither holds.

A small test set misleads, so the verdict never uses it. It uses the true error, integrated against
the known truth, or on a table {folds}-fold cross-validation of the training rows.
""",
        margin=MARGIN,
        negligible=NEGLIGIBLE,
        folds=overfitting.FOLDS,
    ),
)
