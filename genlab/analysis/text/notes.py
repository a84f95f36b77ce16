"""What the plan did to the table's rows and columns, in sentences."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from genlab.analysis.planning.columns import PART_NAMES
from genlab.analysis.planning.encoder import MANY_LEVELS
from genlab.analysis.planning.plan import Plan
from genlab.analysis.text import wording
from genlab.analysis.text.wording import quoted, quoted_list
from genlab.language import _


def plan_notes(plan: Plan, valued: int, usable: int) -> Iterator[str]:
    """`valued` rows have a target, and `usable` ones also a time, if the split needs one."""
    frame, count = plan.frame, wording.rows
    if valued > usable:
        yield _(
            "{column} is missing in {rows}, now left out.",
            column=quoted(plan.split.column),
            rows=count(valued - usable),
        )
    if usable > plan.used:
        yield _(
            "As asked, a random {rows} outside the test set are left out.",
            rows=count(usable - plan.used),
        )
    if not plan.classes and frame[plan.target].nunique() <= 10:
        yield _(
            "{column} is taken as a quantity. If it holds labels, change the task.",
            column=quoted(plan.target),
        )
    if plan.panel:
        yield _(
            "Each {column} is a series of its own, so skill means more than knowing its past.",
            column=quoted(plan.panel.column),
        )
    floats = frame[list(plan.features)].select_dtypes("floating")
    if infinite := floats.columns[np.isinf(floats).any()].tolist():
        yield _("Infinite values in {columns} count as missing.", columns=quoted_list(infinite))
    if gaps := list(dict.fromkeys(each.column for each in plan.inputs if each.gaps)):
        yield _(
            "Gaps in {columns} are marked, and filled with each fold's training mean.",
            columns=quoted_list(gaps),
        )
    if many := [each.column for each in plan.inputs if len(each.levels) > MANY_LEVELS]:
        yield _(
            "The many levels of {columns} become their mean target, learned in each fold.",
            columns=quoted_list(many),
        )
    for name, parts in groupby((i for i in plan.inputs if i.part), lambda each: each.column):
        yield _(
            "The date {column} enters as: {parts}.",
            column=quoted(name),
            parts=wording.comma_list(dict.fromkeys(PART_NAMES[each.part][0] for each in parts)),
        )


def shared_drift() -> str:
    """Why a model that beats the baseline on a series is not credited with skill."""
    return _(
        "No skill shown: the predictions drift the same way as the target, but do not follow its "
        "changes from row to row. Unrelated series often do that."
    )


def fold_notes(plan: Plan) -> Iterator[str]:
    folds = plan.folds
    if folds.count < plan.options.folds:
        yield _("The table allows only {count} folds.", count=folds.count)
    if len(folds.scored) < (held := int((folds.fold >= 0).sum())):
        yield _(
            "Models are scored on a sample of {count:,} of {rows}.",
            count=len(folds.scored),
            rows=wording.rows(held),
        )
