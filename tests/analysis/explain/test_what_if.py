from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from genlab.analysis.explain import Change, WhatIf, row_warnings
from genlab.analysis.search.candidates import ModelSetting
from genlab.errors import InputError


@pytest.mark.parametrize("kind", ["linear", "neighbors", "boosting"])
@pytest.mark.parametrize("classes", [0, 3])
def test_an_edited_row_is_predicted_as_in_a_table(explained, shops, kind, classes):
    frame = shops(200, classes)
    study = explained(frame, ModelSetting(kind))
    row = study.what_if.typical_row
    for edits in (
        {},
        {"area": 55, "town": "cedar", "opened": "2021-03-04"},
        {"area": 55.5, "town": "Nowhere", "rent": None},
    ):
        table = study.model.predict(frame.iloc[[row]].assign(**edits))
        expected = table.select_dtypes("number").iloc[0]
        for along in ("area", "town", "opened", "rent"):
            case = study.what_if.predict(row, edits, along)
            np.testing.assert_allclose(case.prediction, expected, atol=1e-9)


def test_a_drag_asks_the_model_only_at_its_start(explained, shops):
    study, calls = explained(shops()), []

    class Counted:
        setting = study.model.setting

        def predict(self, *rows):
            calls.append(1)
            return study.model.fitted.predict(*rows)

    what_if = WhatIf(study.plan, replace(study.model, fitted=Counted()), study.found)
    row = what_if.typical_row
    for column in study.found.columns:
        edits = {"rent": None, "town": "Birch"}
        what_if.predict(row, edits | {column.name: column.to_value(column.stops[0])}, column.name)
        calls.clear()
        for stop in column.stops:
            case = what_if.predict(row, edits | {column.name: column.to_value(stop)}, column.name)
            assert case.low < case.prediction[0] < case.high
            assert not case.warning
        assert not calls


def test_controls_cover_the_data_in_round_steps(explained, shops):
    frame = shops()
    study = explained(frame)
    area, town, *_ = study.found.columns
    assert (area.name, area.limits, area.step) == ("area", (20, 119), 1)
    assert town.levels == ("Ash", "Birch", "Cedar")
    values = study.what_if.values(study.what_if.typical_row)
    assert values["town"] == "Ash"
    assert abs(values["area"] - frame["area"].median()) < 15


def test_search_goes_by_number_and_by_text_and_skips_the_test_rows(explained, shops):
    study = explained(shops())
    row, sealed = int(study.plan.rows[40]), int(study.plan.test.rows[0])
    assert study.what_if.search(f" shop-{row:04}") == [row]
    assert study.what_if.search(str(row + 1))[0] == row
    assert study.what_if.search(f"Shop-{sealed:04}") == study.what_if.search("(.*") == []
    assert set(study.plan.frame["town"].iloc[study.what_if.search("ceda")]) == {"Cedar"}
    with pytest.raises(InputError, match=f"Row {sealed + 1} "):
        study.what_if.predict(sealed)


def test_a_shift_is_the_change_in_the_tables_predictions(explained, shops):
    study = explained(shops())
    rows = study.plan.frame.iloc[study.plan.rows]
    ash, small = rows[rows["town"] == "Ash"], rows[rows["area"] <= 50]
    later = rows["opened"] + pd.Timedelta(days=30)
    for change, edited in (
        (Change("area", "add", 10), rows.assign(area=rows["area"] + 10)),
        (Change("area", "percent", -20, "town", "Ash"), ash.assign(area=0.8 * ash["area"])),
        (Change("town", "set", "Cedar", "area", between=(None, 50)), small.assign(town="Cedar")),
        (Change("opened", "add", 30), rows.assign(opened=later)),
    ):
        shift = study.what_if.shift(change)
        np.testing.assert_allclose(shift.after, study.model.predict(edited)["prediction"])
        assert shift.rows == len(edited)
    shift = study.what_if.shift(Change("area", "add", 10))
    assert np.mean(shift.after - shift.before) == pytest.approx(1, abs=0.1)
    assert shift.outside == np.mean(rows["area"] + 10 > 119)


@pytest.mark.parametrize(
    "change",
    [
        Change("nothing", "add", 1),
        Change("town", "add", 1),
        Change("area", "add", "ten"),
        Change("area", "add", 1e300),
        Change("area", "set", "ten"),
        Change("opened", "set", "soon"),
        Change("opened", "percent", 5),
        Change("opened", "add", 1e12),
        Change("area", "add", 1, "town", "Nowhere"),
        Change("area", "add", 1, "town", between=("Ash", "Birch")),
    ],
)
def test_a_change_that_makes_no_sense_is_refused(explained, shops, change):
    with pytest.raises(InputError):
        explained(shops(100)).what_if.shift(change)


def test_only_unusual_rows_get_a_warning_that_names_their_columns(explained, shops):
    study = explained(shops())
    known = study.plan.frame.iloc[study.plan.rows]
    assert not any(row_warnings(study.found.columns, known))
    new = known.iloc[:6].reset_index(drop=True)
    odd = {"area": 1860, "town": "Nowhere", "opened": pd.Timestamp("1990-01-01"), "rent": -99}
    for at, (name, value) in enumerate(odd.items()):
        new.loc[[at, 4], name] = value
    new.loc[5, ["area", "rent"]] = np.nan  # only the second has had gaps
    named = [[c for c in odd if c in text] for text in row_warnings(study.found.columns, new)]
    assert named[:4] == [[name] for name in odd]
    assert (len(named[4]), named[5]) == (3, ["area"])
    assert (
        "area" in study.what_if.predict(study.what_if.typical_row, {"area": 1860}, "town").warning
    )
