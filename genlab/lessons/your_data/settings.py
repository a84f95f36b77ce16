"""The controls of the Your data page.

Columns and sheets are known by their positions, so that nothing of a table enters a link.
"""

from dataclasses import replace
from typing import Any

from genlab.language import lazy_gettext
from genlab.lessons.your_data import conditions
from genlab.lessons.your_data.choices import AUTO, BUILT_IN, READING
from genlab.settings import Choice, Counter, Entries, Settings, Slider, Switch, Upload
from genlab.tables import MAX_BYTES
from genlab.teaching import controls

NEW_TABLE = ("file", "table", "sheet", "header", "separator")  # these change what the columns are
NEW_TARGET = (*NEW_TABLE, "target", "task")
# Groups of controls.
TABLE, STUDY = lazy_gettext("Table"), lazy_gettext("Study")
READ, ONE_ROW = lazy_gettext("Reading"), lazy_gettext("One row")
SECOND = lazy_gettext("Second file")


def menu(label: str, options: dict[str, str], group: str, **more: Any) -> Choice:
    more.setdefault("cleared_by", NEW_TABLE)
    return Choice(label, next(iter(options), ""), options, "menu", group=group, **more)


def reading_menu(keyword: str, *, second: bool = False) -> Choice:
    """The menu for a keyword of `read`, for the table or for the second file."""
    label, values = READING[keyword]
    options = {AUTO: lazy_gettext("Detect")} | {key: shown for key, (shown, _) in values.items()}
    if second:
        return menu(
            label, options, SECOND, cleared_by=("file", "second"), shown=conditions.second_open
        )
    return menu(
        label, options, READ, cleared_by=("file", "table"), shown=conditions.reading_own_file
    )


class YourDataSettings(Settings):
    view = controls.tabs(
        **{
            "answer": lazy_gettext("The answer"),
            "table": lazy_gettext("The table"),
            "advice": lazy_gettext("What would help"),
            "sliders": lazy_gettext("Sliders"),
            "what-if": lazy_gettext("What if"),
            "take-away": lazy_gettext("Take away"),
        }
    )

    # Which table is studied, how it is read, and what is predicted.
    file = Upload(
        lazy_gettext("Open your own file"),
        "",
        lazy_gettext("or drop it, or paste cells"),
        MAX_BYTES,
        anywhere=True,
        then=(("view", "table"), ("pin", "")),
        group=TABLE,
        adapt=conditions.file_name("file"),
        shown=view.among("answer", "table"),
        help=lazy_gettext(
            "CSV or other text, Excel or Parquet. It stays in the server's memory, "
            "for this tab alone."
        ),
    )
    table = menu(TABLE, BUILT_IN, TABLE, adapt=conditions.tables, cleared_by=("file",))
    target = menu(
        lazy_gettext("Target"),
        {},
        TABLE,
        adapt=conditions.targets,
        help=lazy_gettext("The column to predict."),
    )
    task = menu(
        lazy_gettext("Task"),
        {
            AUTO: lazy_gettext("As it looks"),
            "regression": lazy_gettext("Regression"),
            "classification": lazy_gettext("Classification"),
        },
        TABLE,
        cleared_by=(*NEW_TABLE, "target"),
        shown=view.among("answer", "table"),
    )
    sheet = menu(
        lazy_gettext("Sheet"),
        {AUTO: lazy_gettext("Detect")},
        READ,
        cleared_by=("file", "table"),
        shown=conditions.several_sheets,
        adapt=conditions.sheet_names,
    )
    header = reading_menu("header")
    separator = reading_menu("separator")
    decimal = reading_menu("decimal")
    day_first = reading_menu("day_first")
    year_first = reading_menu("year_first")
    encoding = reading_menu("encoding")
    roles = Entries(
        lazy_gettext("Undo role changes"),
        {},
        group=READ,
        cleared_by=NEW_TABLE,
        shown=conditions.roles_changed,
    )

    # The study.
    split = menu(
        lazy_gettext("Split"),
        {AUTO: ""},
        STUDY,
        adapt=conditions.splits,
        cleared_by=(*NEW_TABLE, "target"),
        shown=view.among("answer", "advice", "what-if"),
    )
    score = menu(
        lazy_gettext("Score"),
        {AUTO: ""},
        STUDY,
        adapt=conditions.scores,
        cleared_by=NEW_TARGET,
        shown=split.shown,
    )
    folds = replace(controls.FOLDS, group=STUDY, shown=view.among("answer", "advice", "sliders"))
    share = Slider(
        lazy_gettext("Share of rows"),
        1.0,
        0.05,
        1,
        0.05,
        group=STUDY,
        cleared_by=NEW_TABLE,
        shown=conditions.share_matters,
        help=lazy_gettext("Of the rows outside the test set."),
    )
    standardize = Switch(
        lazy_gettext("Standardise for the penalties"),
        True,
        group=STUDY,
        shown=conditions.standardize_matters,
    )
    use = Entries(
        lazy_gettext("Undo column choices"),
        {},
        group=STUDY,
        cleared_by=NEW_TABLE,
        shown=conditions.columns_chosen,
    )
    literal = Entries(
        lazy_gettext("Undo literal values"),
        {},
        group=STUDY,
        cleared_by=NEW_TABLE,
        shown=conditions.values_taken_literally,
    )

    # The one model that the Sliders view fits.
    model = Choice(
        lazy_gettext("Model"),
        "linear",
        {"linear": lazy_gettext("Linear"), "neighbors": lazy_gettext("Neighbours")},
        shown=view.among("sliders"),
    )
    degree = replace(
        controls.DEGREE,
        default=1,
        min=1,
        shown=conditions.sliding_linear,
        cleared_by=NEW_TARGET,
        adapt=conditions.degree_range,
        enabled=conditions.several_degrees,
    )
    penalty = Choice(
        lazy_gettext("Penalty"),
        "l2",
        {
            "none": lazy_gettext("None"),
            "l2": "L2",
            "l1": "L1",
            "elasticnet": lazy_gettext("Elastic net"),
        },
        shown=conditions.sliding_linear,
    )
    alpha = replace(
        controls.ALPHA,
        adapt=conditions.strength_range,
        cleared_by=(*NEW_TARGET, "penalty"),
        enabled=penalty.other_than("none"),
        shown=conditions.sliding_alpha,
    )
    C = replace(
        alpha,
        label="C",
        help=lazy_gettext("A small C is a strong penalty."),
        shown=conditions.sliding_c,
    )
    k = Slider(
        "k",
        5,
        1,
        100,
        shown=conditions.sliding_neighbors,
        cleared_by=NEW_TARGET,
        adapt=conditions.k_range,
    )
    p = Slider("p", 2, 1, 5, shown=conditions.sliding_neighbors)
    threshold = Slider(
        lazy_gettext("Threshold"),
        0.5,
        0,
        1,
        0.005,
        adapt=conditions.base_rate,
        cleared_by=NEW_TARGET,
        shown=conditions.threshold_matters,
        help=lazy_gettext(
            "The chance from which the rarest class is flagged. "
            "It starts at that class's base rate."
        ),
    )

    # What if, and the second file.
    row = Counter(
        lazy_gettext("Row"),
        1,
        1,
        1,
        button=lazy_gettext("Next row"),
        group=ONE_ROW,
        shown=view.among("what-if"),
        cleared_by=NEW_TABLE,
        adapt=conditions.row_range,
        help=lazy_gettext("Counted among the rows outside the test set."),
    )
    cells = Entries(
        lazy_gettext("Undo edits"),
        {},
        group=ONE_ROW,
        private=True,
        cleared_by=(*NEW_TABLE, "row"),
        shown=conditions.cells_edited,
    )
    first = Slider(
        lazy_gettext("First column listed"),
        1,
        1,
        1,
        group=TABLE,
        cleared_by=NEW_TABLE,
        adapt=conditions.column_range,
        shown=conditions.many_columns,
    )
    second = Upload(
        lazy_gettext("Open rows to predict"),
        "",
        lazy_gettext("with the same columns"),
        MAX_BYTES,
        group=SECOND,
        adapt=conditions.file_name("second"),
        shown=view.among("take-away"),
    )
    second_sheet = menu(
        lazy_gettext("Sheet"),
        {AUTO: lazy_gettext("Detect")},
        SECOND,
        cleared_by=("file", "second"),
        shown=conditions.several_second_sheets,
        adapt=conditions.second_sheet_names,
    )
    second_encoding = reading_menu("encoding", second=True)
    second_decimal = reading_menu("decimal", second=True)
    second_day_first = reading_menu("day_first", second=True)
    second_year_first = reading_menu("year_first", second=True)
