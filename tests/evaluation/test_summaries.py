"""Tall tables, solved from summaries, against scikit-learn and against the rows themselves."""

import tracemalloc

import numpy as np
import pytest
from sklearn import model_selection as sk
from sklearn.linear_model import ElasticNet, Lasso, LinearRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from genlab import PolynomialRegression, learning_curve, sweep
from genlab.evaluation import summaries
from genlab.models.linear import reduction
from genlab.models.linear.summary import Summary

ROWS = 3000
rng = np.random.default_rng(0)
X = rng.normal(size=(ROWS, 4)) * [1, 5, 0.1, 1] + [0, 20, 0, -3]
y = X[:, 0] * X[:, 3] + X[:, 1] + rng.normal(size=ROWS)
FOLDS = list(sk.KFold(3).split(X))
GRID = [
    {"degree": [0, 1]},
    {"degree": [1, 2], "penalty": ["l2", "l1", "elasticnet"], "alpha": [1e-2, 1]},
]


def with_columns(*columns):
    return np.column_stack([X, *columns])


TABLES = {
    "plain": (X, y),
    "constant column": (with_columns(np.full(ROWS, 14.62)), y),
    "varies in one fold only": (with_columns(np.where(np.arange(ROWS) == 5, 9, 14.62)), y),
    "one-hot": (with_columns(np.eye(3)[np.arange(ROWS) % 3]), y),
    "nearly equal columns": (with_columns(X[:, 0] + rng.normal(size=ROWS) * 1e-6), y),
    "far from zero": (X + np.array([1e6, 0, 0, 0]), y + 1e6),
    "drifting": (with_columns(np.arange(ROWS)), y + np.arange(ROWS) / 100),
    "extreme scales": (X * [1e-200, 1e9, 1, 1], y),
    "huge": (X * [1e200, 1, 1, 1], y),
    "nearly noiseless": (X, X[:, 1] + y * 1e-7),
}


def assert_as_from_rows(monkeypatch, X, y, grid=GRID, **options):
    """Returns how many rows were summarised."""
    read, of = [], Summary.of
    monkeypatch.setattr(Summary, "of", lambda *given: read.append(len(given[2])) or of(*given))
    fast = sweep(PolynomialRegression(), X, y, grid, train_scores=True, **options)
    for module in (summaries, reduction):
        monkeypatch.setattr(module, "pays", lambda *_: False)
    slow = sweep(PolynomialRegression(), X, y, grid, train_scores=True, **options)
    atol = 1e-14 if options.get("scoring") == "r2" else 0
    for column in ("validation", "train"):
        np.testing.assert_allclose(fast.table[column], slow.table[column], rtol=1e-7, atol=atol)
    return sum(read)


@pytest.mark.parametrize("name", TABLES)
def test_awkward_tables_are_read_once_a_degree(monkeypatch, name):
    assert assert_as_from_rows(monkeypatch, *TABLES[name], cv=FOLDS) == 2 * ROWS


@pytest.mark.parametrize("scoring", ["rmse", "mae", "r2"])
def test_other_scores(monkeypatch, scoring):
    assert assert_as_from_rows(monkeypatch, X, y, scoring=scoring) == 2 * ROWS


@pytest.mark.parametrize(
    ("cv", "read"),
    [
        (sk.TimeSeriesSplit(4, gap=10), ROWS),
        (sk.ShuffleSplit(6, test_size=0.5, random_state=0), ROWS),
        ([(train[train >= 500], held[held >= 500]) for train, held in FOLDS], ROWS - 500),
        ([(np.arange(1, ROWS), [0])], ROWS),
        # With too many cells, or repeated rows, each fit reads its own rows.
        (sk.ShuffleSplit(12, test_size=0.25, random_state=0), 12 * 2250 * 2),
        ([(np.arange(2500) // 2, np.arange(2000, ROWS))], 2500 * 2),
    ],
)
def test_other_splits(monkeypatch, cv, read):
    grid = {"penalty": ["l1", "l2"], "alpha": [0.01, 1]}
    assert assert_as_from_rows(monkeypatch, X, y, grid, cv=cv) == read


def test_high_degrees_and_unscaled_terms(monkeypatch):
    grid = [
        {"degree": [3]},
        {"degree": [2, 12], "penalty": ["l1", "l2"]},
        {"degree": [2], "penalty": ["l1", "l2"], "standardize": [False]},
    ]
    assert assert_as_from_rows(monkeypatch, X[:, :2], y, grid, cv=FOLDS)


@pytest.mark.parametrize(
    ("penalty", "peer"),
    [
        (None, LinearRegression()),
        ("l2", Ridge()),
        ("l1", Lasso(tol=1e-12)),
        ("elasticnet", ElasticNet(tol=1e-12)),
    ],
)
def test_against_scikit_learn_with_scaling_inside_each_fold(penalty, peer):
    table, target = TABLES["drifting"]
    model, peer = PolynomialRegression(penalty=penalty), make_pipeline(StandardScaler(), peer)
    np.testing.assert_allclose(
        sweep(model, table, target, {}, cv=FOLDS, scoring="r2").fold_scores[0],
        sk.cross_val_score(peer, table, target, cv=FOLDS),
        rtol=1e-9,
    )
    np.testing.assert_allclose(
        model.fit(table, target).predict(table), peer.fit(table, target).predict(table), rtol=1e-9
    )


def test_the_table_is_not_copied():
    table = np.random.default_rng(0).normal(size=(80_000, 60))
    model, grid = PolynomialRegression(penalty="l2"), {"alpha": np.logspace(-3, 3, 100)}
    tracemalloc.start()
    sweep(model, table, table[:, 0] + table[:, 1] ** 2, grid, train_scores=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < table.nbytes / 3


def test_a_pipeline_is_scored_from_its_transformed_rows():
    model = make_pipeline(MinMaxScaler(), PolynomialRegression(penalty="l2", standardize=False))
    ours, theirs = (
        sweep(each, X, y, {}, cv=5, train_scores=True).table
        for each in (model, make_pipeline(MinMaxScaler(), Ridge()))
    )
    np.testing.assert_allclose(ours, theirs, rtol=1e-9)


@pytest.mark.parametrize("scoring", ["r2", "mae"])
def test_a_learning_curve_adds_rows_to_its_summary(scoring):
    peer, sizes = make_pipeline(StandardScaler(), Ridge()), [300, 2000, 2001, 2400]
    ours, theirs = (
        learning_curve(model, X, y, sizes=sizes, scoring=scoring).table
        for model in (PolynomialRegression(penalty="l2"), peer)
    )
    np.testing.assert_allclose(ours, theirs, rtol=1e-9)


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize(
    ("degree", "cv"), [(0, 3), (1, 3), (2, 3), (1, [(np.arange(9, 2900), np.arange(2900, ROWS))])]
)
def test_values_that_are_not_finite_are_refused_as_in_a_small_table(bad, degree, cv):
    model = PolynomialRegression(degree, penalty="l2")
    for place in [(0, 0), (7, 3)]:
        spoiled = X.copy()
        spoiled[place] = bad
        with pytest.raises(ValueError, match="Input X contains") as small:
            sweep(model, spoiled[:20], y[:20], {})
        with pytest.raises(ValueError, match="Input X contains") as tall:
            sweep(model, spoiled, y, {}, cv=cv)
        assert str(tall.value) == str(small.value)
