"""All that is settled before any model is fitted: rows, columns, the split and the checks."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from genlab.analysis import checks, structure, wording
from genlab.analysis.checks import Finding
from genlab.analysis.columns import PART_NAMES, Input, as_numbers, learn_inputs, to_array
from genlab.analysis.encoder import MANY_LEVELS, Encoder
from genlab.analysis.folds import Folds, deal, ranks, seal
from genlab.analysis.options import MIN_ROWS, Options, Task
from genlab.analysis.structure import Grouping
from genlab.analysis.target import has_value, infer_task, target_values
from genlab.analysis.wording import listed, quoted
from genlab.arrays import Floats, Ints, Labels
from genlab.evaluation.resample import Progress
from genlab.evaluation.scores import Score, choose_score
from genlab.language import _, later
from genlab.tables import Reading, Role, tidy

ENOUGH_ROWS, ENOUGH_UNITS, ENOUGH_IN_CLASS = 20, 4, 4  # to tell skill from luck
CHECKED_ROWS = 2000  # an exact relation shows in a sample as well as in all rows
UNUSED = {"id": later("an identifier"), "text": later("free text"), "constant": later("constant")}


@dataclass(frozen=True, eq=False)
class Sealed:
    """The test rows. Only `open_test` reads them, and the export that hands them over."""

    rows: Ints
    y: Labels
    units: Ints

    def __len__(self) -> int:
        return len(self.rows)


@dataclass(frozen=True, eq=False)
class Plan:
    """`rows`, `X`, `y`, `units` and `folds` cover the rows outside the test set, and no others."""

    options: Options
    frame: pd.DataFrame
    roles: dict[str, Role]
    task: Task
    classes: tuple[str, ...]  # y holds positions in this; empty for regression
    split: Grouping
    offers: tuple[Grouping, ...]  # the other splits that the table allows
    inputs: tuple[Input, ...]
    left_out: dict[str, str]  # each unused column, with the reason
    rows: Ints  # positions in `frame`
    X: Floats
    y: Labels
    units: Ints  # rows with the same number stay together
    folds: Folds
    test: Sealed
    findings: tuple[Finding, ...]  # leaks first
    notes: tuple[str, ...]

    @property
    def target(self) -> str:
        return self.options.target

    @property
    def features(self) -> tuple[str, ...]:
        """The table's columns that the models use."""
        return tuple(dict.fromkeys(each.column for each in self.inputs))

    @property
    def used(self) -> int:
        return len(self.rows) + len(self.test)

    @property
    def dropped(self) -> int:
        return len(self.frame) - self.used

    @cached_property
    def width(self) -> int:
        """How many columns the features make, once encoded."""
        return len(Encoder(self.inputs, self.classes).names())

    @property
    def score(self) -> Score:
        """What chooses the model."""
        default = "log_loss" if self.classes else "mse"
        return choose_score(self.options.score or default, for_classes=bool(self.classes))

    @property
    def lopsided(self) -> bool:
        return bool(self.classes) and checks.is_lopsided(self.y)

    @property
    def metric(self) -> str:
        """The score that heads the result."""
        default = "roc_auc" if self.lopsided else "accuracy" if self.classes else "r2"
        return self.options.score or default

    @property
    def too_few(self) -> str:
        """Why skill cannot be told from luck here; empty if it can."""
        if self.used < ENOUGH_ROWS:
            return _("there are only {rows}", rows=wording.rows(self.used))
        if (count := len(np.unique(self.units))) < ENOUGH_UNITS:
            return {
                "shuffled": _("only {count} distinct rows are outside the test set", count=count),
                "group": _("only {count} groups are outside the test set", count=count),
                "time": _("only {count} points in time are outside the test set", count=count),
            }[self.split.kind]
        y = self.y[self.folds.scored]
        if (others := len(y) - np.unique_counts(y)[1].max()) < ENOUGH_IN_CLASS:
            return _(
                "the target is the same in all but {count} of the validation rows", count=others
            )
        return ""

    def shuffled(self) -> "Plan":
        """The same rows, dealt into folds with no regard for groups, time or copies."""
        units, y = np.arange(len(self.rows)), self.y if self.classes else None
        fold = deal(units, y, self.options.folds, self.options.seed, forward=False)
        folds = replace(self.folds, fold=fold, forward=False)
        return replace(self, split=Grouping("shuffled"), units=units, folds=folds)


def quiet(share: float) -> None:
    """The progress of work that nobody watches."""


def make_plan(
    table: Reading | pd.DataFrame, options: Options, *, progress: Progress = quiet
) -> Plan:
    reading = table if isinstance(table, Reading) else tidy(table)
    options.check_columns(reading.roles)
    if options.roles:
        reading = replace(
            tidy(reading.frame, reading.roles | dict(options.roles)), notes=reading.notes
        )
    frame, roles, target = reading.frame, reading.roles, options.target
    task = options.task or infer_task(frame[target], roles[target])
    choose_score(options.score, for_classes=task == "classification")

    offers, called = structure.groupings(frame, {n: r for n, r in roles.items() if n != target})
    split = structure.choose_grouping(offers, options)
    forward = split.kind == "time"
    valued = has_value(frame[target])
    rows = _usable_rows(frame, np.flatnonzero(valued), split, target)
    y, classes = target_values(frame[target].iloc[rows], task)
    compared = [name for name in frame if roles[name] != "id" or name in (target, options.time)]
    copies, real = structure.originals(frame[compared], rows)
    by = None if split.column is None else frame[split.column].iloc[rows]
    units = structure.units_of(split, by, copies if real else np.arange(len(rows)))
    rest, test, draw = _parted(units, y if classes else None, split, options)
    progress(0.3)

    usable, left_out = _sorted_columns(frame, roles, split, options)
    inputs = learn_inputs(frame, usable, rows[rest])
    # A column that merely counts up with time is no leak: the folds go forward in it.
    checked = [each for each in inputs if each.column != split.column]
    sample = rest[_independent(y[rest], units[rest], copies[rest] if real else rest, draw)]
    findings, leaks = checks.check_columns(
        to_array(frame, checked, rows[sample]),
        y[sample],
        units[sample],
        checked,
        len(classes),
        options.keep,
        lambda share: progress(0.4 + 0.4 * share),
    )
    findings += checks.check_structure(frame, offers[:called], split)
    findings += checks.check_copies(copies, units)
    findings += checks.check_target(target, int((~valued).sum()), y[rest], classes)

    inputs = tuple(each for each in inputs if each.column not in leaks)
    strata = y[rest] if classes else None
    fold = deal(units[rest], strata, options.folds, options.seed, forward=forward)
    most_scored = int(np.clip(3_000_000 // max(len(inputs), 1), 2000, 50_000))
    plan = Plan(
        options=options,
        frame=frame,
        roles=roles,
        task=task,
        classes=classes,
        split=split,
        offers=tuple(offer for offer in offers if offer != split),
        inputs=inputs,
        left_out=left_out | dict.fromkeys(leaks, later("a leak")),
        rows=rows[rest],
        X=to_array(frame, inputs, rows[rest]),
        y=y[rest],
        units=units[rest],
        folds=Folds(fold, draw, forward, most_scored),
        test=Sealed(rows[test], y[test], units[test]),
        findings=tuple(findings),
        notes=reading.notes,
    )
    progress(1.0)
    return replace(plan, notes=(*plan.notes, *_notes(plan, int(valued.sum()), len(rows))))


def _usable_rows(frame: pd.DataFrame, rows: Ints, split: Grouping, target: str) -> Ints:
    """For a split in time, those that have a time, earliest first."""
    if split.kind == "time":
        times = as_numbers(frame[split.column].iloc[rows])
        rows = rows[np.argsort(times, kind="stable")[: np.count_nonzero(times == times)]]
    if len(rows) < MIN_ROWS:
        needed = listed([target, *([split.column or ""] if split.kind == "time" else [])])
        raise ValueError(
            _(
                "Too few to tell: {columns} can be used in {rows}, "
                "and a study needs at least {least}.",
                columns=needed,
                rows=wording.rows(len(rows)),
                least=MIN_ROWS,
            )
        )
    return rows


def _parted(
    units: Ints, y: Labels | None, split: Grouping, options: Options
) -> tuple[Ints, Ints, Ints]:
    """The rows to study, the test rows, and the random ranks of the former."""
    forward = split.kind == "time"
    sealed = seal(units, y, options.test_share, options.seed, forward=forward)
    rest = np.flatnonzero(~sealed)
    draw = ranks(len(rest), None if y is None else y[rest], options.seed)
    wanted = draw < (options.max_rows or len(rest))
    if len(np.unique(units[rest[wanted]])) < 2 + forward:
        if split.column is None:
            raise ValueError(
                _("The rows have too few different values for a test set and two folds.")
            )
        raise ValueError(
            _(
                "{column} has too few different values for a test set and two folds.",
                column=quoted(split.column),
            )
        )
    return rest[wanted], np.flatnonzero(sealed), draw[wanted]


def _sorted_columns(
    frame: pd.DataFrame, roles: dict[str, Role], split: Grouping, options: Options
) -> tuple[dict[str, Role], dict[str, str]]:
    """The columns to use with their roles, and the others with the reasons."""
    usable: dict[str, Role] = {}
    left_out: dict[str, str] = {}
    for name, role in roles.items():
        if name == options.target:
            continue
        if name in options.drop:
            left_out[name] = later("dropped as asked")
        elif split == Grouping("group", name):
            left_out[name] = later("the groups of the split")
        elif role not in UNUSED:
            usable[name] = role
        elif name in options.keep:
            usable[name] = "numeric" if frame[name].dtype.kind in "iuf" else "category"
        else:
            left_out[name] = UNUSED[role]
    if not usable:
        raise ValueError(
            _(
                "There is nothing to predict {target} from: every other column is an identifier, "
                "free text, constant or dropped.",
                target=quoted(options.target),
            )
        )
    return usable, left_out


def _independent(y: Labels, units: Ints, copies: Ints, draw: Ints) -> Ints:
    """A sample in random order, without the repeats that would make any column look exact."""
    order = np.argsort(draw)
    first = np.unique(units, return_index=True, return_inverse=True)
    repeats = units if (y == y[first[1]][first[2]]).all() else copies
    return order[np.sort(np.unique(repeats[order], return_index=True)[1])[:CHECKED_ROWS]]


def _notes(plan: Plan, valued: int, usable: int) -> Iterator[str]:
    frame, folds, count = plan.frame, plan.folds, wording.rows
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
    if folds.count < plan.options.folds:
        yield _("The table allows only {count} folds.", count=folds.count)
    if len(folds.scored) < (held := int((folds.fold >= 0).sum())):
        yield _(
            "Models are scored on a sample of {count:,} of {rows}.",
            count=len(folds.scored),
            rows=count(held),
        )
    floats = [name for name in plan.features if frame[name].dtype.kind == "f"]
    if infinite := [name for name in floats if np.isinf(frame[name]).any()]:
        yield _("Infinite values in {columns} count as missing.", columns=listed(infinite))
    if gaps := list(dict.fromkeys(each.column for each in plan.inputs if each.gaps)):
        yield _(
            "Gaps in {columns} are marked, and filled with each fold's training mean.",
            columns=listed(gaps),
        )
    if many := [each.column for each in plan.inputs if len(each.levels) > MANY_LEVELS]:
        yield _(
            "The many levels of {columns} become their mean target, learned in each fold.",
            columns=listed(many),
        )
    for name in plan.features:
        if parts := [PART_NAMES[i.part][0] for i in plan.inputs if i.column == name and i.part]:
            yield _(
                "The date {column} enters as: {parts}.",
                column=quoted(name),
                parts=wording.series(dict.fromkeys(parts)),
            )
