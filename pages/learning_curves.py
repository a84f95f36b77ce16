"""Learning curves: whether more rows would help depends on why the model is wrong."""

import numpy as np

from genlab.charts import advice, fits, sources
from genlab.charts.panels import Chart, Tone, Verdict
from genlab.data import Curve
from genlab.evaluation.verdicts import MARGIN, MORE, NEAR_FLOOR
from genlab.language import _, lazy_gettext, translate
from genlab.lessons.learning_curves import charts, compute, tables
from genlab.lessons.learning_curves.compute import DRAWS, TEST_ROWS
from genlab.lessons.learning_curves.scenarios import SCENARIOS
from genlab.lessons.learning_curves.script import script
from genlab.lessons.learning_curves.settings import (
    COLUMNS,
    LearningCurvesSettings,
    complexity,
    neighbors,
    setup,
)
from genlab.numerals import number
from genlab.teaching import controls
from genlab.teaching.lesson import Lesson, Row, View, each

NAMES = {
    "simple": lazy_gettext("Simple"),
    "middling": lazy_gettext("Middling"),
    "complex": lazy_gettext("Complex"),
}
TONES: dict[str, Tone] = {"helps": "good", "done": "good", "needs far more": "plain"}


def setting(s: LearningCurvesSettings, column: str) -> str:
    level = complexity(s, column)
    return f"k = {level}" if neighbors(s) else _("degree {degree}", degree=level)


def fit(s: LearningCurvesSettings, column: str) -> Chart:
    train, curves = compute.first_fits(setup(s), s.rows)
    source, level = setup(s).source, complexity(s, column)
    rows = fits.row_points(train.X[:, 0], train.y, size=5)
    title = _("{model}: {setting}", model=NAMES[column], setting=setting(s, column))
    flag = sources.escape_flag(source, curves[level])
    if level > s.rows and neighbors(s):
        flag = _("Only {rows} rows can vote", rows=s.rows)
    elif level >= len(np.unique(train.X)) and not neighbors(s):
        flag = translate(fits.NOT_UNIQUE)
    return Chart(title, sources.curves_figure(source, [rows], curves[level]), flag=flag)


def curves(s: LearningCurvesSettings, column: str) -> Chart:
    bands = compute.bands(setup(s))[..., complexity(s, column)]
    title = _("Errors at {setting}", setting=setting(s, column))
    return Chart(title, charts.band_figure(setup(s), bands, s.rows))


def other_cure(s: LearningCurvesSettings, level: int, advised: int | None) -> str:
    """What to do about a model that more rows would not bring near the noise floor."""
    if advised is None and neighbors(s):
        return _("It needs a larger k as well as more rows.")
    if advised is None:
        return _("It is too simple, but a richer model needs more rows too.")
    move = advice.move("k" if neighbors(s) else "degree", level, advised)
    if (advised < level) == neighbors(s):
        return _("It is too simple: {move}.", move=move)
    return _("It is too flexible for these rows: {move}.", move=move)


def table_verdict(s: LearningCurvesSettings, column: str) -> Verdict:
    """With no known floor or limit, it says only what was measured."""
    found = tables.trend(setup(s), s.rows, complexity(s, column))
    label = {
        "falls": _("Going to {more} rows helps.", more=found.more),
        "stays": _("Going to {more} rows changes little.", more=found.more),
        "rises": _("Going to {more} rows does not help.", more=found.more),
    }[found.direction]
    if found.advised is not None:
        reason = other_cure(s, complexity(s, column), found.advised)
    elif neighbors(s):
        reason = _("On these rows, no other k is much better.")
    else:
        reason = _("On these rows, no other degree is much better.")
    detail = _(
        "Held-out MSE is {now} on {count} rows and {then} on {more}.",
        count=s.rows,
        now=number(found.now),
        then=number(found.later),
        more=found.more,
    )
    return Verdict(label, reason, detail, "good" if found.direction == "falls" else "plain")


def verdict(s: LearningCurvesSettings, column: str) -> Verdict:
    if not isinstance(curve := setup(s).source, Curve):
        return table_verdict(s, column)
    found = compute.forecast(setup(s), s.rows, complexity(s, column))
    cure = other_cure(s, complexity(s, column), found.advised)
    label, reason = {
        "helps": (_("More data helps."), _("The error is still falling.")),
        "done": (_("More data adds little."), _("Near the noise floor.")),
        "needs far more": (_("It needs far more data."), _("Then it will near the noise floor.")),
        "not enough": (_("More data is not enough."), cure),
        "no help": (_("More data won’t help."), cure),
    }[found.outlook]
    detail = _(
        "Test MSE is {now} on {count} rows and {then} on {more}; the noise floor is {floor}.",
        count=s.rows,
        now=number(found.now),
        then=number(found.later),
        more=MORE * s.rows,
        floor=number(curve.noise_floor),
    )
    return Verdict(label, reason, detail, TONES.get(found.outlook, "bad"))


ROWS = [
    Row(each(verdict, COLUMNS), height=0),
    Row(each(fit, COLUMNS)),
    Row(each(curves, COLUMNS), height=1.15),
]

VIEW = View(
    lazy_gettext("Would more data help? Watch the training and test errors as the rows come in."),
    ROWS,
)

LESSON = Lesson(
    title=lazy_gettext("Learning curves"),
    settings=LearningCurvesSettings,
    view=lambda s: VIEW,
    scenarios=SCENARIOS,
    script=script,
    clicks=dict.fromkeys(ROWS[2].panels, controls.sets(LearningCurvesSettings.rows)),
    explanation=lazy_gettext("""
A model fits a few rows well, and new rows badly. As rows come in, a polynomial's two errors close
in on each other. **Where** they meet is the model's limit: far above the noise floor, it is too
simple, and no amount of data mends that. **How wide** the gap still is tells what more rows could
buy.
"""),
    formula=lazy_gettext(r"""\begin{aligned}
\mathbb E\,\text{train} &= \sigma^2\,(1 - d/m) \\
\mathbb E\,\text{test} &\approx \sigma^2\,(1 + d/m), \quad m \gg d
\end{aligned}"""),
    things_to_try=[
        lazy_gettext(
            "Press **Play**. The complex model starts wild and ends nearly as good as the "
            "middling one."
        ),
        lazy_gettext("Take **Rows** down to 3. Which of the three is best now?"),
        lazy_gettext(
            "Switch to **Neighbours**. At k = 1 the gap never closes: "
            "the error stays at twice the noise floor."
        ),
    ],
    method=lazy_gettext(
        """
The formula is for least squares with d unknowns that can express the truth, m rows and noise of
variance σ². The curves are measured: lines are medians over {draws} training sets, and bands hold
the middle 80%. The test set is always the same {test_rows:,} rows.

The verdict quotes medians, and sends a model for more data only if endless rows would bring it
within {near:.0%} of the noise floor. Then more data **helps** if {more} times the rows get it there
or cut the test error by over {margin:.0%}; otherwise it **needs far more**, unless it is **near
the floor** already. Endless rows leave a polynomial its bias, and k neighbours σ²(1 + 1/k). Where
that is too much, the Overfitting page's rule looks for a better degree or k on the present rows.

A table has no known truth or noise floor, so its verdict says only what was measured. Each draw
shuffles the table and holds out a quarter. The held-out error is compared with that on {more} times
the rows, or on all that are left, and a change of over {margin:.0%} counts.
""",
        draws=DRAWS,
        test_rows=TEST_ROWS,
        more=MORE,
        margin=MARGIN,
        near=NEAR_FLOOR - 1,
    ),
)
