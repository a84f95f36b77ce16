"""A study as one `.genlab` file: a zip of JSON and Parquet, which contains the data.

    content = to_bytes(study, name="rents.csv", original=file_bytes, settings={"target": 3})
    if is_saved_study(content):
        saved = from_bytes(content)  # saved.study, saved.name, saved.original, saved.settings

Opening repeats no search. Only the model that predicts is fitted again, from its setting.
docs/saved-studies.md describes the file, and `saved_format` lists its records.
"""

import io
import json
import os
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from genlab import __version__
from genlab.analysis import saved_format
from genlab.analysis.final import final_model
from genlab.analysis.planning.columns import to_array
from genlab.analysis.planning.plan import Plan
from genlab.analysis.search.candidates import inputs_of
from genlab.analysis.search.estimators.own import OwnModelError
from genlab.analysis.search.setting import ModelSetting
from genlab.analysis.search.sweeps import degrees
from genlab.analysis.search.trials import ModelTrial
from genlab.analysis.study import Study
from genlab.arrays import Labels
from genlab.errors import InputError
from genlab.language import _, lazy_gettext
from genlab.tables import limits
from genlab.tables.frames import read_parquet

SUFFIX = ".genlab"
CONTAINS_DATA = lazy_gettext(
    "A saved study contains the whole table: share it only with people who may see the data."
)
MANIFEST, RESULTS, TABLE, ORIGINAL = "genlab.json", "study.json", "table.parquet", "original"
MAX_JSON_BYTES = 64 * 2**20
MAX_UNPACKED = 3 * limits.MAX_BYTES  # the original, the table and the arrays
MAX_MEMBERS = 10  # of a blend


@dataclass(frozen=True, eq=False)
class SavedStudy:
    """What `to_bytes` was given."""

    study: Study
    name: str
    original: bytes | None
    settings: dict[str, Any]
    reading: dict[str, Any]


class _RefusedError(InputError):
    """The file is refused for a reason other than damage."""


def to_bytes(
    study: Study,
    name: str = "",
    original: bytes | None = None,
    settings: Mapping[str, Any] | None = None,
    reading: Mapping[str, Any] | None = None,
) -> bytes:
    """A study as the content of a `.genlab` file.

    Parameters
    ----------
    study : Study
    name : str, optional
        The table's name.
    original : bytes, optional
        The file that the table was read from.
    settings : mapping, optional
        The page's settings, as JSON values.
    reading : mapping, optional
        The keywords of `read` that were given. They settle the same doubts about new rows.

    Returns
    -------
    bytes
    """
    arrays: dict[str, bytes] = {}

    def store(numbers: Labels) -> str:
        member = f"arrays/{len(arrays)}.parquet"
        arrays[member] = pd.DataFrame({"value": numbers}).to_parquet(index=False)
        return member

    frame = study.plan.frame
    results = saved_format.encode(replace(study, explanation=study.explained), store)
    manifest = {
        "format": "genlab study",
        "version": saved_format.VERSION,
        "made_by": f"genlab {__version__}",
        "notice": CONTAINS_DATA,
        "name": name,
        "settings": dict(settings or {}),
        "reading": dict(reading or {}),
    }
    members = {
        MANIFEST: json.dumps(manifest, indent=2).encode(),  # first, for `is_saved_study`
        RESULTS: json.dumps(results, allow_nan=False, separators=(",", ":")).encode(),
        TABLE: frame.to_parquet(index=False),
        **arrays,
        **({} if original is None else {ORIGINAL: original}),
    }
    size = frame.memory_usage(index=False).sum()
    if size > limits.MAX_BYTES or len(members[RESULTS]) > MAX_JSON_BYTES:
        raise InputError(_("The study is too large to save: it could not be opened again."))
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for member, data in members.items():
            method = zipfile.ZIP_STORED if member.endswith(".parquet") else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(member), data, method, compresslevel=1)
    return content.getvalue()


def is_saved_study(content: bytes) -> bool:
    """Whether a file begins as a saved study does. It may still be damaged."""
    return content[:4] == b"PK\x03\x04" and content[30 : 30 + len(MANIFEST)] == MANIFEST.encode()


def from_bytes(content: bytes, models: Mapping[str, Any] | None = None) -> SavedStudy:
    """Open the content of a `.genlab` file.

    Parameters
    ----------
    content : bytes
    models : mapping, optional
        As in `load_study`.

    Returns
    -------
    SavedStudy

    Raises
    ------
    InputError
        For a file that is no saved study, or is damaged, too large or from a newer genlab.
    """
    if not is_saved_study(content):
        raise InputError(_("The file is not a saved study."))
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            saved = _read(_Members(archive))
        study = _completed(saved.study, models or {})
    except _RefusedError:
        raise
    except Exception as problem:  # a file can be wrong in more ways than can be listed
        raise InputError(_("The saved study is damaged, and cannot be opened.")) from problem
    return replace(saved, study=study)


def load_study(path: str | os.PathLike[str], *, models: Mapping[str, Any] | None = None) -> Study:
    """Open a study that `Study.save`, the command or the page saved, without repeating the search.

    Parameters
    ----------
    path : str or path
        A `.genlab` file.
    models : dict, optional
        The `models` that `analyze` was given. A file holds no code, so where one of them is the
        recommended model, the study needs it again to predict. Its results need nothing.

    Returns
    -------
    Study

    Raises
    ------
    ValueError
        For a file that is no saved study, or is damaged, too large or from a newer genlab.

    Examples
    --------
    >>> import genlab, pathlib, tempfile
    >>> import pandas as pd
    >>> frame = pd.DataFrame({"area": [20 + 1.5 * n for n in range(40)]})
    >>> frame["rent"] = 10 * frame["area"] + [0, 90, -60, 30, -70] * 8
    >>> study = genlab.analyze(frame, "rent", folds=2)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     study.save(path := pathlib.Path(folder, "rents.genlab"))
    ...     genlab.load_study(path).to_dict() == study.to_dict()
    True
    """
    return from_bytes(Path(path).read_bytes(), models).study


class _Members:
    """An archive's files. All that they unpack to counts against one limit."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive, self.room = archive, MAX_UNPACKED

    def read(self, name: str, most: int = limits.MAX_BYTES) -> bytes:
        about = self.archive.getinfo(name)
        if about.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("other methods unpack without a limit")
        self._spend(about.file_size, most)
        with self.archive.open(about) as file:
            return file.read(about.file_size)

    def numbers(self, name: str) -> Labels:
        numbers = read_parquet(self.read(name))["value"].to_numpy()
        self._spend(numbers.nbytes, limits.MAX_BYTES)
        return numbers

    def _spend(self, size: int, most: int) -> None:
        if size > min(most, self.room):
            raise _RefusedError(_("The saved study unpacks to more than genlab can open."))
        self.room -= size


def _read(members: _Members) -> SavedStudy:
    manifest = json.loads(members.read(MANIFEST, MAX_JSON_BYTES))
    version = saved_format.decode(int, manifest["version"], members.numbers)
    if version > saved_format.VERSION:
        raise _RefusedError(
            _(
                "The study was saved by a newer genlab, in format {version}. This one reads up to "
                "format {known}: upgrade genlab to open it.",
                version=version,
                known=saved_format.VERSION,
            )
        )
    results = json.loads(members.read(RESULTS, MAX_JSON_BYTES))
    study = saved_format.decode(Study, results, members.numbers)
    frame, plan = read_parquet(members.read(TABLE)), study.plan
    if len(plan.inputs) * plan.used > limits.MAX_CELLS or plan.folds.count > plan.options.folds:
        raise ValueError("the plan is larger than any table allows")
    plan = replace(plan, frame=frame, X=to_array(frame, plan.inputs, plan.rows))
    return SavedStudy(
        replace(study, plan=plan),
        saved_format.decode(str, manifest["name"], members.numbers),
        members.read(ORIGINAL) if ORIGINAL in members.archive.namelist() else None,
        dict(manifest["settings"]),
        dict(manifest["reading"]),
    )


def _completed(study: Study, models: Mapping[str, Any]) -> Study:
    """With the user's estimators, one object for each trial, and the model that predicts."""
    plan, known = study.plan, dict[ModelSetting, ModelTrial]()
    for trial in (*study.comparison.trials, study.advice.trial):
        _check_setting(plan, setting := trial.setting)
        estimator = models.get(setting.name) if setting.kind == "own" else None
        known.setdefault(setting, replace(trial, setting=replace(setting, estimator=estimator)))
    comparison = replace(
        study.comparison,
        trials=tuple(known[each.setting] for each in study.comparison.trials),
        shuffled=tuple((known[own.setting], loose) for own, loose in study.comparison.shuffled),
    )
    advice = replace(study.advice, trial=known[study.advice.trial.setting])
    study = replace(study, comparison=comparison, advice=advice)
    _check_whole(study)
    if not study.test:
        return study
    try:
        model = final_model(plan, comparison.chosen.setting, with_test=True)
    except OwnModelError as problem:
        raise _RefusedError(str(problem)) from problem
    return replace(study, test=replace(study.test, model=model))


def _check_whole(study: Study) -> None:
    """Results that do not fit together must fail now, and not at some later use."""
    plan, columns = study.plan, set(study.plan.frame)
    used = {each.column for each in inputs_of(plan, study.comparison.chosen.setting)}
    if not study.explanation or used != {each.name for each in study.explanation.columns}:
        raise ValueError("the explanation is of other columns")
    if columns != plan.formats.keys() or columns != plan.roles.keys():
        raise ValueError("the table has other columns")
    study.to_dict()
    str(study)


def _check_setting(plan: Plan, setting: ModelSetting) -> None:
    """No setting may ask for a fit far larger than a study would make."""
    if setting.degree > 2 and setting.degree not in degrees(plan):
        raise ValueError("the degree is too high")
    if len(setting.members) > MAX_MEMBERS or any(each.members for each in setting.members):
        raise ValueError("the blend is too large")
    for each in setting.members:
        _check_setting(plan, each)
