"""Your data: how well a table's target can be predicted, and what would help."""

from genlab.analysis import RULES
from genlab.analysis.text.wording import lazy_text
from genlab.language import _, lazy_gettext, translate
from genlab.lessons.your_data import files, preview, results, sliders, what_if
from genlab.lessons.your_data.scenarios import SCENARIOS
from genlab.lessons.your_data.settings import YourDataSettings
from genlab.runtime.session import LINGER
from genlab.teaching.lesson import Lesson, Row, View

FORMULA = r"R^2 = 1 - \frac{\sum_i (y_i - \hat y_{i,\text{ WHICH}})^2}{\sum_i (y_i - \bar y)^2}"

LEAD = lazy_gettext("How well can a column be predicted, honestly, and what would help?")
LAYOUTS: dict[str, list[Row[YourDataSettings]]] = {
    "answer": [
        Row([results.headline], height=0),
        Row([results.models, results.model_table], widths=(1, 1.4), height=1.3),
        Row([results.checks], height=0.6),
        Row([results.sealed], height=0),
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
    "sliders": [
        Row([sliders.reading], height=0),
        Row([sliders.curve, sliders.heat_map, sliders.learning], widths=(1.1, 1.2, 1)),
        Row([sliders.weights, sliders.mistakes], height=1.15),
    ],
    "what-if": [
        Row([what_if.before_and_after], height=0),
        Row([what_if.prediction], height=0),
        Row([preview.uses, what_if.inputs], height=2),
    ],
    "take-away": [Row([files.files], height=2), Row([results.sealed], height=0)],
}

LESSON = Lesson(
    title=lazy_gettext("Your data"),
    settings=YourDataSettings,
    view=lambda s: View(LEAD, LAYOUTS[s.view]),
    scenarios=SCENARIOS,
    clicks={sliders.heat_map: sliders.set_cell},
    edits={
        preview.summary: lambda s, key, text: {YourDataSettings.view: "answer"},
        preview.roles: preview.set_role,
        preview.uses: preview.set_use,
        results.headline: results.put_back,
        results.checks: results.take_literally,
        results.sealed: results.open_test,
        what_if.inputs: what_if.set_cell_text,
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
        lazy_gettext(
            "Under **What if**, leave out a column that you would not know at prediction time."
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
