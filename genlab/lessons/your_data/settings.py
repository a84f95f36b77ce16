"""The controls of the Your data page.

Columns and sheets are known by their positions, so that nothing of a table enters a link.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from genlab.analysis.search.candidates import GAMMAS, KERNEL_ALPHAS
from genlab.analysis.search.sweeps import LEAF_ROWS, LEAVES
from genlab.language import _, lazy_gettext
from genlab.lessons.your_data import conditions
from genlab.lessons.your_data.choices import AUTO, BUILT_IN, READING
from genlab.settings import Choice, Counter, Entries, SearchBox, Settings, Slider, Switch, Upload
from genlab.tables import MAX_BYTES
from genlab.teaching import controls

NEW_TABLE = ("file", "table", "sheet", "header", "separator")  # these change what the columns are
NEW_TARGET = (*NEW_TABLE, "target", "task")
# Groups of controls.
TABLE, STUDY = lazy_gettext("Table"), lazy_gettext("Study")
READ, ONE_ROW = lazy_gettext("Reading"), lazy_gettext("One row")
SECOND, CHANGE = lazy_gettext("Second file"), lazy_gettext("What to change")
NEW_INPUTS = (*NEW_TABLE, "target")
PLACES = {str(at): "" for at in range(conditions.MAX_OPTIONS)}  # until a column names them


@dataclass(frozen=True, eq=False)
class RowNumber(Counter):
    """A row's number in the table. ">7", which the button sends, is the next usable one after 7."""

    usable: Sequence[int] = (1,)  # ascending

    def parse(self, raw: str) -> tuple[int, str]:
        asked, notice = super().parse(raw.removeprefix(">"))
        at = bisect_left(self.usable, asked + raw.startswith(">"))
        number = int(self.usable[at % len(self.usable)])
        if notice or number == asked or raw.startswith(">"):
            return number, notice
        return number, _(
            "Row {asked} is in the test set or left out, so row {number} is shown.",
            asked=asked,
            number=number,
        )

    def control(self) -> dict[str, Any]:
        return super().control() | {"skips": True}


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
            "models": lazy_gettext("Models"),
            "matters": lazy_gettext("What matters"),
            "what-if": lazy_gettext("What if"),
            "many-rows": lazy_gettext("Change many rows"),
            "failures": lazy_gettext("Where it fails"),
            "advice": lazy_gettext("What would help"),
            "changes": lazy_gettext("Before and after"),
            "sliders": lazy_gettext("Sliders"),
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
            "CSV or other text, Excel, Parquet or a saved study. It stays in the server's memory, "
            "for this tab alone."
        ),
    )
    table = controls.DataMenu(
        TABLE,
        "mpg",
        BUILT_IN,
        "menu",
        group=TABLE,
        adapt=conditions.tables,
        cleared_by=("file",),
        sticky=True,
    )
    target = menu(
        lazy_gettext("Target"),
        {},
        TABLE,
        adapt=conditions.targets,
        help=lazy_gettext("The column to predict."),
    )
    task = menu(
        lazy_gettext("Task"),
        conditions.TASKS,
        TABLE,
        adapt=conditions.tasks,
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
        shown=view.among("answer", "models", "advice", "changes"),
    )
    score = menu(
        lazy_gettext("Score"),
        {AUTO: ""},
        STUDY,
        adapt=conditions.scores,
        cleared_by=NEW_TARGET,
        shown=split.shown,
    )
    folds = replace(
        controls.FOLDS,
        group=STUDY,
        adapt=conditions.fold_range,
        shown=view.among("answer", "models", "advice", "sliders"),
    )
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
        {
            "linear": lazy_gettext("Linear"),
            "neighbors": lazy_gettext("Neighbours"),
            "kernel": lazy_gettext("Kernel ridge"),
            "forest": lazy_gettext("Extra trees"),
            "boosting": lazy_gettext("Gradient boosting"),
            "blend": lazy_gettext("Blend"),
            "baseline": lazy_gettext("Baseline"),
        },
        "menu",
        shown=view.among("sliders"),
    )
    degree = replace(
        controls.DEGREE,
        default=1,
        min=1,
        shown=conditions.sliding("linear"),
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
        shown=conditions.sliding("linear"),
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
        shown=conditions.sliding("neighbors"),
        cleared_by=NEW_TARGET,
        adapt=conditions.k_range,
    )
    p = Slider("p", 2, 1, 5, shown=conditions.sliding("neighbors"))
    gamma = Slider(
        lazy_gettext("Gamma"),
        1.0,
        GAMMAS[0],
        GAMMAS[-1],
        0.12,
        log=True,
        shown=conditions.sliding("kernel"),
        help=lazy_gettext("The larger it is, the more local the fit."),
    )
    kernel_alpha = Choice(
        "Alpha", "0.1", {f"{a:g}": f"{a:g}" for a in KERNEL_ALPHAS}, shown=gamma.shown
    )
    weighted = Switch(lazy_gettext("Weight columns by importance"), False, shown=gamma.shown)
    leaf_rows = Slider(
        lazy_gettext("Fewest rows in a leaf"),
        1,
        LEAF_ROWS[0],
        LEAF_ROWS[-1],
        shown=conditions.sliding("forest"),
    )
    leaves = Slider(
        lazy_gettext("Leaves in a tree"),
        8,
        LEAVES[0],
        LEAVES[-1],
        shown=conditions.sliding("boosting"),
    )
    log_target = Switch(
        lazy_gettext("Fit the target's logarithm"),
        False,
        cleared_by=NEW_TARGET,
        shown=conditions.logarithm_matters,
    )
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

    # What if, for many rows and for one.
    column = menu(
        lazy_gettext("Column"),
        {AUTO: ""},
        CHANGE,
        cleared_by=(*NEW_INPUTS, "use", "roles"),
        adapt=conditions.input_columns,
        shown=view.among("matters", "what-if", "many-rows"),
    )
    how = Choice(
        lazy_gettext("Change"),
        "add",
        {
            "add": lazy_gettext("Add"),
            "percent": lazy_gettext("Add percent"),
            "set": lazy_gettext("Set to"),
        },
        group=CHANGE,
        shown=conditions.changing("number"),
    )
    amount = Slider(
        lazy_gettext("Amount"),
        0.0,
        -1e300,
        1e300,
        1.0,
        group=CHANGE,
        private=True,
        cleared_by=(*NEW_INPUTS, "column", "how"),
        adapt=conditions.amount_range,
        shown=conditions.changing("number", "date"),
    )
    level = menu(
        lazy_gettext("Set to"),
        PLACES,
        CHANGE,
        cleared_by=(*NEW_INPUTS, "column"),
        adapt=conditions.new_levels,
        shown=conditions.changing("category"),
    )
    where = menu(
        lazy_gettext("Segment by"),
        {"all": ""},
        CHANGE,
        cleared_by=column.cleared_by,
        adapt=conditions.segment_columns,
        shown=view.among("many-rows"),
    )
    segment = menu(
        lazy_gettext("Segment"),
        PLACES,
        CHANGE,
        cleared_by=(*NEW_INPUTS, "where"),
        adapt=conditions.segments,
        shown=conditions.segmented,
    )
    find = SearchBox(
        lazy_gettext("Find a row"),
        "",
        group=ONE_ROW,
        private=True,
        cleared_by=NEW_TABLE,
        shown=view.among("what-if"),
        help=lazy_gettext("By its number, or by what one of its cells holds."),
    )
    row = RowNumber(
        lazy_gettext("Row"),
        1,
        1,
        1,
        button=lazy_gettext("Next row"),
        group=ONE_ROW,
        shown=view.among("what-if"),
        cleared_by=NEW_INPUTS,
        adapt=conditions.row_range,
        help=lazy_gettext("Its number in the table. Rows of the test set are skipped."),
    )
    cells = Entries(
        lazy_gettext("Undo edits"),
        {},
        group=ONE_ROW,
        private=True,
        cleared_by=(*NEW_INPUTS, "row"),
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

    # The second file.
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
