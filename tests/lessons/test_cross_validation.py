import numpy as np
import pytest
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline

from genlab.experiments import samples
from genlab.lessons.cross_validation import folds, leakage, protocols

CURVE = samples.curve("parabola", 1.0)


def test_each_kind_of_split_keeps_its_promise():
    def cut(scheme, count=5):
        return folds.fold(CURVE, 30, 0, scheme, count)

    assert [held.tolist() for _, held in cut("shuffled", 30).splits] == [[i] for i in range(30)]
    strata, groups = cut("stratified"), cut("grouped")
    assert all(np.bincount(strata.kinds[held]).tolist() == [2, 2, 2] for _, held in strata.splits)
    assert not any(
        set(groups.kinds[train]) & set(groups.kinds[held]) for train, held in groups.splits
    )
    assert all(train.max() < held.min() for train, held in cut("time").splits)


@pytest.fixture(scope="module")
def trials():
    return protocols.trials(CURVE, 60, 5, 0)


def test_choosing_and_judging_on_the_same_rows_flatters_and_nothing_else_does(trials):
    training, tuned, three_way, k_fold, nested = trials.optimism.mean(axis=0) / trials.se
    assert training > tuned > 5
    assert max(abs(three_way), abs(k_fold)) < 2.5
    assert nested < 0
    assert trials.optimism.std(axis=0)[2:].argmin() == 2  # of the honest three, the steadiest


def test_nested_cv_is_scikit_learns(trials):
    data = CURVE.sample(60, 0)
    inner, outer = (PredefinedSplit(np.arange(rows) % 5) for rows in (48, 60))
    scoring = "neg_mean_squared_error"
    search = GridSearchCV(
        KNeighborsRegressor(), {"n_neighbors": range(1, 16)}, cv=inner, scoring=scoring
    )
    expected = -cross_val_score(search, data.X, data.y, cv=outer, scoring=scoring).mean()
    assert trials.reported[0, -1] == pytest.approx(expected)


def test_the_leak_scores_above_chance_and_the_pipeline_does_not():
    scores = leakage.scores(60, 0, 20)
    assert scores[:, 0].min() > 0.7
    assert scores[:, 1].mean() == pytest.approx(0.5, abs=0.04)
    X, first = np.random.default_rng(0).normal(size=(60, leakage.FEATURES)), leakage.noise(60, 0)[0]
    honest = make_pipeline(SelectKBest(k=20), KNeighborsClassifier(leakage.K))
    assert scores[0, 1] == pytest.approx(
        cross_val_score(honest, X, first.y, cv=first.splits).mean()
    )
