import html
import json
import re
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest

from genlab.analysis import RULES
from genlab.analysis.planning.checks import TITLES
from genlab.language import speaking, translate
from genlab.runtime.session import File, Session
from genlab.settings import resolve
from genlab.ui.board.answer import answer
from genlab.ui.pages import load_lesson

VIEWS = list(load_lesson("your_data").settings.declared["view"].options)
SYMBOLS = "lasso alpha mse rmse mae auc na mb csv excel parquet utf cp gb shift jis"
ENCODINGS = {"unicode", "windows", "mac", "dos"}
ALLOWED = {*SYMBOLS.split(), *ENCODINGS, "genlab", "pandas", "scikit", "learn", "big", *RULES}
# Where a panel, a figure or a control keeps what is read. The rest is for the board.
SHOWN = {
    *("title", "text", "label", "note", "flag", "help", "sentence", "detail", "header", "rows"),
    *("value", "options", "name", "ticktext", "hovertemplate", "customdata", "error"),
}
CLASSES, NUMBER = {"target": 6, "folds": 3}, {"target": 2, "split": "time-1", "folds": 3}


@pytest.fixture(autouse=True, scope="module")
def brief_boosting():
    """Boosting's rounds are most of a small study's time, and no test here depends on them."""
    with patch("genlab.analysis.search.candidates.ROUNDS", 10):
        yield


def desk_with_patients():
    """Groups, dates, gaps, a repeated row, and imbalanced classes that one column leaks."""
    rng = np.random.default_rng(0)
    dose, age = rng.normal(size=(2, 120)).round(3)
    ill = dose + 0.5 * rng.normal(size=120) > 0.8
    frame = pd.DataFrame(
        {
            "患者编号": [f"患者{n:03}" for n in np.arange(120) // 4],
            "日期": pd.date_range("2024-01-01", periods=120).strftime("%Y-%m-%d"),
            "血压": (3 * dose + 0.5 * rng.normal(size=120)).round(3),
            "剂量": dose,
            "年龄": np.where(np.arange(120) % 17, age, np.nan),
            "城市": rng.choice(["北京", "上海", ""], 120),
            "结果": np.where(ill, "患病", "健康"),
            "账单": 100 * ill,
            "国家": "中国",
        }
    )
    frame.loc[5, "结果"] = ""
    session = Session()
    session.put(
        "file", File("病历.csv", pd.concat([frame, frame[-1:]]).to_csv(index=False).encode())
    )
    return session


@pytest.fixture(scope="module")
def session():
    return desk_with_patients()


def shown(value, key=""):
    if isinstance(value, dict):
        return [text for name, each in value.items() for text in shown(each, name)]
    if isinstance(value, list):
        return [text for each in value for text in shown(each, key)]
    return [value] if isinstance(value, str) and key in SHOWN else []


def english(texts):
    """Each text that holds an English word, outside of markup and Plotly's fields."""

    def words(text):
        return set(re.findall("[a-z][a-z_]+", re.sub(r"<.*?>|%\{.*?\}", " ", text).lower()))

    return [text for text in texts if words(text) - ALLOWED]


def said(panel):
    return " ".join(shown(panel))


@pytest.mark.parametrize(
    "values",
    [
        *(study | {"view": view} for study in (CLASSES, NUMBER) for view in VIEWS),
        CLASSES | {"view": "sliders", "model": "neighbors"},
        NUMBER | {"view": "sliders", "penalty": "none"},
        NUMBER | {"view": "what-if", "cells": "3=2"},
    ],
    ids=lambda values: "-".join(map(str, values.values())),
)
def test_every_view_is_in_chinese(session, values):
    reply = answer(load_lesson("your_data"), {"values": values | {"lang": "zh"}}, session)
    assert reply["notices"] == []
    assert all("json" in part for part in reply["panels"].values()), reply["panels"]
    texts = shown([json.loads(part["json"]) for part in reply["panels"].values()])
    for control in json.loads(reply["frame"]["json"])["controls"]:
        texts += [control.get(key, "") for key in ("label", "help", "group", "hint", "button")]
        texts += [label for _, label in control.get("options", ())]
    assert english(texts) == []


def test_the_table_raises_many_findings(look, session):
    text = said(look("your_data", session=session, lang="zh", **CLASSES).panels["checks"])
    codes = ["groups", "time_order", "duplicates", "imbalance", "missing_target"]
    with speaking("zh"):
        assert [code for code in codes if translate(TITLES[code]) not in text] == []
    assert "已排除（数据泄漏）：“账单”。" in text


def test_the_prose_is_in_chinese():
    lesson = load_lesson("your_data")
    with speaking("zh"):
        prose = [
            lesson.title,
            lesson.view(resolve(lesson.settings, {}).values).lead,
            lesson.explanation,
            lesson.method,
        ]
        assert english(map(translate, [*prose, *lesson.things_to_try])) == []
        assert r"\text{ 折外}" in translate(lesson.formula)


def download(session, name, lang, values):
    lesson = load_lesson("your_data")
    with session.in_use(), speaking(lang):
        return lesson.downloads[name](resolve(lesson.settings, values).values).decode()


@pytest.mark.parametrize("study", [CLASSES, NUMBER], ids=["classes", "number"])
def test_the_report_is_in_chinese(look, session, study):
    opening = {"panel": "sealed", "key": "open", "text": ""}
    look("your_data", opening, session, lang="zh", view="take-away", **study)
    report = download(session, "genlab-report.html", "zh", study)
    assert '<html lang="zh">' in report
    page, figures = re.match(r'(?s)(.*?)<script id="figures".*?>(.*?)</script>', report).groups()
    page = re.sub(r"(?s)<style>.*</style>", "", page).replace("病历.csv", "")
    assert "95% 区间" in page
    assert english([*html.unescape(page).splitlines(), *shown(json.loads(figures))]) == []


def test_files_for_programs_stay_in_english(session):
    scores = download(session, "genlab-scores.csv", "zh", NUMBER)
    remedies = download(session, "genlab-remedies.csv", "zh", NUMBER)
    assert '"ridge"' in scores
    assert '"more rows"' in remedies
    assert not re.search("[\u4e00-\u9fff]", scores + remedies)


def test_a_change_of_language_rewords_the_study_and_is_no_new_opening(look):
    session, opening = desk_with_patients(), {"panel": "sealed", "key": "open", "text": ""}
    chinese = look("your_data", opening, session, lang="zh", **NUMBER).panels
    credit = session.for_lessons.credit
    after = look("your_data", opening, session, lang="en", **NUMBER).panels
    assert "95% 区间" in said(chinese["sealed"])
    assert "95% interval" in said(after["sealed"])
    assert [len(studies) for studies in session.openings.values()] == [1]
    assert "The rows follow one another in time, by “日期”." in said(after["checks"])
    assert translate(credit).startswith("Your table, ")
    with speaking("zh"):
        assert english([translate(credit), translate(session.for_lessons.credit)]) == []


def test_a_role_chosen_in_chinese_is_kept_as_its_code(look, session):
    choice = {"panel": "roles", "key": "4", "text": "标识符"}
    view = look("your_data", choice, session, lang="zh", view="table")
    assert view.query["roles"] == "4=id"
    assert view.panels["roles"]["rows"][4][1]["value"] == "标识符"


def test_a_row_takes_a_typed_date_and_an_empty_category(look, session):
    def edited(key, text):
        edit = {"panel": "inputs", "key": key, "text": text}
        return look("your_data", edit, session, lang="zh", view="what-if", **NUMBER)

    view = edited("5", "")
    fields = {item["label"]: item for item in view.panels["inputs"]["items"]}
    assert fields["日期"]["options"] == []
    assert fields["城市"]["options"] == ["", "上海", "北京"]
    assert fields["城市"]["text"] == ""
    assert edited("1", "某天").notices == ["“某天”无法按“日期”中其他值的写法读取。"]
