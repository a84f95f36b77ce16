"""Labels: which marks among them mean missing, and which spellings are one label."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from genlab.arrays import Ints, Mask
from genlab.tables.cells import MARKS

# Terminal colours, control characters and zero-width spaces show as nothing.
_INVISIBLE = "\x1b\\[[0-9;]*m|[\\x00-\\x08\\x0e-\\x1f\u200b\ufeff]"


def visible(cells: pd.Series) -> pd.Series:
    if not (pc.all(pc.ascii_is_printable(pa.array(cells))).as_py()):
        cells = cells.str.replace(_INVISIBLE, "", regex=True).str.replace("\u00a0", " ")
        foreign = ~cells.str.isascii()
        cells = cells.mask(foreign, cells[foreign].str.normalize("NFC"))
    return cells.str.strip()


def missing_labels(cells: pd.Series) -> Mask:
    """Marks, judged by the company that they keep."""
    missing = cells.isin(MARKS).to_numpy(copy=True)
    none = (cells == "None").to_numpy()
    if not (missing.any() or none.any()):
        return missing
    others = cells[~missing & ~none]
    countries = len(others) > 2 and others.str.fullmatch("[A-Z]{2}").all()
    if countries or others.isin(["EU", "EMEA", "APAC", "LATAM"]).any():
        missing &= (cells != "NA").to_numpy()  # Namibia, or North America
    if (others == "+").any():
        missing &= ~cells.isin(["-", "--"]).to_numpy()
    # None is a label in English. Among labels in another script, a program wrote it for no value.
    if len(others) > 1 and others.str.contains("^[^A-Za-z]*[\u0370-\u1dff\u3040-\ud7ff]").all():
        missing |= none
    return missing


def label_keys(cells: pd.Series) -> pd.Series:
    """Equal for spellings that differ only in case, width, spaces or a final full stop."""
    return (
        cells.str.normalize("NFKC")
        .str.casefold()
        .str.replace(r"\s+", " ", regex=True)
        .str.strip()
        .str.replace(r"([^.])\.$", r"\1", regex=True)
    )


def merged(cells: pd.Series, counts: Ints) -> pd.Series:
    """Each label in its commonest spelling."""
    keys = label_keys(cells)
    if keys.dropna().isin(["true", "false"]).all():
        return keys.str.capitalize()  # each program spells these its own way
    if cells.dropna().str.fullmatch(r"-?\d+(\.0+)?").all():
        return cells.str.replace(r"\.0+$", "", regex=True)
    order = np.argsort(-counts, kind="stable")
    return cells.iloc[order].groupby(keys.iloc[order]).transform("first").sort_index()
