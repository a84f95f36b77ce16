"""Numbers as people write them: either decimal mark, thousands, brackets, a unit or a currency."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from genlab.arrays import Floats, Ints, Mask

_CURRENCY = r"(?:US|[RACS]|HK|NZ)?\$|[€£¥￥₹₩₽₺₪฿]|USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|Rs\.?"
_UNIT = r"[^-+\d\s.,:;()/<>=~?*#_|\"'@&][^-+\d,:;()<>=~?*#_|\"@&]{0,11}[23]?"
SHAPE = (
    rf"(?P<open>\()?(?P<sign>[-+])?(?:(?P<currency>{_CURRENCY}) ?)?(?P<inner>[-+(])?"
    r"(?P<digits>\d+(?:[ ']\d{3}|[.,]\d+)*(?:\.|,-)?|[.,]\d+)(?P<power>[eE][-+]?\d+)?(?P<after>-)?"
    rf"(?P<shut>\))? ?(?P<unit>{_UNIT})?(?P<close>\))?"
)
# Not Unicode's compatibility form, which would turn 10² into 102.
PLAIN_SIGNS = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "\u00a0\u202f\u2009\u3000−–’", "    --'"
)
_WITH_POINT = r"(\d*|[1-9]\d{0,2}([, ']\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?"
_WITH_COMMA = r"(\d*|[1-9]\d{0,2}([. ']\d{3})+)(,\d+)?"
EITHER_MARK = r"[1-9]\d{0,2}[.,]\d{3}"
_SCALES = ("%", "‰", "k", "m", "b", "bn", "mn", "万", "千", "亿")
EXACT_DIGITS = 15  # float64 holds every whole number of this length


@dataclass(frozen=True)
class Numbers:
    """A column's distinct cells as numbers. Other cells are NaN under both decimal marks."""

    by_mark: dict[str, Floats]
    mark: str | None  # the decimal mark that the column itself shows
    unit: str
    with_unit: Mask
    bracketed: Mask
    grouped: Mask  # has a mark beside the decimal point: thousands, or a decimal comma
    codes: bool  # digits with leading zeros, or too many of them to be quantities

    @property
    def found(self) -> Mask:
        return ~np.isnan(self.by_mark["."])

    @property
    def unsure(self) -> Mask:
        return self.found & (self.by_mark["."] != self.by_mark[","])


def parse_numbers(cells: pd.Series, counts: Ints) -> Numbers:
    """`cells` are distinct and stripped, and `counts` says how often each occurs."""
    if (foreign := ~cells.str.isascii()).any():
        cells = cells.mask(foreign, cells[foreign].str.translate(PLAIN_SIGNS))
    if matches(cells, r".*-\D*").any():
        cells = cells.str.replace(rf"^({_CURRENCY}) *-$", r"\1 0", regex=True)  # accountants' zero
        cells = cells.str.replace(r"(\d)\.--?(\D*)$", r"\1.00\2", regex=True)  # a round price
        cells = cells.str.replace(r"(\d),--?(\D*)$", r"\1,00\2", regex=True)
    parts = extract(cells.str.replace(r" +", " ", regex=True), SHAPE)
    digits = parts["digits"]
    opened = (parts["open"] + parts["inner"]).str.contains("(", regex=False).to_numpy()
    closed = (parts["shut"] + parts["close"] != "").to_numpy()
    minus = (parts["sign"] + parts["inner"] + parts["after"]).str.contains("-", regex=False)
    sign = np.where(opened | minus.to_numpy(), -1.0, 1.0)
    shaped = (digits != "").to_numpy() & (opened == closed)

    unit, with_unit, fits = _one_unit(parts, shaped, counts)
    point = sign * _floats(digits, parts["power"], _WITH_POINT, r"[, ']", shaped & fits)
    comma = sign * _floats(digits, parts["power"], _WITH_COMMA, r"[. ']", shaped & fits)
    only_point, only_comma = ~np.isnan(point) & np.isnan(comma), np.isnan(point) & ~np.isnan(comma)
    by_mark = {".": np.where(only_comma, comma, point), ",": np.where(only_point, point, comma)}
    found = ~np.isnan(by_mark["."])

    mark: str | None
    if only_point.any() or only_comma.any():
        mark = "." if counts[only_point].sum() >= counts[only_comma].sum() else ","
    else:
        mark = _mark_from_thousands(digits[found], unit)
    bare = cells[found]
    codes = bool(
        matches(bare, r"[-+]?\d+").all()
        and matches(bare, rf"\+?0\d+|[-+]?\d{{{EXACT_DIGITS + 1},}}").any()
    )
    grouped = found & digits.str.contains(r"[, ']|\..*\.").to_numpy()
    return Numbers(by_mark, mark, unit, with_unit & found, opened & found, grouped, codes)


def matches(cells: pd.Series, pattern: str) -> Mask:
    """As `str.fullmatch`, where pandas would take longer to inspect the pattern than to use it."""
    return np.array(pc.match_substring_regex(pa.array(cells), f"^(?:{pattern})$"), bool)


def extract(cells: pd.Series, pattern: str) -> pd.DataFrame:
    """The named groups of each cell that matches in full, and empty text for the others."""
    groups = pc.extract_regex(pa.array(cells), f"^(?:{pattern})$")
    fields = [field.fill_null("") for field in groups.flatten()]
    parts = {
        g.name: pd.array(field, dtype="str") for g, field in zip(groups.type, fields, strict=True)
    }
    return pd.DataFrame(parts, index=cells.index, copy=False)


def _one_unit(parts: pd.DataFrame, shaped: Mask, counts: Ints) -> tuple[str, Mask, Mask]:
    """The column's unit, the cells that carry it, and the cells that agree with it."""
    written = (parts["currency"] + " " + parts["unit"]).str.strip()
    bare = (written == "").to_numpy()
    if bare.all():
        return "", ~bare, bare
    # "1 year" and "2 Years" share a unit; mW and MW, or m and ms, do not.
    units = written.mask(written.str.len() > 2, written.str.lower().str.removesuffix("s"))
    commonest = pd.Series(counts[~bare]).groupby(units[~bare].to_numpy()).sum().idxmax()
    carried = shaped & (units == commonest).to_numpy()
    unit = str(written[(units == commonest)].iloc[0])
    money = pd.Series([unit]).str.fullmatch(_CURRENCY).iloc[0]
    if not money and counts[carried].sum() < counts[shaped & bare].sum():
        return "", np.zeros_like(bare), bare
    if unit.split()[-1].lower() in _SCALES:  # 900 beside 12k is on another scale
        bare = bare & (parts["digits"] == "0").to_numpy()
    return unit, carried, carried | bare


def _floats(digits: pd.Series, power: pd.Series, form: str, thousands: str, among: Mask) -> Floats:
    valid = among & matches(digits, form)
    plain = pc.replace_substring_regex(pa.array((digits + power)[valid]), thousands, "")
    values = np.full(len(digits), np.nan)
    values[valid] = pc.cast(pc.replace_substring(plain, ",", "."), pa.float64())
    return values


def _mark_from_thousands(digits: pd.Series, unit: str) -> str | None:
    """Tell 12,500 the count from 12,500 the measurement, where the column gives it away."""
    marked = digits[digits.str.fullmatch(EITHER_MARK)]
    if marked.empty:
        return None
    implied = "." if "," in marked.iloc[0] else ","
    # Three fixed decimals would leave no bare number, and free ones no zero at the end.
    if marked.str.endswith("0").any() and digits.str.fullmatch(r"[1-9]\d{0,2}").any():
        return implied
    return "." if implied == "." and unit in ("$", "£", "¥") else None
