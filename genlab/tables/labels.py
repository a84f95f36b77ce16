"""Labels: which marks mean missing, and which spellings are one label."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from genlab.arrays import Ints, Mask

# Spelt out in each case, since Na is sodium and Nan and Nat are names.
MARKS = frozenset(
    {"", "?", ".", "-", "--", "---", "–", "—", "NA", "na", "N/A", "n/a", "N/a", "N.A.", "n.a."}
    | {"NaN", "nan", "NAN", "-nan", "NaT", "<NA>", "NULL", "null", "Null", "(null)", "\\N"}
    | {"#N/A", "#NA", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!"}
    | {"#CALC!", "#ERROR!", "#NV", "#WERT!", "#BEZUG!", "#ZAHL!"}
)
# Among labels these are labels; among numbers or dates they stand for no value. Words that tell
# something of the size (trace, ND for "not detected") are not among them.
NO_VALUE = (
    r"(?i)[(\[<]?(?:none|nil|nan|null|void|blank|empty|miss(?:ing)?|unk(?:nown)?|undefined|tb[acd]"
    r"|n[./ ]?[ar]\.?|k\.? ?a\.?|s/[di]|pending|absent|lost|refused|declined|skipped|withheld|xx+"
    r"|suppressed|confidential|invalid|err(?:or)?|failed|un(?:available|recorded|specified)|dk"
    r"|(?:not?|don['’]?t)[ _-]?(?:data|value|answer(?:ed)?|response|info|known?|sure|given|done"
    r"|available|applicable|recorded|reported|measured|provided|stated|specified|tested)"
    r"|prefer not to (?:say|answer)|fehlt|unbekannt|keine angabe|inconnu|manquant|desconocido"
    r"|sin datos?|нет данных|н/д|暂?无(?:数据)?|缺失|缺测|未知|不详|不明|\.[a-z_]|#[^\d\s]+\d?[!?]"
    r"|[-+]?(?:inf|infinity|∞)|[-–—?.*#/_:…]+)[)\]>]?"
)
# Terminal colours, control characters and zero-width spaces show as nothing.
_INVISIBLE = "\x1b\\[[0-9;]*m|[\\x00-\\x08\\x0e-\\x1f\u200b\ufeff]"


def visible(cells: pd.Series) -> pd.Series:
    """The cells without outer spaces and invisible characters."""
    if not pc.all(pc.ascii_is_printable(pa.array(cells)), min_count=0).as_py():
        cells = cells.str.replace(_INVISIBLE, "", regex=True).str.replace("\u00a0", " ")
        foreign = ~cells.str.isascii()
        return cells.mask(foreign, cells[foreign].str.normalize("NFC")).str.strip()
    return cells.str.strip(" ")


def missing_labels(cells: pd.Series, levels: Sequence[str] | None) -> Mask:
    """Marks, judged by the company that they keep, or by a first table's `levels`."""
    missing = cells.isin({*MARKS, "None"} - {*(levels or ())}).to_numpy()
    if levels is not None or not missing.any():
        return missing
    others, labels = cells[~missing], {"None"}
    countries = len(others) > 2 and others.str.fullmatch("[A-Z]{2}").all()
    if countries or others.isin(["EU", "EMEA", "APAC", "LATAM"]).any():
        labels.add("NA")  # Namibia, or North America
    if (others == "+").any():
        labels |= {"-", "--"}
    # None is a label in English. Among labels in another script, a program wrote it for no value.
    if len(others) > 1 and others.str.contains("^[^A-Za-z]*[\u0370-\u1dff\u3040-\ud7ff]").all():
        labels.remove("None")
    return missing & ~cells.isin(labels).to_numpy()


def label_key(label: str) -> str:
    """Give a form that is equal for labels that differ in case, width, spaces or a last stop."""
    key = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    return key if key.endswith("..") else key.removesuffix(".")


def merged(labels: list[str], counts: Callable[[], Ints]) -> list[str]:
    """Each label in its commonest spelling. They are counted only if some have several."""
    keys = list(map(label_key, labels))
    if set(keys) <= {"true", "false"}:
        return [key.capitalize() for key in keys]  # each program spells these its own way
    if all(re.fullmatch(r"-?\d+(\.0+)?", label) for label in labels):
        return [label.partition(".")[0] for label in labels]
    if len(set(keys)) == len(set(labels)):
        return labels
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for key, label, count in zip(keys, labels, counts(), strict=True):
        spellings[key][label] += count
    # Case is meant where it alone tells the rows apart, in genotypes (AA, Aa, aa), and among
    # letters that are each common in both cases.
    split = [key for key, seen in spellings.items() if max(seen.values()) < 0.9 * seen.total() - 1]
    genotypes = any(re.fullmatch(r"(([a-z])\W?\2\W?)+", key) for key in split)
    if genotypes or len(split) == len(spellings) == 1 or sum(len(key) == 1 for key in split) > 2:
        return labels
    return [spellings[key].most_common(1)[0][0] for key in keys]


def as_levels(labels: list[str], levels: Sequence[str], padding: int) -> list[str]:
    """Each label as the level that it stands for: `yes` as `Yes`, and 2139 as `02139`."""

    def key(label: str) -> str:
        return re.sub(r"^0*(\d+)(?:\.0*|(\.\d*[1-9])0*)?$", r"\1\2", label_key(label))

    keys = Counter(map(key, levels))
    known = {key(level): level for level in levels if keys[key(level)] == 1}
    if set(levels) == {"False", "True"}:
        known |= {"0": "False", "1": "True"}
    exact = set(levels)
    return [
        label
        if label in exact
        else known.get(key(label), label.zfill(padding) if label.isdecimal() else label)
        for label in labels
    ]
