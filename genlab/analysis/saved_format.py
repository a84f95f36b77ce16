"""Version 1 of a saved study's records, as JSON values and arrays.

`RECORDS` is the format: the keys that are stored for each kind of record. If a class gains, loses
or renames a field, files that people have saved must still open, so translate between the two here
or raise `VERSION`. A file names no class and no code. What each value must be comes from the
annotations of these classes alone.
"""

import math
import re
from collections.abc import Callable, Mapping
from functools import cache
from string import Formatter
from types import NoneType, UnionType
from typing import Any, Literal, TypeAliasType, Union, get_args, get_origin, get_type_hints

import numpy as np

from genlab.analysis.explain.columns import Column
from genlab.analysis.explain.effects import Effect
from genlab.analysis.explain.errors import Cases, Segment, SegmentError, TypicalError
from genlab.analysis.explain.explanation import Explanation
from genlab.analysis.explain.importance import Importance, Reliance
from genlab.analysis.explain.probabilities import Calibration, Ranking
from genlab.analysis.explain.ranges import Ranges
from genlab.analysis.final import HoldoutResult
from genlab.analysis.planning.checks import Finding
from genlab.analysis.planning.columns import Input
from genlab.analysis.planning.folds import Folds
from genlab.analysis.planning.options import Options
from genlab.analysis.planning.plan import HoldoutSet, Plan
from genlab.analysis.planning.structure import Grouping
from genlab.analysis.search.comparison import Comparison
from genlab.analysis.search.learning_curve import CurvePoint
from genlab.analysis.search.permutation_test import Skill
from genlab.analysis.search.remedies import Advice, Remedy
from genlab.analysis.search.setting import ModelSetting
from genlab.analysis.search.trials import ModelTrial
from genlab.analysis.study import Study
from genlab.arrays import Floats, Ints, Labels
from genlab.language import lazy_gettext
from genlab.tables import ColumnFormat

VERSION = 1
RECORDS: dict[type, str] = {
    Study: "plan comparison skill advice test openings flag_from explanation",
    Plan: "options roles task classes split offers inputs left_out rows y units panel series folds "
    "test findings notes formats missing_codes",
    Options: "target task roles drop keep group time split folds score max_rows seed test_share "
    "standardize literal",
    Grouping: "kind column",
    Input: "column part levels gaps missing_codes",
    Folds: "fold rank forward max_scored",
    HoldoutSet: "rows y units",
    Finding: "code columns message",
    ColumnFormat: "kind dtype decimal unit scale percent sizes day_first year_first padding levels "
    "unparsed",
    Comparison: "trials notes findings shuffled done",
    ModelTrial: "setting name params predictions validation train scores loss perfect jackknife "
    "sample verified weights seconds train_predictions",
    ModelSetting: "kind degree penalty strength l1_ratio k p leaves recent per_series max_columns "
    "gamma alpha weighted leaf_rows log_target members weights name encoded",
    Skill: "claimed p_value sentence drifts",
    Advice: "trial verdict sentence remedies curve",
    Remedy: "name change before after gain se effect error_before error_after",
    CurvePoint: "share rows train validation jackknife error",
    HoldoutResult: "value low high scores blocks y predictions",
    Explanation: "target classes rarest columns error cases worst segments importance effects "
    "ranges calibration ranking",
    Column: "name kind low high step typical levels gaps",
    TypicalError: "measure model guessing guess rows",
    Cases: "rows actual predicted chance",
    SegmentError: "segment rows error others flagged",
    Segment: "column low high",
    Importance: "score columns groups rows repeats",
    Reliance: "columns importance se clear",
    Effect: "column values curves classes shown rows confirmed",
    Ranges: "knots scales below above never_negative coverage checked",
    Calibration: "label predicted observed se counts gap verdict",
    Ranking: "label base_rate recall false_alarms precision auc average_precision imbalanced",
}
# These fields are not stored: they are None until the reader has made them again.
REMADE: dict[type, str] = {Plan: "frame X", HoldoutResult: "model", ModelSetting: "estimator"}

INLINE = 2000  # the most numbers of an array that the JSON holds itself
NUMBER_FORMAT = re.compile(r",?(\.\d)?[fg%]?")

_hints = cache(get_type_hints)


def encode(value: Any, store: Callable[[Labels], str]) -> Any:
    """A record as JSON values. `store` takes each long array, flattened, and returns its name."""
    if type(value) in RECORDS:
        return {key: encode(getattr(value, key), store) for key in RECORDS[type(value)].split()}
    if isinstance(value, np.ndarray):
        about = {"type": "float" if value.dtype.kind == "f" else "int", "shape": value.shape}
        if value.size > INLINE:
            return about | {"file": store(value.ravel())}
        return about | {"values": encode(value.ravel().tolist(), store)}
    if isinstance(value, lazy_gettext):
        return {"message": value.message, "fields": encode(value.fields, store)}
    if isinstance(value, Mapping):
        return {key: encode(each, store) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [encode(each, store) for each in value]
    value = value.item() if isinstance(value, np.generic) else value
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def decode(kind: Any, value: Any, fetch: Callable[[str], Labels]) -> Any:
    """The reverse of `encode`. A value that is not of this `kind` raises an exception."""
    if kind in (Floats, Ints, Labels):
        numbers = fetch(value["file"]) if "file" in value else value["values"]
        dtype = {"float": np.float64, "int": np.intp}[value["type"]]
        return np.array(numbers, dtype).reshape(value["shape"])
    if isinstance(kind, TypeAliasType):
        return decode(kind.__value__, value, fetch)
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        (other,) = set(parts) - {NoneType}
        return None if value is None else decode(other, value, fetch)
    if origin is Literal:
        return parts[parts.index(value)]
    if origin is dict:
        return {key: decode(parts[1], each, fetch) for key, each in value.items()}
    if origin in (tuple, list):
        kinds = parts[:1] * len(value) if origin is list or parts[-1] is ... else parts
        pairs = zip(kinds, _checked(value, list), strict=True)
        return origin(decode(part, each, fetch) for part, each in pairs)
    if kind in RECORDS:
        stored = {
            key: decode(_hints(kind)[key], value[key], fetch) for key in RECORDS[kind].split()
        }
        return kind(**stored, **dict.fromkeys(REMADE.get(kind, "").split()))
    if kind is float:
        return float(value) if value in ("nan", "inf", "-inf") else _checked(value, int | float)
    return _parameter(value) if kind is Any else _checked(_text(value), kind)


def _checked(value: Any, kind: Any) -> Any:
    if not isinstance(value, kind):
        raise TypeError(f"expected {kind}, and found {type(value)}")
    return value


def _parameter(value: Any) -> Any:
    """Any JSON value, which may hold translatable text."""
    if isinstance(value, list):
        return list(map(_parameter, value))
    if isinstance(value, dict) and "message" not in value:
        return {key: _parameter(each) for key, each in value.items()}
    return _text(value)


def _text(value: Any) -> Any:
    """Translatable text. Its template may only put in each field once, so it cannot blow up."""
    if not isinstance(value, dict):
        return value
    fields = {name: _text(each) for name, each in value["fields"].items()}
    unused = set(filter(str.isidentifier, fields))
    for _words, name, spec, _conversion in Formatter().parse(value["message"]):
        if name is not None:
            unused.remove(name)
            if not NUMBER_FORMAT.fullmatch(spec or ""):
                raise ValueError(f"{spec!r} is not a number's format")
    return lazy_gettext(value["message"], **fields)
