"""From a file, pasted cells or a DataFrame to typed columns."""

import io
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Literal

import chardet
import pandas as pd

from genlab.tables.roles import Role, infer_roles

Source = str | os.PathLike[str] | bytes | IO[bytes] | IO[str]


@dataclass(frozen=True)
class Reading:
    """A table and how it was read. An option is None where it played no part."""

    frame: pd.DataFrame
    roles: dict[str, Role]
    notes: tuple[str, ...] = ()
    format: Literal["text", "workbook", "parquet", "frame"] = "frame"
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None  # " " stands for any run of blanks
    decimal: str | None = None
    header: int | None = None  # the row of names, counted from 1; None where there is none
    day_first: bool | None = None


def read_table(source: Source, **overrides: Any) -> pd.DataFrame:
    return read(source, **overrides).frame


def read(
    source: Source,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: int | Literal["auto"] | None = "auto",
    day_first: bool | None = None,
    roles: Mapping[str, Role] | None = None,
) -> Reading:
    if isinstance(source, str | os.PathLike):
        source = Path(source).read_bytes()
    data = source if isinstance(source, bytes) else source.read()
    if isinstance(data, bytes):
        encoding = encoding or chardet.detect(data)["encoding"] or "utf-8"
        data = data.decode(encoding)
    separator = separator or max(",;\t", key=data.partition("\n")[0].count)
    header = 1 if header == "auto" else header
    frame = pd.read_csv(
        io.StringIO(data),
        sep=separator,
        decimal=decimal or ".",
        header=None if header is None else header - 1,
        na_values=["?", " "],
    )
    done = tidy(frame, roles)
    return Reading(done.frame, done.roles, (), "text", (), None, encoding, separator, ".", header)


def tidy(frame: pd.DataFrame, roles: Mapping[str, Role] | None = None) -> Reading:
    frame = frame.rename(columns=lambda name: str(name).strip()).reset_index(drop=True)
    for name, column in frame.items():
        if column.dtype == "str" and column.dropna().str.fullmatch(r"\d{4}-\d\d-\d\d").all():
            frame[name] = pd.to_datetime(column)
    return Reading(frame, infer_roles(frame) | dict(roles or {}))
