"""Small tables that once gave a wrong answer, through Python, the command and the page."""

import io
import json
from unittest.mock import patch

import pandas as pd
import pytest

import genlab
from genlab.cli import main
from genlab.lessons.your_data import choices
from genlab.runtime.session import File, Session
from genlab.settings import resolve
from genlab.tables import read
from genlab.ui.pages import load_lesson

# File, target, split, rows, and the least validation score; None for no skill.
STUDIES = [
    ("year_month_day.csv", "pm", "time", 500, None),
    ("dash_timestamp.csv", "y", "time", 240, None),
    ("subjects_name.csv", "ill", "group", 240, None),
    ("subjects_code.csv", "ill", "group", 240, None),
    ("sentinel_target.csv", "benzene", "shuffled", 276, None),
    ("first_world.csv", "cases", "shuffled", 120, 0.86),
    ("sentinel_feature.csv", "y", "shuffled", 300, 0.78),
    ("km_feature.csv", "y", "shuffled", 300, 0.85),
    ("stata_ext.csv", "y", "shuffled", 200, 0.63),
    ("censored_feature.csv", "algae", "shuffled", 300, 0.96),
    ("padded.csv", "ok", "shuffled", 200, 0.89),
    ("genotype_case.csv", "y", "shuffled", 200, 0.88),
    ("km_target.csv", "value", "shuffled", 300, 0),
    ("lakh.csv", "price", "shuffled", 300, 0),
    ("censored_target.csv", "nitrate", "shuffled", 300, 0),
    ("percent_mixed.xlsx", "sales", "shuffled", 200, 0.94),
    ("durations.csv", "marathon_min", "shuffled", 200, 0),
    ("air.csv", "CO", "time", 300, 0.8),
    ("orange_tab.tab", "kind", "shuffled", 90, 0.5),
    ("rent_cp1252.csv", "Miete", "shuffled", 400, 0),
    ("small_gbk.csv", "房价", "shuffled", 200, None),
    ("skewed.csv", "price", "shuffled", 300, 0),
]
# pandas calls its reader of workbooks in a way that the latter deprecates.
pytestmark = pytest.mark.filterwarnings("ignore:The default load_merged_cells:DeprecationWarning")
BEYOND = ("unit_new.csv", "uk_new.csv")  # their values lie outside the first table's
KEPT = {"padded.csv": "amount"}
# The study's file and target, the new rows, and about what they should get.
PREDICTIONS = [
    ("percent_train.xlsx", "sales", "percent_new.csv", [10, 30, 50]),
    ("percent_train_text.csv", "sales", "percent_new.xlsx", [10, 30, 50]),
    ("unit_train.csv", "y", "unit_new.csv", [110, 120]),
    ("uk.csv", "y", "uk_new.csv", None),
    ("zip_train.csv", "y", "zip_train.csv", None),
    ("rent.csv", "Miete", "rent_new_cp1252.csv", None),
    ("bool_target.parquet", "y", "bool_target.parquet", None),
]


@pytest.fixture(autouse=True)
def brief_boosting():
    with patch("genlab.analysis.search.candidates.ROUNDS", 10):
        yield


@pytest.fixture
def cases(shared):
    return shared / "cases"


def opened(path, second=None):
    session = Session()
    for slot, each in (("file", path), ("second", second)):
        session.put(slot, each and File(each.name, each.read_bytes()))
    return session


def settings(**values):
    return resolve(load_lesson("your_data").settings, values).values


def page_predictions(session, **values):
    with session.in_use():
        made = load_lesson("your_data").downloads["genlab-predictions.csv"](settings(**values))
    return pd.read_csv(io.BytesIO(made))


@pytest.mark.parametrize(("name", "target", "split", "rows", "least"), STUDIES)
def test_a_study(cases, capsys, name, target, split, rows, least):
    reading, keep = read(cases / name), [KEPT[name]] if name in KEPT else []
    columns = list(reading.roles)
    results = [genlab.analyze(reading, target, keep=keep).to_dict()]
    main(
        ["analyze", str(cases / name), "--target", target, "--json", *(f"--keep={k}" for k in keep)]
    )
    results.append(json.loads(capsys.readouterr().out))
    use = ",".join(f"{columns.index(each)}=yes" for each in keep)
    with opened(cases / name).in_use():
        results.append(choices.study(settings(target=columns.index(target), use=use)).to_dict())
    for result in results:
        assert (result["split"], result["rows"], result["skill"]) == (
            split,
            rows,
            least is not None,
        )
        assert least is None or least < result["best"]["validation"] < 0.9995


@pytest.mark.parametrize(("name", "target", "new", "expected"), PREDICTIONS)
def test_predictions(cases, tmp_path, name, target, new, expected):
    reading = read(cases / name)
    readers = {"xlsx": pd.read_excel, "parquet": pd.read_parquet, "csv": pd.read_csv}
    options = {"sep": ";", "encoding": "cp1252"} if "cp1252" in new else {}
    options |= {"engine": "calamine"} if new.endswith("xlsx") else {}
    frame = readers[new.split(".")[1]](cases / new, **options)
    python = genlab.analyze(reading, target).predict(frame)
    assert ((python["warning"] != "") == (new in BEYOND)).all()
    assert expected is None or python["prediction"].tolist() == pytest.approx(expected, abs=3)

    out = tmp_path / "out.csv"
    main(
        ["analyze", str(cases / name), "--target", target, "--predict", str(cases / new), str(out)]
    )
    page = page_predictions(
        opened(cases / name, cases / new), target=list(reading.roles).index(target)
    )
    for table in (pd.read_csv(out), page):
        pd.testing.assert_series_equal(table["prediction"], python["prediction"])
    if new.endswith(".csv"):
        written = pd.read_csv(cases / new, dtype=str, **options)
        assert pd.read_csv(out, dtype=str)[list(written)].equals(written)


def test_a_skewed_price_is_fitted_by_its_logarithm_and_never_negative(cases):
    reading = read(cases / "skewed.csv")
    study = genlab.analyze(reading, "price")
    setting = study.comparison.chosen.setting
    assert any(each.log_target for each in setting.members or [setting])
    predicted = study.predict(reading.frame)
    assert (predicted["prediction"] > 0).all()
    assert (predicted["low"] >= 0).all()


def test_a_letter_is_not_a_table(cases, capsys):
    with pytest.raises(ValueError, match="does not look like a table"):
        read(cases / "letter.txt")
    with pytest.raises(SystemExit, match="2"):
        main(["analyze", str(cases / "letter.txt"), "--target", "team"])
    assert "does not look like a table" in capsys.readouterr().err


def test_the_second_file_chooses_its_sheet(cases, tmp_path):
    book, out = cases / "rent_two_sheets.xlsx", tmp_path / "out.csv"
    name, rows = list(pd.read_excel(book, sheet_name=None, engine="calamine").items())[1]
    flags = ["--predict", str(book), str(out), "--new-sheet", name]
    main(["analyze", str(book), "--target", "Miete", *flags])
    page = page_predictions(opened(book, book), second_sheet=1)
    assert len(page) == len(pd.read_csv(out)) == len(rows)


def test_a_typed_number_is_read_as_the_table_writes_numbers(cases, look):
    session = opened(cases / "rent_thousands.csv")

    def predicted(text):
        panels = look("your_data", session=session, view="what-if", cells=f"1={text}").panels
        return panels["prediction"]["items"][0]["text"]

    assert predicted("4.000") == predicted("4000") != predicted("4")


def test_roles_splits_and_literal_values_have_flags(cases, capsys):
    def result(name, *flags):
        main(["analyze", str(cases / name), "--json", "--folds", "2", *flags])
        return json.loads(capsys.readouterr().out)

    assert "amount" in result("padded.csv", "--target=ok", "--role", "amount=numeric")["features"]
    assert result("subjects_name.csv", "--target=ill", "--split=shuffled")["split"] == "shuffled"
    assert result("sentinel_target.csv", "--target=benzene", "--literal=benzene")["rows"] == 300
