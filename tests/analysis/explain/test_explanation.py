import json
import pickle
import re
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from genlab.analysis.explain import Change, Explanation, explain, sentences
from genlab.analysis.saved_format import decode, encode
from genlab.analysis.search.candidates import ModelSetting
from genlab.charts import explain as charts
from genlab.language import speaking


def everything(study):
    """Every sentence and chart that there is for a study."""
    found, what_if = study.found, study.what_if
    says = (sentences.typical_error, sentences.drivers, sentences.coverage, sentences.calibration)
    words = [say(found) for say in says] + sentences.failures(found) + sentences.stand_ins(found)
    words += [cell for row in sentences.worst_table(found)[1] for cell in row]
    drawn = [
        charts.predicted_chart(found),
        charts.importance_chart(found),
        charts.calibration_chart(found),
        charts.ranking_chart(found),
        charts.segment_chart(found),
    ]
    for column in found.columns:
        effect = what_if.effect(column.name)
        case = what_if.predict(what_if.typical_row, {column.name: None}, column.name)
        shift = what_if.shift(Change(column.name, "set", column.to_value(column.high)))
        words += [sentences.direction(found, effect), sentences.prediction(found, case)]
        words += [sentences.shifted(found, shift), case.warning]
        drawn += [charts.effect_chart(found, effect), charts.shift_chart(found, shift)]
        drawn += [charts.row_chart(found, case)]
        drawn += [charts.row_chart(found, what_if.predict(case.row, along=column.name))]
    return list(filter(None, words)), list(filter(None, drawn))


def stored(found):
    return json.dumps(encode(found, np.ndarray.tolist), allow_nan=False)


def check_whole(study):
    words, drawn = everything(study)
    assert not re.search(r"\bnan\b|\{|None", " ".join(words))
    for chart in drawn:
        layout = chart.figure.plotly()["layout"]
        assert np.isfinite([layout["xaxis"]["range"], layout["yaxis"]["range"]]).all()
        assert len(chart.table()) or not study.found.columns
    before = stored(study.found)
    for copy in (
        decode(Explanation, json.loads(before), np.array),
        pickle.loads(pickle.dumps(study.found)),
    ):
        study.found = copy
        assert stored(copy) == before
        assert everything(study)[0] == words


@pytest.mark.parametrize("classes", [0, 2, 4])
@pytest.mark.parametrize("kind", ["baseline", "linear", "neighbors", "boosting"])
def test_every_model_is_worded_drawn_and_stored(explained, shops, kind, classes):
    check_whole(explained(shops(150, classes), ModelSetting(kind)))


LINE = ModelSetting("linear", penalty="l2", strength=1.0)
TREES = {0: DecisionTreeRegressor, 2: DecisionTreeClassifier}


@pytest.mark.parametrize(
    ("kind", "classes"),
    [*product(["kernel", "weighted", "forest", "blend", "own"], [0, 2]), ("log", 0)],
)
def test_every_model_finds_the_true_drivers_and_their_directions(explained, shops, kind, classes):
    frame = shops(200, classes)
    tree = TREES[classes](min_samples_leaf=8, random_state=0)
    setting = {
        "weighted": ModelSetting("kernel", weighted=True),
        "blend": ModelSetting("blend", members=(LINE, ModelSetting("kernel")), weights=(0.5, 0.5)),
        "own": ModelSetting("own", name="tree", estimator=tree, encoded=True),
        "log": replace(LINE, log_target=True),
    }.get(kind, ModelSetting(kind))
    study = explained(frame.assign(y=np.exp(frame["y"] / 5)) if kind == "log" else frame, setting)
    check_whole(study)
    area, town = study.found.effects[0], study.what_if.effect("town")
    assert (area.column.name, area.direction, area.confirmed) == ("area", "rises", True)
    assert town.frame().set_index("value")["prediction"].idxmin() == "Cedar"
    assert classes or 0.83 < study.found.ranges.coverage < 0.97


@pytest.mark.parametrize("score", ["mae", "r2", "accuracy", "roc_auc", "balanced_accuracy"])
def test_every_score_finds_the_same_driver(explained, shops, score):
    study = explained(shops(300, 0 if score in ("mae", "r2") else 2), score=score)
    first = study.found.importance.columns[0]
    assert (first.columns, first.clear) == (("area",), True)


def test_odd_tables(explained, shops):
    x = np.arange(40.0) * 7 % 40
    check_whole(explained(shops(8).drop(columns="name")))
    check_whole(explained(shops(12, classes=2).drop(columns="name")))
    check_whole(explained(pd.DataFrame({"x": x * 1e-12, "y": x * 1e9}), keep=["x"]))
    check_whole(explained(pd.DataFrame({"x": x, "y": x}), ModelSetting("baseline")))
    check_whole(explained(shops(100).assign(y=["rare"] * 2 + ["usual"] * 98)))
    hours = pd.date_range("2024-01-01", periods=100, freq="7h", tz="Asia/Tokyo")
    check_whole(explained(shops(100).assign(opened=hours)))


def test_a_panels_baseline_relies_on_its_series(explained):
    firm, year = np.divmod(np.arange(400), 20)
    x, noise = np.random.default_rng(0).normal(size=(2, 400))
    frame = pd.DataFrame({"firm": [f"f{n}" for n in firm], "year": 2000 + year, "x": x})
    setting = ModelSetting("baseline", per_series=True)
    study = explained(frame.assign(y=firm * 7 % 20 + noise), setting, time="year")
    assert [(r.columns, r.clear) for r in study.found.importance.columns] == [(("firm",), True)]
    check_whole(study)


def test_the_sentences_are_worded_when_they_are_asked_for(explained, shops):
    study = explained(shops(150))
    with speaking("zh"):
        words, drawn = everything(study)
    for text in [each for each in words if " " in each] + [chart.title for chart in drawn]:
        assert re.search("[一-鿿]", text)


def test_the_test_rows_are_never_read(explained, shops):
    frame = shops()
    study = explained(frame)
    frame.loc[study.plan.test.rows, ["area", "y"]] *= -5
    again = explained(frame)
    assert again.plan.test.rows.tolist() == study.plan.test.rows.tolist()
    assert stored(again.found) == stored(study.found)


@pytest.mark.parametrize("classes", [0, 2, 4])
def test_a_click_on_a_dot_gives_its_row(explained, shops, classes):
    study = explained(shops(150, classes))
    dots = [each for each in charts.predicted_chart(study.found).figure.series if each.name]
    for series in dots:
        x, y, rows = series.columns.values()
        assert [charts.clicked_row(study.found, *at) + 1 for at in zip(x, y, strict=True)] == [
            *rows
        ]
    assert sum(len(each.columns["x"]) for each in dots) == len(study.plan.rows)


def test_progress_rises_to_one_and_can_cancel(explained, shops):
    study, shares = explained(shops(100)), []
    explain(study.plan, study.trial, study.trial, progress=shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == 1

    def cancel(share):
        if share > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        explain(study.plan, study.trial, study.trial, progress=cancel)
