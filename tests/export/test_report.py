import csv
import html
import io
import re
from dataclasses import replace
from functools import cache
from unittest.mock import patch

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from sklearn.metrics import accuracy_score

from genlab import export
from genlab.analysis import analyze, coefficients_of
from genlab.charts import study as charts

NAMES = ["</script><b id=injected>", "<i>$x$</i> **m**", "=SUM(A1)", 'a "b"\nc\x1b[2J']
TARGET = "<u id=injected>y</u>"


@pytest.fixture(autouse=True, scope="module")
def brief_boosting():
    """Boosting's rounds are most of a small study's time, and no test here depends on them."""
    with patch("genlab.analysis.search.candidates.ROUNDS", 10):
        yield


@cache
def studied(classes):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(150, 4)), columns=NAMES)
    y = frame.sum(axis=1) + rng.normal(size=150)
    frame[TARGET] = np.where(y > 0, "=1+1", '<s>"no"</s> $x$ *y*') if classes else y
    return analyze(frame, TARGET)


@pytest.fixture(scope="module", params=[False, True], ids=["numbers", "classes"])
def study(request):
    return studied(request.param)


def test_plotly_accepts_every_figure(study):
    plan, chosen = study.plan, study.comparison.chosen
    for chart in (
        charts.comparison_chart(plan, study.comparison),
        charts.comparison_chart(plan, type(study.comparison)(study.comparison.trials[:1])),
        charts.error_chart(plan, chosen),
        charts.coefficient_chart(plan, coefficients_of(plan, chosen)),
        charts.learning_chart(plan, study.advice.curve),
        charts.remedy_chart(plan, study.advice),
    ):
        low, high = go.Figure(chart.figure.plotly()).layout.xaxis.range
        assert low < high


def test_the_report_draws_offline_and_shows_names_as_text(study, browser):
    page, problems = browser.new_page(offline=True), []
    page.on("request", lambda request: problems.append(request.url))
    page.on("pageerror", problems.append)
    page.on("console", lambda message: problems.append(message.text))
    page.set_content(export.html_report(study, source="<b id=injected>.csv"))
    assert page.locator("[data-chart=effect-3] .cartesianlayer").count() == 1
    assert set(NAMES[:3]) < set(page.locator("[data-chart=importance] .ytick").all_text_contents())
    assert not re.search("R²|AUC|p = |dominant_column", page.inner_text("main"))
    page.click("#models > summary")
    page.wait_for_selector("[data-chart=weights] .cartesianlayer")
    assert page.locator(".plot .cartesianlayer").count() == page.locator(".plot").count()
    assert page.locator("figure:has([data-chart=learning]) .legend span").count() == 2
    assert study.skill.sentence in page.inner_text("main")
    assert page.locator("#injected").count() == 0
    assert TARGET in page.inner_text("h1")
    assert page.inner_text(".lead") == study.answer[0]
    assert set(NAMES[:3]) < set(page.locator("[data-chart=weights] .ytick").all_text_contents())
    labels = page.locator("[data-chart=errors] .ytick").all_text_contents()
    assert set(study.plan.classes) <= set(labels)
    assert problems == []


def test_a_flexible_model_is_not_drawn_with_a_line_s_weights():
    a, b, noise = np.random.default_rng(0).normal(size=(3, 150))
    study = analyze(pd.DataFrame({"a": a, "b": b, "y": np.sin(3 * a) + 0.1 * noise}), "y", folds=2)
    assert study.comparison.chosen.setting.kind != "linear"
    drawn = re.findall(r'data-chart="([\w-]+)"', export.html_report(study))
    assert "effect-0" in drawn
    assert "weights" not in drawn


def test_a_notebook_shows_names_as_text(study):
    shown = study._repr_html_()
    assert html.escape(study.answer[0]) in shown
    tags = {"div", "p", "details", "summary", "table", "tr", "th", "td"}
    assert set(re.findall(r"</?(\w+)", shown)) == tags


def test_the_terminal_gets_no_escape_code():
    frame = pd.DataFrame({NAMES[3]: np.arange(40.0) ** 0.5, "y": np.sin(np.arange(40))})
    assert "\x1b" not in str(analyze(frame.rename(columns={"y": "y\x1b[2J"}), "y\x1b[2J"))


def test_no_cell_of_any_file_is_a_formula():
    study = studied(True)
    plan, chosen = study.plan, study.comparison.chosen
    second = plan.frame.head(3).assign(prediction=["@x", " +1", "a;=b"])
    files = [
        export.scores_csv(plan, study.comparison),
        export.remedies_csv(study.advice),
        export.out_of_fold_csv(plan, chosen),
        export.predictions_csv(study.test.model, second),
    ]
    for file in files:
        rows = csv.reader(io.StringIO(file.decode("utf-8-sig")))
        for cell in (cell for row in rows for cell in row):
            assert not cell.lstrip().startswith(tuple("=+-@")) or np.isfinite(float(cell))
    scores, _, held, predicted = (pd.read_csv(io.BytesIO(file)) for file in files)
    assert scores["accuracy"][scores["recommended"]].item() == pytest.approx(
        accuracy_score(held["actual"], held["prediction"])
    )
    actual = plan.frame[TARGET].iloc[held["row"] - 1]
    assert held["actual"].str.removeprefix("'").tolist() == actual.tolist()
    assert predicted["prediction"].tolist() == ["'@x", "' +1", "a;=b"]
    assert "prediction (2)" in predicted


@pytest.mark.parametrize("openings", [0, 1])
def test_a_test_set_that_was_opened_with_other_settings_is_not_called_sealed(openings):
    study = analyze(pd.DataFrame({"x": np.arange(30) % 7, "y": np.arange(30) % 7 * 0.5}), "y")
    report = export.html_report(replace(study, test=None, openings=openings))
    assert ("is still sealed" in report, "has been opened" in report) == (not openings, openings)
