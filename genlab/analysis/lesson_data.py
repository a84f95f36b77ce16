"""A table as the lessons can take it: numbers only, with no gaps and no test rows."""

from functools import partial

import numpy as np

from genlab.analysis.planning.plan import Plan
from genlab.analysis.planning.structure import Grouping
from genlab.analysis.text import wording
from genlab.analysis.text.wording import quoted
from genlab.data.dataset import Dataset
from genlab.errors import InputError
from genlab.language import _


def numeric_view(plan: Plan, *, rows: int = 2000, columns: int = 30) -> Dataset:
    """Complete numeric rows from outside the test set, with a `credit` that says what is left out.

    Columns are chosen without a look at the target, so that the lessons' scores stay honest.
    """
    numeric = [at for at, each in enumerate(plan.inputs) if not each.levels and not each.part]
    gaps = {at: np.isnan(plan.X[:, at]).mean() for at in numeric}
    filled = sorted((at for at in numeric if gaps[at] <= 0.5), key=gaps.__getitem__)
    chosen = sorted(filled[:columns])
    if not chosen:
        raise InputError(_("The lessons need a numeric column, and this study uses none."))
    complete = np.flatnonzero(~np.any([np.isnan(plan.X[:, at]) for at in chosen], axis=0))
    if len(kept := plan.folds.sample(complete, rows)) < 2 or not np.ptp(plan.y[kept]):
        raise InputError(
            _("The lessons need complete rows whose target varies, and there are none.")
        )
    names, y, classes = tuple(plan.inputs[at].column for at in chosen), plan.y[kept], plan.classes
    if classes:
        present, y = np.unique(y, return_inverse=True)
        classes = tuple(classes[code] for code in present)
    counts = len(kept), len(plan.test), len(plan.rows) - len(complete), len(complete) - len(kept)
    others = [name for name in plan.features if name not in names]
    # The lessons go on showing it after a change of language.
    sentence = wording.lazy_text(partial(_describe_omissions, *counts, others, plan.split))
    X = plan.X[kept[:, None], chosen]
    return Dataset(X, y, names, plan.target, classes, sentence)


def _describe_omissions(
    kept: int, test: int, incomplete: int, spare: int, others: list[str], split: Grouping
) -> str:
    omitted = [_("the {count:,} test rows", count=test)]
    if incomplete:
        omitted.append(_("{rows} with gaps", rows=wording.rows(incomplete)))
    if spare:
        omitted.append(_("a random {rows} for speed", rows=wording.rows(spare)))
    if others:
        omitted.append(wording.quoted_list(others, most=3))
    sentence = _(
        "Your table, {rows}. Left out: {omitted}.",
        rows=wording.rows(kept),
        omitted=wording.clauses(omitted),
    )
    if split.kind == "shuffled":
        return sentence
    if split.column is None:
        return wording.paragraph(sentence, _("The lessons shuffle related rows, which flatters."))
    warning = _(
        "The lessons shuffle rows regardless of {column}, which flatters.",
        column=quoted(split.column),
    )
    return wording.paragraph(sentence, warning)
