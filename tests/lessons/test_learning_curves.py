import numpy as np
import pytest

from genlab.experiments import samples
from genlab.lessons.learning_curves import compute as learning_curves


def verdicts(view):
    return [
        view.panels[f"verdict_{name}"]["sentence"] for name in ("simple", "middling", "complex")
    ]


def test_the_first_view_shows_all_three_answers(look):
    assert verdicts(look("learning_curves")) == [
        "It is too simple: raise the degree to 2.",
        "Near the noise floor.",
        "The error is still falling.",
    ]


def test_one_neighbour_never_reaches_the_floor_and_many_need_more_rows(look):
    simple, _, complex_ = verdicts(look("learning_curves", model="knn", rows=100, k_simple=50))
    assert simple == "The error is still falling."
    assert complex_.startswith("It is too flexible for these rows: raise k")


def test_the_errors_follow_the_formula_on_the_page():
    setup = learning_curves.experiment(samples.curve("parabola", 1.0), False, 0)
    train, test = learning_curves.errors(setup, np.array([60]))[0, :, 5].mean(axis=1)
    assert (train, test) == pytest.approx((1 - 6 / 60, 1 + 6 / 60), abs=0.1)


def test_the_test_set_stays_whole_and_apart():
    setup = learning_curves.experiment(samples.curve("line", 1.0), False, 0)
    first, test = map(setup.data.take, setup.splits[0])
    line = np.polynomial.Polynomial.fit(first.X[:3, 0], first.y[:3], 1)
    expected = np.mean((line(test.X[:, 0]) - test.y) ** 2)
    assert learning_curves.errors(setup, np.array([3]))[0, 1, 1, 0] == pytest.approx(expected)
    assert not np.isin(test.X, first.X).any()


@pytest.mark.parametrize(
    ("asked", "column"),
    [
        ({"rows": 3, "degree_complex": 25}, "complex"),
        ({"rows": 10, "model": "knn", "k_simple": 60}, "simple"),
    ],
)
def test_a_model_that_enough_rows_would_mend_is_not_given_up(look, asked, column):
    assert "far more" in look("learning_curves", **asked).panels[f"verdict_{column}"]["label"]


def test_endless_rows_leave_a_lines_bias_and_a_share_of_the_neighbours_noise():
    cubic = samples.curve("cubic", 1.0)
    line, four = (
        learning_curves.limit(cubic, neighbors, level)
        for neighbors, level in ((False, 1), (True, 4))
    )
    assert (line, four) == pytest.approx((1 + 3**6 / 175, 1.25))
