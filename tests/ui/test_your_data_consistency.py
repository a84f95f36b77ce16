"""A quantity that the page shows twice has one value."""

from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest

from genlab.analysis import curve_table
from genlab.analysis.text.wording import format_score
from genlab.data import load
from genlab.lessons.your_data import choices, stages
from genlab.runtime.session import File, Session
from genlab.settings import resolve
from genlab.ui.pages import load_lesson


def session_with(content):
    session = Session()
    session.put("file", File("mine.csv", content))
    return session


def settings_of(session, **values):
    with session.in_use():
        return resolve(load_lesson("your_data").settings, values).values


def draws(panel, value):
    """Whether a chart has a mark at this value."""
    marks = [trace.get(axis, ()) for trace in panel["figure"]["data"] for axis in "xy"]
    return any(np.isclose(np.array(each, dtype=float), value, rtol=1e-4).any() for each in marks)


def check_sliders(look, session, **values):
    """The sentence, the sweep behind the curve and the heat map, and the learning curve's end."""
    panels = look("your_data", session=session, view="sliders", **values).panels
    with session.in_use():
        s = settings_of(session, view="sliders", **values)
        cache, setting = choices.study_cache(s), choices.slider_setting(s)
        trial, table = (
            stages.slider_trial(cache, setting),
            stages.slider_sweep(cache, setting).table,
        )
        end = curve_table(stages.slider_learning_curve(cache, setting)).iloc[-1]
    swept = [name for name in trial.params if name in table]
    (at,) = np.flatnonzero((table[swept] == [trial.params[name] for name in swept]).all(axis=1))
    for row in (table.iloc[at], end):
        assert list(row[["validation", "train", "se"]]) == pytest.approx(
            [trial.validation, trial.train, trial.se], rel=1e-5
        )
    for value in (trial.validation, trial.train):
        assert format_score(cache.plan.score.name, value) in panels["reading"]["items"][0]["text"]
        assert draws(panels["curve"], value)
        assert draws(panels["learning"], value)
    return trial


def test_r2_on_sixty_rows_of_diabetes(look):
    data = load("diabetes")
    frame = pd.DataFrame(data.X, columns=list(map(str, data.columns))).assign(y=data.y).head(60)
    session = session_with(frame.to_csv(index=False).encode())
    trial = check_sliders(look, session, score="r2", penalty="l2", alpha=1, degree=1)
    assert trial.validation == pytest.approx(0.162, abs=5e-4)


def test_the_training_error_of_tianjin_s_rents(look, shared):
    session = session_with((shared / "tables" / "tianjin_rent_gbk.csv").read_bytes())
    check_sliders(look, session, penalty="l2", alpha=10)


def table(classes):
    """Uneven groups, gaps, and a category with levels enough to be encoded by the target."""
    rng = np.random.default_rng(classes)
    a, b, noise = rng.normal(size=(3, 150))
    town = rng.integers(40, size=150)
    y = a + town % 2 + noise / 2
    columns = {
        "a": a,
        "b": np.where(b > 1.5, np.nan, b),
        "town": [f"town {chr(97 + i % 20)}{chr(97 + i // 20)}" for i in town],
        "site": rng.choice(list("pqrstuvw"), 150, p=np.arange(1, 9) / 36),
        "y": pd.qcut(y, classes, list("xyz")[:classes]) if classes else y,
    }
    return pd.DataFrame(columns).to_csv(index=False).encode()


@pytest.mark.parametrize(
    ("classes", "score", "split"),
    [
        (0, "mse", "time-0"),
        (0, "rmse", "group-3"),
        (0, "mae", "group-3"),
        (0, "r2", "shuffled"),
        (2, "roc_auc", "group-3"),
        (2, "accuracy", "time-1"),
        (3, "log_loss", "group-3"),
        (3, "balanced_accuracy", "shuffled"),
    ],
)
@patch("genlab.analysis.search.candidates.ROUNDS", 10)
@patch("genlab.analysis.search.sweeps.MAX_DEGREE", 2)
def test_every_view_gives_a_model_the_same_score(look, classes, score, split):
    session, values = session_with(table(classes)), {"score": score, "split": split, "folds": 3}
    answer, advice, changes = (
        look("your_data", session=session, view=view, **values)
        for view in ("models", "advice", "changes")
    )
    assert answer.notices == []
    with session.in_use():
        study = choices.study(settings_of(session, **values))
    chosen, advised = study.comparison.chosen, study.advice.trial
    shown = format_score(score, chosen.validation)
    assert any(shown in item["text"] for item in answer.panels["standings"]["items"])
    assert shown in answer.panels["model_table"]["rows"][study.comparison.trials.index(chosen)]
    assert draws(answer.panels["models"], chosen.validation)
    assert shown in changes.panels["before_and_after"]["rows"][1]
    assert draws(advice.panels["more_rows"], advised.validation)
    assert all(advised.validation in (each.before, each.after) for each in study.advice.remedies)

    trials = {
        trial.setting.penalty or trial.setting.kind: trial
        for trial in study.comparison.trials[::-1]
    }
    ridge, near = trials["l2"], trials["neighbors"]
    for compared, sliders in [
        (ridge, {"C" if classes else "alpha": ridge.setting.strength}),
        (near, {"model": "neighbors", "k": near.setting.k, "p": near.setting.p}),
    ]:
        trial = check_sliders(look, session, **values, **sliders)
        assert (trial.validation, trial.train) == pytest.approx(
            (compared.validation, compared.train), rel=1e-5
        )
