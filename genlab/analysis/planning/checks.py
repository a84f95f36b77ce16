"""The checks. Each has a code, a title and a written rule, and gives findings in plain words."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from genlab.analysis.planning import relations, structure
from genlab.analysis.planning.columns import Input
from genlab.analysis.planning.encoder import as_targets
from genlab.analysis.planning.structure import Grouping
from genlab.analysis.text.wording import paragraph, quoted, quoted_list, rows
from genlab.arrays import Floats, Ints, Labels
from genlab.language import _, lazy_gettext, ngettext, translate

EXACT_ALONE, EXACT_SUM, EXACT_CLASS = 5e-4, 1e-4, 0.02
DOMINANT = 0.2
RARE = 10
IMBALANCED = 0.7

TITLES = {
    "leak": lazy_gettext("A column gives the answer away"),
    "dominant_column": lazy_gettext("One column does most of the work"),
    "groups": lazy_gettext("Rows come in groups"),
    "time_order": lazy_gettext("Rows follow time"),
    "dependent_rows": lazy_gettext("Rows are related"),
    "missing_code": lazy_gettext("A number stands for a gap"),
    "duplicates": lazy_gettext("Repeated rows"),
    "rare_class": lazy_gettext("A rare class"),
    "imbalance": lazy_gettext("One class dominates"),
    "missing_target": lazy_gettext("Rows without a target"),
    "grid_edge": lazy_gettext("A setting at the end of its range"),
}
RULES = {
    "leak": lazy_gettext(
        "One column leaves under {alone:.2%} of the target's variation ({classes:.0%} for "
        "classes) or puts the rows in the same order, "
        "or a weighted sum of up to {few} columns leaves under {together:.2%}.",
        alone=EXACT_ALONE,
        classes=EXACT_CLASS,
        few=relations.MAX_TERMS,
        together=EXACT_SUM,
    ),
    "dominant_column": lazy_gettext(
        "One column explains at least {share:.0%} of the target's variation, "
        "or a product or ratio of a few gives it.",
        share=1 - DOMINANT,
    ),
    "groups": lazy_gettext(
        "An identifier repeats and has at least {least} values, or a group column was named.",
        least=structure.MIN_GROUPS,
    ),
    "time_order": lazy_gettext(
        "From row to row, at least {share:.0%} of a date's changes go one way; or each value of a "
        "label has one row for each date or year; or a time column was named.",
        share=structure.IN_ORDER,
    ),
    "dependent_rows": lazy_gettext(
        "Neighbouring rows are more alike than the columns account for, "
        "or a code with many repeating values gives the target away."
    ),
    "missing_code": lazy_gettext(
        "A repeated value other than 0 lies far outside the rest of its column."
    ),
    "duplicates": lazy_gettext("Rows are identical in every column but the identifiers."),
    "rare_class": lazy_gettext(
        "A class has fewer than {least} rows outside the test set.", least=RARE
    ),
    "imbalance": lazy_gettext("One class has at least {share:.0%} of the rows.", share=IMBALANCED),
    "missing_target": lazy_gettext("Rows have no target, or an infinite one."),
    "grid_edge": lazy_gettext(
        "The recommended setting is at an end of its grid, where the score was still improving."
    ),
}


@dataclass(frozen=True)
class Finding:
    code: str
    columns: tuple[str, ...]
    message: str

    @property
    def title(self) -> str:
        return translate(TITLES[self.code])

    @property
    def rule(self) -> str:
        return translate(RULES[self.code])


def check_columns(
    X: Floats,
    y: Labels,
    units: Ints,
    inputs: Sequence[Input],
    classes: int,
    keep: Collection[str],
    progress: Callable[[float], None],
) -> tuple[list[Finding], list[str]]:
    """Leaks and dominant columns, and the columns to leave out. The rows are in random order."""
    left: dict[str, float] = {}
    for at, each in enumerate(inputs):
        share = relations.unexplained(X[:, at], y, units, each, classes=classes > 0)
        left[each.column] = min(share, left.get(each.column, 1.0))
        progress(at / len(inputs))
    limit = EXACT_CLASS if classes else EXACT_ALONE
    leaks = [[name] for name, share in left.items() if share <= limit]
    for target in as_targets(y, classes).T[:10]:
        while names := _sum_of(X, target, inputs, {name for leak in leaks for name in leak}):
            leaks.append(names)
            progress(1.0)
    leaked = dict.fromkeys(name for leak in leaks for name in leak)
    alone = [leak[0] for leak in leaks if len(leak) == 1]
    findings = [_leak(alone, keep, together=False)] if alone else []
    findings += [_leak(leak, keep, together=True) for leak in leaks if len(leak) > 1]

    strong = [n for n in sorted(left, key=left.__getitem__) if n not in leaked]
    if strong := [name for name in strong if left[name] <= DOMINANT][:3]:
        share = min(1 - left[strong[0]], 0.99)
        message = _dominant(strong, share)
        findings.append(Finding("dominant_column", tuple(strong), message))
    if not classes and (y > 0).all():
        logs = np.log(X, out=np.full_like(X, np.nan), where=X > 0)
        if len(names := _sum_of(logs, np.log(y), inputs, leaked)) > 1:
            message = _(
                "The target is a product or ratio of {columns}. "
                "Are they known at prediction time? If not, leave them out.",
                columns=quoted_list(names),
            )
            findings.append(Finding("dominant_column", tuple(names), message))
    return findings, [name for name in leaked if name not in keep]


def _sum_of(X: Floats, y: Floats, inputs: Sequence[Input], gone: Collection[str]) -> list[str]:
    usable = [at for at, i in enumerate(inputs) if len(i.levels) <= 2 and i.column not in gone]
    found = relations.exact_sum(X[:, usable], y, EXACT_SUM)
    return list(dict.fromkeys(inputs[usable[at]].column for at in found))


def _dominant(names: list[str], share: float) -> str:
    fields = {"column": quoted(names[0]), "share": share, "others": quoted_list(names[1:])}
    if names[1:]:
        return _(
            "{column} alone explains about {share:.0%} of the target's variation, and {others} "
            "nearly as much. Are they known at prediction time? If not, leave them out.",
            **fields,
        )
    return _(
        "{column} alone explains about {share:.0%} of the target's variation. "
        "Is it known at prediction time? If not, leave it out.",
        **fields,
    )


def _leak(names: list[str], keep: Collection[str], *, together: bool) -> Finding:
    columns, gone = quoted_list(names), [name for name in names if name not in keep]
    if together:
        fact = _(
            "{columns} together give the target almost exactly, which suggests a leak.",
            columns=columns,
        )
    elif names[1:]:
        fact = _(
            "{columns} each give the target almost exactly, which suggests a leak.", columns=columns
        )
    else:
        fact = _(
            "{columns} gives the target almost exactly, which suggests a leak.", columns=columns
        )
    if not gone:
        done = _("Kept as asked, so the scores hold only if that is known at prediction time.")
    elif gone == names:
        done = ngettext(
            "The study goes on without it; keep a column that is known in advance.",
            "The study goes on without them; keep a column that is known in advance.",
            len(gone),
        )
    else:
        done = _(
            "The study goes on without {columns}; keep a column that is known in advance.",
            columns=quoted_list(gone),
        )
    return Finding("leak", tuple(names), paragraph(fact, done))


def check_structure(
    frame: pd.DataFrame, suggested: list[Grouping], used: Grouping
) -> Iterator[Finding]:
    for each in dict.fromkeys([used, *suggested]):
        if each.column is None:
            continue
        if each.kind == "group":
            count = frame[each.column].nunique()
            fact = _(
                "The rows fall into {count:,} groups by {column}.",
                count=count,
                column=quoted(each.column),
            )
            done = _("Each group stays whole, so no model is scored on a group that it has seen.")
            risk = _("The folds ignore them, so the score may flatter for a new one.")
        else:
            fact = _(
                "The rows follow one another in time, by {column}.", column=quoted(each.column)
            )
            done = _("Each fold learns from the past and is scored on what follows.")
            risk = _("The folds ignore that, so the score may flatter for the future.")
        code = "groups" if each.kind == "group" else "time_order"
        yield Finding(code, (each.column,), paragraph(fact, done if each == used else risk))


def check_codes(frame: pd.DataFrame, codes: Mapping[str, Sequence[float]]) -> Iterator[Finding]:
    """A finding for each value that stands for "no value". `frame` still holds them."""
    for value in dict.fromkeys(value for values in codes.values() for value in values):
        names = [name for name in codes if value in codes[name]]
        message = _(
            "{value:.15g} lies far outside the other values of {columns}, so its {count:,} cells "
            "are taken as missing. If it is a real value, take it literally.",
            value=value,
            columns=quoted_list(names),
            count=int((frame[names] == value).to_numpy().sum()),
        )
        yield Finding("missing_code", tuple(names), message)


def check_copies(copies: Ints, units: Ints) -> Iterator[Finding]:
    if count := len(copies) - len(first := np.unique(copies, return_index=True)[1]):
        outcome = (
            _("Copies share a fold, so none is scored by a model that has seen it.")
            if (units == units[first][copies]).all()
            else _("With so few distinct values that happens by chance, so they count as separate.")
        )
        fact = ngettext(
            "{count:,} row repeats an earlier row.", "{count:,} rows repeat an earlier row.", count
        )
        yield Finding("duplicates", (), paragraph(fact, outcome))


def check_target(target: str, missing: int, y: Labels, classes: Sequence[str]) -> Iterator[Finding]:
    if missing:
        message = _(
            "{column} has no usable value in {rows}, which the study leaves out.",
            column=quoted(target),
            rows=rows(missing),
        )
        yield Finding("missing_target", (target,), message)
    if not classes:
        return
    counts = np.bincount(y, minlength=len(classes))
    if rare := [name for name, count in zip(classes, counts, strict=True) if count < RARE]:
        message = _(
            "Fewer than {least} rows are left to learn {classes} from, "
            "so the scores say little about such rows.",
            least=RARE,
            classes=quoted_list(rare),
        )
        yield Finding("rare_class", (target,), message)
    if is_imbalanced(y):
        commonest = quoted(classes[int(counts.argmax())])
        message = _(
            "{share:.1%} of the rows are {label}, so always guessing it is right that often. "
            "How well the other rows are found says more than how often the model is right.",
            share=counts.max() / len(y),
            label=commonest,
        )
        yield Finding("imbalance", (target,), message)


def is_imbalanced(y: Labels) -> bool:
    return bool(np.bincount(y).max() >= IMBALANCED * len(y))
