"""Labels: which marks among them mean missing, and which spellings are one label."""

import re
import unicodedata
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from genlab.arrays import Ints, Mask
from genlab.tables.cells import MARKS
from genlab.tables.threads import by_parts

# Terminal colours, control characters and zero-width spaces show as nothing.
_INVISIBLE = "\x1b\\[[0-9;]*m|[\\x00-\\x08\\x0e-\\x1f\u200b\ufeff]"
_SUSPECTS = pa.array([*MARKS, "None"], pa.large_string())


def visible(cells: pd.Series) -> pd.Series:
    if not pc.all(pc.ascii_is_printable(pa.array(cells))).as_py():
        cells = cells.str.replace(_INVISIBLE, "", regex=True).str.replace("\u00a0", " ")
        foreign = ~cells.str.isascii()
        return cells.mask(foreign, cells[foreign].str.normalize("NFC")).str.strip()
    return pd.Series(pd.array(by_parts(pc.ascii_trim_whitespace, cells), "str"), cells.index)


def missing_labels(cells: pd.Series) -> Mask:
    """Marks, judged by the company that they keep."""
    missing = np.array(by_parts(partial(pc.is_in, value_set=_SUSPECTS), cells), bool)
    if not missing.any():
        return missing
    none = (cells == "None").to_numpy()
    missing &= ~none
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


def label_key(label: str) -> str:
    """Equal for spellings that differ only in case, width, spaces or a final full stop."""
    key = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    return key if key.endswith("..") else key.removesuffix(".")


def merged(labels: list[str], counts: Callable[[], Ints]) -> list[str]:
    """Each label in its commonest spelling. They are counted only if some have several."""
    keys = list(map(label_key, labels))
    if set(keys) <= {"true", "false"}:
        return [key.capitalize() for key in keys]  # each program spells these its own way
    if all(re.fullmatch(r"-?\d+(\.0+)?", label) for label in labels):
        return [label.partition(".")[0] for label in labels]
    if len(set(keys)) == len(keys):
        return labels
    usual = {keys[i]: labels[i] for i in np.argsort(-counts(), kind="stable")[::-1]}
    return [usual[key] for key in keys]
