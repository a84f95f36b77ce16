"""Numbers as people write them: either decimal mark, thousands, a unit, a scale, or a duration."""

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from genlab.arrays import Floats, Ints, Mask
from genlab.language import _, lazy_gettext
from genlab.tables.cells import MISSING, UNLIKE, ColumnFormat, RawColumn, extract, floats, matches
from genlab.tables.notes import quote

DECIMAL_COMMA = lazy_gettext("Read numbers with a decimal comma or thousands marks")
INEXACT = 10**15  # from here on, whole numbers are keys whose last digits float64 may lose
EITHER_MARK = r"[1-9]\d{0,2}[.,]\d{3}"
DURATION = r"(?:(?P<hours>\d+):)?(?P<minutes>\d+):(?P<seconds>[0-5]\d(?:[.,]\d+)?)"
MONEY = r"(?:US|[RACS]|HK|NZ)?\$|[€£¥￥₹₩₽₺₪฿元]|USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|Rs\.?"
_UNIT = r"[^-+\d\s.,:;()/<>=~?*#_|\"'@&][^-+\d,:;()<>=~?*#_|\"@&]{0,15}[23]?"
SHAPE = (
    rf"(?P<limit>[<>]=? ?|[≤≥~≈] ?)?(?P<open>\()?(?P<sign>[-+])?(?:(?P<money>{MONEY}|%) ?)?"
    r"(?P<inner>[-+(])?(?P<digits>\d+(?:[ ']\d{3}|[.,]\d+)*\.?|[.,]\d+)(?P<power>[eE][-+]?\d+)?"
    rf"(?P<after>-)?(?P<shut>\))? ?(?P<unit>{_UNIT})?(?P<close>\))?(?P<more>\+)?"
)
# Not Unicode's compatibility form, which would turn 10² into 102.
PLAIN_SIGNS = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "\u00a0\u202f\u2009\u3000−–’", "    --'"
)
_SCALES = {
    "%|percent|pct": 1e-2,
    "‰": 1e-3,
    "k|thousands?|tsd|тыс|千": 1e3,
    "万|萬": 1e4,
    "l|lacs?|lakhs?": 1e5,
    "m|mn|mil|mio|mln|millions?|млн|百万": 1e6,
    "cr|crores?|千万": 1e7,
    "亿|億": 1e8,
    "b|bn|bln|mrd|billions?|млрд": 1e9,
    "t|tn|trillions?|万亿": 1e12,
}
_FACTORS = [(re.compile(rf"(?i)({w})(?![a-zа-я/²³\d万亿])\.?"), f) for w, f in _SCALES.items()]
_GROUPED = {
    ".": r"(\d*|[1-9]\d{0,2}([, ']\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?",
    ",": r"(\d*|[1-9]\d{0,2}([. ']\d{3})+)(,\d+)?",
}
PLAIN = {mark: rf"[-+]?(\d+[{mark}]?\d*|[{mark}]\d+)([eE][-+]?\d+)?" for mark in ".,"}
# Numbers that each have a unit, or that share one: 1h 30m, 5'11", 2 x 330 ml.
_PART = r"\d+(?:[.,]\d+)? ?"
_MEASURE = rf"(?:{_PART}[-–/×] ?)*{_PART}(?:\pL+\.?|['\"°′″’”]+),? ?(?:and )?"
_UNPROVEN = re.compile(rf"[-+]?({EITHER_MARK}|\d+)([eE].*)?")


def plain_mark(cells: Collection[str]) -> str | None:
    """For bare numbers, the decimal mark that one proves, or "" if all are whole. Else None."""
    if all(cell.removeprefix("-").isdecimal() for cell in cells):
        return "" if cells else None
    if all(map(_UNPROVEN.fullmatch, cells)):
        return None
    return next((m for m in ".," if all(map(re.compile(PLAIN[m]).fullmatch, cells))), None)


class ParsedNumbers:
    """Distinct, stripped `cells` as numbers. `counts` says how often each occurs."""

    def __init__(self, cells: pd.Series, counts: Ints) -> None:
        if (foreign := ~cells.str.isascii()).any():
            cells = cells.mask(foreign, cells[foreign].str.translate(PLAIN_SIGNS))
        cells = cells.str.replace(rf"^({MONEY}) *-$", r"\1 0", regex=True)  # accountants' zero
        cells = cells.str.replace(r"(\d)\.--?(\D*)$", r"\1.00\2", regex=True)  # a round price
        cells = cells.str.replace(r"(\d),--?(\D*)$", r"\1,00\2", regex=True)
        parts = extract(cells.str.replace(r" +", " ", regex=True), SHAPE)
        digits = parts["digits"]
        self.limit = (parts["limit"] + parts["more"] != "").to_numpy()  # <5 or 5+
        self.grouped = matches(digits, r".*([, ']|\..*\.).*")  # thousands marks or a decimal comma
        self.bracketed = matches(parts["open"] + parts["inner"], r".*\(.*")
        minus = matches(parts["sign"] + parts["inner"] + parts["after"], ".*-.*")
        shaped = (digits != "") & (self.bracketed == (parts["shut"] + parts["close"] != ""))

        def under(mark: str, thousands: str) -> Floats:
            bare = digits.str.replace(thousands, "", regex=True) + parts["power"]
            values = floats(bare, shaped.to_numpy() & matches(digits, _GROUPED[mark]))
            return np.where(self.bracketed | minus, -values, values)

        point, comma = under(".", "[, ']"), under(",", "[. ']")
        no_point, no_comma = np.isnan(point), np.isnan(comma)
        commoner = "." if counts[no_comma].sum() >= counts[no_point].sum() else ","
        self.mark = commoner if (no_point != no_comma).any() else None  # as some cell proves
        point, comma = np.where(no_point, comma, point), np.where(no_comma, point, comma)

        # "€5K" has the suffix "K €", the factor 1000 and the unit "€".
        codes, suffixes = (parts["unit"].str.strip() + " " + parts["money"]).str.strip().factorize()
        factors, units = zip(*map(_split, suffixes), strict=True)
        self.suffix, self.unit = np.array(suffixes, object)[codes], np.array(units, object)[codes]
        self.factor, self.duration = np.array(factors)[codes], matches(cells, DURATION)
        if (timed := self.duration).any():
            hours, minutes, rest = (floats(p, other=0) for p in extract(cells, DURATION).values())
            point[timed] = comma[timed] = (3600 * hours + 60 * minutes + rest)[timed]
            self.unit[timed] = "s"
        self.by_mark, self.found = {".": point, ",": comma}, ~np.isnan(point)
        self.unsure = self.found & (point != comma)
        self.likely_mark = self.mark or _mark_from_thousands(digits, set(units))


def _split(suffix: str) -> tuple[float, str]:
    """Its factor and its unit. "year" and "Years" are one unit; mW and MW, or m and ms, are not."""
    found = ((size, suffix[m.end() :].strip()) for p, size in _FACTORS if (m := p.match(suffix)))
    factor, unit = next(found, (1.0, suffix))
    if re.fullmatch(f"{MONEY}|[mM][A-Zs]?", unit):
        return factor, unit
    return factor, re.sub(r"(?<=..)s$", "", unit.lower())


def _mark_from_thousands(digits: pd.Series, units: set[str]) -> str | None:
    """Tell 12,500 the count from 12,500 the measurement, where the column gives it away."""
    marked = digits[matches(digits, EITHER_MARK)]
    if marked.empty:
        return None
    implied = "." if "," in marked.iloc[0] else ","
    # Three fixed decimals would leave no bare number, and free ones no zero at the end.
    if marked.str.endswith("0").any() and matches(digits, r"[1-9]\d{0,2}").any():
        return implied
    return "." if implied == "." and units & {"$", "£", "¥", "₹"} else None


def read_numbers(raw: RawColumn) -> tuple[Floats, ColumnFormat] | Mask:
    """Each distinct cell's value. Or, if the column must stay text, the cells that are to blame.

    None are to blame where the cells are labels in their own right.
    """
    parsed, filled = ParsedNumbers(raw.cells, raw.counts), raw.filled
    like = raw.like if raw.role == "numeric" else None
    unit = _usual_unit(raw, parsed, like)
    found = filled & parsed.found & np.isin(parsed.unit, ["", unit])
    others, bounded = filled & ~found, found & parsed.limit
    if raw.like and others.any():
        raise raw.refusal(UNLIKE, others)
    if raw.role not in ("numeric", "date"):
        few = _has_few_levels(raw)
        others |= bounded & (few or not (found & ~bounded).any())
        codes = matches(raw.cells, r"\+?0\d+|[-+]?\d{16,}")
        codes &= matches(raw.cells[filled], r"[-+]?\d+").all()
        if (others | codes).any() or not found.any() or (raw.role == "id" and unit):
            shaped = parsed.found & filled
            quantity = shaped.sum() > filled.sum() / 2 and len(set(parsed.unit[shaped])) < 6
            quantity &= raw.count(shaped) > raw.count(filled) / 2 or shaped.sum() > 50
            # Codes repeat or are all distinct, and quantities coincide now and then.
            padded = codes & (filled.sum() < raw.count(filled) < 3 * filled.sum())
            return (others | padded) & (quantity and not few)

    unsure, waiting = parsed.unsure & found, like and raw.assumed is None
    mark = raw.given.decimal or parsed.mark or (raw.assumed or raw.given).decimal
    mark = mark or (None if waiting else parsed.likely_mark)
    if mark is None and unsure.any():
        message = _("In {name}, the mark in {cells} could set off decimals or thousands.")
        raise raw.question(message, unsure, "decimal")
    values = np.where(found, parsed.by_mark[mark or "."], np.nan)
    if like:
        values, written = _in_first_scale(raw, like, values, parsed.factor), like
    elif scaled := _in_one_scale(raw, parsed, values, unit):
        values, written = scaled
    else:
        return found & (parsed.factor != 1)
    thousands = DECIMAL_COMMA if mark == "," else _("Read numbers with thousands marks")
    raw.note(thousands, found & (parsed.grouped | (unsure & (mark == ","))))
    raw.note(_("Read numbers in brackets as negative"), found & parsed.bracketed)
    raw.note(_("Read limits such as {cells} as the limit itself"), bounded)
    raw.note(_("Read durations in their smallest unit, so that 1:30 is 90"), parsed.duration)
    raw.note(MISSING, raw.marks)
    raw.note(_("Read {cells} among numbers as missing"), ~found & ~raw.marks)
    return values, replace(written, decimal=mark if unsure.any() else parsed.mark)


def in_several_units(raw: RawColumn) -> Mask | None:
    """The cells that spell one size in several numbers, if such sizes make up the column."""
    pattern = rf"(?:[<>~≈] ?|PT?)?(?:{_MEASURE})+(?:{_PART})?"
    if not matches(raw.cells.iloc[:100], pattern).any() or _has_few_levels(raw):
        return None
    sized = matches(raw.cells, f"{pattern}|{_PART}")
    # Codes such as 3F2A have many different letters, and sizes have a few units.
    units = {_split(u)[1] for u in re.findall(r"[^\W\d]+", " ".join(raw.cells[sized][:1000]))}
    if raw.count(sized) <= raw.count(raw.filled) / 2 or len(units) > 6:
        return None
    return sized & matches(raw.cells, r".*\d[^\d.,].*\d.*")


def _has_few_levels(raw: RawColumn) -> bool:
    """A scale such as 1, 2, "3+" is a category."""
    return bool(raw.filled.sum() <= min(12, raw.count(raw.filled) / 1.5))


def _usual_unit(raw: RawColumn, parsed: ParsedNumbers, like: ColumnFormat | None) -> str:
    """Where most numbers are bare, "3 months" may not be in their unit, unless the name says so."""
    counts = pd.Series(raw.counts[parsed.found]).groupby(parsed.unit[parsed.found]).sum()
    unit = max(counts.index.drop("", errors="ignore"), key=counts.get, default="")
    if re.fullmatch(MONEY, unit) or unit.lower() in re.split(r"[\W_]+", raw.name.lower()):
        return (like and like.unit) or unit
    return like.unit if like else unit if counts.get(unit, 0) >= counts.get("", 0) else ""


def _in_one_scale(
    raw: RawColumn, parsed: ParsedNumbers, values: Floats, unit: str
) -> tuple[Floats, ColumnFormat] | None:
    """One scale throughout is stripped like a unit, and several are multiplied out."""
    sized, factor, sure = np.abs(values) > 0, parsed.factor, raw.role == "numeric"
    factors, percent = sorted(set(factor[sized])) or [1.0], raw.given.percent
    marked, bare = sized & (factor != 1), sized & (factor == 1)
    scale = factors[0] if len(factors) == 1 and not percent else None
    if factors == [0.01, 1] and not percent:  # is 0.4 beside 6% a fraction or a percentage?
        ratio = _likelier_factor(values[bare], 100, size_range(values[marked]))
        if ratio is None and not sure:
            return None
        scale, percent = (None, True) if ratio == 100 else (0.01, False)
    elif scale is None and not (percent or sure or re.fullmatch(MONEY, unit)):
        # 12B among house numbers, or 5 m beside 7, lies too far from the rest to be a scale.
        sizes = [np.abs(values[sized & (factor == each)]) * each for each in factors]
        if any(large.min() > 500 * small.max() for small, large in pairwise(sizes)):
            if len(factors) > 2 or not 0 < raw.count(bare) <= raw.count(marked):
                return None
            scale = factors[-1]
    if scale is None:
        values = _multiplied(values, factor)
        raw.note(_("Multiplied out numbers such as {cells}"), marked)
    suffix = parsed.suffix if scale else parsed.unit
    if (stripped := ~np.isnan(values) & ~parsed.duration & (suffix != "")).any():
        raw.note(_("Stripped the unit {unit}", unit=quote(suffix[stripped][0])), stripped)
    return values, ColumnFormat(unit=unit, scale=float(scale or 1), percent=percent)


def _in_first_scale(raw: RawColumn, like: ColumnFormat, values: Floats, written: Floats) -> Floats:
    """New numbers in the first table's scale. `written` holds the factors of their suffixes."""
    known = ~np.isnan(values)
    marked = known & (written != 1)
    # Bare numbers for a column of 12% or 12K may be in its scale, or multiplied out.
    bare = _likelier_factor(values[~marked], 0.01 if like.percent else 1 / like.scale, like.sizes)
    if bare is None:
        message = _("In {name}, the scale of {cells} is in doubt: write the % sign or suffix.")
        raise raw.refusal(message, known & ~marked)
    factor = np.where(marked, written / like.scale, bare)
    if like.scale == 1 and not like.percent:  # do the bare numbers hold 10% as 0.1 or as 10?
        percent = marked & (written == 0.01)
        factor[percent] *= _likelier_factor(values[percent] / 100, 100, like.sizes) or np.nan
    absurd = (factor > 1) & (np.abs(values * factor) > 1e4 * (like.sizes or (0, np.inf))[1])
    if (doubtful := absurd | np.isnan(factor)).any():
        message = _("In {name}, the scale of {cells} does not match the first table's numbers.")
        raise raw.refusal(message, doubtful)
    raw.note(_("Converted {cells} to the first table's scale"), (factor != 1) & known)
    return _multiplied(values, factor)


def _likelier_factor(
    values: Floats, other: float, usual: tuple[float, float] | None
) -> float | None:
    """1 or `other`, whichever brings the values into the `usual` range of sizes. None in doubt."""
    if other == 1 or usual is None or (own := size_range(values)) is None:
        return 1.0
    as_is, scaled = (max(usual[0] / top, top / usual[1], 1) for top in (own[1], own[1] * other))
    if as_is == 1 < scaled or 3 * as_is < scaled:
        return 1.0
    return other if 3 * scaled < as_is else None


def _multiplied(values: Floats, factor: Floats) -> Floats:
    """To 15 digits, so that 1.1M is 1,100,000 and 7% is 0.07 exactly."""
    products, changed = values.copy(), factor != 1
    with np.errstate(over="ignore"):
        products[changed] = [float(f"{x:.15g}") for x in (values * factor)[changed]]
    return products


def size_range(values: Floats) -> tuple[float, float] | None:
    """The least and the greatest size, leaving out zero, among a thousand or so of the values."""
    sizes = np.abs(values[:: len(values) // 1000 + 1])
    sizes = sizes[(sizes > 0) & (sizes < np.inf)]
    return (float(sizes.min()), float(sizes.max())) if len(sizes) else None
