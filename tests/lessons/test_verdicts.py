"""A verdict's advice is true. Each test refits the models without the lessons' own searches."""

import re
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.polynomial import Legendre
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from genlab import PolynomialLogistic, PolynomialRegression
from genlab.data import CURVES, SHAPES
from genlab.evaluation.verdicts import judge
from genlab.experiments import samples
from genlab.experiments.fitting import LogisticOptions, Penalty
from genlab.lessons.bias_variance import compute as bias_variance
from genlab.lessons.learning_curves import compute as learning_curves
from genlab.lessons.logistic import compute as logistic
from genlab.lessons.overfitting import compute as overfitting

X = np.linspace(-3, 3, 4001)[:-1] + 3 / 4000  # the midpoints of equal parts


def spelt(verdicts):
    """One letter each, such as "uuggo", without those that name no direction."""
    return "".join(each[0] for each in verdicts if each != "neither")


def assert_true(fitness, own, other, steps, slack):
    """`steps` is how much richer the advised model is on each slider, and `other` its error."""
    if fitness == "good":
        assert own <= 1.21 * other + 2 * slack
        return
    assert other < own / 1.04
    assert fitness != "overfit" or max(steps) <= 0
    assert fitness != "underfit" or min(steps) >= 0


@given(arrays(float, st.tuples(st.integers(1, 6), st.integers(1, 4)), elements=st.floats(1, 4)))
def test_the_rule_on_any_errors(errors):
    for at in np.ndindex(errors.shape):
        fitness, to = judge(errors, at, 0)
        assert_true(fitness, errors[at], errors[to], np.subtract(to, at), 0)
        assert fitness != "good" or errors[to] == pytest.approx(errors.min())
    for row in range(len(errors)):
        along = (judge(errors, (row, at), 0)[0] for at in range(errors.shape[1]))
        assert not re.search("o.*u", spelt(along))
    one = errors[:, :1]
    assert not re.search("[go]u", spelt(judge(one, (at, 0), 0)[0] for at in range(len(one))))


@pytest.mark.parametrize(
    ("errors", "expected"),
    [
        ([3, 1, 1.099, 1.101], "uggo"),
        ([1, 1.19, 1.05, 1.21, 1.05], "gggog"),
        ([6, 41, 2, 50], "ungo"),
        ([6, 6, 41, 5.6], "ggog"),
    ],
)
def test_the_rule_at_its_edges(errors, expected):
    table = np.array(errors, float)[:, None]
    assert "".join(judge(table, (at, 0), 0)[0][0] for at in range(len(table))) == expected


def regression_error(sample, degree, kind, alpha):
    model, train = PolynomialRegression(degree, penalty=kind, alpha=alpha), sample.train
    if sample.curve:
        misses = model.fit(train.X, train.y).predict(X[:, None]) - sample.curve.truth(X)
        return np.mean(misses**2) + sample.floor
    folds = KFold(5, shuffle=True, random_state=0).split(train.X)
    misses = (model.fit(train.X[a], train.y[a]).predict(train.X[b]) - train.y[b] for a, b in folds)
    return np.mean([np.mean(each**2) for each in misses])


@pytest.mark.parametrize("kind", [None, "l2", "l1", "elasticnet"])
@pytest.mark.parametrize("data", [*CURVES, "mpg"])
def test_on_overfitting(data, kind):
    rng, seen = np.random.default_rng(0), set()
    for seed in range(2 if kind else 12):
        rows, noise = int(rng.choice([10, 30, 100])), float(rng.choice([0.3, 1, 2]))
        sample = samples.draw(data, columns=("horsepower",), rows=rows, noise=noise, seed=seed)
        for degree in (0, 1, 2, 4, 8, 15):
            along = []
            for alpha in (1e5, 200, 5, 0.2, 0.004, 1e-5) if kind else [None]:
                found = overfitting.judge(sample, degree, Penalty(kind, alpha))
                own = regression_error(sample, degree, kind, alpha)
                other = regression_error(sample, found.degree, kind, found.strength)
                assert (found.new, found.advised) == pytest.approx((own, other), rel=0.01)
                steps = found.degree - degree, alpha - found.strength if kind else 0
                assert_true(found.fitness, own, other, steps, sample.variance / 1000)
                along.append(found.fitness)
            assert not re.search("o.*u", spelt(along))
            seen.update(along)
        plain = spelt(overfitting.judge(sample, degree, Penalty()).fitness for degree in range(30))
        assert not re.search("[go]u", plain)
    assert {"underfit", "overfit"} <= seen


def error_rate(train, fresh, degree, kind, C):
    model = PolynomialLogistic(degree, penalty=kind, C=C)
    if kind == "l2":
        last = LogisticRegression(alpha=1 / C, solver="newton-cholesky", tol=1e-8)
        model = make_pipeline(
            PolynomialFeatures(degree, include_bias=False), StandardScaler(), last
        )
    return 1 - model.fit(train.X, train.y).score(fresh.X, fresh.y)


@pytest.mark.parametrize("kind", [None, "l2", "l1"])
@pytest.mark.parametrize("data", SHAPES)
def test_on_logistic_regression(data, kind):
    for seed, degree in product(range(3), (1, 4, 8)):
        rows, along = logistic.shapes(data, (41, 121, 251)[seed], 1.0, seed), []
        for C in (0.002, 0.05, 2, 500) if kind else [None]:
            found = logistic.judge(*rows, degree, LogisticOptions(kind, C))
            own = error_rate(*rows, degree, kind, C)
            other = error_rate(*rows, found.degree, kind, found.strength)
            steps = found.degree - degree, found.strength - C if kind else 0
            assert_true(found.fitness, own, other, steps, logistic.SLACK)
            along.append(found.fitness)
        assert not re.search("o.*u", spelt(along))


def test_too_strong_a_penalty_is_never_called_overfit():
    for seed in range(40):
        rows = logistic.shapes("circles", 120, 1.0, seed)
        Cs = (0.001, 0.01, 0.1, 1, 1000)
        along = spelt(logistic.judge(*rows, 8, LogisticOptions("l2", C)).fitness for C in Cs)
        assert re.fullmatch("u+g*o*", along)
        strong, weaker = (error_rate(*rows, 8, "l2", C) for C in (0.01, 1))
        assert along[1] != "o" or strong < 1.1 * weaker + logistic.SLACK


def test_the_verdicts_on_xor_come_in_order():
    rows, weak = logistic.shapes("xor", 120, 1.0, 2), LogisticOptions("l2", 1000)
    along = (logistic.judge(*rows, degree, weak).fitness for degree in logistic.DEGREES)
    assert re.fullmatch("u+g+o+", spelt(along))


def test_a_wild_fit_to_few_rows_is_not_too_stiff():
    assert overfitting.judge(samples.draw("cubic", rows=10), 2, Penalty()).fitness == "overfit"


def predictions(train, neighbors, level, x):
    if neighbors:
        model = KNeighborsRegressor(min(level, len(train)))
        return model.fit(train.X, train.y).predict(x[:, None])
    return Legendre.fit(train.X[:, 0], train.y, min(level, len(train) - 1))(x)


@pytest.mark.filterwarnings("ignore::numpy.exceptions.RankWarning")
@pytest.mark.parametrize("neighbors", [False, True])
@pytest.mark.parametrize(("seed", "data"), list(enumerate(CURVES)))
def test_on_learning_curves(seed, data, neighbors):
    curve = samples.curve(data, (1.0, 2.0, 0.5)[seed % 3])
    setup, plenty = learning_curves.experiment(curve, neighbors, seed), curve.sample(20_000, 7)
    trains = [setup.data.take(train) for train, _ in setup.splits]
    test = setup.data.take(setup.splits[0][1])

    def median_error(rows, level):
        first = (train.take(np.arange(rows)) for train in trains)
        misses = (predictions(each, neighbors, level, test.X[:, 0]) - test.y for each in first)
        return np.median([np.mean(each**2) for each in misses])

    for level in (1, 2, 3, 5, 9, 20):
        excess = np.mean((predictions(plenty, neighbors, level, X) - curve.truth(X)) ** 2)
        for rows in (6, 30, 120):
            found = learning_curves.forecast(setup, rows, level)
            if found.outlook in ("helps", "needs far more"):
                assert excess < 0.28 * curve.noise_floor + setup.variance / 500
                assert excess + curve.noise_floor < found.now
            elif found.outlook == "done":
                assert found.now < 1.4 * curve.noise_floor + setup.variance / 200
            else:
                assert excess > 0.22 * curve.noise_floor
            if found.advised is not None:
                assert median_error(rows, found.advised) < median_error(rows, level) / 1.04


def test_a_model_that_is_flat_far_above_the_floor_is_sent_to_a_higher_degree():
    setup = learning_curves.experiment(samples.curve("sine", 1.0), False, 0)
    found = learning_curves.forecast(setup, 30, 3)
    assert (found.outlook, found.advised) == ("not enough", 7)


def expected_error(curve, rows, dial, value):
    """Each model is linear in y, so fitting it to every unit vector gives its error exactly."""
    x = np.linspace(-3, 3, rows)[:, None]
    if dial == "k":
        smoother = KNeighborsRegressor(value).fit(x, np.eye(rows)).predict(X[:, None])
    elif dial == "degree":
        at, new = (np.polynomial.legendre.legvander(v / 3, min(value, rows - 1)) for v in (x, X))
        smoother = new @ np.linalg.pinv(at[:, 0])
    else:
        terms = make_pipeline(PolynomialFeatures(15, include_bias=False), StandardScaler()).fit(x)
        u, s, vt = np.linalg.svd(terms.transform(x), full_matrices=False)
        smoother = terms.transform(X[:, None]) @ (vt.T * s / (s**2 + value)) @ u.T + 1 / rows
    bias = smoother @ curve.truth(x[:, 0]) - curve.truth(X)
    return np.mean(bias**2) + curve.noise_floor * (1 + np.mean(np.sum(smoother**2, axis=1)))


@pytest.mark.parametrize("dial", ["degree", "alpha", "k"])
@pytest.mark.parametrize(("seed", "data"), list(enumerate(CURVES)))
def test_on_bias_and_variance(seed, data, dial):
    curve, rows = samples.curve(data, (1.0, 2.0, 0.5)[seed % 3]), (25, 12, 60)[seed // 2]
    values = sorted(bias_variance.values_of(dial, rows), reverse=dial != "degree")
    errors = np.array([expected_error(curve, rows, dial, value) for value in values])
    design = bias_variance.Design(curve, rows, seed)
    along = [bias_variance.judge(design, dial, value) for value in values]
    for at, fitness in enumerate(along):
        simpler, richer = (
            side.min() < errors[at] / 1.04 for side in (errors[: at + 1], errors[at:])
        )
        good = errors[at] < 1.23 * errors.min()
        holds = {
            "overfit": simpler,
            "underfit": richer,
            "neither": simpler and richer,
            "good": good,
        }
        assert holds[fitness]
    assert not re.search("[go]u", spelt(along))


def test_the_line_is_not_called_wrong_where_it_beats_the_cubic(look):
    labels, winners = [], []
    for rows, noise in ((25, 1.0), (5, 3.0), (5, 1.0)):
        curve = samples.curve("cubic", noise)
        winners.append(
            min((1, 3), key=lambda degree: expected_error(curve, rows, "degree", degree))
        )
        view = look("bias_variance", view="limits", rows=rows, noise=noise)
        labels.append(view.panels["rival_verdict"]["label"])
    assert [label == labels[0] for label in labels] == [winner == 3 for winner in winners]
