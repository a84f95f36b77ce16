"""The answer in plain words, and what Python and the JSON say of the model's explanation."""

import re
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, root_mean_squared_error

from genlab.analysis import RULES, TITLES, analyze
from genlab.analysis.final import fit_on
from genlab.analysis.search.trials import training_error
from genlab.analysis.text import answer
from genlab.language import speaking


def error(plan, y, predictions):
    if plan.classes:
        return 1 - accuracy_score(y, predictions.argmax(axis=1))
    return root_mean_squared_error(y, predictions)


@pytest.mark.parametrize("classes", [False, True])
def test_one_score_runs_through_the_answer(table, classes):
    frame = table()
    study = analyze(frame.assign(y=frame["y"] > 0) if classes else frame, "y", folds=2)
    plan, chosen, result = study.plan, study.comparison.chosen, study.to_dict()
    held = error(plan, plan.y[plan.folds.scored], chosen.predictions)
    assert result["typical_error"]["model"] == pytest.approx(held)
    tested = error(plan, study.test.y, study.test.predictions)
    assert result["typical_error"]["test"] == pytest.approx(tested)
    for remedy in result["remedies"]:
        own = remedy["error_after" if remedy["name"] == "more rows" else "error_before"]
        assert own == pytest.approx(held)
        assert classes or remedy["error_before"] ** 2 == pytest.approx(remedy["before"])
    trains = [plan.folds.train(k) for k in range(2)]
    fitted = [fit_on(plan, chosen.setting, rows).predict(plan.X[rows]) for rows in trains]
    seen = error(plan, plan.y[np.concatenate(trains)], np.concatenate(fitted))
    assert training_error(plan, chosen) == pytest.approx(seen, rel=1e-4)

    assert answer.figure(plan, held) in study.answer[0]
    assert " ".join(str(study).split()).startswith(" ".join(study.answer))
    assert not re.search("R²|MSE|AUC|log loss|p = ", " ".join(study.answer))
    with speaking("zh"):
        assert not re.search(
            "[a-z]{4}", "".join(study.answer).replace("alpha", "").replace("gamma", "")
        )


def test_a_remedy_is_credited_only_with_what_it_gained(table):
    study = analyze(table(), "y", folds=2)
    for after, credited in ((1.25, True), (2.75, False)):
        remedy = replace(
            study.advice.remedies[0], effect="helps", error_before=2.5, error_after=after
        )
        said = answer.next_step(study.plan, replace(study.advice, remedies=(remedy,)))
        assert remedy.name in said
        assert (str(after) in said) == credited


def test_importance_effects_and_changes_follow_the_truth(table):
    frame = table(400)
    study = analyze(frame, "y", folds=2)
    assert list(study.importance) == ["column", "importance", "se"]
    assert study.importance["column"][0] == "a"
    # Shuffling a adds twice its variance to the squared error, which is a half without that.
    assert study.importance["importance"][0] == pytest.approx(2.5**0.5 - 0.5**0.5, abs=0.15)
    curve = study.effect("a")
    assert np.polyfit(curve["value"], curve["prediction"], 1)[0] == pytest.approx(1, abs=0.15)
    assert study.to_dict()["effects"][0]["predictions"] == pytest.approx(list(curve["prediction"]))

    segment = frame.iloc[study.plan.rows].query("b >= 0")
    shift = study.what_if("a", add=2, where={"b": (0, None)})
    after = study.predict(segment.assign(a=segment["a"] + 2))
    assert (shift["rows"], shift["after"]) == pytest.approx(
        (len(segment), after["prediction"].mean())
    )
    assert shift["outside"] == pytest.approx((after["warning"] != "").mean())
    assert study.what_if("a", to=0)["after"] == pytest.approx(0, abs=0.15)
    for wrong in ({}, {"add": 1, "to": 2}, {"add": 1, "where": {"b": 1, "c": 1}}):
        with pytest.raises(ValueError, match=r"exactly one|one column"):
            study.what_if("a", **wrong)


def test_every_check_has_a_title():
    assert TITLES.keys() == RULES.keys()
