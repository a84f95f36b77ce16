"""Make the plan: choose the split, seal the test rows, sort the columns and run the checks."""

from dataclasses import replace

import numpy as np
import pandas as pd

from genlab.analysis.planning import checks, structure
from genlab.analysis.planning.columns import Input, as_numbers, learn_inputs, to_array
from genlab.analysis.planning.dependence import Dependence, equal_blocks, find_dependence
from genlab.analysis.planning.folds import Folds, assign_folds, holdout_mask, ranks
from genlab.analysis.planning.missing_codes import Codes, find_codes, without_codes
from genlab.analysis.planning.options import MIN_ROWS, Options
from genlab.analysis.planning.plan import HoldoutSet, Plan, no_progress
from genlab.analysis.planning.structure import Grouping
from genlab.analysis.planning.target import has_value, infer_task, target_values
from genlab.analysis.text import wording
from genlab.analysis.text.notes import plan_notes
from genlab.analysis.text.wording import quoted, quoted_list
from genlab.arrays import Ints, Labels
from genlab.errors import InputError
from genlab.evaluation.resample import Progress
from genlab.evaluation.scores import choose_score
from genlab.language import _, lazy_gettext
from genlab.tables import Reading, Role, tidy

CHECKED_ROWS = 2000  # an exact relation shows in a sample as well as in all rows
UNUSED = {
    "id": lazy_gettext("an identifier"),
    "text": lazy_gettext("free text"),
    "constant": lazy_gettext("constant"),
}


def make_plan(
    table: Reading | pd.DataFrame, options: Options, *, progress: Progress = no_progress
) -> Plan:
    """Settle a study's rows, columns and split. Dependent rows get no shuffled folds unasked."""
    reading = table if isinstance(table, Reading) else tidy(table)
    options.check_columns(reading.roles)
    reading = reading.with_roles(dict(options.roles))
    reading = reading.with_roles(_roles_of_kept(reading, options))
    numbers = [n for n, role in reading.roles.items() if role == "numeric"]
    codes = find_codes(
        reading.frame, [n for n in numbers if n not in (*options.literal, *options.drop)]
    )
    coded = tuple(checks.check_codes(reading.frame, codes))
    reading = replace(reading, frame=without_codes(reading.frame, codes))

    plan = _plan(reading, options, codes, None, lambda share: progress(0.7 * share))
    unasked = plan.split.kind == "shuffled" and options.split is None
    if unasked and (found := find_dependence(plan)):
        plan = _plan(reading, options, codes, found, lambda share: progress(0.7 + 0.3 * share))
    progress(1.0)
    return replace(plan, findings=plan.findings + coded)


def _roles_of_kept(reading: Reading, options: Options) -> dict[str, Role]:
    """Kept identifiers and text become numbers if they seldom repeat and all are numbers."""
    roles: dict[str, Role] = {}
    for name in options.keep:
        column = reading.frame[name]
        if reading.roles[name] in ("id", "text") and column.dtype.kind != "f":
            numeric = pd.to_numeric(column, errors="coerce").count() == column.count()
            if numeric and column.nunique() > column.count() / 2:
                roles[name] = "numeric"
    return roles


def _plan(
    reading: Reading, options: Options, codes: Codes, found: Dependence | None, progress: Progress
) -> Plan:
    frame, roles, target = reading.frame, reading.roles, options.target
    task = options.task or infer_task(frame[target], roles[target])
    choose_score(options.score, for_classes=task == "classification")

    others = {name: role for name, role in roles.items() if name != target}
    offers, n_suggested = structure.groupings(frame, others)
    split = found.split if found else structure.choose_grouping(offers, options)
    forward = split.kind == "time"
    has_target = has_value(frame[target])
    rows = _usable_rows(frame, np.flatnonzero(has_target), split, target)
    y, classes = target_values(frame[target].iloc[rows], task)
    compared = [name for name in frame if roles[name] != "id" or name in (target, options.time)]
    copies, true_copies = structure.duplicate_ids(frame, compared, rows)
    key = _key(frame, split, found)
    by = None if key is None else key.iloc[rows]
    units = structure.units_of(split, by, copies if true_copies else np.arange(len(rows)))
    rest, test, rank = _split_off_test(units, y if classes else None, split, options)
    if len(classes) > max(len(rest) / 2, 10):
        raise InputError(
            _(
                "{column} has {count} classes in {rows}: too few rows to learn each from.",
                column=quoted(target),
                count=len(classes),
                rows=wording.rows(len(rest)),
            )
        )
    progress(0.3)

    usable, left_out = _choose_columns(frame, roles, split, options)
    inputs = learn_inputs(frame, usable, rows[rest])
    inputs = tuple(replace(each, missing_codes=codes.get(each.column, ())) for each in inputs)
    X = to_array(frame, inputs, rows[rest])
    # A column that merely counts up with time is no leak: the folds go forward in it.
    checked = [at for at, each in enumerate(inputs) if each.column != split.column]
    sample = _independent_sample(y[rest], units[rest], copies[rest] if true_copies else rest, rank)
    findings, leaks = checks.check_columns(
        X[sample][:, checked],
        y[rest[sample]],
        units[rest[sample]],
        [inputs[at] for at in checked],
        len(classes),
        options.keep,
        lambda share: progress(0.4 + 0.4 * share),
    )
    if found:
        findings.append(found.finding)
    else:
        findings += checks.check_structure(frame, offers[:n_suggested], split)
    findings += checks.check_copies(copies, units)
    findings += checks.check_target(target, int((~has_target).sum()), y[rest], classes)

    if leaks:
        kept = [at for at, each in enumerate(inputs) if each.column not in leaks]
        inputs, X = tuple(inputs[at] for at in kept), X.take(kept, axis=1)
    strata = y[rest] if classes else None
    fold = assign_folds(units[rest], strata, options.folds, options.seed, forward=forward)
    max_scored = int(np.clip(3_000_000 // max(len(inputs), 1), 2000, 50_000))
    label = found.series if found else structure.series_label(frame, others, split)
    panel, series = _panel(frame, label, rows[rest])
    plan = Plan(
        options=options,
        frame=frame,
        roles=roles,
        task=task,
        classes=classes,
        split=split,
        offers=tuple(offer for offer in offers if offer != split),
        inputs=inputs,
        left_out=left_out | dict.fromkeys(leaks, lazy_gettext("a leak")),
        rows=rows[rest],
        X=X,
        y=y[rest],
        units=units[rest],
        panel=panel,
        series=series,
        folds=Folds(fold, rank, forward, max_scored),
        test=HoldoutSet(rows[test], y[test], units[test]),
        findings=tuple(findings),
        notes=reading.notes,
        formats=reading.formats,
        missing_codes=codes,
    )
    return replace(plan, notes=(*plan.notes, *plan_notes(plan, int(has_target.sum()), len(rows))))


def _key(frame: pd.DataFrame, split: Grouping, found: Dependence | None) -> pd.Series | None:
    """Each row's group or time."""
    if split.column is not None:
        return frame[split.column]
    if found and found.key is not None:
        return found.key
    if split.kind == "group":
        return equal_blocks(len(frame))
    return pd.Series(np.arange(len(frame))) if split.kind == "time" else None


def _usable_rows(frame: pd.DataFrame, rows: Ints, split: Grouping, target: str) -> Ints:
    """For a split in time, those that have a time, earliest first."""
    time = split.column if split.kind == "time" else None
    if time is not None:
        times = as_numbers(frame[time].iloc[rows])
        rows = rows[np.argsort(times, kind="stable")[: np.count_nonzero(times == times)]]
    if len(rows) < MIN_ROWS:
        needed = quoted_list([target, *filter(None, [time])])
        raise InputError(
            _(
                "Too few to tell: {columns} can be used in {rows}, "
                "and a study needs at least {least}.",
                columns=needed,
                rows=wording.rows(len(rows)),
                least=MIN_ROWS,
            )
        )
    return rows


def _split_off_test(
    units: Ints, y: Labels | None, split: Grouping, options: Options
) -> tuple[Ints, Ints, Ints]:
    """The rows to study, the test rows, and the random ranks of the former."""
    forward = split.kind == "time"
    sealed = holdout_mask(units, y, options.test_share, options.seed, forward=forward)
    rest = np.flatnonzero(~sealed)
    rank = ranks(len(rest), None if y is None else y[rest], options.seed)
    wanted = rank < (options.max_rows or len(rest))
    if len(np.unique(units[rest[wanted]])) < 2 + forward:
        if split.column is None:
            raise InputError(
                _("The rows have too few different values for a test set and two folds.")
            )
        raise InputError(
            _(
                "{column} has too few different values for a test set and two folds.",
                column=quoted(split.column),
            )
        )
    return rest[wanted], np.flatnonzero(sealed), rank[wanted]


def _panel(frame: pd.DataFrame, label: str | None, rows: Ints) -> tuple[Input | None, Ints]:
    if label is None:
        return None, np.zeros(len(rows), np.intp)
    inputs = learn_inputs(frame, {label: "category"}, rows)
    return inputs[0], to_array(frame, inputs, rows)[:, 0].astype(np.intp)


def _choose_columns(
    frame: pd.DataFrame, roles: dict[str, Role], split: Grouping, options: Options
) -> tuple[dict[str, Role], dict[str, str]]:
    """The columns to use with their roles, and the others with the reasons."""
    usable: dict[str, Role] = {}
    left_out: dict[str, str] = {}
    for name, role in roles.items():
        if name == options.target:
            continue
        if name in options.drop:
            left_out[name] = lazy_gettext("dropped as asked")
        elif split == Grouping("group", name) and name not in options.keep:
            left_out[name] = lazy_gettext("the groups of the split")
        elif role not in UNUSED:
            usable[name] = role
        elif name in options.keep:
            usable[name] = "numeric" if frame[name].dtype.kind in "iuf" else "category"
        else:
            left_out[name] = UNUSED[role]
    if not usable:
        raise InputError(
            _(
                "There is nothing to predict {target} from: every other column is an identifier, "
                "free text, constant or dropped.",
                target=quoted(options.target),
            )
        )
    return usable, left_out


def _independent_sample(y: Labels, units: Ints, copies: Ints, rank: Ints) -> Ints:
    """A sample in random order, without the repeats that would make any column look exact."""
    order = np.argsort(rank)
    first = np.unique(units, return_index=True, return_inverse=True)
    repeats = units if (y == y[first[1]][first[2]]).all() else copies
    return order[np.sort(np.unique(repeats[order], return_index=True)[1])[:CHECKED_ROWS]]
