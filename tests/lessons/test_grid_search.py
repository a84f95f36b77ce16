import numpy as np
import pytest

from genlab.lessons import grid_search, samples


def test_the_verdict_counts_the_gap_in_images(look):
    panels = look("grid_search").panels
    assert "704 of 719 test images" in panels["verdict"]["sentence"]
    assert "reports 709 (98.6%): 5 images more" in panels["verdict"]["detail"]


def test_tuning_on_the_test_set_flatters_unless_there_is_nothing_to_tune(patient):
    noise = samples.draw("blobs", rows=200, outliers=0.5, test=0.4)  # the labels are coin flips
    result = grid_search.flattery(noise, grid_search.Search(20, "uniform"))
    assert result.untouched.mean() == pytest.approx(0.5, abs=0.06)
    assert result.mean > 4 * result.se > 0
    easy = samples.draw("blobs", rows=200, noise=0.1, test=0.4)
    assert grid_search.flattery(easy, grid_search.Search(20, "uniform")).mean == 0


def test_the_misread_digits_neighbours_outvote_its_label(patient):
    sample = samples.draw("digits", test=0.4)
    result = grid_search.readings(sample, grid_search.Search(20, "uniform"), 2)
    row = np.flatnonzero(result.predicted[4] != sample.test.y)[0]
    distances = ((sample.train.X - sample.test.X[row]) ** 2).sum(axis=1)
    nearest = distances.argsort(kind="stable")[:5]
    assert result.neighbors[row, :5].tolist() == nearest.tolist()
    assert np.bincount(sample.train.y[nearest]).argmax() == result.predicted[4, row]


@pytest.mark.parametrize("p", [1, 1.5, 2, 5])
def test_the_unit_ball_is_at_distance_one(p):
    assert (np.abs(grid_search.unit_ball(p)) ** p).sum(axis=1) == pytest.approx(1)
