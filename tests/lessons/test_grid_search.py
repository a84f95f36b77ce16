import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.svm import SVC

from genlab.evaluation.sweep import sweep
from genlab.experiments import samples
from genlab.lessons.grid_search import charts
from genlab.lessons.grid_search import compute as grid_search
from genlab.lessons.grid_search.forest import GROWN_DEPTH, CutForest

KNN = grid_search.Search("knn", 20)


def test_the_verdict_counts_the_gap_in_images(look):
    panels = look("grid_search").panels
    assert "704 of 719 test images" in panels["verdict"]["sentence"]
    assert "reports 709 (98.6%): 5 images more" in panels["verdict"]["detail"]


def test_tuning_on_the_test_set_flatters_unless_there_is_nothing_to_tune():
    noise = samples.draw("blobs", rows=200, outliers=0.5, test=0.4)  # the labels are coin flips
    result = grid_search.optimism(noise, KNN)
    assert result.untouched.mean() == pytest.approx(0.5, abs=0.06)
    assert result.mean > 4 * result.se > 0
    easy = samples.draw("blobs", rows=200, noise=0.1, test=0.4)
    assert grid_search.optimism(easy, KNN).mean == 0


def test_the_misread_digits_neighbours_outvote_its_label():
    sample = samples.draw("digits", test=0.4)
    predicted = grid_search.predictions(sample, KNN, 5, 2)
    row = np.flatnonzero(predicted != sample.test.y)[0]
    distances = ((sample.train.X - sample.test.X[row]) ** 2).sum(axis=1)
    nearest = distances.argsort(kind="stable")[:5]
    assert grid_search.neighbors_of(sample, row, 5, 2).tolist() == nearest.tolist()
    assert np.bincount(sample.train.y[nearest]).argmax() == predicted[row]


def test_the_svm_grid_is_scikit_learns():
    sample, search = samples.draw("moons", rows=60, test=0.4), grid_search.Search("svm")
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    peer = GridSearchCV(SVC(), search.grid, cv=folds).fit(sample.train.X, sample.train.y)
    result = grid_search.cross_validated(sample, search, 3)
    assert result.validation == pytest.approx(peer.cv_results_["mean_test_score"])


@pytest.mark.parametrize("p", [1, 1.5, 2, 5])
def test_the_unit_ball_is_at_distance_one(p):
    assert (np.abs(grid_search.unit_ball(p)) ** p).sum(axis=1) == pytest.approx(1)


def test_a_cut_forest_is_scikit_learns_at_full_depth_and_as_stumps():
    """A tree's root is its first draw, so only the depths between differ."""
    sample = samples.draw("digits", test=0.4)
    train, test = sample.train, sample.test
    cuts = CutForest(5, min_samples_leaf=2).solve(train.X, train.y, max_depth=[1, GROWN_DEPTH])
    for depth, found in zip(cuts.depths, cuts.predict(test.X), strict=True):
        peer = RandomForestClassifier(5, max_depth=depth, min_samples_leaf=2, random_state=0)
        assert found.tolist() == peer.fit(train.X, train.y).predict(test.X).tolist()


def test_the_first_cells_are_drawn_while_the_rest_are_blank():
    data, search, seen = (
        samples.draw("moons", rows=60, test=0.4).train,
        grid_search.Search("svm"),
        [],
    )
    sweep(SVC(), data.X, data.y, search.grid, partial=seen.append, near={"gamma": 1})
    heat = charts.tested_chart(search, seen[0], (1, 1)).figure.series[0]
    cells = heat.columns["accuracy"]
    assert np.flatnonzero(~np.isnan(cells).all(axis=1)).tolist() == [5]
    assert cells[5].tolist() == seen[0].validation[5::8].tolist()
