"""Your data: how well a table's target can be predicted, and what would help."""

from genlab.analysis import RULES
from genlab.analysis.text.wording import lazy_text
from genlab.language import _, lazy_gettext, translate
from genlab.lessons.your_data import (
    before_and_after,
    explanations,
    files,
    preview,
    results,
    sliders,
    what_if,
)
from genlab.lessons.your_data.scenarios import SCENARIOS
from genlab.lessons.your_data.settings import YourDataSettings
from genlab.runtime.session import LINGER
from genlab.teaching.lesson import Lesson, Row, View

FORMULA = r"R^2 = 1 - \frac{\sum_i (y_i - \hat y_{i,\text{ WHICH}})^2}{\sum_i (y_i - \bar y)^2}"

LEAD = lazy_gettext("How well can a column be predicted, honestly, and what would help?")
LEADS = {
    "models": lazy_gettext("Which model does best, and does it beat chance?"),
    "matters": lazy_gettext("Which columns does the model rely on, and which way do they push?"),
    "what-if": lazy_gettext("What would the model say if this row were different?"),
    "many-rows": lazy_gettext("What would the model say if a column changed in many rows?"),
    "failures": lazy_gettext("Where is the model wrong, and can its confidence be trusted?"),
    "changes": lazy_gettext("What do your choices of columns, roles, rows and split change?"),
}
LAYOUTS: dict[str, list[Row[YourDataSettings]]] = {
    "answer": [
        Row([results.headline], height=0),
        Row([results.models, results.model_table], height=0),  # hidden, but for links with `full`
        Row([explanations.predicted, explanations.importance], height=2.6),
        Row([results.checks], height=0.8),
        Row([results.sealed], height=0),
    ],
    "models": [
        Row([results.standings], height=0),
        Row([results.models, results.model_table], widths=(1, 1.4)),
    ],
    "matters": [
        Row([explanations.drivers], height=0),
        Row([explanations.importance, explanations.effect]),
    ],
    "many-rows": [Row([what_if.shifted], height=0), Row([what_if.shift, explanations.effect])],
    "failures": [
        Row([explanations.failures], height=0),
        Row([explanations.segments, explanations.worst_rows], widths=(1.2, 1), height=1.15),
        Row([explanations.calibration, explanations.ranking], widths=(1.2, 1)),
    ],
    "changes": [
        Row([before_and_after.before_and_after], height=0),
        Row([before_and_after.uses], height=2),
    ],
    "table": [
        Row([preview.summary], height=0),
        Row([preview.roles, preview.changes], widths=(2.3, 1), height=2),
    ],
    "advice": [
        Row([results.diagnosis], height=0),
        Row([results.remedies, results.more_rows], height=1.5),
        Row([results.remedy_table]),
    ],
    "take-away": [Row([files.files], height=2), Row([results.sealed], height=0)],
}


def sliders_rows(s: YourDataSettings) -> list[Row[YourDataSettings]]:
    """A chart is left out where the model has too few settings for it, or no coefficients."""
    charts: list[Row[YourDataSettings]] = [Row([sliders.learning, sliders.mistakes])]
    if s.model in ("linear", "neighbors"):
        charts = [
            Row([sliders.curve, sliders.heat_map, sliders.learning], widths=(1.1, 1.2, 1)),
            Row([sliders.weights, sliders.mistakes], height=1.15),
        ]
    elif s.model == "kernel":
        charts.insert(0, Row([sliders.curve, sliders.heat_map]))
    elif s.model in ("forest", "boosting"):
        charts.insert(0, Row([sliders.curve]))
    return [Row([sliders.reading], height=0), *charts]


def what_if_rows(s: YourDataSettings) -> list[Row[YourDataSettings]]:
    """A study with columns or rows left out says so, since its model is the one that answers."""
    changed = [before_and_after.before_and_after] * bool(s.use or s.share < 1)
    return [
        Row([what_if.prediction], height=0),
        Row([before_and_after.uses], height=0),  # hidden, but for links with `full`
        Row([what_if.matches if s.find else what_if.picker, what_if.row_curve], (1, 1.5), 1.7),
        Row([what_if.inputs]),
        *([Row(changed, height=0)] if changed else []),
    ]


def view(s: YourDataSettings) -> View[YourDataSettings]:
    rows = {"sliders": sliders_rows, "what-if": what_if_rows}.get(s.view)
    return View(LEADS.get(s.view, LEAD), rows(s) if rows else LAYOUTS[s.view])


LESSON = Lesson(
    title=lazy_gettext("Your data"),
    settings=YourDataSettings,
    view=view,
    scenarios=SCENARIOS,
    clicks={
        sliders.heat_map: sliders.set_cell,
        explanations.predicted: what_if.open_clicked_row,
        explanations.importance: explanations.show_effect,
        what_if.picker: what_if.open_clicked_row,
        what_if.inputs: what_if.slide,
    },
    draggable=[what_if.inputs],
    edits={
        preview.summary: lambda s, key, text: {YourDataSettings.view: "answer"},
        preview.roles: preview.set_role,
        before_and_after.uses: before_and_after.set_use,
        results.headline: results.follow,
        results.checks: results.take_literally,
        results.sealed: results.open_test,
        what_if.inputs: what_if.set_cell_text,
        what_if.prediction: what_if.open_typical_row,
        what_if.matches: what_if.open_row,
        explanations.worst_rows: what_if.open_row,
        sliders.reading: sliders.recommended,
    },
    downloads={name: make for name, (_label, _text, make) in files.FILES.items()},
    explanation=lazy_gettext(
        "A score only means something for rows that are new in the way that future rows will be. "
        "So the split comes first, from the table's structure: by group where an identifier "
        "repeats, and forward in time where the rows are dated. A test set is sealed, and models "
        "from simple to flexible are compared on the same folds of the rest.\n\n"
        "Your file stays in the server's memory, for this tab alone. It is never written to disk "
        "or put in a link, and it is forgotten {minutes} minutes after the tab closes.",
        minutes=LINGER // 60,
    ),
    formula=lazy_text(lambda: FORMULA.replace("WHICH", _("held out"))),
    things_to_try=[
        lazy_gettext("Under **What if**, drag an input and watch the prediction follow its curve."),
        lazy_gettext(
            "Under **Before and after**, leave out a column that you would not know at "
            "prediction time."
        ),
        lazy_gettext(
            "Change the **Split**. If shuffling scores much better, the model is recognising rows."
        ),
        lazy_gettext(
            "With your own file open, go back to a lesson and choose **Your table** as its data."
        ),
    ],
    method=lazy_text(
        lambda: "\n".join(f"- `{code}`: {translate(rule)}" for code, rule in RULES.items())
    ),
)
