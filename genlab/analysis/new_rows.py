"""Read the rows to predict as the studied table was read, and say what is new in them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from genlab.analysis.planning.columns import to_array
from genlab.analysis.planning.plan import Plan
from genlab.analysis.text.wording import quoted, rows
from genlab.language import _
from genlab.tables import AmbiguityError, Reading, read


def read_like(source: bytes | Path, first: Reading, answers: Mapping[str, Any]) -> Reading:
    """A second file, with the first one's roles. Where it leaves a doubt, the first one decides.

    `answers` are the keywords that the user gave for the first, which may not have needed them.
    """
    given: dict[str, Any] = {"year_first": first.year_first or None}
    while True:
        try:
            return read(source, roles=first.roles, **given)
        except AmbiguityError as doubt:
            known = answers.get(doubt.option, getattr(first, doubt.option, None))
            if known is None or given.get(doubt.option) is not None:
                raise
            given[doubt.option] = known


def new_levels(plan: Plan, frame: pd.DataFrame) -> list[str]:
    """A sentence for each category in which these rows hold a level that the study never saw."""
    categories = [each for each in plan.inputs if each.levels and not each.part]
    unseen = to_array(frame, categories, np.arange(len(frame))) < 0
    return [
        _(
            "{column} has a level that the model never saw in {rows}, where it counts as average.",
            column=quoted(each.column),
            rows=rows(count),
        )
        for each, count in zip(categories, unseen.sum(axis=0).tolist(), strict=True)
        if count
    ]
