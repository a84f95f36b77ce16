"""What each column is for, judged from its values and its name."""

import re
from typing import Literal, get_args

import numpy as np
import pandas as pd

Role = Literal["numeric", "category", "date", "id", "text", "constant"]
ROLES: tuple[Role, ...] = get_args(Role)


def infer_roles(frame: pd.DataFrame) -> dict[str, Role]:
    return {str(name): _role(str(name), column.dropna()) for name, column in frame.items()}


def _role(name: str, values: pd.Series) -> Role:
    distinct = values.nunique()
    if distinct <= 1:
        return "constant"
    if values.dtype.kind == "M":
        return "date"
    if re.search(r"(?i:\bid\b|_id$)|[a-z]I[Dd]$|#$", name):
        return "id"
    if values.dtype.kind in "iuf":
        return "id" if np.array_equal(values, np.arange(1, len(values) + 1)) else "numeric"
    return "text" if distinct > max(50, len(values) / 2) else "category"
