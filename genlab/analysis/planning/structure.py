"""Which rows belong together, and so which question the folds answer. No score is seen here."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from genlab.analysis.planning.columns import as_numbers
from genlab.analysis.planning.options import Options, SplitKind
from genlab.analysis.text.wording import quoted
from genlab.arrays import Ints
from genlab.errors import InputError
from genlab.language import _
from genlab.tables import Role, infer_roles

MIN_GROUPS = 6  # for an identifier to split the rows unasked
MIN_STEPS = 10  # changes of date, for their order to mean anything
IN_ORDER = 0.9  # the share of those changes that must go one way
PANEL_STEPS, FILLED = 6, 0.7  # a panel's fewest times, and the share of its grid that has a row
LABELS = ("id", "text", "category")
MIN_COLLISIONS, COLLISION_SHARE = 10, 0.1  # chance alone passes these for one column in 2,000
YEARS = np.arange(1800, 2200)
COINCIDENCE = 0.2  # the share of rows that may repeat by chance before repeats mean nothing


@dataclass(frozen=True)
class Grouping:
    """A way to split the rows. Groups or time without a column come from the rows' order."""

    kind: SplitKind
    column: str | None = None

    @property
    def question(self) -> str:
        """Whom the score speaks for."""
        if self.kind == "shuffled":
            return _("for a new row like these")
        if self.column is None:
            later = _("for rows further down the table")
            return later if self.kind == "time" else _("for a new group of related rows")
        if self.kind == "group":
            return _("for a new {column}", column=quoted(self.column))
        return _("for a later {column}", column=quoted(self.column))

    @property
    def how(self) -> str:
        if self.column is None and self.kind == "time":
            return _("folds that go forward in the order of the rows")
        if self.column is None and self.kind == "group":
            return _("folds that keep related rows together")
        return {
            "shuffled": _("shuffled folds"),
            "group": _("folds that keep each {column} whole", column=quoted(self.column)),
            "time": _("folds that go forward in {column}", column=quoted(self.column)),
        }[self.kind]


def groupings(frame: pd.DataFrame, roles: Mapping[str, Role]) -> tuple[list[Grouping], int]:
    """The splits on offer, and how many at the front the table's structure calls for."""
    counts = {name: frame[name].nunique() for name, role in roles.items() if role in LABELS}
    repeating = [name for name in counts if MIN_GROUPS <= counts[name] < frame[name].count()]
    # The coarsest identifier asks the hardest question, and keeps those inside it whole too.
    ids = sorted(
        (name for name in repeating if _identifies(frame[name], roles[name])),
        key=counts.__getitem__,
    )
    dates = [name for name, role in roles.items() if role == "date" and frame[name].nunique() > 3]
    years = [name for name in _years(frame, roles) if _is_panel(frame, name, roles)]
    ordered = [n for n in dates if _in_order(frame[n]) or _is_panel(frame, n, roles)] + years
    suggested = [*(Grouping("group", n) for n in ids), *(Grouping("time", n) for n in ordered)]
    others = [
        Grouping("shuffled"),
        *(Grouping("time", name) for name in dates if name not in ordered),
        *(Grouping("group", name) for name in repeating if name not in ids),
    ]
    return suggested + others, len(suggested)


def _identifies(column: pd.Series, role: Role) -> bool:
    """Amounts that are padded with zeros look like codes, but they repeat only by chance."""
    if role != "id" or column.dtype.kind == "f" or column.nunique() < column.count() / 2:
        return role == "id"
    numbers = pd.to_numeric(column, errors="coerce")
    return (
        numbers.count() < column.count()
        or infer_roles(numbers.to_frame())[str(column.name)] == "id"
    )


def choose_grouping(offers: list[Grouping], options: Options) -> Grouping:
    """The split that was asked for, or else the first on offer that leaves kept columns alone."""
    if options.split in ("order", "blocks"):
        return Grouping("time" if options.split == "order" else "group")
    if options.split is None:
        offers = [
            each for each in offers if each.kind != "group" or each.column not in options.keep
        ]
    given = {"group": options.group, "time": options.time}
    kind: Any = options.split or ("group" if options.group is not None else None)
    kind = kind or ("time" if options.time is not None else offers[0].kind)
    if (column := given.get(kind)) is not None:
        return Grouping(kind, column)
    if (offer := next((offer for offer in offers if offer.kind == kind), None)) is None:
        if kind == "group":
            raise InputError(
                _("No column suggests a split by group: name one as the group column.")
            )
        raise InputError(_("No column suggests a split by time: name one as the time column."))
    return offer


def _in_order(dates: pd.Series) -> bool:
    """Newest first counts too, and so do several series stacked."""
    days = as_numbers(dates.dropna())
    steps = np.sign(np.diff(days))
    steps = steps[steps != 0]
    return len(steps) >= MIN_STEPS and abs(steps.mean()) >= 2 * IN_ORDER - 1


def _years(frame: pd.DataFrame, roles: Mapping[str, Role]) -> list[str]:
    """The numeric columns that could be calendar years."""
    first = frame.iloc[:1][[name for name, role in roles.items() if role == "numeric"]]
    likely = first.columns[np.isin(first.to_numpy(np.float64, na_value=np.nan)[0], YEARS)]
    return [name for name in likely if frame[name].isin(YEARS).all()]


def _is_panel(frame: pd.DataFrame, time: str, roles: Mapping[str, Role]) -> bool:
    steps = frame[time].nunique()
    return steps < len(frame) and any(
        _fills(frame, name, count, time, steps) for name, count in _keys(frame, roles)
    )


def _fills(frame: pd.DataFrame, label: str, count: int, time: str, steps: int) -> bool:
    """Whether each of a label's values, such as firms, has one row at nearly each time."""
    return (
        steps >= PANEL_STEPS
        and FILLED * count * steps <= len(frame) <= count * steps
        and not frame.duplicated([label, time]).any()
    )


def series_label(frame: pd.DataFrame, roles: Mapping[str, Role], split: Grouping) -> str | None:
    """Under a split in time, the label that tells series apart, however uneven their histories.

    By chance, some rows of one time would meet in one value of it. They hardly ever do.
    """
    time = str(split.column)
    if split.kind != "time" or split.column is None or not (together := _pairs(frame[[time]])):
        return None
    steps = frame[time].nunique()
    for name, count in _keys(frame, {n: role for n, role in roles.items() if n != time}):
        expected = together * np.sum(frame[name].value_counts(normalize=True) ** 2)
        apart = (
            expected >= MIN_COLLISIONS and _pairs(frame[[name, time]]) <= COLLISION_SHARE * expected
        )
        if apart or _fills(frame, name, count, time, steps):
            return name
    return None


def _keys(frame: pd.DataFrame, roles: Mapping[str, Role]) -> Iterator[tuple[str, int]]:
    """Labels and then whole numbers, whose values have two rows or more, with their counts."""
    first = frame.iloc[:20][[name for name, role in roles.items() if role == "numeric"]]
    values = np.nan_to_num(first.to_numpy(np.float64, na_value=np.nan))
    whole = first.columns[(values == values.round()).all(axis=0)]
    for name in (*(name for name, role in roles.items() if role in LABELS), *whole):
        if 1 < (count := frame[name].nunique()) <= len(frame) / 2:
            yield name, count


def _pairs(columns: pd.DataFrame) -> float:
    """How many pairs of rows agree in all these columns."""
    counts = columns.groupby(list(columns), observed=True, sort=False).size().to_numpy()
    return float(counts @ (counts - 1) / 2)


def duplicate_ids(frame: pd.DataFrame, names: list[str], rows: Ints) -> tuple[Ints, bool]:
    """A number for each row that its copies share, and whether copies are more than coincidence.

    A few columns with few values repeat by chance, as shuffling each column shows. Holding out all
    such rows at once would remove just the cases that new rows will bring again.
    """

    def numbered(rng: np.random.Generator | None) -> Ints:
        key = np.zeros(len(rows), dtype=np.uint64)
        for count, name in enumerate(names, 1):
            part = pd.util.hash_pandas_object(frame[name].iloc[rows], index=False).to_numpy()
            key = pd.util.hash_array(key) ^ (part if rng is None else rng.permutation(part))
            if count.bit_count() == 1 and len(pd.unique(key)) == len(rows):
                break  # all rows differ already
        return pd.factorize(key)[0]

    codes = numbered(None)
    if codes.max() + 1 >= (1 - COINCIDENCE) * len(rows):
        return codes, True
    return codes, int(numbered(np.random.default_rng(0)).max()) + 1 >= (1 - COINCIDENCE) * len(rows)


def units_of(grouping: Grouping, column: pd.Series | None, copies: Ints) -> Ints:
    """A number for each row, shared by the rows that must stay together. In time, they ascend."""
    if column is None:
        return copies
    if grouping.kind == "time":
        return np.unique(as_numbers(column), return_inverse=True)[1]
    groups = pd.factorize(column)[0]
    groups[groups < 0] = groups.max() + 1 + np.arange(np.count_nonzero(groups < 0))
    count = groups.max() + 1
    size = count + copies.max() + 1
    links = coo_array((np.ones(len(groups)), (groups, count + copies)), shape=(size, size))
    joined = pd.factorize(connected_components(links, directed=False)[1][groups])[0]
    # Copies join their groups, unless that chains most of the table into one.
    largest = np.bincount(joined).max()
    return joined if largest <= max(len(groups) / 2, int(np.bincount(groups).max())) else groups
