"""The checks. Each has a code and a written rule, and gives findings in plain words."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from genlab.analysis import relations, structure
from genlab.analysis.columns import Input
from genlab.analysis.encoder import as_targets
from genlab.analysis.structure import Grouping
from genlab.analysis.wording import listed, quoted, rows
from genlab.arrays import Floats, Ints, Labels

EXACT_ALONE, EXACT_SUM, EXACT_CLASS = 5e-4, 1e-4, 0.02
DOMINANT = 0.2
RARE = 10
LOPSIDED = 0.7

RULES = {
    "leak": f"One column leaves under {EXACT_ALONE:.2%} of the target's variation "
    f"({EXACT_CLASS:.0%} for classes) or puts the rows in the same order, or a weighted sum of up "
    f"to {relations.FEW} columns leaves under {EXACT_SUM:.2%}.",
    "dominant_column": f"One column explains at least {1 - DOMINANT:.0%} of the target's "
    "variation, or a product or ratio of a few gives it.",
    "groups": f"An identifier repeats and has at least {structure.MIN_GROUPS} values, "
    "or a group column was named.",
    "time_order": f"From row to row, at least {structure.IN_ORDER:.0%} of a date's changes go one "
    "way, or a time column was named.",
    "duplicates": "Rows are identical in every column but the identifiers.",
    "rare_class": f"A class has fewer than {RARE} rows outside the test set.",
    "imbalance": f"One class has at least {LOPSIDED:.0%} of the rows.",
    "missing_target": "Rows have no target, or an infinite one.",
    "grid_edge": "The recommended setting is at an end of its grid, where the score was still "
    "improving.",
}


@dataclass(frozen=True)
class Finding:
    code: str
    columns: tuple[str, ...]
    message: str

    @property
    def rule(self) -> str:
        return RULES[self.code]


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
    leaked = [name for leak in leaks for name in leak]
    alone = [leak[0] for leak in leaks if len(leak) == 1]
    findings = [_leak(alone, keep, together=False)] if alone else []
    findings += [_leak(leak, keep, together=True) for leak in leaks if len(leak) > 1]

    ask = "known at prediction time? If not, leave"
    strong = [n for n in sorted(left, key=left.__getitem__) if n not in leaked]
    if strong := [name for name in strong if left[name] <= DOMINANT][:3]:
        share = min(1 - left[strong[0]], 0.99)
        message = f"{quoted(strong[0])} alone explains about {share:.0%} of the target's variation"
        message += f", and {listed(strong[1:])} nearly as much" * (len(strong) > 1)
        message += f". Are they {ask} them out." if strong[1:] else f". Is it {ask} it out."
        findings.append(Finding("dominant_column", tuple(strong), message))
    if not classes and (y > 0).all():
        logs = np.log(X, out=np.full_like(X, np.nan), where=X > 0)
        if len(names := _sum_of(logs, np.log(y), inputs, leaked)) > 1:
            message = (
                f"The target is a product or ratio of {listed(names)}. Are they {ask} them out."
            )
            findings.append(Finding("dominant_column", tuple(names), message))
    return findings, [name for name in leaked if name not in keep]


def _sum_of(X: Floats, y: Floats, inputs: Sequence[Input], gone: Collection[str]) -> list[str]:
    usable = [at for at, i in enumerate(inputs) if len(i.levels) <= 2 and i.column not in gone]
    found = relations.exact_sum(X[:, usable], y, EXACT_SUM)
    return list(dict.fromkeys(inputs[usable[at]].column for at in found))


def _leak(names: list[str], keep: Collection[str], *, together: bool) -> Finding:
    verb = "together give" if together else "each give" if names[1:] else "gives"
    message = f"{listed(names)} {verb} the target almost exactly, which suggests a leak."
    if gone := [name for name in names if name not in keep]:
        which = listed(gone) if gone != names else "them" if names[1:] else "it"
        message += f" The study goes on without {which}; keep a column that is known in advance."
    else:
        message += " Kept as asked, so the scores hold only if that is known at prediction time."
    return Finding("leak", tuple(names), message)


def check_structure(
    frame: pd.DataFrame, called: list[Grouping], used: Grouping
) -> Iterator[Finding]:
    for each in dict.fromkeys([used, *called]):
        if each.column is None:
            continue
        if each.kind == "group":
            count = frame[each.column].nunique()
            fact = f"The rows fall into {count:,} groups by {quoted(each.column)}."
            done = "Each group stays whole, so no model is scored on a group that it has seen."
            risk = "The folds ignore them, so the score may flatter for a new one."
        else:
            fact = f"The rows follow one another in time, by {quoted(each.column)}."
            done = "Each fold learns from the past and is scored on what follows."
            risk = "The folds ignore that, so the score may flatter for the future."
        code = "groups" if each.kind == "group" else "time_order"
        yield Finding(code, (each.column,), f"{fact} {done if each == used else risk}")


def check_copies(copies: Ints, units: Ints) -> Iterator[Finding]:
    if count := len(copies) - len(first := np.unique(copies, return_index=True)[1]):
        outcome = (
            "Copies share a fold, so none is scored by a model that has seen it."
            if (units == units[first][copies]).all()
            else "With so few distinct values that happens by chance, so they count as separate."
        )
        verb = "repeats" if count == 1 else "repeat"
        yield Finding("duplicates", (), f"{rows(count)} {verb} an earlier row. {outcome}")


def check_target(target: str, missing: int, y: Labels, classes: Sequence[str]) -> Iterator[Finding]:
    if missing:
        message = (
            f"{quoted(target)} has no usable value in {rows(missing)}, which the study leaves out."
        )
        yield Finding("missing_target", (target,), message)
    if not classes:
        return
    counts = np.bincount(y, minlength=len(classes))
    if rare := [name for name, count in zip(classes, counts, strict=True) if count < RARE]:
        message = (
            f"Fewer than {RARE} rows are left to learn {listed(rare)} from, "
            "so the scores say little about such rows."
        )
        yield Finding("rare_class", (target,), message)
    if is_lopsided(y):
        commonest = quoted(classes[int(counts.argmax())])
        message = (
            f"{counts.max() / len(y):.1%} of the rows are {commonest}, so always guessing that is "
            "as accurate. AUC and recall say more than accuracy."
        )
        yield Finding("imbalance", (target,), message)


def is_lopsided(y: Labels) -> bool:
    return bool(np.bincount(y).max() >= LOPSIDED * len(y))
