"""Overfitting: training error only falls with the degree, while the error on new rows turns up."""

from genlab.charts import advice, fits, weights
from genlab.charts.panels import Chart, Table, Verdict
from genlab.evaluation.verdicts import MARGIN, NEGLIGIBLE
from genlab.experiments import fitting, samples
from genlab.language import _, lazy_gettext
from genlab.lessons.overfitting import charts, compute
from genlab.lessons.overfitting.scenarios import SCENARIOS
from genlab.lessons.overfitting.script import script
from genlab.lessons.overfitting.settings import OverfittingSettings, drawn, fitted, penalty, sample
from genlab.numerals import number, percent
from genlab.teaching.lesson import Changes, Click, Lesson, Row, View


def verdict(s: OverfittingSettings) -> Verdict:
    detail, rows = worst_point_sentence(fitted(s)), sample(s)
    found = compute.judge(rows, s.degree, penalty(s))
    facts = {
        "error": _("true MSE") if rows.curve else _("cross-validated MSE"),
        "new": number(found.new),
        "train": number(found.train),
        "best": number(found.advised),
    }
    if found.fitness == "good" and compute.out_of_reach(rows, found.new):
        sentence = _(
            "Its {error} is {new}, far above the noise floor, but from these rows the best "
            "setting gets {best}.",
            **facts,
        )
        return Verdict(_("No degree fits well."), sentence, detail)
    if found.fitness == "good":
        sentence = _(
            "It holds up on new rows: {error} is {new}, and the best setting gets {best}.", **facts
        )
        return advice.judged("good", sentence, detail)
    facts["remedy"] = advice.remedy(
        facts["best"], degree=(s.degree, found.degree), alpha=(s.alpha, found.strength)
    )
    if found.fitness == "neither":
        sentence = _(
            "It is not simply too stiff or too flexible: training MSE is {train} and {error} is "
            "{new}. {remedy}",
            **facts,
        )
        return Verdict(_("It could fit better."), sentence, detail, "bad")
    if found.fitness == "underfit":
        sentence = _(
            "It is too stiff for the pattern: training MSE is {train} and {error} is {new}. "
            "{remedy}",
            **facts,
        )
    elif found.train < rows.floor:
        sentence = _(
            "It has learned the noise: training MSE is {train}, but {error} is {new}. {remedy}",
            **facts,
        )
    else:
        sentence = _(
            "It is too flexible for these rows: training MSE is {train}, but {error} is {new}. "
            "{remedy}",
            **facts,
        )
    return advice.judged(found.fitness, sentence, detail)


def worst_point_sentence(fit: fitting.Fit) -> str:
    if (point := fit.worst_point) is None:
        return ""
    facts = {"x": number(point.x), "share": percent(point.share, 0), "mse": number(fit.test.mse)}
    if point.extrapolated:
        return _(
            "One extrapolated point, ringed at x = {x}, causes {share} of the test MSE of {mse}.",
            **facts,
        )
    return _("One point, ringed at x = {x}, causes {share} of the test MSE of {mse}.", **facts)


def scores(s: OverfittingSettings) -> Table:
    fit = fitted(s)
    rows = [
        [name, number(side.mse), number(side.mse**0.5), fits.r2_text(side)]
        for name, side in ((_("Train"), fit.train), (_("Test"), fit.test))
    ]
    return Table([_("Better is"), "MSE ↓", "RMSE ↓", "R² ↑"], rows)


def fit(s: OverfittingSettings) -> Chart:
    rows, result = sample(s), fitted(s)
    note = _("Click to add a training point. Click a point to remove it, or drag it.")
    if not result.unique:
        note = _("No unique fit: this is the lowest-degree curve through the mean at each x.")
    if rows.spared:
        note = _("Some removed points are back: two training points and one test point must stay.")
    return Chart(_("The fit"), fits.fit_figure(rows, result), note, fits.fit_flag(rows, result))


def error_by_degree(s: OverfittingSettings) -> Chart:
    return charts.degree_chart(sample(s), compute.by_degree(sample(s), penalty(s)), s.degree)


def learning_curve(s: OverfittingSettings) -> Chart:
    return charts.learning_chart(sample(s), compute.by_rows(sample(s), s.degree, penalty(s)))


def coefficients(s: OverfittingSettings) -> Chart:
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


def edit_points(s: OverfittingSettings, click: Click) -> Changes:
    to = None if click.to_x is None or click.to_y is None else (click.to_x, click.to_y)
    pixel = click.x_per_pixel, click.y_per_pixel
    edits = samples.clicked(drawn(s), s.added, s.removed, (click.x, click.y), to, pixel)
    return dict(zip((OverfittingSettings.added, OverfittingSettings.removed), edits, strict=True))


VIEW = View(
    lazy_gettext(
        "How flexible should a curve be? Compare its errors on its own rows and on new ones."
    ),
    [
        Row([verdict, scores], widths=(2, 1), height=0),
        Row([fit, error_by_degree], height=1.2),
        Row([coefficients, learning_curve]),
    ],
)

LESSON = Lesson(
    title=lazy_gettext("Overfitting"),
    settings=OverfittingSettings,
    view=lambda s: VIEW,
    scenarios=SCENARIOS,
    script=script,
    clicks={
        fit: edit_points,
        error_by_degree: lambda s, at: {OverfittingSettings.degree: charts.degree_at(at.x)},
    },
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
The verdict tries every degree and, with a penalty, alphas across the slider. The model is **good**
within {margin:.0%} of the least error on new rows (plus {negligible:.1%} of the variance of y), or
within twice that if it lies between good models or neither direction helps. If even that error is
over twice the noise floor, no degree fits well.

Otherwise it is **underfit** if its penalty is clearly too strong for its degree, or if the richer
models do best. It is **overfit** if the simpler ones (a lower degree, a stronger penalty) do best,
or include a good one. It just **could fit better** if neither direction helps, or if a higher
degree does best although a simpler model would halve the error. The sentence names the move, and
the error measured after it.

A small test set misleads, so the verdict never uses it. It uses the true error, integrated against
the known truth, or on a table {folds}-fold cross-validation of the training rows.
""",
        margin=MARGIN,
        negligible=NEGLIGIBLE,
        folds=compute.FOLDS,
    ),
)
