"""A plain pandas and scikit-learn script that reproduces a model's score, with its table."""

import io
import pickle
import zipfile
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from genlab.analysis import ModelSetting, ModelTrial, Plan, Threshold
from genlab.analysis.final import HoldoutResult, scored_holdout_rows
from genlab.analysis.planning import level_means
from genlab.analysis.planning.columns import Input, as_labels, as_numbers, parts_of, to_array
from genlab.analysis.planning.encoder import input_kinds
from genlab.analysis.search.candidates import encoder_of, inputs_of, max_train_rows, params_of
from genlab.analysis.search.estimators import kernel
from genlab.analysis.search.estimators.own import Decoder, class_labels, with_probabilities
from genlab.analysis.text.wording import quoted
from genlab.errors import InputError
from genlab.export.rendering import render
from genlab.export.sheets import escape_formula, to_csv, unique_names
from genlab.models.polynomial import l1_share

OWN = ("_fold", "_draw", "_unit", "_scored", "_test")


def script_bundle(
    plan: Plan,
    trial: ModelTrial,
    test: HoldoutResult | None = None,
    threshold: Threshold | None = None,
) -> bytes:
    """A pandas and scikit-learn script that reproduces a model's scores, with its table.

    The table is the one that genlab read, so the script needs no guesses about the original file.

    Parameters
    ----------
    plan : Plan
        A study's `plan`.
    trial : ModelTrial
        One of its `comparison.trials`, such as `comparison.chosen`.
    test : HoldoutResult, optional
        A study's `test`. Only with it are the test rows included and scored.
    threshold : Threshold, optional
        A study's `threshold`, whose recall and precision the script then prints.

    Returns
    -------
    bytes
        A zip of `reproduce.py` and `table.csv`. A user's own estimator comes as `model.pickle`.

    Examples
    --------
    >>> import genlab
    >>> import pandas as pd
    >>> from genlab import export
    >>> frame = pd.DataFrame({"area": [20 + 1.5 * n for n in range(40)]})
    >>> frame["rent"] = 10 * frame["area"] + [0, 90, -60, 30, -70] * 8
    >>> study = genlab.analyze(frame, "rent", folds=2)
    >>> import io, zipfile
    >>> bundle = export.script_bundle(study.plan, study.comparison.chosen, study.test)
    >>> zipfile.ZipFile(io.BytesIO(bundle)).namelist()
    ['reproduce.py', 'table.csv']
    """
    if trial.setting.max_columns:
        raise InputError("There is no script for a model that picks its columns in each fold.")
    inputs = inputs_of(plan, trial.setting)
    names = unique_names(
        [*OWN, *(escape_formula(n) for n in (plan.target, *(i.name for i in inputs)))]
    )
    target, *columns = names[len(OWN) :]
    numeric, few, many = input_kinds(inputs)
    members = trial.setting.members or (trial.setting,)
    models = [_script_model(plan, each) for each in members]
    script = render(
        "reproduce.py",
        plan=plan,
        trial=trial,
        test=test,
        threshold=threshold,
        setting=trial.setting,
        target=target,
        classes=[escape_formula(name) for name in plan.classes],
        numbers=[columns[at] for at in numeric],
        gaps=[columns[at] for at in numeric if inputs[at].gaps],
        levels={columns[at]: list(map(escape_formula, inputs[at].levels)) for at in few},
        many=[columns[at] for at in many],
        level_means=level_means,
        kernel=kernel,
        models=models,
        imports=sorted({each["source"] for each in models if each["source"]}),
        kinds={each.kind for each in members},
        logged=any(each.log_target for each in members),
    )
    bundle = io.BytesIO()
    with zipfile.ZipFile(bundle, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("reproduce.py", script)
        archive.writestr(
            "table.csv", to_csv(_table(plan, inputs, test is not None).set_axis(names, axis=1))
        )
        if trial.setting.kind == "own":
            archive.writestr("model.pickle", _own_model(plan, trial.setting, test is not None))
    return bundle.getvalue()


def _own_model(plan: Plan, setting: ModelSetting, opened: bool) -> bytes:
    """The unfitted estimator, the columns that it reads, and the classes as it knows them."""
    rows = np.append(plan.rows, plan.test.rows[scored_holdout_rows(plan)] if opened else [])
    X = to_array(plan.frame, plan.inputs, rows.astype(np.intp))
    name, estimator, labels = quoted(setting.name), setting.estimator, class_labels(plan)
    if estimator is None:
        raise InputError(f"There is no script for {name}: a saved study does not hold it.")
    decode = Decoder.of(plan)
    tables = [] if setting.encoded else [decode(X), decode(X, new_as_commonest=True)]
    try:
        estimator = estimator if labels is None else with_probabilities(estimator)
        return pickle.dumps((estimator, tables, labels))
    except (pickle.PicklingError, AttributeError, TypeError) as problem:
        raise InputError(f"There is no script for {name}, which cannot be pickled.") from problem


def _table(plan: Plan, inputs: Sequence[Input], opened: bool) -> pd.DataFrame:
    tested = scored_holdout_rows(plan) if opened else np.arange(0)
    rows, y = np.append(plan.rows, plan.test.rows[tested]), np.append(plan.y, plan.test.y[tested])
    at, blank = np.arange(len(rows)), np.full(len(tested), -1)
    columns = [
        np.append(plan.folds.fold, blank),
        np.append(plan.folds.rank, blank),
        np.append(plan.units, blank),
        np.isin(at, plan.folds.scored),
        at >= len(plan.rows),
        np.array(plan.classes, dtype=object)[y] if plan.classes else y,
    ]
    for each, values in parts_of(plan.frame, inputs, rows):
        if each.levels:
            codes, labels = as_labels(values)
            columns.append(np.array(labels, dtype=object)[codes])
        else:
            columns.append(as_numbers(values))
    return pd.DataFrame(dict(enumerate(columns)))


def _script_model(plan: Plan, setting: ModelSetting) -> dict[str, Any]:
    """What the template needs to write one model."""
    module, estimator, params = _sklearn_equivalent(plan, setting)
    arguments = ", ".join(f"{name}={value!r}" for name, value in params.items())
    return {
        "setting": setting,
        "source": module and f"from sklearn.{module} import {estimator}",
        "call": f"{estimator}({arguments})",
        "scale": encoder_of(plan, setting).scale,
        "rows": max_train_rows(plan, setting),
    }


def _sklearn_equivalent(plan: Plan, setting: ModelSetting) -> tuple[str, str, dict[str, Any]]:
    """scikit-learn's module, estimator and arguments, with tolerances that reach the optimum.

    There is no module where the script defines the estimator.
    """
    params, role = params_of(plan, setting), "Classifier" if plan.classes else "Regressor"
    if setting.kind == "own":
        return "base", "clone", {}
    if setting.kind == "kernel":
        return "", "KernelModel", params | {"weighted": setting.weighted}
    if setting.kind == "forest":
        params |= {"random_state": plan.options.seed}
        return (
            ("", "Forest", params) if plan.classes else ("ensemble", "ExtraTreesRegressor", params)
        )
    if setting.kind == "baseline":
        return "dummy", f"Dummy{role}", {}
    if setting.kind == "neighbors":
        return "neighbors", f"KNeighbors{role}", params
    if setting.kind == "boosting":
        fixed = {"early_stopping": False, "random_state": plan.options.seed}
        return "ensemble", f"HistGradientBoosting{role}", params | fixed
    strength = float(setting.strength or 1)
    ratio = l1_share(setting.penalty, setting.l1_ratio)
    if plan.classes:
        given = {"alpha": 1 / strength if setting.penalty else 1e-12, "l1_ratio": ratio}
        return "linear_model", "LogisticRegression", given | {"tol": 1e-10, "max_iter": 100_000}
    if setting.penalty is None:
        return "linear_model", "LinearRegression", {"tol": 1e-12}
    if setting.penalty == "l2":
        return "linear_model", "Ridge", {"alpha": strength, "solver": "svd"}
    tight = {"alpha": strength, "tol": 1e-8, "max_iter": 1_000_000}
    if setting.penalty == "l1":
        return "linear_model", "Lasso", tight
    return "linear_model", "ElasticNet", {"l1_ratio": ratio} | tight
