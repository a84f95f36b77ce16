"""Nearest neighbours, against scikit-learn and, where distances tie, brute force."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.preprocessing import StandardScaler

from genlab import NeighborsClassifier, NeighborsRegressor, sweep
from genlab.data import load
from genlab.models.neighbors import estimators


def brute_force(X, queries, k, p):
    """Sorting the gaps makes equal sets of them sum to exactly the same number."""
    gaps = np.sort(abs(queries[:, None] - X), axis=2)
    sums = gaps[..., -1] if p == np.inf else (gaps**p).sum(axis=2)
    return np.argsort(sums, axis=1, kind="stable")[:, :k]


def exact_order(X, queries, p, squared_units=1):
    """All rows for each query, nearest first, in rational arithmetic on the values as written."""
    X, queries = (np.vectorize(lambda v: Fraction(str(v)))(each) for each in (X, queries))
    gaps = abs(queries[:, None] - X)
    sums = gaps.max(axis=2) if p == np.inf else (gaps**p / squared_units).sum(axis=2)
    return np.argsort(sums, axis=1, kind="stable")


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.EfficiencyWarning")
@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("p", [1, 1.5, 2, 3, 7, 12, np.inf])
def test_agrees_with_scikit_learn(p, weights):
    rng = np.random.default_rng(0)
    X, queries, y = rng.normal(size=(300, 4)), rng.normal(size=(60, 4)), rng.normal(size=300)
    labels = np.array(["pear", "fig", "plum"])[rng.integers(0, 3, 300)]
    ours = NeighborsClassifier(6, p=p, weights=weights).fit(X, labels)
    theirs = KNeighborsClassifier(6, p=p, weights=weights, algorithm="kd_tree").fit(X, labels)
    np.testing.assert_array_equal(ours.predict(queries), theirs.predict(queries))
    np.testing.assert_allclose(ours.predict_proba(queries), theirs.predict_proba(queries))
    np.testing.assert_allclose(ours.kneighbors(queries), theirs.kneighbors(queries))
    np.testing.assert_allclose(
        NeighborsRegressor(6, p=p, weights=weights).fit(X, y).predict(queries),
        KNeighborsRegressor(6, p=p, weights=weights).fit(X, y).predict(queries),
    )


@given(
    rows=st.integers(30, 600),
    columns=st.integers(1, 9),
    k=st.integers(1, 30),
    p=st.sampled_from([1, 1.5, 2, 2.5, 3, 5, 8, np.inf]),
)
def test_equal_distances_go_to_the_earlier_row(rows, columns, k, p):
    X, queries = np.split(np.random.default_rng(rows).integers(0, 4, (rows + 20, columns)), [rows])
    _, found = NeighborsRegressor(k, p=p).fit(X, np.zeros(rows)).kneighbors(queries)
    np.testing.assert_array_equal(found, brute_force(X * 1.0, queries, k, p))


@pytest.mark.parametrize("p", [1, 1.5, 2, 3, 4, 7, 9, np.inf])
@pytest.mark.parametrize(("origin", "places"), [(0, 1), (50, 1), (-10132, 1), (123_456_789, 3)])
def test_decimals_tie_as_they_are_written(p, origin, places):
    steps, queries = np.split(np.random.default_rng(places).integers(0, 7, (320, 3)), [300])
    X, new = (steps + origin) / 10**places, (queries + origin) / 10**places
    distances, found = NeighborsRegressor(40, p=p).fit(X, np.zeros(300)).kneighbors(new)
    expected = brute_force(steps * 1.0, queries, 40, p) if p == 1.5 else exact_order(X, new, p)
    np.testing.assert_array_equal(found, expected[:, :40])
    rises = np.diff(distances, axis=1)
    assert ((rises == 0) | (rises > 1e-10 * distances[:, 1:])).all()


def test_decimals_still_tie_after_scaling():
    X, queries = np.split(load("iris").X[np.random.default_rng(0).permutation(150), :2], [100])
    variances = np.vectorize(lambda v: Fraction(str(v)))(X).var(axis=0)
    scaler = StandardScaler().fit(X)
    model = NeighborsRegressor(30).fit(scaler.transform(X), np.zeros(100))
    _, found = model.kneighbors(scaler.transform(queries))
    np.testing.assert_array_equal(found, exact_order(X, queries, 2, variances)[:, :30])


@pytest.mark.parametrize("p", [1, 2, 3, 5])
def test_every_route_gives_the_exact_votes_on_iris(p):
    iris, ks = load("iris"), range(1, 31)
    X, y = iris.X[::-1].copy(), np.unique(iris.y, return_inverse=True)[1][::-1]
    order, model = exact_order(X, X, p), NeighborsClassifier(28, p=p)

    def exact(train, held, k):
        voters = order[held][np.isin(order[held], train)].reshape(len(held), -1)[:, :k]
        return np.eye(3)[y[voters]].sum(axis=1).argmax(axis=1)

    folds, rows = list(StratifiedKFold(3).split(X, y)), np.arange(150)
    scores = [[np.mean(exact(*fold, k) == y[fold[1]]) for fold in folds] for k in ks]
    swept = sweep(model, X, y, {"n_neighbors": ks}, cv=folds)
    np.testing.assert_allclose(swept.fold_scores, scores)
    left_out = [exact(np.delete(rows, row), [row], 28)[0] for row in rows]
    np.testing.assert_array_equal(model.solve_leaving_out(X, y).predict(X), [left_out])
    sizes = np.arange(110, 150, 5)
    grown = np.vstack([fits.predict(X) for fits in model.solve_growing(X, y, sizes)])
    np.testing.assert_array_equal(grown, [exact(rows[:m], rows, 28) for m in sizes])


@pytest.mark.parametrize("p", [1, 2, 2.5])
@pytest.mark.parametrize("values", [12, 300])
@pytest.mark.parametrize(("origin", "unit"), [(0, 1), (0, 10), (123_456_789, 100)])
def test_the_tree_for_tall_tables_keeps_the_rule_for_ties(p, values, origin, unit):
    X, queries = np.split(np.random.default_rng(0).integers(0, values, (2620, 2)), [2500])
    model = NeighborsRegressor(7, p=p).fit((X + origin) / unit, np.zeros(2500))
    _, found = model.kneighbors((queries + origin) / unit)
    np.testing.assert_array_equal(found, brute_force(X * 1.0, queries, 7, p))


@pytest.mark.parametrize("p", [2, 7, 500])
@pytest.mark.parametrize(("scale", "offset"), [(1e-200, 0), (1e200, 0), (1, 4e9)])
def test_units_and_origin_do_not_matter(p, scale, offset):
    X = np.random.default_rng(0).normal(size=(40, 3))
    plain, moved = (
        NeighborsRegressor(p=p).fit(Z, X[:, 0]).predict(Z) for Z in (X, X * scale + offset)
    )
    np.testing.assert_allclose(moved, plain)


@pytest.mark.parametrize(("p", "huge"), [(2, 1e200), (7, 1e60), (2, 1e15 + 0.5)])
def test_a_huge_value_leaves_other_distances_alone(p, huge):
    X = np.random.default_rng(0).normal(size=(40, 3))
    beside, below = np.column_stack([X, np.full(40, huge)]), np.vstack([X, [huge, 0, 0]])
    for table in (beside, below):
        _, found = NeighborsRegressor(p=p).fit(table, table[:, 1]).kneighbors(table[:40])
        np.testing.assert_array_equal(found, brute_force(X, X, 5, p))


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_equal_votes_go_to_the_first_class(weights):
    model = NeighborsClassifier(4, p=1, weights=weights).fit([[1], [3], [-3], [-1]], list("bbaa"))
    assert model.predict([[0]]).tolist() == ["a"]


@pytest.mark.parametrize("labels", ["ab", "ba"])
@pytest.mark.parametrize("rows", [[4.9, 5.1], [1000000.1, 1000000.3]])
def test_equal_decimal_distances_give_equal_votes(labels, rows):
    model = NeighborsClassifier(2, weights="distance").fit(np.c_[rows], list(labels))
    assert model.predict([[round(np.mean(rows), 1)]]).tolist() == ["a"]


def test_duplicates_of_the_query_share_the_whole_vote():
    X, y = [[0.0]] * 30 + [[1e-9]] * 30, [1] * 10 + [0] * 20 + [1] * 30
    model = NeighborsClassifier(50, weights="distance").fit(X, y)
    np.testing.assert_allclose(model.predict_proba([[0.0]]), [[2 / 3, 1 / 3]])
    assert NeighborsRegressor(20, weights="distance").fit(X, y).predict([[0.0]]) == [0.5]


def test_blocks_of_queries_join_up(monkeypatch):
    X = np.random.default_rng(0).normal(size=(50, 2))
    model = NeighborsClassifier().fit(X, X[:, 0] > 0)
    whole = model.predict_proba(X)
    monkeypatch.setattr(estimators, "CELLS", 70)
    np.testing.assert_array_equal(model.predict_proba(X), whole)
